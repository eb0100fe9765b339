"""ORDERS, STATUS and REPORT."""

from pbem.errors import PbemError
from pbem.hosting import rate_limits, reporting, sheets
from pbem.inbound.handlers.calls import SeatCall

REPORTS_AN_HOUR = 30


def orders(call: SeatCall) -> None:
    if call.table.sheet(call.seat) is None:
        call.receipt.done("no_sheet")
    else:
        call.receipt.sheet = sheets.lines_in_force(call.table, call.seat)
        call.receipt.done("your_orders")


def status(call: SeatCall) -> None:
    table = call.table
    rows = [
        {
            "seat": seat,
            "player": "" if table.game.anonymous else seat.player_name,
            "filed": table.sheet(seat) is not None,
            "in_care": table.in_care(seat),
        }
        for seat in table.players
    ]
    call.receipt.show("status", rows=rows, me=call.seat)


def report(call: SeatCall) -> None:
    number = call.command.arguments[0]
    found = reporting.find_report(call.table, call.seat, int(number) if number else None)
    if rate_limits.count(call.work, f"reports {call.seat.id}") > REPORTS_AN_HOUR:
        raise PbemError("You have asked for too many reports within an hour. Ask again later.")
    reporting.send_again(call.table, call.seat, found)
    call.receipt.done("report_sent", turn=found.turn)
