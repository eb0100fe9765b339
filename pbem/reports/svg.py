"""A board as an SVG, for the site and the web's table. It has no style or script, so any page may hold it."""

from collections import Counter
from collections.abc import Collection, Iterable
from html import escape

from markupsafe import Markup
from msgspec.structs import replace

from engine.board import Board, Move
from engine.hexes import Hex, neighbours
from pbem.reports import map_layout, map_marks
from pbem.reports.canvas import INK, WHITE, Point, text_width
from pbem.reports.map_layout import Grid
from pbem.reports.map_marks import HEXAGON, Box, Label, Mark, Shape, Stroke

_FONT = "DejaVu Sans Condensed,Roboto,Helvetica,Arial,sans-serif"
_FINGER = 43  # the radius of 44 pixels, at the smallest scale at which a map opens
_LEGEND_WIDTH = 560
_TALLER = 1.1  # than in a mail, so that a name has 12 pixels on a phone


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
        size = f'font-size="{mark.size * (_TALLER if halo else 1):.1f}"'
        fit = f'textLength="{max(width, 1)}" lengthAdjust="spacingAndGlyphs"'
        return f'<text {place} {size} {fit} fill="{mark.pen}"{halo}{anchor}>{escape(mark.text)}</text>'
    if isinstance(mark, Box):
        x0, y0, x1, y1 = mark.corners
        size = f'width="{x1 - x0:.0f}" height="{y1 - y0:.0f}" rx="{mark.radius}"'
        return f'<rect x="{x0:.0f}" y="{y0:.0f}" {size} fill="{mark.colour}"/>'
    return f'<polyline points="{_points(mark.points)}" fill="none" stroke="{mark.colour}" stroke-width="{mark.width}"/>'


def _drawn(marks: Iterable[Mark]) -> str:
    return "".join(map(_element, marks))


def _svg(width: int, height: int, inside: str, more: str = "") -> Markup:
    return Markup(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" height="{height}" '
        f'font-family="{_FONT}" text-anchor="middle" paint-order="stroke" stroke-linejoin="round"{more}>'
        f'<rect width="{width}" height="{height}" fill="{INK}"/>{inside}</svg>'
    )


def draw_svg(board: Board) -> Markup:
    layout = map_layout.lay_out(board)
    return _svg(
        layout.grid.width, layout.height, _drawn([*layout.ground, *layout.arrows, *layout.things, *layout.below])
    )


def draw_bare(board: Board) -> Markup:
    """With no legend."""
    layout = map_layout.lay_out(board)
    return _svg(layout.grid.width, layout.grid.height, _drawn([*layout.ground, *layout.arrows, *layout.things]))


def draw_legend(board: Board) -> Markup:
    """With the bars, and as narrow as a phone, whatever the map's width."""
    below, height = map_layout.below_the_map(board, Grid(0, 0, 0, _LEGEND_WIDTH, 0))
    return _svg(_LEGEND_WIDTH, height, _drawn(below))


def draw_arrows(board: Board, moves: Iterable[Move]) -> Markup:
    """The moves of a sheet, to go into the table's group `arrows`."""
    return Markup(_drawn(map_layout.arrows(board, tuple(moves), map_layout.whole_grid(board), WHITE)))


def _target(name: str, at: Hex, cells: list[Hex], grid: Grid) -> str:
    shapes = "".join(f'<polygon points="{_corners(HEXAGON, grid.centre(cell), grid.radius)}"/>' for cell in cells)
    edges = "".join(
        f"M{_corners((HEXAGON[side - 1], HEXAGON[side]), grid.centre(cell), grid.radius)}"
        for cell in cells
        for side, other in enumerate(neighbours(cell))
        if other not in cells
    )
    x, y = grid.centre(at)
    finger = f'<circle cx="{x:.0f}" cy="{y:.0f}" r="{_FINGER}" fill="transparent"/>'
    named = f'data-place="{escape(name)}" aria-label="{escape(name)}"'
    return f'<g class="place" {named} role="button" tabindex="-1">{finger}{shapes}<path d="{edges}" fill="none"/></g>'


def _targets(board: Board, grid: Grid) -> Iterable[str]:
    """A button over each named place: over its whole region, if it has that to itself."""
    region_at = {cell.at: cell.region for cell in board.cells}
    sites = [site for site in board.sites if site.name]
    sharing = Counter(region_at.get(site.at) for site in sites)
    for site in sites:
        region = region_at.get(site.at)
        is_alone = region and sharing[region] == 1
        cells = [at for at, other in region_at.items() if other == region] if is_alone else [site.at]
        yield _target(site.name, site.at, cells, grid)


def _news(kind: str, place: str, marks: list[Mark]) -> str:
    wide = [mark._replace(colour="transparent", width=24) for mark in marks if kind == "move" and type(mark) is Stroke]
    return f'<g class="news {kind}" data-news="{escape(place)}">{_drawn([*wide, *marks])}</g>'


def draw_table(board: Board, changed: Collection[str]) -> Markup:
    """For the web's table. Each place can be tapped, and so can each move, battle and change of hands."""
    layout, sites = map_layout.lay_out(replace(board, moves=(), battles=())), {site.at: site for site in board.sites}
    grid, name_at = layout.grid, {at: site.name for at, site in sites.items()}
    moves = [
        _news("move", name_at.get(move.path[-1], ""), list(map_layout.arrows(board, (move,), grid)))
        for move in board.moves
    ]
    marks = []
    for site in sites.values():
        x, y = grid.centre(site.at)
        if site.at in board.battles:
            marks.append(_news("battle", site.name, map_marks.battle((max(x - 32, 14), max(y - 24, 14)))))
        if site.name in changed:
            flag = map_marks.flag(map_marks.look_of(board.owners, site.owner), (min(x + 28, grid.width - 22), y - 12))
            marks.append(_news("change", site.name, flag))
    layers = [
        _drawn(layout.ground),
        f'<g fill="transparent">{"".join(_targets(board, grid))}</g>',
        *moves,
        *marks,
        f'<g id="arrows" pointer-events="none"></g><g pointer-events="none">{_drawn(layout.things)}</g>',
    ]
    return _svg(grid.width, grid.height, "".join(layers), ' role="group" aria-label="The map"')


def centre_for(board: Board, seat: str) -> Point:
    """Where a map that is larger than its frame opens, as shares of its width and height."""
    grid, held = map_layout.whole_grid(board), [force for force in board.forces if force.owner == seat]
    x, y = grid.centre(max(held, key=lambda force: force.size).at) if held else (grid.width / 2, grid.height / 2)
    return round(x / grid.width, 3), round(y / grid.height, 3)
