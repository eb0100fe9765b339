"""Telling what a player typed from what the client added: quotes, headings, signatures and banners."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from enum import Enum, auto
from functools import cached_property
from itertools import groupby

from msgspec import Struct
from msgspec.structs import replace

from engine.lines import fold
from pbem.mail.body import BodyLine, html_lines
from pbem.mail.headings import find_headings

MARKER = "-=- pbem: reply above this line -=-"
END_MARKER = "-=- pbem: end -=-"
_MARKERS = re.compile(r"\S=\S\spbem:\s(?:(reply)\sabove\sthis\sline|end)\s\S=\S")
_FOOTER = re.compile(
    r"(?i)\W{0,3}(?:sent (?:from|with|via)|get|von meinem|gesendet|envoy[ée]|enviado|inviato|verzonden|skickat|sendt|"
    r"отправлено)\b.{0,40}(?:iphone|ipad|android|samsung|galaxy|blackberry|huawei|phone|mobile?|tablet|outlook|"
    r"yahoo|proton|gmail|aol|k-9|mail (?:for|für))\b.{0,60}"
)
_BOILERPLATE = re.compile(
    r"(?i)\W{0,4}(?:(?:caution|warning|external)\b(?=.{0,80}\b(?:e-?mail|message|sender)).{0,60}\b(?:outside|external)|"
    r"external(?: e-?mail| sender)?\W*$|you don.t often get email from|confidentiality not|disclaimer:|"
    r"(?:this|the information (?:contained )?in this) (?:e-?mail|message|communication)\b(?=.{40}).{0,80}"
    r"\b(?:confidential|intended|privileged|scanned|checked for viruses|originated))"
)
IN_A_FILE = -2
_LONGEST_CITATION = 10
_TOKEN = re.compile(r"\w+|[;|:]")
_BETWEEN_TOKENS = {code: " " for code in range(128) if not _TOKEN.match(chr(code))}


class Source(Enum):
    OWN = auto()
    TAIL = auto()  # under a bare "--", which may start a signature or only part two lists
    SIGNATURE = auto()
    INSIDE = auto()  # within the quote of the very mail that this one answers
    QUOTED = auto()
    ECHO = auto()  # our own words, come back with no mark
    CITED = auto()  # a few lines that the player marked with ">" by hand
    RETURNED = auto()  # in a mail of ours that came back attached
    OUTSIDE = auto()  # the player's own, but before SIGNON or after SIGNOFF


class Piece(Struct, frozen=True, gc=False, array_like=True):
    text: str
    origin: Source
    place: int = -1  # among the mail's lines, or IN_A_FILE
    marked: bool = False  # as a quote

    @property
    def as_typed(self) -> str:
        return f"> {self.text}" if self.marked else self.text


def _tokens(text: str) -> list[str]:
    if not text.isascii():
        return _TOKEN.findall(fold(text).lower())
    # The same, several times as fast on a whole report.
    return text.lower().translate(_BETWEEN_TOKENS).replace(";", " ; ").replace("|", " | ").replace(":", " : ").split()


class Sent:
    """The mail that is being answered, searched by its words so that a client's re-wrapping changes nothing."""

    def __init__(self, load: Callable[[], tuple[str, str]]) -> None:
        self._load = load

    @cached_property
    def _bodies(self) -> tuple[str, str]:
        return self._load()

    @property
    def known(self) -> bool:
        return bool(self._bodies[0])

    @cached_property
    def _text(self) -> str:
        return f" {' '.join(_tokens(self._bodies[0]))} "

    @cached_property
    def _html(self) -> str:
        return f" {' '.join(_tokens(' '.join(line.text for line in html_lines(self._bodies[1]))))} "

    @cached_property
    def _raw(self) -> str:
        return " ".join(self._bodies).lower()

    @cached_property
    def lines(self) -> frozenset[str]:
        """Most quoted lines come back unchanged, and are known by this alone."""
        return frozenset(line.strip() for line in self._bodies[0].split("\n"))

    def wrote(self, text: str, above: str, below: str) -> bool:
        """Whether the words are ours, and no echo of an order, a fault or a line of the form.

        A few words may be ours by chance, so they must be a whole line, or run on from a neighbour as ours did.
        """
        words = _tokens(text)
        if not all(word in self._raw for word in words if word.isascii() and word.isalpha()):
            return False  # without the cost of reading the HTML
        if len(words) < 2 or not self.has(words) or any(self.has([mark, *words]) for mark in ":;|"):
            return False
        runs = (_tokens(above) + words, words + _tokens(below))
        return text.strip() in self.lines or len(words) > 10 or any(run != words and self.has(run) for run in runs)

    def has(self, words: Sequence[str], thorough: bool = True) -> bool:
        run = f" {' '.join(words)} "
        return run in self._text or (thorough and run in self._html)


