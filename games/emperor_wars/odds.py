"""An attacker's chances, estimated fast enough for every target in a report. A test holds it to fought battles."""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

from engine.decks import Deck
from engine.dice import Dice
from games.emperor_wars.hands import Hand
from games.emperor_wars.muster import Fleets, Matchup, Side
from games.emperor_wars.state import Standing
from games.emperor_wars.tables import SYMBIOTS, TABLES, Tables

# Measured for the standard decks and standing orders, by cards dealt: the mean total and its standard deviation.
_WAR_TOTALS = {8: (45.0, 6.2), 10: (51.6, 6.1), 12: (56.3, 5.5)}
_FLEETLESS_TOTALS = {8: (38.6, 5.9), 10: (42.2, 5.2)}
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
_PLAYED_FLEETLESS = _PLAYED | {"Starship": 0.0, "Stealth": 1.0, "Pilot": 0.6, "Aliens": 5.8}
_PLAYED_FROM_EIGHT = 0.92
_SAMPLED_HANDS = 300


class _Deal(NamedTuple):
    """All that bears on a side's cards before any bonus."""

    tables: Tables
    symbiots: bool
    cards: int
    defending: bool
    holy: bool
    has_fleets: bool


class _Profile(NamedTuple):
    total: NormalDist
    played: Mapping[str, float]  # how many cards of each type and trait


def _standard(deal: _Deal) -> _Profile | None:
    tables = deal.tables
    totals = _SYMBIOT_TOTALS if deal.symbiots else _WAR_TOTALS if deal.has_fleets else _FLEETLESS_TOTALS
    is_standard = (tables.war, tables.symbiot, tables.battle) == (TABLES.war, TABLES.symbiot, TABLES.battle)
    if not is_standard or deal.cards not in totals:
        return None
    mean, deviation = totals[deal.cards]
    if totals is _WAR_TOTALS:
        mean += _DEFENDER_CARDS * deal.defending + _HOLY_CARDS * deal.holy
    share = _PLAYED_FROM_EIGHT if deal.cards == 8 else 1
    played = _PLAYED if deal.has_fleets else _PLAYED_FLEETLESS
    return _Profile(NormalDist(mean, deviation), {kind: count * share for kind, count in played.items()})


def _sampled(deal: _Deal) -> _Profile:
    """For house rules that change battles: hands played out on fixed dice."""
    name, fleets = SYMBIOTS if deal.symbiots else "", Fleets(int(deal.has_fleets), {})
    side = Side(name, fleets, deal.defending, deal.cards, deal.holy, {}, deal.tables)
    dice, totals, played = Dice(b"odds").stream("hands"), [], Counter[str]()
    for _ in range(_SAMPLED_HANDS):
        hand = Hand(side, Standing.under(deal.tables), firebirds=deal.tables.prices.card)
        deck = Deck.shuffled(hand.table, dice)
        hand.dealt = deck.draw(deal.cards, dice)
        hand.redraw(deck, dice)
        hand.play(deck, dice)
        totals.append(hand.total)
        played.update(kind for card in hand.played for kind in (card.type, *card.traits, "Aliens"))
    # A deck of equal cards has no spread, and a normal distribution needs some.
    total = NormalDist.from_samples(totals) + NormalDist(0, 0.1)
    return _Profile(total, {kind: count / _SAMPLED_HANDS for kind, count in played.items()})


@lru_cache(maxsize=4096)
def _profile(deal: _Deal) -> _Profile:
    return _standard(deal) or _sampled(deal)


def _total(side: Side) -> NormalDist:
    deal = _Deal(side.tables, side.name == SYMBIOTS, side.cards, side.defending, side.holy, side.fleets.count > 0)
    total, played = _profile(deal)
    bonus = sum(played.get(kind, 0) * amount for kind, amount in side.bonuses.items())
    # A bonus is had only for the cards that turn up, so it widens the spread as well.
    return total + NormalDist(bonus, bonus * 0.12)


def chance(matchup: Matchup, extra: int = 0) -> int:
    """That the attacker wins, in percent, with `extra` added to its total."""
    margin = _total(matchup.attacker) - _total(matchup.defender) + extra
    return round(100 * (1 - margin.cdf(0.5)))


def rounded(percent: int) -> int:
    """As players are told it: it is an estimate, and never promises certainty."""
    return min(max(round(percent / 5) * 5, 1), 99)
