"""Filing, withdrawing and restoring a seat's orders for the open turn."""

from datetime import datetime
from typing import Any

from engine.grammar import Parsed
from engine.lines import read_lines
from pbem.errors import PbemError
from pbem.hosting import deadlines
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN
from pbem.hosting.receipts import Forecast, OrderWarning
from pbem.reports.pages import caveat_words
from pbem.store.tables import FiledSheet, Seat

MOST_ORDERS = 500


def parse_sheet(table: GameTable, seat: Seat, lines: list[str]) -> Parsed[Any]:
    return table.ruleset.parse(table.view(seat), read_lines("\n".join(lines)))


def lines_in_force(table: GameTable, seat: Seat) -> list[str]:
    sheet = table.sheet(seat)
    return (sheet and sheet.lines) or []


def require_open(table: GameTable, seat: Seat) -> None:
    table.require(*OPEN)
    if table.is_closed:
        raise PbemError(f"{table.game.label} is being played, so its orders can no longer change.")
    if seat.out:
        raise PbemError(f"{seat.name} is out of the game, and gives no more orders.")
    if not seat.awaited:
        raise PbemError(f"{table.game.label} takes no orders from {seat.name}. Wait for the next report.")


def require_room(lines: list[str]) -> None:
    if len(lines) > MOST_ORDERS:
        raise PbemError(f"A sheet may have {MOST_ORDERS} orders, and this would have {len(lines)}. Send fewer.")


def previous(table: GameTable, seat: Seat) -> FiledSheet | None:
    """The sheet that UNDO would bring back."""
    if seat.sheet_id is None:
        raise PbemError("There is nothing to undo: you have filed no sheet this turn.")
    previous_id = table.work.session.get_one(FiledSheet, seat.sheet_id).previous_id
    return table.work.get(FiledSheet, previous_id) if previous_id else None


def file_sheet(
    table: GameTable,
    seat: Seat,
    lines: list[str] | None,
    origin: str,
    arrived: datetime,
    written_at: datetime | None = None,
) -> None:
    """No lines at all (None) withdraws the sheet, and gives up its place in the order of arrival."""
    require_open(table, seat)
    require_room(lines or [])
    old = table.sheet(seat)
    sheet = FiledSheet(
        seat_id=seat.id,
        turn=table.game.turn,
        previous_id=seat.sheet_id,
        lines=lines,
        origin=origin,
        filed_at=arrived,
        written_at=written_at,
        first_at=old.first_at if old else arrived,
        first_id=(old.first_id or old.id) if old else None,
    )
    table.work.add(sheet)
    seat.sheet_id = sheet.id
    by = " (filed by the GM)" if origin == "gm" else ""
    table.log(f"{seat.name} withdrew its sheet." if lines is None else f"{seat.name} has {len(lines)} order(s) in{by}.")
    deadlines.reckon(table, changed=True)


def undo(table: GameTable, seat: Seat) -> None:
    require_open(table, seat)
    sheet = previous(table, seat)
    seat.sheet_id = sheet.id if sheet else None
    table.log(f"{seat.name} restored its previous sheet.")
    deadlines.reckon(table, changed=True)


def forecast_of(table: GameTable, seat: Seat, lines: list[str]) -> Forecast:
    ruleset, view, parsed = table.ruleset, table.view(seat), parse_sheet(table, seat, lines)
    expected = ruleset.forecast(view, parsed.orders)
    warnings = [OrderWarning(problem.line, problem.text, problem.message, True) for problem in parsed.problems]
    for caveat in ruleset.caveats(view, parsed.orders, expected):
        message = caveat_words(table.templates, ruleset, caveat, view, seat.name)
        warnings.append(OrderWarning(caveat.line, lines[caveat.line - 1], message, caveat.fails))
    return Forecast(lines, expected, sorted(warnings))


def waiting_sheets(seat: Seat, after: int) -> list[tuple[int, list[str]]]:
    """Those that it has sent for turns after that one."""
    return sorted((int(turn), lines) for turn, lines in seat.later_sheets.items() if int(turn) > after)


def open_later_sheets(table: GameTable) -> None:
    """A turn has opened. Its sheets stay among the later ones until it has run, in case of a rollback."""
    turn = table.game.turn
    for seat in table.players:
        seat.later_sheets = {str(number): lines for number, lines in waiting_sheets(seat, turn - 1)}
        lines = seat.later_sheets.get(str(turn))
        if lines is not None and seat.awaited and table.sheet(seat) is None:
            seat.sheet_faulty = bool(parse_sheet(table, seat, lines).problems)
            file_sheet(table, seat, lines, "player", table.work.now)
