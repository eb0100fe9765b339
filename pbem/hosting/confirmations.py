"""Requests that wait for a CONFIRM from the right address."""

from datetime import timedelta
from typing import Any

from pbem.hosting.game_table import new_salt
from pbem.hosting.service import Work
from pbem.store.tables import Held, Seat

LIFETIME = timedelta(days=30)


def hold(work: Work, kind: str, address: str, request: dict[str, Any], seat: Seat | None = None) -> Held:
    held = Held(
        kind=kind, address=address, seat_id=seat.id if seat else None, salt=new_salt(), at=work.now, request=request
    )
    work.add(held)
    return held


def is_pending(work: Work, held: Held | None) -> bool:
    return held is not None and not held.done and work.now - held.at < LIFETIME
