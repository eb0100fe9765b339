"""The blanks in this game's orders."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from engine.names import Names
from engine.slots import Fault, Name, Number, Reading, Several, Slot, Words, phrase
from games.emperor_wars.actions import Goods
from games.emperor_wars.state import THREATS
from games.emperor_wars.tables import EVENTS, FATE, HOUSES, MINISTRIES, PLANETS, SYMBIOT, TECHS, WAR, Row, Stock

NOTHING = "NOTHING"


def _names(*tables: Iterable[Row], words: Iterable[str] = ()) -> Names:
    rows = [row for table in tables for row in table]
    aliases = {alias: row.name for row in rows for alias in row.aliases}
    aliases |= {f"House {row.name}": row.name for row in rows if row.name in HOUSES}
    return Names([*(row.name for row in rows), *words], aliases)


class Counted(Slot):
    """A number and its noun: "2 FLEETS", "a fleet". The number may be left out, or else the noun if `bare`."""

    widest = 2

    def __init__(self, one: str, many: str, bare: bool = False) -> None:
        self.one, self.many, self.bare = one, many, bare
        self.number = Number(1, 99)

    def _count(self, words: Words) -> Words | None:
        if words[-1].upper() not in (self.one, self.many):
            return words if self.bare else None
        if words[-1].upper() == self.one and [word.lower() for word in words[:-1]] in ([], ["a"]):
            return ("1",)
        return words[:-1]

    def read(self, words: Words, view: Any) -> Reading | None:
        count = self._count(words)
        reading = self.number.read(count, view) if count else None
        return reading and (reading[0], f"{reading[0]} {self.one if reading[0] == 1 else self.many}")

    def fault(self, words: Words, view: Any) -> Fault:
        count = self._count(words)
        if count == ():
            return Fault(3, f'Say how many, as in "2 {self.many}".')
        return self.number.fault(count, view) if count else Fault(0, "")


_STOCK_WORDS: dict[Stock, tuple[str, ...]] = {  # the first two are the canonical singular and plural
    "firebirds": ("FB", "FB", "FIREBIRD", "FIREBIRDS", "FP"),
    "scepters": ("SCEPTER", "SCEPTERS", "SCEPTRE", "SCEPTRES"),
    "fleets": ("FLEET", "FLEETS"),
    "research": ("RESEARCH", "RESEARCH", "RP", "RESEARCH POINT", "RESEARCH POINTS"),
    "church": ("CHURCH", "CHURCH", "CHURCH INFLUENCE"),
    "guild": ("GUILD", "GUILD", "GUILD INFLUENCE"),
}
_STOCKS = {word: stock for stock, words in _STOCK_WORDS.items() for word in words}


class _Good(NamedTuple):
    kind: str  # a stock, "planet", "tech" or "card"
    name: str = ""
    amount: int = 0


class _GoodSlot(Slot):
    """One of: "5 FB", "Cadiz", "CARD Heresy" or "TECH Nanotech". A tech needs its keyword, for it may be either."""

    def __init__(self) -> None:
        self.number = Number()
        self.marked = {"planet": SLOTS["planet"], "tech": SLOTS["tech"], "card": SLOTS["card"]}
        self.unmarked = Name("planet or card", _names(PLANETS.values(), FATE.values()))

    def read(self, words: Words, view: Any) -> Reading | None:
        first, rest = words[0].lower(), words[1:]
        if stock := _STOCKS.get(phrase(rest).upper()):
            count = (1, "") if first == "a" else self.number.read(words[:1], view)
            return count and (_Good(stock, amount=count[0]), "")
        if first in self.marked and rest:
            named = self.marked[first].read(rest, view)
            return named and (_Good(first, named[0]), "")
        named = self.unmarked.read(words, view)
        if named is None or named[0] in TECHS:
            return None
        return _Good("planet" if named[0] in PLANETS else "card", named[0]), ""

    def fault(self, words: Words, view: Any) -> Fault:
        first, rest = words[0].lower(), words[1:]
        if phrase(rest).upper() in _STOCKS:
            return self.number.fault(words[:1], view)
        if first in self.marked and rest:
            return self.marked[first].fault(rest, view)
        if named := self.unmarked.read(words, view):
            return Fault(3, f"Write TECH {named[0]} for the learned technology, or CARD {named[0]} for its card.")
        if {"noble", "nobles", "ministry", "regency", "vote", "votes"} & {word.lower() for word in words}:
            return Fault(3, "Nobles, offices and votes cannot be traded, though you may promise a vote by press.")
        if (fault := self.unmarked.fault(words, view)).sureness > 1 and not self.number.read(words[:1], view):
            return fault
        return Fault(
            2,
            f'"{phrase(words)}" is nothing to trade. Name a planet, a CARD or a TECH, '
            "or a number of FB, SCEPTERS, FLEETS, RESEARCH, CHURCH or GUILD.",
        )


class GoodsSlot(Slot):
    """One side of a trade, in any order. It is spelt in one order, so that both Houses' lines can be compared."""

    def __init__(self) -> None:
        self.items = Several(_GoodSlot(), most=12)

    def read(self, words: Words, view: Any) -> Reading | None:
        reading = self.items.read(words, view)
        if reading is None or len({good[:2] for good in reading[0]}) < len(reading[0]):
            return None
        listed: list[_Good] = sorted(reading[0])
        stocks = {stock: good.amount for stock in _STOCK_WORDS for good in listed if good.kind == stock}
        planets, techs, cards = (tuple(good.name for good in listed if good.kind == kind) for kind in self._NAMED)
        spelt = [f"{amount} {_STOCK_WORDS[stock][amount > 1]}" for stock, amount in stocks.items()]
        spelt += [*planets, *(f"TECH {tech}" for tech in techs), *(f"CARD {card}" for card in cards)]
        return Goods(stocks, planets, techs, cards), ", ".join(spelt)

    def fault(self, words: Words, view: Any) -> Fault:
        if self.items.read(words, view):
            return Fault(3, "One side of the trade names the same thing twice. Name it once.")
        return self.items.fault(words, view)

    _NAMED = ("planet", "tech", "card")


SLOTS: dict[str, Slot] = {
    "n": Number(),
    "bid": Number(0),
    "force": Number(0, 10),
    "n cities": Counted("CITY", "CITIES"),
    "n fleets": Counted("FLEET", "FLEETS"),
    "fleets": Counted("FLEET", "FLEETS", bare=True),
    "house": Name("House", _names(HOUSES.values())),
    "planet": Name("planet", _names(PLANETS.values())),
    "target": Name("House or planet", _names(HOUSES.values(), PLANETS.values())),
    "ministry": Name("ministry", _names(MINISTRIES.values())),
    "card": Name("Fate card", _names(FATE.values())),
    "tech": Name("technology", _names(TECHS.values())),
    "event": Name("event", _names(EVENTS.values(), words=(THREATS, NOTHING))),
    "war card": Name(
        "War card to prefer", _names(card for card in WAR.values() if card.kills_fleets or card.kills_nobles)
    ),
    "any card": Name("card", _names(FATE.values(), WAR.values(), SYMBIOT.values())),
}
SLOTS["goods"] = GoodsSlot()
