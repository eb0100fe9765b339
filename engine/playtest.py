"""A game played in memory, with no host: for tests, simulations and replays."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, TypeVar

from engine.dice import Dice, seed_from
from engine.diplomacy import Answer
from engine.envoy import Envoy
from engine.events import Event, Refusal, seen_by
from engine.forms import Parsed, Problem
from engine.lines import read_lines
from engine.ruleset import STEADY, AnyRuleset, GameOver, Origin, RuleError, Sheet, Wait
from engine.validation import require

E = TypeVar("E", bound=Event)


def default_seats(ruleset: AnyRuleset, options: Any, count: int | None = None) -> list[str]:
    if ruleset.sample_play:
        return list(dict.fromkeys(seat for seat, _ in ruleset.sample_play))
    seating = ruleset.seating(options)
    if count is not None and not seating.least <= count <= seating.most:
        raise RuleError(f"{ruleset.title} takes from {seating.least} to {seating.most} seats; change their number.")
    return list(seating.names[: count or max(seating.least, min(seating.most, 4))])


class Playtest:
    reader: str | None = None  # the seat whose events `all` and `one` look through; by default, everyone's

    def __init__(
        self,
        ruleset: AnyRuleset,
        seats: Sequence[str] | None = None,
        seed: str = "playtest",
        options: Mapping[str, Any] | None = None,
    ) -> None:
        typed = ruleset.options(options or {})
        self.ruleset = ruleset = ruleset.for_game(typed)
        self.levels: dict[str, str] = {}  # of the seats whose bot is not the steady one
        self.seats = list(seats or default_seats(ruleset, typed))
        self.seed = seed_from(seed)
        self.state, self.events = ruleset.setup(self.seats, typed, Dice(self.seed, 0))
        self.turn = ruleset.first_turn(self.state) - 1  # the last one resolved
        self.sheets: list[Sheet[Any]] = []  # of the last turn
        self.refused: list[Problem | Event] = []  # over the whole game

    @property
    def waiting(self) -> Wait | GameOver:
        return self.ruleset.waiting(self.state)

    def view(self, seat: str | None) -> Any:
        return self.ruleset.view(self.state, seat)

    def seen_by(self, seat: str | None) -> list[Event]:
        return seen_by(self.events, seat)

    def all(self, kind: type[E] | tuple[type[E], ...], seat: str | None = None) -> list[E]:
        """The last turn's events of a kind; with a seat, only those that it sees."""
        seat = seat or self.reader
        return [event for event in (self.seen_by(seat) if seat else self.events) if isinstance(event, kind)]

    def one(self, kind: type[E], seat: str | None = None) -> E:
        (event,) = self.all(kind, seat)
        return event

    def parse(self, seat: str, text: str) -> Parsed[Any]:
        return self.ruleset.parse(self.view(seat), read_lines(text))

    def problems(self, seat: str, text: str) -> list[str]:
        return [problem.message for problem in self.parse(seat, text).problems]

    def answers(self, seat: str, texts: Mapping[str, str]) -> list[Answer]:
        """That seat's bot's, to the offers that stand and to those in the players' texts."""
        envoy = Envoy(self.ruleset, self.view(seat), self.levels.get(seat, STEADY))
        sheets = [(self.view(sender), self.parse(sender, text).orders) for sender, text in texts.items()]
        offers = [offer for sheet in sheets for offer in envoy.diplomacy.offers(*sheet) if offer.recipient == seat]
        return envoy.answers(envoy.with_standing(offers))

    def bot_text(self, seat: str, texts: Mapping[str, str] | None = None) -> str:
        """Given the players' texts, it deals with those seats."""
        dice, level = Dice(self.seed, self.turn + 1).aside(f"bot {seat}"), self.levels.get(seat, STEADY)
        view, write = self.view(seat), partial(self.ruleset.bot_at, level, dice=dice)
        if not (self.ruleset.diplomacy and (texts or view.truces.offers)):
            return write(view)
        return Envoy(self.ruleset, view).sheet(self.answers(seat, texts or {}), write, list(texts or ()), dice)

    def play(self, texts: Mapping[str, str], dice: Dice | None = None, bots: Sequence[str] = ()) -> list[Event]:
        """Resolve a turn from each seat's order text, in this order of arrival, and then the bots'."""
        written: list[tuple[str, str, Origin]] = [(seat, text, "player") for seat, text in texts.items()]
        written += [(seat, self.bot_text(seat, texts), "bot") for seat in bots]
        self.sheets = []
        for seat, text, origin in written:
            parsed = self.parse(seat, text)
            self.refused += parsed.problems
            self.sheets.append(Sheet(seat, parsed.orders, origin))
        self.turn += 1
        self.state, self.events = self.ruleset.resolve(self.state, self.sheets, dice or Dice(self.seed, self.turn))
        self.refused += [event for event in self.events if isinstance(event, Refusal)]
        return self.events

    def play_strictly(self, texts: Mapping[str, str], dice: Dice | None = None) -> list[Event]:
        """For rule tests: raise RuleError unless every line parses and the position that results is valid."""
        for seat, text in texts.items():
            problems = self.problems(seat, text)
            require(not problems, f"{seat}'s sheet does not parse: {' '.join(problems)}")
        self.play(texts, dice)
        self.ruleset.validate(self.state)
        return self.events

    def turns(self) -> Iterator[int]:
        """Let the bots play to the end, or go through the sample play, pausing after each turn."""
        if self.ruleset.has_bot:
            while isinstance(waiting := self.waiting, Wait):
                self.play({}, bots=waiting.seats)
                yield self.turn
        else:
            for seat, text in self.ruleset.sample_play[self.turn :]:
                self.play({seat: text})
                yield self.turn
