"""The worlds, allies, units and events of tables.toml, typed and checked."""

from typing import Literal, TypeAlias

from msgspec import field

from engine.tables import Table, load_tables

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
    """A kind of unit. `escapes`, `defects` and `converts` are the least roll that does it, or 0."""

    role: Literal["army", "noble", "ship", "nuke", "damper", "monster"] = "army"
    cost: int = 0
    dice: int = 0
    bonus: int = 0  # more dice, `when` this holds
    when: Condition = "never"
    first_strike: Condition = "never"
    home: str = ""  # the world that it must defend to be "at home"
    hits: int = 1  # that it takes to kill
    psychic: bool = False
    negates: bool = False
    escapes: int = 0
    defects: int = 0
    converts: int = 0
    lingers: bool = False  # rolls once more after it is killed
    captures: bool = False
    self_transport: bool = False
    defender: bool = False
    machine: bool = False
    imperial: bool = False
    church: bool = False
    wage: int = 0
    income: int = 0
    plural: str = ""
    aliases: tuple[str, ...] = ()


class WorldRow(Table, frozen=True):
    type: str
    income: int
    sells: tuple[str, ...] = ()
    prices: dict[str, int] = field(default_factory=dict)  # where they differ from the list
    roots: str = ""  # a kind that is a Defender when it is bought here
    special: Special | None = None


class AllyRow(Table, frozen=True):
    gift: dict[str, int] = field(default_factory=dict)
    also_sells: tuple[str, ...] = ()
    action: Literal["DIPLOMACY", "ASSASSINATE", "SABOTAGE", "PLAN", "ANY"] | None = None
    income: int = 0
    perk: Perk | None = None

    @property
    def sells(self) -> tuple[str, ...]:
        return (*self.gift, *self.also_sells)


class PsychicRow(Table, frozen=True):
    dice: int
    name: str


class Numbers(Table, frozen=True):
    map_size: int
    jump_range: int
    ship_capacity: int
    units_per_solat: int
    income_cap: int
    event_threshold: int
    pax_turns: int
    awakening_turns: int
    longest_battle: int
    negation_roll: int


class Setup(Table, frozen=True):
    nobles: int
    solat_dice: int
    units: dict[str, int]
    spare_homeworld: dict[str, int]
    allies: dict[int, int]  # by the number of Houses
    worlds_to_win: dict[int, int]
    every_homeworld_sells: tuple[str, ...]


class Terrain(Table, frozen=True):
    obstacles: tuple[str, ...]
    stations: tuple[str, ...]
    voids: tuple[str, ...]
    gates: tuple[tuple[str, str], ...]


class Tables(Table, frozen=True):
    psychic: tuple[PsychicRow, ...]
    numbers: Numbers
    setup: Setup
    terrain: Terrain
    nobles: dict[str, tuple[str, ...]]
    worlds: dict[str, WorldRow]
    allies: dict[str, AllyRow]
    units: dict[str, Kind]
    events: dict[str, tuple[int, ...]]

    def __post_init__(self) -> None:
        kinds = [kind for world in self.worlds.values() for kind in (*world.sells, *world.prices, world.roots)]
        kinds += [kind for ally in self.allies.values() for kind in ally.sells]
        kinds += [*self.setup.units, *self.setup.spare_homeworld, *self.setup.every_homeworld_sells]
        worlds = [*self.nobles, *(kind.home for kind in self.units.values())]
        if unknown := (set(kinds) - set(self.units) | set(worlds) - set(self.worlds)) - {""}:
            raise ValueError(f"the tables name what they do not define: {sorted(unknown)}")
        if sorted(total for totals in self.events.values() for total in totals) != list(range(3, 19)):
            raise ValueError("each total of 3d6 must bring one event")

    def counted(self, count: int, kind: str) -> str:
        """Such as "1 Jumpship" or "2 Jumpships". Most armies have the same name for one as for many."""
        return f"{count} {kind if count == 1 else self.units[kind].plural or kind}"


TABLES = load_tables(__package__, Tables)
KINDS, WORLDS, ALLIES, NUMBERS = TABLES.units, TABLES.worlds, TABLES.allies, TABLES.numbers

HOUSES = tuple(TABLES.nobles)
NEUTRAL = "Neutral"  # the owner of troops that serve no House
MONSTER = "Ancient Berserker"  # a kind of unit, and its owner too
NOBLE, SHIP, NUKE, DAMPER = "Noble", "Jumpship", "Nuclear Arsenal", "Damper Field"
ARMIES = frozenset(name for name, kind in KINDS.items() if kind.role == "army")
FIGHTERS = ARMIES | {MONSTER}
ALLY_WITH: dict[Perk, str] = {ally.perk: name for name, ally in ALLIES.items() if ally.perk}
WORLD_WITH: dict[Special, str] = {world.special: name for name, world in WORLDS.items() if world.special}
