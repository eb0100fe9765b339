"""A game's share of truces and deals, and what a turn does with them. A ruleset opts in by naming a `Diplomacy`."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeAlias, TypeVar

from msgspec import UNSET, Struct
from msgspec.structs import replace

from engine.choices import Caveat, OrderChoice
from engine.events import EVERYONE, Event, seen_by
from engine.forms import Order
from engine.lines import read_lines
from engine.ruleset import AnyRuleset, Sheet, Wait
from engine.truces import (
    LONGEST,
    NO_TRUCES,
    USUAL,
    AcceptTruce,
    DeclineTruce,
    EndTruce,
    OfferTruce,
    Proposal,
    Truce,
    TruceNews,
    TruceOrder,
    Truces,
    stored,
)

View = TypeVar("View")
Orders: TypeAlias = Sequence[Order[Any]]
Verdict: TypeAlias = Literal[
    "agreed", "distrust", "leader", "too long", "no gain", "too little", "not for sale", "unpaid", "too many"
]


class Offer(NamedTuple):
    """One line of a sheet, which its recipient is meant to know of."""

    sender: str
    recipient: str
    text: str
    action: Any
    is_backed: bool = True  # the rest of the sheet leaves the means for it


class Answer(NamedTuple):
    offer: Offer
    verdict: Verdict
    counter: str = ""  # an order of the sender's that the bot would accept in its place


class TruceCaveat(Struct, frozen=True):
    about: Literal["breaks", "breaks if agreed", "not offered", "none to end"]
    other: str


class Diplomacy(ABC, Generic[View]):
    """The game's state has a field `truces`, and its view has `seat` and `truces`; see engine.truces."""

    longest: int = 5  # the most turns to which a bot agrees

    @abstractmethod
    def turn(self, view: View) -> int:
        """The next turn in which there can be fighting."""

    @abstractmethod
    def rivals(self, view: View) -> Sequence[str]:
        """Those with whom the seat can have a truce. One with anyone else is over."""

    @abstractmethod
    def victims(self, view: View, orders: Orders) -> Iterable[tuple[Order[Any], str]]:
        """Each order that is an attack on another seat, as far as its writer can see, with that seat."""

    @abstractmethod
    def chance(self, state: Any, seat: str) -> float:
        """How likely the bots think a seat to win. The state is one that `imagine` gave."""

    def was_carried_out(self, order: Order[Any], events: Sequence[Event]) -> bool:
        """By the events that its seat saw. An attack that came to nothing breaks no truce."""
        return True

    # A game that has other deals than truces extends these five.

    def offers(self, view: Any, orders: Orders) -> list[Offer]:
        """Of several truces offered to one seat, the last stands."""
        last = {order.action.other: order for order in orders if isinstance(order.action, OfferTruce)}
        return [Offer(view.seat, other, order.text, order.action) for other, order in last.items()]

    def weigh(self, view: View, offer: Offer, agreed: Sequence[Offer], level: str) -> Answer:
        """The answer of a bot of that level to another kind of offer, given those that it has agreed to."""
        raise NotImplementedError

    def bound(self, view: View, agreed: Sequence[Offer]) -> View:
        """The view without what the bot has promised away, for it to plan on."""
        return view

    def honour(self, view: View, agreed: Sequence[Offer], lines: list[str]) -> list[str]:
        """The bot's sheet with its side of those deals."""
        return lines

    def examples(self, view: Any, sender: str) -> list[str]:
        """What the sender could offer the bot whose view this is."""
        return [str(OfferTruce(view.seat, USUAL))] if sender in self.rivals(view) else []

    def true_to_its_word(self, ruleset: AnyRuleset, view: Any, text: str) -> str:
        """A bot's orders, less any attack on a seat that it has promised to spare."""
        spared = view.truces.spared_by(view.seat)
        while spared:  # again after each cut, which may leave units for another line to send
            orders = ruleset.parse(view, read_lines(text)).orders
            barred = {order.line for order, victim in self.victims(view, orders) if victim in spared}
            if not barred:
                break
            text = "\n".join(order.text for order in orders if order.line not in barred)
        return text

    def caveats(self, view: Any, orders: Orders) -> list[Caveat]:
        truces, found = view.truces, []
        pledged = set(truces.spared_by(view.seat))
        firm = {truce.other(view.seat) for truce in truces.in_force}
        for order in orders:
            match order.action:
                case AcceptTruce(other) if truces.offer(other, view.seat):
                    firm.add(other)
                case AcceptTruce(other):
                    pledged.add(other)
                    found.append(Caveat(order.line, TruceCaveat("not offered", other), fails=False))
                case OfferTruce(other):
                    pledged.add(other)
                case EndTruce(other) if other not in pledged | firm:
                    found.append(Caveat(order.line, TruceCaveat("none to end", other)))
                case EndTruce(other) if truces.offer(view.seat, other):
                    pledged.discard(other)
        for order, victim in self.victims(view, orders) if pledged or firm else ():
            if victim in pledged | firm:
                cause = TruceCaveat("breaks" if victim in firm else "breaks if agreed", victim)
                found.append(Caveat(order.line, cause, fails=False))
        return found

    def choices(self, view: Any, orders: Orders) -> list[OrderChoice]:
        dealt_with = {order.action.other for order in orders if isinstance(order.action, TruceOrder)}
        truces, found = view.truces, []
        for other in self.rivals(view):
            if other in dealt_with:
                continue
            texts: dict[TruceOrder, str] = {}
            if offer := truces.offer(other, view.seat):
                texts = {
                    AcceptTruce(other): f"for {offer.turns} turn{'s' * (offer.turns > 1)}",
                    DeclineTruce(other): "",
                }
            if other in truces.spared_by(view.seat):
                texts[EndTruce(other)] = "after this turn" if truces.between(view.seat, other) else "your offer"
            found += [OrderChoice(group="Truces", subject=other, text=str(it), note=texts[it]) for it in texts]
            if not offer:
                text = str(OfferTruce(other, USUAL))
                blank = text.replace(f" FOR {USUAL} ", " FOR {} ")
                offering = OrderChoice(group="Truces", subject=other, text=text, blank=blank, number=USUAL)
                found.append(replace(offering, numbers=(1, LONGEST)))
        return found


