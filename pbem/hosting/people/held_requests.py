"""Requests that wait for a CONFIRM. The mail that asks shows all of one, and its token carries out that one alone."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from typing import Any

from pbem.hosting.hosted_game import new_salt
from pbem.hosting.service import Work
from pbem.store.schema import Held, Seat

LIFETIME = timedelta(days=30)
# Their kinds.
REQUEST = "request"  # a seat's orders and commands, with any guesses at the same mail's other lines
GUESSES = "guesses"  # those alone
POST = "post"  # kept for its writer to mend
ENROL = "enrol"  # a place in a game or on standby
ADDRESS, ALIAS = "address", "alias"  # asked of the new address


def hold(work: Work, kind: str, address: str, request: dict[str, Any], seat: Seat | None = None) -> Held:
    held = Held(
        kind=kind, address=address, seat_id=seat.id if seat else None, salt=new_salt(), at=work.now, request=request
    )
    work.add(held)
    return held


def hold_guesses(work: Work, seat: Seat, guesses: Sequence[Sequence[str]]) -> Held:
    return hold(work, GUESSES, seat.address or "", {"orders": [], "commands": [], "guesses": guesses}, seat)


def is_pending(work: Work, held: Held | None) -> bool:
    return held is not None and not held.done and work.now - held.at < LIFETIME


def held_orders(work: Work, seat: Seat) -> Held | None:
    """The request with orders for the open turn that waits for the seat's CONFIRM."""
    held = work.get(Held, seat.held_id) if seat.held_id else None
    return held if is_pending(work, held) else None


def all_lines(held: Held) -> list[str]:
    """Everything that a seat's request would do, down to the words of its press."""
    commands = held.request["commands"]
    lines = [
        line
        for verb, _, text, body in commands
        if verb != "FOR TURN"
        for line in (text, *filter(str.strip, body.split("\n")))
    ]
    files = [f"The file {file['name']}" for file in held.request.get("files", ())]
    later = [line for verb, words, text, _ in commands if verb == "FOR TURN" for line in (text, *words[1:])]
    return [*(line for line, _ in groupby(lines)), *filter(None, held.request["orders"]), *files, *later]


def order_lines(held: Held) -> list[str]:
    """Those of its lines that would change the open turn's sheet."""
    changes = [text for verb, _, text, _ in held.request["commands"] if verb in ("PASS", "DROP", "CHANGE")]
    return [*changes, *held.request["orders"], *(line for line, _ in held.request.get("guesses", ()))]


def held_lines(work: Work, seat: Seat) -> list[str]:
    held = held_orders(work, seat)
    return order_lines(held) if held else []
