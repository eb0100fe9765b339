"""ORDERS, STATUS and REPORT."""

from pbem.errors import PbemError
from pbem.hosting import overview, rate_limits, reporting, sheets
from pbem.hosting.receipts import Note
from pbem.inbound.handlers.calls import SeatCall

REPORTS_AN_HOUR = 30


def orders(call: SeatCall) -> None:
    if call.table.sheet(call.seat) is None:
        call.receipt.done("no_sheet")
    else:
        call.receipt.sheet = sheets.lines_in_force(call.table, call.seat)
        call.receipt.done("your_orders")


def status(call: SeatCall) -> None:
    (table, seat), *others = call.seats("".join(call.command.arguments), only_asks=True)
    if table is not call.table:
        call.receipt.show("my_games", rows=[overview.for_its_player(table, seat)])
        return
    rows = [
        {
            "seat": other,
            "player": "" if table.game.anonymous else other.player_name,
            "filed": table.sheet(other) is not None,
            "in_care": table.in_care(other),
        }
        for other in table.players
    ]
    call.receipt.show("status", rows=rows, me=seat)
    if table.game.step_id:
        name = seat.name if seat.role == "player" else None
        text = table.templates.part(table.ruleset, "status.j2", view=table.view(seat), seat=name)
        call.receipt.notes.append(Note("rules", {"text": text}, below=True))
    if others:
        call.receipt.notes.append(
            Note("my_games", {"rows": [overview.for_its_player(*held) for held in others]}, below=True)
        )


def report(call: SeatCall) -> None:
    number = call.command.arguments[0]
    found = reporting.find_report(call.table, call.seat, int(number) if number else None)
    if rate_limits.count(call.work, f"reports {call.seat.id}") > REPORTS_AN_HOUR:
        raise PbemError("You have asked for too many reports within an hour. Ask again later.")
    reporting.send_again(call.table, call.seat, found)
    call.receipt.done("report_sent", turn=found.turn)