def without_truce_orders(orders: Orders) -> list[Order[Any]]:
    return [order for order in orders if not isinstance(order.action, TruceOrder)]


def resolve_with_truces(
    ruleset: AnyRuleset, state: Any, sheets: Sequence[Sheet[Any]], play: Callable[[Sequence[Sheet[Any]]], list[Event]]
) -> list[Event]:
    """A turn, which changes the state. `play` runs the game's own rules on that state, and gets no truce order."""
    given = [(it.seat, order.action) for it in sheets for order in it.orders if isinstance(order.action, TruceOrder)]
    truces = NO_TRUCES if state.truces is UNSET else state.truces
    if not (given or truces.in_force or truces.offers):
        return play(sheets)
    diplomacy, waiting = ruleset.diplomacy, ruleset.waiting(state)
    assert diplomacy and isinstance(waiting, Wait)
    talks = _Talks(truces)
    talks.negotiate(given, diplomacy.turn(ruleset.view(state, None)), waiting.seats)
    sheets = [Sheet(sheet.seat, without_truce_orders(sheet.orders), sheet.origin) for sheet in sheets]
    attacks = [
        (sheet.seat, order, victim)
        for sheet in sheets
        if any(sheet.seat in pair for pair in talks.in_force)
        for order, victim in diplomacy.victims(ruleset.view(state, sheet.seat), sheet.orders)
        if frozenset((sheet.seat, victim)) in talks.in_force
    ]
    events = play(sheets)
    for seat, victim in dict.fromkeys(
        (seat, victim) for seat, order, victim in attacks if diplomacy.was_carried_out(order, seen_by(events, seat))
    ):
        talks.breach(seat, victim)
    talks.close(
        [(seat, action.other) for seat, action in given if isinstance(action, EndTruce)],
        diplomacy.turn(ruleset.view(state, None)),
        lambda seat, other: other in diplomacy.rivals(ruleset.view(state, seat)),
    )
    state.truces = stored(Truces(tuple(talks.in_force.values()), tuple(talks.offers.values()), tuple(talks.breakers)))
    return events + talks.news


class _Talks:
    def __init__(self, truces: Truces) -> None:
        self.in_force = {frozenset(truce.seats): truce for truce in truces.in_force}
        self.offers = {(offer.sender, offer.recipient): offer for offer in truces.offers}
        self.breakers = list(truces.breakers)
        self.betrayers: set[str] = set()  # of this turn, whom nobody need spare any longer
        self.news: list[Event] = []

    def _tell(self, what: Any, seat: str, other: str, turns: int = 0) -> None:
        self.news.append(TruceNews((seat, other), what, seat, other, turns))

    def negotiate(self, given: Sequence[tuple[str, TruceOrder]], turn: int, answering: Sequence[str]) -> None:
        """Offers come first, so that one can be answered in the turn in which it is made."""
        for seat, action in given:
            if isinstance(action, EndTruce) and (seat, action.other) in self.offers:
                del self.offers[seat, action.other]
                self._tell("withdrawn", seat, action.other)
        fresh = {
            (seat, it.other): Proposal(seat, it.other, it.turns) for seat, it in given if isinstance(it, OfferTruce)
        }
        self.offers |= fresh
        answers = {(seat, it.other): it for seat, it in given if isinstance(it, AcceptTruce | DeclineTruce)}
        for (seat, other), action in answers.items():
            offer, pair = self.offers.pop((other, seat), None), frozenset((seat, other))
            if offer is None:
                self.news.append(TruceNews((seat,), "not offered", seat, other))
            elif isinstance(action, DeclineTruce):
                self._tell("declined", seat, other)
            else:
                until = max(turn + offer.turns - 1, self.in_force[pair].until if pair in self.in_force else 0)
                self.in_force[pair] = Truce((other, seat), until)
                self._tell("agreed", seat, other, offer.turns)
        for key, offer in list(self.offers.items()):
            if key in fresh:
                self._tell("offered", *key, offer.turns)
            elif offer.recipient in answering:
                del self.offers[key]
                self._tell("lapsed", *key)

    def breach(self, seat: str, victim: str) -> None:
        self.in_force.pop(frozenset((seat, victim)), None)
        self.betrayers.add(seat)
        self.breakers += [seat] * (seat not in self.breakers)
        self.news.append(TruceNews(EVERYONE, "broken", seat, victim))

    def close(self, notices: Sequence[tuple[str, str]], turn: int, can_last: Callable[[str, str], bool]) -> None:
        for seat, other in notices:
            if self.in_force.pop(frozenset((seat, other)), None):
                self._tell("ended", seat, other)
        for pair, truce in list(self.in_force.items()):
            one, other = truce.seats
            if truce.until < turn or pair & self.betrayers or not (can_last(one, other) and can_last(other, one)):
                del self.in_force[pair]
                self._tell("over", one, other)
        for key in list(self.offers):
            if self.betrayers.intersection(key) or not (can_last(*key) and can_last(*key[::-1])):
                del self.offers[key]
