"""What a sheet leaves unspent."""

from collections.abc import Sequence
from typing import NamedTuple

from engine.forms import Order
from games.warp_empires.actions import Action, Play
from games.warp_empires.chits import without
from games.warp_empires.events import OrderDone
from games.warp_empires.forecast import forecast
from games.warp_empires.view import View, spread


class Means(NamedTuple):
    ready: dict[str, list[str]]  # units that can still move, the strongest first
    stacks: dict[str, list[str]]  # all of the seat's units, where the sheet's moves leave them
    moves: int
    hand: list[str]
    offer: list[str]
    gold: int  # with this turn's revenue


def means(view: View, orders: Sequence[Order[Action]] = ()) -> Means:
    ready = {place: view.module.mobile(units) for place, units in view.mine.items()}
    stacks, moves, hand, offer = dict(view.mine), view.moves, list(view.hand), list(view.offer)
    gold = (view.own.gold if view.own else 0) + view.income
    if orders:
        foretold = forecast(view, orders)
        hand, gold = foretold.hand, foretold.closing
        for order, outcome in zip(orders, foretold.outcomes, strict=True):
            if isinstance(outcome, OrderDone) and outcome.path:
                start, end, units = outcome.path[0], outcome.path[-1], spread(outcome.units)
                ready[start], stacks[start] = without(ready[start], units), without(stacks[start], units)
                stacks[end] = stacks.get(end, []) + units
                moves -= 1
            elif isinstance(outcome, OrderDone):
                offer = without(offer, spread(outcome.units))
            elif outcome is None and isinstance(order.action, Play):
                hand = without(hand, [order.action.card])
    return Means({place: units for place, units in ready.items() if units}, stacks, moves, hand, offer, gold)
