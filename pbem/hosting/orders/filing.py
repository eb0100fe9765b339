"""Checking and filing a seat's orders: the one way in for mail, the CLI and the web."""

from dataclasses import replace
from datetime import datetime

from rapidfuzz import fuzz

from engine.results import File
from engine.ruleset import Origin
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import forecasts, receipt_mail
from pbem.hosting.orders.faults import worded
from pbem.hosting.orders.next_sheet import plans, revise
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.reading.sorting import read_text
from pbem.hosting.orders.receipts import MOST_ECHOED, Fault, Forecast, Receipt
from pbem.hosting.people import held_requests
from pbem.hosting.people.access import Asker
from pbem.hosting.sending import press
from pbem.hosting.sending.outbox import InReplyTo
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import deadlines, pausing, report_jobs, running, sheets
from pbem.mail_commands import Trait
from pbem.record import Written
from pbem.store.schema import Seat
from pbem.trust import Need

_MENDS = 85  # per cent alike: such an order is a guess put right by hand
_HARMLESS = ("SIGNON", "SIGNOFF", "ORDERS")  # a saved mail may have these around its orders


def read(hosted: HostedGame, seat: Seat, text: str) -> Request:
    """Text that did not come by mail, read as a mail's would be. It is the costly part, and needs no write lock."""
    request = read_text(hosted, seat, text)
    others = [str(c) for c in request.commands if not c.has(Trait.SHEET) and c.verb not in _HARMLESS]
    request.errors += [Fault(line, worded(hosted.templates, "command_not_by_mail")) for line in others]
    request.errors += [Fault(query.text, worded(hosted.templates, "query_not_by_mail")) for query in request.queries]
    return replace(request, commands=[c for c in request.commands if c.has(Trait.SHEET)], queries=[])


def receipt_for(hosted: HostedGame | None, request: Request) -> Receipt:
    """All that is known from reading alone."""
    return Receipt(
        turn=hosted.game.turn if hosted else 0,
        notes=list(request.notes),
        errors=list(request.errors),
        strays=list(request.strays),
        chat=list(request.chat),
        reply_starts=request.reply_starts,
    )


def check(hosted: HostedGame, seat: Seat, orders: str | Request) -> Receipt:
    """The receipt that filing would give, with nothing filed or sent."""
    sheets.require_open(hosted, seat)
    request = read(hosted, seat, orders) if isinstance(orders, str) else orders
    receipt = receipt_for(hosted, request)
    if not hosted.pace.has_sheets:
        receipt.sheet = request.orders
        return receipt
    if revision := revise(hosted, seat, request, receipt):
        _show(hosted, seat, receipt, revision.lines, request.forecast)
    plans(hosted, seat, request, receipt)
    return receipt


def submit(asker: Asker, orders: str | Request, origin: Origin = "player") -> Receipt:
    """Orders that came with nothing else, from the web, a program or the GM. The seat is mailed its receipt."""
    hosted, seat = asker.place(Need.PLAY)
    sheets.require_open(hosted, seat)
    request = read(hosted, seat, orders) if isinstance(orders, str) else orders
    receipt = receipt_for(hosted, request)
    if origin == "gm":
        receipt.say("filed_by_gm")
    elif pausing.welcome_back(hosted, seat):
        receipt.say("back_in_charge")
    file(asker, request, receipt, hosted.work.now, origin=origin)
    if (receipt.changed or receipt.later) and seat.address and hosted.pace.has_sheets:
        offer_guesses(hosted, seat, receipt)
        receipt_mail.send(hosted.work, receipt, seat.address, None, hosted, seat)
    return receipt


def file(
    asker: Asker,
    request: Request,
    receipt: Receipt,
    arrived: datetime,
    reply: InReplyTo | None = None,
    origin: Origin = "player",
) -> None:
    """File the good lines, or play a faultless post. The receipt's `changed` says if that was so."""
    hosted, seat = asker.place(Need.PLAY)
    if hosted.pace.has_sheets:
        _change_sheet(hosted, seat, request, receipt, arrived, origin)
    elif request.orders:
        _post(hosted, seat, request.orders, receipt, reply, origin)


def require_filed(receipt: Receipt) -> None:
    if receipt.changed or receipt.later:
        return
    if receipt.errors:
        raise PbemError(f'Nothing was filed, because of "{receipt.errors[0].text}": {receipt.errors[0].message}')
    raise PbemError("Nothing was filed, because it holds no order; write one on each line, or PASS.")


