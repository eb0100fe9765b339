"""The blanks in an order's form: each reads a run of words as a value and its canonical spelling."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeAlias

from engine.english import NUMBER_WORDS
from engine.names import Names, either, names_of

Words: TypeAlias = tuple[str, ...]  # as typed; a comma is a word of its own
Reading: TypeAlias = tuple[Any, str]

_WORD = re.compile(r"[^\s,]+|,")
_NUMBER = re.compile(r"[-+]?\d[\d.]*x?|x\d+", re.ASCII | re.IGNORECASE)
_NUMERALS = {str(n): n for n in range(100)}


class Fault(NamedTuple):
    """Why words do not fill a slot. Of several, the player hears the surest."""

    sureness: int  # 0: no idea what was meant; 1: unknown name; 2: near miss or ambiguous; 3: plainly this slot
    message: str
    misspelt: bool = False  # the message names what was probably meant


def words_of(text: str) -> Words:
    return tuple(_WORD.findall(text))


def phrase(words: Words) -> str:
    return " ".join(words).replace(" ,", ",")


class Slot(ABC):
    widest = 1000  # the most words it can take
    outline = ""  # a regular expression that its spellings fit, where that helps to cut a line up
    noun = ""  # what it holds. Players may add the word: "the planet Mox", "2 nukes"

    def __init_subclass__(cls) -> None:
        # A slot that reads in its own way must not inherit its parent's short cut.
        if "read" in vars(cls) and "read_back" not in vars(cls):
            cls.read_back = Slot.read_back  # type: ignore[method-assign]

    @abstractmethod
    def read(self, words: Words, view: Any) -> Reading | None:
        """The value and its spelling, which must read back as the same value; or None."""

    @abstractmethod
    def fault(self, words: Words, view: Any) -> Fault:
        """Asked only after `read` gave None."""

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        """The words that it takes besides numbers, if it can say. Lines with other words are then passed over fast."""
        return None

    def read_back(self, spelling: str, view: Any) -> Any:
        """The value that `read` spells just so. A quicker override may give None for some, which `read` then gets."""
        words = words_of(spelling)
        reading = self.read(words, view) if words else None
        return reading[0] if reading and reading[1] == spelling else None


class Number(Slot):
    widest = 1
    outline = r"\d+"

    def __init__(self, least: int = 1, most: int = 999, noun: str = "") -> None:
        self.least = least
        self.most = most
        self.noun = noun

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [names_of((self.noun,))] if self.noun else []

    def read(self, words: Words, view: Any) -> Reading | None:
        if len(words) != 1:
            return None
        word = words[0].lower()
        value = NUMBER_WORDS.get(word)
        if value is None and len(word) < 12 and "." not in word and _NUMBER.fullmatch(word):
            value = int(word.strip("x"))
        return (value, str(value)) if value is not None and self.least <= value <= self.most else None

    def read_back(self, spelling: str, view: Any) -> int | None:
        value = _NUMERALS.get(spelling)
        return value if value is not None and self.least <= value <= self.most else None

    def fault(self, words: Words, view: Any) -> Fault:
        plain = len(words) == 1 and (_NUMBER.fullmatch(words[0]) or words[0].lower() in NUMBER_WORDS)
        return Fault(3 if plain else 0, f'"{phrase(words)}" must be a whole number from {self.least} to {self.most}.')


class Name(Slot):
    """One of some names: fixed ones, or a function from the view to those that the seat knows.

    `acts` means that they are the seat's own and can be told what to do, so they may stand before a verb.
    """

    widest = 8
    acts = False

    def __init__(self, noun: str, names: Names | Callable[[Any], Names | Iterable[str]], acts: bool = False) -> None:
        self.noun = noun
        self.acts = acts
        self._names = names

    def names(self, view: Any) -> Names:
        if isinstance(self._names, Names):
            return self._names
        names = self._names(view)
        return names if isinstance(names, Names) else names_of(tuple(names))

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [self.names(view), names_of(tuple(self.noun.split()[:1]))]

    def read(self, words: Words, view: Any) -> Reading | None:
        name = self.names(view).find(" ".join(words))
        return None if name is None else (name, name)

    def read_back(self, spelling: str, view: Any) -> str | None:
        names = self._names if isinstance(self._names, Names) else self._names(view)
        return spelling if spelling in (names.canonical if isinstance(names, Names) else names) else None

    def fault(self, words: Words, view: Any) -> Fault:
        names, text = self.names(view), phrase(words)
        misspelt = not names.matches(text) and bool(names.suggest(text))
        return Fault(2 if misspelt or names.matches(text) else 1, names.explain(text, self.noun), misspelt)


class Choice(Slot):
    """One of a few keywords. Its value is the keyword in capitals."""

    widest = 1

    def __init__(self, *keywords: str) -> None:
        self.keywords = keywords
        self.outline = "|".join(map(re.escape, keywords))

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [names_of(self.keywords)]

    def read(self, words: Words, view: Any) -> Reading | None:
        word = words[0].upper()
        return (word, word) if len(words) == 1 and word in self.keywords else None

    def fault(self, words: Words, view: Any) -> Fault:
        sureness = 2 if names_of(self.keywords).suggest(phrase(words)) else 0
        return Fault(sureness, f'Write {either(self.keywords)} in place of "{phrase(words)}".')


class Text(Slot):
    """Free words, such as the name of a new character."""

    def __init__(self, longest: int = 60) -> None:
        self.longest = longest

    def read(self, words: Words, view: Any) -> Reading | None:
        text = phrase(words)
        return (text, text) if len(text) <= self.longest else None

    def fault(self, words: Words, view: Any) -> Fault:
        return Fault(2, f"That is too long; keep it within {self.longest} characters.")


class Counted(Slot):
    """So many of something, "[n] name", read as `make(n, value)`; one, if no number is given."""

    def __init__(self, item: Name, make: Callable[[int, Any], Any], most: int = 99) -> None:
        self.item = item
        self.make = make
        self.number = Number(1, most)
        self.widest = item.widest + 1

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return self.item.vocabulary(view)

    def spell(self, count: int, value: Any, spelling: str) -> str:
        return f"{count} {spelling}"

    def read(self, words: Words, view: Any) -> Reading | None:
        count = self.number.read(words[:1], view) if len(words) > 1 else None
        item = self.item.read(words[1:] if count else words, view)
        n = count[0] if count else 1
        return item and (self.make(n, item[0]), self.spell(n, *item))

    def read_back(self, spelling: str, view: Any) -> Any:
        digits, _, name = spelling.partition(" ")
        count, value = self.number.read_back(digits, view), self.item.read_back(name, view)
        if count and value is not None and self.spell(count, value, name) == spelling:
            return self.make(count, value)
        return super().read_back(spelling, view)

    def fault(self, words: Words, view: Any) -> Fault:
        if len(words) > 1 and self.number.read(words[:1], view):
            return self.item.fault(words[1:], view)
        number = self.number.fault(words[:1], view)
        if number.sureness and len(words) == 1:
            return Fault(3, f'Say what kind of {self.item.noun} after "{words[0]}".')
        return number if number.sureness else self.item.fault(words, view)


class Several(Slot):
    """A list parted by commas or "and". Its value is a tuple."""

    def __init__(self, item: Slot, most: int = 60) -> None:
        self.item = item
        self.most = most

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return self.item.vocabulary(view)

    def _parts(self, words: Words, view: Any) -> list[Words]:
        parts: list[Words] = []
        for part in _split(words, ","):
            # "and" may belong to a name, so it parts only what cannot be read whole.
            if ("and" in part or "AND" in part or "And" in part) and self.item.read(part, view) is None:
                parts += _split(part[1:] if parts and part[0].lower() == "and" else part, "and")
            else:
                parts.append(part)
        return parts

    def read(self, words: Words, view: Any) -> Reading | None:
        values: list[Any] = []
        spellings = []
        for part in self._parts(words, view):
            reading = self.item.read(part, view) if part and len(values) < self.most else None
            if reading is None:
                return None
            values.append(reading[0])
            spellings.append(reading[1])
        return tuple(values), ", ".join(spellings)

    def read_back(self, spelling: str, view: Any) -> tuple[Any, ...] | None:
        values = []
        for part in spelling.split(", "):
            value = self.item.read_back(part, view)
            if value is None:
                return None
            values.append(value)
        return tuple(values) if len(values) <= self.most else None

    def fault(self, words: Words, view: Any) -> Fault:
        for part in self._parts(words, view):
            if not part:
                return Fault(2, "The list has a gap, or was cut short. Finish it, or drop the spare comma.")
            if self.item.read(part, view) is None:
                for cut in range(1, min(len(part), 8)):
                    if self.item.read(part[:cut], view) and self.item.read(part[cut:], view):
                        return Fault(3, f'Put a comma after "{phrase(part[:cut])}".')
                return self.item.fault(part, view)
        return Fault(3, f"The list is too long; name {self.most} at most.")


def _split(words: Words, separator: str) -> list[Words]:
    parts, start = [], 0
    for place, word in enumerate(words):
        if word.lower() == separator:
            parts.append(words[start:place])
            start = place + 1
    return [*parts, words[start:]]


def vocabulary_of(slots: Iterable[Slot], view: Any) -> Sequence[Names] | None:
    found = [slot.vocabulary(view) for slot in slots]
    return None if None in found else [names for some in found for names in some or ()]


class OneOf(Slot):
    """The first of several slots that reads the words."""

    def __init__(self, *slots: Slot) -> None:
        self.slots = slots
        self.widest = max(slot.widest for slot in slots)

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return vocabulary_of(self.slots, view)

    def read(self, words: Words, view: Any) -> Reading | None:
        for slot in self.slots:
            if reading := slot.read(words, view):
                return reading
        return None

    def read_back(self, spelling: str, view: Any) -> Any:
        for slot in self.slots:
            if (value := slot.read_back(spelling, view)) is not None:
                return value
        return None

    def fault(self, words: Words, view: Any) -> Fault:
        return max((slot.fault(words, view) for slot in self.slots), key=lambda fault: fault.sureness)
