"""A mail's orders and its ADD, UNDO, CLEAR or PASS, applied to the seat's sheet."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime

from engine.ruleset import Origin
from pbem.commands.answer import MOST_ECHOED, Answer
from pbem.errors import PbemError
from pbem.hosting import press, reporting, sheets, turns
from pbem.hosting.table import Table
from pbem.record import Written
from pbem.store.tables import Seat

VERBS = ("ADD", "UNDO", "CLEAR", "PASS")


def apply(
    table: Table,
    seat: Seat,
    answer: Answer,
    orders: list[str],
    verbs: Sequence[str],
    arrived: datetime,
    origin: Origin = "player",
) -> None:
    wholesale = list(dict.fromkeys(verb for verb in verbs if verb != "ADD"))
    if wholesale and (orders or len(wholesale) > 1):
        beside = "orders" if orders else "another of UNDO, CLEAR and PASS"
        answer.errors += [
            (verb, f"This cannot stand beside {beside}, so it was not done. Send it alone.") for verb in wholesale
        ]
        wholesale = []
    before = sheets.lines_in_force(table, seat)
    try:
        if orders:
            sheets.file_sheet(table, seat, before + orders if "ADD" in verbs else orders, origin, arrived)
            dropped = list((Counter(before) - Counter(sheets.lines_in_force(table, seat))).elements())
            if dropped:
                answer.say("replaced", dropped=dropped)
        elif wholesale == ["UNDO"]:
            sheets.undo(table, seat)
            answer.say("undone")
        elif wholesale:
            sheets.file_sheet(table, seat, [] if wholesale == ["PASS"] else None, origin, arrived)
            answer.say("passed" if wholesale == ["PASS"] else "cleared", dropped=before)
        else:
            return
    except PbemError as error:
        answer.errors.append((orders[0] if orders else wholesale[0], str(error)))
        if orders[1:]:
            answer.say("nor_these", lines=orders[1 : MOST_ECHOED + 1])
        return
    show_sheet(table, seat, answer)
    count = len(answer.sheet or ())
    answer.outcomes.insert(0, "no orders in" if answer.sheet is None else f"{count} order{'s' * (count != 1)} in")
    answer.forecast = sheets.forecast(table, seat)


def post(table: Table, seat: Seat, answer: Answer, orders: list[str], origin: Origin = "player") -> bool:
    """In a game that acts on each mail: play it, if it is faultless. The writer's report is then the answer."""
    if answer.errors:
        return False
    text = press.without_secrets(seat, "\n".join(orders))
    try:
        sheets.require_open(table, seat)
        press.admit(table, seat, text, repeatable=any(order.startswith("/") for order in orders))
    except PbemError as error:
        answer.errors.append((text[:80], str(error)))
        return False
    outcome = turns.play(table, [Written(seat.name, origin, text.split("\n"))])
    own = next(report for report in outcome.reports if report.seat == seat.name)
    view = table.ruleset.view(outcome.state, seat.name)
    reporting.finish_report(table, own, seat, view, outcome.status, None, answer=answer.source(whole=False))
    turns.commit(table, outcome, but=seat)
    reporting.send_report(table, seat, own, "receipt", answer.reply, answer.held)
    return True


def show_sheet(table: Table, seat: Seat, answer: Answer) -> None:
    answer.sheet = sheets.lines_in_force(table, seat) if table.sheet(seat) else None
