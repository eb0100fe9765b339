"""ORDERS, STATUS and REPORT."""

from pbem.errors import PbemError
from pbem.hosting.club import overview
from pbem.hosting.orders.receipts import Note
from pbem.hosting.sending import rate_limits
from pbem.hosting.turns import reporting, sheets
from pbem.inbound.handlers.calls import SeatCall

REPORTS_AN_HOUR = 30


def orders(call: SeatCall) -> None:
    if call.hosted.sheet(call.seat) is None:
        call.receipt.done("no_sheet")
    else:
        call.receipt.sheet = sheets.lines_in_force(call.hosted, call.seat)
        call.receipt.done("your_orders")


def status(call: SeatCall) -> None:
    (hosted, seat), *others = call.seats("".join(call.command.arguments), only_asks=True)
    if hosted is not call.hosted:
        call.receipt.show("my_games", rows=[overview.for_its_player(hosted, seat)])
        return
    rows = [
        {
            "seat": other,
            "player": "" if hosted.game.anonymous else other.player_name,
            "filed": hosted.sheet(other) is not None,
            "in_care": hosted.in_care(other),
        }
        for other in hosted.players
    ]
    call.receipt.show("status", rows=rows, me=seat)
    if hosted.game.step_id:
        name = seat.name if seat.role == "player" else None
        text = hosted.templates.part(hosted.ruleset, "status.j2", view=hosted.view(seat), seat=name)
        call.receipt.notes.append(Note("rules", {"text": text}, below=True))
    if others:
        call.receipt.notes.append(
            Note("my_games", {"rows": [overview.for_its_player(*held) for held in others]}, below=True)
        )


def report(call: SeatCall) -> None:
    number = call.command.arguments[0]
    found = reporting.find_report(call.hosted, call.seat, int(number) if number else None)
    if rate_limits.count(call.work, f"reports {call.seat.id}") > REPORTS_AN_HOUR:
        raise PbemError("You have asked for too many reports within an hour. Ask again later.")
    reporting.send_again(call.hosted, call.seat, found)
    call.receipt.done("report_sent", turn=found.turn)
