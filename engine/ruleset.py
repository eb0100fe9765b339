"""The contract between a game and the host. docs/rulesets.md is its guide."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from engine.board import Board, Move
from engine.choices import Caveat, OrderChoice, Purse
from engine.dice import Dice
from engine.events import Event
from engine.forms import Order, Parsed
from engine.grammar import Grammar
from engine.lines import Line, stored_lines
from engine.results import Result

if TYPE_CHECKING:
    from engine.advice import Reason
    from engine.diplomacy import Diplomacy

State = TypeVar("State", bound=Struct)
View = TypeVar("View", bound=Struct)
Action = TypeVar("Action")
Origin: TypeAlias = Literal["player", "gm", "bot"]

STEADY, STRONG = "steady", "strong"


class RuleError(Exception):
    """Options, a position or a query that the rules do not allow: one sentence, with the remedy."""


class Options(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Subclass this. Give each field a default, and its bounds and description in `msgspec.Meta`."""


class Seating(Struct, frozen=True):
    names: tuple[str, ...]  # one word each, in the order in which open seats are filled
    least: int
    most: int
    required: tuple[str, ...] = ()  # seats that every game has, such as a narrator's
    free_names: bool = False  # players may name their own seats
    late_joining: bool = False  # `join` is implemented
    bots_fill: bool = False  # at the start, bots take the seats that are short of `least`


class Wait(Struct, frozen=True):
    label: str  # the coming turn as players know it: "Turn 3", "Court 3"
    seats: tuple[str, ...]  # whose orders it takes
    out: tuple[str, ...] = ()  # seats that have been eliminated


class GameOver(Struct, frozen=True):
    winners: tuple[str, ...]
    reason: str  # a short fixed phrase, such as "turn limit"


class Sheet(Struct, Generic[Action], frozen=True):
    seat: str
    orders: Sequence[Order[Action]]
    origin: Origin = "player"


class Mailing(Struct, frozen=True):
    """One of the mails in which a reader is told of a post."""

    events: Sequence[Event]
    thread: str = ""  # mails with the same one are threaded together
    reply_starts: str = ""  # a command that the host puts above any reply to it, as a whisper's "/whisper Ina"


