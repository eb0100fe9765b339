"""A position as the data of a scenario. What is as the tables have it, or is nothing, is left out."""

from typing import Any

from engine.hexes import Hex
from games.emporex.scenarios.forces import force_in_words
from games.emporex.sides import shared
from games.emporex.state import State
from games.emporex.units import MONSTER, NEUTRAL, Force


def _hex(at: Hex) -> str:
    return f"{at[0]},{at[1]}"


def _some(row: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in row.items() if value}


def printed(state: State) -> dict[str, Any]:
    systems = state.map.chart.systems
    wild: dict[str, Force] = {}
    for owner in (NEUTRAL, MONSTER):
        for place, force in state.forces.get(owner, {}).items():
            wild.setdefault(place, Force()).add(force)
    obstacles: dict[str, list[str]] = {}
    for obstacle in state.map.obstacles:
        obstacles.setdefault(obstacle.type, []).append(_hex(obstacle.at))
    passing = {
        "initiative": state.queue != list(state.houses) and state.queue,
        "event_counter": state.event_counter,
        "pax_until": state.pax_until > state.turn and state.pax_until,
        "awakening_until": state.awakening_until > state.turn and state.awakening_until,
        "unaligned": [ally for ally, patron in state.allies.items() if patron is None],
        "first_there": _first_there(state),
    }
    return {
        "turn": state.turn + 1,
        "seats": list(state.houses),
        **_some(passing),
        "worlds": {name: _world(state, name) for name in state.worlds},
        "systems": {
            name: _some({"at": _hex(it.at), "type": it.type, "twin": it.twin})
            for name, it in systems.items()
            if it.type != "world"
        },
        "obstacles": obstacles,
        "neutrals": {place: force_in_words(wild[place], state.tables) for place in sorted(wild)},
        "houses": {house: _house(state, house) for house in state.houses},
    }


def _world(state: State, name: str) -> dict[str, Any]:
    world = state.worlds[name]
    owner = world.owner or ("nobody" if name in state.houses else None)
    income = None if world.income == state.tables.worlds[name].income else world.income
    row = {"at": _hex(state.map.chart.systems[name].at), "owner": owner, "income": income}
    return {key: value for key, value in row.items() if value is not None}


def _first_there(state: State) -> dict[str, str]:
    """Who came first decides who defends a system that Houses share."""
    found = {}
    for place in sorted(shared(state.forces.values())):
        since = {owner: force.since for owner, force in state.forces_at(place).items()}
        first = [owner for owner in since if since[owner] == min(since.values())]
        if len(first) == 1 and first[0] in state.houses:
            found[place] = first[0]
    return found


def _house(state: State, name: str) -> dict[str, Any]:
    house, forces, tables = state.houses[name], state.forces[name], state.tables
    passing = {
        "standing": house.standing.spelt(tables),
        "fleeing": [
            {"to": flight.to, "units": force_in_words(flight.force, tables), "origin": flight.origin}
            for flight in house.flights
        ],
        "extra_slots": house.governed,
        "plans": ["earlier" if step < 0 else "later" for step in house.plans],
        "blademasters": house.blademasters,
        "artifacts": house.artifacts,
        "fuel_cores": house.fuel_cores,
        "gateways": house.gateways,
        "turns_held": state.streaks.get(name),
    }
    in_words = {place: force_in_words(forces[place], tables) for place in sorted(forces)}
    return {"treasury": house.treasury, "allies": state.allies_of(name), **_some(passing), "forces": in_words}
