"""A board as an SVG, for the site and the web's table. It has no style or script, so any page may hold it."""

from collections.abc import Iterable
from html import escape

from markupsafe import Markup

from engine.board import Board, Move
from pbem.reports import map_layout
from pbem.reports.canvas import INK, WHITE, Point, text_width
from pbem.reports.map_marks import HEXAGON, Box, Label, Mark, Shape

_FONT = "DejaVu Sans Condensed,Roboto,Helvetica,Arial,sans-serif"


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def _corners(outline: tuple[Point, ...], at: Point, size: float) -> str:
    return _points((at[0] + x * size, at[1] + y * size) for x, y in outline)


def _element(mark: Mark) -> str:
    if isinstance(mark, Shape):
        rim = f' stroke="{INK}" stroke-width="{mark.rim * 1.5:g}"' if mark.rim else ""
        return f'<polygon points="{_corners(*mark[:3])}" fill="{escape(mark.colour)}"{rim}/>'
    if isinstance(mark, Label):
        halo = f' stroke="{INK}" stroke-width="4"' if mark.paper == INK else ""
        anchor = "" if mark.align else ' text-anchor="start"'
        # Its width is fixed, since the reader's font may be wider than the one that the layout measured.
        width = text_width(mark.text, mark.size) - 8
        place = f'x="{mark.at[0] + (0 if mark.align else 4):.0f}" y="{mark.at[1] + mark.size * 0.35:.0f}"'
        size = f'font-size="{mark.size}" textLength="{max(width, 1)}" lengthAdjust="spacingAndGlyphs"'
        return f'<text {place} {size} fill="{mark.pen}"{halo}{anchor}>{escape(mark.text)}</text>'
    if isinstance(mark, Box):
        x0, y0, x1, y1 = mark.corners
        size = f'width="{x1 - x0:.0f}" height="{y1 - y0:.0f}" rx="{mark.radius}"'
        return f'<rect x="{x0:.0f}" y="{y0:.0f}" {size} fill="{mark.colour}"/>'
    return f'<polyline points="{_points(mark.points)}" fill="none" stroke="{mark.colour}" stroke-width="{mark.width}"/>'


def _targets(board: Board, grid: map_layout.Grid) -> Iterable[str]:
    """A button over each named place: over its whole region, if it has that to itself."""
    region_at = {cell.at: cell.region for cell in board.cells}
    for site in (site for site in board.sites if site.name):
        region = region_at.get(site.at)
        is_alone = region and sum(region_at.get(other.at) == region for other in board.sites if other.name) == 1
        cells = [at for at, other in region_at.items() if other == region] if is_alone else [site.at]
        shapes = "".join(f'<polygon points="{_corners(HEXAGON, grid.centre(at), grid.radius)}"/>' for at in cells)
        name = escape(site.name)
        yield f'<g class="place" data-place="{name}" role="button" tabindex="-1" aria-label="{name}">{shapes}</g>'


def draw_svg(board: Board, with_buttons: bool = False) -> Markup:
    layout = map_layout.lay_out(board)
    width, height = layout.grid.width, layout.height
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'font-family="{_FONT}" text-anchor="middle" paint-order="stroke" stroke-linejoin="round">'
        f'<rect width="{width}" height="{height}" fill="{INK}"/>'
    )
    drawn = "".join(map(_element, [*layout.ground, *layout.things, *layout.below]))
    buttons = (
        f'<g id="arrows"></g><g fill="transparent">{"".join(_targets(board, layout.grid))}</g>' if with_buttons else ""
    )
    return Markup(f"{head}{drawn}{buttons}</svg>")


def draw_arrows(board: Board, moves: Iterable[Move]) -> Markup:
    """The moves of a sheet, to go into that SVG's group `arrows`."""
    return Markup("".join(map(_element, map_layout.arrows(board, tuple(moves), map_layout.whole_grid(board), WHITE))))
