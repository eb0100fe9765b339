"""The one layout of a Board, for the PNG, the SVG and the text map.

Lengths are in units of a picture 720 wide, which a phone shows at about half that: lettering of 22 is 11 pixels there.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from msgspec.structs import replace

from engine.board import Board, Cell, Move, Terrain
from engine.hexes import Hex, neighbours
from pbem.reports import map_marks as marks
from pbem.reports.canvas import INK, MUTED, NEUTRAL, WHITE, Point, blend, text_width
from pbem.reports.map_marks import HEXAGON, Box, Label, Look, Mark, Shape, Stroke, look_of

WIDTH = 720
TYPE = 22
_LEGIBLE_RADIUS = 38  # of a hex; a map that needs smaller ones is wider than a phone
_LINE = 34  # of the legend and the bars
_SQRT3 = math.sqrt(3)


def steps(at: Hex) -> tuple[int, int]:
    """Across in columns, and down in half hexes."""
    return at[0], 2 * at[1] + 1 - at[0] % 2


class Key(NamedTuple):
    """One entry of the legend."""

    kind: Literal["owner", "icon", "terrain", "force", "move", "battle"]
    label: str
    number: int = 0  # among the board's icons or terrains


def legend(board: Board) -> list[Key]:
    keys = [Key("owner", owner) for owner in board.owners]
    keys += [Key("icon", label, number) for number, (_, label) in enumerate(board.icons)]
    keys += [Key("terrain", terrain.name, number) for number, terrain in enumerate(board.terrains) if terrain.name]
    shown = (
        (Key("force", board.force_label), board.forces),
        (Key("move", "move"), board.moves),
        (Key("battle", "battle"), board.battles),
    )
    return keys + [key for key, things in shown if things]


class Grid(NamedTuple):
    radius: float
    left: float
    top: float
    width: int
    height: int  # of the map, without the legend

    def centre(self, at: Hex) -> Point:
        across, down = steps(at)
        return self.left + self.radius * (1.5 * across - 0.5), self.top + round(self.radius * _SQRT3 / 2) * (down - 1)

    def shows(self, at: Hex) -> bool:
        x, y = self.centre(at)
        return 10 <= x <= self.width - 10 and 10 <= y <= self.height - 30


def whole_grid(board: Board) -> Grid:
    columns = max((cell.at[0] for cell in board.cells), default=1)
    rows = max((cell.at[1] for cell in board.cells), default=0)
    margin, span = 30 if board.coordinates else 12, 1.5 * columns + 0.5
    radius = min(66, max(_LEGIBLE_RADIUS, (WIDTH - margin - 8) // span // 2 * 2))
    width = max(WIDTH, round(radius * span) + margin + 8)
    left = margin + (width - margin - 8 - radius * span) // 2
    return Grid(radius, left, margin, width, margin + round(radius * _SQRT3 / 2) * (2 * rows + 1) + 6)


def part_for(board: Board, seat: str | None) -> Grid | None:
    """Where the whole map is wider than a phone: the part of it that has most of the seat's own moves and holdings."""
    whole = whole_grid(board)
    held = [thing.at for things in (board.forces, board.sites) for thing in things if thing.owner == seat]
    news = [move.path[-1] for move in board.moves if move.owner == seat]  # which outweighs what it has long held
    own = list(map(whole.centre, [*news * 3, *held]))
    if whole.width <= WIDTH or seat is None or not own:
        return None
    height = min(whole.height, WIDTH + 80)

    def around(point: Point) -> list[Point]:
        return [(x, y) for x, y in own if abs(x - point[0]) < WIDTH / 2 - 50 and abs(y - point[1]) < height / 2 - 50]

    middles = [((a[0] + b[0]) / 2, (a[1] + b[1]) / 2) for a in own[:60] for b in own[:60]]
    xs, ys = zip(*max(map(around, middles), key=len), strict=True)
    x = min(max(0, (min(xs) + max(xs) - WIDTH) / 2), whole.width - WIDTH)
    y = min(max(0, (min(ys) + max(ys) - height) / 2), whole.height - height)
    return Grid(whole.radius, whole.left - round(x), whole.top - round(y), WIDTH, height)


class Layout(NamedTuple):
    grid: Grid
    height: int  # with the legend and the bars
    ground: tuple[Mark, ...]
    arrows: tuple[Mark, ...]  # often all that differs between the readers of a turn
    things: tuple[Mark, ...]
    below: list[Mark]


