"""The markup that templates write (docs/templates.md), parsed into blocks.

Values reach it with their special characters written as HTML entities, so no value can add a line, a cell or a tag.
"""

import html
import re
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from markupsafe import Markup

_SPECIAL = re.compile(r"[&|*\x00-\x1f\x7f\x85\u2028\u2029]|^ *[-#!=;>@]")
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_NUMBER = re.compile(r"[-+]?[\d.,]* ?%?")
_NEEDS_WORK = re.compile(r"[&<>*]")
_MARKS = {
    "#": "title",
    "##": "section",
    "###": "subsection",
    "-": "items",
    "!": "highlights",
    "!!": "highlights",  # a warning, which is a headline only while it is news
    "|": "table",
    "=": "orders",
    ";": "form",
    ">": "quote",
    "@map": "map",
    "@link": "link",
    "@embed": "embed",  # written by the filters of reports.results
}
HEADINGS = ("title", "section", "subsection")


@dataclass
class Block:
    kind: str  # a value of _MARKS, or "paragraph"
    lines: list[str] = field(default_factory=list)  # still escaped

    @cached_property
    def rows(self) -> list[list[str]]:
        """Each line's cells, all rows equally long."""
        rows = [list(map(str.strip, line.removesuffix("|").split("|"))) for line in self.lines]
        width = max(map(len, rows))
        return [row + [""] * (width - len(row)) for row in rows]

    @cached_property
    def plain_rows(self) -> list[list[str]]:
        return [list(map(plain, row)) for row in self.rows]

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds only numbers under its heading."""
        return [all(map(_NUMBER.fullmatch, column[1:])) for column in zip(*self.plain_rows, strict=True)]


def _entities(match: re.Match[str]) -> str:
    return "".join(f"&#{ord(c)};" for c in match.group())


def protect(value: Any) -> Markup:
    """Applied to every `{{ value }}`."""
    return value if isinstance(value, Markup) else _protected("" if value is None else str(value))


@lru_cache(maxsize=4096)
def _protected(text: str) -> Markup:
    if not text.isprintable():
        text = _CONTROL.sub("", text.replace("\t", " "))
    return Markup(_SPECIAL.sub(_entities, text))


def verbatim(text: str) -> str:
    text = text.replace("**", "")
    return html.unescape(text) if "&" in text else text


def plain(text: str) -> str:
    """A block's line or cell as one line of text."""
    return " ".join(verbatim(text).split()) if "&" in text or "*" in text or "  " in text else text


def rich(text: str) -> str:
    """A block's line or cell as HTML."""
    if not _NEEDS_WORK.search(text):
        return text
    pieces = [html.escape(verbatim(piece), quote=False) for piece in text.split("**")]
    return "".join(f"<b>{piece}</b>" if n % 2 else piece for n, piece in enumerate(pieces))


def parse(source: str) -> list[Block]:
    blocks: list[Block] = []
    current: Block | None = None
    for line in str(source).split("\n"):  # not as Markup, whose every method escapes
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
