"""A line that gave no order: whether it is chat or a fault, and if a fault, what would mend it."""

import re
from collections.abc import Callable
from contextlib import suppress
from itertools import product
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from engine import english
from engine.forms import Order, OrderError, Problem
from engine.lines import Line
from engine.names import either, is_plural
from engine.reading.reader import MOST_WORDS, Reader, is_number
from engine.reading.tokens import REMARK, tokens
from engine.slots import Words

_MOST_SLIPS = 3
_CONDITIONAL = "Orders cannot have a condition, a denial or a doubt in them. Write only what is to be done."
_NO_FIT = "These words do not fit together as an order. "
_REMARK_MAY_COUNT = "The words in brackets may change the order. Make them part of it, or leave them out."
_POLITE_QUESTION = re.compile(r"(?i)(?:please )?(?:can|could|would|will) you .*\?")
_OFFERED = re.compile(r"Did you mean (.+)\?")


def _attempt(read: Callable[[], list[Order[Any]]]) -> str:
    with suppress(OrderError):
        return "\n".join(order.text for order in read())
    return ""


def _nearest(reader: Reader, word: str) -> list[str]:
    known = {known for names in reader.vocabulary for known in names.words} | reader.lexicon.keywords
    slips = 1 if len(word) < 6 else 2
    near = (
        process.extract(word, sorted(known), scorer=OSA.distance, score_cutoff=slips, limit=6) if len(word) > 2 else []
    )
    return [other for other, _, _ in near if other not in english.FUNCTION_WORDS or other in ("from", "with")]


def _respelt(reader: Reader, words: Words, unknown: list[str]) -> tuple[str, str] | None:
    """The message and the fix, if mending the unknown words gives orders, and in one way only."""
    fixes: dict[str, tuple[str, ...]] = {}
    for guesses in (
        product(*(_nearest(reader, word.lower()) for word in unknown)) if len(unknown) <= _MOST_SLIPS else ()
    ):
        mended = tuple(dict(zip(unknown, guesses, strict=True)).get(word, word) for word in words)
        if fix := _attempt(lambda: reader.read_words(mended)):  # noqa: B023
            fixes.setdefault(fix, guesses)
    if len(fixes) != 1:
        return None
    ((fix, guesses),) = fixes.items()
    shown = {word.strip(",").lower(): word.strip(",") for word in fix.split()}
    pairs = zip(unknown, guesses, strict=True)
    return " ".join(f'There is no "{word}". Did you mean {shown.get(guess, guess)}?' for word, guess in pairs), fix


def _order_within(reader: Reader, words: Words) -> tuple[str, str] | None:
    """An order with other words before or after it, which may be chat, or may have been meant to change it."""
    cuts = [
        at for at, word in enumerate(words) if word in (".", ",", "-", ":") or word in ("to", "so", "because", "for")
    ]
    for at in reversed(cuts[:12]):
        for order, rest in ((words[:at], words[at:]), (words[at + 1 :], words[:at])):
            says_more = any(reader.is_name(word.lower()) or is_number(word) for word in rest)
            if order and not says_more and (fix := _attempt(lambda: reader.read_words(order))):  # noqa: B023
                said = " ".join(rest).strip(".,-: ").replace(" ,", ",")
                return f'"{said}" is no part of an order. Put a remark in brackets, or on a line of its own.', fix
    return None


def _without_a_verb(reader: Reader, line: Line, words: Words) -> Problem | None:
    small = [word.lower() for word in words]
    named = sum(reader.is_name(word) or word in ("all", "everything", "everyone") for word in small)
    has_direction = named > 1 and any(word in ("to", "from", "on", "at", "in", "-", ":") for word in small[1:-1])
    has_a_count = any(map(is_number, small)) and any(map(reader.is_name, small))
    fix = _attempt(lambda: clause.orders if (clause := reader.with_any_verb(words)) else []) if named else ""
    if not (has_direction or has_a_count or (fix and named > 2)):
        return None
    return Problem(line.number, line.text, "This looks like an order, but has no verb. Say what is to be done.", fix)


def _plainly(reader: Reader, line: Line) -> Problem | None:
    """An order but for a remark that may change it, or for being put as a question or a wish."""
    bare = REMARK.sub(" ", line.text).strip()
    if bare != line.text and (fix := _attempt(lambda: reader.read(bare))):
        return Problem(line.number, line.text, _REMARK_MAY_COUNT, fix)
    if _POLITE_QUESTION.fullmatch(line.text) and (fix := _attempt(lambda: reader.read(line.text.rstrip("? ")))):
        return Problem(line.number, line.text, "A question is not an order. Drop the question mark.", fix)
    if (wish := english.as_a_command(line.text)) and (fix := _attempt(lambda: reader.read(wish))):
        return Problem(line.number, line.text, "This may be only a wish. Start with what is to be done.", fix)
    return None


def _blames_a_right_word(problem: Problem, small: list[str]) -> bool:
    """Whether it offers a name that the line has already, so that the fault is in the words around it."""
    offered = _OFFERED.search(problem.message)
    return bool(offered and f" {offered[1].lower()} " in f" {' '.join(small)} ")


