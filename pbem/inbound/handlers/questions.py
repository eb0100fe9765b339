"""ORDERS, STATUS and REPORT."""

from pbem.errors import PbemError
from pbem.hosting.club import overview, playing
from pbem.hosting.orders.receipts import Note
from pbem.hosting.turns import sheets
from pbem.inbound.handlers.calls import Call
from pbem.trust import Need


def orders(call: Call) -> None:
    if not call.hosted.pace.has_sheets:
        raise PbemError("This game has no deadlines or sheets: each mail is played as it comes.")
    if call.hosted.sheet(call.seat) is None:
        call.receipt.done("no_sheet")
    else:
        call.receipt.sheet = sheets.lines_in_force(call.hosted, call.seat)
        call.receipt.done("your_orders")


def status(call: Call) -> None:
    (hosted, seat), *others = call.asker.places(Need.NOTHING, "".join(call.command.arguments))
    if hosted is not call.hosted:
        call.receipt.show("my_games", rows=[overview.for_its_player(hosted, seat)])
        return
    rows = [
        {
            "seat": other,
            "player": hosted.player_name(other),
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


def report(call: Call) -> None:
    number = call.command.arguments[0]
    call.receipt.done("report_sent", turn=playing.send_report_again(call.asker, int(number) if number else None))