def _show(hosted: HostedGame, seat: Seat, receipt: Receipt, lines: list[str] | None, known: Forecast | None) -> None:
    receipt.changed, receipt.sheet = True, lines
    if lines is not None:
        receipt.forecast = known if known and known.lines == lines else forecasts.forecast_of(hosted, seat, lines)


def _change_sheet(
    hosted: HostedGame, seat: Seat, request: Request, receipt: Receipt, arrived: datetime, origin: Origin
) -> None:
    is_faulty = any(not fault.in_press for fault in request.errors)
    revision = revise(hosted, seat, request, receipt)
    seat.later_sheets = plans(hosted, seat, request, receipt)
    if seat.awaited and hosted.game.status in OPEN:
        _keep_guesses(seat, request, receipt, replaces=revision is not None and not request.adds)
    if revision is None:
        seat.sheet_faulty |= is_faulty and hosted.sheet(seat) is not None
        if is_faulty or request.answers_guesses:
            deadlines.reckon(hosted)
        return
    _show(hosted, seat, receipt, revision.lines, request.forecast)
    seat.sheet_faulty, seat.held_id = any(not fault.in_press for fault in receipt.errors), None
    seat.later_sheets = {turn: lines for turn, lines in seat.later_sheets.items() if int(turn) != hosted.game.turn}
    if revision.undoes:
        sheets.undo(hosted, seat)
    else:
        files = _files(hosted, seat, request) if revision.lines else []
        seat.sheet_faulty |= bool(revision.lines) and receipt_mail.has_a_check(hosted)  # until it has passed
        sheets.file_sheet(hosted, seat, revision.lines, origin, arrived, request.written_at, files)


def _files(hosted: HostedGame, seat: Seat, request: Request) -> list[File]:
    sheet = hosted.sheet(seat) if request.adds else None
    files = {file.name.lower(): file for file in blobs.files_of(sheet.files if sheet else [])}
    files |= {one.file.name.lower(): one.file for one in request.files}
    blobs.store(hosted.work, hosted.game.id, request.files)
    return list(files.values())


def _keep_guesses(seat: Seat, request: Request, receipt: Receipt, replaces: bool) -> None:
    """An earlier guess stands until it is answered, mended, or swept away by a new sheet. None goes unnamed."""
    met = {*request.orders, *(line for _, fix in receipt.guesses for line in fix.split("\n"))}
    unmet = [guess for guess in seat.guesses if not met.issuperset(guess[1].split("\n"))]
    if request.answers_guesses:
        seat.sheet_faulty = False
    elif not replaces:
        others = met.difference(fix for _, fix in seat.guesses)
        standing = (it for it in unmet if not any(fuzz.ratio(it[1], order) >= _MENDS for order in others))
        receipt.earlier_guesses = list(standing)[:MOST_ECHOED]
    if gone := [guess[0] for guess in unmet if guess not in receipt.earlier_guesses]:
        receipt.say("lines_given_up", lines=gone[:MOST_ECHOED])
    if receipt.guesses != seat.guesses:
        seat.guesses = receipt.guesses


def offer_guesses(hosted: HostedGame, seat: Seat, receipt: Receipt) -> None:
    """A CONFIRM in reply to the receipt then adds them."""
    if not (receipt.guesses and seat.awaited and hosted.game.status in OPEN):
        return
    if receipt.held is None:
        receipt.held = held_requests.hold_guesses(hosted.work, seat, receipt.guesses)
    elif receipt.held.kind == held_requests.REQUEST:
        receipt.held.request = receipt.held.request | {"guesses": receipt.guesses}


def _post(
    hosted: HostedGame,
    seat: Seat,
    orders: list[str],
    receipt: Receipt,
    reply: InReplyTo | None,
    origin: Origin,
) -> None:
    """In a game that acts on each mail: play it, if it is faultless. The writer's report is then the answer."""
    if receipt.errors:
        return
    text = press.without_secrets(seat, "\n".join(orders))
    try:
        sheets.require_open(hosted, seat)
        hosted.require(Status.RUNNING)
        press.admit(hosted, seat, text, repeatable=any(order.startswith("/") for order in orders))
    except PbemError as error:
        receipt.refuse(text[:80], error)
        return
    source = receipt_mail.source(hosted.work, receipt, hosted, seat, whole=False)
    held_id = receipt.held.id if receipt.held else None
    answer = report_jobs.Answer(seat.name, str(source), reply.message_id if reply else None, held_id)
    running.commit(hosted, running.resolve(hosted, [Written(seat.name, origin, text.split("\n"))]), answer=answer)
    receipt.changed = True
