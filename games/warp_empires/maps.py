"""Laying out a module's fixed map, or rolling a random one."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations

from engine import hexes
from engine.dice import Stream
from engine.hexes import Hex
from engine.ruleset import RuleError
from games.warp_empires.atlas import Atlas, borders, survey
from games.warp_empires.module import FixedMap, Module, RandomMap, Terrain

RANDOM, SMALL = "random", "small"
SMALL_SHARE = 12  # territories for each player
OFF_MAP = "..."
MOST_COLUMNS, MOST_ROWS = 21, 18  # the most that the text map has room for
CELLS_PER_TERRITORY = 4.6
CAPITALS_APART = 3  # any nearer, and two capitals would share a neighbour


def code(place: str) -> str:
    """What stands for a territory in a drawing and on the text map."""
    return place[:3].capitalize()


def fixed_map(module: Module, name: str) -> Atlas:
    return drawn_map(name, module.maps[name], module.terrains)


def rows_of(atlas: Atlas) -> tuple[str, ...]:
    marks = {at: code(place) for place, territory in atlas.territories.items() for at in territory.cells}
    columns, rows = (range(1, max(at[axis] for at in marks) + 1) for axis in (0, 1))
    return tuple(" ".join(marks.get((column, row), OFF_MAP) for column in columns) for row in rows)


def drawn_map(name: str, plan: FixedMap, terrains: Mapping[str, Terrain]) -> Atlas:
    ground = {place: terrain for terrain, places in plan.territories.items() for place in places}
    by_code = {code(place): place for place in ground}
    cells = {
        (column, row): by_code[mark]
        for row, marks in enumerate(plan.rows, 1)
        for column, mark in enumerate(marks.split(), 1)
        if mark != OFF_MAP
    }
    return survey(name, cells, ground, terrains)


def random_map(
    module: Module, plan: RandomMap, players: int, dice: Stream, small: bool = False
) -> tuple[Atlas, list[str]]:
    """A map and its capitals."""
    size = plan.sizes[players - module.seats.least]
    names = dice.shuffled(plan.names)[: min(size, SMALL_SHARE * players) if small else size]
    for _ in range(50):
        cells = _territories(names, dice)
        neighbours = borders(cells)
        if capitals := _capitals(cells, neighbours, players, len(plan.ring), dice):
            break
    else:
        raise RuleError(f"random_map.sizes is wrong: {players} capitals need more territories.")
    ground = {place: dice.choice(plan.table) for place in neighbours}
    plain = [name for name in plan.table if module.terrains[name].passable and not module.terrains[name].revenue]
    for capital in capitals:
        ground[capital] = plan.capital
        for number, place in enumerate(dice.shuffled(neighbours[capital])):
            ground[place] = plan.ring[number] if number < len(plan.ring) else dice.choice(plain)
    blocked = [place for place in ground if not module.terrains[ground[place]].passable]
    for place in _passes(neighbours, blocked, capitals[0]):
        ground[place] = dice.choice(plain)
    return survey(RANDOM, cells, ground, module.terrains), capitals


def _territories(names: Sequence[str], dice: Stream) -> dict[Hex, str]:
    """Scatter a cell for each name, well apart, and let them take turns to grow."""
    area = len(names) * CELLS_PER_TERRITORY
    rows = min(MOST_ROWS, round(math.sqrt(area * MOST_ROWS / MOST_COLUMNS)))
    free = hexes.grid(min(MOST_COLUMNS, round(area / rows)), rows)
    room = dict.fromkeys(free, MOST_COLUMNS)  # how far each free cell is from the nearest scattered one
    grown: dict[str, list[Hex]] = {}
    for name in names:
        widest = min(2, max(room.values()))
        seed = dice.choice([at for at, gap in room.items() if gap >= widest])
        grown[name] = [seed]
        room = {at: min(gap, hexes.distance(at, seed)) for at, gap in room.items() if at != seed}
    while room:
        for own in grown.values():
            edge = [other for at in own for other in hexes.neighbours(at) if other in room]
            if edge:
                snug = max(map(edge.count, edge))
                own.append(dice.choice([at for at in edge if edge.count(at) == snug]))
                del room[own[-1]]
    return {at: name for name, own in grown.items() for at in own}


def _capitals(
    cells: Mapping[Hex, str], neighbours: Mapping[str, Sequence[str]], players: int, ring: int, dice: Stream
) -> list[str]:
    """Territories at equal angles round the centre, turned to where they lie furthest apart. Empty if too near."""
    columns, rows = max(cells)

    def placed(degrees: int) -> list[str]:
        angles = [math.radians(degrees + 360 * seat / players) for seat in range(players)]
        return [
            cells[round(0.5 + columns * (0.5 + 0.37 * math.cos(a))), round(0.5 + rows * (0.5 + 0.37 * math.sin(a)))]
            for a in angles
        ]

    def spacing(places: list[str]) -> int:
        if any(len(neighbours[place]) < ring for place in places):
            return 0
        steps = {place: hexes.distances(place, neighbours.__getitem__) for place in places}
        return min(steps[one][other] for one, other in combinations(places, 2))

    best = max((placed(dice.below(360)) for _ in range(12)), key=spacing)
    return best if spacing(best) >= CAPITALS_APART else []


def _passes(neighbours: Mapping[str, Sequence[str]], blocked: Sequence[str], start: str) -> list[str]:
    """The impassable territories to open, so that all the others connect."""
    shut = list(blocked)
    while True:
        reached = hexes.distances(start, lambda place: (other for other in neighbours[place] if other not in shut))
        cut_off = [place for place in neighbours if place not in reached and place not in shut]
        if not cut_off:
            return [place for place in blocked if place not in shut]
        away = hexes.distances(cut_off[0], neighbours.__getitem__)
        walls = [place for place in shut if any(other in reached for other in neighbours[place])]
        shut.remove(min(walls, key=away.__getitem__))
