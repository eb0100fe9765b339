"""A mail's text, plain or HTML, as lines that know how deeply they are quoted."""

import html
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode


class BodyLine(Struct, frozen=True, gc=False, array_like=True):
    text: str
    depth: int = 0
    signature: bool = False


_QUOTE_MARKS = re.compile(r"[ \t]{0,3}(>(?:[ \t]{0,2}>)*+) ?")
_UNSEEN = frozenset(("style", "script", "title", "xml", "s", "strike", "del"))
_BLOCKS = frozenset(
    "address article aside blockquote body center dd div dl dt footer h1 h2 h3 h4 h5 h6 header hr li ol p pre section "  # noqa: SIM905
    "table tr ul".split()
)
_QUOTE_BOX = re.compile(r"""yahoo_quoted|zmail_extra|tutanota_quote|name=["']?quote""")
_SIGNATURE_BOX = re.compile(r"""gmail_signature\b|moz-signature|protonmail_signature_block|id=["']?signature\b""")
_INDENT = re.compile(r"border: ?(?:none|medium)")
_HIDDEN = re.compile(r"display: ?none|line-through")
_KEEPS_BREAKS = re.compile(r"white-space(?:-collapse)?: ?pre")
_TIGHT = re.compile(r"msonormal|msoplain|msolist|margin(?:-bottom)?: ?0")
_HUGE_REFERENCE = re.compile(r"&#\d{20,};?")
_SPACES = re.compile(r"[ \t\r\n\f]+")


def _unquoted(text: str) -> tuple[str, int]:
    marks = _QUOTE_MARKS.match(text) if ">" in text[:4] else None
    return (text[marks.end() :], marks[1].count(">")) if marks else (text, 0)


def plain_lines(text: str, flowed: bool = False, delete_space: bool = False) -> list[BodyLine]:
    """`flowed` joins the soft line breaks of RFC 3676."""
    if not flowed:
        return [BodyLine(*_unquoted(line)) for line in text.split("\n")]
    lines: list[tuple[list[str], int]] = []
    soft = False
    for raw in text.split("\n"):
        line, depth = _unquoted(raw) if raw.startswith(">") else (raw.removeprefix(" "), 0)
        if not (soft and depth == lines[-1][1] and line != "-- "):
            lines.append(([], depth))
        soft = line.endswith(" ") and line != "-- "
        lines[-1][0].append(line[:-1] if soft and delete_space else line)
    return [BodyLine("".join(parts), depth) for parts, depth in lines]


def unescaped(text: str) -> str:
    # Python refuses to read a number of thousands of digits.
    return html.unescape(_HUGE_REFERENCE.sub("\ufffd", text)) if "&" in text else text


def _single_spaced(text: str) -> str:
    return text if text.isprintable() and "  " not in text else _SPACES.sub(" ", text)


class _Style(NamedTuple):
    """What an element hands down to those inside it."""

    depth: int = 0
    keeps_breaks: bool = False
    signature: bool = False
    is_spaced: bool = False  # a paragraph with an empty line's room below it. This one is not handed down

    def inside(self, tag: str, *named_values: tuple[str, str | None]) -> "_Style | None":
        """None if the element is hidden."""
        attributes = " ".join(f"{name}={value}" for name, value in named_values).lower()
        if _HIDDEN.search(attributes):
            return None
        quotes = (tag == "blockquote" and ("cite" in attributes or not _INDENT.search(attributes))) or (
            tag == "div" and _QUOTE_BOX.search(attributes)
        )
        return _Style(
            self.depth + bool(quotes),
            self.keeps_breaks or tag == "pre" or bool(_KEEPS_BREAKS.search(attributes)),
            self.signature or (tag != "span" and bool(_SIGNATURE_BOX.search(attributes))),
            tag == "p" and not _TIGHT.search(attributes),
        )


def _walk(root: LexborNode) -> Iterator[tuple[str | bool, _Style]]:
    """Text, and the ends of lines: True for one that counts even if the line is empty. It does not recurse."""
    todo: list[tuple[LexborNode | bool, _Style]] = [(root, _Style())]
    while todo:
        node, style = todo.pop()
        if isinstance(node, bool):
            yield node, style
            continue
        tag = node.tag or ""
        if tag == "-text":
            yield node.text_content or "", style
        elif tag == "br":
            yield True, style
        elif node.is_element_node and tag not in _UNSEEN and (inner := _inside(style, tag, *node.attributes.items())):
            if tag in _BLOCKS:
                yield False, style
                if inner.is_spaced:
                    todo.append((True, inner))
                todo.append((False, inner))
            elif tag in ("td", "th"):
                yield " ", style
            elif "@" in tag:  # an address that the client forgot to escape
                yield f"<{tag}>", style
            todo += [(child, inner) for child in node.iter(include_text=True)][::-1]


_inside = lru_cache(maxsize=256)(_Style.inside)  # a mail repeats a few styles many times


def html_lines(markup: str) -> list[BodyLine]:
    """Text that is hidden or struck out is left out: its writer does not mean it."""
    lines: list[BodyLine] = []
    words: list[str] = []

    def end_line(style: _Style, even_if_empty: bool) -> None:
        text = "".join(words)
        words.clear()
        if even_if_empty or text.strip(" "):
            text, depth = _unquoted(
                text.rstrip() if style.keeps_breaks else _single_spaced(text).strip(" ").replace("\xa0", " ").rstrip()
            )
            lines.append(BodyLine(text, style.depth + depth, style.signature))

    body = LexborHTMLParser(markup).body
    for item, style in _walk(body) if body else ():
        if isinstance(item, bool):
            end_line(style, item)
        elif style.keeps_breaks:
            *whole, rest = item.split("\n")
            for part in whole:
                words.append(part)
                end_line(style, True)
            words.append(rest)
        else:
            words.append(_single_spaced(item))
    return lines
