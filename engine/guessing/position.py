"""From a draft to orders: the position fills in what was left out, and counts against what cannot be done."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Any, NamedTuple, Protocol

from engine import english
from engine.choices import Caveat, OrderChoice
from engine.forms import Order, OrderError
from engine.guessing.cues import NEAR, OWN
from engine.guessing.drafts import Draft, Slots, Value
from engine.guessing.spotting import FIRM, Thing, Word
from engine.guessing.words import NO_COUNT_BEFORE, NUMBERS
from engine.names import is_plural
from engine.reading.frames import Frame, Part
from engine.reading.reader import Reader
from engine.slots import Name, Several

Held = Mapping[str, int | None]
# A ruleset's `choices` may itself parse faulty lines, and a guess at those would ask for the choices again.
IS_ASKING = ContextVar("is_asking", default=False)
_NOT_THERE, _NOT_HELD, _OVERLOOKED, _TOO_FEW = 3.0, 2.0, 2.0, 0.3


class Rules(Protocol):
    def choices(self, view: Any, orders: Sequence[Order[Any]]) -> Sequence[OrderChoice]: ...
    def forecast(self, view: Any, orders: Sequence[Order[Any]]) -> Any: ...
    def caveats(self, view: Any, orders: Sequence[Order[Any]], forecast: Any) -> Sequence[Caveat]: ...


class Candidate(NamedTuple):
    score: float
    draft: Draft
    orders: list[Order[Any]]
    refusal: OrderError | None = None  # it is well formed, and this position forbids it
    is_filled_in: bool = False  # it has a name that the line does not


@contextmanager
def _asking() -> Iterator[None]:
    token = IS_ASKING.set(True)
    try:
        yield
    finally:
        IS_ASKING.reset(token)


class Position:
    def __init__(self, reader: Reader, slots: Slots, rules: Rules | None) -> None:
        self.reader, self.view, self.slots, self.rules = reader, reader.view, slots, rules
        self._holdings: dict[object, Mapping[str, Held]] = {}

    @cached_property
    def choices(self) -> Sequence[OrderChoice]:
        with _asking():
            return self.rules.choices(self.view, ()) if self.rules else ()

    def would_fail(self, orders: Sequence[Order[Any]]) -> bool:
        if self.rules is None:
            return False
        with _asking():
            return any(it.fails for it in self.rules.caveats(self.view, orders, self.rules.forecast(self.view, orders)))

    def holdings(self, frame: Frame) -> Mapping[str, Held]:
        supply = frame.form.supply
        if supply and supply.holdings not in self._holdings:
            self._holdings[supply.holdings] = supply.holdings(self.view)
        return self._holdings[supply.holdings] if supply else {}

    def settle(self, draft: Draft, line: list[Word], span: slice, elsewhere: Sequence[Thing]) -> Candidate | None:
        """`span` is its clause, and `elsewhere` has the things of the others. The score never rises."""
        frame, fields, score = draft.frame, dict(draft.fields), draft.score
        supply = frame.form.supply
        source = next(
            (at for at, part in enumerate(frame.parts) if supply and part.slot and part.name == supply.place), None
        )
        goods = [value for at, values in fields.items() if _is_goods(frame.parts[at]) for value in values]
        for at, part in enumerate(frame.parts):
            if part.slot and at not in fields:
                name = (
                    self._source(draft, part, goods, elsewhere)
                    if at == source
                    else self._implied(draft, part, elsewhere)
                )
                if name is None:
                    return None
                score -= _OVERLOOKED * self._overlooks(draft, part, line[span], name)
                fields[at] = (Value(Thing(0, 0, {}), name, False, 0),)
        lines = []
        for each in self._shares(frame, fields):
            held = self.holdings(frame).get(each[source][0].name if source is not None else "") if supply else {}
            score -= _shortfall(goods, held) if supply else 0
            lines += self._spelt(frame, each, line, held or {})
        try:
            read = [self.reader.strict(text) for text in lines]
        except OrderError as refusal:
            cost = 1 if draft.said >= OWN else 3 if draft.said >= NEAR else 4.5
            offered = self.reader.spelt(refusal.fix) if len(lines) == 1 else []
            return Candidate(score, draft, offered) if offered else Candidate(score - cost, draft, [], refusal)
        orders = [order for some in read for order in some]
        return Candidate(score, draft, orders, is_filled_in=len(fields) > len(draft.fields)) if all(read) else None

    def _overlooks(self, draft: Draft, part: Part, clause: list[Word], name: str) -> bool:
        """Whether the draft passes over a name that would do for the field, only to make one up."""
        used = {value.thing for value in draft.values}
        spare = (word.thing for word in clause if word.thing and word.weight == 1 and not word.is_denied)
        return any(
            thing not in used
            and thing.sureness >= FIRM
            and thing.name != name
            and self.slots.takes(part.slot, thing.name)
            for thing in spare
            if part.slot
        )

    def _offered(self, draft: Draft, part: Part, names: Sequence[str]) -> list[str]:
        """Those that some choice has in this field, beside the draft's other names."""
        frame = draft.frame
        given = [
            f"{frame.parts[at].keyword} {values[0].name}"
            for at, values in draft.fields.items()
            if not values[0].is_counted and isinstance(frame.parts[at].slot, Name)
        ]
        texts = [f" {choice.text} " for choice in self.choices if frame.verb.keyword in choice.text]
        alike = "".join(text for text in texts if all(f" {words.strip()} " in text for words in given))
        return [name for name in names if f"{part.keyword} {name} " in alike]

    def _source(self, draft: Draft, part: Part, goods: list[Value], elsewhere: Sequence[Thing]) -> str | None:
        """Where the things are: of several places, one that the line names, that can do it, or that has the most."""
        named = {value.name for value in draft.values}
        holdings = {place: held for place, held in self.holdings(draft.frame).items() if place not in named}
        least = min((_shortfall(goods, held) for held in holdings.values()), default=0)
        places = [place for place, held in holdings.items() if _shortfall(goods, held) == least]
        said = {thing.name for thing in elsewhere if thing.role != "TO"}
        places = [place for place in places if place in said] or places
        places = (places[1:] and self._offered(draft, part, places)) or places
        home = self.reader.nicknames.get("home") if draft.frame.is_purchase else None
        return max(
            places, key=lambda place: (place == home, sum(n or 0 for n in holdings[place].values())), default=None
        )

    def _implied(self, draft: Draft, part: Part, elsewhere: Sequence[Thing]) -> str | None:
        """The one name that another clause has for this field, or else the only one that is possible."""
        slot = part.slot.item if isinstance(part.slot, Several) else part.slot
        assert isinstance(slot, Name)
        names = slot.names(self.view).names if draft.said >= NEAR else ()
        said = list(dict.fromkeys(thing.name for thing in elsewhere if thing.name in names and thing.sureness >= 1))
        found = said if len(said) == 1 else self._offered(draft, part, said or names) if draft.fields else []
        return found[0] if len(found) == 1 else None

    def _shares(self, frame: Frame, fields: dict[int, tuple[Value, ...]]) -> list[dict[int, tuple[Value, ...]]]:
        """Several things in a field that takes one make an order each."""
        for at, values in fields.items():
            if values[1:] and (slot := frame.parts[at].slot) and not self.slots.is_list(slot, values):
                return [{**fields, at: (value,)} for value in values]
        return [fields]

    def _spelt(self, frame: Frame, fields: Mapping[int, tuple[Value, ...]], line: list[Word], held: Held) -> list[str]:
        parts, used = [], [value.thing for values in fields.values() for value in values]
        for at, part in enumerate(frame.parts):
            values = sorted(fields.get(at, ()), key=lambda value: not value.is_counted)
            items = (
                f"{_count(value, used, line, held)} {value.name}" if value.is_counted else value.name
                for value in values
            )
            parts += [part.keyword, ", ".join(items)]
        return [" ".join(" ".join(parts).split())]


