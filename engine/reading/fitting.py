"""Fitting one clause to a frame, its parts in any order. Every word must be a part's, or mean nothing."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from engine import english
from engine.reading.frames import Frame, Part, Spellings
from engine.reading.mentions import Mention, Mentions
from engine.slots import Choice, Counted, Name, Number, OneOf, Several, Words

_AIMED = {form for (verb,) in english.phrases(english.AIMED) for form in english.present_forms(verb)}
_BRINGS = {"takes", "brings", "take", "bring"}
_PLACES = english.IMPLIABLE | {"TO"}
_WIDEST_FIELD = 30
_BARE = 2  # the cost of leaving a preposition out


class Fit(NamedTuple):
    """A clause read so far."""

    at: int = 0
    filled: Mapping[int, tuple[Mention, ...]] = {}
    cost: int = 0  # how far-fetched it is
    verb: str = ""  # as it was written
    lacks_a_label: bool = False
    after_list: bool = False
    says_each: bool = False
    starts_with_a_place: bool = False  # as in "Mox builds", which is news unless the writer has such things there

    def took(self, index: int, end: int, cost: int, mentions: tuple[Mention, ...] = ()) -> "Fit":
        filled = {**self.filled, index: self.filled.get(index, ()) + mentions}
        return self._replace(at=end, filled=filled, cost=self.cost + cost, after_list=False)


class Fitter:
    def __init__(self, frame: Frame, words: Words, mentions: Mentions) -> None:
        self.frame, self.words, self.mentions = frame, words, mentions
        self.small = tuple(word.lower() for word in words)

    def fits(self, fit: Fit) -> Iterator[Fit]:
        """Each way to account for the rest of the words. Parts may still be missing."""
        if fit.at == len(self.words):
            yield fit
            return
        for length in self._idle_runs(fit):
            yield from self.fits(fit._replace(at=fit.at + length))
        if self.small[fit.at] in ("each", "apiece") and fit.verb:
            yield from self.fits(fit._replace(at=fit.at + 1, says_each=True))
        for index, part in enumerate(self.frame.parts):
            for step in self._field(fit, index, part) if part.slot else self._keyword(fit, index, part):
                yield from self.fits(step)

    def _idle_runs(self, fit: Fit) -> set[int]:
        """The lengths of the runs of words here that say nothing, as in "At Lortran, I'd like to build"."""
        lengths = {1} if self._means_nothing(fit) else set()
        is_lead_in = not fit.verb and self.small[fit.at] in english.WRITER and self.frame.first_field not in fit.filled
        idle = (english.LEAD_INS if is_lead_in else english.ASIDES) if fit.filled else ()
        return lengths | {end - fit.at for end in self._after(fit.at, idle)}

    def _means_nothing(self, fit: Fit) -> bool:
        word, following = self.small[fit.at], self.small[fit.at + 1 : fit.at + 3]
        if word == ",":  # "2 Miners, to Mox" has lost part of its list
            return not fit.after_list or following[:1] == ("from",) or following[1:] == ("to",)
        has_subject = not fit.verb and (self.frame.first_field in fit.filled or fit.starts_with_a_place)
        return (
            word in english.FILLERS
            or (word in english.MOVE_FILLERS and self.frame.is_move and bool(fit.verb))
            or (word in ("me", "us") and self.frame.is_purchase and self.small[fit.at - 1] == fit.verb)
            or (word in english.AUXILIARIES and has_subject)
            or (word in english.BEING and has_subject and (self.frame.has_actor or self.small[0] in ("my", "our")))
            or (word == "on" and has_subject and self.frame.has_actor)  # "put Mara on income"
            or (word in (":", "-") and bool(fit.filled))
        )

    def _spelt(self, spellings: Spellings, at: int) -> Iterator[tuple[int, int]]:
        for end in range(at + 1, min(at + 4, len(self.small)) + 1):
            if (cost := spellings.get(self.small[at:end])) is not None:
                yield end, cost

    def _keyword(self, fit: Fit, index: int, part: Part) -> Iterator[Fit]:
        if index in fit.filled or (part.kind == "title" and fit.filled):
            return
        starts = [fit.at]
        if part.kind == "word" and self.small[fit.at] in ("with", "using", "the", "a", "my", "our") and fit.verb:
            starts.append(fit.at + 1)  # "attack Mox with everything"
        for start in starts:
            for end, cost in self._spelt(part.spellings, start):
                step = fit.took(index, end, cost)
                yield step._replace(verb=self.small[start]) if part.kind == "verb" else step
        if part.kind == "verb" and self.frame.may_be_a_setting:
            for end in self._as_a_noun(fit.at, part):
                yield fit.took(index, end, 1)._replace(verb=part.keyword.lower())

    def _after(self, at: int, phrases: Iterable[Words]) -> Iterator[int]:
        return (at + len(phrase) for phrase in phrases if self.small[at : at + len(phrase)] == phrase)

    def _as_a_noun(self, at: int, verb: Part) -> Iterator[int]:
        """Where "set my target to" or "my target is" ends."""
        slots, word = [part.slot for part in self.frame.parts if part.slot], self.small[at]
        if word in english.SETTERS or (word in english.KEEPERS and any(isinstance(slot, Choice) for slot in slots)):
            for start in self._after(at + 1, [(), ("the",), ("all",), *english.OWNERS]):
                for end, _ in self._spelt(verb.spellings, start):
                    yield from self._after(end, [(), ("to",), ("for",)])
        # These only state facts: "my research is 5", "my hand is Famine" and "my capital is Mox".
        for start in self._after(at, [(), *english.OWNERS]) if slots and isinstance(slots[0], Name | Several) else ():
            for end, is_a_synonym in self._spelt(verb.spellings, start):
                if not is_a_synonym and self.small[start] not in self.mentions.nicknames:
                    yield from self._after(end, english.LINKS)

    def _field(self, fit: Fit, index: int, part: Part) -> Iterator[Fit]:
        is_list, word = isinstance(part.slot, Several), self.small[fit.at]
        is_cargo = self.frame.is_move and is_list and not part.keyword
        if is_cargo and (fit.verb or not fit.filled) and word in ("with", "using"):
            yield from self._values(fit, index, part, fit.at + 1, 0)
        elif is_cargo and index in fit.filled and fit.verb == self.small[fit.at - 1] and fit.verb in _BRINGS:
            yield from self._values(fit, index, part, fit.at, 1)  # "Mara takes 2 Miners to Mox"
        elif index in fit.filled:
            return
        elif part.keyword:
            yield from self._labelled(fit, index, part)
        elif not fit.verb and self._is_a_setting(index, part):
            yield from self._values(fit, index, part, fit.at, 1)  # "always use ..."
        elif fit.verb or self._may_be_subject(index, part):
            yield from self._values(fit, index, part, fit.at, 0)
            if fit.verb and word in self._loose_prepositions(part):
                yield from self._values(fit, index, part, fit.at + 1, 1)
        elif not fit.filled and isinstance(part.slot, Name) and ":" in self.small:
            headings = self._values(fit, index, part, fit.at, 1)  # "Cadiz: attack with 5"
            yield from (step for step in headings if self.small[step.at] == ":" and self._names_no_rival(step, index))

    def _names_no_rival(self, fit: Fit, index: int) -> bool:
        """A line that starts with a rival is said to it, or about it."""
        return all(mention.names[0] not in self.mentions.rivals for mention in fit.filled[index])

    def _labelled(self, fit: Fit, index: int, part: Part) -> Iterator[Fit]:
        for start, cost in self._spelt(part.spellings, fit.at):
            yield from self._values(fit, index, part, start, cost)
            for after in self._after(start, [("both",), ("each", "of")]):
                yield from self._values(fit._replace(says_each=True), index, part, after, cost)
        if part.keyword == "WITH" and self.small[fit.at] == "to" and self.frame.verb.keyword == "TRADE":
            yield from self._values(fit, index, part, fit.at + 1, 1)
        if part.keyword in english.IMPLIABLE - {"FROM"} and self.small[fit.at] == "for" and self.frame.is_purchase:
            yield from self._values(fit, index, part, fit.at + 1, 1)
        supply = self.frame.form.supply
        may_lead = not fit.filled and supply is not None and supply.place == part.name
        may_be_bare = fit.verb or may_lead or {":", "-", "to"} & {*self.small[fit.at :]}
        if part.keyword not in english.PREPOSITIONS or not may_be_bare:
            return
        for step in self._values(fit, index, part, fit.at, 0):
            following = self.small[step.at : step.at + 1]
            is_aimed_at = fit.verb in _AIMED and self.small[fit.at - 1] == fit.verb
            if part.keyword == "TO" and (is_aimed_at or (fit.verb and self.small[step.at - 1] == "home")):
                yield step
            elif not fit.filled and following in ((":",), ("-",)) and part.keyword in english.IMPLIABLE:
                yield step._replace(cost=step.cost + 1)  # "Lortran: build"
            elif (fit.verb and not is_aimed_at) or (part.keyword == "FROM" and following == ("to",)):
                yield step._replace(cost=step.cost + _BARE, lacks_a_label=True)
            elif may_lead and self._names_no_rival(step, index):
                yield step._replace(cost=step.cost + _BARE, starts_with_a_place=True)

    def _may_be_subject(self, index: int, part: Part) -> bool:
        """Only what is the writer's own may come before the verb. "Hazat votes" is news of a rival, and no order."""
        frame = self.frame
        is_mine = frame.has_actor or frame.is_move or (isinstance(part.slot, Name) and part.slot.acts)
        return index == frame.first_field and is_mine

    def _is_a_setting(self, index: int, part: Part) -> bool:
        """Whether it is a choice of keywords that follows the order's object."""
        names = part.slot.names(self.mentions.view).names if isinstance(part.slot, Name) else ()
        is_keyword = isinstance(part.slot, Choice) or (bool(names) and all(map(str.isupper, names)))
        return is_keyword and index != self.frame.first_field

    def _loose_prepositions(self, part: Part) -> tuple[str, ...]:
        """Those that change nothing before a field that has none. "Vote against" is not "vote"."""
        if self.frame.has_actor:
            return "at", "on", "in", "with", "against", "to", "by"
        if self.frame.is_move or isinstance(part.slot, Number):
            return ()
        is_setting = isinstance(part.slot, Choice) or len(self.frame.parts) == 2
        return ("at", "on", "in", "to") if is_setting else ("at", "on", "in")

    def _values(self, fit: Fit, index: int, part: Part, start: int, cost: int) -> Iterator[Fit]:
        # Several actors, or several things to buy, make an order each.
        is_object = index == self.frame.first_field and not part.keyword
        may_list = is_object and isinstance(part.slot, Name | Counted | OneOf | Choice)
        # So do several places, if "and" shows that the last is no signature.
        is_place = part.keyword in _PLACES and isinstance(part.slot, Name) and not self.frame.has_actor
        last = len(self.words) - (not fit.verb)  # a verb must still follow
        is_open_list = isinstance(part.slot, Several) and bool(fit.verb or not part.keyword)  # not "Via Kent, move"
        for end in range(start + 1, min(start + _WIDEST_FIELD, last) + 1):
            if self.small[end - 1] in (":", "."):
                return
            lists_places = is_place and "and" in self.small[start:end] and self.small[start] != "both"
            if mentions := self.mentions.read(part, self.words[start:end], may_list or lists_places):
                yield fit.took(index, end, cost, mentions)._replace(after_list=is_open_list)
