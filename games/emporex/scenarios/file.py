"""A scenario's keys and bounds, and its names put into their own spelling."""

import re
from collections.abc import Iterable
from typing import Annotated, Literal, TypeAlias, TypeVar

from msgspec import Meta, Struct

from engine.hexes import Hex
from engine.lines import fold
from engine.tables import typed
from engine.toml_files import known_key, read_toml, same_key
from engine.validation import refuse
from games.emporex.house_rules import check_name
from games.emporex.map_drawing import Sketch
from games.emporex.starmap import Obstacle, System
from games.emporex.tables import Tables

Row = TypeVar("Row")
Count: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
TurnNumber: TypeAlias = Annotated[int, Meta(ge=0, le=1100)]
Words: TypeAlias = list[str] | str  # a list, or names parted by commas
At: TypeAlias = str | tuple[int, int]
NOBODY = ("", "none", "nobody", "neutral")
_HEX = re.compile(r"\(?\s*(\d{1,3})\s*,\s*(\d{1,3})\s*\)?", re.ASCII)


class WorldEntry(Struct):
    """Here and below, None is what the file leaves out."""

    at: At | None = None
    owner: str | None = None
    income: Annotated[int, Meta(ge=-9999, le=9999)] | None = None


class StopEntry(Struct):
    at: At
    type: str = ""
    twin: str = ""


class FlightEntry(Struct):
    to: str
    units: str
    origin: str = ""


class HouseEntry(Struct):
    treasury: Annotated[int, Meta(ge=0, le=999_999)] | None = None
    allies: Words | None = None
    forces: dict[str, Words] | None = None
    fleeing: list[FlightEntry] | None = None
    standing: list[str] | None = None
    extra_slots: dict[str, Count] | None = None
    plans: Words | None = None
    blademasters: Count | None = None
    artifacts: Count | None = None
    fuel_cores: Count | None = None
    gateways: bool | None = None
    turns_held: Count | None = None


class Scenario(Struct):
    turn: Annotated[int, Meta(ge=1, le=1001)] | None = None
    seats: Words | None = None
    initiative: Words | None = None
    event_counter: Annotated[int, Meta(ge=0, le=9999)] | None = None
    pax_until: TurnNumber | None = None
    awakening_until: TurnNumber | None = None
    unaligned: Words | None = None
    worlds: dict[str, WorldEntry] = {}
    systems: dict[str, StopEntry] | None = None
    obstacles: dict[str, list[At]] | None = None
    neutrals: dict[str, Words] | None = None
    first_there: dict[str, str] = {}
    houses: dict[str, HouseEntry] = {}


def listed(words: Words) -> list[str]:
    parts = [part.strip() for text in ([words] if isinstance(words, str) else words) for part in fold(text).split(",")]
    return list(filter(None, parts))


def names_in(where: str, words: Words, among: Iterable[str], noun: str) -> list[str]:
    names = [known_key(where, name, among, noun) for name in listed(words)]
    if twice := [name for name in dict.fromkeys(names) if names.count(name) > 1]:
        refuse(where, f"it names {twice[0]} twice")
    return names


def keyed(where: str, rows: dict[str, Row], among: Iterable[str], noun: str) -> dict[str, Row]:
    """A table whose keys are names."""
    return dict(
        zip(names_in(where, [key.replace(",", " ") or "?" for key in rows], among, noun), rows.values(), strict=True)
    )


