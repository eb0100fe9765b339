"""Whether a position that a GM has edited can be played on."""

from collections.abc import Collection

from engine.hexes import grid
from engine.truces import validate_truces
from engine.validation import known, require
from games.emporex.actions import Duty, Lot
from games.emporex.duties import agents
from games.emporex.sides import count_sides
from games.emporex.starmap import StarMap
from games.emporex.state import State
from games.emporex.tables import Tables
from games.emporex.units import DAMPER, DAMPER_FIELD, MONSTER, NEUTRAL, NOBLE, Force


def validate(state: State) -> None:
    validate_truces(state.truces, state.houses)
    check_map(state.map, state.tables)
    known("houses", state.houses, state.tables.houses, "House")
    require(len(state.houses) in state.tables.setup.allies, "A game needs two to four Houses.")
    known("The option teams", state.options.team_of, state.houses, "House in this game")
    require(count_sides(state, state.houses) > 1, "A team needs a rival. Leave a House out of it.")
    known("queue or streaks", [*state.queue, *state.streaks], state.houses, "House in this game")
    require(len(set(state.queue)) == len(state.queue), "The queue names a House twice.")
    require(bool(state.queue or state.over), "The queue must name the Houses that are still in the game.")
    require(
        set(state.worlds) == set(state.tables.worlds), f"The worlds must be these: {', '.join(state.tables.worlds)}."
    )
    known("allies", state.allies, state.tables.allies, "ally")
    holders = [*(world.owner for world in state.worlds.values()), *state.allies.values()]
    known("An owner or a patron", filter(None, holders), state.queue, "House still in the game")
    known("forces", state.forces, [*state.houses, NEUTRAL, MONSTER], "owner of forces")
    known("last_battles", state.last_battles, state.map.chart.systems, "system")
    require(min(state.turn, state.event_counter) >= 0, "The turn and the event counter cannot be negative.")
    for house in state.houses:
        _check_house(state, house)
    for owner, forces in state.forces.items():
        for place, force in state.holdings(owner):
            _check_force(state, owner, place, force)
        for place, force in forces.items():
            aboard = place in state.worlds or state.tables.is_spaceworthy(force)
            require(aboard, f"{owner} has more at {place} than its ships can hold. Add a Jumpship.")


def check_map(starmap: StarMap, tables: Tables) -> None:
    systems, size = starmap.systems, tables.numbers.map_size
    names = {system.name for system in systems}
    require(starmap.size == size, f"The map's size must be {size}.")
    hexes = [system.at for system in systems] + [obstacle.at for obstacle in starmap.obstacles]
    on_map = set(hexes) & set(grid(size, size))
    require(len(on_map) == len(hexes), "Each system and obstacle needs a hex of its own on the map.")
    require(len(names) == len(systems), "Two systems have the same name.")
    worlds = {system.name for system in systems if system.type == "world"}
    require(worlds == set(tables.worlds), f"The map must hold all {len(tables.worlds)} worlds.")
    twins = {system.name: system.twin for system in systems if system.twin}
    require(all(twins.get(twin) == name for name, twin in twins.items()), "Stargates must name each other as twins.")
    known("map.obstacles", (obstacle.type for obstacle in starmap.obstacles), tables.terrain.obstacles, "obstacle")
    require(len(starmap.chart.reach(tables.houses[0])) + 1 == len(systems), "Obstacles wall a system in. Move one.")


def _check_house(state: State, name: str) -> None:
    house, systems = state.houses[name], state.map.chart.systems
    require(name in state.forces, f"The forces need an entry for {name}, even if it is empty.")
    counts = house.treasury, house.blademasters, house.artifacts, house.fuel_cores, *house.governed.values()
    require(min(counts) >= 0, f"{name}'s treasury, boons and extra slots cannot be negative.")
    require(set(house.plans) <= {-1, 1}, f"Each of {name}'s plans must be -1 or 1.")
    nobles = state.nobles(name)
    require(len(set(nobles)) == len(nobles), f"Two of {name}'s nobles have the same name.")
    known(
        f"A noble of {name}",
        (noble.rstrip("0123456789") for noble in nobles),
        state.tables.nobles[name],
        "noble called",
    )
    require(name in state.queue or not (nobles or state.units(name)), f"{name} is out, and can have no forces.")
    known(f"houses.{name}", [*house.governed, *(flight.to for flight in house.flights)], state.tables.worlds, "world")
    known(f"houses.{name}.last_moves", (place for move in house.last_moves for place in move), systems, "system")
    known(
        f"houses.{name}.standing.duties",
        house.standing.duties,
        nobles + agents(state, name),
        f"noble or ally of {name}",
    )
    for duty in house.standing.duties.values():
        _check_duty(state, f"houses.{name}.standing.duties", duty)


def _check_duty(state: State, key: str, duty: Duty) -> None:
    targets: dict[str, Collection[str]] = {
        "DIPLOMACY": state.tables.worlds,
        "FOCUS": state.tables.worlds,
        "INTRIGUE": state.allies,
        "ASSASSINATE": state.houses,
        "SABOTAGE": [*state.houses, "INDUSTRY"],
        "PLAN": ("EARLIER", "LATER"),
    }
    known(key, [duty.target], targets.get(duty.action, ("",)), f"target for {duty.action}")
    known(
        key, [duty.at], state.tables.worlds if duty.target == "INDUSTRY" else ["", *state.map.chart.systems], "system"
    )
    known(key, (item.pick.kind for item in duty.cargo if isinstance(item, Lot)), state.tables.units, "unit")


def _check_force(state: State, owner: str, place: str, force: Force) -> None:
    key = f"forces.{owner}.{place}"
    known(key, [place], state.map.chart.systems, "system")
    known(key, (unit.kind for unit in force.units), state.tables.units.keys() - {NOBLE}, "unit")
    known(key, (unit.ally for unit in force.units if unit.ally or unit.gift), state.tables.allies, "ally")
    require(force.count(DAMPER) == force.units.count(DAMPER_FIELD), f"A {DAMPER} has a kind and nothing more.")
    require(not any(unit.pay for unit in force.units), 'Between turns no unit has a "pay". Remove it.')
    require(owner in state.houses or not force.nobles, "Only a House can have nobles.")
    monstrous = all((unit.kind == MONSTER) == (owner == MONSTER) for unit in force.units)
    require(monstrous, f'An {MONSTER} belongs under the owner "{MONSTER}", and nothing else does.')
