"""A line as clauses, each of which must fit one form in one way."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from engine import english
from engine.forms import Order, OrderError
from engine.names import Names, either
from engine.reading import settling
from engine.reading.fitting import Fit, Fitter
from engine.reading.frames import Frame
from engine.reading.mentions import Mention, Mentions
from engine.reading.tokens import REMARK, tokens
from engine.slots import Number, Words, vocabulary_of

MOST_WORDS = 70  # a longer line is read only in its form's own order
_MOST_CLAUSES = 16
_UNSUPPLIED = 3  # the cost of a reading that takes things from where there are none
_RECEIPT_LABEL = "ok: "  # "ok, build" is an order, but a line of a receipt never is
_NUMBER = Number(0, 9999)
_LETTERS = re.compile(r"[^\W\d_]+")
_WORDS = re.compile(r"(?<![\w'-])[a-z]{2,}+(?![\w'-])")
_MISHEARD = re.compile(r"(?i)(?:^\w+|\band|,) too (?!to\b)\w")  # where a number would stand, it may be "two"
_IN_ANGLES = re.compile(r"<[^<>\s]*>")
_COURTESY = {word for phrase in (*english.LEAD_INS, *english.SIGN_OFFS, *english.ASIDES) for word in phrase}
_PLAIN_WORDS = english.FILLERS | english.AUXILIARIES | english.DEFINITE | english.INDEFINITE | english.SEPARATORS
_PLAIN_WORDS |= _COURTESY | {":", "-", "all", "both", "every", "each", "apiece", "of", "unit", "units", "card", "cards"}
_PLAIN_WORDS |= english.TITLES | english.BEING | english.MOVE_FILLERS | {"orders", "house", "by", "them", "it"}
_PLAIN_WORDS |= english.SETTERS | english.KEEPERS | {"at", "on", "in", "to", "with", "using", "against", "go", "goes"}


_LEAD_INS = frozenset([*english.LEAD_INS, ("please",), (",",), (".",)])
_LONGEST_LEAD_IN = max(map(len, _LEAD_INS))
_IDLE = (english.FILLERS | english.SEPARATORS) - {"back", "again"}  # "and back" asks for more


@lru_cache(maxsize=8192)  # a turn's reports share most of their lines
def _runs_of_letters(text: str) -> frozenset[str]:
    return frozenset(_LETTERS.findall(text.lower()))


class Lexicon:
    """All that can be known of a grammar's words without a view."""

    def __init__(self, frames: Iterable[Frame], synonyms: Mapping[str, str], hints: Mapping[str, str]) -> None:
        self.frames, self.synonyms, self.hints = list(frames), synonyms, hints
        self.by_verb: dict[str, list[Frame]] = defaultdict(list)
        for frame in self.frames:
            for word in {spelling[0] for spelling in frame.verb.spellings}:
                self.by_verb[word].append(frame)
        self.verbs = frozenset(self.by_verb)
        parts = [part for frame in self.frames for part in frame.parts]
        self.slots = list(dict.fromkeys(part.slot for part in parts if part.slot))
        self.keywords = {word for part in parts for spelling in part.spellings for word in spelling}
        self.keywords |= {word for listed in synonyms.values() for phrase in english.phrases(listed) for word in phrase}
        self.plain_words = self.keywords | _PLAIN_WORDS


class Clause(NamedTuple):
    orders: list[Order[Any]]
    frame: Frame
    fit: Fit
    implied: str = ""  # what was left to the position, such as "AT <world>"


