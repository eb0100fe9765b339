"""A turn in progress: its sheets, its dice, and what one phase must tell a later one."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeVar

from msgspec import Struct

from engine.dice import Dice, Stream
from engine.events import EVERYONE, Event
from engine.forms import Order
from engine.ruleset import Sheet
from games.emporex.actions import Action, StandingOrder
from games.emporex.economy import Entry
from games.emporex.events import Cause, Fled, Foiled, Gained, Lost, Obeyed, Skipped, Snag, WorldTaken
from games.emporex.state import Flight, State, World
from games.emporex.units import DAMPER, NEUTRAL, Force, Unit

A = TypeVar("A", bound=Action)
_STANDING = frozenset(StandingOrder.__subclasses__())


class Convoy(Struct):
    """What one House sends along one route. It stays aboard until the nukes have been fired."""

    owner: str
    origin: str
    to: str
    force: Force
    loads: tuple[Force, ...] = ()  # what each line listed, where there were several


class Turn:
    def __init__(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> None:
        state.turn += 1
        self.state, self.tables = state, state.tables
        self.sheets = [sheet for sheet in sheets if sheet.seat in state.queue]
        self.dice = dice
        self.events: list[Event] = []
        self.opening = {house: state.houses[house].treasury for house in state.queue}
        self.ledger: dict[str, list[Entry]] = {house: [] for house in state.queue}
        self.rerolls = {house: state.houses[house].artifacts for house in state.queue}
        self.recruits: list[tuple[str, str]] = []  # (House, noble): they join at the turn's end
        self.wages: dict[str, int] = {}  # set aside for Mercenaries, and not yet earned
        self.spies: list[tuple[str, str]] = []  # (House, rival): they report when the turn is over
        self.convoys: list[Convoy] = []
        self.moved: set[str] = set()  # nobles
        self.battlefields: list[str] = []
        self.pax = state.turn <= state.pax_until
        self._orders: dict[str, dict[type, list[Order[Any]]]] = {house: {} for house in state.houses}
        for sheet in self.sheets:
            by_kind = self._orders[sheet.seat]
            for line, order in enumerate(sheet.orders, 1):
                kind: type = type(order.action)
                numbered = order if order.line == line else Order(order.action, order.text, line)
                by_kind.setdefault(StandingOrder if kind in _STANDING else kind, []).append(numbered)

    def orders(self, house: str, kind: type[A]) -> Sequence[Order[A]]:
        return self._orders[house].get(kind, ())

    def all_orders(self, kind: type[A]) -> list[tuple[str, Order[A]]]:
        """House by House in order of initiative, and each House's in written order."""
        return [(house, order) for house in self.state.queue for order in self._orders[house].get(kind, ())]

    def settle(self, house: str, order: Order[Any], snag: Snag | None = None) -> None:
        """Record that an order was obeyed, or why it was skipped."""
        to = (house,)
        self.events.append(Skipped(to, order.text, order.line, snag) if snag else Obeyed(to, order.text, order.line))

    def foil(self, house: str, order: Order[Any], snag: Snag) -> None:
        self.events.append(Foiled((house,), order.text, order.line, snag))

    def book(self, house: str, entry: Entry) -> None:
        self.state.houses[house].treasury += entry.amount
        self.ledger[house].append(entry)

    def reroll(self, house: str, use: str, rolls: list[int], dice: Stream) -> list[int]:
        """Let Artifacts that are set to this use roll failed dice again, in place. Gives the new faces."""
        faces = []
        while self.rerolls.get(house) and self.state.houses[house].standing.reroll == use and set(rolls) - {1}:
            self.rerolls[house] -= 1
            faces.append(dice.roll())
            rolls[next(place for place, roll in enumerate(rolls) if roll != 1)] = faces[-1]
        return faces

    def _audience(self, owner: str) -> tuple[str, ...]:
        return (owner,) if owner in self.state.houses else ()

    def gain(self, owner: str, place: str, cause: Cause, units: Sequence[Unit], nobles: Sequence[str] = ()) -> None:
        if units or nobles:
            force = self.state.force(owner, place)
            force.units += units
            force.nobles += nobles
            self.events.append(Gained(self._audience(owner), owner, place, cause, tuple(units), tuple(nobles)))

    def lose(
        self, owner: str, place: str, force: Force, cause: Cause, units: Iterable[Unit], nobles: Iterable[str] = ()
    ) -> None:
        """Take units and nobles out of a force, and out of their owner's service."""
        units, nobles = tuple(units), tuple(nobles)
        if units or nobles:
            force.remove(units, nobles)
            for noble in nobles:
                self.state.houses[owner].standing.forget(noble)
            self.events.append(Lost(self._audience(owner), owner, place, cause, units, nobles))

    def hand_over(self, owner: str, place: str, taker: str, cause: Cause, units: Sequence[Unit]) -> None:
        self.lose(owner, place, self.state.force(owner, place), cause, units)
        self.gain(taker, place, cause, [unit.turned() for unit in units])

    def jettison(self, owner: str, place: str) -> None:
        """Where there is no world, whatever the ships cannot hold is lost, the cheapest first."""
        force = self.state.forces[owner].get(place)
        if force and place not in self.tables.worlds:
            cargo = sorted(self.tables.cargo(force), key=self.tables.value)
            adrift = () if self.tables.has_berths(force) else force.nobles
            self.lose(owner, place, force, "adrift", cargo[: max(0, -self.tables.room(force))], adrift)

    def flee(self, house: str, origin: str, force: Force) -> None:
        """Send off a force that has already left the map. Its refuge is chosen when the turn ends."""
        if force.units or force.nobles:
            self.state.houses[house].flights.append(Flight(origin, force, self.state.turn + 1))
            self.events.append(Fled((house,), origin, tuple(force.units), tuple(force.nobles)))

    def give_world(
        self, name: str, owner: str | None, how: Literal["armies", "diplomacy", "abandoned", "revolt", "monster"]
    ) -> None:
        """Dampers go with the world, and the old owner's extra slots lapse."""
        state, former = self.state, self.state.worlds[name].owner
        state.worlds[name] = World(owner, state.worlds[name].income)
        self.events.append(WorldTaken(EVERYONE, name, former, owner, how))
        if former:
            state.houses[former].governed.pop(name, None)
            state.houses[former].standing.forget(name)
        for holder, force in state.forces_at(name).items():
            if holder != (owner or NEUTRAL) and (dampers := force.of(DAMPER)):
                self.hand_over(holder, name, owner or NEUTRAL, "with the world", dampers)