def _usage(reader: Reader, small: list[str], unknown: list[str]) -> str:
    """For the first verb in the line. A synonym with strange words after it, as in "get rid of", may be no verb."""
    named = either([f'"{word}"' for word in unknown[:3]], "and")
    cause = f"{named} {'were' if unknown[1:] else 'was'} not understood. " if unknown else _NO_FIT
    strange = {word.lower() for word in unknown}
    for at, word in enumerate(small):
        if word in reader.lexicon.hints:
            return reader.lexicon.hints[word]
        usages = [
            frame.usage
            for frame in reader.lexicon.by_verb.get(word, ())
            for phrase, cost in frame.verb.spellings.items()
            if frame.form.is_listed and tuple(small[at : at + len(phrase)]) == phrase
            if not (cost and strange.intersection(small[at + 1 : at + 2]))
        ]
        if usages:
            return f"{cause}Write it as: {'  or  '.join(list(dict.fromkeys(usages))[:3])}"
    return f"{cause}HELP lists the orders."


def _without_names(reader: Reader, text: str) -> str:
    """So that a planet called Hope is no wish."""
    return re.sub(r" ([A-Z][a-z]+)\b(?!')", lambda word: "" if reader.is_name(word[1].lower()) else word[0], text)


def diagnose(reader: Reader, line: Line, strict: Problem | None) -> Problem | None:
    """`strict` is what the grammar made of the line in its forms' own order."""
    words = tokens(REMARK.sub(" ", line.text).strip())
    if not words or len(words) > MOST_WORDS or words[0] in (":", "|", "!") or "|" in words:
        return strict
    if problem := _plainly(reader, line):
        return problem
    small, verbs = [word.lower() for word in words], reader.lexicon.verbs
    unknown = list(dict.fromkeys(word for word in words if not reader.knows(word.lower())))
    names = [word for word in small if reader.is_name(word) and word not in verbs]
    has_verb = not verbs.isdisjoint(small)
    if strict and _blames_a_right_word(strict, small):
        strict = Problem(line.number, line.text, _usage(reader, small, unknown))

    if any(word.endswith("ed") and {word[:-1], word[:-2]} & verbs for word in small[1:]):
        return strict if small[0] in verbs and is_number(words[1]) else None  # the past
    if english.is_not_meant(_without_names(reader, line.text)):
        if strict is None or small[0] not in verbs or not (names or _is_meant(reader, words, unknown)):
            return None
        is_a_keyword = any(english.is_not_meant(word) and word.upper() in strict.message.split() for word in small)
        is_conditional = "?" not in small and not (strict.misspelt or is_a_keyword)
        return Problem(line.number, line.text, _CONDITIONAL) if is_conditional else strict
    if unknown and (respelt := _respelt(reader, words, unknown)):
        message = strict.message if strict and strict.misspelt else respelt[0]
        return Problem(line.number, line.text, message, respelt[1], misspelt=True)
    if has_verb and (within := _order_within(reader, words)):
        return Problem(line.number, line.text, *within)
    may_lack_a_verb = not unknown and all(map(reader.is_name, verbs.intersection(small)))  # "ships" is both
    if may_lack_a_verb and (problem := _without_a_verb(reader, line, words)) and (problem.fix or not has_verb):
        return problem
    if not strict and names == small[-1:] and {",", *unknown}.intersection(words[-2:-1]):
        return None  # it is said to someone, as in "Take care, Gurati"
    is_a_command = small[0] in english.IMPERATIVES and not line.text.istitle()
    if not strict and is_a_command and any(map(reader.is_name, small[1:])):
        return Problem(line.number, line.text, _usage(reader, small, unknown))
    if not has_verb and not unknown:
        return None if "of" in small else strict
    return _by_its_start(reader, line, words, unknown, strict)


def _by_its_start(
    reader: Reader, line: Line, words: Words, unknown: list[str], strict: Problem | None
) -> Problem | None:
    """For a line with no likely correction: a fault if it starts as an order does, and goes on about the game."""
    small, verbs = [word.lower() for word in words], reader.lexicon.verbs
    names = [word for word in small if reader.is_name(word) and word not in verbs]
    has_verb, ends_in_things = not verbs.isdisjoint(small), is_plural(words[-1]) and words[-1].islower()
    if strict and not reader.is_name(small[0]) and (names or (len(words) < 4 and ends_in_things)):
        return strict
    if strict and strict.misspelt and len(words) == 2 and small[0] in verbs and not line.text.istitle():
        return strict
    is_about_someone = reader.is_name(small[0]) and ("will" in small or (not has_verb and len(names) < 2 < len(words)))
    if not _is_meant(reader, words, unknown) or (is_about_someone and not (strict and has_verb)):
        return None
    opening = next((at for at, word in enumerate(small) if word in verbs or reader.is_name(word)), 0)
    starts_like_an_order = has_verb and all(map(reader.knows, small[:opening]))
    if strict or not starts_like_an_order or not names or (names == [reader.seat] and len(words) < 3):
        return strict
    return Problem(line.number, line.text, _usage(reader, small, unknown))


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
