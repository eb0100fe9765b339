"""A mail's text, plain or HTML, as lines that know how deeply they are quoted.

The HTML walk has its own tokenizer because it must take linear time on anything: `html.parser` and HTML5 tree builders
are quadratic on some input, and converters that recurse drop deeply nested text.
"""

import html
import re
from collections.abc import Iterator
from functools import cache

from msgspec import Struct


class BodyLine(Struct, frozen=True, gc=False, array_like=True):
    text: str
    depth: int = 0
    signature: bool = False


_QUOTE_MARKS = re.compile(r"[ \t]{0,3}(>(?:[ \t]{0,2}>)*+) ?")
_TAG = re.compile(r"""<(?:!--|([/!?]?)([a-zA-Z\[][^\s<>/]*+)((?:[^<>"']++|"[^"<]*+"|'[^'<]*+'|["'])*+)>)""")
# Most tags of a quoted report need no more than this, and a regular expression does it far faster than the walk.
_ATTRIBUTES = r"""(?=[\s/>])(?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+>"""
_NEEDLESS = re.compile(rf"<(?:/?(?:b|i|u|a|em|strong|code|o:p|tbody)|/t[dh]){_ATTRIBUTES}")
_CELL = re.compile(rf"<t[dh]{_ATTRIBUTES}")
_UNSEEN = {name: re.compile(f"</{name}", re.IGNORECASE) for name in ("style", "script", "title", "xml")}
_BLOCKS = frozenset(
    "address article aside blockquote body center dd div dl dt footer h1 h2 h3 h4 h5 h6 header hr li ol p pre section "  # noqa: SIM905
    "table tr ul".split()
)
_TRACKED = frozenset(("div", "p", "blockquote", "pre", "span", "font", "li", "s", "strike", "del"))
_QUOTE_BOX = re.compile(r"""yahoo_quoted|zmail_extra|tutanota_quote|name=["']?quote""")
_SIGNATURE_BOX = re.compile(r"""gmail_signature\b|moz-signature|protonmail_signature_block|id=["']?signature\b""")
_INDENT = re.compile(r"border: ?(?:none|medium)")
_HIDDEN = re.compile(r"display: ?none")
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


def _tokens(markup: str) -> Iterator[tuple[str, str, str]]:
    """(text before a tag, the tag's name with any slash, its attributes)."""
    at = 0
    while tag := _TAG.search(markup, at):
        slash, name, attributes = tag.groups("")
        name = name.lower()
        text, at = markup[at : tag.start()], tag.end()
        if not name:
            end = markup.find("-->", at - 2)
            at = len(markup) if end < 0 else end + 3
        elif name in _UNSEEN and not slash and not attributes.endswith("/"):
            closing = _UNSEEN[name].search(markup, at)
            at = closing.start() if closing else len(markup)
        elif "@" in name:  # an address that the client forgot to escape
            text += tag.group()
        yield text, slash + name, attributes
    yield markup[at:], "/body", ""


def _effects(name: str, attributes: str) -> list[str]:
    if not attributes and name in ("div", "li", "span"):
        return []
    if name in ("s", "strike", "del") or "line-through" in attributes:
        return ["struck"]
    effects = []
    if (name == "blockquote" and ("cite" in attributes or not _INDENT.search(attributes))) or (
        name == "div" and _QUOTE_BOX.search(attributes)
    ):
        effects.append("quote")
    if name == "pre" or ("white-space" in attributes and _KEEPS_BREAKS.search(attributes)):
        effects.append("pre")
    if "signature" in attributes and name != "span" and _SIGNATURE_BOX.search(attributes):
        effects.append("signature")
    if "display" in attributes and _HIDDEN.search(attributes):
        effects.append("hidden")
    if name == "p" and not _TIGHT.search(attributes):
        effects.append("spaced")
    return effects


def html_lines(markup: str) -> list[BodyLine]:
    """Text that is hidden or struck out is left out: its writer does not mean it."""
    lines: list[BodyLine] = []
    words: list[str] = []
    inside = dict.fromkeys(("quote", "pre", "signature", "hidden", "struck", "spaced"), 0)
    opened: dict[str, list[list[str]]] = {name: [] for name in _TRACKED}
    effects_of = cache(_effects)  # a mail repeats a few styles many times

    def end_line(even_if_empty: bool = False) -> None:
        text = "".join(words)
        words.clear()
        if even_if_empty or text.strip(" "):
            text, depth = _unquoted(text.rstrip() if inside["pre"] else _single_spaced(text).strip())
            lines.append(BodyLine(text, inside["quote"] + depth, inside["signature"] > 0))

    for text, tag, attributes in _tokens(_CELL.sub(" ", _NEEDLESS.sub("", markup))):
        if text and not (inside["hidden"] or inside["struck"]):
            if inside["pre"]:
                first, *rest = text.split("\n")
                words.append(unescaped(first))
                for part in rest:
                    end_line(True)
                    words.append(unescaped(part))
            elif words or text != "\n":
                words.append(unescaped(_single_spaced(text)))
        name = tag.removeprefix("/")
        if name == "br":
            end_line(True)
        elif name in ("td", "th"):
            words.append(" ")
        elif name in _BLOCKS and words:
            end_line()
        if name in _TRACKED:
            if opened[name] and (tag != name or name == "p"):
                for effect in opened[name].pop():
                    inside[effect] -= 1
                    if effect == "spaced":
                        end_line(True)
            if tag == name and not attributes.endswith("/"):
                opened[name].append(effects_of(name, attributes.lower()))
                for effect in opened[name][-1]:
                    inside[effect] += 1
    return lines
