"""What a scenario file may hold. Whatever is None was left out."""

import re
from functools import lru_cache
from typing import Annotated, TypeAlias

from msgspec import Meta, field
from msgspec.structs import replace

from engine.names import Names
from engine.tables import Table, typed
from engine.toml_files import known_key, read_toml
from engine.validation import refuse
from games.warp_empires.maps import MOST_ROWS
from games.warp_empires.module import Module
from games.warp_empires.state import MOST_CHIT_SETS, Sighting

MOST_IN_A_LIST = 2000
Listing: TypeAlias = str | tuple[str, ...]  # "2 Soldiers, Druid", or the same as an array
TurnNumber: TypeAlias = Annotated[int, Meta(ge=0, le=500)]
_COUNTED = re.compile(r"(?:([-+]?\d{1,9})x?\s+)?(.+)", re.DOTALL)


class Land(Table, frozen=True):
    name: Annotated[str, Meta(max_length=40)] = ""
    rows: Annotated[tuple[str, ...], Meta(max_length=MOST_ROWS)] = ()
    territories: dict[str, Listing] = field(default_factory=dict)  # by terrain


class Realm(Table, frozen=True):
    capital: str | None = None
    gold: Annotated[int, Meta(ge=0, le=1_000_000)] | None = None
    holds: Listing | None = None
    forces: dict[str, Listing] | None = None
    hand: Listing | None = None
    offer: Listing | None = None
    standing: tuple[str, ...] | None = None
    discarding: Listing | None = None  # cards of the hand that go at the next draw
    discards: Listing | None = None  # of a deck of its own
    captured: Listing | None = None  # of a pile of its own
    king_seen: Sighting | None = None
    out: TurnNumber | None = None  # 0 brings a seat back


class Scenario(Table, frozen=True):
    turn: Annotated[int, Meta(ge=1, le=500)] | None = None
    seats: Listing | None = None  # it makes the file a whole position: these seats, and just the stacks given
    mover: str | None = None
    map: str | Land | None = None
    players: dict[str, Realm] = field(default_factory=dict)
    rebels: dict[str, Annotated[int, Meta(ge=0, le=MOST_IN_A_LIST)]] | None = None
    blighted: Listing | None = None
    captured: Listing | None = None
    discards: Listing | None = None
    refills: bool | None = None
    chit_sets: Annotated[int, Meta(ge=1, le=MOST_CHIT_SETS)] | None = None

    @property
    def land(self) -> Land | None:
        return Land(self.map) if isinstance(self.map, str) else self.map


def entries(listing: Listing | None) -> list[str]:
    parts = [listing] if isinstance(listing, str) else listing or ()
    found = (" ".join(entry.split()) for part in parts for entry in part.split(","))
    return [entry for entry in found if entry.lower() not in ("", "none", "nothing")]


def things(key: str, listing: Listing | None, names: Names, noun: str) -> list[str]:
    """Units or cards, named as loosely as in an order."""
    found: list[str] = []
    for count, written in (_COUNTED.findall(entry)[0] for entry in entries(listing)):
        name = names.find(written.replace("’", "'"))
        if name is None:
            cause = names.explain(written, noun).replace("in your report", "in the rulebook")
            refuse(key, cause[0].lower() + cause[1:])
        if not 0 <= int(count or 1) <= MOST_IN_A_LIST - len(found):
            refuse(key, f"it must list from 0 to {MOST_IN_A_LIST}")
        found += [name] * int(count or 1)
    return found


@lru_cache(maxsize=8)
def _read(text: str) -> Scenario:
    return typed(read_toml(text), Scenario)


def read_scenario(module: Module, text: str) -> Scenario:
    """With each seat in its own spelling."""
    if not text:
        return Scenario()
    scenario, names = _read(text), module.seats.names
    seats = (
        None
        if scenario.seats is None
        else tuple(known_key("seats", it, names, "seat") for it in entries(scenario.seats))
    )
    if seats is not None and not module.seats.least <= len(seats) == len(set(seats)):
        refuse("seats", f"it must name {module.seats.least} or more different seats")
    players = {known_key("players", seat, seats or names, "seat"): it for seat, it in scenario.players.items()}
    if len(players) < len(scenario.players):
        refuse("players", "a seat is given twice")
    mover = known_key("mover", scenario.mover, seats or names, "seat") if scenario.mover else None
    return replace(scenario, seats=seats, players=players, mover=mover)


def named_seats(scenario: Scenario) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, [*entries(scenario.seats), *scenario.players, scenario.mover])))
