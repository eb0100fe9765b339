"""Why each line of the bot's sheet is there, in facts that the House can check. reason.j2 words them."""

from collections.abc import Sequence

from engine.advice import Reason, because
from engine.forms import Order
from games.emporex.actions import Abandon, Action, Assign, Build, Give, Move, Posture, Setting, Start, Upgrade
from games.emporex.events import Sailed
from games.emporex.prospects import Prospect, prospect
from games.emporex.rehearsal import Rehearsal
from games.emporex.view import View


def reasons(view: View, orders: Sequence[Order[Action]]) -> list[Reason]:
    voyages = [event for event in Rehearsal(view, orders).turn.events if isinstance(event, Sailed)]
    return [
        _for_a_move(view, order.action, orders, voyages) if isinstance(order.action, Move) else _for(view, order.action)
        for order in orders
    ]


def _for(view: View, action: Action) -> Reason:
    tables = view.tables
    match action:
        case Start(first, second):
            return because("start", kinds=list(dict.fromkeys((first, second))))
        case Build(_, kind, world):
            threats = view.outlook.threats(world)
            return because("build", kind=kind, room=tables.capacities.get(kind, 0), world=world, threats=list(threats))
        case Upgrade():
            return because("upgrade")
        case Assign(_, duty):
            worth = view.worlds[duty.target].income if duty.action == "DIPLOMACY" else 0
            return because("duty", action=duty.action, target=duty.target, income=worth)
        case Posture(mode, at=place):
            return because("nukes", mode=mode, place=place)
        case Abandon(world):
            return because("abandon", loss=-view.worlds[world].income)
        case Give(_, house):
            return because("give", house=house, treasury=view.mates[house].treasury)
        case Setting("pay_mercenaries"):
            return because("wages")
    raise NotImplementedError(f"The bot writes no such order: {action}")


def _for_a_move(view: View, move: Move, orders: Sequence[Order[Action]], voyages: Sequence[Sailed]) -> Reason:
    to, tables = move.to, view.tables
    world = view.worlds.get(to)
    income = world.income if world else None
    sent = [unit for voyage in voyages if voyage.destination == to for unit in voyage.units]
    if isinstance(battle := prospect(to, view, orders), Prospect):
        units = sum(seen.size for seen in battle.enemies)
        return because("attack", units=units, chance=battle.likely.chance, guess=bool(battle.hidden), income=income)
    if world and world.owner not in view.team and any(unit.kind in tables.army_kinds for unit in sent):
        return because(
            "settle", world=to, owner=world.owner, income=income, ships=tables.any_ship(tables.worlds[to].sells)
        )
    near = [it for it in view.map.chart.reach(to, view.imagined().jump_range(view.seat or "")) if it in view.worlds]
    prizes = sorted(
        (it for it in near if view.worlds[it].owner not in view.team), key=lambda it: -view.worlds[it].income
    )
    here = [unit for seen in view.own_forces if seen.at == to for unit in seen.units or ()]
    waiting = sum(unit.kind in tables.army_kinds and not tables.is_fixed(unit) for unit in here)
    is_empty = not any(unit.kind in tables.army_kinds for unit in sent)
    return because(
        "stage",
        place=to,
        prizes=prizes[:2],
        waiting=waiting,
        empty=is_empty,
        own=bool(world and world.owner == view.seat),
    )
