"""What a module sets: terrain, units, cards, maps, setup and victory. docs/modules.md describes each key."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, field

from engine.names import Names
from engine.tables import Table

REBELS = "Rebels"  # both the owner and the kind of the units that a rebellion raises
STEPS = {"fast": 3, "medium": 2, "slow": 1, "none": 0}

Effect: TypeAlias = Literal[
    "move",
    "kill_leader",
    "kill_adjacent",
    "rebels",
    "blight",
    "gold",
    "spy",
    "foresee",
    "negate_move",
    "negate_intrigue",
    "battle_kill",
    "battle_control",
    "battle_unit",
    "battle_force",
    "battle_force_each",
    "battle_slaughter",
]
Count: TypeAlias = Annotated[int, Meta(ge=0, le=99)]
Positive: TypeAlias = Annotated[int, Meta(ge=1, le=99)]
Players: TypeAlias = Annotated[int, Meta(ge=2, le=8)]
Label: TypeAlias = Annotated[str, Meta(min_length=1, max_length=40)]
Note: TypeAlias = Annotated[str, Meta(max_length=400)]


class Terrain(Table, frozen=True):
    revenue: Count = 0
    passable: bool = True
    colour: Annotated[str, Meta(pattern=r"^#[0-9a-fA-F]{6}\Z", description='it as in "#c2a060"')] = "#5a5a4a"
    glyph: Annotated[str, Meta(pattern=r"^[ -~]\Z", description="one letter, digit or sign")] = "."
    note: Note = ""


class Unit(Table, frozen=True):
    count: Count  # chits in the pile; a kind with none enters play only at setup
    speed: Literal["fast", "medium", "slow", "none"]
    force: Positive
    types: tuple[Literal["leader", "wizard", "troops", "fortification"], ...] = ("troops",)
    siege: Count = 0
    aliases: tuple[str, ...] = ()

    @property
    def steps(self) -> int:
        return STEPS[self.speed]

    @property
    def leader(self) -> bool:
        return "leader" in self.types

    @property
    def wizard(self) -> bool:
        return "wizard" in self.types

    @property
    def fort(self) -> bool:
        return "fortification" in self.types


class Card(Table, frozen=True):
    count: Positive
    effect: Effect
    amount: Count = 0
    terrain: str = ""
    side: Literal["either", "attacker", "defender"] = "either"
    spell: bool = False
    intrigue: bool = False
    aliases: tuple[str, ...] = ()

    @property
    def battle(self) -> bool:
        return self.effect.startswith("battle_")

    @property
    def has_victim(self) -> bool:
        """Whether it takes a random enemy unit out of a battle."""
        return self.effect in ("battle_kill", "battle_control")

    @property
    def reaction(self) -> bool:
        return self.effect.startswith("negate_")


class Seats(Table, frozen=True):
    names: Annotated[tuple[str, ...], Meta(min_length=2, max_length=8)]
    least: Players = 2


class Rules(Table, frozen=True):
    """The defaults are the system's own figures."""

    decks: Literal["shared", "own"] = "shared"
    piles: Literal["shared", "own"] = "shared"
    draw: Positive = 5
    hand: Annotated[int, Meta(ge=1, le=12)] = 7
    offer: Annotated[int, Meta(ge=1, le=12)] = 5
    upkeep: Positive = 5
    leader_bonus: Count = 5
    recruit_in: tuple[str, ...] = ()  # terrains; left empty, every one that yields revenue


class Setup(Table, frozen=True):
    gold: Annotated[int, Meta(ge=0, le=999)] = 0
    units: tuple[str, ...] = ()
    leaders: Count | Literal["most"] = "most"
    troops: Count = 3
    random: Count = 0
    surroundings: bool = False


class Victory(Table, frozen=True):
    king: str = ""  # the unit whose death puts a seat out; without one, a seat is out when it has nothing left
    revenue: Annotated[int, Meta(ge=0, le=999)] = 0
    turn_limit: Annotated[int, Meta(ge=1, le=500)] = 40


class FixedMap(Table, frozen=True):
    rows: Annotated[tuple[str, ...], Meta(min_length=1, max_length=18)]
    territories: dict[str, tuple[str, ...]]  # by terrain
    capitals: tuple[tuple[str, ...], ...]  # one list for each number of players
    by_lot: bool = False
    garrisons: dict[str, dict[str, tuple[str, ...]]] = field(default_factory=dict)  # capital, then territory
    handicaps: dict[str, tuple[int, ...]] = field(default_factory=dict)  # capital; one for each number of players


