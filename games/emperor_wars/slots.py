"""The blanks in this game's orders."""

from collections.abc import Iterable
from typing import Any

from engine.names import Names, either
from engine.slots import Fault, Name, Number, Reading, Slot, Words, phrase
from games.emperor_wars.state import THREATS
from games.emperor_wars.tables import (
    EVENTS,
    FATE,
    HOUSES,
    MINISTRIES,
    PLANETS,
    REBELS,
    SYMBIOT,
    SYMBIOTS,
    TECHS,
    WAR,
    Row,
)

NOTHING = "NOTHING"
_MISPLACED = {  # a noun in the other one's form of BUILD
    **dict.fromkeys(("CITY", "CITIES"), "Say where. Write it as: BUILD <n cities> AT <planet>"),
    **dict.fromkeys(("FLEET", "FLEETS"), "Fleets belong to no planet. Write it as: BUILD <n fleets>"),
}


def names_in(*tables: Iterable[Row], words: Iterable[str] = ()) -> Names:
    rows = [row for table in tables for row in table]
    aliases = {alias: row.name for row in rows for alias in row.aliases}
    aliases |= {f"House {row.name}": row.name for row in rows if row.name in HOUSES}
    return Names([*(row.name for row in rows), *words], aliases)


class Amount(Slot):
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
        if count is None and (advice := _MISPLACED.get(words[-1].upper())):
            return Fault(3, advice)
        if count == ():
            return Fault(3, f'Say how many, as in "2 {self.many}".')
        return self.number.fault(count, view) if count else Fault(0, "")


class FleetsSent(Amount):
    """How many go on an attack. "All" is what an order means without it, so it is spelt as nothing."""

    widest = 3

    def __init__(self) -> None:
        super().__init__("FLEET", "FLEETS", bare=True)

    def read(self, words: Words, view: Any) -> Reading | None:
        if phrase(words).lower() in ("all", "all fleets", "all my fleets", "everything"):
            return None, ""
        return super().read(words, view)


class Firebirds(Slot):
    """A sum among the words that players put around it: "6", "6 FB to the Church", "the Guild with 6"."""

    def __init__(self, least: int, *payee: str) -> None:
        self.number = Number(least)
        self.fillers = {"fb", "fp", "firebird", "firebirds", "to", "the", "with", *payee}

    def _sum(self, words: Words) -> Words:
        return tuple(word for word in words if word.lower() not in self.fillers)

    def read(self, words: Words, view: Any) -> Reading | None:
        reading = self.number.read(self._sum(words), view)
        return reading and (reading[0], f"{reading[0]} FB")

    def fault(self, words: Words, view: Any) -> Fault:
        if {"church", "guild"} & {word.lower() for word in self._sum(words)}:
            return Fault(3, "DONATE pays the Church, and BRIBE pays the Guild.")
        return self.number.fault(self._sum(words), view)


class HouseName(Name):
    def read(self, words: Words, view: Any) -> Reading | None:
        if phrase(words).lower() in ("me", "myself", "self", "us") and view.seat:
            return view.seat, view.seat
        return super().read(words, view)


class PlanetName(Name):
    """Players name a House where its planet is wanted, and are told which it has."""

    def fault(self, words: Words, view: Any) -> Fault:
        holder = _HOLDERS.find(phrase(words))
        if holder and (held := view.realm.planets_of(holder)):
            return Fault(3, f"{holder} is not a planet. Name one of its planets: {either(held)}.")
        return super().fault(words, view)


_HOLDERS = names_in(HOUSES.values(), words=(REBELS, SYMBIOTS))


SLOTS: dict[str, Slot] = {
    "n": Number(),
    "FB to bid": Firebirds(0),
    "FB for the Church": Firebirds(1, "church"),
    "FB for the Guild": Firebirds(1, "guild"),
    "force": Number(0, 10),
    "n cities": Amount("CITY", "CITIES"),
    "n fleets": Amount("FLEET", "FLEETS"),
    "fleets": FleetsSent(),
    "house": HouseName("House", names_in(HOUSES.values())),
    "planet": PlanetName("planet", names_in(PLANETS.values())),
    "target": Name("House or planet", names_in(HOUSES.values(), PLANETS.values())),
    "ministry": Name("ministry", names_in(MINISTRIES.values())),
    "card": Name("Fate card", names_in(FATE.values())),
    "tech": Name("technology", names_in(TECHS.values())),
    "event": Name("event", names_in(EVENTS.values(), words=(THREATS, NOTHING))),
    "war card": Name(
        "War card to prefer", names_in(card for card in WAR.values() if card.kills_fleets or card.kills_nobles)
    ),
    "any card": Name("card", names_in(FATE.values(), WAR.values(), SYMBIOT.values())),
}
