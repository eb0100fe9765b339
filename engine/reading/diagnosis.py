"""A line that gave no order: whether it is chat or a fault, and if a fault, what would mend it."""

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
    has_direction = named > 1 and any(word in ("to", "from", "on", "at", "in", "-") for word in small[1:-1])
    if not (has_direction or (any(map(is_number, small)) and any(map(reader.is_name, small)))):
        return None
    fix = _attempt(lambda: clause.orders if (clause := reader.with_any_verb(words)) else [])
    return Problem(line.number, line.text, "This looks like an order, but has no verb. Say what is to be done.", fix)


def diagnose(reader: Reader, line: Line, strict: Problem | None) -> Problem | None:
    """`strict` is what the grammar made of the line in its forms' own order."""
    words = tokens(REMARK.sub(" ", line.text).strip())
    if not words or len(words) > MOST_WORDS or words[0] in (":", "|", "!") or "|" in words:
        return strict
    small = [word.lower() for word in words]
    unknown = list(dict.fromkeys(word for word in words if not reader.knows(word.lower())))
    opening = next((word for word in small if word in reader.lexicon.by_verb or reader.is_name(word)), "")
    names = [word for word in small if reader.is_name(word) and word not in reader.lexicon.by_verb]
    has_verb = any(word in reader.lexicon.by_verb for word in small)

    if any(word.endswith("ed") and {word[:-1], word[:-2]} & reader.lexicon.by_verb.keys() for word in small[1:]):
        return strict if small[0] in reader.lexicon.by_verb and is_number(words[1]) else None  # the past
    if english.is_not_meant(line.text):
        if strict is None or small[0] not in reader.lexicon.by_verb or not (names or _is_meant(reader, words, unknown)):
            return None
        is_conditional = "?" not in small and not (
            strict.misspelt or any(map(english.is_not_meant, reader.lexicon.keywords & {*small}))
        )
        return Problem(line.number, line.text, _CONDITIONAL) if is_conditional else strict
    if unknown and (respelt := _respelt(reader, words, unknown)):
        message = strict.message if strict and strict.misspelt else respelt[0]
        return Problem(line.number, line.text, message, respelt[1], misspelt=True)
    if unknown and has_verb and (within := _order_within(reader, words)):
        return Problem(line.number, line.text, *within)
    if not has_verb and not unknown:
        return _without_a_verb(reader, line, words) or (None if "of" in small else strict)
    if (
        strict
        and not reader.is_name(small[0])
        and (names or (len(words) < 4 and is_plural(words[-1]) and words[-1].islower()))
    ):
        return strict  # it starts with a verb, and goes on to something of the game
    if (
        strict
        and strict.misspelt
        and len(words) == 2
        and small[0] in reader.lexicon.by_verb
        and not line.text.istitle()
    ):
        return strict
    is_about_someone = reader.is_name(small[0]) and ("will" in small or (not has_verb and len(names) < 2 < len(words)))
    if not _is_meant(reader, words, unknown) or (is_about_someone and not (strict and has_verb)):
        return None
    starts_like_an_order = has_verb and all(map(reader.knows, small[: small.index(opening)]))
    if strict or not starts_like_an_order or not names or (names == [reader.seat] and len(words) < 3):
        return strict
    verb = next(word for word in small if word in reader.lexicon.by_verb)
    usages = "  or  ".join(
        list(dict.fromkeys(frame.usage for frame in reader.lexicon.by_verb[verb] if frame.form.help))[:3]
    )
    cause = f"""{either([f'"{word}"' for word in unknown[:3]], "and")} was not understood. """ if unknown else ""
    return Problem(line.number, line.text, f"{cause}Write it as: {usages}")


def _is_meant(reader: Reader, words: Words, unknown: list[str]) -> bool:
    """Whether it is more than English that happens to start with a verb, as "Lead Engineer" does."""
    if len(words) == 1 or (words[0].isupper() and len(words[0]) > 2) or is_number(words[1]):
        return True
    small = [word.lower() for word in words]
    named = sum(is_number(word) or reader.is_name(word) for word in small if word not in reader.lexicon.by_verb)
    near = sum(any(names.is_near(word) for names in reader.vocabulary) for word in unknown)
    return not unknown or named + 2 * near >= len(unknown)
