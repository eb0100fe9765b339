"""What each order means, once it has been read."""

from typing import Literal, TypeAlias

from msgspec import Struct

from games.emporex.tables import TABLES, Tables
from games.emporex.units import Pick


class Lot(Struct, frozen=True):
    count: int
    pick: Pick

    def __str__(self) -> str:
        counted = TABLES.counted(self.count, self.pick.kind)
        return counted.replace(" ", f" {self.pick.mark} ", 1) if self.pick.mark else counted


Cargo: TypeAlias = tuple[Lot | str, ...]  # a string is a noble's name
DutyName: TypeAlias = Literal[
    "DIPLOMACY", "INTRIGUE", "ASSASSINATE", "SABOTAGE", "INCOME", "GOVERN", "PLAN", "FOCUS", "RECRUIT", "REST"
]


class Duty(Struct, frozen=True, omit_defaults=True):
    """A noble action, as a noble, an ally or Pyreen is told to take it."""

    action: DutyName
    target: str = ""  # a world, an ally or a House; INDUSTRY for sabotage; EARLIER or LATER for a plan
    noble: str = ""
    unit: Pick | None = None
    cargo: Cargo = ()
    at: str = ""  # where to strike; or where the Aristocracy acts, if not at the capital

    def __str__(self) -> str:
        cargo = f"{', '.join(map(str, self.cargo))} TO" if self.cargo else ""
        parts = self.action, cargo, self.target, self.noble, self.unit, self.at and f"AT {self.at}"
        return " ".join(str(part) for part in parts if part)


class Action(Struct, frozen=True):
    pass


class Start(Action, frozen=True):
    first: str
    second: str


class Disband(Action, frozen=True):
    n: int
    unit: Pick
    place: str


class Build(Action, frozen=True):
    n: int
    unit: str
    world: str


class Upgrade(Action, frozen=True):
    n: int
    unit: Pick
    world: str


class Move(Action, frozen=True):
    origin: str
    to: str
    cargo: Cargo = ()  # empty for MOVE ALL


class Bombard(Action, frozen=True):
    world: str
    n: int


class Abandon(Action, frozen=True):
    world: str
    troops: Literal["DISBAND", "NEUTRAL"]


class Give(Action, frozen=True):
    n: int
    house: str


class StandingOrder(Action, frozen=True):
    """An order that stays in force until it is changed."""


class Assign(StandingOrder, frozen=True):
    actor: str  # a noble, an ally or Pyreen
    duty: Duty

    def spelt(self, tables: Tables) -> str:
        verb = "ALLY" if self.actor in tables.allies else "WORLD" if self.actor in tables.worlds else "NOBLE"
        return f"{verb} {self.actor} {self.duty}"


class Posture(StandingOrder, frozen=True):
    mode: Literal["SAFE", "SHIP", "FREE"]
    n: int | None = None  # None is all the rest
    against: str | None = None
    at: str | None = None  # None is everywhere

    def __str__(self) -> str:
        parts = "NUKES", self.n, self.mode, self.against and f"AGAINST {self.against}", self.at and f"AT {self.at}"
        return " ".join(str(part) for part in parts if part)


class Lead(StandingOrder, frozen=True):
    noble: str
    unit: Pick


class Setting(StandingOrder, frozen=True):
    """Gives one field of a House's standing orders a new value."""

    field: str
    value: tuple[Pick, ...] | tuple[str, ...] | str | bool


class Cancel(StandingOrder, frozen=True):
    what: str  # a verb, a noble, an ally or Pyreen
