"""Any ruleset's board as a PNG, at about twice the size at which a mail shows it."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial

from engine.board import Board, Force, Icon, Move
from engine.hexes import Hex, neighbours
from pbem.reports.canvas import (
    BLAST,
    INK,
    MUTED,
    NEUTRAL,
    OWNER_COLOURS,
    WHITE,
    Canvas,
    Point,
    blend,
    regular,
    text_width,
)

WIDTH = 1080
_LINE = 48  # of the legend and the bars
_TYPE = 28
_HEXAGON = regular(6, 30)
_CIRCLE = regular(24)
_BURST = regular(16, radii=(1, 0.5))
_SPARK = regular(8, radii=(1, 0.35))
_OWNER_SHAPES = (
    regular(4, 45, (1.25,)),
    regular(3, radii=(1.42,)),
    regular(4, radii=(1.25,)),
    regular(10, radii=(1.4, 0.78)),
    regular(3, 180, (1.42,)),
    regular(5, radii=(1.15,)),
    regular(12, radii=(1.35, 0.8)),
    regular(8, 45, (1.45, 0.75)),
)


def owner_colour(owners: tuple[str, ...], owner: str | None) -> str:
    return OWNER_COLOURS[owners.index(owner) % len(OWNER_COLOURS)] if owner in owners else NEUTRAL


class _Picture:
    def __init__(self, board: Board) -> None:
        self.board = board
        columns = max((cell.at[0] for cell in board.cells), default=1)
        rows = max((cell.at[1] for cell in board.cells), default=0)
        self.margin = 44 if board.coordinates else 16
        self.radius = min(100, (WIDTH - self.margin - 16) / (1.5 * columns + 0.5))
        self.unit = min(max(self.radius, 46), 68)  # of icons and lettering, which must stay legible on small hexes
        self.left = self.margin + (WIDTH - self.margin - 16 - self.radius * (1.5 * columns + 0.5)) / 2
        self.map_height = self.margin + round(self.radius * math.sqrt(3) * (rows + 0.5)) + 20
        self.legend = self._lay_out_legend()
        self.bars_top = self.map_height + _LINE * (self.legend[-1][1] + 1 if self.legend else 0)
        self.canvas = Canvas(WIDTH, self.bars_top + (_LINE * (len(board.bars) + 1) if board.bars else 0) + 16)

    def centre(self, at: Hex) -> Point:
        down = at[1] - (0.5 if at[0] % 2 else 0)
        return self.left + self.radius * (1.5 * at[0] - 0.5), self.margin + self.radius * math.sqrt(3) * down

    def look(self, owner: str | None) -> tuple[tuple[Point, ...], str]:
        owners = self.board.owners
        shape = _OWNER_SHAPES[owners.index(owner) % len(_OWNER_SHAPES)] if owner in owners else _CIRCLE
        return shape, owner_colour(owners, owner)

    def draw(self) -> bytes:
        board, canvas, unit = self.board, self.canvas, self.unit
        self._cells()
        for move in board.moves:
            self._move(move)
        for site in board.sites:
            x, y = self.centre(site.at)
            if site.icon:
                self._icon(site.icon, site.owner, (x, y - unit * 0.1), unit * 0.36, site.note)
        for at in board.battles:
            x, y = self.centre(at)
            self._battle((x - unit * 0.52, y - unit * 0.46), unit * 0.28)
        self._forces()
        self._names()
        for x, line, label, sample in self.legend:
            y = self.map_height + _LINE * (line + 0.5)
            sample((x + 26, y))
            canvas.text(label, (x + 56, y), _TYPE, align=0)
        self._bars()
        return canvas.png()

    def _forces(self) -> None:
        icons, stacked = {site.at for site in self.board.sites if site.icon}, Counter[Hex]()
        for force in self.board.forces:
            x, y = self.centre(force.at)
            across, up = (0.42, 0.62) if force.at in icons else (0, 0.1)
            self._force(force, (x + self.unit * across, y + self.unit * (0.46 * stacked[force.at] - up)))
            stacked[force.at] += 1

    def _names(self) -> None:
        for site in self.board.sites:
            if site.name:
                x, y = self.centre(site.at)
                size = round(self.unit * 0.42)
                while size > 21 and text_width(site.name, size) > max(self.radius * 1.9, 124):
                    size -= 2
                pen = WHITE if site.icon in ("major", "minor", None) else MUTED
                self.canvas.text(site.name, (x, y + self.unit * 0.52), size, pen)

    def _cells(self) -> None:
        board, canvas = self.board, self.canvas
        regions: dict[Hex, object] = {cell.at: cell.region or cell.at for cell in board.cells}
        owners = {regions.get(site.at): site.owner for site in board.sites if site.owner}
        fills: dict[tuple[int, str | None], str] = {}
        for cell in board.cells:
            key = cell.terrain, owners.get(regions[cell.at])
            if key not in fills:
                colour = board.terrains[cell.terrain].colour
                fills[key] = blend(colour, self.look(key[1])[1], 0.3) if key[1] else colour
            canvas.shape(_HEXAGON, self.centre(cell.at), self.radius + (0.6 if cell.region else -1.8), fills[key])
        for cell in board.cells:
            if cell.region:
                x, y = self.centre(cell.at)
                for side, other in enumerate(neighbours(cell.at)):
                    if regions.get(other) != cell.region:
                        ends = _HEXAGON[side - 1], _HEXAGON[side]
                        canvas.line([(x + dx * self.radius, y + dy * self.radius) for dx, dy in ends], INK, 4)
        if board.coordinates:
            for column in {cell.at[0] for cell in board.cells}:
                canvas.text(str(column), (self.centre((column, 1))[0], 22), _TYPE, MUTED)
            for row in {cell.at[1] for cell in board.cells}:
                canvas.text(str(row), (self.left - 22, self.centre((1, row))[1]), _TYPE, MUTED)

    def _icon(self, icon: Icon, owner: str | None, at: Point, size: float, note: str = "") -> None:
        canvas = self.canvas
        shape, colour = self.look(owner)
        if icon == "spark":
            canvas.shape(_SPARK, at, size, WHITE)
        elif icon in ("ring", "gate"):
            outline = _CIRCLE if icon == "ring" else _HEXAGON
            canvas.shape(outline, at, size * 0.9, colour)
            canvas.shape(outline, at, size * 0.65, INK)
            if icon == "gate":
                canvas.shape(outline, at, size * 0.35, colour)
        else:
            if icon == "major":
                canvas.shape(shape, at, size * 1.25, WHITE, rim=2)
            canvas.shape(shape, at, size * (1 if icon == "major" else 0.9), colour, rim=3)
            if note:
                canvas.text(note, at, round(size * 1.1), INK, colour)

    def _force(self, force: Force, at: Point) -> None:
        shape, colour = self.look(force.owner)
        size = round(self.unit * 0.36)
        half, high = (text_width(str(force.size), size) + size * 0.7) / 2, size * 0.58
        x, y = min(at[0], WIDTH - half - 4), at[1]
        self.canvas.pill((x - half - 2, y - high - 2, x + half + 2, y + high + 2), INK, 9)
        self.canvas.pill((x - half, y - high, x + half, y + high), colour, 7)
        self.canvas.shape(shape, (x - half + size * 0.5, y), size * 0.25, INK)
        self.canvas.text(str(force.size), (x + size * 0.38, y), size, INK, colour)

    def _battle(self, at: Point, size: float) -> None:
        self.canvas.shape(_BURST, at, size, BLAST, rim=3)
        self.canvas.shape(_BURST, at, size * 0.45, OWNER_COLOURS[4])

    def _move(self, move: Move) -> None:
        points = [self.centre(at) for at in move.path]
        if len(points) > 1 and points[-1] != points[-2]:
            self._arrow(points, self.look(move.owner)[1], self.unit * 0.62)

    def _arrow(self, points: list[Point], colour: str, short: float = 0) -> None:
        (x0, y0), (x1, y1) = points[-2:]
        length = math.hypot(x1 - x0, y1 - y0)
        dx, dy = (x1 - x0) / length, (y1 - y0) / length
        short = min(short, length * 0.35)
        tip = x1 - dx * short, y1 - dy * short
        self.canvas.line([*points[:-1], (tip[0] - dx * 16, tip[1] - dy * 16)], colour, 5)
        head = ((0.0, 0.0), (-dx - dy * 0.5, -dy + dx * 0.5), (-dx + dy * 0.5, -dy - dx * 0.5))
        self.canvas.shape(head, tip, 22, colour)

    def _swatch(self, colour: str, at: Point) -> None:
        self.canvas.shape(_HEXAGON, at, 21, MUTED)
        self.canvas.shape(_HEXAGON, at, 19, colour)

    def _lay_out_legend(self) -> list[tuple[int, int, str, Callable[[Point], None]]]:
        board = self.board
        entries: list[tuple[str, Callable[[Point], None]]] = []
        entries += [(owner, partial(self._icon, "minor", owner, size=16)) for owner in board.owners]
        entries += [(label, partial(self._icon, icon, None, size=16)) for icon, label in board.icons]
        entries += [(t.name, partial(self._swatch, t.colour)) for t in board.terrains if t.name]
        if board.forces:
            entries.append((board.force_label, partial(self._force, Force((0, 0), None, 3))))
        if board.moves:
            entries.append(("move", lambda at: self._arrow([(at[0] - 24, at[1]), (at[0] + 24, at[1])], NEUTRAL)))
        if board.battles:
            entries.append(("battle", partial(self._battle, size=19)))
        laid, x, line = [], 16, 0
        for label, sample in entries:
            width = 56 + text_width(label, _TYPE) + 18
            if x + width > WIDTH:
                x, line = 16, line + 1
            laid.append((x, line, label, sample))
            x += width
        return laid

    def _bars(self) -> None:
        bars = self.board.bars
        if not bars:
            return
        self.canvas.text(self.board.bars_title or " ", (20, self.bars_top + _LINE * 0.6), _TYPE, MUTED, align=0)
        left = 36 + max(text_width(bar.label, _TYPE) for bar in bars)
        scale = (WIDTH - left - 90) / max(1, *(bar.value for bar in bars))
        for line, bar in enumerate(bars, 1):
            y, right = self.bars_top + _LINE * (line + 0.5), left + max(3, bar.value * scale)
            self.canvas.text(bar.label, (20, y), _TYPE, align=0)
            self.canvas.pill((left, y - 15, right, y + 15), self.look(bar.owner)[1], 0)
            self.canvas.text(str(bar.value), (right + 8, y), _TYPE, align=0)


def draw_png(board: Board) -> bytes:
    return _Picture(board).draw()
