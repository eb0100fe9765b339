"""A game between turns."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from msgspec import UNSET, Struct

from engine.decks import Deck
from engine.truces import StoredTruces
from games.warp_empires.actions import BATTLE_CARDS, Extra, Rank, Ranking, Standing, Use, When
from games.warp_empires.atlas import Atlas
from games.warp_empires.chits import without
from games.warp_empires.module import Card, Module

SHARED = "shared"  # the key of a deck or pile that every seat draws from
MOST_CHIT_SETS = 99
Ending: TypeAlias = Literal["death of Kings", "conquest", "all fell together", "revenue", "turn limit"]


class Stack(Struct):
    owner: str  # a seat, or REBELS
    units: list[str]


class Sighting(Struct, frozen=True):
    place: str
    turn: int


class Seen(Struct, frozen=True):
    """What is remembered of a stack: at least `count` of its units are among `units`."""

    units: dict[str, int]
    count: int


class Trail(Struct, frozen=True):
    owner: str
    path: tuple[str, ...]


class Result(Struct, frozen=True):
    winners: tuple[str, ...]
    reason: Ending


class Player(Struct):
    capital: str
    gold: int = 0
    hand: list[str] = []  # oldest first
    offer: list[str] = []
    discards: list[str] = []  # still in the hand, until the next draw
    standing: dict[str, Standing] = {}  # by the order's text
    king_seen: Sighting | None = None
    out: int | None = None  # the turn of its fall
    seen: dict[str, Seen] = {}  # where its spies have told it more than everyone knows
    hands_seen: dict[str, tuple[str, ...]] = {}  # these two hold for one turn
    deck_seen: tuple[str, ...] = ()

    def ranking(self, verb: Ranking, place: str | None = None) -> tuple[str, ...]:
        """The standing list for this place, else the general one."""
        lists = {o.place: o.names for o in self.standing.values() if isinstance(o, Rank) and o.verb == verb}
        return lists.get(place) or lists.get(None, ())

    def policy(self, name: str, card: Card, rival: str, places: Iterable[str | None]) -> When:
        """A territory outranks a rival, and a rival a card's name; of equals, the latest order holds."""
        cards, where = (name, BATTLE_CARDS if card.battle else name), (None, *places)
        fitting = [
            order
            for order in reversed(self.standing.values())
            if isinstance(order, Use) and order.card in cards and order.rival in (None, rival) and order.place in where
        ]
        if not fitting:
            return "IF NEEDED"
        return max(fitting, key=lambda order: (bool(order.place), bool(order.rival), order.card == name)).when

    @property
    def extra(self) -> Extra | None:
        return next((order for order in self.standing.values() if isinstance(order, Extra)), None)


class State(Struct, kw_only=True):
    module: Module  # the game's own copy, without the maps that it does not use
    atlas: Atlas
    turn_limit: int
    kings_immune: bool
    turn: int = 1  # the one open for orders
    mover: str | None = None  # whose go it is, when turns are sequential
    players: dict[str, Player]  # in seating order
    stacks: dict[str, Stack] = {}
    markers: dict[str, str] = {}
    blighted: list[str] = []
    decks: dict[str, Deck] = {}
    piles: dict[str, list[str]] = {}
    captured: list[str] = []
    trails: list[Trail] = []
    battles: list[str] = []
    result: Result | None = None
    seen: dict[str, Seen] = {}  # what everyone knows of each stack
    refills: bool = False  # a pile that runs low gets another set of chits
    chit_sets: int = 1  # how many each pile has had
    truces: StoredTruces = UNSET

    @property
    def living(self) -> list[str]:
        return [seat for seat, player in self.players.items() if player.out is None]

    @property
    def priority(self) -> list[str]:
        """The living seats in this turn's order. The first place passes round the table each turn."""
        seats = self.living
        if self.mover:
            first = seats.index(self.mover) if self.mover in seats else 0
        else:
            first = (self.turn - 1) % max(len(seats), 1)
        return seats[first:] + seats[:first]

    @property
    def active(self) -> list[str]:
        return [self.mover] if self.mover else self.priority

    def deck(self, seat: str) -> Deck:
        return self.decks[seat if self.module.rules.decks == "own" else SHARED]

    def pile(self, seat: str) -> list[str]:
        return self.piles[seat if self.module.rules.piles == "own" else SHARED]

    def unplaced(self, key: str) -> list[str]:
        """A pile's chits that are neither on the map nor on offer."""
        seats = [seat for seat in self.players if key in (SHARED, seat)]
        used = [unit for seat in seats for unit in (*self.units(seat), *self.players[seat].offer)]
        return without(self.module.chits * self.chit_sets, used)

    def stock_up(self, least: int) -> None:
        """Add whole sets of chits until every pile has so many."""
        while min(map(len, self.piles.values())) < least and self.chit_sets < MOST_CHIT_SETS:
            self.add_chit_set()

    def add_chit_set(self) -> None:
        self.chit_sets += 1
        for pile in self.piles.values():
            pile += self.module.chits

    def places(self, seat: str) -> list[str]:
        return [place for place in self.atlas.settlements if self.markers.get(place) == seat]

    def revenue(self, seat: str) -> int:
        return sum(self.atlas[place].revenue for place, owner in self.markers.items() if owner == seat)

    def units(self, seat: str) -> list[str]:
        return [unit for stack in self.stacks.values() if stack.owner == seat for unit in stack.units]

    def top(self, place: str) -> str:
        """The unit that rivals see: the owner's choice, else the weakest that is no leader."""
        stack, module = self.stacks[place], self.module
        chosen = self.players[stack.owner].ranking("SHOW", place) if stack.owner in self.players else ()
        for unit in chosen:
            if unit in stack.units:
                return unit
        kinds = set(stack.units)
        return min(kinds, key=lambda unit: (unit == module.king, module.kinds[unit].leader, module.worth(unit)))