class RandomMap(Table, frozen=True):
    table: Annotated[tuple[str, ...], Meta(min_length=1)]  # a terrain for each face of the die
    capital: str
    sizes: tuple[Annotated[int, Meta(le=99)], ...]  # territories, for each number of players
    names: tuple[str, ...]
    ring: Annotated[tuple[str, ...], Meta(max_length=3)] = ()


class Module(Table, frozen=True, dict=True):
    title: Label
    seats: Seats
    terrains: dict[str, Terrain]
    units: dict[str, Unit]
    cards: dict[str, Card]
    credit: Note = ""
    rules: Rules = Rules()
    setup: Setup = Setup()
    victory: Victory = Victory()
    maps: dict[str, FixedMap] = field(default_factory=dict)
    random_map: RandomMap | None = None

    @property
    def king(self) -> str:
        return self.victory.king

    @cached_property
    def kinds(self) -> dict[str, Unit]:
        """Everything that can stand on the map."""
        return self.units | {REBELS: Unit(0, "none", 1)}

    @cached_property
    def chits(self) -> tuple[str, ...]:
        return tuple(name for name, unit in self.units.items() for _ in range(unit.count))

    @cached_property
    def deck(self) -> tuple[str, ...]:
        return tuple(name for name, card in self.cards.items() for _ in range(card.count))

    @cached_property
    def mean_force(self) -> float:
        return self.force(self.chits) / len(self.chits)

    @cached_property
    def recruit_in(self) -> tuple[str, ...]:
        return self.rules.recruit_in or tuple(name for name, terrain in self.terrains.items() if terrain.revenue)

    @cached_property
    def unit_names(self) -> Names:
        return _names(tuple((name, unit.aliases) for name, unit in self.kinds.items()))

    @cached_property
    def card_names(self) -> Names:
        return _names(tuple((name, card.aliases) for name, card in self.cards.items()))

    @cached_property
    def forces(self) -> dict[str, int]:
        return {name: kind.force for name, kind in self.kinds.items()}

    @cached_property
    def steps(self) -> dict[str, int]:
        return {name: kind.steps for name, kind in self.kinds.items()}

    @cached_property
    def _leaders(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.units.items() if kind.leader)

    @cached_property
    def _wizards(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.units.items() if kind.wizard)

    @cached_property
    def _worths(self) -> dict[str, tuple[bool, int, bool, bool, int, str]]:
        kinds = self.kinds.items()
        return {name: (name == self.king, it.force, it.leader, it.wizard, it.steps, name) for name, it in kinds}

    def force(self, units: Iterable[str]) -> int:
        return sum(map(self.forces.__getitem__, units))

    def has_leader(self, units: Iterable[str]) -> bool:
        return not self._leaders.isdisjoint(units)

    def has_wizard(self, units: Iterable[str]) -> bool:
        return not self._wizards.isdisjoint(units)

    def mobile(self, units: Iterable[str], steps: int = 1) -> list[str]:
        """Those that can go so many steps."""
        return [unit for unit in units if self.steps[unit] >= steps]

    def pace(self, units: Iterable[str]) -> int:
        return min(map(self.steps.__getitem__, units))

    def fastest(self, units: Iterable[str]) -> int:
        return max(map(self.steps.__getitem__, units))

    def worth(self, unit: str) -> tuple[bool, int, bool, bool, int, str]:
        """Sorts units from the weakest to the King."""
        return self._worths[unit]

    def tally(self, units: Iterable[str]) -> dict[str, int]:
        """How many there are of each kind, the strongest first."""
        counts = Counter(units)
        return {unit: counts[unit] for unit in sorted(counts, key=self.worth, reverse=True)}

    def cards_that(self, *effects: str) -> list[str]:
        return [name for name, card in self.cards.items() if card.effect in effects]


@lru_cache(maxsize=64)
def _names(entries: tuple[tuple[str, tuple[str, ...]], ...]) -> Names:
    """Cached by content, since every load of a game brings a new copy of its module."""
    return Names((name for name, _ in entries), {alias: name for name, aliases in entries for alias in aliases})
