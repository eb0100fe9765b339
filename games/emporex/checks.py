"""What makes a line an error: only that which no turn of events could mend. The forecast warns of the rest."""

from msgspec.structs import replace

from engine.forms import OrderError, Redundant
from engine.names import either
from games.emporex.actions import (
    Assign,
    Give,
    Lot,
    Move,
    Start,
    Upgrade,
)
from games.emporex.units import DAMPER, NUKE
from games.emporex.view import View


def check_move(move: Move, view: View) -> None:
    if move.origin == move.to:
        raise OrderError(f"That move starts and ends at {move.to}. Units that stay need no order.")


def check_start(start: Start, view: View) -> None:
    if view.turn:
        raise OrderError("START is for turn 1 only. Use BUILD for new armies.")
    kinds = view.tables.own_armies(view.seat) if view.seat else []
    if start.first not in kinds or start.second not in kinds:
        raise OrderError(f"Your two free armies must each be {either(kinds)}." if kinds else "You have no free armies.")


def _check_duty(order: Assign, view: View) -> None:
    duty = order.duty
    if duty.unit and duty.unit.kind == DAMPER:
        raise OrderError(f"A {DAMPER} cannot be sabotaged. Name an army, a Jumpship or a {NUKE}.")
    if duty.noble and not duty.target:
        house = next(name for name, nobles in view.tables.nobles.items() if duty.noble.rstrip("0123456789") in nobles)
        if house in view.team or house not in view.houses:
            raise OrderError(f"{duty.noble} is a name of House {house}, which is no rival of yours.")
        whole = Assign(order.actor, replace(duty, target=house)).spelt(view.tables)
        raise Redundant(f"Name the noble's House too: {whole}", whole)
    if duty.noble and duty.noble.rstrip("0123456789") not in view.tables.nobles[duty.target]:
        raise OrderError(f"{duty.noble} is not a name of House {duty.target}. Leave it out to strike at any noble.")
    if duty.cargo:
        _check_cargo([item for item in duty.cargo if isinstance(item, Lot)], view)


def _check_cargo(lots: list[Lot], view: View) -> None:
    most, movable = view.tables.numbers.ship_capacity, view.tables.army_kinds | {NUKE}
    if sum(lot.count for lot in lots) > most or {lot.pick.kind for lot in lots} - movable:
        raise OrderError(f"FOCUS moves up to {most} armies or nukes, and any nobles.")


def check_noble(order: Assign, view: View) -> None:
    if order.duty.action == "RECRUIT":
        raise OrderError("Nobles do not recruit; your House rolls for that by itself. For troops, use BUILD.")
    if order.duty.at and order.duty.action in ("INCOME", "GOVERN", "FOCUS"):
        message = f"A noble's {order.duty.action} works where the noble is. Leave out AT {order.duty.at}."
        if any(force.at == order.duty.at and order.actor in (force.nobles or ()) for force in view.own_forces):
            raise Redundant(message, f"NOBLE {order.actor} {replace(order.duty, at='')}")
        raise OrderError(message)
    _check_duty(order, view)


def check_ally(order: Assign, view: View) -> None:
    action = view.tables.allies[order.actor].action
    if view.allies[order.actor] != view.seat:
        raise OrderError(f"{order.actor} is not your ally. A noble's INTRIGUE can win it over.")
    if action is None:
        raise OrderError(f"{order.actor} takes no orders; its benefit comes by itself.")
    if action != "ANY" and order.duty.action not in (action, "REST"):
        raise OrderError(f"{order.actor} can only {action} or REST.")
    _check_duty(order, view)


def check_pyreen(order: Assign, view: View) -> None:
    if view.worlds[order.actor].owner != view.seat:
        raise OrderError(f"You do not own {order.actor}. Take it first.")
    if order.duty.action not in ("DIPLOMACY", "REST"):
        raise OrderError(f"{order.actor} can only try DIPLOMACY, or REST.")


def check_give(give: Give, view: View) -> None:
    if give.house not in view.mates:
        mates = f" Name {either(list(view.mates))}." if view.mates else ""
        raise OrderError(f"Solats go only to a team-mate, and {give.house} is none of yours.{mates}")


def check_upgrade(order: Upgrade, view: View) -> None:
    if not view.tables.units[order.unit.kind].cost:
        raise OrderError(f"A {order.unit.kind} has no price to pay again, so it cannot be upgraded.")
