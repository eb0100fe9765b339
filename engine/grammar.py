"""A game's order forms, and the parser, help and reference that come from them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct
from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.lines import Line, read_line
from engine.paths import Field, Keyword, Path
from engine.patterns import Pattern
from engine.slots import Name, Slot, Words, words_of

A = TypeVar("A")
LONGEST_ORDER = 1000


class OrderError(Exception):
    """Raised by a form's `check` to refuse a line, with the cause and the remedy."""


class Order(Struct, Generic[A], frozen=True):
    action: A  # what the form's `make` returned
    text: str  # the canonical spelling; the turn parses this again
    line: int = 0


class Problem(Struct, frozen=True):
    line: int
    text: str
    message: str
    fix: str = ""  # the line as it was most likely meant; never filed unasked
    misspelt: bool = False  # a word is close to one that would have been understood


class Parsed(Struct, Generic[A]):
    orders: list[Order[A]] = []
    problems: list[Problem] = []
    chat: list[Line] = []


class Form(Struct, frozen=True):
    """One kind of order. engine.patterns describes `pattern`."""

    pattern: str
    make: Callable[..., Any]
    help: str
    example: str
    defaults: Mapping[str, Any] = {}
    check: Callable[[Any, Any], None] | None = None  # (action, view); raises OrderError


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


class Grammar(Generic[A]):
    """`hints` maps words that players will try, such as "attack", to what they should write."""

    def __init__(
        self, forms: Sequence[Form], slots: Mapping[str, Slot], hints: Mapping[str, str] | None = None
    ) -> None:
        self.hints = dict(hints or {})
        self.reference: list[Reference] = []
        self._by_verb: dict[str, list[_Entry]] = {}  # "" holds the paths that start with a slot
        for form in forms:
            pattern = Pattern(form.pattern, form.make, slots, form.defaults)
            starts: dict[str, list[Path]] = {}
            for path in pattern.paths:
                for verb in path[0].spellings if isinstance(path[0], Keyword) else ("",):
                    starts.setdefault(verb, []).append(path)
            for verb, paths in starts.items():
                self._by_verb.setdefault(verb, []).append(_Entry(form, pattern, paths))
            verbs = tuple(verb.upper() for verb in starts if verb)
            self.reference.append(Reference(pattern.usage, form.help, form.example, verbs))
        self._verbless = self._by_verb.pop("", [])
        self.verbs = tuple(self._by_verb)

    def parse(self, view: Any, lines: Iterable[Line]) -> Parsed[A]:
        parsed: Parsed[A] = Parsed()
        for line in lines:
            result = self.read(view, line)
            if isinstance(result, Order):
                parsed.orders.append(result)
            elif isinstance(result, Problem):
                parsed.problems.append(result)
            elif line.text:
                parsed.chat.append(line)
            if line.text and line.comment:
                parsed.problems += self._orders_in_comment(view, line)
        return parsed

    def _orders_in_comment(self, view: Any, line: Line) -> list[Problem]:
        message = "This stands after a comment mark, so it was not filed. Give each order a line of its own."
        parts = [read_line(part) for part in line.comment.split(";", 20)]
        return [Problem(line.number, part.text, message) for part in parts if isinstance(self.read(view, part), Order)]

    def read(self, view: Any, line: Line) -> Order[A] | Problem | None:
        """An order, a fault with its remedy, or None for chat."""
        return self.read_back(view, line) or self.read_freely(view, line)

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
            if order := self._order(entries, words, small, view, line.number):
                return order
            if self._verbless and (order := self._order(self._verbless, words, small, view, line.number)):
                return order
            entries = entries or self._led_by_a_name(words, view)
            message = self._fault(entries, words, view) if entries else self._near_miss(words, small, view)
        except OrderError as error:
            message = str(error)
        return None if message is None else Problem(line.number, line.text, message, misspelt="Did you mean" in message)

    def accepts(self, view: Any, line: Line) -> bool:
        """Whether `read` gives an order. It is quicker, as it words no fault."""
        words = words_of(line.text)
        small = [word.lower() for word in words]
        if not words or len(line.text) > LONGEST_ORDER:
            return False
        small[0] = small[0].removesuffix(":")
        try:
            return bool(self._order(self._by_verb.get(small[0], []) + self._verbless, words, small, view, line.number))
        except OrderError:
            return False

    def starts(self, view: Any) -> Callable[[str], bool]:
        """A quick test of whether any order can begin with a word."""
        slots = {path[0].slot for entry in self._verbless for path in entry.paths if isinstance(path[0], Field)}
        if not all(isinstance(slot, Name) for slot in slots):
            return lambda word: True
        names = [slot.names(view) for slot in slots if isinstance(slot, Name)]
        return lambda word: word.lower() in self._by_verb or any(known.matches(word) for known in names)

    def _order(self, entries: list[_Entry], words: Words, small: list[str], view: Any, line: int) -> Order[A] | None:
        for form, pattern, paths in entries:
            if reading := pattern.read_along(paths, words, small, view):
                if form.check:
                    form.check(reading[0], view)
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

    def _fault(self, entries: list[_Entry], words: Words, view: Any) -> str:
        if words[-1].endswith("?"):
            return "A question is not an order. If you mean it, drop the question mark."
        words = (words[0].removesuffix(":"), *words[1:])
        if self._runs_on(entries, words, view):
            return "This is more than one order. Give each a line of its own."
        faults = [entry.pattern.best_fault(words, view) for entry in entries]
        rank, fault = max(faults, key=lambda found: found[0])
        if fault.sureness > 1:
            return fault.message
        nearest = [entry for entry, found in zip(entries, faults, strict=True) if found[0] == rank]
        usage = "Write it as: " + "  or  ".join(entry.pattern.usage for entry in nearest[:4])
        return f"{fault.message} {usage}" if fault.sureness else usage

    def _runs_on(self, entries: list[_Entry], words: Words, view: Any) -> bool:
        small = [word.lower() for word in words]
        second = next((at for at in range(2, len(words) - 1) if small[at] in self._by_verb), 0)
        while second and small[second - 1] in (",", "and", "then"):
            second -= 1
        return second > 1 and any(entry.pattern.read(words[:second], view) for entry in entries)

    def _near_miss(self, words: Words, small: list[str], view: Any) -> str | None:
        word = small[0]
        if word in self.hints:
            return self.hints[word]
        if len(word) < 3 or len(words) < 2:
            return None
        slips = 1 if len(word) < 8 else 2
        for verb, _, _ in process.extract(word, self.verbs, scorer=OSA.distance, score_cutoff=slips):
            # "Love, Ann" is no slip for MOVE: a short word or a new first letter counts only if the rest fits.
            rest_fits = any(e.pattern.read((verb, *words[1:]), view) for e in self._by_verb[verb])
            if rest_fits or (len(word) > 4 and verb[0] == word[0]) or sorted(word) == sorted(verb):
                return f'There is no order "{words[0]}". Did you mean {verb.upper()}?'
        return None