class Reader:
    """Reads lines for one view. `strict` gives the orders that a canonical line spells, or raises OrderError."""

    def __init__(
        self,
        lexicon: Lexicon,
        view: Any,
        nicknames: Mapping[str, str],
        rivals: Sequence[str],
        strict: Callable[[str], list[Order[Any]]],
    ) -> None:
        self.lexicon, self.view, self.strict = lexicon, view, strict
        self.seat = str(getattr(view, "seat", None) or "").lower()
        self.nicknames = dict.fromkeys(("me", "myself", "us"), self.seat) | dict(nicknames)
        self._nickname_words = {word for nickname in self.nicknames for word in nickname.split()}
        self.mentions = Mentions(view, self.nicknames, lexicon.synonyms, rivals)
        own_name = [(*title, self.seat, *after) for title in ((), ("house",)) for after in ((), (":",), ("will",))]
        self._lead_ins = _LEAD_INS.union(own_name)
        self._rooms: dict[int, Sequence[Names] | None] = {}
        self._names: dict[str, bool] = {}

    @cached_property
    def vocabulary(self) -> list[Names]:
        return list(dict.fromkeys(names for slot in self.lexicon.slots for names in slot.vocabulary(self.view) or ()))

    @cached_property
    def _is_open(self) -> bool:
        """Whether some slot does not say which words it takes."""
        return any(slot.vocabulary(self.view) is None for slot in self.lexicon.slots)

    def is_name(self, word: str) -> bool:
        if word not in self._names:
            is_known = any(names.matches(word) for names in self.vocabulary)
            self._names[word] = is_known and word not in english.FUNCTION_WORDS
        return self._names[word]

    def _is_no_name(self, word: str) -> bool:
        """Whether it can stand in an order without being a name."""
        return word in self.lexicon.plain_words or word in self._nickname_words or word == self.seat or is_number(word)

    def knows(self, word: str) -> bool:
        return self._is_no_name(word) or self.is_name(word)

    def _has_room(self, frame: Frame, names: list[str]) -> bool:
        """Whether each of these words could be in one of its fields. It spares most of the search."""
        if names and id(frame) not in self._rooms:
            self._rooms[id(frame)] = vocabulary_of((part.slot for part in frame.parts if part.slot), self.view)
        known = self._rooms.get(id(frame))
        return known is None or all(any(some.matches(word) for some in known) for word in names)

    def _has_its_actor(self, frame: Frame, small: list[str]) -> bool:
        slot = frame.parts[frame.first_field].slot if frame.has_actor and frame.first_field is not None else None
        known = slot.vocabulary(self.view) if slot else None
        return known is None or any(
            word in self._nickname_words or names.matches(word) for word in small for names in known
        )

    def might_read(self, text: str) -> bool:
        """A quicker test still, for the hundreds of lines of a report. It errs towards yes."""
        letters = _runs_of_letters(text)
        if self.lexicon.verbs.isdisjoint(letters) and english.REWORDED_VERBS.isdisjoint(letters):
            return False
        small = _IN_ANGLES.sub("", REMARK.sub(" ", text.lower())).partition(";")[0].partition("//")[0]
        # What `tokens` rewrites, or a bullet, may hide a word.
        unusual = set(_WORDS.findall(small)) - self.lexicon.plain_words - english.REWORDED
        return not small.isascii() or all(map(self.knows, unusual)) or self._is_open

    def could_read(self, words: Words) -> bool:
        """A quick test, by its words alone."""
        small = [word.lower() for word in words]
        if len(words) > MOST_WORDS or "?" in small or not any(word in self.lexicon.by_verb for word in small):
            return False
        return all(map(self.knows, small)) or self._is_open

    def read(self, text: str) -> list[Order[Any]]:
        """No orders if it is not understood. Raises OrderError if it is, but is unclear or not allowed."""
        if text.startswith(_RECEIPT_LABEL) or _MISHEARD.search(text):
            return []
        if orders := self.read_words(tokens(text)):
            return orders
        remarks = [tokens(remark) for remark in REMARK.findall(text)]
        if remarks and all(map(self._is_only_a_remark, remarks)):
            return self.read_words(tokens(REMARK.sub(" ", text).strip()))
        return []

    def spelt(self, fix: str) -> list[Order[Any]]:
        """The orders of some lines in strict spelling, if every one of them is allowed."""
        with suppress(OrderError):
            each = [self.strict(line) for line in fix.splitlines()]
            return [order for orders in each for order in orders] if all(each) else []
        return []

    def accepts(self, text: str) -> bool:
        with suppress(OrderError):
            return bool(self.read(text))
        return False

    def _is_only_a_remark(self, words: Words) -> bool:
        """It is dropped, so it must be no condition, and no part of an order."""
        says_something = any(is_number(word) or self.is_name(word.lower()) for word in words)
        is_order_like = says_something and all(self.knows(word.lower()) for word in words)
        return not (is_order_like and words[0].lower() != "for") and not english.qualifies(" ".join(words))

    def read_words(self, words: Words) -> list[Order[Any]]:
        if not self.could_read(words) or words[0] in (":", "-"):
            return []
        cuts = [at for at, word in enumerate(words) if word.lower() in english.SEPARATORS]
        questions: list[OrderError] = []
        dead_ends: set[int] = set()

        def read_from(start: int, before: Clause | None) -> list[Order[Any]] | None:
            """The longest clause first, so that "and" joins things before it joins orders."""
            if _is_courtesy(words[start:]):
                return []
            for end in [len(words), *reversed(cuts)]:
                if end <= start or end + 1 in dead_ends:
                    continue
                try:
                    clause = self.clause(words[start:end], before)
                except OrderError as question:
                    if end == len(words) or read_from(end + 1, before) is not None:
                        question.order = question.order if (start, end) == (0, len(words)) else ""
                        questions.append(question)
                        break
                    continue
                if clause and (rest := read_from(end + 1, clause)) is not None:
                    return clause.orders + rest
            dead_ends.add(start)
            return None

        orders = read_from(0, None) if len(cuts) <= _MOST_CLAUSES else None
        if orders is None and questions:
            raise questions[0]
        return orders or []

    def clause(self, words: Words, before: Clause | None = None) -> Clause | None:
        if before is None and self.lexicon.verbs.isdisjoint(map(str.lower, words)):
            return None
        for bare in self._without_courtesy(_with_them_spelt(words, before) if before else words):
            verbs = dict.fromkeys(word.lower() for word in bare if word.lower() in self.lexicon.by_verb)
            frames = {id(frame): frame for verb in verbs for frame in self.lexicon.by_verb[verb]}
            heading = _place_of(before) if before and before.fit.verb and _has_heading(before) else None
            found = self._best([(frame, Fit()) for frame in frames.values()], bare, heading)
            if found or (before and (found := self._elliptical(bare, before))):
                return found
        return None

    def _elliptical(self, words: Words, before: Clause) -> Clause | None:
        """ "... and 1 to Pyreen" has the verb, and perhaps the thing and the place, of the clause before it."""
        first = before.frame.first_field
        things = before.fit.filled.get(first, ()) if first is not None else ()
        if (
            len(things) == 1
            and things[0].is_thing
            and (is_number(words[0]) or words[0].lower() in english.INDEFINITE)
            and not self.is_name("".join(words[1:2]).lower())
        ):
            words = (words[0], *things[0].typed.split(), *words[1:])
        # With one field alone, "Mara governs, Corvin" may only be signed.
        alike = (frame for frame in self.lexicon.frames if frame.verb.keyword == before.frame.verb.keyword)
        frames = [
            frame
            for frame in alike
            if sum(part.slot is not None for part in frame.parts) > 1
            or is_number(words[0])
            or words[0].lower() in english.INDEFINITE
        ]
        return self._best([(frame, _with_verb(frame, before.fit.verb)) for frame in frames], words, _place_of(before))

    def _without_courtesy(self, words: Words) -> Iterator[Words]:
        """As it stands first, and then with more and more of its opening words left out."""
        small = tuple(word.lower() for word in words)
        ends = [len(words) - len(phrase) for phrase in english.SIGN_OFFS if small[-len(phrase) :] == phrase]
        starts = [0]
        for start in starts:
            yield from (words[start:end] for end in (len(words), *ends) if start < end)
            after = range(start + 1, min(start + _LONGEST_LEAD_IN, len(small)) + 1)
            starts += [at for at in after if small[start:at] in self._lead_ins and at not in starts]

    def _best(self, starts: Sequence[tuple[Frame, Fit]], words: Words, inherited: str | None) -> Clause | None:
        """The least far-fetched reading. Raises OrderError if that is unclear or not allowed, or if there are two."""
        found: dict[int, list[Clause | OrderError]] = defaultdict(list)
        small = [word.lower() for word in words]
        names = [word for word in small if not self._is_no_name(word) and self.is_name(word)]
        for frame, start in starts:
            is_possible = self._has_room(frame, names) and self._has_its_actor(frame, small)
            for fit in Fitter(frame, words, self.mentions).fits(start) if is_possible else ():
                for cost, result in self._settled(frame, fit, inherited):
                    found[cost].append(result)
        if not found:
            return None
        best = found[min(found)]
        clauses = {tuple(order.text for order in c.orders): c for c in best if isinstance(c, Clause)}
        unclear = [result for result in best if isinstance(result, OrderError)]
        if len(clauses) > 1:
            meanings = either([f'"{" and ".join(texts)}"' for texts in list(clauses)[:3]])
            first = next(iter(clauses.values()))
            lacks = f", since it has no {first.implied}" if first.implied else ""
            raise OrderError(f"This could mean {meanings}{lacks}.{first.frame.remedy}")
        if question := next((error for error in unclear if not clauses or isinstance(error, _Question)), None):
            raise question
        return next(iter(clauses.values()))

    def _settled(self, frame: Frame, fit: Fit, inherited: str | None) -> Iterator[tuple[int, Clause | OrderError]]:
        try:
            index = settling.missing_place(frame, fit)
        except LookupError:
            return
        fits, implied = [fit], ""
        if index is not None:
            part = frame.parts[index]
            implied = f"{part.keyword} <{part.slot.noun if part.slot else part.name}>"
            places = settling.places_for(frame, fit, index, self.view, inherited)
            fits = [fit.took(index, fit.at, 1, (Mention((place,)),)) for place in places]
            if not fits:
                yield fit.cost + 1 + _UNSUPPLIED, OrderError(f"Say where.{frame.remedy}")
        for whole in fits:
            shares = [(one, settling.held_for(frame, one, self.view)) for one in settling.one_for_each(frame, whole)]
            is_supplied = all(settling.is_supplied(frame, *share) for share in shares)
            if not shares or (whole.starts_with_a_place and not is_supplied):
                continue
            cost = whole.cost + (0 if is_supplied else _UNSUPPLIED)
            try:
                settling.require_clear_shares(frame, whole)
                lines = [line for share in shares for line in settling.lines_of(frame, *share)]
            except OrderError as question:
                yield cost, _Question(str(question))
                continue
            try:
                each = [self.strict(line) for line in lines]
            except OrderError as refusal:
                if len(lines) > 1 or len(fits) > 1:
                    refusal.order = ""  # it is only one of several
                yield cost, refusal
            else:
                if all(each):
                    yield cost, Clause([order for orders in each for order in orders], frame, whole, implied)