class Ruleset(ABC, Generic[State, View, Action]):
    """A kind of game. Every method is pure, except that one which returns a state may change the state it was given."""

    name: str
    title: str
    summary: str
    rules_version: int = 1  # raise it when the same sheets and dice would give another result
    state_version: int = 1  # raise it, and extend `migrate`, when a stored state no longer loads
    state_type: type[State]
    options_type: type[Options] = Options
    casual_options: Mapping[str, str] = {}  # unless others are given, for a game that players make or practise in
    file_options: tuple[str, ...] = ()  # the GM names a file for these, and the option holds its text
    templates: tuple[str, str]  # a package, and the folder in it
    tables: Any = None  # fixed facts for the templates
    grammar: Grammar[Action]
    queries: Grammar[Any] | None = None  # questions for `ask`; their slots must accept a view of None
    score_label: str = "Score"

    on_each_mail: bool = False  # each mail is a turn, at once, in place of deadlines
    prose: bool = False  # commands start with "/", and other lines are kept verbatim
    opens_at_end: bool = True  # every seat's reports and orders become public when the game ends
    bot_levels: tuple[str, ...] = (STEADY,)  # add STRONG with `strong_bot`
    diplomacy: "Diplomacy[View] | None" = None  # for truces, and bots that deal; it needs `imagine`
    sample_play: tuple[tuple[str, str], ...] = ()  # (seat, mail) in turn: the demo of a game with no bot

    @abstractmethod
    def seating(self, options: Any) -> Seating: ...

    @abstractmethod
    def setup(self, seats: Sequence[str], options: Any, dice: Dice) -> tuple[State, list[Event]]: ...

    @abstractmethod
    def waiting(self, state: State) -> Wait | GameOver: ...

    @abstractmethod
    def view(self, state: State, seat: str | None) -> View:
        """List what the seat, or a spectator, may see. Never copy the state and delete from it."""

    @abstractmethod
    def resolve(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> tuple[State, list[Event]]:
        """Run one turn. Sheets are in order of arrival, bots' last; a silent seat has none."""

    @abstractmethod
    def validate(self, state: State) -> None:
        """Raise RuleError unless the game can be played on from this state, which a GM may have edited."""

    def parse(self, view: View, lines: Sequence[Line]) -> Parsed[Action]:
        """Never raises. Parsing the orders' own texts, a line each, gives the same orders."""
        return self.grammar.parse(view, lines, self)

    def migrate(self, state: dict[str, Any], version: int) -> dict[str, Any]:
        """Bring a stored state from `version` to `version + 1`."""
        raise RuleError(f"{self.title} cannot open a state of version {version}.")

    def bot(self, view: View, dice: Dice) -> str:
        """Order text for the view's seat."""
        raise NotImplementedError

    def forecast(self, view: View, orders: Sequence[Order[Action]]) -> Any:
        """What the sheet would do, for forecast.j2 to word in the receipt."""
        return None

    def caveats(self, view: View, orders: Sequence[Order[Action]], forecast: Any) -> Sequence[Caveat]:
        """The lines that the forecast shows must fail, or may not be meant. The receipt marks each."""
        return ()

    def purses(self, view: View, orders: Sequence[Order[Action]], forecast: Any) -> Sequence[Purse]:
        """What the seat has to spend, and what each line takes of it, for the web."""
        return ()

    def choices(self, view: View, orders: Sequence[Order[Action]]) -> Sequence[OrderChoice]:
        """The orders that still make sense after these. By default, each form's example that would be accepted."""
        examples = stored_lines(form.example for form in self.grammar.reference)
        found = self.parse(view, examples).orders
        return [OrderChoice(group=order.text.split()[0].title(), text=order.text) for order in found]

    def suggestions(self, view: View) -> Sequence[OrderChoice]:
        """The suggested choices for a blank sheet, for the mail's order form. Override it only to be quicker."""
        return [choice for choice in self.choices(view, ()) if choice.suggested]

    def sheet_queries(self, view: View, orders: Sequence[Order[Action]]) -> Sequence[str]:
        """Queries whose answers the web shows beside this sheet. One that is refused is left out."""
        return ()

    def arrows(self, view: View, orders: Sequence[Order[Action]]) -> Sequence[Move]:
        """The sheet's moves, to be drawn on the board."""
        return ()

    def imagine(self, view: View, dice: Dice) -> State:
        """A whole, valid state that gives this view, with what is hidden from it sampled."""
        raise NotImplementedError

    def strong_bot(self, view: View, dice: Dice) -> str:
        """Order text from a bot that may think for a second; see engine.search."""
        raise NotImplementedError

    def reasons(self, view: View, orders: Sequence[Order[Action]]) -> Sequence["Reason"]:
        """One for each line of a bot's sheet, where the game's queries have engine.advice.ADVICE."""
        raise NotImplementedError

    def for_game(self, options: Any) -> "Ruleset[State, View, Action]":
        """This ruleset with the `title`, `tables`, `grammar` and `queries` of a game under house rules or a module.

        The rules themselves take a game's tables from its state or view, so any instance can play any game.
        """
        return self

    def first_turn(self, state: State) -> int:
        """The number of the first turn to be played from a state that `setup` gave. A scenario may set it."""
        return 1

    def scenario(self, state: State) -> Mapping[str, Any]:
        """The position in the players' own words, as the data of a TOML file that the option `scenario` reads."""
        raise RuleError(f"{self.title} has no scenarios.")

    def edited(self, state: State, text: str) -> State:
        """The state with all that a scenario's text gives, and the rest as it was."""
        raise RuleError(f"{self.title} has no scenarios; edit the JSON that --dump prints.")

    def mailings(self, view: View, events: Sequence[Event]) -> Sequence[Mailing]:
        """In a game that acts on each mail: a reader's events, parted into mails."""
        return [Mailing(events)]

    def owing(self, state: State) -> Sequence[str]:
        """In such a game, the seats that others are waiting for. They are reminded, with reminder.j2."""
        return ()

    def board(self, view: View) -> Board | None:
        return None

    def scores(self, view: View) -> Mapping[str, int]:
        """Each seat's standing, from a spectator's view, for the archive's chart."""
        return {}

    def ask(self, view: View | None, query: Any) -> Struct:
        """Answer an action of `queries`, for answer.j2 to word. May raise RuleError."""
        raise NotImplementedError

    def ask_with_sheet(self, view: View, query: Any, orders: Sequence[Order[Action]]) -> Struct:
        """Answer a query whose action has `uses_sheet = True`, given the seat's sheet."""
        return self.ask(view, query)

    def settle(self, state: State, result: Result, dice: Dice) -> tuple[State, list[Event]]:
        """In place of `resolve`, where a GM or a program reads the sheets. They are then kept as they were written."""
        raise NotImplementedError

    def join(self, state: State, seat: str) -> tuple[State, list[Event]]:
        """Add a seat to a running game."""
        raise NotImplementedError

    def leave(self, state: State, seat: str) -> tuple[State, list[Event]]:
        """Note that a player has resigned from a game that has no bot to take over."""
        return state, []

    @property
    def has_bot(self) -> bool:
        return type(self).bot is not Ruleset.bot

    @property
    def is_moderated(self) -> bool:
        return type(self).settle is not Ruleset.settle

    @property
    def can_imagine(self) -> bool:
        return type(self).imagine is not Ruleset.imagine

    def bot_at(self, level: str, view: View, dice: Dice) -> str:
        text = self.strong_bot(view, dice) if level == STRONG else self.bot(view, dice)
        return self.diplomacy.true_to_its_word(self, view, text) if self.diplomacy else text

    def bot_level(self, typed: str) -> str:
        if typed.lower() not in self.bot_levels:
            raise RuleError(f'{self.title} has no bot "{typed}"; choose {" or ".join(self.bot_levels)}.')
        return typed.lower()

    def dump(self, state: State) -> bytes:
        return msgspec.json.encode(state)

    def load(self, data: bytes | str, version: int | None = None) -> State:
        if version is not None and version > self.state_version:
            raise RuleError(f"This {self.title} game was saved by a newer release. Upgrade pbem to open it.")
        for older in range(self.state_version if version is None else version, self.state_version):
            data = msgspec.json.encode(self.migrate(msgspec.json.decode(data), older))
        return msgspec.json.decode(data, type=self.state_type)

    def options(self, given: Mapping[str, Any]) -> Options:
        """Typed options from what a GM typed."""
        known = self.options_type.__struct_fields__
        for key in given:
            if key not in known:
                raise RuleError(f'{self.title} has no option "{key}". It has: {", ".join(known) or "none"}.')
        try:
            return msgspec.convert(given, self.options_type, strict=False)
        except msgspec.ValidationError as error:
            cause, _, key = str(error).partition(" - at `$.")
            where = f"The option {key.rstrip('`')}" if key else "An option"
            raise RuleError(f"{where} is wrong: {cause.rstrip('.')}.") from None


AnyRuleset: TypeAlias = Ruleset[Any, Any, Any]
