"""The marks that a map is drawn with, as data, and the look of each thing on a board."""

import math
from typing import NamedTuple, TypeAlias

from engine.board import Icon
from pbem.reports.canvas import BLAST, INK, NEUTRAL, OWNER_COLOURS, WHITE, Point, regular, text_width

HEXAGON = regular(6, 30)
_CIRCLE = regular(20)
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


class Shape(NamedTuple):
    outline: tuple[Point, ...]
    at: Point
    size: float
    colour: str
    rim: float = 0


class Stroke(NamedTuple):
    points: tuple[Point, ...]
    colour: str
    width: int


class Box(NamedTuple):
    corners: tuple[float, float, float, float]
    colour: str
    radius: int = 0


class Label(NamedTuple):
    text: str
    at: Point
    size: int
    pen: str = WHITE
    paper: str = INK
    align: float = 0.5  # 0 for text that starts at `at`


Mark: TypeAlias = Shape | Stroke | Box | Label


class Look(NamedTuple):
    """Of an owner. Its shape carries the same meaning as its colour."""

    outline: tuple[Point, ...] = _CIRCLE
    colour: str = NEUTRAL


def look_of(owners: tuple[str, ...], owner: str | None) -> Look:
    if owner not in owners:
        return Look()
    place = owners.index(owner)
    return Look(_OWNER_SHAPES[place % len(_OWNER_SHAPES)], OWNER_COLOURS[place % len(OWNER_COLOURS)])


def icon(kind: Icon, look: Look, at: Point, size: float, note: str = "") -> list[Mark]:
    if kind == "spark":
        return [Shape(_SPARK, at, size, WHITE)]
    if kind in ("ring", "gate"):
        outline = _CIRCLE if kind == "ring" else HEXAGON
        ring: list[Mark] = [Shape(outline, at, size * 0.9, look.colour), Shape(outline, at, size * 0.65, INK)]
        return ring if kind == "ring" else [*ring, Shape(outline, at, size * 0.35, look.colour)]
    marks: list[Mark] = [Shape(look.outline, at, size * 1.22, WHITE, 1)] if kind == "major" else []
    marks.append(Shape(look.outline, at, size * (1 if kind == "major" else 0.92), look.colour, 2))
    return [*marks, Label(note, at, 20, INK, look.colour)] if note else marks


def force(count: int, look: Look, at: Point) -> list[Mark]:
    (x, y), half = at, (text_width(str(count), 20) + 11) / 2
    return [
        Box((x - half - 2, y - 12, x + half + 2, y + 12), INK, 7),
        Box((x - half, y - 10, x + half, y + 10), look.colour, 5),
        Shape(look.outline, (x - half + 8, y), 4, INK),
        Label(str(count), (x + 6, y), 20, INK, look.colour),
    ]


def battle(at: Point) -> list[Mark]:
    return [Shape(_BURST, at, 13, BLAST, 2), Shape(_BURST, at, 6, OWNER_COLOURS[4])]


def flag(look: Look, at: Point) -> list[Mark]:
    """Of a place's new owner."""
    x, y = at
    cloth = Shape(((0, -1), (1.1, -0.5), (0, 0)), at, 19, look.colour, 2)
    return [Stroke(((x, y - 20), (x, y + 12)), INK, 7), cloth, Stroke(((x, y - 20), (x, y + 11)), WHITE, 3)]


def arrow(points: list[Point], colour: str, short: float = 0) -> list[Mark]:
    """It ends `short` of its last point."""
    (x0, y0), (x1, y1) = points[-2:]
    length = math.hypot(x1 - x0, y1 - y0)
    dx, dy = (x1 - x0) / length, (y1 - y0) / length
    short = min(short, length * 0.55)
    tip = x1 - dx * short, y1 - dy * short
    head = ((0.0, 0.0), (-dx - dy * 0.5, -dy + dx * 0.5), (-dx + dy * 0.5, -dy - dx * 0.5))
    return [Stroke((*points[:-1], (tip[0] - dx * 12, tip[1] - dy * 12)), colour, 4), Shape(head, tip, 16, colour)]