class ScenarioFile:
    def __init__(self, text: str, tables: Tables) -> None:
        self.tables, self.given = tables, typed(read_toml(text), Scenario)
        self.worlds = keyed("worlds", self.given.worlds, tables.worlds, "world")
        self.houses = keyed("houses", self.given.houses, tables.houses, "House")
        self.owners = {
            name: None
            if row.owner.lower() in NOBODY
            else known_key(f"worlds.{name}", row.owner, tables.houses, "House")
            for name, row in self.worlds.items()
            if row.owner is not None
        }
        self.seats = None if self.given.seats is None else names_in("seats", self.given.seats, tables.houses, "House")
        self.patrons = self._patrons()
        self.sketch = self._sketch()

    @property
    def houses_named(self) -> list[str]:
        queue = names_in("initiative", self.given.initiative or [], self.tables.houses, "House")
        named = {*self.houses, *self.owners.values(), *queue, *(self.seats or ())}
        return [house for house in self.tables.houses if house in named]

    def _patrons(self) -> dict[str | None, list[str]]:
        lists: dict[str | None, Words | None] = {house: row.allies for house, row in self.houses.items()}
        patrons = {
            house: names_in(f"houses.{house}.allies" if house else "unaligned", words, self.tables.allies, "ally")
            for house, words in (lists | {None: self.given.unaligned}).items()
            if words is not None
        }
        names_in("The deal of allies", [ally for allies in patrons.values() for ally in allies], self.tables.allies, "")
        return patrons

    def _hex(self, where: str, at: At) -> Hex:
        size, found = self.tables.numbers.map_size, _HEX.fullmatch(fold(at)) if isinstance(at, str) else None
        if isinstance(at, str):
            at = (int(found[1]), int(found[2])) if found else (0, 0)
        if not 1 <= min(at) <= max(at) <= size:
            refuse(where, f'give a column and a row on the map, each from 1 to {size}, as in "2,3"')
        return at

    def _sketch(self) -> Sketch:
        worlds = {name: self._hex(f"worlds.{name}.at", it.at) for name, it in self.worlds.items() if it.at is not None}
        obstacles = None
        if self.given.obstacles is not None:
            rows = keyed("obstacles", self.given.obstacles, self.tables.terrain.obstacles, "obstacle")
            obstacles = tuple(Obstacle(kind, self._hex(f"obstacles.{kind}", at)) for kind in rows for at in rows[kind])
        sketch = Sketch(worlds, None if self.given.systems is None else self._stops(self.given.systems), obstacles)
        require_own_hexes(sketch)
        return sketch

    def _stops(self, rows: dict[str, StopEntry]) -> tuple[System, ...]:
        terrain = self.tables.terrain
        stops: dict[str, System] = {}
        usual = [*terrain.stations, *terrain.voids, *(gate for pair in terrain.gates for gate in pair)]
        rows = {same_key(name, usual) or fold(name): row for name, row in rows.items()}
        for name, entry in rows.items():
            where = f"systems.{name}"
            check_name(where, name)
            if same_key(name, [*self.tables.worlds, *stops]):
                refuse(where, "another system has that name; a world belongs under [worlds]")
            types: list[Literal["station", "empty system", "stargate"]] = ["station", "empty system", "stargate"]
            kind = known_key(where, entry.type or ("stargate" if entry.twin else "station"), types, "type")
            twin = entry.twin and known_key(where, entry.twin, rows, "twin")
            if (kind == "stargate") != bool(twin) or twin == name:
                refuse(where, "a stargate needs another as its twin, and nothing else has one")
            stops[name] = System(name, next(it for it in types if it == kind), self._hex(f"{where}.at", entry.at), twin)
        for name, stop in stops.items():
            if stop.twin and stops[stop.twin].twin != name:
                refuse(f"systems.{stop.twin}", f'it must have twin = "{name}"')
        return tuple(stops.values())


def require_own_hexes(sketch: Sketch) -> None:
    names = [
        *sketch.worlds,
        *(it.name for it in sketch.stops or ()),
        *(f"a {it.type}" for it in sketch.obstacles or ()),
    ]
    holders: dict[Hex, str] = {}
    for name, at in zip(names, sketch.hexes, strict=True):
        if at in holders:
            refuse("The map", f"{holders[at]} and {name} are both at {at[0]},{at[1]}; move one")
        holders[at] = name
