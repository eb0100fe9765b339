"""How nearly a typed word is a known one: cut short, without its vowels, with another ending, or with a slip."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from rapidfuzz.distance import OSA, JaroWinkler, Prefix

from engine.guessing.words import IRREGULAR
from engine.names import singular

_VOWELS = frozenset("aeiou")


def stems(word: str) -> set[str]:
    """What it may be a form of. Most of them are no words, and match nothing."""
    found = {word, singular(word), word.removeprefix("re") if word[5:] else word, IRREGULAR.get(word, word)}
    for ending in ("ing", "ed", "es"):
        if len(stem := word.removesuffix(ending)) in range(2, len(word)):
            found |= {stem, stem + "e", stem[:-1] if stem[-1] == stem[-2] else stem}
    return found


def _likeness(typed: str, known: str) -> float:
    shared, length = Prefix.similarity(typed, known), len(typed)
    if shared == length > 2 or shared > 6:
        return 0.8
    letters = iter(known)
    if length > 1 and _VOWELS.isdisjoint(typed[1:]) and shared and all(letter in letters for letter in typed):
        return 0.75
    slips = OSA.distance(typed.replace("ph", "f"), known.replace("ph", "f"), score_cutoff=3) or 1
    if slips == 1 and max(length, len(known)) > 3:
        return 0.7 if length > 4 else 0.6
    if slips == 1 and shared and length == len(known) == 3:
        return 0.5
    has_its_stem = shared > 5 or (shared > 3 and shared >= len(known) - 1)
    is_akin = has_its_stem or (shared > 0 and slips <= min(length, len(known), 9) // 3)
    return 0.6 if is_akin and length > 3 else 0


def resembles(typed: str, expected: str) -> bool:
    """Enough for the next word of a name that has begun."""
    return len(typed) > 3 and JaroWinkler.similarity(typed, expected) > 0.8


class Spellings:
    def __init__(self, known: Iterable[str]) -> None:
        self.known = frozenset(known)
        self._by_letter: dict[str, list[str]] = defaultdict(list)
        for word in sorted(self.known):
            for letter in {word[0], word[1:3]}:  # so that a wrong first letter is found too
                self._by_letter[letter].append(word)
        self.near = lru_cache(maxsize=2048)(self._near)

    def _near(self, typed: str) -> dict[str, float]:
        """The known words that it may be, each with a likeness under 1."""
        others = (*self._by_letter.get(typed[0], ()), *self._by_letter.get(typed[1:3], ()))
        short = typed.removesuffix("s") or typed  # as in "vets" and "flts"
        found = {known: max(_likeness(typed, known), _likeness(short, known)) for known in others}
        return {known: likeness for known, likeness in found.items() if likeness}
