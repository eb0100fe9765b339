"""The blanks in this game's orders."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from engine.english import FUNCTION_WORDS
from engine.names import Names, either, names_of
from engine.slots import Fault, Name, Number, Reading, Slot, Words, phrase
from games.emperor_wars.state import THREATS
from games.emperor_wars.tables import REBELS, SYMBIOTS, HouseCard, Row, Tables

NOTHING = "NOTHING"
_ALL_FLEETS = re.compile(r"everything|all|every fleet|(all (of )?)?((my|our|the) )?fleets|(my|our|the) whole fleet")
_ALL_MONEY = re.compile(r"everything|all( of)?( my| our| the)?")
_MONEY = ("fb", "fbs", "fp", "firebird", "firebirds", "money", "cash")
_MISPLACED = {  # a noun in the other one's form of BUILD
    **dict.fromkeys(("CITY", "CITIES"), "Say where. Write it as: BUILD <n cities> AT <planet>"),
    **dict.fromkeys(("FLEET", "FLEETS"), "Fleets belong to no planet. Write it as: BUILD <n fleets>"),
}


def names_in(*tables: Iterable[Row], words: Iterable[str] = ()) -> Names:
    rows = [row for table in tables for row in table]
    aliases = {alias: row.name for row in rows for alias in row.aliases}
    aliases |= {f"House {row.name}": row.name for row in rows if isinstance(row, HouseCard)}
    return Names([*(row.name for row in rows), *words], aliases)


class Amount(Slot):
    """A number and its noun: "2 FLEETS", "a fleet". The number may be left out, or else the noun if `bare`."""

    widest = 3

    def __init__(self, one: str, many: str, bare: bool = False) -> None:
        self.one, self.many, self.bare = one, many, bare
        self.number = Number(1, 99)

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [names_of((self.one, self.many, "war"))]

    def _count(self, words: Words) -> Words | None:
        words = tuple(word for word in words if word.lower() not in ("of", "my", "our", "war")) or words
        words = ("2", *words[1:]) if words[0].lower() == "both" else words
        if words[0].upper() in (self.one, self.many) and words[1:] and words[1].lower().startswith("x"):
            words = (*words[1:], words[0])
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
        if count is None and (advice := _MISPLACED.get(words[-1].upper())):
            return Fault(3, advice)
        if count == ():
            return Fault(3, f'Say how many, as in "2 {self.many}".')
        return self.number.fault(count, view) if count else Fault(0, "")


class Points(Amount):
    """Of research: "8", "8 RP" or "1 POINT"."""

    def __init__(self) -> None:
        super().__init__("POINT", "POINTS", bare=True)
        self.number = Number()

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [names_of((self.one, self.many, "RP"))]

    def _count(self, words: Words) -> Words | None:
        return words[:-1] if words[-1].upper() in (self.one, self.many, "RP") else words


class FleetsSent(Amount):
    """How many go on an attack. "All" is what an order means without it, so it is spelt as nothing."""

    widest = 4

    def __init__(self) -> None:
        super().__init__("FLEET", "FLEETS", bare=True)

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [names_of((self.one, self.many, "war", "everything", "whole"))]

    def read(self, words: Words, view: Any) -> Reading | None:
        if _ALL_FLEETS.fullmatch(phrase(words).lower()):
            return None, ""
        return super().read(words, view)


class Firebirds(Slot):
    """A sum among the words that players put around it: "6", "6 FB to the Church", "the Guild with 6"."""

    def __init__(self, least: int, *payee: str) -> None:
        self.number = Number(least)
        self.fillers = {*_MONEY, "to", "the", "with", *payee}

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [names_of((*sorted(self.fillers - FUNCTION_WORDS), "everything", "nothing"))]

    def _sum(self, words: Words) -> Words:
        return tuple(word for word in words if word.lower() not in self.fillers)

    def read(self, words: Words, view: Any) -> Reading | None:
        amount = self._sum(words)
        if _ALL_MONEY.fullmatch(phrase(amount).lower()) and view.seat:
            amount = (str(view.realm.budget(view.seat)),)
        reading = self.number.read(("0",) if phrase(amount).lower() == "nothing" else amount, view)
        return reading and (reading[0], f"{reading[0]} FB")

    def read_back(self, spelling: str, view: Any) -> int | None:
        return self.number.read_back(spelling.removesuffix(" FB"), view) if spelling.endswith(" FB") else None

    def fault(self, words: Words, view: Any) -> Fault:
        if {"church", "guild"} & {word.lower() for word in self._sum(words)}:
            return Fault(3, "DONATE pays the Church, and BRIBE pays the Guild.")
        return self.number.fault(self._sum(words), view)


class HouseName(Name):
    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [*(super().vocabulary(view) or ()), names_of(("myself", "self", "ourselves"))]

    def read(self, words: Words, view: Any) -> Reading | None:
        if phrase(words).lower() in ("me", "myself", "self", "us", "ourselves") and view.seat:
            return view.seat, view.seat
        return super().read(words, view)

    read_back = Name.read_back


class PlanetName(Name):
    """Players name a House where its planet is wanted, and are told which it has."""

    def fault(self, words: Words, view: Any) -> Fault:
        holder = view and holders_of(view.tables).find(phrase(words))
        if holder and (held := view.realm.planets_of(holder)):
            return Fault(3, f'"{phrase(words)}" is not a planet. Name one of its planets: {either(held)}.')
        return super().fault(words, view)


class TechName(Name):
    """Perhaps with "tech" before or after it."""

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return [*(super().vocabulary(view) or ()), names_of(("tech",))]

    def read(self, words: Words, view: Any) -> Reading | None:
        bare = tuple(word for word in words if word.lower() != "tech")
        return super().read(words, view) or (super().read(bare, view) if 0 < len(bare) < len(words) else None)


@lru_cache(maxsize=64)
def holders_of(tables: Tables) -> Names:
    return names_in(tables.houses, words=(REBELS, SYMBIOTS))


@lru_cache(maxsize=64)
def slots_of(tables: Tables) -> dict[str, Slot]:
    planets, fate = tables.planet.values(), tables.fate.values()
    posts = {f"Minister of the {post}": post for post in tables.ministry}
    aliases = {alias: post.name for post in tables.ministries for alias in post.aliases}
    return {
        "n": Number(),
        "sum": Firebirds(1),
        "FB to bid": Firebirds(0, "for", "on", "intrigue"),
        "FB for the Church": Firebirds(1, "church"),
        "FB for the Guild": Firebirds(1, "guild"),
        "force": Number(0, tables.strongest),
        "n cities": Amount("CITY", "CITIES"),
        "n fleets": Amount("FLEET", "FLEETS"),
        "n points": Points(),
        "fleets": FleetsSent(),
        "house": HouseName("House", names_in(tables.houses)),
        "holder": Name("House", holders_of(tables)),
        "planet": PlanetName("planet", names_in(planets)),
        "target": Name("House or planet", names_in(tables.houses, planets)),
        "ministry": Name("ministry", Names(tables.ministry, aliases | posts)),
        "post": Name("ministry", Names(tables.ministry)),  # in a gift, "the fleet" must not be a ministry
        "card": Name("Fate card", names_in(fate)),
        "tech": TechName("technology", names_in(tables.techs)),
        "event": Name("event", names_in(tables.events, words=(THREATS, NOTHING))),
        "war card": Name("War card to prefer", names_in(card for card in tables.war if card.name in tables.baneful)),
        "any card": Name("card", names_in(fate, tables.war, tables.symbiot)),
    }
