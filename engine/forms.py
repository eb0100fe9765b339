"""An order's declaration, and what reading a line gives."""

from collections.abc import Callable, Mapping
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from msgspec import Struct

from engine.lines import Line

A = TypeVar("A")


class OrderError(Exception):
    """Raised by a form's `check` to refuse a line, with the cause and the remedy, and perhaps the orders to offer."""

    order = ""  # the canonical spelling of what was refused; the grammar sets it

    def __init__(self, message: str, fix: str = "") -> None:
        super().__init__(message)
        self.message, self.fix = message, fix

    def at(self, line: Line) -> "Problem":
        refused = "" if self.fix else self.order
        return Problem(line.number, line.text, self.message, self.fix, refused=refused, is_sure=True)


class Redundant(OrderError):
    """The line says more than its form allows, but in this position it means the same as the lines of `same_as`."""

    def __init__(self, message: str, same_as: str) -> None:
        super().__init__(message)
        self.same_as = same_as


class Order(Struct, Generic[A], frozen=True):
    action: A  # what the form's `make` returned
    text: str  # the canonical spelling; the turn parses this again
    line: int = 0


class Problem(Struct, frozen=True):
    line: int
    text: str
    message: str
    fix: str = ""  # the order, or a line for each order, that was most likely meant; never filed unasked
    misspelt: bool = False  # a word is close to one that would have been understood
    refused: str = ""  # the order that it spells, if it is well formed and only this position forbids it
    is_sure: bool = False  # the message names the fault, and is no mere likelihood
    kind: Literal["", "guessed", "conditional", "commented", "unread"] = ""  # the host has its own wording for these
    usages: tuple[str, ...] = ()  # of the forms that an unread line's verb has


class Parsed(Struct, Generic[A]):
    orders: list[Order[A]] = []
    problems: list[Problem] = []
    chat: list[Line] = []


class Supply(NamedTuple):
    """Where a form's things come from. It settles what a player leaves out: the place, the kind and the number."""

    place: str  # the field that names the place; "" if there is none, and `holdings` has "" as its one key
    holdings: Callable[[Any], Mapping[str, Mapping[str, int | None]]]  # view -> place -> name -> how many, or no limit


class Form(Struct, frozen=True):
    """One kind of order. engine.patterns describes `pattern`."""

    pattern: str
    make: Callable[..., Any]
    help: str
    example: str
    defaults: Mapping[str, Any] = {}
    check: Callable[[Any, Any], None] | None = None  # (action, view); raises OrderError
    supply: Supply | None = None
    cue: str = ""  # where the verb is everyday English: a line without this word is no faulty try at the form

    @property
    def is_standing(self) -> bool:
        """Whether it waits for its occasion, so that "if I am beaten" may be part of it."""
        return self.help.startswith("Standing")

    @property
    def is_listed(self) -> bool:
        """Whether players are shown it. Otherwise it only stands for another; see Redundant."""
        return bool(self.help or self.example or not self.check)
