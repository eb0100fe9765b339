"""A person's mail, taken apart as far as can be done before its game is known."""

import hashlib
import re
from typing import Any

from msgspec.structs import replace

from engine.lines import read_line
from pbem.commands import identity
from pbem.commands.answer import Answer
from pbem.commands.judging import is_chat
from pbem.commands.request import Request, read_request
from pbem.commands.syntax import Command, read_command
from pbem.hosting import post
from pbem.hosting.service import Work
from pbem.hosting.table import Table
from pbem.mail.letter import Letter
from pbem.mail.opening import Opened
from pbem.mail.replies import Origin, Piece, Reply, Sent
from pbem.store.tables import Inbox, Seat

MOST_LINES = 5000
_TYPED = (Origin.OWN, Origin.TAIL)
_REPLY_PREFIXES = re.compile(r"^(?:\w{1,4}: ?)+")


class Incoming:
    def __init__(self, work: Work, mail: Inbox, letter: Letter, opened: Opened, answers: dict[str, Any]) -> None:
        """`answers` holds the results of its queries, once they have been worked out."""
        self.work, self.mail, self.letter, self.answers = work, mail, letter, answers
        self.forged = letter.dmarc_failed(work.config.service.authserv_id)
        self.ticket = identity.find_ticket(work, letter)
        self.answer = Answer(work, post.Reply(letter.message_id))
        self.opened, self.limit = opened, opened.over_limit
        files = [text.split("\n") for text in opened.files]
        self.reply = Reply(opened.placed, Sent(lambda: identity.answered_bodies(work, letter)))
        self.pieces = list(self.reply.pieces)
        typed = " ".join(self.own_text.split()) if files else ""
        for file in files:
            if " ".join(" ".join(file).split()) not in typed:  # orders that are both pasted and attached count once
                self.pieces += [Piece(line, Origin.OWN) for line in ["", *file]]
        if len(self.pieces) > MOST_LINES and sum(map(bool, self.own_text.split("\n"))) > MOST_LINES:
            self.limit, self.pieces = "lines", self.pieces[:100]
        self.commands = {
            at: command
            for at, piece in enumerate(self.pieces)
            if piece.origin in _TYPED
            and (command := read_command(read_line(piece.text)))
            and not is_chat(work, command)
        }

    @property
    def subject(self) -> str:
        return _REPLY_PREFIXES.sub("", self.letter.subject)

    @property
    def own_text(self) -> str:
        own = Origin.OWN  # looked up once, for hundreds of quoted lines
        return "\n".join([piece.text.rstrip() for piece in self.pieces if piece.origin is own])

    def fingerprint(self, loose: bool = False) -> str:
        """Of the writer's own words. `loose` leaves out the numbers, which a robot changes each time."""
        text = re.sub(r"\d+", "", self.own_text) if loose else self.own_text
        return hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:24]

    def keep_only(self, start: int, end: int) -> None:
        """The writer's lines outside this span are no longer acted on, but named if they look like orders."""
        self.pieces = [
            replace(piece, origin=Origin.OUTSIDE) if piece.origin in _TYPED and not start <= at < end else piece
            for at, piece in enumerate(self.pieces)
        ]

    def read_for(self, table: Table, seat: Seat) -> Request:
        if self.limit:
            return Request()
        first_line = read_line(self.own_text.strip().partition("\n")[0])
        if table.ruleset.prose and self.ticket and self.ticket.held and first_line.text.upper() == "CONFIRM":
            return Request(commands=[Command("CONFIRM", (), first_line)])
        return read_request(table, seat, self.pieces, self.reply, self.opened.wrapped, self.subject)

    def ignore(self, why: str) -> None:
        self.mail.status, self.mail.note = "ignored", why