class Placed(Struct):
    """A mail's lines, sorted as far as can be done without the mail that it answers."""

    lines: list[BodyLine]
    pieces: list[Piece]
    first_marker: int  # nothing above it is ours
    first_quote: int


def place(lines: Sequence[BodyLine]) -> Placed:
    lines = _markers_apart(lines)
    marks = {
        at: bool(m[1]) for at, line in enumerate(lines) if "pbem:" in line.text and (m := _MARKERS.search(line.text))
    }
    headings = find_headings(lines, {at for at, starts in marks.items() if starts})
    last_marked = max((at for at, line in enumerate(lines) if line.depth), default=-1)
    first_marked = next((at for at, line in enumerate(lines) if line.depth), -1)
    last_bare_marker = max((at for at, starts in marks.items() if starts and not lines[at].depth), default=-1)
    last_heading = max((at for at in headings if at < first_marked), default=-1)
    pieces = []
    layers = 0  # headings over quotes that have no marks
    unmarked = False
    ours_at: int | None = None  # the depth of our mail, while in it
    direct = True  # no mail of the player's own stands between this one and ours
    heading_end = 0
    for at, line in enumerate(lines):
        if at in headings:
            joined = heading_end and not any(row.text.strip() for row in lines[heading_end:at][:3])
            heading_end, is_header = headings[at]
            quote = next((row for row in lines[heading_end : heading_end + 5] if row.text.strip() or row.depth), None)
            if (
                quote
                and not quote.depth
                and (is_header or at < last_bare_marker or at > last_marked or at < last_heading)
            ):
                layers, unmarked = layers + (not (joined and unmarked)), True
        if at in marks:
            direct = direct and layers + line.depth <= 1
            ours_at = line.depth if marks[at] and direct else None
            if not line.depth:
                unmarked = marks[at] or not direct
            direct = direct and marks[at]
        elif at < heading_end or line.depth or unmarked:
            inside = at >= heading_end and line.depth == ours_at
            pieces.append(Piece(line.text, Source.INSIDE if inside else Source.QUOTED, at, line.depth > 0))
        else:
            pieces.append(Piece(line.text, Source.SIGNATURE if line.signature else Source.OWN, at))
    first_marker = min((at for at, starts in marks.items() if starts), default=-1)
    return Placed(lines, _without_signatures(pieces), first_marker, min([*marks, *headings], default=len(lines)))


