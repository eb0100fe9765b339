"""What breaks a truce in Emporex: a move on a rival's world or force, a bombardment, or an action aimed at it."""

from collections.abc import Iterator, Sequence
from typing import Any

from engine.diplomacy import Diplomacy, Orders
from engine.events import Event
from engine.forms import Order
from games.emporex.actions import Assign, Bombard, Duty, Move
from games.emporex.bot.judgement import chance_to_win
from games.emporex.events import Filed, Obeyed
from games.emporex.state import State
from games.emporex.view import View


class _Diplomacy(Diplomacy[View]):
    def chance(self, state: State, seat: str) -> float:
        return chance_to_win(state, seat)

    def turn(self, view: View) -> int:
        return view.turn + 1

    def rivals(self, view: View) -> list[str]:
        return view.rivals

    def victims(self, view: View, orders: Orders) -> Iterator[tuple[Order[Any], str]]:
        for order in orders:
            match order.action:
                case Move(to=place) | Bombard(world=place):
                    yield from ((order, holder) for holder in view.holders(place))
                case Assign(duty=duty) if (victim := _aimed_at(view, duty)) and victim in view.rivals:
                    yield order, victim

    def was_carried_out(self, order: Order[Any], events: Sequence[Event]) -> bool:
        done = (it for it in events if isinstance(it, Obeyed) or (isinstance(it, Filed) and not it.replaced))
        return any(outcome.order == order.text for outcome in done)


def _aimed_at(view: View, duty: Duty) -> str | None:
    match duty.action:
        case "DIPLOMACY":
            return view.worlds[duty.target].owner
        case "INTRIGUE":
            return view.allies[duty.target]
        case "SABOTAGE" if duty.target == "INDUSTRY":
            return view.worlds[duty.at].owner if duty.at in view.worlds else None
    return duty.target if duty.action in ("ASSASSINATE", "SABOTAGE") else None


DIPLOMACY = _Diplomacy()
