"""The worlds, allies, units and events of tables.toml, typed and checked."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Annotated, Literal, NamedTuple, TypeAlias, get_args

from msgspec import Meta, field

from engine.tables import Table, load_tables
from games.emporex.units import DAMPER, MONSTER, NUKE, Force, Unit

_LISTED_LAST = {"ship": 1, "nuke": 2, "damper": 3}

Few: TypeAlias = Annotated[int, Meta(ge=0, le=20)]
Some: TypeAlias = Annotated[int, Meta(ge=1, le=20)]
Solats: TypeAlias = Annotated[int, Meta(ge=0, le=999)]
Roll: TypeAlias = Annotated[int, Meta(ge=0, le=6)]
Worth: TypeAlias = Annotated[int, Meta(ge=-999, le=999)]
Label: TypeAlias = Annotated[str, Meta(max_length=40)]
Condition: TypeAlias = Literal[
    "never", "always", "attacking", "defending", "at home", "facing church", "facing imperials", "facing psychics"
]
Perk: TypeAlias = Literal[
    "psychic bonus",
    "ship fees",
    "church",
    "double income",
    "recruit die",
    "upgrades",
    "academy",
    "arms sales",
    "event die",
    "poison",
]
Special: TypeAlias = Literal["diplomacy", "recruit die", "no psychics", "no machines"]


class Kind(Table, frozen=True):
    """A kind of unit. keys.toml says what each field means, here and in the other tables."""

    role: Literal["army", "noble", "ship", "nuke", "damper", "monster"] = "army"
    cost: Solats = 0
    dice: Few = 0
    capacity: Few = 0
    bonus: Few = 0
    when: Condition = "never"
    first_strike: Condition = "never"
    home: str = ""
    hits: Some = 1
    psychic: bool = False
    negates: bool = False
    escapes: Roll = 0
    defects: Roll = 0
    converts: Roll = 0
    lingers: bool = False
    captures: bool = False
    self_transport: bool = False
    defender: bool = False
    machine: bool = False
    imperial: bool = False
    church: bool = False
    wage: Solats = 0
    income: Solats = 0
    plural: str = ""
    aliases: tuple[str, ...] = ()
    singular: Label = ""


class WorldRow(Table, frozen=True):
    type: Label
    income: Annotated[int, Meta(ge=-99, le=999)]
    sells: tuple[str, ...] = ()
    prices: dict[str, Solats] = field(default_factory=dict)
    roots: str = ""
    special: Special | None = None
    worth: Worth = 0


class AllyRow(Table, frozen=True):
    gift: dict[str, Some] = field(default_factory=dict)
    also_sells: tuple[str, ...] = ()
    action: Literal["DIPLOMACY", "ASSASSINATE", "SABOTAGE", "PLAN", "ANY"] | None = None
    income: Solats = 0
    perk: Perk | None = None
    worth: Worth = 0

    @property
    def sells(self) -> tuple[str, ...]:
        return (*self.gift, *self.also_sells)


class PsychicRow(Table, frozen=True):
    dice: Few
    name: Label


class AddedEvent(Table, frozen=True):
    totals: Annotated[tuple[int, ...], Meta(min_length=1, max_length=16)]
    effects: Annotated[tuple[str, ...], Meta(min_length=1, max_length=6)]


class Numbers(Table, frozen=True):
    map_size: Annotated[int, Meta(ge=6, le=16)]
    jump_range: Annotated[int, Meta(ge=2, le=20)]
    ship_capacity: Some
    units_per_solat: Annotated[int, Meta(ge=1, le=999)]
    income_cap: Solats
    event_threshold: Annotated[int, Meta(ge=1, le=9999)]
    pax_turns: Some
    awakening_turns: Some
    longest_battle: Annotated[int, Meta(ge=1, le=1000)]
    negation_roll: Annotated[int, Meta(ge=1, le=6)]
    homeworld_slots: Some = 2
    world_slots: Few = 1


class Setup(Table, frozen=True):
    nobles: Few
    solat_dice: Few
    units: dict[str, Few]
    spare_homeworld: dict[str, Few]
    allies: dict[int, Few]
    worlds_to_win: dict[int, Annotated[int, Meta(ge=1)]]
    every_homeworld_sells: tuple[str, ...]


class Terrain(Table, frozen=True):
    obstacles: Annotated[tuple[Label, ...], Meta(min_length=1, max_length=6)]
    stations: tuple[str, ...]
    voids: tuple[str, ...]
    gates: tuple[tuple[str, str], ...]


class Sample(NamedTuple):
    """Names for the examples in help and the rulebook."""

    house: str
    rival: str
    noble: str
    army: str  # that the House can buy at home, if it can buy any
    elite: str
    levy: str
    world: str
    other_world: str
    ally: str


def _preferably(name: str, among: Sequence[str]) -> str:
    return name if name in among or not among else among[0]


class Tables(Table, frozen=True, dict=True):
    """One game's facts, and what follows from them. The rules reach it as `state.tables` or `view.tables`."""

    psychic: Annotated[tuple[PsychicRow, ...], Meta(min_length=7, max_length=7)]
    numbers: Numbers
    setup: Setup
    terrain: Terrain
    nobles: dict[str, tuple[str, ...]]
    worlds: Annotated[dict[str, WorldRow], Meta(max_length=60)]
    allies: Annotated[dict[str, AllyRow], Meta(max_length=60)]
    units: Annotated[dict[str, Kind], Meta(max_length=100)]
    events: Annotated[dict[str, tuple[int, ...] | AddedEvent], Meta(max_length=40)]

    def __post_init__(self) -> None:
        worlds = {"nobles": self.houses} | {f"units.{name}.home": (kind.home,) for name, kind in self.units.items()}
        for noun, uses, rows in (("unit", self.unit_lists, self.units), ("world", worlds, self.worlds)):
            for where, names in uses.items():
                if unknown := [name for name in names if name and name not in rows]:
                    raise ValueError(f'{where} names "{unknown[0]}", but there is no such {noun}; change or add it')
        self._check_totals()

    def _check_totals(self) -> None:
        rule = "each total from 3 to 18 must bring one event"
        for total in sorted({*range(3, 19)}.union(*self.event_totals.values())):
            names = [name for name, totals in self.event_totals.items() for one in totals if one == total]
            if not 3 <= total <= 18:
                raise ValueError(f"events.{names[0]} has the total {total}, but {rule}; choose among those")
            if len(names) != 1:
                cause = " and ".join(names) or "nothing"
                remedy = 'give it to one, or add an event as { totals = [9], effects = ["Blademaster"] }'
                raise ValueError(f"under events, {total} brings {cause}, but {rule}; {remedy}")

    @cached_property
    def event_totals(self) -> dict[str, tuple[int, ...]]:
        """An added event takes its totals from the built-in ones that had them."""
        taken = {total for row in self.events.values() if isinstance(row, AddedEvent) for total in row.totals}
        return {
            name: row.totals if isinstance(row, AddedEvent) else tuple(total for total in row if total not in taken)
            for name, row in self.events.items()
        }

    def effects_of(self, event: str) -> tuple[str, ...]:
        """The built-in events that it is made of."""
        row = self.events[event]
        return row.effects if isinstance(row, AddedEvent) else (event,)

    @property
    def unit_lists(self) -> dict[str, tuple[str, ...]]:
        """Each place in the tables that names units."""
        lists = {f"worlds.{name}": (*row.sells, *row.prices, row.roots) for name, row in self.worlds.items()}
        lists |= {f"allies.{name}": row.sells for name, row in self.allies.items()}
        keys = "units", "spare_homeworld", "every_homeworld_sells"
        return lists | {f"setup.{key}": tuple(getattr(self.setup, key)) for key in keys}

    def counted(self, count: int, kind: str) -> str:
        """As an order spells it: "1 Jumpship", "2 Jumpships", "1 Miners"."""
        return f"{count} {kind if count == 1 or kind not in self.units else self.units[kind].plural or kind}"

    def in_words(self, count: int, kind: str) -> str:
        """As a sentence has it: "1 Miner"."""
        if count != 1:
            return self.counted(count, kind)
        row = self.units[kind]
        if row.singular or row.plural or kind.endswith(("ss", "us")):
            return f"1 {row.singular or kind}"
        return f"1 {kind[:-3]}y" if kind.endswith("ies") else f"1 {kind.removesuffix('s')}"

    def roster(self, units: Iterable[Unit], nobles: Iterable[str] = (), marks: bool = False) -> str:
        """A force in words, armies first. Upgrades are always marked, and with `marks` all else."""
        return ", ".join([*self._lots(tuple(units), marks), *nobles])

    @cached_property
    def _lots(self) -> Callable[[tuple[Unit, ...], bool], list[str]]:
        """Remembered, since every reader of a turn is told of the same forces."""
        return lru_cache(maxsize=256)(self._in_lots)

    def _in_lots(self, units: tuple[Unit, ...], marks: bool) -> list[str]:
        counts, gifts = Counter[tuple[int, str, str]](), Counter[tuple[int, str, str]]()
        for unit in units:
            mark = "upgraded " * unit.upgraded + "fixed " * (unit.rooted and marks)
            key = _LISTED_LAST.get(self.units[unit.kind].role, 0), unit.kind, mark
            counts[key] += 1
            gifts[key] += unit.gift and marks
        lots = []
        for key, count in sorted(counts.items()):
            lot = self.in_words(count, key[1]).replace(" ", f" {key[2]}", 1)
            lots.append(f"{lot} ({gifts[key]} gift)" if gifts[key] else lot)
        return lots

    @cached_property
    def houses(self) -> tuple[str, ...]:
        return tuple(self.nobles)

    @cached_property
    def army_kinds(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.units.items() if kind.role == "army")

    @cached_property
    def capacities(self) -> dict[str, int]:
        """Each kind of ship, and the armies or nukes that it carries."""
        usual = self.numbers.ship_capacity
        return {name: kind.capacity or usual for name, kind in self.units.items() if kind.role == "ship"}

    @cached_property
    def fighter_kinds(self) -> frozenset[str]:
        return self.army_kinds | {MONSTER}

    @cached_property
    def self_movers(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.units.items() if kind.self_transport)

    @cached_property
    def cargo_kinds(self) -> frozenset[str]:
        return self.army_kinds - self.self_movers | {NUKE}

    @cached_property
    def fixed_kinds(self) -> frozenset[str]:
        return frozenset(name for name, kind in self.units.items() if kind.defender) | {DAMPER}

    @cached_property
    def fickle_kinds(self) -> frozenset[str]:
        """Those that may change a battle before its first round."""
        return frozenset(name for name, it in self.units.items() if it.wage or it.escapes or it.defects or it.converts)

    @cached_property
    def wages(self) -> dict[str, int]:
        return {name: kind.wage for name, kind in self.units.items() if kind.wage}

    @cached_property
    def earnings(self) -> dict[str, int]:
        return {name: kind.income for name, kind in self.units.items() if kind.income}

    @cached_property
    def allies_with(self) -> dict[Perk, list[str]]:
        return {perk: [name for name, ally in self.allies.items() if ally.perk == perk] for perk in get_args(Perk)}

    @cached_property
    def worlds_with(self) -> dict[Special, list[str]]:
        return {it: [name for name, row in self.worlds.items() if row.special == it] for it in get_args(Special)}

    @cached_property
    def sample(self) -> Sample:
        house, armies = self.houses[0], sorted(self.army_kinds)
        worlds = [name for name in self.worlds if name not in self.houses]
        world = _preferably("Mox", worlds)
        return Sample(
            house,
            self.houses[1],
            self.nobles[house][0],
            next(it for it in (*self.setup.every_homeworld_sells, *self.own_armies(house), *armies) if it in armies),
            (self.own_armies(house) or armies)[0],
            _preferably("Clone Soldiers", armies),
            world,
            _preferably("Eden", [name for name in worlds if name != world]),
            _preferably("Colonial Council", [name for name, ally in self.allies.items() if ally.action == "DIPLOMACY"]),
        )

    def kinds_with(self, trait: str, *values: object) -> list[str]:
        """The armies that have a trait at all, or with one of these values."""
        found = ((name, getattr(kind, trait)) for name, kind in self.units.items() if kind.role == "army")
        return [name for name, value in found if (value in values if values else value)]

    def own_armies(self, house: str) -> list[str]:
        """The kinds from which a House has its two free armies."""
        return [kind for kind in self.worlds[house].sells if kind in self.army_kinds]

    def is_fixed(self, unit: Unit) -> bool:
        return unit.rooted or unit.kind in self.fixed_kinds

    def value(self, unit: Unit) -> tuple[bool, int, tuple[bool, bool, bool]]:
        """Sorts the cheapest first, and what has no price last."""
        cost = self.units[unit.kind].cost
        return not cost, cost, unit.worth

    def armies(self, force: Force) -> list[Unit]:
        kinds = self.fighter_kinds
        return [unit for unit in force.units if unit.kind in kinds]

    def is_armed(self, force: Force) -> bool:
        for unit in force.units:  # noqa: SIM110 - a hot path, where a plain loop beats any()
            if unit.kind in self.fighter_kinds:
                return True
        return False

    def cargo(self, force: Force) -> list[Unit]:
        """The units that take up room on a ship."""
        kinds = self.cargo_kinds
        return [unit for unit in force.units if unit.kind in kinds]

    def ships(self, force: Force) -> list[Unit]:
        kinds = self.capacities
        return [unit for unit in force.units if unit.kind in kinds]

    def any_ship(self, kinds: Iterable[str]) -> bool:
        return not self.capacities.keys().isdisjoint(kinds)

    def capacity(self, units: Iterable[Unit]) -> int:
        """Of the ships among them, in all."""
        capacities = self.capacities
        return sum([capacities[unit.kind] for unit in units if unit.kind in capacities])

    def room(self, force: Force) -> int:
        """What the ships could carry beyond the cargo here; negative if they cannot take it all."""
        return self.capacity(force.units) - len(self.cargo(force))

    def has_berths(self, force: Force) -> bool:
        """Whether anything here can carry nobles."""
        return any(unit.kind in self.capacities or unit.kind in self.self_movers for unit in force.units)

    def is_spaceworthy(self, force: Force) -> bool:
        """Whether it can stay where there is no world."""
        return self.room(force) >= 0 and (not force.nobles or self.has_berths(force))


TABLES = load_tables(__package__, Tables)