class Reply:
    def __init__(self, placed: Placed, sent: Sent) -> None:
        self.sent, self.lines = sent, placed.lines
        self.pieces = self._without_echoes(placed.pieces, placed.first_marker)
        self._find_citations(placed.first_quote)

    def answering(self, sent: Sent) -> "Reply":
        """The same lines, to be compared with another mail of ours."""
        other = copy(self)
        other.sent = sent
        return other

    def _before(self, place: int, count: int) -> list[str]:
        words: list[str] = []
        for line in reversed(self.lines[max(0, place - 6) : max(0, place)]):
            if len(words) < count:
                words = _tokens(line.text[-200:]) + words
        return words[-count:]

    def _without_echoes(self, pieces: list[Piece], first: int) -> list[Piece]:
        """Our own words can come back with no mark at all: trimmed, pasted, or broken off a quoted line."""
        below = (piece for piece in pieces if piece.origin is Source.OWN and piece.place > first)
        own = [(piece, words) for piece in below if (words := _tokens(piece.text))]
        if len(own) > 5000 or not own or not self.sent.known:
            return list(pieces)
        thorough = len(own) > 30
        long = {piece.place for piece, words in own if len(words) > 7 and self.sent.has(words, thorough)}
        echoes, retyped_at = set(), -2
        words_at = {piece.place: words for piece, words in own}
        for piece, words in own:
            before = self._before(piece.place, 3)
            above = words_at.get(piece.place - 1)
            follows_on = (
                len(before) == 3
                and self.sent.has(before + words, thorough)
                # A line of the writer's own may wrap into words that we happen to have used too.
                and (above is None or self.sent.has(above))
            )
            # We show an order after ":" or ";". Typing it again is no quote, and nor is the rest of it if it wraps.
            shown = not follows_on and any(self.sent.has([mark, *words], thorough) for mark in ":;")
            if shown or (follows_on and retyped_at == piece.place - 1):
                retyped_at = piece.place
            elif follows_on or (piece.place in long and len(long) > 2):
                echoes.add(piece.place)
        return [replace(piece, origin=Source.ECHO) if piece.place in echoes else piece for piece in pieces]

    def _find_citations(self, first_quote: int) -> None:
        """Short runs of ">" lines that are not ours, under no heading, before the player's own last line."""
        last_own = max((at for at, p in enumerate(self.pieces) if p.origin is Source.OWN and p.text.strip()), default=0)
        for is_marked, group in groupby(range(last_own), lambda at: self.pieces[at].marked):
            run = list(group)
            if is_marked and len(run) <= _LONGEST_CITATION and self.pieces[run[-1]].place < first_quote:
                texts = [words for at in run if (words := _tokens(self.pieces[at].text))]
                if self.sent.known and not any(map(self.sent.has, texts)):
                    self.pieces[run[0] : run[-1] + 1] = [replace(self.pieces[at], origin=Source.CITED) for at in run]

    def typed(self, piece: Piece) -> bool | None:
        """Whether the player wrote a quoted line, or took the ";" off a line of the form. None if it is unclear."""
        words, before = _tokens(piece.text), self._before(piece.place, 1)
        if not words:
            return False
        if not self.sent.known:
            return None
        if not self.sent.has(words):
            return True
        if before and self.sent.has(before + words):
            return False
        return True if self.sent.has([";", *words]) else None


def _markers_apart(lines: Sequence[BodyLine]) -> list[BodyLine]:
    apart = []
    for line in lines:
        if "pbem:" in line.text and (marker := _MARKERS.search(line.text)):
            parts = line.text[: marker.start()], marker.group(), line.text[marker.end() :]
            apart += [replace(line, text=part) for part in parts if part.strip()]
        else:
            apart.append(line)
    return apart


def _without_signatures(pieces: list[Piece]) -> list[Piece]:
    """A signature runs to the next quote; a banner or disclaimer to the end of its paragraph, at the most."""
    marked = []
    until_quote: Source | None = None
    in_boilerplate = False
    quotes = Source.INSIDE, Source.QUOTED
    for at, piece in enumerate(pieces):
        text, origin = piece.text.strip(), piece.origin
        if origin in quotes:
            until_quote, in_boilerplate = None, False
        elif text == "--" and until_quote is not Source.SIGNATURE:
            rest = [row.text for row in pieces[at + 1 : at + 12] if row.origin is Source.OWN and row.text.strip()]
            brief = len(rest) <= 5 and all(len(row) <= 60 for row in rest)
            until_quote = (
                Source.SIGNATURE if piece.text.startswith(("-- ", "--\xa0")) else Source.TAIL if brief else None
            )
            origin = until_quote or origin
        elif until_quote:
            origin = until_quote
        elif text and origin is Source.OWN:
            starts = bool(_BOILERPLATE.match(text))
            if starts or in_boilerplate or _FOOTER.fullmatch(text):
                origin = Source.SIGNATURE
            in_boilerplate = (starts or in_boilerplate) and 50 < len(text) < 100 and not text.endswith((".", "!", "]"))
        else:
            in_boilerplate = False
        marked.append(piece if origin is piece.origin else replace(piece, origin=origin))
    return marked
