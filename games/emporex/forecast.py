"""What a sheet would do if no rival stirred: the real phases, run on what the House can see."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from engine.dice import Dice, ScriptedDice
from engine.events import Event, seen_by
from engine.grammar import Order
from engine.ruleset import Sheet
from games.emporex.actions import Abandon, Action, Bombard
from games.emporex.events import Bought, Idled
from games.emporex.phases.movement import movement
from games.emporex.phases.noble_actions import noble_actions
from games.emporex.phases.nuclear_exchange import bombardment_snag
from games.emporex.phases.preparation import standing_orders, starting_armies
from games.emporex.phases.production import production
from games.emporex.phases.recruit_troops import recruit_troops
from games.emporex.phases.upkeep import upkeep
from games.emporex.tables import NUKE, WORLDS
from games.emporex.turn import Turn
from games.emporex.units import Force
from games.emporex.view import View


class Caution(Struct, frozen=True):
    """Something lawful that the player may not have meant."""

    about: Literal["undefended", "no army", "battle", "unescorted", "not your world", "guarded", "abandoning"]
    place: str
    rivals: tuple[str, ...] = ()
    units: int = 0  # foreign ones there; when abandoning, the House's own armies


class Forecast(Struct, frozen=True):
    income: int
    upkeep: int  # with the Mercenaries' pay
    budget: int
    left: int
    spare_slots: int
    events: tuple[Event, ...]  # of the phases before any die matters, and Idled for those with nothing to do
    cautions: tuple[Caution, ...]


def forecast(view: View, orders: Sequence[Order[Action]]) -> Forecast:
    seat, state = view.seat or "", view.imagined()
    guarded = [world for world in state.worlds_of(seat) if state.forces[seat].get(world, Force()).armies]
    all_slots = sum(market.slots for market in view.outlook.markets)
    turn = Turn(state, [Sheet(seat, orders)], Dice(b"forecast"))
    for phase in (standing_orders, starting_armies, production, upkeep):
        phase(turn)
    budget = state.houses[seat].treasury
    recruit_troops(turn)
    movement(turn)
    for convoy in turn.convoys:
        state.force(seat, convoy.to).add(convoy.force)
    _bombardments(turn, seat)
    events = [event for event in turn.events if event.to == (seat,)]
    cautions = _cautions(view, turn, guarded)
    used = {event.world: event.slots_used for event in events if isinstance(event, Bought) and event.slots}
    return Forecast(
        view.outlook.income,
        view.outlook.upkeep,
        budget,
        state.houses[seat].treasury,
        all_slots - sum(used.values()),
        (*events, *_idlers(turn, seat)),
        tuple(cautions),
    )


def _bombardments(turn: Turn, seat: str) -> None:
    fired: Counter[str] = Counter()
    for order in turn.orders(seat, Bombard):
        world = order.action.world
        nukes = turn.state.forces[seat].get(world, Force()).count(NUKE) - fired[world]
        snag = bombardment_snag(turn, seat, order.action, nukes)
        fired[world] += 0 if snag else order.action.n
        turn.settle(seat, order, snag)


def _cautions(view: View, turn: Turn, guarded: list[str]) -> list[Caution]:
    seat, state = view.seat or "", turn.state
    forces, cautions = state.forces[seat], []
    for world in guarded:
        threats = view.outlook.threats(world)
        if not forces.get(world, Force()).armies and (threats or world == view.outlook.capital):
            cautions.append(Caution("undefended", world, tuple(threats)))
    for place in dict.fromkeys(convoy.to for convoy in turn.convoys):
        foreign = {owner: force.size for owner, force in state.forces_at(place).items() if owner != seat and force.size}
        if foreign:
            about: Literal["battle", "unescorted"] = "battle" if forces[place].armies else "unescorted"
            cautions.append(Caution(about, place, tuple(foreign), sum(foreign.values())))
        elif place in WORLDS and state.owner(place) != seat and not forces[place].armies:
            cautions.append(Caution("no army", place))
    courted = {duty.target for duty in state.houses[seat].standing.duties.values() if duty.action == "DIPLOMACY"}
    for seen in view.forces:
        if seen.at in courted and seen.owner != seat and seen.at not in forces:
            cautions.append(Caution("guarded", seen.at, (seen.owner,), seen.size))
    for _, order in turn.all_orders(Abandon):
        world = order.action.world
        armies = len(forces.get(world, Force()).armies)
        held = state.owner(world) == seat or armies
        cautions.append(Caution("abandoning", world, units=armies) if held else Caution("not your world", world))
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
