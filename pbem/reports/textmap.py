"""A board in characters. Odd and even columns take turns on the lines, which staggers them as hexes."""

import textwrap

from engine.board import Board
from pbem.reports.map_layout import legend, steps
from pbem.reports.text_regions import PLAIN, draw_regions

_WIDTH = 70  # leaves room for the guard's prefix
_GLYPHS = {"force": "+", "battle": "*"}


def _initials(owners: tuple[str, ...]) -> dict[str, str]:
    initials: dict[str, str] = {}
    for owner in owners:
        initials[owner] = next(c for c in owner.upper() + "12345678" if c not in initials.values())
    return initials


def _hexes(board: Board, initials: dict[str, str]) -> tuple[list[str], dict[str, str]]:
    """A glyph or a name for each hex; and the names that had to be given a code."""
    columns = max(cell.at[0] for cell in board.cells)
    step = max(1, min(6, (_WIDTH - 2) // (columns + 1)))
    room = 2 * step - 1
    labels = {cell.at: board.terrains[cell.terrain].glyph for cell in board.cells}
    marks = {force.at: "+" for force in board.forces} | dict.fromkeys(board.battles, "*")
    labels |= {at: labels.get(at, "") + mark for at, mark in marks.items()}
    shortened = {}
    for site in board.sites:
        tail = (f":{initials[site.owner]}" if site.owner in initials else "") + marks.get(site.at, "")
        if len(site.name + tail) <= room:
            labels[site.at] = site.name + tail
        else:
            code = site.code or site.name[: max(3, room - 3)]
            labels[site.at] = (code + (tail if len(code + tail) <= room else tail.lstrip(":")))[:room]
            if not site.name.lower().startswith(code.lower()):
                shortened[code] = site.name

    rows: dict[int, list[str]] = {}
    if board.coordinates:
        labels |= {(column, 0): str(column) for column in range(1, columns + 1)}
    for (column, row), label in labels.items():
        line = rows.setdefault(steps((column, row))[1] if row else 0, [" "] * _WIDTH)
        start = 2 + column * step - (len(label) + 1) // 2
        line[start : start + len(label)] = label
    lines = []
    for number in range(min(rows), max(rows) + 1):
        text = "".join(rows.get(number, ())).rstrip()
        if board.coordinates and number and number % 2 == 0:
            text = f"{number // 2:>2}{text[2:]}"
        lines.append(text)
    return lines, shortened


def draw_text(board: Board) -> list[str]:
    if not board.cells:
        return []
    initials = _initials(board.owners)
    if all(cell.region for cell in board.cells) and board.sites:
        lines, shortened, plain = draw_regions(board, initials, _WIDTH), dict[str, str](), PLAIN
    else:
        (lines, shortened), plain = _hexes(board, initials), ""
    alike: dict[str, list[str]] = {}
    for entry in legend(board):
        if entry.kind == "owner":
            alike[f":{initials[entry.label]}"] = [entry.label]
        elif glyph := board.terrains[entry.number].glyph if entry.kind == "terrain" else _GLYPHS.get(entry.kind):
            alike.setdefault(glyph, []).append(entry.label)
    key = [f"{glyph}\xa0{' or '.join(names)}" for glyph, names in alike.items() if glyph != plain]
    key += [f"{code}\xa0{name}" for code, name in shortened.items()]
    lines += ["", *(line.replace("\xa0", " ") for line in textwrap.wrap("Key: " + ", ".join(key), 64))]
    if board.bars:
        longest = max(len(bar.label) for bar in board.bars)
        scale = min(1, 35 / max(1, *(bar.value for bar in board.bars)))
        lines += ["", board.bars_title]
        lines += [f"{b.label:<{longest}} {b.value:>3} {'#' * round(b.value * scale)}".rstrip() for b in board.bars]
    return lines
