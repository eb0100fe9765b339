"""The facts of a turn. Templates word them, and players' programs read them as JSON."""

from typing import Literal, TypeAlias

from msgspec import Struct

from engine.events import Event, Refusal
from games.emporex.actions import Duty
from games.emporex.economy import Entry
from games.emporex.units import Unit

Units: TypeAlias = tuple[Unit, ...]
Rolls: TypeAlias = tuple[int, ...]
Reason: TypeAlias = Literal[
    "not your world",
    "not sold",
    "one ship only",
    "no slots",
    "no money",
    "no brotherhood",
    "too few",
    "noble absent",
    "fixed",
    "out of range",
    "no room",
    "no berth",
    "nothing to move",
    "stranded",
    "pax",
    "pax forestalled",
    "started",
    "no enemy world",
    "garrisoned",
    "moved",
    "fought",
    "in flight",
    "resting",
    "income capped",
    "once a turn",
    "already yours",
    "house is out",
    "no gateways",
    "awakening",
    "team-mate",
]
Cause: TypeAlias = Literal[
    "start",
    "bought",
    "recruited",
    "disbanded",
    "upkeep",
    "nuke fired",
    "nuked",
    "battle",
    "escaped",
    "changed sides",
    "unpaid",
    "overrun",
    "pirates",
    "adrift",
    "no refuge",
    "assassinated",
    "sabotage",
    "followed ally",
    "with the world",
    "abandoned",
    "event",
    "eliminated",
]


class Snag(Struct, frozen=True, omit_defaults=True):
    """Why something could not be done."""

    reason: Reason
    name: str = ""  # the world, unit or noble concerned
    need: int = 0
    have: int = 0
    choices: tuple[str, ...] = ()  # what would have worked


class Skipped(Refusal):
    line: int
    snag: Snag


class Outcome(Event):
    """What became of an order. Each order that is not Skipped has exactly one."""

    order: str
    line: int  # its place on the sheet, from 1


class Obeyed(Outcome):
    pass


class Foiled(Outcome):
    """An order undone by something that its House could not have known."""

    snag: Snag


class Filed(Outcome):
    """A standing order is now in force."""

    actor: str = ""  # who has been given a noble action
    replaced: bool = False  # at once, by a later line of its sheet


class Bought(Outcome):
    cost: int
    treasury: int  # afterwards
    world: str
    slots_used: int = 0  # so far this turn; 0 for an upgrade, which takes none
    slots: int = 0


class Sailed(Event):
    """All that one House sent along one route."""

    origin: str
    destination: str
    hexes: int
    units: Units
    nobles: tuple[str, ...]
    lines: tuple[int, ...]


class Change(Event):
    """No unit or noble enters or leaves an owner's service without one of these."""

    owner: str
    at: str
    cause: Cause
    units: Units
    nobles: tuple[str, ...] = ()


class Gained(Change):
    pass


class Lost(Change):
    pass


class Accounts(Event):
    opening: int
    entries: tuple[Entry, ...]
    closing: int


class Gave(Event):
    """Solats have passed between team-mates."""

    giver: str
    taker: str
    amount: int


class Initiative(Event):
    queue: tuple[str, ...]


class Recruiting(Event):
    rolls: Rolls
    nobles: tuple[str, ...]


class MonsterMoved(Event):
    origin: str
    destination: str


class NukeFired(Event):
    at: str
    house: str
    victim: str
    target: Literal["armies", "ship", "world"]
    rolls: Rolls
    absorbed: int  # hits that dampers took
    destroyed: Units
    nobles: tuple[str, ...]  # who died aboard
    income_lost: int


class Volley(Struct, frozen=True, omit_defaults=True, gc=False):
    owner: str
    target: str
    first_strike: bool
    rolls: Rolls  # each 1 is a hit
    psychic: Rolls = ()  # on the psychic table, with Sisteria's bonus
    negation: Rolls = ()  # the target's tries to cancel those
    extra_dice: int = 0  # how many of the rolls the psychics won
    rerolls: Rolls = ()  # what an Artifact made of failed dice; `rolls` already shows them
    killed: Units = ()

    @property
    def faces(self) -> str:
        return " ".join(map(str, self.rolls))


class Prelude(Struct, frozen=True, omit_defaults=True):
    """Something that happened to an owner's armies before the first round."""

    owner: str
    what: Literal["departed", "unpaid", "escaped", "defected", "converted"]
    units: Units
    rolls: Rolls = ()
    joined: str = ""


class Combatant(Struct, frozen=True):
    owner: str
    armies: Units
    nobles: tuple[str, ...]
    survivors: Units


class Battle(Event):
    at: str
    defender: str | None
    sides: tuple[Combatant, ...]
    preludes: tuple[Prelude, ...]
    rounds: tuple[tuple[Volley, ...], ...]
    result: Literal["won", "all fell", "stalemate"]
    winner: str | None


class Routed(Event):
    """Ships with no army to guard them have left a system to its captors."""

    at: str
    owner: str
    fled: int
    captured: int


class Fled(Event):
    origin: str
    units: Units
    nobles: tuple[str, ...]


class Relocated(Event):
    """Units that came to a system by some way other than a jump."""

    origin: str
    destination: str
    how: Literal["landed", "withdrew", "departed", "gateway"]
    units: Units
    nobles: tuple[str, ...]


class Acted(Event):
    actor: str
    duty: Duty
    result: Literal["success", "failure", "no target", "parried"]
    rolls: Rolls = ()  # the die, and any rerolls
    name: str = ""  # the world, noble or kind of unit affected
    amount: int = 0  # the world's new income


class Idled(Event):
    actor: str
    duty: Duty
    snag: Snag
    ordered: bool  # False if the duty was only the default


class Parried(Event):
    """A Blademaster has saved one of the House's nobles."""

    noble: str


class IndustrySabotaged(Event):
    world: str
    roll: int
    income: int


class AllyTurned(Event):
    ally: str
    former: str | None
    patron: str | None


class WorldTaken(Event):
    world: str
    former: str | None
    owner: str | None
    how: Literal["armies", "diplomacy", "abandoned", "revolt", "monster"]


class CounterRolled(Event):
    house: str
    rolls: Rolls
    total: int


class RandomEvent(Event):
    house: str  # whose roll brought it on
    rolls: Rolls
    name: str
    subject: str = ""  # the world or ally that it fell on, if that is public


class SeenForce(Struct, frozen=True, gc=False):
    """A force as one House sees it. Without `units` and `nobles`, only its size is known."""

    at: str
    owner: str
    size: int  # armies, ships and nukes
    units: Units | None = None
    nobles: tuple[str, ...] | None = None


class Intelligence(Event):
    house: str
    treasury: int
    forces: tuple[SeenForce, ...]
    fleeing: tuple[SeenForce, ...]  # each at the world that it is making for
    standing_orders: tuple[str, ...]


class Eliminated(Event):
    house: str
