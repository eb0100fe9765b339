"""The words that speak for each form: its keywords, their synonyms, and the rarer words of its own help."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

from engine import english
from engine.guessing import words
from engine.guessing.likeness import Spellings, stems
from engine.guessing.spotting import FIRM, Word
from engine.names import plain_words, singular
from engine.reading.frames import Frame, Part
from engine.reading.reader import Lexicon
from engine.slots import Choice

OWN, SYNONYM, PLAIN, NEAR, TOPIC, HINT = 4.0, 3.2, 2.5, 2.4, 2.0, 1.5  # from PLAIN up, a word is plainly that verb


class Cue(NamedTuple):
    at: int  # among the line's words
    strength: float


def _of_keyword(part: Part) -> Iterator[tuple[str, float]]:
    """A phrase is there whole, and each of its words as a hint."""
    for phrase, is_a_synonym in part.spellings.items():
        if phrase[1:]:
            yield " ".join(phrase), SYNONYM
            yield from ((singular(word), HINT) for word in phrase if word not in words.COMMON)
        else:
            is_vague = not words.VAGUE.isdisjoint(stems(phrase[0])) and phrase[0].upper() != part.keyword
            yield singular(phrase[0]), HINT if is_a_synonym else PLAIN
            yield phrase[0], HINT if is_vague else SYNONYM if is_a_synonym else OWN
    yield from ((word, HINT if word in words.VAGUE else NEAR) for word in words.NEAR.get(part.keyword, "").split())
    if part.keyword == "CANCEL":
        yield from ((word, TOPIC) for word in ("standing", "order", "instruction"))


def _topics(frame: Frame) -> set[str]:
    """The words of its help. One help covers all that an actor can do, so it tells none of that apart."""
    found = plain_words("".join(c if c.isalpha() else " " for c in frame.form.help * (not frame.has_actor)))
    return {singular(word) for word in found if word not in words.COMMON and len(word) > 2}


class Cues:
    def __init__(self, lexicon: Lexicon) -> None:
        shapes = {
            (id(frame.form), *(part[:2] + part[3:] for part in frame.parts if part.kind != "title")): frame
            for frame in reversed(lexicon.frames)
        }
        self.frames = list(shapes.values())[::-1]
        fields = defaultdict(list)
        for frame in self.frames:
            fields[id(frame.form), frame.verb.keyword].append({part.name for part in frame.parts})
        self.optional = {
            (*key, name) for key, each in fields.items() for name in set.union(*each) - set.intersection(*each)
        }
        self.keywords: dict[str, dict[str, float]] = defaultdict(dict)  # a word, what it may stand for, and how surely
        keywords = {
            (part.kind, part.keyword, *part.spellings): part
            for frame in self.frames
            for part in frame.parts
            if part.kind in ("verb", "word")
        }
        for part in keywords.values():
            for word, strength in _of_keyword(part):
                meanings = self.keywords[word]
                meanings[part.keyword] = max(strength, meanings.get(part.keyword, 0))
        self.listed = listed = {frame.verb.keyword for frame in self.frames if frame.form.is_listed}
        self.verbs = {
            word
            for word, meanings in self.keywords.items()
            if any(strength >= PLAIN and keyword in listed for keyword, strength in meanings.items())
        }
        self._spellings = Spellings(
            word
            for word, meanings in self.keywords.items()
            if " " not in word and not word.endswith("ing") and max(meanings.values()) >= NEAR
        )
        topics = {id(frame.form): _topics(frame) - self.verbs for frame in self.frames}
        shared = Counter(word for some in topics.values() for word in some)
        self._topics: dict[str, dict[int, float]] = defaultdict(dict)
        for form, some in topics.items():
            for word in some:
                self._topics[word][form] = TOPIC / shared[word] ** 0.5
        self.nouns = {part.name for frame in self.frames for part in frame.parts}
        self.settings = _settings(self.frames, lexicon.synonyms)

    def _meanings(self, line: list[Word], at: int) -> dict[str | int, float]:
        word = line[at]
        found: dict[str | int, float] = {}
        forms, thing = stems(word.small), word.thing
        rest = [other.small for other in line[at + 1 : at + 4] if other.small not in words.REFERRING]
        tails = ["", *(" " + " ".join(rest[:length]) for length in range(1, len(rest) + 1))]
        known = [(form + tail, 1.0) for form in forms for tail in tails if form + tail in self.keywords]
        if not (known or word.small in words.COMMON or (thing and thing.sureness > FIRM) or len(word.small) < 2):
            known = list(self._spellings.near(word.small.removesuffix("ing") or word.small).items())
        for spelling, likeness in known if not thing or thing.end - thing.start == 1 or thing.name.isupper() else ():
            for keyword, strength in self.keywords[spelling].items():
                found[keyword] = max(strength * likeness, found.get(keyword, 0))
        return found | {form: strength for stem in forms for form, strength in self._topics.get(stem, {}).items()}

    def find(self, line: list[Word]) -> dict[str | int, list[Cue]]:
        """By keyword, or by the id of the form whose help has the word."""
        found = defaultdict(list)
        for at in range(len(line)):
            for meaning, strength in self._meanings(line, at).items():
                if meaning == "ALL" and _counts_a_thing(line, at):
                    continue
                found[meaning].append(Cue(at, strength))
        return found


def _counts_a_thing(line: list[Word], at: int) -> bool:
    """As in "all of my ships" and "the ships all go", where it does not mean everything."""
    after = next((word for word in line[at + 1 :] if word.small not in words.DETERMINERS), line[at])
    before = [word for word in line[max(at - 2, 0) : at] if word.small not in words.ASKING]
    things = (word.thing for word in (after, *before[-1:]) if word is not line[at])
    return line[at].small in ("all", "every") and any(
        it and not it.role and (not it.names or (it.sureness >= FIRM and not it.name.isupper())) for it in things
    )


def _settings(frames: Iterable[Frame], synonyms: Mapping[str, str]) -> dict[str, list[str]]:
    """Phrases for the keywords that are one of a choice."""
    choices = (part.slot for frame in frames for part in frame.parts if isinstance(part.slot, Choice))
    found = defaultdict(list)
    for keyword in sorted({*(keyword for slot in choices for keyword in slot.keywords), *words.SETTINGS}):
        for phrase in english.phrases(f"{synonyms.get(keyword, '')}, {words.SETTINGS.get(keyword, '')}"):
            found[" ".join(phrase)].append(keyword)
    return found | {word: list(words.DENIALS) for word in words.NEGATIONS}


cues_of = lru_cache(maxsize=64)(Cues)
