"""What breaks a truce in Warp Empires: a move that ends on a rival's stack or settlement, or a card played on one."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.diplomacy import Diplomacy, Orders
from engine.events import Event
from engine.forms import Order
from games.warp_empires.actions import Move, Play
from games.warp_empires.bot.judgement import judge
from games.warp_empires.events import OrderDone, OrderSkipped
from games.warp_empires.forecast import after_moves
from games.warp_empires.state import State
from games.warp_empires.view import View


class _Diplomacy(Diplomacy[View]):
    def chance(self, state: State, seat: str) -> float:
        return judge(state, seat, confidence=0)

    def turn(self, view: View) -> int:
        return view.turn

    def rivals(self, view: View) -> list[str]:
        return view.rivals if view.seat in view.priority else []

    def victims(self, view: View, orders: Orders) -> Iterator[tuple[Order[Any], str]]:
        """Spies harm nobody, and a battle card needs a battle."""
        for order, line in zip(orders, after_moves(view, orders).sheets[view.seat or ""], strict=True):
            places = []
            if isinstance(move := order.action, Move):
                places = [move.stops[-1], *(line.outcome.path[-1:] if isinstance(line.outcome, OrderDone) else ())]
            elif isinstance(play := order.action, Play) and play.target:
                card = view.module.cards[play.card]
                places = [] if card.battle or card.reaction or card.effect in ("spy", "move") else [play.target]
            holders = (view.holder(place) if place in view.atlas else place for place in places)
            yield from ((order, holder) for holder in dict.fromkeys(holders) if holder and holder in view.rivals)

    def was_carried_out(self, order: Order[Any], events: Sequence[Event]) -> bool:
        outcomes = (it for it in events if isinstance(it, OrderDone | OrderSkipped) and it.order == order.text)
        return any(isinstance(outcome, OrderDone) or outcome.reason == "negated" for outcome in outcomes)


DIPLOMACY = _Diplomacy()
