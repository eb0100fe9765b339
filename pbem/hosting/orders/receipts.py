"""What became of a mail or a sheet, as data. Mail, the CLI and the web each only present it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from markupsafe import Markup

from engine.forms import Problem
from pbem.passwords import blank_passwords
from pbem.store.schema import Held


class Fault(NamedTuple):
    """A line that was not acted on."""

    text: str
    message: str
    line: int | None = None  # among the writer's own lines
    fix: str | None = None  # the line as it was most likely meant
    in_press: bool = False  # so it says nothing of the sheet

    @classmethod
    def of(cls, problem: Problem, line: int | None = None) -> "Fault":
        return cls(problem.text, problem.message, line, problem.fix or None)


class Note(NamedTuple):
    """A macro of mail/notes.j2, with its arguments."""

    name: str
    facts: dict[str, Any]
    outcome: bool | str = False  # it goes into the subject too, in the words of mail/outcomes.j2 unless it has its own
    below: bool = False  # under the sheet


class OrderWarning(NamedTuple):
    """A line of the sheet that will fail, or may not be meant."""

    line: int
    text: str
    message: str
    fails: bool


class Forecast(NamedTuple):
    """What a sheet would do."""

    lines: list[str]
    expected: Any  # the ruleset's own account, or None
    warnings: Sequence[OrderWarning] = ()
    words: Markup | None = None  # for a mail, if they are written already


@dataclass
class Receipt:
    turn: int = 0
    changed: bool = False  # the sheet was changed, or the post was played
    sheet: list[str] | None = None  # in force, where it is to be shown
    forecast: Forecast | None = None
    later: dict[str, list[str] | None] = field(default_factory=dict)  # the sheets for later turns that it changed
    notes: list[Note] = field(default_factory=list)
    errors: list[Fault] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # like orders, but where they may not be meant
    chat: list[str] = field(default_factory=list)
    reply_starts: str = ""  # an answer to a whisper is part of the whisper
    earlier_guesses: list[list[str]] = field(default_factory=list)  # unanswered: each line, and our guess at it
    held: Held | None = None  # what a CONFIRM in reply would carry out

    def say(self, name: str, /, **facts: Any) -> None:
        self.notes.append(Note(name, facts))

    def done(self, name: str, /, **facts: Any) -> None:
        """Say it, in the subject too."""
        self.notes.append(Note(name, facts, outcome=True))

    def show(self, name: str, /, **facts: Any) -> None:
        """The same, for a section under the sheet."""
        self.notes.append(Note(name, facts, outcome=True, below=True))

    def refuse(self, text: str, why: object) -> None:
        self.errors.append(Fault(text, str(why)))

    @property
    def guesses(self) -> list[list[str]]:
        """As they are numbered: each line that was not filed, and what it most likely means."""
        shown = self.errors[:MOST_ECHOED]
        return [[blank_passwords(fault.text[:300]), fault.fix] for fault in shown if fault.fix] + self.earlier_guesses

    @property
    def has_outcome(self) -> bool:
        return self.changed or any(note.outcome for note in self.notes)

    @property
    def warnings(self) -> Sequence[OrderWarning]:
        return self.forecast.warnings if self.forecast else ()

    def as_json(self) -> dict[str, Any]:
        return {
            "turn": self.turn,
            "orders": self.sheet or [],
            "errors": [
                {"text": fault.text, "message": fault.message, "line": fault.line, "fix": fault.fix}
                for fault in self.errors
            ],
            "warnings": [warning._asdict() for warning in self.warnings],
            "later": self.later,
            "chat": self.chat,
            "skipped": self.strays,
        }


MOST_ECHOED = 40
