"""Finding the name that a player meant, without ever guessing at a misspelling."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from string import ascii_letters, digits

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine.english import FUNCTION_WORDS

SHORTEST_PREFIX = 3
_LONGEST_SHORT_FORM = 6
_FILLERS = frozenset({"the", "of", "and"})
_SEPARATORS = re.compile(r"[\s\-_()]+")


def singular(word: str) -> str:
    """Not English, but the same for a word and its plural."""
    if len(word) <= 3:
        return word
    if word.endswith("ies"):
        return word[:-3] + "y"
    if word.endswith(("lves", "rves")) and not word.endswith("serves"):
        return word[:-3] + "f"
    if word.endswith("men"):
        return word[:-3] + "man"
    if word.endswith(("sses", "xes", "ches", "shes")):
        return word[:-2]
    if word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if word.endswith("s") and not word.endswith("ss") else word


def is_plural(word: str) -> bool:
    return word.endswith(("s", "men")) and not word.endswith(("ss", "us"))


def plain_words(text: str) -> list[str]:
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return [word for word in _SEPARATORS.split(text.casefold().replace("'", "")) if word]


def _key(words: Iterable[str]) -> str:
    return "".join(map(singular, words))


@lru_cache(maxsize=4096)
def _keys(text: str) -> tuple[str, str]:
    """What to look up: the text as a whole name, and as the start of one."""
    words = plain_words(text)
    return _key(words), _key(words[:-1]) + "".join(words[-1:])


def either(names: Sequence[str], word: str = "or") -> str:
    """A list in words: "a, b or c"."""
    return f"{', '.join(names[:-1])} {word} {names[-1]}" if len(names) > 1 else "".join(names)


class Names:
    """Canonical names, found by any case, plural, alias, unique run of words or unique prefix of three letters.

    Failing those, by a short form: "vets" for Psychic Veterans, or "HT" for House Troops.
    """

    def __init__(self, names: Iterable[str], aliases: Mapping[str, str] | None = None) -> None:
        self.names = tuple(dict.fromkeys(names))
        self.canonical = frozenset(self.names)
        self.spellings = dict(aliases or {}) | {name: name for name in self.names}
        self._exact = {spelling.lower(): name for spelling, name in self.spellings.items()}

    @cached_property
    def _tiers(self) -> tuple[dict[str, list[str]], ...]:
        """Whole names, runs of words, prefixes of names, prefixes of runs. An earlier tier hides the later ones."""
        tiers: tuple[dict[str, list[str]], ...] = ({}, {}, {}, {})

        def add(tier: int, key: str, name: str) -> None:
            if name not in tiers[tier].setdefault(key, []):
                tiers[tier][key].append(name)

        for spelling, name in self.spellings.items():
            words = plain_words(spelling)
            add(0, _key(words), name)
            for start in range(len(words)):
                for end in range(start + 1, len(words) + 1):
                    if set(words[start:end]) <= _FILLERS:
                        continue
                    add(1, _key(words[start:end]), name)
                    stem, last = _key(words[start : end - 1]), words[end - 1]
                    for length in range(max(1, SHORTEST_PREFIX - len(stem)), len(last) + 1):
                        add(3 if start else 2, stem + last[:length], name)
            for first, second in pairwise(words):
                # "merc captain". With only a letter or two gone, it would be a misspelling.
                for length in range(SHORTEST_PREFIX, min(len(first) - 2, _LONGEST_SHORT_FORM)):
                    add(1, _key([first[:length], second]), name)
        return tiers

    def matches(self, text: str) -> Sequence[str]:
        """One name if the text is clear, several if it is ambiguous, none if it is unknown."""
        if name := self._exact.get(text.lower()):
            return (name,)
        if text[:1] in self._start_no_word:
            return ()
        return _loose_matches(self, text) if len(text) < 40 else self._loosely(text)

    @cached_property
    def _start_no_word(self) -> frozenset[str]:
        """Letters and digits, by which most words are told at once from a few names. Any name may follow "the"."""
        firsts = {word[0] for word in (*self.words, "the")}
        return frozenset(c for c in ascii_letters + digits if c.lower() not in firsts)

    def _loosely(self, text: str) -> Sequence[str]:
        whole, runs, prefixes, run_prefixes = self._tiers
        key, prefix = _keys(text)
        if text[:4].lower() == "the " and key not in whole:
            key, prefix = _keys(text[4:])
        found = whole.get(key) or runs.get(key) or prefixes.get(prefix) or run_prefixes.get(prefix)
        return found or self._shortened(prefix, len(text.split()[-1]) if prefix else 0)

    @cached_property
    def _initials(self) -> dict[str, list[str]]:
        initials: dict[str, list[str]] = {}
        for name in self.names:
            letters = "".join(word[0] for word in plain_words(name) if word not in _FILLERS)
            if len(letters) > 1 and letters not in FUNCTION_WORDS:
                initials.setdefault(letters, []).append(name)
        return initials

    def _shortened(self, text: str, last_word: int) -> Sequence[str]:
        if text in self._initials or not text.endswith("s") or text[:-1] in self.words:
            return self._initials.get(text, ())
        _, _, prefixes, run_prefixes = self._tiers
        begun = (
            (prefixes.get(text[:-1]) or run_prefixes.get(text[:-1]) or ()) if last_word <= _LONGEST_SHORT_FORM else ()
        )
        return self._initials.get(text[:-1]) or [name for name in begun if is_plural(name) or " " in name]

    @cached_property
    def words(self) -> frozenset[str]:
        """Of all its names and aliases, in small letters."""
        return frozenset(word for spelling in self.spellings for word in plain_words(spelling))

    def has_word(self, word: str) -> bool:
        """Whether it is a whole word of some name, give or take a plural. Initials are not."""
        return _key(plain_words(word)) in self._tiers[1] and word.lower() not in self._initials

    def is_near(self, word: str) -> bool:
        """Whether it is a slip of the finger away from a word of some name."""
        slips = 1 if len(word) < 8 else 2
        return len(word) > 2 and bool(
            process.extractOne(word.lower(), self.words, scorer=OSA.distance, score_cutoff=slips)
        )

    def is_whole(self, text: str) -> bool:
        """Whether the text is one of the names in full, give or take case, accents and a plural."""
        return _key(plain_words(text)) in self._tiers[0]

    def find(self, text: str) -> str | None:
        found = self.matches(text)
        return found[0] if len(found) == 1 else None

    def suggest(self, text: str) -> list[str]:
        """The names nearest to a misspelling."""
        runs = self._tiers[1]
        near = process.extract(_key(plain_words(text)), list(runs), scorer=OSA.normalized_similarity, score_cutoff=0.6)
        best = [name for key, score, _ in near if score == near[0][1] for name in runs[key]]
        return list(dict.fromkeys(best))[:3]

    def explain(self, text: str, noun: str) -> str:
        """Why `find` found nothing, with the remedy."""
        if choices := self.matches(text):
            return f'"{text}" could be {either(choices)}. Write more of the name.'
        if near := self.suggest(text):
            return f'There is no {noun} "{text}". Did you mean {either(near)}?'
        if not self.names:
            return f'There is no {noun} "{text}", nor any other to choose.'
        if len(self.names) <= 10:
            return f'There is no {noun} "{text}". Choose {either(self.names)}.'
        return f'There is no {noun} "{text}". Check the name in your report.'


@lru_cache(maxsize=512)
def names_of(names: tuple[str, ...]) -> Names:
    """Names that change from view to view, indexed once."""
    return Names(names)


_loose_matches = lru_cache(maxsize=20_000)(Names._loosely)  # a turn's reports ask about the same few words
