"""Trades. The text has them in phase 12; ruling: they come first at Court, so that what they bring can be spent."""

from msgspec.structs import astuple, replace

from engine.events import EVERYONE
from games.emperor_wars.actions import Goods, Trade
from games.emperor_wars.events import Transferred
from games.emperor_wars.legality import bar_to_transfer
from games.emperor_wars.round import Round
from games.emperor_wars.sightings import note_passed


def trade(now: Round) -> None:
    """An offer that is not matched is told to nobody else, and its writer learns nothing of the other sheet."""
    for house, order in now.all_orders(Trade):
        deal = order.action
        theirs = now.orders(deal.partner, Trade)
        answers = [it for it in theirs if astuple(it.action) == astuple(deal.mirrored(house))]
        if not answers:
            now.skip(house, order, "unmatched")
        elif exchange(now, house, deal):
            now.settle(house, order)
            now.settle(deal.partner, answers[0])
        else:
            now.skip(house, order, "undeliverable")
            now.skip(deal.partner, answers[0], "undeliverable")


def exchange(now: Round, house: str, deal: Trade) -> bool:
    """All of it, or nothing."""
    halves = (house, deal.partner, deal.give), (deal.partner, house, deal.get)
    for giver, taker, goods in halves:
        if bar_to_transfer(now.realm, giver, taker, goods) or not set(goods.cards) <= set(now.hand(giver)):
            return False
    for giver, taker, goods in halves:
        if goods != Goods():
            _transfer(now, giver, taker, goods)
    return True


def _transfer(now: Round, giver: str, taker: str, goods: Goods) -> None:
    for stock, amount in goods.stocks.items():
        now.add(giver, stock, -amount, "trade", taker)
        now.add(taker, stock, amount, "trade", giver)
    for planet in goods.planets:
        now.realm.planets[planet].holder = taker
    for tech in goods.techs:
        now.realm.houses[giver].techs.remove(tech)
        now.realm.houses[taker].techs.append(tech)
    for card in goods.cards:
        now.hand(giver).remove(card)
        now.hand(taker).append(card)
        note_passed(now, card, giver, taker)
    now.emit(Transferred(EVERYONE, giver, taker, replace(goods, cards=()), len(goods.cards)))
