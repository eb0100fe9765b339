"""Reading one side of a trade."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from engine.english import DEFINITE
from engine.names import Names, names_of
from engine.slots import Fault, Name, Number, Reading, Several, Slot, Words, phrase, vocabulary_of
from games.emperor_wars.actions import Goods
from games.emperor_wars.slots import names_in, slots_of
from games.emperor_wars.tables import Stock, Tables

_NAMED = ("planet", "tech", "card")
_STOCK_WORDS: dict[Stock, tuple[str, ...]] = {  # the first two are the canonical singular and plural
    "firebirds": ("FB", "FB", "FIREBIRD", "FIREBIRDS", "FP"),
    "scepters": ("SCEPTER", "SCEPTERS", "SCEPTRE", "SCEPTRES"),
    "fleets": ("FLEET", "FLEETS"),
    "research": ("RESEARCH", "RESEARCH", "RP", "RESEARCH POINT", "RESEARCH POINTS"),
    "church": ("CHURCH", "CHURCH", "CHURCH INFLUENCE"),
    "guild": ("GUILD", "GUILD", "GUILD INFLUENCE"),
}
_STOCKS = {word: stock for stock, words in _STOCK_WORDS.items() for word in words}
_DEALS = ("TRADE", "AGREEMENT", "TREATY", "LEAGUE")  # alone, these and the stocks' words are not short for a card
_NOT_GOODS = "Nobles, offices and votes cannot be traded. To offer a price: GIVE <goods> TO <house> FOR ITS VOTE"


def spelt(goods: Goods) -> str:
    parts = [f"{amount} {_STOCK_WORDS[stock][amount > 1]}" for stock, amount in goods.stocks.items()]
    parts += [*goods.planets, *(f"TECH {tech}" for tech in goods.techs), *(f"CARD {card}" for card in goods.cards)]
    return ", ".join(parts)


def stock_word(stock: Stock) -> str:
    """In the plural, which is read after any number."""
    return _STOCK_WORDS[stock][1]


def _bare(words: Words) -> str:
    return phrase(words[1:] if words[0].lower() in DEFINITE else words).upper()


class _Good(NamedTuple):
    kind: str  # a stock, "planet", "tech" or "card"
    name: str = ""
    amount: int = 0


class _GoodSlot(Slot):
    """One of: "5 FB", "Cadiz", "CARD Heresy" or "TECH Nanotech"."""

    def __init__(self, tables: Tables, is_own: bool) -> None:
        self.tables, self.is_own = tables, is_own
        self.number = Number()
        self.marked = {kind: slots_of(tables)[kind] for kind in _NAMED}
        self.unmarked = Name("planet or card", names_in(tables.planet.values(), tables.fate.values()))

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [self.unmarked.names(view), names_of((*_NAMED, *_STOCKS))]

    def read(self, words: Words, view: Any) -> Reading | None:
        first, rest = words[0].lower(), words[1:]
        if rest and rest[-1].lower() == "card" and first != "card":
            first, rest = "card", words[:-1]
        stock = _STOCKS.get(phrase(rest).upper())
        if stock and (count := (1, "") if first == "a" else self.number.read((first,), view)):
            return _Good(stock, amount=count[0]), ""
        if (alone := _bare(words)) in _STOCKS or alone in _DEALS:
            return (_Good("scepters", amount=1), "") if alone in ("SCEPTER", "SCEPTRE") else None
        if first in self.marked and rest:
            named = self.marked[first].read(rest, view)
            return named and (_Good(first, named[0]), "")
        named = self.unmarked.read(words, view)
        kind = named and self._kind_of(named[0], view)
        return (_Good(kind, named[0]), "") if named and kind else None

    def _kind_of(self, name: str, view: Any) -> str | None:
        """A technology's name is also its card's, so it is clear only from a giver who has just one of the two."""
        if name not in self.tables.tech:
            return "planet" if name in self.tables.planet else "card"
        if not (self.is_own and view and view.seat):
            return None
        has_card, has_tech = name in view.hand, name in view.realm.houses[view.seat].techs
        return None if has_card == has_tech else "card" if has_card else "tech"

    def fault(self, words: Words, view: Any) -> Fault:
        first, rest, alone = words[0].lower(), words[1:], _bare(words)
        if stock := _STOCKS.get(alone):
            return Fault(3, f'Say how many, as in "2 {stock_word(stock)}".')
        if phrase(rest).upper() in _STOCKS:
            return self.number.fault(words[:1], view)
        if alone in _DEALS:
            return Fault(3, "Name what changes hands. To agree to a TRADE, write the same deal from your side.")
        if first in self.marked and rest:
            return self.marked[first].fault(rest, view)
        if named := self.unmarked.read(words, view):
            return Fault(3, f"Write TECH {named[0]} for the learned technology, or CARD {named[0]} for its card.")
        if {"noble", "nobles", "ministry", "regency", "vote", "votes"} & {word.lower() for word in words}:
            return Fault(3, _NOT_GOODS)
        if (fault := self.unmarked.fault(words, view)).sureness > 1 and not self.number.read(words[:1], view):
            return fault
        return Fault(
            2,
            f'"{phrase(words)}" is nothing to trade. Name a planet, a CARD or a TECH, '
            "or a number of FB, SCEPTERS, FLEETS, RESEARCH, CHURCH or GUILD.",
        )


class GoodsSlot(Slot):
    """One side of a trade, in any order. It is spelt in one order, so that both Houses' lines can be compared."""

    def __init__(self, tables: Tables, is_own: bool = False) -> None:
        self.items = Several(_GoodSlot(tables, is_own), most=12)

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return self.items.vocabulary(view)

    def read(self, words: Words, view: Any) -> Reading | None:
        reading = self.items.read(words, view)
        if reading is None or len({good[:2] for good in reading[0]}) < len(reading[0]):
            return None
        listed: list[_Good] = sorted(reading[0])
        stocks = {stock: good.amount for stock in _STOCK_WORDS for good in listed if good.kind == stock}
        planets, techs, cards = (tuple(good.name for good in listed if good.kind == kind) for kind in _NAMED)
        goods = Goods(stocks, planets, techs, cards)
        return goods, spelt(goods)

    def fault(self, words: Words, view: Any) -> Fault:
        if self.items.read(words, view):
            return Fault(3, "One side of the trade names the same thing twice. Name it once.")
        return self.items.fault(words, view)


class TheirGoods(Slot):
    """A House and its side of a trade: "Hazat's Delphi"."""

    def __init__(self, tables: Tables) -> None:
        self.house, self.goods = slots_of(tables)["house"], GoodsSlot(tables)

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return vocabulary_of((self.house, self.goods), view)

    def read(self, words: Words, view: Any) -> Reading | None:
        cut = next((at for at, word in enumerate(words[:-1], 1) if word.lower().endswith(("'s", "s'"))), 0)
        house = self.house.read((*words[: cut - 1], words[cut - 1].rpartition("'")[0]), view) if cut else None
        goods = house and self.goods.read(words[cut:], view)
        return house and goods and ((house[0], goods[0]), f"{house[1]}'s {goods[1]}")

    def fault(self, words: Words, view: Any) -> Fault:
        return Fault(0, "")
