"""A game's order forms, and the parser, help and reference that come from them."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec.structs import replace
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.forms import Form, Order, OrderError, Parsed, Problem, Redundant
from engine.guessing.guesser import Guess, Guesser
from engine.guessing.offering import offered
from engine.guessing.position import IS_ASKING, Rules
from engine.lines import Line, read_line
from engine.paths import Field, Keyword, Path
from engine.patterns import Pattern
from engine.reading.diagnosis import diagnose
from engine.reading.frames import frames_of
from engine.reading.reader import Lexicon, Reader, is_number
from engine.slots import Fault, Name, Slot, Words, words_of

A = TypeVar("A")
LONGEST_ORDER = 1000
MOST_GUESSED = 60  # lines of one sheet
_FORETELLS = ("will", "shall", "should", "must", "is")
_RUNS_ON = "This is more than one order. Give each a line of its own."


class Reference(NamedTuple):
    """A form as players are shown it."""

    usage: str
    help: str
    example: str
    verbs: tuple[str, ...]


class _Entry(NamedTuple):
    form: Form
    pattern: Pattern
    paths: list[Path]


def _meant(entries: list[_Entry], small: list[str]) -> list[_Entry]:
    """Those of a verb's forms that a faulty line of these words may have been meant as."""
    listed = (entry for entry in entries if entry.form.is_listed)
    return [it for it in listed if not it.form.cue or any(OSA.distance(word, it.form.cue) < 2 for word in small)]