@lru_cache(maxsize=8)
def _ground(
    cells: tuple[Cell, ...],
    terrains: tuple[Terrain, ...],
    tints: tuple[tuple[Hex, str], ...],
    grid: Grid,
    numbered: bool,
) -> tuple[Mark, ...]:
    regions: dict[Hex, object] = {cell.at: cell.region or cell.at for cell in cells}
    tint_of, tinted = {regions.get(at): colour for at, colour in tints}, lru_cache(blend)
    ground: list[Mark] = []
    for cell in cells:
        colour, tint = terrains[cell.terrain].colour, tint_of.get(regions[cell.at])
        size = grid.radius + (0.6 if cell.region else -2)
        ground.append(Shape(HEXAGON, grid.centre(cell.at), size, tinted(colour, tint, 0.3) if tint else colour))
    for cell in (cell for cell in cells if cell.region):
        x, y = grid.centre(cell.at)
        for side, other in enumerate(neighbours(cell.at)):
            if regions.get(other) != cell.region and (side < 3 or other not in regions):
                ends = HEXAGON[side - 1], HEXAGON[side]
                ground.append(Stroke(tuple((x + dx * grid.radius, y + dy * grid.radius) for dx, dy in ends), INK, 4))
    if numbered:
        columns, rows = (sorted({cell.at[axis] for cell in cells}) for axis in (0, 1))
        ground += [
            Label(str(n), (grid.centre((n, 1))[0], 14), 20, MUTED)
            for n in columns
            if grid.shows((n, 1)) or grid.top < 0
        ]
        ground += [Label(str(n), (max(14, grid.left - 16), grid.centre((1, n))[1]), 20, MUTED) for n in rows]
    return tuple(ground)


def arrows(board: Board, moves: tuple[Move, ...], grid: Grid, colour: str | None = None) -> Iterator[Mark]:
    for move in moves:
        points = [grid.centre(at) for at in move.path]
        if len(points) > 1 and points[-1] != points[-2]:
            short = 46 if points[-1][1] - points[-2][1] > abs(points[-1][0] - points[-2][0]) else 26  # clear of a force
            yield from marks.arrow(points, colour or look_of(board.owners, move.owner).colour, short)


def _things(board: Board, grid: Grid) -> Iterator[Mark]:
    sites = [(site, grid.centre(site.at)) for site in board.sites if grid.shows(site.at)]
    for site, (x, y) in sites:
        if site.icon:
            yield from marks.icon(site.icon, look_of(board.owners, site.owner), (x, y - 4), 16, site.note)
    for x, y in map(grid.centre, filter(grid.shows, board.battles)):
        yield from marks.battle((x - 32, y - 33))
    icons, stacked = {site.at for site in board.sites if site.icon}, Counter[Hex]()
    for force in (force for force in board.forces if grid.shows(force.at)):
        (x, y), (across, up) = grid.centre(force.at), (2, 32) if force.at in icons else (0, 6)
        at = min(x + across, grid.width - 28), y - 23 * stacked[force.at] - up
        yield from marks.force(force.size, look_of(board.owners, force.owner), at)
        stacked[force.at] += 1
    for site, (x, y) in sites:
        if site.name:
            size = TYPE - (text_width(site.name, TYPE) > 2.3 * grid.radius)
            half = text_width(site.name, size) / 2
            pen = WHITE if site.icon in ("major", "minor", None) else MUTED
            yield Label(site.name, (min(max(x, half), grid.width - half), y + 23), size, pen)


@lru_cache(maxsize=8)
def _things_at_rest(board: Board, grid: Grid) -> tuple[Mark, ...]:
    return tuple(_things(board, grid))


def _sample(board: Board, key: Key, at: Point) -> list[Mark]:
    match key.kind:
        case "owner":
            return marks.icon("minor", look_of(board.owners, key.label), at, 12)
        case "icon":
            return marks.icon(board.icons[key.number][0], Look(), at, 11)
        case "terrain":
            return [Shape(HEXAGON, at, 15, MUTED), Shape(HEXAGON, at, 13.5, board.terrains[key.number].colour)]
        case "force":
            return marks.force(3, Look(), at)
        case "move":
            return marks.arrow([(at[0] - 16, at[1]), (at[0] + 16, at[1])], NEUTRAL)
    return marks.battle(at)


def below_the_map(board: Board, grid: Grid) -> tuple[list[Mark], int]:
    """The legend and the bars, and where they end."""
    below: list[Mark] = []
    x, y = 8, grid.height + _LINE // 2
    for key in legend(board):
        width = 38 + text_width(key.label, TYPE - 1) + 8
        if x + width > grid.width:
            x, y = 8, y + _LINE
        below += [*_sample(board, key, (x + 17, y)), Label(key.label, (x + 37, y), TYPE - 1, align=0)]
        x += width
    if board.bars:
        y += _LINE + 4
        below.append(Label(board.bars_title or " ", (10, y), TYPE, MUTED, align=0))
        left = 22 + max(text_width(bar.label, TYPE) for bar in board.bars)
        scale = (grid.width - left - 64) / max(1, *(bar.value for bar in board.bars))
        for bar in board.bars:
            y, right = y + _LINE, left + max(3, bar.value * scale)
            below += [Label(bar.label, (10, y), TYPE, align=0), Label(str(bar.value), (right + 6, y), TYPE, align=0)]
            below.append(Box((left, y - 11, right, y + 11), look_of(board.owners, bar.owner).colour))
    end = y + _LINE // 2 + 6
    return [Box((0, grid.height, grid.width, end), INK), *below], end


def lay_out(board: Board, part: Grid | None = None) -> Layout:
    grid = part or whole_grid(board)
    tints = tuple((site.at, look_of(board.owners, site.owner).colour) for site in board.sites if site.owner)
    below, height = below_the_map(board, grid)
    ground = _ground(board.cells, board.terrains, tints, grid, board.coordinates)
    things = _things_at_rest(replace(board, moves=()), grid)
    return Layout(grid, height, ground, tuple(arrows(board, board.moves, grid)), things, below)
