"""What a sheet would do if no rival stirred: the real phases, run on what the House can see."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from engine.choices import Caveat
from engine.dice import ScriptedDice
from engine.events import Event, seen_by
from engine.forms import Order
from games.emporex.actions import Abandon, Action, Bombard
from games.emporex.events import Filed, Idled, Sailed, Skipped
from games.emporex.phases.noble_actions import noble_actions
from games.emporex.phases.nuclear_exchange import bombardment_snag
from games.emporex.rehearsal import Rehearsal
from games.emporex.turn import Turn
from games.emporex.units import NUKE, Force
from games.emporex.view import View

_HOPELESS = ("already yours", "house is out", "no gateways", "team-mate")


class Caution(Struct, frozen=True):
    """Something lawful that the player may not have meant."""

    about: Literal["undefended", "no army", "battle", "unescorted", "not your world", "guarded", "abandoning"]
    place: str
    rivals: tuple[str, ...] = ()
    units: int = 0  # foreign ones there; when abandoning, the House's own armies
    line: int = 0  # the order that it is about, if it is about one


class Forecast(Struct, frozen=True):
    income: int
    upkeep: int  # with the Mercenaries' pay
    budget: int
    left: int
    spare_slots: int
    events: tuple[Event, ...]  # of the phases before any die matters, and Idled for those with nothing to do
    cautions: tuple[Caution, ...]


def forecast(view: View, orders: Sequence[Order[Action]]) -> Forecast:
    rehearsal = Rehearsal(view, orders)
    turn, seat = rehearsal.turn, rehearsal.seat
    _bombardments(turn, seat)
    events = [event for event in turn.events if event.to == (seat,)]
    cautions = _cautions(view, turn)
    return Forecast(
        view.outlook.income,
        view.outlook.upkeep,
        rehearsal.budget,
        turn.state.houses[seat].treasury,
        sum(rehearsal.free_slots[market.world] for market in view.outlook.markets),
        (*events, *_idlers(turn, seat)),
        tuple(cautions),
    )


def caveats(orders: Sequence[Order[Action]], forecast: Forecast) -> list[Caveat]:
    """One at most for each line. A turn numbers the lines from 1, whatever their own numbers are."""
    found: dict[int, tuple[object, bool]] = {it.line: (it, it.about == "not your world") for it in forecast.cautions}
    bidden = _bidden(forecast.events)
    for event in forecast.events:
        if isinstance(event, Skipped):
            found[event.line] = event.snag, True
        elif isinstance(event, Filed) and event.replaced:
            found[event.line] = event, False
        elif isinstance(event, Idled) and event.actor in bidden:
            found[bidden[event.actor]] = event, event.snag.reason in _HOPELESS
    return [Caveat(orders[line - 1].line, *found[line]) for line in sorted(found) if line]


def _bidden(events: Sequence[Event]) -> dict[str, int]:
    """The line that gives each actor its action."""
    return {event.actor: event.line for event in events if isinstance(event, Filed) and event.actor}


def _bombardments(turn: Turn, seat: str) -> None:
    fired: Counter[str] = Counter()
    for order in turn.orders(seat, Bombard):
        world = order.action.world
        nukes = turn.state.forces[seat].get(world, Force()).count(NUKE) - fired[world]
        snag = bombardment_snag(turn, seat, order.action, nukes)
        fired[world] += 0 if snag else order.action.n
        turn.settle(seat, order, snag)


def _cautions(view: View, turn: Turn) -> list[Caution]:
    seat, state, tables = view.seat or "", turn.state, turn.tables
    cautions = []

    def is_held(place: str) -> bool:
        return any(tables.is_armed(force) for owner, force in state.forces_at(place).items() if owner in view.team)

    for world in state.worlds_of(seat):
        if tables.is_armed(view.outlook.state.forces[seat].get(world, Force())) and not is_held(world):
            threats = view.outlook.threats(world)
            if threats or world == view.outlook.capital:
                cautions.append(Caution("undefended", world, tuple(threats)))
    for place, line in {
        event.destination: event.lines[0] for event in turn.events if isinstance(event, Sailed)
    }.items():
        foreign = {owner: it.size for owner, it in state.forces_at(place).items() if owner not in view.team and it.size}
        if foreign and is_held(place):
            cautions.append(Caution("battle", place, tuple(foreign), sum(foreign.values())))
        elif foreign:
            cautions.append(Caution("unescorted", place, tuple(foreign), sum(foreign.values()), line))
        elif place in state.worlds and state.owner(place) not in view.team and not is_held(place):
            cautions.append(Caution("no army", place, line=line))
    bidden = _bidden(turn.events)
    for actor, duty in state.houses[seat].standing.duties.items():
        for seen in view.forces if duty.action == "DIPLOMACY" and duty.target not in state.forces[seat] else ():
            if seen.at == duty.target and seen.owner not in view.team:
                cautions.append(Caution("guarded", seen.at, (seen.owner,), seen.size, bidden.get(actor, 0)))
    for _, order in turn.all_orders(Abandon):
        world = order.action.world
        armies = len(tables.armies(state.forces[seat].get(world, Force())))
        is_ours = state.owner(world) == seat or armies
        cautions.append(Caution("abandoning" if is_ours else "not your world", world, (), armies, order.line))
    return cautions


def _idlers(turn: Turn, seat: str) -> list[Idled]:
    """Those who could not act, even if every die before them failed. One who travels unbidden is not idle."""
    turn.dice, turn.events = ScriptedDice(then=6), []
    noble_actions(turn)
    idlers = [event for event in seen_by(turn.events, seat) if isinstance(event, Idled)]
    return [
        event
        for event in idlers
        if (event.snag.reason != "resting" or not event.ordered)
        and (event.snag.reason not in ("moved", "in flight") or event.ordered)
    ]
