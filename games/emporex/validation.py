"""Whether a position that a GM has edited can be played on."""

from collections.abc import Container, Iterable

from engine.ruleset import RuleError
from games.emporex.actions import Duty
from games.emporex.duties import agents
from games.emporex.starmap import HEXES
from games.emporex.state import State
from games.emporex.tables import ALLIES, DAMPER, HOUSES, KINDS, MONSTER, NEUTRAL, NOBLE, TABLES, WORLDS
from games.emporex.units import DAMPER_FIELD, Force, Lot


def validate(state: State) -> None:
    _check_map(state)
    _known(state.houses, HOUSES, "House")
    _require(len(state.houses) in TABLES.setup.allies, "A game needs two to four Houses.")
    _known([*state.queue, *state.streaks], state.houses, "House in this game")
    _require(len(set(state.queue)) == len(state.queue), "The queue names a House twice.")
    _require(bool(state.queue or state.over), "The queue must name the Houses that are still in the game.")
    _require(set(state.worlds) == set(WORLDS), f"The worlds must be these: {', '.join(WORLDS)}.")
    _known(state.allies, ALLIES, "ally")
    holders = [*(world.owner for world in state.worlds.values()), *state.allies.values()]
    _known(filter(None, holders), state.queue, "House still in the game")
    _known(state.forces, [*state.houses, NEUTRAL, MONSTER], "owner of forces")
    _known(state.last_battles, state.map.chart.systems, "system")
    _require(min(state.turn, state.event_counter) >= 0, "The turn and the event counter cannot be negative.")
    for house in state.houses:
        _check_house(state, house)
    for owner, forces in state.forces.items():
        for place, force in state.holdings(owner):
            _check_force(state, owner, place, force)
        for place, force in forces.items():
            aboard = force.room >= 0 and (force.has_berths or not force.nobles)
            _require(place in WORLDS or aboard, f"{owner} has more at {place} than its ships can hold. Add a Jumpship.")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise RuleError(otherwise)


def _known(names: Iterable[str], known: Container[str], noun: str) -> None:
    for name in names:
        _require(name in known, f'There is no {noun} called "{name}". Check its spelling.')


def _check_map(state: State) -> None:
    systems = state.map.systems
    names = {system.name for system in systems}
    hexes = [system.at for system in systems] + [obstacle.at for obstacle in state.map.obstacles]
    _require(len(set(hexes) & set(HEXES)) == len(hexes), "Each system and obstacle needs a hex of its own on the map.")
    _require(len(names) == len(systems), "Two systems have the same name.")
    _require({it.name for it in systems if it.type == "world"} == set(WORLDS), "The map must hold all 27 worlds.")
    twins = {system.name: system.twin for system in systems if system.twin}
    _require(all(twins.get(twin) == name for name, twin in twins.items()), "Stargates must name each other as twins.")
    _known((obstacle.type for obstacle in state.map.obstacles), TABLES.terrain.obstacles, "obstacle")
    _require(len(state.map.chart.reach(HOUSES[0])) + 1 == len(systems), "Obstacles wall a system in. Move one.")


def _check_house(state: State, name: str) -> None:
    house, systems = state.houses[name], state.map.chart.systems
    _require(name in state.forces, f"The forces need an entry for {name}, even if it is empty.")
    counts = house.treasury, house.blademasters, house.artifacts, house.fuel_cores, *house.governed.values()
    _require(min(counts) >= 0, f"{name}'s treasury, boons and extra slots cannot be negative.")
    _require(set(house.plans) <= {-1, 1}, f"Each of {name}'s plans must be -1 or 1.")
    nobles = state.nobles(name)
    _require(len(set(nobles)) == len(nobles), f"Two of {name}'s nobles have the same name.")
    _known((noble.rstrip("0123456789") for noble in nobles), TABLES.nobles[name], f"noble of {name}")
    _require(name in state.queue or not (nobles or state.units(name)), f"{name} is out, and can have no forces.")
    _known([*house.governed, *(flight.to for flight in house.flights)], WORLDS, "world")
    _known((place for move in house.last_moves for place in move), systems, "system")
    _known(house.standing.duties, nobles + agents(state, name), f"noble or ally of {name}")
    for duty in house.standing.duties.values():
        _check_duty(state, duty)


def _check_duty(state: State, duty: Duty) -> None:
    targets: dict[str, Container[str]] = {
        "DIPLOMACY": WORLDS,
        "FOCUS": WORLDS,
        "INTRIGUE": state.allies,
        "ASSASSINATE": state.houses,
        "SABOTAGE": [*state.houses, "INDUSTRY"],
        "PLAN": ("EARLIER", "LATER"),
    }
    _known([duty.target], targets.get(duty.action, ("",)), f"target for {duty.action}")
    _known([duty.at], WORLDS if duty.target == "INDUSTRY" else ["", *state.map.chart.systems], "system")
    _known((item.pick.kind for item in duty.cargo if isinstance(item, Lot)), KINDS, "unit")


def _check_force(state: State, owner: str, place: str, force: Force) -> None:
    _known([place], state.map.chart.systems, "system")
    _known((unit.kind for unit in force.units), KINDS.keys() - {NOBLE}, "unit")
    _known((unit.ally for unit in force.units if unit.ally or unit.gift), ALLIES, "ally")
    _require(force.count(DAMPER) == force.units.count(DAMPER_FIELD), f"A {DAMPER} has a kind and nothing more.")
    _require(not any(unit.pay for unit in force.units), 'Between turns no unit has a "pay". Remove it.')
    _require(owner in state.houses or not force.nobles, "Only a House can have nobles.")
    monstrous = all((unit.kind == MONSTER) == (owner == MONSTER) for unit in force.units)
    _require(monstrous, f'An {MONSTER} belongs under the owner "{MONSTER}", and nothing else does.')
