"""What a seat's lines ask for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from engine.forms import Order
from pbem.hosting.blobs import Upload
from pbem.hosting.orders.receipts import Fault, Forecast, Note
from pbem.mail_commands import Command

MOST_LINES = 5000


class Context(NamedTuple):
    """What is known of a mail besides its lines."""

    numbered: Sequence[str] | None = None  # the sheet that DROP and CHANGE count in; by default, the one in force
    reply_starts: str = ""
    sender_name: str | None = None  # None for text that did not come by mail, and so has no signature


class Passage(NamedTuple):
    """A line, or a few that were read as one, and what it gave."""

    first: int  # counted from 1
    length: int
    orders: list[str]
    errors: list[Fault]
    commands: list[Command]
    asks: bool  # it is a query
    is_later: bool  # it is a FOR TURN, or stands under one
    is_understood: bool  # it is not chat


@dataclass
class Request:
    orders: list[str] = field(default_factory=list)  # in canonical spelling
    commands: list[Command] = field(default_factory=list)
    queries: list[Order[Any]] = field(default_factory=list)
    errors: list[Fault] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # like orders, but in a quote or signature
    passages: list[Passage] = field(default_factory=list)
    commented: bool = False  # a line of the order form still has its ";"
    notes: list[Note] = field(default_factory=list)  # for the receipt
    post: list[str] = field(default_factory=list)  # in a game of prose, its lines as typed, faulty ones too
    reply_starts: str = ""  # of the mail that it answers, as in engine.ruleset.Mailing
    mends: bool = False  # it is a post that was held for its faults, put right
    files: list[Upload] = field(default_factory=list)  # attached, in a game that keeps them
    answers_guesses: bool = False  # it says which of the seat's to take
    endings: list[str] = field(default_factory=list)  # for mail.signatures to remember
    written_at: datetime | None = None  # the date of its mail
    forecast: Forecast | None = None  # of the sheet that it would leave, where that was worked out ahead

    def attach(self, files: list[Upload], as_orders: bool = True) -> None:
        """Files alone are a sheet with one blank line, unless they only came along with a command, as a logo does."""
        self.files = files
        if files and as_orders and not (self.orders or self.errors or set(self.verbs) - {"ADD"}):
            self.orders = [""]

    @property
    def verbs(self) -> list[str]:
        return list(dict.fromkeys(command.verb for command in self.commands))

    @property
    def adds(self) -> bool:
        """Whether its orders join the sheet, and do not replace it."""
        return any(command.verb in ("ADD", "DROP", "CHANGE") for command in self.commands)

    @property
    def asks_anything(self) -> bool:
        return bool(self.orders or self.errors or self.commands or self.queries)
