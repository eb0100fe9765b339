"""What a run of words says for one field, before the position is asked."""

from collections.abc import Collection, Mapping
from typing import Any, Literal, NamedTuple

from engine import english
from engine.names import is_plural
from engine.reading.frames import Part
from engine.slots import Choice, Counted, Name, Number, OneOf, Several, Slot, Words, phrase

_COUNT = Number(0, 9999)
_TAGS = frozenset({"unit", "units", "card", "cards", "order", "orders"})


class Mention(NamedTuple):
    names: tuple[str, ...]  # as the slot spells it; several if the words could be any of them
    typed: str = ""
    is_thing: bool = False  # it is spelt with a count
    quantity: int | Literal["all", "both", "the"] | None = None
    number: Literal["one", "many", "unclear"] = "one"  # by the grammar of its last word
    is_every: bool = False  # "all my nobles": each of the names is meant


class Mentions:
    def __init__(
        self, view: Any, nicknames: Mapping[str, str], synonyms: Mapping[str, str], rivals: Collection[str]
    ) -> None:
        self.view, self.nicknames, self.synonyms, self.rivals = view, nicknames, synonyms, rivals
        self._known: dict[tuple[Slot, bool, bool, Words], tuple[Mention, ...] | None] = {}

    def read(self, part: Part, words: Words, may_list: bool) -> tuple[Mention, ...] | None:
        assert part.slot
        slot = part.slot.item if isinstance(part.slot, Several) else part.slot
        is_list = slot is not part.slot
        if is_list and isinstance(slot, Name):  # a ranking: "Nukes then House Troops"
            words = tuple("and" if word.lower() == "then" else word for word in words)
        may_list |= is_list
        found, first = self._list(slot, part.counted, may_list, words), words[0].lower()
        if found is None and may_list and words[1:] and first in ("both", "all"):
            found = self._list(slot, part.counted, True, words[1:]) or ()
            is_a_kind = is_list and isinstance(slot, Name) and is_plural(words[-1].lower())  # "all threats"
            return found if (len(found) == 2 if first == "both" else is_a_kind) else None
        return found

    def _list(self, slot: Slot, counted: bool, may_list: bool, words: Words) -> tuple[Mention, ...] | None:
        key = slot, counted, may_list, words
        if key not in self._known:
            # "and" may belong to a name, so it parts only what cannot be read whole.
            one = self._one(slot, counted, words)
            self._known[key] = (one,) if one else self._parted(slot, counted, words) if may_list else None
        return self._known[key]

    def _parted(self, slot: Slot, counted: bool, words: Words) -> tuple[Mention, ...] | None:
        for cut in range(len(words) - 2, 0, -1):
            if words[cut].lower() in (",", "and", "plus") and (first := self._list(slot, counted, False, words[:cut])):
                rest = words[cut + 1 :]
                rest = rest[1:] if rest[0].lower() in ("and", "then") and rest[1:] else rest
                if others := self._list(slot, counted, True, rest):
                    return first + others
        return None

    def _one(self, slot: Slot, counted: bool, words: Words) -> Mention | None:
        if isinstance(slot, OneOf):
            return next(filter(None, (self._one(inner, counted, words) for inner in slot.slots)), None)
        if isinstance(slot, Counted):
            return self._thing(slot.item, words)
        if counted and isinstance(slot, Name):
            return self._thing(slot, words)
        if isinstance(slot, Choice):
            return self._choice(slot, words)
        return self._every(slot, words) or self._plain(slot, words)

    def _spelling(self, slot: Slot, words: Words) -> str | None:
        if not words or (isinstance(slot, Name) and all(word.lower() in english.FUNCTION_WORDS for word in words)):
            return None
        reading = slot.read(words, self.view)
        return reading[1] if reading else None

    def _plain(self, slot: Slot, words: Words) -> Mention | None:
        """Perhaps with an article, or with its kind: "the planet Mox", "my Famine card"."""
        bare = words[1:] if words[0].lower() in english.DEFINITE | english.INDEFINITE else words
        kinds = {word + ending for word in slot.noun.lower().split()[:1] for ending in ("", "s")} | _TAGS
        tries = [words, bare]
        tries += [bare[1:]] if bare and bare[0].lower() in kinds | english.TITLES else []
        tries += [bare[:-1]] if bare and bare[-1].lower() in kinds else []
        if nickname := self.nicknames.get(phrase(bare).lower()):
            tries.append(tuple(nickname.split()))
        if isinstance(slot, Number) and words[0].lower() in english.INDEFINITE and bare[-1:] and bare[-1] in kinds:
            tries.append(("1",))
        spelling = next((found for attempt in tries if (found := self._spelling(slot, attempt)) is not None), None)
        return None if spelling is None else Mention((spelling,), phrase(words))

    def _every(self, slot: Slot, words: Words) -> Mention | None:
        *before, last = (word.lower() for word in words)
        if not (isinstance(slot, Name) and slot.acts and last.removesuffix("s") == slot.noun.split()[0]):
            return None
        names = slot.names(self.view).names
        uncounted = {word for word in before if (_COUNT.read((word,), None) or [0])[0] != len(names)}
        if uncounted - {"all", "both", "of", "every", "each", *english.DEFINITE} or not names:
            return None
        is_all = last.endswith("s") or bool(before and (before[0] in ("every", "each") or len(names) == 1))
        fits = is_all and ("both" not in before or len(names) == 2)
        return Mention(names, phrase(words), is_every=True) if fits else None

    def _choice(self, slot: Choice, words: Words) -> Mention | None:
        words = words[1:] if words[0].lower() == "all" and words[-1].lower() == "orders" else words
        small = tuple(word.lower() for word in words if word.lower() not in english.DEFINITE | _TAGS)
        for keyword in slot.keywords:
            singular = keyword.lower().removesuffix("s")
            spellings = [(singular,), (singular + "s",), *english.phrases(self.synonyms.get(keyword, ""))]
            if small in spellings:
                return Mention((keyword,), phrase(words))
        return None

    def _thing(self, slot: Name, typed: Words) -> Mention | None:
        count, words = _counted(typed)
        is_tagged = len(words) > 1 and words[-1].lower() in _TAGS and not self._spelling(slot, words)
        words = words[:-1] if is_tagged else words
        if not words or all(word.lower() in english.FUNCTION_WORDS for word in words):
            return None
        known, spelling = slot.names(self.view), self._spelling(slot, words)
        names = (spelling,) if spelling else tuple(known.matches(" ".join(words)))
        last = words[-1].lower()
        is_many = is_plural(last) or last in english.COLLECTIVES or typed[-1].lower() in ("units", "cards")
        number: Literal["one", "many", "unclear"] = "many" if is_many else "one" if known.has_word(last) else "unclear"
        return Mention(names, phrase(words), True, count, number) if names else None


def _counted(words: Words) -> tuple[int | Literal["all", "both", "the"] | None, Words]:
    """The count, and the words without it: "2 of my ships", "all the ships", "the 2 ships", "ships x2"."""
    count: int | Literal["all", "both", "the"] | None = None
    if len(words) > 1 and words[-1][0] in "xX" and (number := _COUNT.read(words[-1:], None)):
        count, words = number[0], words[:-1]
    while len(words) > 1:
        word, number = words[0].lower(), _COUNT.read(words[:1], None)
        if (number or word in english.INDEFINITE) and not isinstance(count, int):
            count = number[0] if number else 1
        elif word in ("all", "every", "both") and count is None:
            count = "both" if word == "both" else "all"
        elif word in english.DEFINITE:
            count = "the" if count is None else count
        elif not (word == "of" or (word in _TAGS and words[1].lower() == "of")) or count is None:
            break
        words = words[1:]
    return count, words
