"""A line that starts with an order's verb and gave no order: whether it is a fault, or only English."""

import re

from engine import english
from engine.forms import Problem
from engine.lines import Line
from engine.names import is_plural
from engine.reading.reader import MOST_WORDS, Reader, is_number
from engine.reading.tokens import REMARK, tokens
from engine.slots import Words


def conditional(line: Line) -> Problem:
    return Problem(line.number, line.text, "An order has no condition, denial or doubt.", kind="conditional")


def diagnose(reader: Reader, line: Line, strict: Problem) -> Problem | None:
    """`strict` is what the grammar made of the line in its forms' own order."""
    words = tokens(REMARK.sub(" ", line.text).strip())
    if not words or len(words) > MOST_WORDS or words[0] in (":", "|", "!") or "|" in words:
        return strict
    small, verbs = [word.lower() for word in words], reader.lexicon.verbs
    unknown = list(dict.fromkeys(word for word in words if not reader.knows(word.lower())))
    names = [word for word in small if reader.is_name(word) and word not in verbs]
    if any(word.endswith("ed") and {word[:-1], word[:-2]} & verbs for word in small[1:]):
        return strict if small[0] in verbs and is_number(words[1]) else None  # the past
    if english.is_not_meant(_without_names(reader, line.text)):
        if small[0] not in verbs or not (names or _is_meant(reader, words, unknown)):
            return None
        is_a_keyword = any(english.is_not_meant(word) and word.upper() in strict.message.split() for word in small)
        return strict if "?" in small or strict.misspelt or is_a_keyword else conditional(line)
    has_verb = not verbs.isdisjoint(small)
    if not has_verb and not unknown:
        return None if "of" in small else strict
    if not reader.is_name(small[0]) and (names or (len(words) < 4 and is_plural(words[-1]) and words[-1].islower())):
        return strict
    if strict.misspelt and len(words) == 2 and small[0] in verbs and not line.text.istitle():
        return strict
    is_about_someone = reader.is_name(small[0]) and not has_verb and ("will" in small or len(names) < 2 < len(words))
    return strict if _is_meant(reader, words, unknown) and not is_about_someone else None


def _without_names(reader: Reader, text: str) -> str:
    """So that a planet called Hope is no wish."""
    return re.sub(r" ([A-Z][a-z]+)\b(?!')", lambda word: "" if reader.is_name(word[1].lower()) else word[0], text)


def _is_meant(reader: Reader, words: Words, unknown: list[str]) -> bool:
    """Whether it is more than English that happens to start with a verb, as "Lead Engineer" does."""
    if len(words) == 1 or (words[0].isupper() and len(words[0]) > 2) or is_number(words[1]):
        return True
    small = [word.lower() for word in words]
    named = sum(is_number(word) or reader.is_name(word) for word in small if word not in reader.lexicon.by_verb)
    if not named and small[1] in english.PARTICLES:
        return False
    if words[0].islower() and words[1:] == tuple(unknown) and all(map(str.istitle, unknown)):
        return True  # a verb and a strange name; a job's title would have a capital on both
    near = sum(any(names.is_near(word) for names in reader.vocabulary) for word in unknown)
    return not unknown or named + 2 * near >= len(unknown)
