"""What a request would make of a seat's sheet. It changes nothing, so checking and filing agree."""

from collections import Counter
from typing import NamedTuple

from pbem.errors import PbemError
from pbem.hosting import sheets
from pbem.hosting.game_table import GameTable
from pbem.hosting.parsing.request import Request
from pbem.hosting.receipt_mail import MOST_ECHOED
from pbem.hosting.receipts import Receipt
from pbem.store.tables import Seat

WHOLESALE = ("UNDO", "CLEAR", "PASS")


class Revision(NamedTuple):
    lines: list[str] | None  # None withdraws the sheet
    undoes: bool = False


def revise(table: GameTable, seat: Seat, request: Request, receipt: Receipt) -> Revision | None:
    """None if the sheet stays as it is. The receipt is told why, and what is dropped."""
    wholesale = [verb for verb in request.verbs if verb in WHOLESALE]
    if wholesale and (request.orders or len(wholesale) > 1):
        beside = "orders" if request.orders else "another of UNDO, CLEAR and PASS"
        for verb in wholesale:
            receipt.refuse(verb, f"This cannot stand beside {beside}, so it was not done. Send it alone.")
        wholesale = []
    if not (request.orders or wholesale):
        return None
    try:
        sheets.require_open(table, seat)
        if wholesale:
            return _wholesale(table, seat, wholesale[0], receipt)
        return _with_orders(table, seat, request, receipt)
    except PbemError as error:
        receipt.refuse((wholesale or request.orders)[0], error)
        if request.orders[1:]:
            receipt.say("nor_these", lines=request.orders[1 : MOST_ECHOED + 1])
        return None


def _wholesale(table: GameTable, seat: Seat, verb: str, receipt: Receipt) -> Revision:
    if verb == "UNDO":
        previous = sheets.previous(table, seat)
        receipt.say("undone")
        return Revision(previous.lines if previous else None, undoes=True)
    receipt.say("passed" if verb == "PASS" else "cleared", dropped=sheets.lines_in_force(table, seat))
    return Revision([] if verb == "PASS" else None)


def _with_orders(table: GameTable, seat: Seat, request: Request, receipt: Receipt) -> Revision:
    before = sheets.lines_in_force(table, seat)
    lines = before + request.orders if "ADD" in request.verbs else request.orders
    sheets.require_room(lines)
    if dropped := list((Counter(before) - Counter(lines)).elements()):
        receipt.say("replaced", dropped=dropped)
    return Revision(lines)
