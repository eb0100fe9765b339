"""What the forecast has against single lines of a sheet."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from engine.choices import Caveat
from engine.forms import Order
from games.warp_empires.actions import Action, Rank
from games.warp_empires.events import OrderDone, OrderSkipped, Reason
from games.warp_empires.forecast import Clash, Forecast
from games.warp_empires.view import View


class Skipped(Struct, frozen=True):
    reason: Reason
    luck_may_help: bool = False


class Outmatched(Struct, frozen=True):
    clash: Clash


class KingInDanger(Struct, frozen=True):
    place: str
    guard: int  # the Force of his stack
    enemy_at: str


class StoppedShort(Struct, frozen=True):
    place: str


class OnlyMoveCardsKept(Struct, frozen=True):
    pass


def caveats(view: View, orders: Sequence[Order[Action]], forecast: Forecast) -> Iterator[Caveat]:
    losing = {
        clash.place: clash for clash in forecast.clashes if clash.guess is not None and clash.guess >= clash.force
    }
    danger = _danger_to_the_king(view, forecast)
    for order, outcome in zip(orders, forecast.outcomes, strict=True):
        if isinstance(outcome, OrderSkipped):
            lucky = outcome.reason == "no_gold" and forecast.cards > 0
            yield Caveat(order.line, Skipped(outcome.reason, lucky), fails=not lucky)
        elif isinstance(outcome, OrderDone) and outcome.path:
            end = outcome.path[-1]
            if danger and (view.module.king in outcome.units or outcome.path[0] == danger.place):
                yield Caveat(order.line, danger, fails=False)
            if end in losing:
                yield Caveat(order.line, Outmatched(losing[end]), fails=False)
            elif not order.text.endswith(f" {end}"):
                yield Caveat(order.line, StoppedShort(end), fails=False)
        elif _keeps_only_move_cards(view, order.action):
            yield Caveat(order.line, OnlyMoveCardsKept(), fails=False)


def _danger_to_the_king(view: View, forecast: Forecast) -> KingInDanger | None:
    """A battle that one good card would lose him: one that he seeks, or one that can come to him."""
    place, guard = forecast.king_at, forecast.king_guard
    if place is None:
        return None
    if any(it.king and it.guess is not None and it.guess + view.best_card >= it.force for it in forecast.clashes):
        return KingInDanger(place, guard, place)
    enemy_at = view.menace(place, guard)
    return KingInDanger(place, guard, enemy_at) if enemy_at else None


def _keeps_only_move_cards(view: View, action: Action) -> bool:
    movers = set(view.module.cards_that("move"))
    return isinstance(action, Rank) and action.verb == "KEEP" and set(action.names) == movers
