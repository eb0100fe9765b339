"""Stage 1: from a mail's bytes to the lines that its writer typed."""

import hashlib
import re
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property

from msgspec import Struct, structs

from engine.lines import read_line
from pbem.hosting.orders.reading.classify import is_chat
from pbem.hosting.orders.reading.request import MOST_LINES
from pbem.hosting.service import Work
from pbem.inbound import sent_mail
from pbem.mail.letter import MOST_LINES_WITH_QUOTES, Content, Letter
from pbem.mail.redaction import redacted
from pbem.mail.replies import END_MARKER, IN_A_FILE, MARKER, Piece, Placed, Reply, Sent, Source, place
from pbem.mail.screening import BULK, screen
from pbem.mail_commands import Command, read_command, split_verb

OWN_LINES = "own lines"  # a limit, which orders that are kept as written do not have
_TYPED = (Source.OWN, Source.TAIL)
_REPLY_PREFIXES = re.compile(r"^(?:\w{1,4}: ?)+")


class Opened(Struct):
    """What the bytes alone tell."""

    verdict: str | None  # why it is not a person's mail
    blanked: bytes | None  # what to keep in its place, if it holds a password
    over_limit: str | None
    placed: Placed
    wrapped: bool  # this and the next two are as in Content
    files: list[str]
    unread: list[str]


def open_mail(letter: Letter) -> Opened:
    verdict, limit = screen(letter), letter.over_limit
    content = Content() if verdict not in (None, BULK) else letter.content
    lines, files = content.lines, content.files
    if content.too_long or len(lines) + sum(text.count("\n") + 1 for text in files) > MOST_LINES_WITH_QUOTES:
        limit, lines, files = "lines", lines[:100], []
    return Opened(verdict, redacted(letter), limit, place(lines), content.wrapped, files, content.unread)


@dataclass(frozen=True)
class Body:
    """A person's mail, taken apart as far as can be done before its game is known."""

    subject: str  # without "Re:"
    pieces: list[Piece]
    reply: Reply
    wrapped: bool
    commands: dict[int, Command]  # by their place among the pieces
    limit: str | None  # the one that it is over
    written_at: datetime | None
    sender_name: str
    answers_known_mail: bool
    sheet_id: int | None  # this and the next are the answered mail's
    reply_starts: str

    @cached_property
    def own_text(self) -> str:
        return _own_text(self.pieces)

    def fingerprint(self, loose: bool = False) -> str:
        """Of the writer's own words. `loose` leaves out the numbers, which a robot changes each time."""
        text = re.sub(r"\d+", "", self.own_text) if loose else self.own_text
        return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:24]

    def places_of(self, verb: str) -> list[int]:
        return [at for at, command in self.commands.items() if command.verb == verb]

    def only(self, start: int, end: int) -> "Body":
        """The writer's lines outside this span are no longer acted on, but named if they look like orders."""
        pieces = [
            structs.replace(piece, origin=Source.OUTSIDE) if piece.origin in _TYPED and not start <= at < end else piece
            for at, piece in enumerate(self.pieces)
        ]
        return replace(self, pieces=pieces)


def _own_text(pieces: list[Piece]) -> str:
    own = Source.OWN  # looked up once, for hundreds of quoted lines
    return "\n".join([piece.text.rstrip() for piece in pieces if piece.origin is own])


def _signs_on_in_our_mail(piece: Piece) -> bool:
    """No such line is ours, so it was typed into a copy of our mail."""
    if piece.origin not in (Source.INSIDE, Source.RETURNED) or piece.text.lstrip()[:1] not in ("S", "s", "#"):
        return False
    return (split_verb(piece.text.strip()) or ("",))[0] in ("SIGNON", "SIGNOFF")


def extract(work: Work, letter: Letter, opened: Opened) -> Body:
    reply = Reply(opened.placed, Sent(lambda: sent_mail.answered_bodies(work, letter)))
    pieces, limit = list(reply.pieces), opened.over_limit
    typed = " ".join(_own_text(pieces).split()) if opened.files else ""
    for file in opened.files:
        if " ".join(file.split()) not in typed:  # orders that are both pasted and attached count once
            source = Source.RETURNED if MARKER in file or END_MARKER in file else Source.OWN
            pieces += [Piece(line, source, IN_A_FILE) for line in f"\n{file}".split("\n")]
    if not limit and len(pieces) > MOST_LINES and sum(map(bool, _own_text(pieces).split("\n"))) > MOST_LINES:
        limit = OWN_LINES
    commands = {
        at: command
        for at, piece in enumerate(pieces)
        if (not limit or at < 100 or piece.text[:4].upper() == "SIGN")
        and (piece.origin in _TYPED or _signs_on_in_our_mail(piece))
        and (command := read_command(read_line(piece.text)))
        and not is_chat(work, command)
    }
    answered = sent_mail.answered(work, letter)
    return Body(
        _REPLY_PREFIXES.sub("", letter.subject),
        pieces,
        reply,
        opened.wrapped,
        commands,
        limit,
        letter.date,
        letter.sender_name,
        answered is not None,
        *(answered or (None, "")),
    )
