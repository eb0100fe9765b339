"""Units, the words that pick them out, and the forces that they stand in."""

from collections.abc import Iterable, Sequence
from typing import Literal

from msgspec import Struct

NEUTRAL = "Neutral"  # the owner of troops that serve no House
MONSTER = "Ancient Berserker"  # a kind of unit, and its owner too
NOBLE, SHIP, NUKE, DAMPER = "Noble", "Jumpship", "Nuclear Arsenal", "Damper Field"
MESSIAH = "Technomessiah"


class Unit(Struct, frozen=True, omit_defaults=True, order=True, gc=False, cache_hash=True):
    kind: str
    upgraded: bool = False
    ally: str = ""  # that supplied it
    gift: bool = False  # given at the setup, and so still loyal to that ally
    rooted: bool = False  # a Defender, though its kind is not
    pay: Literal["", "set aside", "withheld"] = ""  # a Mercenary's, from upkeep until the battles are over

    @property
    def worth(self) -> tuple[bool, bool, bool]:
        """Ranks the units of one kind: moves and nobles take from the top, and losses from the bottom."""
        return self.upgraded, self.pay != "withheld", not self.gift

    def turned(self) -> "Unit":
        """The unit once it has changed sides for good."""
        return Unit(self.kind, self.upgraded, rooted=self.rooted)


DAMPER_FIELD = Unit(DAMPER)  # dampers are all alike


class Pick(Struct, frozen=True, omit_defaults=True):
    """A kind of unit as an order names it."""

    kind: str
    mark: Literal["", "UPGRADED", "GIFT"] = ""

    def fits(self, unit: Unit) -> bool:
        return unit.kind == self.kind and (not self.mark or (unit.gift if self.mark == "GIFT" else unit.upgraded))

    def __str__(self) -> str:
        return f"{self.mark} {self.kind}".lstrip()


class Force(Struct):
    """All that one owner has in one system."""

    units: list[Unit] = []
    nobles: list[str] = []
    since: int = 0  # the turn in which the first of them came

    def count(self, kind: str) -> int:
        found = 0
        for unit in self.units:  # a hot path, where a plain loop beats sum()
            if unit.kind == kind:
                found += 1
        return found

    def of(self, kind: str) -> list[Unit]:
        return [unit for unit in self.units if unit.kind == kind]

    def remove(self, units: Iterable[Unit], nobles: Iterable[str] = ()) -> None:
        for unit in tuple(units):
            self.units.remove(unit)
        for noble in tuple(nobles):
            self.nobles.remove(noble)

    def add(self, other: "Force") -> None:
        self.units += other.units
        self.nobles += other.nobles

    def copy(self) -> "Force":
        return Force(self.units.copy(), self.nobles.copy(), self.since)

    @property
    def size(self) -> int:
        """Armies, ships and nukes: what upkeep is paid on, and what rivals can count."""
        size = 0
        for unit in self.units:
            if unit.kind != DAMPER:
                size += 1
        return size


def units_of(counts: dict[str, int]) -> list[Unit]:
    return [Unit(kind) for kind, count in counts.items() for _ in range(count)]


def rank(picks: Sequence[Pick], unit: Unit) -> int:
    """A unit's place in a list such as LOSSES; those that it does not name come last."""
    for place, pick in enumerate(picks):
        if pick.fits(unit):
            return place
    return len(picks)