def _is_goods(part: Part) -> bool:
    return part.keyword not in (*english.PREPOSITIONS, "VIA")


def _shortfall(goods: Sequence[Value], held: Held | None) -> float:
    if not held:
        return _NOT_THERE + _NOT_HELD * len(goods)
    is_short = (0 < (held.get(value.name) or 0) < (value.thing.count or 1) for value in goods)
    return _NOT_HELD * sum(value.name not in held for value in goods) + _TOO_FEW * sum(is_short)


def _count(value: Value, used: Sequence[Thing], line: list[Word], held: Held) -> int:
    thing = value.thing
    typed, before = line[thing.end - 1].small, [word.small for word in line[max(thing.start - 3, 0) : thing.start]]
    if typed in NO_COUNT_BEFORE and before and (before[-1].isdecimal() or before[-1] in NUMBERS):
        return NUMBERS.get(before[-1]) or int(before[-1][:4])  # where a field takes turns, they are counted
    if thing.count is not None:
        return thing.count
    is_many = is_plural(typed) or typed in english.COLLECTIVES or len(typed) < 4 or "all" in before
    spare = (word.thing for word in line[thing.end :] if word.thing and not word.thing.names and not word.thing.role)
    if is_many and (number := next(spare, None)) and number.count and number not in used:
        return number.count  # "the pilgrims can fly, so all three go"
    if is_many and before[-1:] in (["to"], ["too"]):
        return 2  # as dictation spells it
    return (is_many and held.get(value.name)) or 1
