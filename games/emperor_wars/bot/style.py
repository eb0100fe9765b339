"""The dials of the planner, which writes the order form's advice and the strong bot's plans."""

from typing import Literal, NamedTuple

NEVER = float("inf")


class Style(NamedTuple):
    fleets: int = 5  # bought before any city
    lead: int = 1  # how far beyond the strongest rival spare money takes the fleets
    payback: float = 0.55  # a city must repay its price within this share of the turns that are left
    war_tech: float = 0.6  # the most that it pays for a technology other than industry, as a share of its money
    bid: int = 1  # by how much it tops the free bid; 0 is no bid
    odds: int = 55  # the worst at which it attacks, in percent
    purse: float = 0.0  # the share of a Campaign's money that is kept for Court
    favor: Literal["none", "timely", "some", "all"] = "timely"  # "some" is timely, or else the cheapest
    dare: float = 0.2  # it declares a coup if the steady bot would give it this chance
    backs: str = ""  # a rival to vote for
    hopeful: bool = True  # it names Ministers even when it has too few votes to be elected


USUAL = Style()
# For the order form: a sheet that a careful player would not regret.
ADVICE = Style(bid=0, dare=0.45, favor="some", hopeful=False)
