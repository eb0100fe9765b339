"""A turn in progress: the state, the sheets' lines with what became of each, and stacks that may share a territory."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from engine.dice import Dice
from engine.events import Event
from engine.ruleset import Sheet
from games.warp_empires.actions import Action, Play
from games.warp_empires.events import Accounts, OrderDone, OrderSkipped, Reason
from games.warp_empires.state import Stack, State

A = TypeVar("A", covariant=True)


@dataclass(eq=False)
class Line(Generic[A]):
    seat: str
    text: str
    action: A
    outcome: OrderDone | OrderSkipped | None = None

    def done(self) -> OrderDone:
        self.outcome = OrderDone((self.seat,), self.text)
        return self.outcome

    def skip(self, reason: Reason) -> None:
        self.outcome = OrderSkipped((self.seat,), self.text, reason)


@dataclass(eq=False)
class Army:
    owner: str
    units: list[str]
    moved: list[str] = field(default_factory=list)
    came_from: str | None = None


class Turn:
    def __init__(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> None:
        self.state = state
        self.module = state.module
        self.atlas = state.atlas
        self.players = state.players
        self.dice = dice
        self.priority = state.priority
        self.active = state.active
        self.sheets: dict[str, list[Line[Action]]] = {
            sheet.seat: [Line(sheet.seat, order.text, order.action) for order in sheet.orders]
            for sheet in sheets
            if sheet.seat in self.active
        }
        # Each territory's armies, in order of arrival.
        self.armies = {place: [Army(stack.owner, list(stack.units))] for place, stack in sorted(state.stacks.items())}
        self.markers_before = dict(state.markers)
        self.ledgers = {seat: Accounts((seat,), opening=self.players[seat].gold) for seat in self.active}
        self.watches: list[Line[Play]] = []  # looks that are taken after the next deal
        self.events: list[Event] = []

    @property
    def acting(self) -> list[str]:
        """The seats whose turn it is and that are still in the game, in order of priority."""
        return [seat for seat in self.active if self.players[seat].out is None]

    def lines(self, seat: str, kind: type[A]) -> list[Line[A]]:
        """The seat's orders of one kind that are still to be dealt with."""
        return [
            line  # type: ignore[misc]
            for line in self.sheets.get(seat, ())
            if isinstance(line.action, kind) and line.outcome is None
        ]

    def commitment(self, seat: str, card: str, targets: Iterable[str | None]) -> list[Line[Play]]:
        """The PLAY lines that commit this card to an occasion at one of `targets`."""
        wanted = {None, *targets}
        return [line for line in self.lines(seat, Play) if line.action.card == card and line.action.target in wanted]

    def army(self, place: str, owner: str) -> Army | None:
        return next((army for army in self.armies.get(place, ()) if army.owner == owner), None)

    def armies_of(self, owner: str) -> Iterator[tuple[str, Army]]:
        return ((place, army) for place, armies in self.armies.items() for army in armies if army.owner == owner)

    def enemy(self, place: str, owner: str) -> Army | None:
        return next((army for army in self.armies.get(place, ()) if army.owner != owner), None)

    def has_wizard(self, seat: str) -> bool:
        return any(self.module.has_wizard(army.units) for _, army in self.armies_of(seat))

    def put(self, place: str, owner: str, units: Iterable[str], came_from: str | None = None) -> Army:
        army = self.army(place, owner)
        if army is None:
            army = Army(owner, [], came_from=came_from)
            self.armies.setdefault(place, []).append(army)
        army.units.extend(units)
        return army

    def take(self, place: str, army: Army, units: Iterable[str]) -> None:
        for unit in list(units):
            army.units.remove(unit)
        if not army.units:
            self.armies[place].remove(army)
            if not self.armies[place]:
                del self.armies[place]

    def give_back(self, owner: str, units: Iterable[str], in_battle: bool = False) -> None:
        """Chits return to their pile, but for leaders lost in battle. Kings and rebels have no place in it."""
        for unit in units:
            kind = self.module.kinds[unit]
            if in_battle and kind.leader:
                self.state.captured.append(unit)
            elif kind.count:
                self.state.pile(owner).append(unit)

    def spend(self, seat: str, card: str) -> None:
        self.players[seat].hand.remove(card)
        self.state.deck(seat).discard(card)

    def store_stacks(self) -> None:
        """After the battles, no territory has more than one army."""
        self.state.stacks = {
            place: Stack(army.owner, sorted(army.units)) for place, (army,) in sorted(self.armies.items())
        }
