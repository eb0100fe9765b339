"""The edition's way to draw a map: at random, and again until it will do."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from engine.dice import Stream
from engine.hexes import Hex, distance, grid
from engine.validation import require
from games.emporex.options import EmporexOptions
from games.emporex.starmap import Chart, Obstacle, StarMap, System
from games.emporex.tables import TABLES, Tables

MOST_DRAWS = 5000
MOST_MENDS = 600
LEAST_GATE_SPAN = 5  # hexes; any nearer, and a pair of stargates would be of little use


class Sketch(NamedTuple):
    """What a scenario has drawn already. None is left to the dice."""

    worlds: Mapping[str, Hex] = {}
    stops: tuple[System, ...] | None = None
    obstacles: tuple[Obstacle, ...] | None = None

    @property
    def hexes(self) -> list[Hex]:
        return [*self.worlds.values(), *(it.at for it in self.stops or ()), *(it.at for it in self.obstacles or ())]


BLANK = Sketch()


def corners(size: int) -> tuple[Hex, ...]:
    """The first two are opposite."""
    return (1, 1), (size, size), (size, 1), (1, size)


def fair_map(homes: Sequence[str], options: EmporexOptions, dice: Stream, sketch: Sketch = BLANK) -> StarMap:
    """House rules or a sketch may make a good draw too rare to wait for, so there the first draw is mended."""
    tables = options.tables
    is_usual = sketch == BLANK and _geometry(tables) == _geometry(TABLES)
    for _ in range(MOST_DRAWS if is_usual else 1):
        starmap = _random_map(homes, options, dice, sketch)
        if is_fair(starmap, tables):
            return starmap
    kept = {*sketch.hexes, *(system.at for system in starmap.systems if system.name in homes)}
    starmap = _mended(starmap, tables, kept, dice)
    require_joined(starmap, tables)
    return starmap


def _geometry(tables: Tables) -> tuple[int, ...]:
    return tables.numbers.map_size, tables.numbers.jump_range, len(tables.worlds)


def is_fair(starmap: StarMap, tables: Tables) -> bool:
    """Jumps join every system, and each homeworld has about as many worlds in range as the others, two at least."""
    chart = Chart(starmap)
    return not (idle_gates(chart) or _unevenness(chart, tables) or cut_off(chart, tables))


def require_joined(starmap: StarMap, tables: Tables) -> None:
    lost, hexes = cut_off(Chart(starmap), tables), tables.numbers.jump_range
    cause = f"{', '.join(lost[:5])} cannot be reached from the rest of the map by jumps of {hexes} hexes"
    require(not lost, f"{cause}; move a system nearer, or take an obstacle away.")


def idle_gates(chart: Chart) -> int:
    gates = [system for system in chart.systems.values() if system.twin]
    return sum(distance(gate.at, chart.systems[gate.twin].at) < LEAST_GATE_SPAN for gate in gates)


def _unevenness(chart: Chart, tables: Tables) -> int:
    near = [len(chart.reach(home, tables.numbers.jump_range).keys() & tables.worlds.keys()) for home in tables.houses]
    return sum(max(0, max(2, max(near) - 1) - count) for count in near)


def cut_off(chart: Chart, tables: Tables) -> list[str]:
    """The systems outside the largest group that jumps join to a homeworld."""
    joined: Mapping[str, int] = {}
    for home in tables.houses:
        if home not in joined:
            joined = max(joined, chart.jumps(home, tables.numbers.jump_range), key=len)
    return [name for name in chart.systems if name not in joined]


def _mended(starmap: StarMap, tables: Tables, kept: set[Hex], dice: Stream) -> StarMap:
    """Move one thing at a time, and keep each move that does no harm."""
    worlds_move = any(system.type == "world" and system.at not in kept for system in starmap.systems)

    def faults(candidate: StarMap) -> tuple[int, int]:
        chart = Chart(candidate)
        return len(cut_off(chart, tables)), worlds_move and _unevenness(chart, tables) + idle_gates(chart)

    least = faults(starmap)
    for _ in range(MOST_MENDS):
        used = {it.at for it in starmap.systems} | {it.at for it in starmap.obstacles}
        free = [at for at in grid(starmap.size, starmap.size) if at not in used]
        if not (any(least) and free and used - kept):
            break
        old, new = dice.choice(sorted(used - kept)), dice.choice(free)
        systems = tuple(replace(it, at=new) if it.at == old else it for it in starmap.systems)
        obstacles = tuple(replace(it, at=new) if it.at == old else it for it in starmap.obstacles)
        if (now := faults(moved := StarMap(systems, obstacles, starmap.size))) <= least:
            starmap, least = moved, now
    return starmap


def _random_map(homes: Sequence[str], options: EmporexOptions, dice: Stream, sketch: Sketch) -> StarMap:
    tables, taken = options.tables, set(sketch.hexes)
    terrain, size = tables.terrain, tables.numbers.map_size
    seats = zip(homes, corners(size), strict=False)
    placed = {home: corner for home, corner in seats if corner not in taken} | dict(sketch.worlds)
    taken.update(placed.values())
    free = [at for at in grid(size, size) if at not in taken]

    def draw() -> Hex:
        require(free, "The map has too few hexes for all its systems and obstacles; ask for fewer, or a larger map.")
        return free.pop(dice.below(len(free)))

    systems = [System(name, "world", placed.get(name) or draw()) for name in tables.worlds]
    if sketch.stops is None:
        systems += [System(name, "station", draw()) for name in terrain.stations[: options.stations]]
        systems += [System(name, "empty system", draw()) for name in terrain.voids[: options.empty_systems]]
        for one, other in terrain.gates[: options.stargates]:
            systems += [System(one, "stargate", draw(), other), System(other, "stargate", draw(), one)]
    obstacles = sketch.obstacles
    if obstacles is None:
        kinds = terrain.obstacles
        obstacles = tuple(Obstacle(kinds[n % len(kinds)], draw()) for n in range(options.obstacles))
    return StarMap(tuple(sorted([*systems, *(sketch.stops or ())], key=lambda it: it.name)), obstacles, size)
