"""The leanings that make one way of playing differ from another. The defaults are the steady bot's."""

from typing import NamedTuple


class Style(NamedTuple):
    good_odds: float = 0.65  # on which it attacks
    safe_odds: float = 0.93  # at which it sends no more
    thrift: float = 0.6  # how much it counts against a prize that it ties up several ships
    wariness: float = 1  # how many times the defenders that it reckons on
    contest: float = 0  # the share of a rival force nearby that it expects at a prize too
    guards: float = 0  # armies that stay on any world in danger
    home_guards: float = 2  # the most that stay on a homeworld or a shipyard
    home_worth: float = 30
    income_worth: float = 0.6
    spite: float = 1  # what it adds to a world that a rival loses it
    ships_per_army: float = 0.6  # that it wants
    stockpile: float = 0.3  # how much it wants an army that no ship is waiting for
    fortify: float = 0  # and one that cannot move, on a world that has some already
    nukes: float = 0  # and a nuke, anywhere; if at all, ships with room take them into battle
    rich: float = 12  # Solats left unspent, beyond which slots matter more than income
    whim: int = 10  # by how many in a hundred it may misjudge a prize, so that it is not always the same
    intrigue: bool = False  # a noble works on an ally even when the House has a shipyard
    remembers: bool = False  # it uses what it has seen of hidden forces


STEADY = Style()
