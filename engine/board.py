"""A board described as data. The host draws it, as a picture and as text, with a legend."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import Struct

from engine.hexes import Hex

Icon: TypeAlias = Literal["major", "minor", "ring", "gate", "spark"]


class Terrain(Struct, frozen=True):
    name: str  # for the legend; "" leaves it out
    colour: str  # "#rrggbb"; dark or muted, since labels are white
    glyph: str = "."  # one character for the text map


class Cell(Struct, frozen=True):
    at: Hex
    terrain: int = 0  # an index into Board.terrains
    region: str = ""  # cells of one region have no border between them


class Site(Struct, frozen=True):
    """A named place. An owned "major" or "minor" takes its owner's shape and colour, and tints its cell or region."""

    at: Hex
    name: str
    icon: Icon | None = "minor"  # None shows the name alone
    owner: str | None = None
    note: str = ""  # up to three characters inside the icon, such as an income
    code: str = ""  # for the text map; by default the name's first three letters


class Force(Struct, frozen=True):
    at: Hex
    owner: str | None  # None is neutral
    size: int


class Move(Struct, frozen=True):
    path: tuple[Hex, ...]
    owner: str | None


class Bar(Struct, frozen=True):
    """One row of a bar chart under the map."""

    label: str
    value: int
    owner: str | None = None


class Board(Struct, frozen=True, kw_only=True):
    owners: tuple[str, ...]  # up to eight seats; the place in this list fixes a colour and a shape
    terrains: tuple[Terrain, ...]
    cells: tuple[Cell, ...]
    sites: tuple[Site, ...] = ()
    forces: tuple[Force, ...] = ()
    moves: tuple[Move, ...] = ()
    battles: tuple[Hex, ...] = ()
    icons: tuple[tuple[Icon, str], ...] = ()  # what each icon means, for the legend
    force_label: str = "units"
    bars: tuple[Bar, ...] = ()
    bars_title: str = ""
    coordinates: bool = True

    def destinations(self, moves: Iterable[Move]) -> list[str]:
        """The names of the sites at which these moves end."""
        ends = {move.path[-1] for move in moves}
        return [site.name for site in self.sites if site.at in ends]
