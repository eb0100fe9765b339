"""Requests that wait for a CONFIRM from the right address."""

from datetime import timedelta
from typing import Any

from pbem.hosting.hosted_game import new_salt
from pbem.hosting.service import Work
from pbem.store.schema import Held, Seat

LIFETIME = timedelta(days=30)
CORRECTIONS = "corrections"  # the kind of a request that its writer did not make, and is not reminded of


def hold(work: Work, kind: str, address: str, request: dict[str, Any], seat: Seat | None = None) -> Held:
    held = Held(
        kind=kind, address=address, seat_id=seat.id if seat else None, salt=new_salt(), at=work.now, request=request
    )
    work.add(held)
    return held


def is_pending(work: Work, held: Held | None) -> bool:
    return held is not None and not held.done and work.now - held.at < LIFETIME


def held_orders(work: Work, seat: Seat) -> Held | None:
    """The request with orders for the open turn that waits for the seat's CONFIRM."""
    held = work.get(Held, seat.held_id) if seat.held_id else None
    return held if is_pending(work, held) else None


def order_lines(held: Held) -> list[str]:
    """Those of a held request that would change the open turn's sheet."""
    changes = [text for verb, _, text, _ in held.request["commands"] if verb in ("PASS", "DROP", "CHANGE")]
    return [*changes, *held.request["orders"]]


def held_lines(work: Work, seat: Seat) -> list[str]:
    held = held_orders(work, seat)
    return order_lines(held) if held else []