class _Question(OrderError):
    """Unlike a refusal, it does not rule its reading out, so no other reading may be taken in its place."""


def is_number(word: str) -> bool:
    return (not word.isalpha() or word.lower() in english.NUMBER_WORDS) and _NUMBER.read((word,), None) is not None


def _is_courtesy(words: Words) -> bool:
    small = " ".join(word.lower() for word in words if word.lower() not in _IDLE)
    return not small or tuple(small.split()) in english.SIGN_OFFS


def _with_verb(frame: Frame, verb: str) -> Fit:
    return Fit(filled={frame.parts.index(frame.verb): ()}, verb=verb or frame.verb.keyword)


def _with_them_spelt(words: Words, before: Clause) -> Words:
    """In "build 2 ships and send them to Mox", they are the things just bought, where they were bought."""
    small, place = [word.lower() for word in words], _place_of(before)
    at = next((at for at, word in enumerate(small) if word in ("them", "it")), None)
    if at is None or not (before.frame.is_purchase and place) or before.frame.first_field is None:
        return words
    things = before.fit.filled[before.frame.first_field]
    if not all(isinstance(thing.quantity, int) and not thing.names[1:] for thing in things):
        return words
    spelt = " , ".join(f"{thing.quantity} {thing.names[0]}" for thing in things)
    return (*words[:at], *f"{spelt} {'' if 'from' in small else f'from {place}'}".split(), *words[at + 1 :])


def _has_heading(clause: Clause) -> bool:
    """Whether it began with its place, as in "At Lortran build", which then holds for the next clause too."""
    return clause.frame.parts[next(iter(clause.fit.filled))].keyword in english.IMPLIABLE


def _place_of(clause: Clause) -> str | None:
    places = (at for at, part in enumerate(clause.frame.parts) if part.keyword in english.IMPLIABLE)
    return next((clause.fit.filled[at][0].names[0] for at in places if not clause.fit.filled[at][1:]), None)
