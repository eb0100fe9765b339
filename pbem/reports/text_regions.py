"""A board of territories in characters: each one's name where it lies, and under it who is there.

Borders and ground are left out. At this size they drown the names.
"""

from collections.abc import Mapping, Sequence
from statistics import fmean

from engine.board import Board, Site
from pbem.reports.map_layout import steps

Spot = tuple[int, int]  # a line, and a column in it
PLAIN = "."  # the glyph of ordinary ground, which is not shown
_LINES_PER_HALF_HEX = 0.9


def _label(board: Board, site: Site, glyph: str, initials: Mapping[str, str]) -> list[str]:
    facts = [f":{initials[site.owner]}"] if site.owner and site.owner in initials else []
    for force in board.forces:
        if force.at == site.at:
            whose = initials.get(force.owner or "", "") if force.owner != site.owner else ""
            facts.append(f"{whose}+{force.size}")
    facts += "*" * (site.at in board.battles)
    return [glyph.strip(PLAIN) + site.name, *(["".join(facts)] if facts else [])]


def _corner(label: Sequence[str], middle: Spot, taken: set[Spot], width: int) -> Spot:
    """The free place nearest to the middle, with a space on either side."""
    wide = max(map(len, label))
    line, column = middle[0], min(max(0, middle[1] - wide // 2), width - wide)
    for down in range(len(taken) + 1):
        for at in sorted(range(max(0, column - 3), min(column + 3, width - wide) + 1), key=lambda it: abs(it - column)):
            if taken.isdisjoint((line + down + y, at + x) for y in range(len(label)) for x in range(-1, wide + 1)):
                return line + down, at
    return line, column


def draw_regions(board: Board, initials: Mapping[str, str], width: int) -> list[str]:
    cells = {cell.at: cell for cell in board.cells}
    places: dict[str, list[Spot]] = {}
    for cell in board.cells:
        places.setdefault(cell.region, []).append(steps(cell.at))
    scale = min(5, width / max(at[0] for at in cells))
    middles = {
        region: (
            round(fmean(down for _, down in some) * _LINES_PER_HALF_HEX),
            round((fmean(across for across, _ in some) - 0.5) * scale),
        )
        for region, some in places.items()
    }
    page: dict[Spot, str] = {}
    taken: set[Spot] = set()
    for site in sorted((it for it in board.sites if it.at in cells), key=lambda it: middles[cells[it.at].region]):
        label = _label(board, site, board.terrains[cells[site.at].terrain].glyph, initials)
        top, left = _corner(label, middles[cells[site.at].region], taken, width)
        for line, words in enumerate(label, top):
            for column, letter in enumerate(words.center(max(map(len, label))), left):
                page[line, column] = letter
                taken.add((line, column))
    lines = sorted({line for line, _ in page})
    return [
        "".join(page.get((line, column), " ") for column in range(width)).rstrip()
        for line in range(lines[0], lines[-1] + 1)
    ]
