"""The dials of the planner, which writes the order form's advice and the strong bot's plans."""

from typing import Literal, NamedTuple


class Style(NamedTuple):
    fleets: int = 5  # bought before any city
    lead: int = 1  # how far beyond the strongest rival spare money takes the fleets
    payback: float = 0.55  # a city must repay its price within this share of the turns that are left
    war_tech: float = 0.6  # the most that it pays for a technology other than industry, as a share of its money
    bid: bool = False
    odds: int = 55  # the worst at which it attacks, in percent
    scepter: int = 12  # its worth, against a planet's yield
    purse: float = 0.0  # the share of a Campaign's money that is kept for Court
    favor: Literal["none", "timely", "all"] = "timely"
    coup: bool = False
    cards: bool = True  # it buys extra ones
