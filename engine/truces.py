"""Truces: promises on record, which no rule enforces. These are their orders, their record and their news."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Literal, TypeAlias

from msgspec import UNSET, Struct, UnsetType

from engine.events import Event
from engine.forms import Form, OrderError
from engine.names import Names, either
from engine.paraphrases import misconception, paraphrase
from engine.slots import Fault, Number, Reading, Slot, Words, phrase
from engine.validation import known, require

LONGEST = 20  # turns
USUAL = 3


def _turns(count: int) -> str:
    return f"{count} TURN{'S' * (count > 1)}"


class OfferTruce(Struct, frozen=True):
    other: str
    turns: int

    def __str__(self) -> str:
        return f"OFFER TRUCE TO {self.other} FOR {_turns(self.turns)}"


class AcceptTruce(Struct, frozen=True):
    other: str

    def __str__(self) -> str:
        return f"ACCEPT TRUCE FROM {self.other}"


class DeclineTruce(Struct, frozen=True):
    other: str

    def __str__(self) -> str:
        return f"DECLINE TRUCE FROM {self.other}"


class EndTruce(Struct, frozen=True):
    other: str

    def __str__(self) -> str:
        return f"END TRUCE WITH {self.other}"


TruceOrder: TypeAlias = OfferTruce | AcceptTruce | DeclineTruce | EndTruce


class Truce(Struct, frozen=True):
    seats: tuple[str, str]
    until: int  # its last turn

    def other(self, seat: str | None) -> str:
        return self.seats[self.seats[0] == seat]


class Proposal(Struct, frozen=True):
    """An offer of a truce. It stands until its recipient has had one turn in which to answer."""

    sender: str
    recipient: str
    turns: int


class Truces(Struct, frozen=True):
    in_force: tuple[Truce, ...] = ()
    offers: tuple[Proposal, ...] = ()
    breakers: tuple[str, ...] = ()  # the seats that have broken one, which is all that third seats know

    def between(self, seat: str | None, other: str) -> Truce | None:
        return next((truce for truce in self.in_force if {*truce.seats} == {seat, other}), None)

    def offer(self, sender: str | None, recipient: str | None) -> Proposal | None:
        return next((it for it in self.offers if (it.sender, it.recipient) == (sender, recipient)), None)

    def spared_by(self, seat: str | None) -> list[str]:
        """Those to whom the seat has given its word. An offer counts, since it may be accepted at any moment."""
        partners = [truce.other(seat) for truce in self.in_force if seat in truce.seats]
        return partners + [offer.recipient for offer in self.offers if offer.sender == seat]


NO_TRUCES = Truces()
# For a state's field `truces`, with the default UNSET. A state that has none is then stored without the field.
StoredTruces: TypeAlias = Truces | UnsetType


def stored(truces: Truces) -> StoredTruces:
    return UNSET if truces == NO_TRUCES else truces


def known_to(truces: StoredTruces, seat: str | None) -> Truces:
    """For a view's field `truces`."""
    if truces is UNSET:
        return NO_TRUCES
    return Truces(
        tuple(truce for truce in truces.in_force if seat in truce.seats),
        tuple(offer for offer in truces.offers if seat in (offer.sender, offer.recipient)),
        truces.breakers,
    )


def validate_truces(truces: StoredTruces, seats: Collection[str]) -> None:
    """For a ruleset's `validate`."""
    if truces is not UNSET:
        pairs = [*(truce.seats for truce in truces.in_force), *((it.sender, it.recipient) for it in truces.offers)]
        known("A name in the truces", [*(seat for pair in pairs for seat in pair), *truces.breakers], seats, "seat")
        require(all(one != other for one, other in pairs), "A truce needs two different seats.")
        require(all(1 <= it.turns <= LONGEST for it in truces.offers), f"An offer is for 1 to {LONGEST} turns.")


class TruceNews(Event):
    """`seat` did it, and `other` is the other party. Only these two hear of it, unless it is "broken"."""

    what: Literal["offered", "withdrawn", "declined", "lapsed", "not offered", "agreed", "ended", "over", "broken"]
    seat: str
    other: str
    turns: int = 0  # offered or agreed


class _Turns(Slot):
    widest = 2
    _count = Number(1, LONGEST, "turns")

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        return self._count.vocabulary(view)

    def read(self, words: Words, view: Any) -> Reading | None:
        count = self._count.read(words[:1], view) if phrase(words[1:]).lower() in ("turn", "turns") else None
        return count and (count[0], _turns(count[0]))

    def fault(self, words: Words, view: Any) -> Fault:
        return Fault(
            2 + any(map(str.isdecimal, words)),
            f"Say for how many turns, from 1 to {LONGEST}, as in: FOR {_turns(USUAL)}",
        )


def truce_slots(seat: Slot) -> dict[str, Slot]:
    """`seat` reads the name of any seat of the game."""
    return {"seat": seat, "n turns": _Turns()}


def truce_forms(rivals: Callable[[Any], Iterable[str]], example: str) -> list[Form]:
    """`rivals` gives, from a view, those with whom its seat can have a truce. `example` names any seat."""

    def check(order: TruceOrder, view: Any) -> None:
        able = list(rivals(view))
        if order.other not in able:
            remedy = f"Name {either(able)}." if able else "You can have none with anyone now."
            raise OrderError(f"You cannot have a truce with {order.other}. {remedy}")

    return [
        Form(
            "OFFER|PROPOSE TRUCE TO|WITH <other:seat> FOR <turns:n turns>",
            OfferTruce,
            "Promise not to attack, if the other promises too. No rule enforces it. A bot answers at once, by press.",
            str(OfferTruce(example, USUAL)),
            check=check,
            cue="truce",
        ),
        misconception(
            "OFFER|PROPOSE TRUCE TO|WITH <other:seat>",
            f"Say for how long, as in: {OfferTruce('{other}', USUAL)}",
        ),
        paraphrase(
            "TRUCE [TO|WITH] <other:seat> [FOR] <turns:n turns>",
            lambda _, other, turns: str(OfferTruce(other, turns)),
        ),
        misconception(
            "TRUCE [TO|WITH] <other:seat>",
            f"To take an offer, write {AcceptTruce('{other}')}. To make one, write: {OfferTruce('{other}', USUAL)}",
        ),
        Form(
            "ACCEPT TRUCE FROM|WITH <other:seat>",
            AcceptTruce,
            "Take an offer of the last turn or of this one. The truce starts with this turn.",
            str(AcceptTruce(example)),
            check=check,
            cue="truce",
        ),
        Form(
            "DECLINE|REFUSE|REJECT TRUCE FROM|WITH <other:seat>",
            DeclineTruce,
            "Turn an offer down. One that you do not answer lapses.",
            str(DeclineTruce(example)),
            check=check,
            cue="truce",
        ),
        Form(
            "END TRUCE WITH <other:seat>",
            EndTruce,
            "Give notice, so that the truce ends after this turn with no blame; or take back your offer.",
            str(EndTruce(example)),
            check=check,
            cue="truce",
        ),
    ]