class Grammar(Generic[A]):
    """Reads a line in its form's own order first, and then as people write (engine.reading), unless `free` is off.

    `hints` maps words that players will try to what they should write. `synonyms` maps a keyword to other ways of
    saying it, parted by commas. `nicknames` gives, from a view, the names that words such as "home" stand for,
    and `rivals` the other seats, whose doings are chat.
    """

    def __init__(
        self,
        forms: Sequence[Form],
        slots: Mapping[str, Slot],
        hints: Mapping[str, str] | None = None,
        *,
        synonyms: Mapping[str, str] | None = None,
        nicknames: Callable[[Any], Mapping[str, str]] | None = None,
        rivals: Callable[[Any], Iterable[str]] | None = None,
        free: bool = True,
    ) -> None:
        self.hints = dict(hints or {})
        self.free = free
        self._synonyms, self._nicknames, self._rivals = dict(synonyms or {}), nicknames, rivals
        self._forms: list[tuple[Form, Pattern]] = []
        self._last_reader: Reader | None = None
        self.reference: list[Reference] = []
        self._by_verb: dict[str, list[_Entry]] = {}  # "" holds the paths that start with a slot
        for form in forms:
            pattern = Pattern(form.pattern, form.make, slots, form.defaults)
            self._forms.append((form, pattern))
            starts: dict[str, list[Path]] = {}
            for path in pattern.paths:
                for verb in path[0].spellings if isinstance(path[0], Keyword) else ("",):
                    starts.setdefault(verb, []).append(path)
            for verb, paths in starts.items():
                self._by_verb.setdefault(verb, []).append(_Entry(form, pattern, paths))
            verbs = tuple(verb.upper() for verb in starts if verb)
            if form.is_listed:
                self.reference.append(Reference(pattern.usage, form.help, form.example, verbs))
        self._verbless = self._by_verb.pop("", [])
        self.verbs = tuple(self._by_verb)

    def parse(self, view: Any, lines: Iterable[Line], rules: Rules | None = None) -> Parsed[A]:
        """`rules` is the ruleset, whose choices and forecast make for better guesses."""
        parsed: Parsed[A] = Parsed()
        guesser, guessed = cache(lambda: Guesser(self.reader(view), rules)), count()

        def guess(line: Line) -> Guess | None:
            is_wanted = self.free and line.may_guess and 0 < len(line.text) <= LONGEST_ORDER and not IS_ASKING.get()
            return guesser().guess(line.text) if is_wanted and next(guessed) < MOST_GUESSED else None

        for line in lines:
            result = self.read_all(view, line)
            is_settled = isinstance(result, list) or (result and (result.refused or result.fix))
            if not isinstance(result, list) and not is_settled and (found := guess(line)):
                if line.comment and not found.orders:  # its semicolon may be only punctuation
                    whole = replace(line, text=f"{line.text}, {line.comment.replace(';', ',')}", comment="")
                    if (again := guess(whole)) and again.orders:
                        line, found, result = whole, again, None
                result = offered(found, line, result)
            if isinstance(result, list):
                parsed.orders += result
            elif isinstance(result, Problem):
                parsed.problems.append(result)
            elif line.text:
                parsed.chat.append(line)
            if line.text and line.comment:
                parsed.problems += self._orders_in_comment(view, line, guess)
        return parsed

    def _orders_in_comment(self, view: Any, line: Line, guess: Callable[[Line], Guess | None]) -> Iterator[Problem]:
        for text in line.comment.split(";", 20):
            part = read_line(text, line.number, line.may_guess)
            orders: Sequence[Order[A]] | Problem | None = self.read_all(view, part)
            if not isinstance(orders, list):
                orders = found.orders if (found := guess(part)) and found.is_plain else []
            if orders:
                fix = "\n".join(order.text for order in orders)
                yield Problem(line.number, part.text, "This stands after a comment mark.", fix, kind="commented")

    def read(self, view: Any, line: Line) -> Order[A] | Problem | None:
        """An order, a fault with its remedy, or None for chat."""
        result = self.read_all(view, line)
        if not isinstance(result, list):
            return result
        return Problem(line.number, line.text, _RUNS_ON) if result[1:] else result[0]

    def read_all(self, view: Any, line: Line) -> list[Order[A]] | Problem | None:
        """The same for a line that may hold several orders."""
        return [order] if (order := self.read_back(view, line)) else self._search(view, line)

    def _search(self, view: Any, line: Line) -> list[Order[A]] | Problem | None:
        strict = self.read_freely(view, line)
        is_free = self.free and 0 < len(line.text) <= LONGEST_ORDER
        if isinstance(strict, Order) and not (is_free and self._has_assumed_a_count(strict, line)):
            return [strict]
        if not is_free:
            return strict if isinstance(strict, Problem) else None
        if not isinstance(strict, Order) and self._is_about_a_rival(view, line):
            return None
        reader = self.reader(view)
        try:
            if orders := reader.read(line.text):
                return [replace(order, line=line.number) for order in orders]
        except OrderError as error:
            return error.at(line)
        return [strict] if isinstance(strict, Order) else strict and diagnose(reader, line, strict)

    def _is_about_a_rival(self, view: Any, line: Line) -> bool:
        """As "Kadesh attacks Mox" is, even to a writer who has Kadesh Fanatics to attack with."""
        subject, verb, *_ = *line.text.lower().removeprefix("house ").split(), "", ""
        is_told = verb in _FORETELLS or (verb.endswith("s") and verb in self._lexicon.verbs)
        return bool(is_told and self._rivals and view and subject in map(str.lower, self._rivals(view)))

    def draws_on_holdings(self, order: Order[A]) -> bool:
        """Whether it moves, buys or spends what only its own seat has."""
        verb = order.text.partition(" ")[0].lower()
        return verb == "move" or any(entry.form.supply for entry in self._by_verb.get(verb, ()))

    def _has_assumed_a_count(self, order: Order[A], line: Line) -> bool:
        """Read in order, "move the veterans" moves one of them, which the position may contradict."""
        if not self.draws_on_holdings(order):
            return False
        spelt, typed = (sum(map(is_number, words_of(text))) for text in (order.text, line.text))
        return spelt > typed

    @cached_property
    def _lexicon(self) -> Lexicon:
        frames = (frame for form, pattern in self._forms for frame in frames_of(form, pattern, self._synonyms))
        return Lexicon(frames if self.free else (), self._synonyms, self.hints)

    def reader(self, view: Any) -> Reader:
        """It remembers what it has looked up, so the last one is kept for the next line of the same view."""
        last = self._last_reader
        if last is None or last.view is not view:
            last = self._last_reader = self._new_reader(view)
        return last

    def _new_reader(self, view: Any) -> Reader:
        def strict(text: str) -> list[Order[A]]:
            try:
                return list(filter(None, [self._in_order(view, Line(0, text, text))]))
            except Redundant as redundant:
                each = [strict(line) for line in redundant.same_as.split("\n")]
                return [order for orders in each for order in orders] if all(each) else []

        nicknames = self._nicknames(view) if self._nicknames and view else {}
        return Reader(
            self._lexicon, view, nicknames, tuple(self._rivals(view)) if self._rivals and view else (), strict
        )

    def read_back(self, view: Any, line: Line) -> Order[A] | None:
        """A short cut for a line in canonical spelling, as all of a stored sheet's are. It needs no search."""
        text = line.text
        for form, pattern, _ in self._by_verb.get(text.partition(" ")[0].lower(), ()):
            if len(text) <= LONGEST_ORDER and (action := pattern.read_back(text, view)) is not None:
                try:
                    if form.check:
                        form.check(action, view)
                except OrderError:
                    return None
                return Order(action, text, line.number)
        return None

    def read_freely(self, view: Any, line: Line) -> Order[A] | Problem | None:
        """A line in its form's own order, though with any spelling of its names."""
        words = words_of(line.text[:LONGEST_ORDER])
        if not words:
            return None
        small = [word.lower() for word in words]
        small[0] = small[0].removesuffix(":")
        entries = self._by_verb.get(small[0], [])
        try:
            if len(line.text) > LONGEST_ORDER:
                if entries:
                    raise OrderError(f"An order may have {LONGEST_ORDER} characters at most. Split it in two.")
                return None
            if order := self._in_order(view, line):
                return order
        except OrderError as error:
            return error.at(line)
        meant = _meant(entries, small)
        if not meant and any(entry.form.cue for entry in entries):
            return None
        entries = meant or self._led_by_a_name(words, view)
        fault = self._fault(entries, words, view) if entries else self._near_miss(words, small, view)
        return fault and Problem(
            line.number, line.text, fault.message, misspelt=fault.misspelt, is_sure=fault.sureness > 2
        )

    def accepts(self, view: Any, line: Line) -> bool:
        """Whether the line is an order in its form's own order. It is quicker than reading it, as it words no fault."""
        with suppress(OrderError):
            return 0 < len(line.text) <= LONGEST_ORDER and self._in_order(view, line) is not None
        return False

    def _in_order(self, view: Any, line: Line) -> Order[A] | None:
        words = words_of(line.text)
        small = [word.lower() for word in words]
        small[0] = small[0].removesuffix(":")
        return self._order(self._by_verb.get(small[0], []) + self._verbless, words, small, view, line.number)

    def starts(self, view: Any) -> list[Callable[[str], object]]:
        """Quick tests of a word. An order can begin with it only if it passes one of them."""
        slots = {path[0].slot for entry in self._verbless for path in entry.paths if isinstance(path[0], Field)}
        names = [slot for slot in slots if isinstance(slot, Name)]
        if len(names) < len(slots):
            return [lambda word: True]
        return [lambda word: word.lower() in self._by_verb, *(slot.names(view).matches for slot in names)]

    def _order(self, entries: list[_Entry], words: Words, small: list[str], view: Any, line: int) -> Order[A] | None:
        for form, pattern, paths in entries:
            if reading := pattern.read_along(paths, words, small, view):
                try:
                    if form.check:
                        form.check(reading[0], view)
                except OrderError as error:
                    error.order = reading[1]
                    raise
                return Order(reading[0], reading[1], line)
        return None

    def _led_by_a_name(self, words: Words, view: Any) -> list[_Entry]:
        """The verbless forms whose first slot the line's first word fills exactly."""
        return [
            entry
            for entry in self._verbless
            if len(words) > 1
            and isinstance(first := entry.paths[0][0], Field)
            and (reading := first.slot.read(words[:1], view))
            and reading[1].lower() == words[0].lower()
        ]

    def _fault(self, entries: list[_Entry], words: Words, view: Any) -> Fault:
        if words[-1].endswith("?"):
            return Fault(3, "A question is not an order. If you mean it, drop the question mark.")
        words = (words[0].removesuffix(":"), *words[1:])
        if self._runs_on(entries, words, view):
            return Fault(3, _RUNS_ON)
        faults = [entry.pattern.best_fault(words, view) for entry in entries]
        rank, fault = max(faults, key=lambda found: found[0])
        if fault.sureness > 1:
            return fault
        nearest = [entry for entry, found in zip(entries, faults, strict=True) if found[0] == rank]
        usage = "Write it as: " + "  or  ".join(entry.pattern.usage for entry in nearest[:4])
        return Fault(fault.sureness, f"{fault.message} {usage}" if fault.sureness else usage)

    def _runs_on(self, entries: list[_Entry], words: Words, view: Any) -> bool:
        small = [word.lower() for word in words]
        second = next((at for at in range(2, len(words) - 1) if small[at] in self._by_verb), 0)
        while second and small[second - 1] in (",", "and", "then"):
            second -= 1
        return second > 1 and any(entry.pattern.read(words[:second], view) for entry in entries)

    def _near_miss(self, words: Words, small: list[str], view: Any) -> Fault | None:
        word = small[0]
        if word in self.hints:
            return Fault(1, self.hints[word])
        if len(word) < 3 or len(words) < 2:
            return None
        slips = 1 if len(word) < 8 else 2
        for verb, _, _ in process.extract(word, self.verbs, scorer=OSA.distance, score_cutoff=slips):
            # "Love, Ann" is no slip for MOVE: a short word or a new first letter counts only if the rest fits.
            listed = _meant(self._by_verb[verb], small)
            rest_fits = any(entry.pattern.read((verb, *words[1:]), view) for entry in listed)
            if listed and (rest_fits or (len(word) > 4 and verb[0] == word[0]) or sorted(word) == sorted(verb)):
                return Fault(2, f'There is no order "{words[0]}". Did you mean {verb.upper()}?', misspelt=True)
        return None
