"""A sheet that its player is writing on the web or in a program: what it would do, and filing it."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from engine.forms import Order
from engine.lines import read_line
from engine.trial import Trial, play_trial
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import filing, forecasts, queries
from pbem.hosting.orders.listed_sheet import Listed
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.reading.sorting import read_text
from pbem.hosting.orders.receipts import Forecast, Receipt
from pbem.hosting.people.access import Asker
from pbem.hosting.sending import rate_limits
from pbem.hosting.statuses import Status
from pbem.hosting.turns import sheets
from pbem.reports import preview
from pbem.store.schema import Seat
from pbem.trust import Need

_MOST_ODDS = 6


class Outdated(PbemError):
    """The game is no longer as it was when the draft was begun."""


class Basis(NamedTuple):
    """What a draft was begun on. Either is None where the writer does not mind."""

    turn: int | None
    version: int | None = None  # of the sheet in force


def basis_of(hosted: HostedGame, seat: Seat) -> Basis:
    return Basis(hosted.game.turn, seat.sheet_id or 0)


def why_closed(hosted: HostedGame, seat: Seat) -> str:
    """Nothing, if the seat can give orders now."""
    if hosted.game.status == Status.CLOSED:
        return "Orders for this turn are closed. Your report comes once it is settled."
    if hosted.game.status == Status.HELD:
        return "The turn has run. Your report comes when the GM has read it, and the next turn opens then."
    try:
        sheets.require_open(hosted, seat)
    except PbemError as error:
        return str(error)
    return ""


def require_current(hosted: HostedGame, seat: Seat, basis: Basis) -> None:
    if cause := why_closed(hosted, seat):
        raise Outdated(cause)
    if basis.turn not in (None, hosted.game.turn):
        raise Outdated(
            f"That turn is not open; {hosted.game.label} is, which a program sends as turn {hosted.game.turn}."
        )
    if basis.version not in (None, basis_of(hosted, seat).version):
        raise Outdated("Your sheet was changed meanwhile, by a mail or on another page.")


def read(hosted: HostedGame, seat: Seat, text: str) -> Request:
    """With its forecast. A blank sheet is a pass."""
    request = filing.read(hosted, seat, text if text.strip() or not hosted.pace.has_sheets else "PASS")
    return replace(request, forecast=forecasts.forecast(hosted, seat, request), written_at=hosted.work.now)


def _asking(hosted: HostedGame, seat: Seat, text: str, asked: list[Order[Any]]) -> Iterator[queries.Answered]:
    sheet = Forecast(read_text(hosted, seat, text).orders, None)
    return queries.answers(hosted, seat, Request(queries=asked, forecast=sheet))


def orders_in(hosted: HostedGame, seat: Seat, text: str) -> list[Order[Any]]:
    lines = read_text(hosted, seat, text).orders
    sheets.require_room(hosted, lines)
    return list(sheets.parse_sheet(hosted, seat, lines).orders)


def odds(hosted: HostedGame, seat: Seat, text: str, only: str | None = None) -> Iterator[queries.Answered]:
    """The answers that the ruleset would show beside this sheet, or those alone that the orders in `only` call for."""
    ruleset, view = hosted.ruleset, hosted.view(seat)
    asked = ruleset.sheet_queries(view, orders_in(hosted, seat, text))
    if only is not None:
        own = ruleset.sheet_queries(view, orders_in(hosted, seat, only))
        asked = [query for query in asked if query in own]
    found = (ruleset.queries.read(view, read_line(query)) for query in asked[:_MOST_ODDS] if ruleset.queries)
    answers = _asking(hosted, seat, text, [query for query in found if isinstance(query, Order)])
    yield from (answered for answered in answers if not answered.refusal)


def answer(hosted: HostedGame, seat: Seat, text: str, question: str) -> queries.Answered:
    return next(_asking(hosted, seat, text, [preview.read_query(hosted.ruleset, hosted.view(seat), question)]))


def file(asker: Asker, request: Request, basis: Basis) -> Receipt:
    hosted, seat = asker.place(Need.PLAY)
    require_current(hosted, seat, basis)
    if not rate_limits.may_send_receipt(hosted.work, seat.id):
        raise PbemError(f"A seat may file {rate_limits.RECEIPTS_AN_HOUR} sheets an hour. File this one later.")
    return filing.submit(asker, request)


def file_listed(asker: Asker, listed: Listed, basis: Basis) -> None:
    """The lines that are left out stay with the sheet, to be shown until they are mended."""
    hosted, seat = asker.place(Need.PLAY)
    if listed.left_out and not (listed.request.orders or "PASS" in listed.request.verbs):
        raise PbemError("Nothing was filed, because no line of the sheet is an order. Mend the marked lines.")
    receipt = file(asker, listed.request, basis)
    filing.require_filed(receipt)
    if receipt.changed and (sheet := hosted.sheet(seat)):
        sheet.left_out = listed.left_out


def read_as_written(
    hosted: HostedGame, seat: Seat, text: str, kept: Collection[str], attached: Sequence[tuple[str, bytes]]
) -> Request:
    """A moderated game's whole sheet. `kept` names the files on file that stay, unless a new one has that name."""
    request, sheet, new = filing.read(hosted, seat, text), hosted.sheet(seat), blobs.uploads(attached)
    if commands := [*(fault.text for fault in request.errors), *map(str, request.commands)]:
        raise PbemError(
            f"Nothing was filed, because {commands[0]} with a slash is a command for mail. Take that line out, "
            "or attach your orders as a file."
        )
    taken = {one.file.name.lower() for one in new}
    old = [file for file in blobs.files_of(sheet.files if sheet else []) if file.name in kept]
    request.attach([*(blobs.Upload(file, b"") for file in old if file.name.lower() not in taken), *new])
    return replace(request, written_at=hosted.work.now) if request.orders else read(hosted, seat, "/pass")


def withdraw_later(asker: Asker, turn: str) -> None:
    _, seat = asker.place(Need.PLAY)
    seat.later_sheets = {number: lines for number, lines in seat.later_sheets.items() if number != turn}


def try_out(
    hosted: HostedGame, seat: Seat, given: list[Order[Any]], rivals: Mapping[str, str | None], roll: int
) -> Trial:
    for text in rivals.values():
        sheets.require_room(hosted, (text or "").splitlines())
    return play_trial(hosted.ruleset, hosted.view(seat), seat.name, given, rivals, roll)
