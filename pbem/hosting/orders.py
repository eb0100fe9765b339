"""Checking and filing a seat's orders: the one way in for mail, the CLI and the web."""

from dataclasses import replace
from datetime import datetime

from engine.ruleset import Origin
from pbem.errors import PbemError
from pbem.hosting import confirmations, games, press, receipt_mail, report_jobs, sheets, turns
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN, Status
from pbem.hosting.outgoing import InReplyTo
from pbem.hosting.parsing.request import Request
from pbem.hosting.parsing.sorting import read_text
from pbem.hosting.receipts import Fault, Forecast, Receipt
from pbem.hosting.revising import plans, revise
from pbem.mail_commands import Trait
from pbem.record import Written
from pbem.store.tables import Seat

_HARMLESS = ("SIGNON", "SIGNOFF", "ORDERS")  # a saved mail may have these around its orders


def read(table: GameTable, seat: Seat, text: str) -> Request:
    """Text that did not come by mail, read as a mail's would be. It is the costly part, and needs no write lock."""
    request = read_text(table, seat, text)
    others = [str(c) for c in request.commands if not c.has(Trait.SHEET) and c.verb not in _HARMLESS]
    request.errors += [Fault(line, "Only orders can be submitted; send this command by mail.") for line in others]
    asking = "Only orders can be submitted; ask this question by mail, or under “Ask a question” on the web."
    request.errors += [Fault(query.text, asking) for query in request.queries]
    return replace(request, commands=[c for c in request.commands if c.has(Trait.SHEET)], queries=[])


def receipt_for(table: GameTable | None, request: Request) -> Receipt:
    """All that is known from reading alone."""
    return Receipt(
        turn=table.game.turn if table else 0,
        notes=list(request.notes),
        errors=list(request.errors),
        strays=list(request.strays),
        chat=list(request.chat),
        reply_starts=request.reply_starts,
    )


def check(table: GameTable, seat: Seat, orders: str | Request) -> Receipt:
    """The receipt that filing would give, with nothing filed or sent."""
    sheets.require_open(table, seat)
    request = read(table, seat, orders) if isinstance(orders, str) else orders
    receipt = receipt_for(table, request)
    if not table.pace.has_sheets:
        receipt.sheet = request.orders
        return receipt
    if revision := revise(table, seat, request, receipt):
        _show(table, seat, receipt, revision.lines, request.forecast)
    plans(table, seat, request, receipt)
    return receipt


def file(table: GameTable, seat: Seat, orders: str | Request, origin: Origin = "player") -> Receipt:
    """File the good lines, or play a faultless post, and mail the seat its receipt. `changed` says if that was so."""
    sheets.require_open(table, seat)
    request = read(table, seat, orders) if isinstance(orders, str) else orders
    receipt = receipt_for(table, request)
    if origin == "gm":
        receipt.say("filed_by_gm")
    else:
        games.welcome_back(table, seat, receipt)
    if table.pace.has_sheets:
        change_sheet(table, seat, request, receipt, table.work.now, origin)
        if (receipt.changed or receipt.later) and seat.address:
            offer_corrections(table, seat, receipt)
            receipt_mail.send(table.work, receipt, seat.address, None, table, seat)
    elif request.orders:
        table.require(Status.RUNNING)
        post(table, seat, request.orders, receipt, None, origin)
    return receipt


def require_filed(receipt: Receipt) -> None:
    if receipt.changed or receipt.later:
        return
    if receipt.errors:
        raise PbemError(f'Nothing was filed, because of "{receipt.errors[0].text}": {receipt.errors[0].message}')
    raise PbemError("Nothing was filed, because it holds no order; write one on each line, or PASS.")


def _show(table: GameTable, seat: Seat, receipt: Receipt, lines: list[str] | None, known: Forecast | None) -> None:
    receipt.changed, receipt.sheet = True, lines
    if lines is not None:
        receipt.forecast = known if known and known.lines == lines else sheets.forecast_of(table, seat, lines)


def change_sheet(
    table: GameTable, seat: Seat, request: Request, receipt: Receipt, arrived: datetime, origin: Origin = "player"
) -> None:
    revision = revise(table, seat, request, receipt)
    seat.later_sheets = plans(table, seat, request, receipt)
    if revision is None:
        return
    _show(table, seat, receipt, revision.lines, request.forecast)
    seat.sheet_faulty, seat.held_id = any(not fault.in_press for fault in receipt.errors), None
    seat.later_sheets = {turn: lines for turn, lines in seat.later_sheets.items() if int(turn) != table.game.turn}
    if revision.undoes:
        sheets.undo(table, seat)
    else:
        sheets.file_sheet(table, seat, revision.lines, origin, arrived, request.written_at)


def offer_corrections(table: GameTable, seat: Seat, receipt: Receipt) -> None:
    """A CONFIRM in reply to the receipt then adds the corrected lines."""
    fixes = [line for fault in receipt.errors[: receipt_mail.MOST_ECHOED] for line in (fault.fix or "").splitlines()]
    if fixes and receipt.held is None and seat.awaited and table.game.status in OPEN:
        request = {"orders": fixes, "commands": [["ADD", [], "ADD", ""]]}
        receipt.held = confirmations.hold(
            table.work, confirmations.CORRECTIONS, table.address(seat) or "", request, seat
        )


def post(
    table: GameTable,
    seat: Seat,
    orders: list[str],
    receipt: Receipt,
    reply: InReplyTo | None,
    origin: Origin = "player",
) -> None:
    """In a game that acts on each mail: play it, if it is faultless. The writer's report is then the answer."""
    if receipt.errors:
        return
    text = press.without_secrets(seat, "\n".join(orders))
    try:
        sheets.require_open(table, seat)
        press.admit(table, seat, text, repeatable=any(order.startswith("/") for order in orders))
    except PbemError as error:
        receipt.refuse(text[:80], error)
        return
    source = receipt_mail.source(table.work, receipt, table, seat, whole=False)
    held_id = receipt.held.id if receipt.held else None
    answer = report_jobs.Answer(seat.name, str(source), reply.message_id if reply else None, held_id)
    turns.commit(table, turns.resolve(table, [Written(seat.name, origin, text.split("\n"))]), answer=answer)
    receipt.changed = True
