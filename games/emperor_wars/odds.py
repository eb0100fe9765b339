"""An attacker's chances, estimated fast enough for every target in a report. A test holds it to fought battles."""

from statistics import NormalDist

from games.emperor_wars.muster import Matchup, Side
from games.emperor_wars.tables import SYMBIOTS

# Measured under the default standing orders, by cards dealt: the mean total and its standard deviation.
_WAR_TOTALS = {8: (45.0, 6.2), 10: (51.6, 6.1), 12: (56.3, 5.5)}
_SYMBIOT_TOTALS = {8: (55.4, 4.6), 10: (65.0, 2.0)}
_DEFENDER_CARDS, _HOLY_CARDS = 1.8, 0.7  # what being allowed to play them adds
# The mean number played of each kind, from a deal of ten.
_PLAYED = {
    "Infantry": 1.9,
    "Mechanized": 1.85,
    "Starship": 1.6,
    "Stealth": 1.1,
    "Pilot": 0.8,
    "Bioweapon": 0.75,
    "Aliens": 7.1,
}
_PLAYED_FROM_EIGHT = 0.92


def _total(side: Side) -> NormalDist:
    if side.name == SYMBIOTS:
        mean, deviation = _SYMBIOT_TOTALS[side.cards]
    else:
        mean, deviation = _WAR_TOTALS[side.cards]
        mean += _DEFENDER_CARDS * side.defending + _HOLY_CARDS * side.holy
    bonus = sum(_PLAYED[kind] * amount for kind, amount in side.bonuses.items())
    bonus *= _PLAYED_FROM_EIGHT if side.cards == 8 else 1
    # A bonus is had only for the cards that turn up, so it widens the spread as well.
    return NormalDist(mean, deviation) + NormalDist(bonus, bonus * 0.12)


def chance(matchup: Matchup, extra: int = 0) -> int:
    """That the attacker wins, in percent, with `extra` added to its total."""
    margin = _total(matchup.attacker) - _total(matchup.defender) + extra
    return round(100 * (1 - margin.cdf(0.5)))
