"""Blocks laid out as plain text."""

import textwrap
from functools import lru_cache
from itertools import zip_longest

from engine.board import Board
from pbem.reports.guard import PREFIX, Guard
from pbem.reports.markup import Block, plain, verbatim
from pbem.reports.results import embedded_text
from pbem.reports.textmap import draw_text

WIDEST = 72
PROSE = 64  # under any client's own wrapping, which could otherwise leave a word such as "pass" alone on a line
ECHO = 60  # for lines that hold orders or other people's words
_UNDERLINES = {"title": "=", "section": "-"}


@lru_cache(maxsize=128)
def _wrapped(text: str, width: int) -> list[str]:
    """Much of a turn's news is the same in each report."""
    return textwrap.wrap(text, width, break_on_hyphens=False) or [""]


def wrap(text: str, width: int) -> list[str]:
    return [text] if len(text) <= width else _wrapped(text, width).copy()


def _hang(text: str, first: str, width: int, guard: Guard) -> list[str]:
    """Wrapped under a hanging indent."""
    indent = " " * len(first)
    lines = wrap(text, width - len(first))
    for n in range(len(lines) - 1, 0, -1):
        # Bring a word down, so that the line need not be marked.
        if " " in lines[n - 1] and guard.is_order(lines[n]):
            rest, _, word = lines[n - 1].rpartition(" ")
            if len(indent) + len(word) + len(lines[n]) < width + 4:
                lines[n - 1 : n + 1] = rest, f"{word} {lines[n]}"
    laid = [first + lines[0], *(indent + line for line in lines[1:])]
    return [PREFIX + line.removeprefix("- ").removeprefix("  ") if guard.is_order(line) else line for line in laid]


def _fit(columns: list[tuple[str, ...]]) -> list[int]:
    """Each column's width. The widest give way first, and words are broken last."""
    widths = [max(1, *map(len, column)) for column in columns]
    excess = sum(widths) + 2 * (len(widths) - 1) + len(PREFIX) - WIDEST
    words = [max(map(len, " ".join(column).split(" "))) for column in columns] if excess > 0 else []
    for _ in range(excess):
        slack = [n for n, width in enumerate(widths) if width > max(words[n], 1)] or range(len(widths))
        widest = max(slack, key=widths.__getitem__)
        widths[widest] = max(1, widths[widest] - 1)
    return widths


def _table(block: Block, guard: Guard) -> list[str]:
    rows = block.plain_rows
    widths = _fit(list(zip(*rows, strict=True)))
    pattern = "  ".join(f"{{:{'>' if right else '<'}{w}}}" for right, w in zip(block.numeric, widths, strict=True))
    full = len(pattern.format(*[""] * len(widths)))
    lines = []
    for row in filter(any, rows):
        if len(line := pattern.format(*row)) == full:
            lines.append(line.rstrip())
        else:
            lines += [pattern.format(*parts).rstrip() for parts in zip_longest(*map(wrap, row, widths), fillvalue="")]
        if row is rows[0]:
            lines.append("  ".join("-" * width for width in widths))
    return [PREFIX + line for line in lines] if any(map(guard.is_order, lines)) else lines


def _orders(block: Block, guard: Guard) -> list[str]:
    rows = block.plain_rows
    width = max(len(row[0]) for row in rows) + 2
    lines = []
    for status, *rest in rows:
        lines += _hang(rest[0] if rest else "", f"{status}:".ljust(width), ECHO, guard)
        for note in filter(None, rest[1:]):
            lines += _hang(note, " " * width + "  ", PROSE, guard)
    return lines


def quoted_lines(block: Block) -> list[str]:
    return "\n".join(map(verbatim, block.lines)).strip("\n").split("\n")


def _lines(block: Block, guard: Guard, board: Board | None) -> list[str]:
    match block.kind:
        case "title" | "section" | "subsection":
            if block.kind == "subsection":
                return _hang(f"[{plain(block.lines[0])}]", "", PROSE, guard)
            lines = _hang(plain(block.lines[0]), "", PROSE, guard)
            return [*lines, _UNDERLINES[block.kind] * max(3, *map(len, lines))]
        case "table":
            return _table(block, guard)
        case "orders":
            return _orders(block, guard)
        case "form":
            return [f"; {part}".rstrip() for line in block.lines for part in wrap(plain(line), ECHO - 2)]
        case "quote":
            return [f"| {part}".rstrip() for line in quoted_lines(block) for part in wrap(line, ECHO - 2)]
        case "link":
            return [plain(line) for line in block.lines]  # never wrapped
        case "embed":
            return [part for line in block.lines for part in embedded_text(line)]
        case "map":
            return [guard(line) + line for line in draw_text(board)] if board else []
    first = {"items": "- ", "highlights": "! "}.get(block.kind, "")
    return [part for line in block.lines for part in _hang(plain(line), first, PROSE, guard)]


def as_text(blocks: list[Block], guard: Guard, board: Board | None = None) -> str:
    laid = (_lines(block, guard, board) for block in blocks)
    return "\n".join("\n".join(lines) + "\n" for lines in laid if lines)
