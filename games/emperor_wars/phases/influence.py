"""Phases 11 and 12, Church Donations and Guild Bribes."""

from engine.events import EVERYONE
from games.emperor_wars.actions import BuyInfluence
from games.emperor_wars.events import InfluenceBought
from games.emperor_wars.round import Round
from games.emperor_wars.tables import Faction


def church_donations(now: Round) -> None:
    """The parser has turned away the excommunicated, and no ban begins at Court."""
    _buy_influence(now, "church")


def guild_bribes(now: Round) -> None:
    _buy_influence(now, "guild")


def _buy_influence(now: Round, faction: Faction) -> None:
    for house, order in now.all_orders(BuyInfluence):
        if order.action.faction != faction:
            continue
        if now.pay(house, order.action.amount, faction):
            now.add(house, faction, order.action.amount, faction)
            now.emit(InfluenceBought(EVERYONE, house, faction, order.action.amount))
            now.settle(house, order)
        else:
            now.skip(house, order, "unaffordable")
