"""One round while it is being resolved: the state, the orders still open, and what lasts no longer than the round."""

from collections.abc import Iterator, Sequence
from typing import Any, TypeVar

from engine.dice import Dice
from engine.events import EVERYONE, Event
from engine.forms import Order
from engine.ruleset import Sheet
from games.emperor_wars.actions import Action
from games.emperor_wars.events import (
    Accounts,
    CardsDrawn,
    Entry,
    Item,
    Outcome,
    Reason,
    Refused,
    Status,
    StockChanged,
)
from games.emperor_wars.state import Standing, State
from games.emperor_wars.tables import Stock

A = TypeVar("A")


class Round:
    def __init__(self, state: State, sheets: Sequence[Sheet[Action]], dice: Dice) -> None:
        self.state = state
        self.realm = state.realm
        self.tables = state.realm.tables
        self.dice = dice
        self.events: list[Event] = []
        self.answered: list[tuple[Order[Any], Outcome | Refused]] = []
        self.initiative: list[str] = []
        self.peace = False
        self.treaties: list[tuple[str, str]] = []  # (who may not attack, whom)
        self.revolts: dict[str, str] = {}  # planet: the House that it left this round
        self.first_holders = {name: planet.holder for name, planet in self.realm.planets.items()}
        self._first_hands = {house: tuple(secrets.hand) for house, secrets in state.secrets.items()}
        self._opening = {house: self.realm.houses[house].firebirds for house in self.realm.living}
        self._entries: dict[str, list[Entry]] = {house: [] for house in self.tables.house}
        self._open: dict[str, list[Order[Any]]] = {house: [] for house in self.tables.house}
        self._open |= {sheet.seat: list(sheet.orders) for sheet in sheets}

    def emit(self, event: Event) -> None:
        self.events.append(event)

    def active(self, house: str) -> bool:
        return self.realm.ending is None and not self.realm.houses[house].eliminated

    def standing(self, house: str) -> Standing:
        return self.state.secrets[house].standing

    # Orders

    def orders(self, house: str, *kinds: type[A]) -> list[Order[A]]:
        """The House's orders of these kinds that have no outcome yet, in written order."""
        return [order for order in self._open[house] if isinstance(order.action, kinds)] if self.active(house) else []

    def all_orders(self, *kinds: type[A]) -> Iterator[tuple[str, Order[A]]]:
        for house in self.tables.house:
            for order in self.orders(house, *kinds):
                yield house, order

    def last_order(self, house: str, kind: type[A]) -> Order[A] | None:
        """Of a kind that counts once: a later line replaces an earlier."""
        orders = self.orders(house, kind)
        for order in orders[:-1]:
            self.settle(house, order, "unused", "replaced")
        return orders[-1] if orders else None

    def settle(self, house: str, order: Order[Any], status: Status = "done", reason: Reason | None = None) -> None:
        self._answer(house, order, Outcome((house,), order.text, status, reason))

    def skip(self, house: str, order: Order[Any], reason: Reason) -> None:
        self.settle(house, order, "skipped", reason)

    def refuse(self, house: str, order: Order[Any], reason: Reason) -> None:
        self._answer(house, order, Refused((house,), order.text, reason))

    def _answer(self, house: str, order: Order[Any], answer: Outcome | Refused) -> None:
        self._open[house].remove(order)
        self.answered.append((order, answer))
        self.emit(answer)

    # Cards

    def hand(self, house: str) -> list[str]:
        return self.state.secrets[house].hand

    def playable(self, house: str) -> list[str]:
        """Ruling: a card gained during a round waits for the next Campaign."""
        return [card for card in self.hand(house) if card in self._first_hands[house]]

    def draw(self, house: str, count: int) -> None:
        cards = self.state.fate.draw(count, self.dice.stream("fate deck"))
        self.hand(house).extend(cards)
        self.emit(CardsDrawn((house,), cards))

    def discard(self, house: str, *cards: str) -> None:
        for card in cards:
            self.hand(house).remove(card)
        self.state.fate.discard(*cards)

    # Firebirds and other stocks

    def add(self, house: str, stock: Stock, amount: int, item: Item, subject: str = "") -> int:
        """Returns the real change: losses stop at 0, and the Church takes nothing from the excommunicated."""
        held = self.realm.houses[house]
        if stock == "church" and self.realm.excommunicated(house):
            amount = min(amount, 0)
        amount = max(amount, -held.amount(stock))
        setattr(held, stock, held.amount(stock) + amount)
        if stock == "firebirds" and amount:
            self._entries[house].append(Entry(item, subject, amount, held.firebirds))
        return amount

    def change(self, house: str, stock: Stock, amount: int, item: Item, subject: str) -> int:
        """`add`, told to everyone."""
        amount = self.add(house, stock, amount, item, subject)
        self.emit(StockChanged(EVERYONE, house, stock, amount))
        return amount

    def steal(self, thief: str, victim: str, stock: Stock, amount: int, item: Item, subject: str) -> None:
        if taken := -self.change(victim, stock, -amount, item, subject):
            self.change(thief, stock, taken, item, subject)

    def pay(self, house: str, price: int, item: Item, subject: str = "") -> bool:
        """All of it, or nothing."""
        if price > self.realm.houses[house].firebirds:
            return False
        self.add(house, "firebirds", -price, item, subject)
        return True

    def accounts(self, house: str) -> Accounts:
        return Accounts((house,), self._opening[house], self._entries[house], self.realm.houses[house].firebirds)

    def close(self) -> list[Event]:
        """Answer the orders that their phase never reached, and hand each House its accounts."""
        for house in self._opening:
            for order in list(self._open[house]):
                self.skip(house, order, "eliminated" if self.realm.houses[house].eliminated else "game_over")
            self.emit(self.accounts(house))
        return self.events
