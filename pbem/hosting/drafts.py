"""A sheet that its player is writing on the web or in a program: what it would do, and filing it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from engine.board import Move
from engine.choices import OrderChoice
from engine.grammar import Order
from engine.lines import read_line
from engine.trial import Trial, play_trial
from pbem.errors import PbemError
from pbem.hosting import orders, queries, rate_limits, sheets
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import Status
from pbem.hosting.parsing.request import Request
from pbem.hosting.receipts import Receipt
from pbem.reports import preview
from pbem.store.tables import Seat

_MOST_ODDS = 6


class Outdated(PbemError):
    """The game is no longer as it was when the draft was begun."""


class Basis(NamedTuple):
    """What a draft was begun on. Either is None where the writer does not mind."""

    turn: int | None
    version: int | None = None  # of the sheet in force


class Outlook(NamedTuple):
    receipt: Receipt
    choices: Sequence[OrderChoice]
    arrows: Sequence[Move]


def basis_of(table: GameTable, seat: Seat) -> Basis:
    return Basis(table.game.turn, seat.sheet_id or 0)


def why_closed(table: GameTable, seat: Seat) -> str:
    """Nothing, if the seat can give orders now."""
    if table.game.status == Status.HELD:
        return "The turn has run. Your report comes when the GM has read it, and the next turn opens then."
    try:
        sheets.require_open(table, seat)
    except PbemError as error:
        return str(error)
    return ""


def require_current(table: GameTable, seat: Seat, basis: Basis) -> None:
    if cause := why_closed(table, seat):
        raise Outdated(cause)
    if basis.turn not in (None, table.game.turn):
        raise Outdated(
            f"That turn is not open; {table.game.label} is, which a program sends as turn {table.game.turn}."
        )
    if basis.version not in (None, basis_of(table, seat).version):
        raise Outdated("Your sheet was changed meanwhile, by a mail or on another page.")


def read(table: GameTable, seat: Seat, text: str) -> Request:
    """With its forecast. A blank sheet is a pass."""
    request = orders.read(table, seat, text if text.strip() or not table.pace.has_sheets else "PASS")
    return replace(request, forecast=queries.forecast(table, seat, request), written_at=table.work.now)


def orders_in(table: GameTable, seat: Seat, text: str) -> list[Order[Any]]:
    forecast = read(table, seat, text).forecast
    return list(sheets.parse_sheet(table, seat, forecast.lines if forecast else []).orders)


def outlook(table: GameTable, seat: Seat, text: str) -> Outlook:
    receipt = orders.check(table, seat, read(table, seat, text))
    receipt.forecast = receipt.forecast or sheets.forecast_of(table, seat, [])
    view, given = table.view(seat), sheets.parse_sheet(table, seat, receipt.forecast.lines).orders
    return Outlook(receipt, table.ruleset.choices(view, given), table.ruleset.arrows(view, given))


def odds(table: GameTable, seat: Seat, text: str) -> Iterator[queries.Answered]:
    """At each place where the sheet's moves end and ODDS AT has something to say."""
    ruleset, view, request = table.ruleset, table.view(seat), read(table, seat, text)
    board, given = ruleset.board(view), sheets.parse_sheet(table, seat, request.orders).orders
    ends = {move.path[-1] for move in ruleset.arrows(view, given)}
    if board and ruleset.queries:
        asked = [
            ruleset.queries.read(view, read_line(f"ODDS AT {site.name}")) for site in board.sites if site.at in ends
        ]
        request.queries = [query for query in asked if isinstance(query, Order)][:_MOST_ODDS]
        yield from (answered for answered in queries.answers(table, seat, request) if not answered.refusal)


def answer(table: GameTable, seat: Seat, text: str, question: str) -> queries.Answered:
    request = read(table, seat, text)
    request.queries = [preview.read_query(table.ruleset, table.view(seat), question)]
    return next(queries.answers(table, seat, request))


def file(table: GameTable, seat: Seat, request: Request, basis: Basis) -> Receipt:
    require_current(table, seat, basis)
    if not rate_limits.may_send_receipt(table.work, seat.id):
        raise PbemError(f"A seat may file {rate_limits.RECEIPTS_AN_HOUR} sheets an hour. File this one later.")
    return orders.file(table, seat, request)


def try_out(
    table: GameTable, seat: Seat, given: list[Order[Any]], rivals: Mapping[str, str | None], roll: int
) -> Trial:
    for text in rivals.values():
        sheets.require_room((text or "").splitlines())
    return play_trial(table.ruleset, table.view(seat), seat.name, given, rivals, roll)
