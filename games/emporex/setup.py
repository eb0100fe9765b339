"""A fair map, and each House's start."""

from collections.abc import Sequence

from engine.dice import Dice, Stream
from engine.hexes import distance
from engine.ruleset import RuleError
from games.emporex.options import EmporexOptions
from games.emporex.starmap import HEXES, Chart, Obstacle, StarMap, System
from games.emporex.state import House, State, World
from games.emporex.tables import ALLIES, HOUSES, NEUTRAL, NUMBERS, TABLES, WORLDS
from games.emporex.units import Force, Unit, units_of

_EDGE = NUMBERS.map_size
CORNERS = ((1, 1), (_EDGE, _EDGE), (_EDGE, 1), (1, _EDGE))  # the first two are opposite
MOST_DRAWS = 5000
LEAST_GATE_SPAN = 5  # hexes; any nearer, and a pair of stargates would be of little use


def new_game(seats: Sequence[str], options: EmporexOptions, dice: Dice) -> State:
    houses = [house for house in HOUSES if house in seats]
    if len(houses) != len(seats) or len(houses) not in TABLES.setup.allies:
        raise RuleError(f"Emporex takes two to four of these seats: {', '.join(HOUSES)}.")
    spare = [house for house in HOUSES if house not in houses]
    deck = dice.stream("allies").shuffled(ALLIES)
    dealt = dict(zip(deck, houses * TABLES.setup.allies[len(houses)], strict=False))
    state = State(
        options=options,
        map=fair_map(houses + spare, options, dice.stream("map")),
        houses={house: House(sum(dice.stream(f"solats {house}").rolls(TABLES.setup.solat_dice))) for house in houses},
        queue=list(houses),
        worlds={name: World(name if name in houses else None, row.income) for name, row in WORLDS.items()},
        allies={ally: dealt[ally] for ally in sorted(dealt)},
        forces={},
    )
    for house in houses:
        units = units_of(TABLES.setup.units) + default_start(house)
        for ally in state.allies_of(house):
            units += [Unit(unit.kind, ally=ally, gift=True) for unit in units_of(ALLIES[ally].gift)]
        state.forces[house] = {house: Force(units, list(TABLES.nobles[house][: TABLES.setup.nobles]))}
    state.forces[NEUTRAL] = {home: Force(units_of(TABLES.setup.spare_homeworld)) for home in spare}
    return state


def default_start(house: str) -> list[Unit]:
    """One army of each of the homeworld's own kinds, or two of its only kind."""
    kinds = WORLDS[house].sells
    return [Unit(kinds[0]), Unit(kinds[-1])]


def fair_map(homes: Sequence[str], options: EmporexOptions, dice: Stream) -> StarMap:
    for _ in range(MOST_DRAWS):
        starmap = _random_map(homes, options, dice)
        if is_fair(starmap):
            return starmap
    raise RuleError("No fair map could be drawn. Try fewer obstacles.")


def is_fair(starmap: StarMap) -> bool:
    """Jumps join every system, and each homeworld has about as many worlds in range as the others, two at least."""
    at = {system.name: system.at for system in starmap.systems}
    if any(system.twin and distance(system.at, at[system.twin]) < LEAST_GATE_SPAN for system in starmap.systems):
        return False
    chart = Chart(starmap)
    near = [sum(name in WORLDS for name in chart.reach(home, NUMBERS.jump_range)) for home in HOUSES]
    if min(near) < 2 or max(near) - min(near) > 1:
        return False
    return len(chart.jumps(HOUSES[0], NUMBERS.jump_range)) == len(starmap.systems)


def _random_map(homes: Sequence[str], options: EmporexOptions, dice: Stream) -> StarMap:
    free = [at for at in HEXES if at not in CORNERS]

    def draw() -> tuple[int, int]:
        return free.pop(dice.below(len(free)))

    terrain = TABLES.terrain
    systems = [System(home, "world", corner) for home, corner in zip(homes, CORNERS, strict=True)]
    systems += [System(name, "world", draw()) for name in WORLDS if name not in homes]
    systems += [System(name, "station", draw()) for name in terrain.stations[: options.stations]]
    systems += [System(name, "empty system", draw()) for name in terrain.voids[: options.empty_systems]]
    for one, other in terrain.gates[: options.stargates]:
        systems += [System(one, "stargate", draw(), other), System(other, "stargate", draw(), one)]
    obstacles = [Obstacle(terrain.obstacles[n % len(terrain.obstacles)], draw()) for n in range(options.obstacles)]
    return StarMap(tuple(sorted(systems, key=lambda system: system.name)), tuple(obstacles))
