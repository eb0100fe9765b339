"""Any game at all: its orders are whatever a player wrote, and a GM or an outside program gives each turn's result."""

from collections.abc import Sequence
from copy import copy
from typing import Annotated, Any

from msgspec import Meta, Struct

from engine.dice import Dice
from engine.events import EVERYONE, Event
from engine.forms import Order, Parsed
from engine.grammar import Grammar
from engine.lines import Line
from engine.results import Result, Text, Told, draw
from engine.ruleset import GameOver, Options, RuleError, Ruleset, Seating, Sheet, Wait

MOST_SEATS = 200


class ModeratedOptions(Options, frozen=True):
    rulebook: Annotated[str, Meta(description="A Markdown file with the game's own rules.")] = ""


class State(Struct):
    seats: list[str]
    turn: int = 0  # the one that is open
    label: str = "The opening"
    waiting: list[str] = []
    out: list[str] = []
    winners: list[str] = []


class View(Struct):
    seats: list[str]
    out: list[str]


class Drawn(Event):
    """A roll or a shuffle of the GM's. It is in the record alone."""

    request: str
    outcome: str


class Moderated(Ruleset[State, View, str]):
    name, title = "moderated", "A moderated game"
    summary = "Any game of secret orders, settled by its GM's hand or by an outside program."
    state_type, options_type, file_options = State, ModeratedOptions, ("rulebook",)
    templates = ("templates", "moderated")
    tables = ""  # the rulebook
    grammar = Grammar([], {}, free=False)
    prose = True
    opens_at_end = False
    sample_play = (
        ("Army", "I bid 6 coins for the radio station."),
        ("Navy", "Bid 3. The rest stays in the safe."),
        ("Church", "4 coins, and our blessing."),
        ("Army", "All I have left: 4 coins for the palace."),
        ("Navy", "Seven."),
        ("Church", "We bid 6."),
    )

    def for_game(self, options: ModeratedOptions) -> "Moderated":
        own, heading = copy(self), options.rulebook.lstrip().partition("\n")[0]
        own.tables, own.title = options.rulebook, heading[2:62].strip() if heading.startswith("# ") else self.title
        return own if options.rulebook else self

    def seating(self, options: Any) -> Seating:
        return Seating((), least=1, most=MOST_SEATS, free_names=True)

    def setup(self, seats: Sequence[str], options: Any, dice: Dice) -> tuple[State, list[Event]]:
        return State(list(seats)), []

    def first_turn(self, state: State) -> int:
        """The opening is settled like any other turn, though it takes no orders."""
        return 0

    def waiting(self, state: State) -> Wait | GameOver:
        if state.winners:
            return GameOver(tuple(state.winners), "the result")
        return Wait(state.label, tuple(state.waiting), tuple(state.out))

    def view(self, state: State, seat: str | None) -> View:
        return View(state.seats, state.out)

    def parse(self, view: View, lines: Sequence[Line]) -> Parsed[str]:
        return Parsed([Order(line.raw, line.raw, line.number) for line in lines])

    def resolve(self, state: State, sheets: Sequence[Sheet[str]], dice: Dice) -> tuple[State, list[Event]]:
        return self.settle(state, Result(), dice)

    def settle(self, state: State, result: Result, dice: Dice) -> tuple[State, list[Event]]:
        state.turn += 1
        state.out = [seat for seat in state.seats if seat in state.out or seat in result.out]
        asked = state.seats if result.waiting is None else result.waiting
        state.waiting = [seat for seat in state.seats if seat in asked and seat not in state.out]
        state.label, state.winners = result.label or f"Turn {state.turn}", list(result.winners)
        self.validate(state)
        texts = [(EVERYONE, result.public), *(((seat,), text) for seat, text in result.private.items())]
        events: list[Event] = [Told(to, text) for to, text in texts if text != Text()]
        draws = (Drawn((), request, draw(dice, number, request)) for number, request in enumerate(result.draws, 1))
        return state, [*events, *draws]

    def validate(self, state: State) -> None:
        if unknown := {*state.waiting, *state.out, *state.winners} - {*state.seats}:
            raise RuleError(f'There is no seat "{min(unknown)}"; choose from {", ".join(state.seats)}.')


RULESET = Moderated()
