"""What a turn reports. The templates word these, and players' programs read them as JSON."""

from typing import Literal, TypeAlias

from msgspec import Struct, field

from engine.events import Event, Refusal

Tally: TypeAlias = dict[str, int]  # units by kind, the strongest first
Reason: TypeAlias = Literal[
    "no_card",
    "no_move_card",
    "no_wizard",
    "no_units",
    "too_slow",
    "pinned",
    "no_target",
    "not_adjacent",
    "no_occasion",
    "negated",
    "not_offered",
    "no_gold",
    "not_held",
    "too_many",
    "replaced",
    "out",
]


class OrderDone(Event):
    order: str
    card: str | None = None  # the Move card that carried a move
    path: tuple[str, ...] = ()
    units: Tally = field(default_factory=dict)  # moved or bought
    gold: int = 0  # spent


class OrderSkipped(Event):
    """An order that events overtook."""

    order: str
    reason: Reason


class OrderRefused(Refusal):
    """An order that the receipt's forecast already showed to fail."""

    reason: Reason


class ScenarioBegan(Event):
    turn: int


class CardPlayed(Event):
    seat: str
    card: str
    target: str | None
    victim: str | None  # the seat at which it was aimed
    negated: bool = False
    killed: str | None = None
    rolls: tuple[int, ...] = ()  # for rebels


class CardNegated(Event):
    """`seat` played `card` to cancel the card `against` of `rival`."""

    seat: str
    card: str
    rival: str
    against: str


class GoldFound(Event):
    card: str
    rolls: tuple[int, ...]


class StackSeen(Event):
    place: str
    owner: str
    units: Tally
    force: int
    current: bool  # as the turn ended, rather than before anything moved


class HandSeen(Event):
    owner: str
    cards: tuple[str, ...]


class DeckSeen(Event):
    cards: tuple[str, ...]  # the top one first


class Marched(Event):
    seat: str
    path: tuple[str, ...]
    size: int


class BattleCard(Struct, frozen=True):
    card: str
    unit: str | None = None  # killed or controlled
    force: int = 0  # added


class BattleSide(Struct, frozen=True, kw_only=True):
    owner: str
    units: Tally  # as the battle began
    cards: tuple[BattleCard, ...]
    unit_force: int  # after any kill or change of sides
    leader_bonus: int
    siege_bonus: int
    card_bonus: int
    total: int
    lost: Tally  # all its dead, whatever the cause
    left: int


class Battle(Event):
    place: str
    attacker: BattleSide
    defender: BattleSide
    winner: str
    first_pick: str | None
    owed: int  # the Force that the winner had to lose
    trapped: bool
    retreat: str | None


class Eliminated(Event):
    seat: str


class ExtraRecruits(Event):
    roll: int
    drawn: Tally
    bought: Tally
    place: str | None


class Accounts(Event):
    """opening + cards + revenue - blighted - recruits = closing"""

    opening: int
    cards: int = 0
    revenue: int = 0
    blighted: int = 0
    recruits: int = 0
    closing: int = 0


class Disbanded(Event):
    place: str
    units: Tally
    limit: int


class ControlChanged(Event):
    place: str
    owner: str | None
    former: str | None


class Drew(Event):
    cards: tuple[str, ...]
    after_battle: bool = False
    excess: tuple[str, ...] = ()  # discarded to keep the hand's limit
