"""What a round can bring about. "Event" is the engine's word here; the Fate deck's events are `CardPlayed`."""

from typing import Literal, TypeAlias, get_args

from msgspec import Struct

from engine.events import Event, Refusal
from games.emperor_wars.actions import Goods
from games.emperor_wars.legality import Bar
from games.emperor_wars.tables import CardType, Faction, Stock

Status: TypeAlias = Literal["done", "standing", "partly", "unused", "failed", "skipped"]
Reason: TypeAlias = (
    Bar
    | Literal[
        "unaffordable",
        "outbid",
        "lost_roll_off",
        "no_bid",
        "replaced",
        "negated",
        "not_least",
        "one_tech",
        "peace",
        "treaty",
        "fresh_revolt",
        "changed_hands",
        "nothing_lost",
        "already_attacked",
        "too_many_attacks",
        "not_decisive",
        "no_such_attack",
        "unmatched",
        "undeliverable",
        "one_card",
        "eliminated",
        "game_over",
    ]
)
Item: TypeAlias = Literal[  # in the order of the phases
    "production",
    "upkeep",
    "bid",
    "intrigue",
    "event",
    "cities",
    "research",
    "fleets",
    "mercenaries",
    "trade",
    "church",
    "guild",
    "card",
    "elimination",
]
_PAID_AS = {
    word: item
    for item, words in {
        "cities": "CITY CITIES",
        "research": "RESEARCH LEARN",
        "fleets": "FLEET FLEETS",
        "church": "DONATE",
        "guild": "BRIBE",
    }.items()
    for word in words.split()
}
Source: TypeAlias = Literal["bid", "eye", "card"]


class ScenarioStarted(Event):
    """The game opens from a GM's position."""


class Outcome(Event):
    """What became of an order. Each has exactly one of these, or one `Refused`."""

    order: str
    status: Status
    reason: Reason | None = None


class Refused(Refusal):
    """A line that its own sheet had made void."""

    reason: Reason


class Entry(Struct, frozen=True):
    item: Item
    subject: str  # the card, planet or House concerned, if any
    amount: int
    balance: int


class Accounts(Event):
    opening: int
    entries: list[Entry]
    closing: int

    def paid_before(self, order: str) -> tuple[tuple[Item, int], ...]:
        """What was paid for each item, up to the phase of an order that costs money, given in its strict spelling."""
        own = next((_PAID_AS[word] for word in order.split() if word in _PAID_AS), "card")
        items = get_args(Item)
        paid: dict[Item, int] = {}
        for entry in self.entries:
            if entry.amount < 0 and items.index(entry.item) <= items.index(own):
                paid[entry.item] = paid.get(entry.item, 0) - entry.amount
        return tuple(paid.items())


class StockChanged(Event):
    """The effect of the intrigue or card before it. `amount` is what really changed, which may be 0."""

    house: str
    stock: Stock
    amount: int


class CardsDrawn(Event):
    cards: list[str]


class CardsDiscarded(Event):
    cards: list[str]
    cause: Literal["hand_limit", "sabotage"]


class CardBought(Event):
    house: str


class PlanetDiscovered(Event):
    planet: str
    holder: str


class FleetsDisbanded(Event):
    house: str
    count: int


class BidWon(Event):
    house: str
    paid: int
    total: int


class Intrigued(Event):
    house: str
    source: Source
    roll: int
    intrigue: str
    target: str | None


class DuelFought(Event):
    houses: tuple[str, str]
    totals: tuple[int, int]
    aided: str | None  # whose total includes the instigator's +1


class HandSeen(Event):
    house: str
    cards: list[str]


class CardStolen(Event):
    thief: str
    victim: str
    card: str


class InitiativeRolled(Event):
    rolls: list[dict[str, int]]  # all Houses', then each roll-off
    order: list[str]


class CardPlayed(Event):
    house: str
    card: str
    target: str | None
    negated_by: str | None


class PlanetRebelled(Event):
    planet: str
    house: str


class Excommunicated(Event):
    house: str
    turns: int  # as rolled
    until: int


class OfficeLost(Event):
    house: str
    office: str  # a ministry, or "Regency"


class CitiesBuilt(Event):
    house: str
    planet: str
    count: int
    megacity: bool
    free: bool  # by Industrialization


class ResearchBought(Event):
    house: str
    points: int


class TechLearned(Event):
    house: str
    tech: str


class TechLost(Event):
    house: str
    tech: str


class FleetsBuilt(Event):
    house: str
    count: int


class PlayedCard(Struct, frozen=True):
    name: str
    type: CardType
    force: int
    bonus: int


class Combatant(Struct, kw_only=True):
    name: str  # a House, "Rebels", "Symbiots" or "Stigmata Fleet"
    deck: Literal["war", "symbiot"]
    fleets: int
    lent: dict[str, int]  # how many of those fleets are each ministry's
    dealt: list[str]
    discarded: list[str]
    drawn: list[str]  # in the redraw, and then for Mercenaries and Reserves
    played: list[PlayedCard]
    treachery: int = 0  # the Fate card's part of the total
    total: int
    loss_roll: int | None = None
    fleets_lost: int = 0
    lent_lost: list[str] = []  # the ministry of each of those that was lent
    nobles_lost: int = 0


class Battle(Event, kw_only=True):
    planet: str
    ground_bonus: int
    attacker: Combatant
    defender: Combatant
    attacker_won: bool
    treachery_negated_by: str | None = None
    conquest_roll: int | None = None
    took_planet: bool = False
    took_scepter: bool = False
    last_planet_held: bool = False


class SymbiotsRolled(Event):
    roll: int
    target: str | None = None  # a House or "Stigmata"
    planet: str | None = None  # None if there was nothing to attack


class Transferred(Event):
    """Half of a trade. Its cards are counted, and left out of `goods`."""

    giver: str
    taker: str
    goods: Goods
    cards: int


class InfluenceBought(Event):
    house: str
    faction: Faction
    amount: int


class TurnedRogue(Event):
    house: str
    by: Literal["coup", "conquest"]
    wins_after: int


class Ballot(Struct, frozen=True):
    house: str
    candidate: str
    scepters: int
    favors: list[Faction]
    votes: int


class VoteHeld(Event):
    ballots: list[Ballot]
    tally: dict[str, int]  # most votes first
    regent: str | None
    terms: int


class VoteCancelled(Event):
    pass


class VoteSuspended(Event):
    rogue: str


class Appointed(Event):
    house: str
    ministry: str


class Eliminated(Event):
    house: str
    cause: Literal["nobles", "planets"]
    planets: list[str]  # that went rebel
