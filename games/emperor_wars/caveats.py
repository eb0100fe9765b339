"""The forecast's objections, each tied to its line of the sheet."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from engine.choices import Caveat
from engine.forms import Order
from games.emperor_wars.actions import Action, Attack, Bid, BuyInfluence, Instruct, Play
from games.emperor_wars.events import Item, Reason
from games.emperor_wars.forecast import Caution, Forecast, forecast
from games.emperor_wars.tables import TREACHERY
from games.emperor_wars.view import View


class Cause(Struct, frozen=True):
    reason: Reason | Caution
    effect: Literal["void", "cut_short", "if_bid_wins", "caution"] = "caution"
    paid: tuple[tuple[Item, int], ...] = ()  # before this line


def caveats(view: View, orders: Sequence[Order[Action]], foreseen: Forecast | None) -> list[Caveat]:
    if foreseen is None:
        return []
    spared = _spared_by_a_lost_bid(view, orders, foreseen)
    found = {}
    for order in orders:
        if caution := next((kind for kind in foreseen.cautions if _concerns(kind, order.action, orders)), None):
            found[order.line, order.text] = Caveat(order.line, Cause(caution), caution in ("low_bid", "idle_treachery"))
    for trouble in foreseen.troubles:
        if trouble.line in spared:
            caveat = Caveat(trouble.line, Cause(trouble.reason, "if_bid_wins"), fails=False)
        else:
            paid = foreseen.accounts.paid_before(trouble.order) if trouble.reason == "unaffordable" else ()
            cause = Cause(trouble.reason, "cut_short" if trouble.partly else "void", paid)
            caveat = Caveat(trouble.line, cause, trouble.fails)
        found[trouble.line, trouble.order] = caveat
    return sorted(found.values(), key=lambda caveat: caveat.line)


def _spared_by_a_lost_bid(view: View, orders: Sequence[Order[Action]], foreseen: Forecast) -> set[int]:
    """Only a winning bid is paid, so what it leaves no money for need not fail."""
    unpaid = {trouble.line for trouble in foreseen.troubles if trouble.reason == "unaffordable"}
    others = [order for order in orders if not isinstance(order.action, Bid)]
    outbid = forecast(view, others) if unpaid and len(others) < len(orders) else None
    return unpaid - {trouble.line for trouble in outbid.troubles} if outbid else set()


def _concerns(caution: Caution, action: Action, orders: Sequence[Order[Action]]) -> bool:
    match caution, action:
        case ("low_bid", Bid()) | ("influence_lost", BuyInfluence()) | ("crowns_rival", Instruct(verb="vote")):
            return True
        case "idle_treachery", Play(card, planet) if card == TREACHERY:
            return not any(isinstance(order.action, Attack) and order.action.planet == planet for order in orders)
    return False
