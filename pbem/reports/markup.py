"""The markup that templates write (docs/templates.md), parsed into blocks.

Values reach it with their special characters written as HTML entities, so no value can add a line, a cell or a tag.
"""

import html
import re
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

_SPECIAL = re.compile(r"[&|*\x00-\x1f\x7f\x85\u2028\u2029]|^ *[-#!=;>@]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?[\d.,]* ?%?")
_MARKS = {
    "#": "title",
    "##": "section",
    "###": "subsection",
    "-": "items",
    "!": "highlights",
    "|": "table",
    "=": "orders",
    ";": "form",
    ">": "quote",
    "@map": "map",
}
HEADINGS = ("title", "section", "subsection")


@dataclass(slots=True)
class Block:
    kind: str  # a value of _MARKS, or "paragraph"
    lines: list[str] = field(default_factory=list)  # still escaped

    @property
    def rows(self) -> list[list[str]]:
        """Each line's cells, all rows equally long."""
        rows = [[cell.strip() for cell in line.removesuffix("|").split("|")] for line in self.lines]
        width = max(map(len, rows))
        return [row + [""] * (width - len(row)) for row in rows]


def _entities(match: re.Match[str]) -> str:
    return "".join(f"&#{ord(c)};" for c in match.group())


def protect(value: Any) -> Markup:
    """Applied to every `{{ value }}`."""
    if isinstance(value, Markup):
        return value
    text = "" if value is None else str(value)
    if not text.isprintable():
        text = _CONTROL.sub("", text.replace("\t", " "))
    return Markup(_SPECIAL.sub(_entities, text))


def plain(text: str) -> str:
    """A block's line or cell as one line of text."""
    return " ".join(verbatim(text).split())


def verbatim(text: str) -> str:
    text = text.replace("**", "")
    return html.unescape(text) if "&" in text else text


def rich(text: str) -> Markup:
    """A block's line or cell as HTML."""
    if "**" not in text:
        return Markup(html.escape(verbatim(text), quote=False))
    pieces = [html.escape(verbatim(piece), quote=False) for piece in text.split("**")]
    return Markup("".join(f"<b>{piece}</b>" if n % 2 else piece for n, piece in enumerate(pieces)))


def numeric_columns(rows: list[list[str]]) -> list[bool]:
    return [all(_NUMBER.fullmatch(plain(cell)) for cell in column[1:]) for column in zip(*rows, strict=True)]


def parse(source: str) -> list[Block]:
    blocks: list[Block] = []
    current: Block | None = None
    for line in source.split("\n"):
        line = line.strip()
        mark, _, rest = line.partition(" ")
        kind = _MARKS.get(mark)
        if not line:
            current = None
        elif kind is None and current and current.kind in ("paragraph", "items", "highlights"):
            current.lines[-1] += " " + line
        elif current and kind == current.kind and kind not in HEADINGS:
            current.lines.append(rest)
        else:
            current = Block(kind or "paragraph", [rest if kind else line])
            blocks.append(current)
    return blocks
