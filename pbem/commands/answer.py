"""The one answer that a mail gets, gathered as its lines are dealt with."""

import re
from dataclasses import dataclass, field
from typing import Any

from markupsafe import Markup

from pbem.hosting.post import Reply, compose, names_for, queue
from pbem.hosting.service import Work
from pbem.hosting.table import Table
from pbem.mail.tokens import blank_tokens
from pbem.passwords import BLANK, blank_passwords
from pbem.reports.guard import Guard
from pbem.reports.pages import lay_out
from pbem.reports.templates import Templates
from pbem.store.tables import Held, Seat

MOST_ECHOED = 40


def _echo(text: str) -> str:
    text = blank_passwords(blank_tokens(text[:1000]))
    return text if len(text) <= 300 else text[:300] + "..."


def _explain(line: str, message: str) -> str:
    """A message may quote words from its line."""
    return re.sub(r'"[^"]*"', f'"{BLANK}"', message) if blank_passwords(line) != line else message


@dataclass
class Answer:
    work: Work
    reply: Reply | None
    table: Table | None = None
    seat: Seat | None = None
    outcomes: list[str] = field(default_factory=list)  # a few words each, for the subject
    notes: list[Markup] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    sheet: list[str] | None = None
    forecast: Markup = field(default_factory=Markup)
    sections: list[Markup] = field(default_factory=list)
    held: Held | None = None

    @property
    def templates(self) -> Templates:
        return self.table.templates if self.table else self.work.templates()

    def _names(self) -> dict[str, Any]:
        if self.table:
            return names_for(self.table, self.seat)
        return {"game": None, "ruleset": None, "seat": None, "deadline": None, "runs_early": None, "slash": ""}

    def say(self, note: str, /, outcome: str = "", **facts: Any) -> None:
        """Add one of the macros of mail/notes.j2, above the sheet."""
        self.notes.append(self.templates.macro("mail/notes.j2", note, self._names(), facts))
        self.outcomes += [outcome] if outcome and outcome not in self.outcomes else []

    def show(self, section: str, /, outcome: str = "", **facts: Any) -> None:
        """The same, below the sheet."""
        self.say(section, outcome, **facts)
        self.sections.append(self.notes.pop())

    def source(self, whole: bool = True) -> Markup:
        """Unless `whole`, without the title and the closing lines, to stand inside a report."""
        errors = [(_echo(line), _explain(line, message)) for line, message in self.errors[:MOST_ECHOED]]
        return self.templates.render(
            "mail/receipt.j2",
            **self._names(),
            whole=whole,
            outcomes=self.outcomes,
            notes=self.notes,
            errors=errors,
            error_count=len(self.errors),
            strays=list(map(_echo, self.strays[:MOST_ECHOED])),
            stray_count=len(self.strays),
            chat=list(map(_echo, self.chat[:MOST_ECHOED])),
            chat_count=len(self.chat),
            sheet=self.sheet,
            forecast=self.forecast,
            sections=self.sections,
            awaited=bool(self.seat and self.seat.awaited and self.seat.address),
        )

    def send(self, address: str) -> None:
        if self.table and self.seat:
            page = compose(self.table, self.seat, self.source())
        else:
            page = lay_out(self.templates, self.source(), Guard())
        # A player who has just left must not be handed a token for the seat.
        seat = self.seat if self.table and self.seat and self.table.address(self.seat) == address else None
        queue(self.work, "receipt", address, page, table=self.table, seat=seat, held=self.held, reply=self.reply)
