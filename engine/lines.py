"""A player's lines, both as written and cleaned of what keyboards and mail clients add."""

import re
import unicodedata
from collections.abc import Iterable

from msgspec import Struct

LONGEST_LINE = 60_000  # more than any order or post may have; the rest of a line is not looked at
_SLICE = 256
_FOLD = str.maketrans(
    dict.fromkeys("‘’‚‛′`", "'")
    | dict.fromkeys("“”„‟″«»‹›「」", '"')
    | dict.fromkeys("‐‑‒–—―−", "-")
    | {"、": ",", "。": "."}
)
_LINK = re.compile(r"<(?:mailto:|https?://|tel:)[^<>\s]*>")
_COMMENT = re.compile(r";|(?<!:)//")
_BULLET = re.compile(
    r"(?:[-*+•·◦▪▫■□‣⁃●○➢➤✓☐\uf000-\uf0ff]+ ?|\(?\d{1,3}(?:[.):]| -)(?!\d) ?|\(?[a-z][.)] |[o§Øü] |\[[ xX]\] )+"
)
_DECORATION = re.compile(r"""["*]|(?<!\w)['_]+|(?<!['_])['_]++(?!\w)""")
_EMOJI = re.compile(r"[\u2600-\u27bf\u2b00-\u2bff\ufe0f\U0001f000-\U0001faff]")
_BREAK = re.compile(r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_PLAIN = re.compile(r"[A-Za-z]{2}[A-Za-z0-9,]*+(?: [A-Za-z0-9,]++)*+")


class Line(Struct, frozen=True):
    number: int
    raw: str  # verbatim, for prose
    text: str  # without bullet, quotation marks, comment and closing full stop; letter case is kept
    comment: str = ""
    may_guess: bool = True  # not where nobody would be asked, as of a stored sheet or a quote


def fold(text: str) -> str:
    """Plain spaces, quotes and dashes, with nothing invisible."""
    if not text.isascii():
        # In slices, because Python sorts a run of stacked accents in quadratic time.
        slices = (text[start : start + _SLICE].replace("´", "'") for start in range(0, len(text), _SLICE))
        text = "".join(unicodedata.normalize("NFKC", part) for part in slices)
    if not (text.isascii() and text.isprintable()):
        text = "".join(c for c in text if c.isspace() or unicodedata.category(c) not in ("Cf", "Cc", "Cs"))
    return " ".join(_LINK.sub("", text.translate(_FOLD)).split())


def read_line(raw: str, number: int = 1, may_guess: bool = True) -> Line:
    if _PLAIN.fullmatch(raw):
        return Line(number, raw, raw, "", may_guess)
    text, *comment = _COMMENT.split(fold(raw[:LONGEST_LINE]), maxsplit=1)
    if bullet := _BULLET.match(text):
        text = text[bullet.end() :]
    text = " ".join(_DECORATION.sub("", _EMOJI.sub(" ", text)).split()).rstrip(".! ")
    return Line(number, raw, text, comment[0].strip() if comment else "", may_guess)


def split_lines(text: str) -> list[str]:
    plain = text.replace("\n", "").isprintable()
    return text.split("\n") if plain else _BREAK.split(text)


def read_lines(text: str, may_guess: bool = True) -> list[Line]:
    return [read_line(raw, number, may_guess) for number, raw in enumerate(split_lines(text), 1)]


def stored_lines(texts: Iterable[str]) -> list[Line]:
    """Lines that nobody has just typed, so that a faulty one is not guessed at."""
    return read_lines("\n".join(texts), may_guess=False)
