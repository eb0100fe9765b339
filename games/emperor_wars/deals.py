"""Truces, trades, gifts and vote prices, as the engine and the bots' envoy see them."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec.structs import replace

from engine.diplomacy import Diplomacy, Offer, Orders
from engine.events import Event
from engine.forms import Order
from games.emperor_wars.actions import Attack, Goods, Play, Trade, VotePrice
from games.emperor_wars.bot.bargains import weigh, without
from games.emperor_wars.bot.judge import chance_as_seen
from games.emperor_wars.events import Outcome
from games.emperor_wars.goods import spelt
from games.emperor_wars.legality import bar_to_transfer
from games.emperor_wars.view import View


class _Deals(Diplomacy[View]):
    chance = staticmethod(chance_as_seen)
    weigh = staticmethod(weigh)

    def turn(self, view: View) -> int:
        return view.realm.turn + (view.realm.round == "Court")

    def rivals(self, view: View) -> list[str]:
        return view.truce_rivals

    def victims(self, view: View, orders: Orders) -> Iterator[tuple[Order[Any], str]]:
        for order in orders:
            match order.action:
                case Attack(str(planet)) if holder := view.realm.planets[planet].holder:
                    yield order, holder
                case Play() if victim := view.victim(order.action):
                    yield order, victim

    def was_carried_out(self, order: Order[Any], events: Sequence[Event]) -> bool:
        outcomes = (event for event in events if isinstance(event, Outcome) and event.order == order.text)
        return any(outcome.status == "done" or outcome.reason == "negated" for outcome in outcomes)

    def offers(self, view: View, orders: Orders) -> list[Offer]:
        """A vote is cast whether or not its price arrives, so that price must not be promised elsewhere too."""
        trades = [order for order in orders if isinstance(order.action, Trade)]
        is_covered = _can_give_all(view, [order.action for order in trades])
        return super().offers(view, orders) + [
            Offer(view.house, it.action.partner, it.text, it.action, is_covered or not isinstance(it.action, VotePrice))
            for it in trades
        ]

    def bound(self, view: View, agreed: Sequence[Offer]) -> View:
        return replace(view, realm=without(view, agreed))

    def honour(self, view: View, agreed: Sequence[Offer], lines: list[str]) -> list[str]:
        own = [_mirror(offer) for offer in agreed]
        for offer in agreed:
            if isinstance(offer.action, VotePrice):
                lines = [line for line in lines if not line.startswith(("VOTE ", "APPOINT "))]
                lines.append(f"VOTE FOR {offer.sender}")
        return own + [line for line in lines if line not in own]

    def examples(self, view: View, sender: str) -> list[str]:
        house, price = view.house, max(view.tables.prices.fleet // 4, 1)
        return [
            *super().examples(view, sender),
            f"TRADE 1 SCEPTER FOR {price} FB WITH {house}",
            f"GIVE 5 FB TO {house}",
            f"GIVE 15 FB TO {house} FOR ITS VOTE",
        ]


def _can_give_all(view: View, trades: Sequence[Trade]) -> bool:
    stocks: dict[Any, int] = {}
    for trade in trades:
        for stock, amount in trade.give.stocks.items():
            stocks[stock] = stocks.get(stock, 0) + amount
    named = [(kind, name) for it in trades for kind in ("planets", "techs", "cards") for name in getattr(it.give, kind)]
    planets = tuple(name for kind, name in named if kind == "planets")
    bar = bar_to_transfer(view.realm, view.house, view.house, Goods(stocks, planets))
    return bar not in ("not_held", "last_planet") and len(set(named)) == len(named)


def _mirror(offer: Offer) -> str:
    give, get = spelt(offer.action.get), spelt(offer.action.give)
    return f"TRADE {give} FOR {get} WITH {offer.sender}" if give else f"ACCEPT {get} FROM {offer.sender}"


DEALS = _Deals()
