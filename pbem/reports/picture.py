"""A board as a PNG."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import msgspec

from engine.board import Board
from pbem.reports import map_layout
from pbem.reports.canvas import Canvas, Point
from pbem.reports.map_layout import Grid, lay_out, part_for
from pbem.reports.map_marks import Box, Label, Mark, Shape, look_of

WIDTH = 600  # as wide as a mail shows it. Pictures are most of a mail's size
_SCALE = WIDTH / map_layout.WIDTH


def owner_colour(owners: tuple[str, ...], owner: str | None) -> str:
    return look_of(owners, owner).colour


def _scaled(point: Point) -> tuple[int, int]:
    """To whole pixels, so that like shapes are drawn alike, and compress well."""
    return round(point[0] * _SCALE), round(point[1] * _SCALE)


def _paint(canvas: Canvas, marks: Iterable[Mark]) -> Canvas:
    for mark in marks:
        if isinstance(mark, Shape):
            canvas.shape(mark.outline, _scaled(mark.at), mark.size * _SCALE, mark.colour, mark.rim * _SCALE)
        elif isinstance(mark, Label):
            canvas.text(mark.text, _scaled(mark.at), round(mark.size * _SCALE), mark.pen, mark.paper, mark.align)
        elif isinstance(mark, Box):
            canvas.pill((*_scaled(mark.corners[:2]), *_scaled(mark.corners[2:])), mark.colour, mark.radius)
        else:
            canvas.line(list(map(_scaled, mark.points)), mark.colour, round(mark.width * _SCALE))
    return canvas


@lru_cache(maxsize=4)
def _layers(under: tuple[Mark, ...], over: tuple[Mark, ...], width: int, height: int) -> tuple[Canvas, Canvas]:
    """What is under the arrows and what is over them, painted once for all who see the same."""
    ground = _paint(Canvas(round(width * _SCALE), round(height * _SCALE)), under)
    return ground, _paint(ground.overlay(), over)


def draw_png(board: Board, part: Grid | None = None) -> bytes:
    layout = lay_out(board, part)
    ground, overlay = _layers(layout.ground, (*layout.things, *layout.below), layout.grid.width, layout.height)
    return _paint(ground.copy(), layout.arrows).png(overlay)


class Pictures(NamedTuple):
    shown: bytes | None = None
    whole: bytes | None = None  # to attach, where `shown` is only its reader's part of the map


@lru_cache(maxsize=1)
def _loaded(stored_board: str) -> Board:
    return msgspec.json.decode(stored_board, type=Board)


@lru_cache(maxsize=128)
def _drawn(stored_board: str, part: Grid | None) -> bytes:
    """Kept for the archive and then the mail, and for all seats that see the same."""
    return draw_png(_loaded(stored_board), part)


def pictures_of(stored_board: str, seat: str | None) -> Pictures:
    part = part_for(_loaded(stored_board), seat)
    return Pictures(_drawn(stored_board, part), _drawn(stored_board, None) if part else None)
