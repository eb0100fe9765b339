"""Filing, withdrawing and restoring a seat's orders for the open turn."""

from datetime import datetime
from typing import Any

from markupsafe import Markup

from engine.grammar import Parsed
from engine.lines import read_lines
from pbem.errors import PbemError
from pbem.hosting import deadlines
from pbem.hosting.table import Table
from pbem.store.tables import Seat, Sheet

MOST_ORDERS = 500


def parse_sheet(table: Table, seat: Seat, lines: list[str]) -> Parsed[Any]:
    return table.ruleset.parse(table.view(seat), read_lines("\n".join(lines)))


def lines_in_force(table: Table, seat: Seat) -> list[str]:
    sheet = table.sheet(seat)
    return (sheet and sheet.lines) or []


def require_open(table: Table, seat: Seat) -> None:
    table.require("running", "paused")
    if seat.out:
        raise PbemError(f"{seat.name} is out of the game, and gives no more orders.")
    if not seat.awaited:
        raise PbemError(f"{table.game.label} takes no orders from {seat.name}. Wait for the next report.")


def file_sheet(table: Table, seat: Seat, lines: list[str] | None, origin: str, arrived: datetime) -> None:
    """No lines at all (None) withdraws the sheet, and gives up its place in the order of arrival."""
    require_open(table, seat)
    if lines and len(lines) > MOST_ORDERS:
        raise PbemError(f"A sheet may have {MOST_ORDERS} orders, and this would have {len(lines)}. Send fewer.")
    old = table.sheet(seat)
    sheet = Sheet(
        seat_id=seat.id,
        turn=table.game.turn,
        previous_id=seat.sheet_id,
        lines=lines,
        origin=origin,
        filed_at=arrived,
        first_at=old.first_at if old else arrived,
        first_id=(old.first_id or old.id) if old else None,
    )
    table.work.add(sheet)
    seat.sheet_id = sheet.id
    by = " (filed by the GM)" if origin == "gm" else ""
    table.log(f"{seat.name} withdrew its sheet." if lines is None else f"{seat.name} has {len(lines)} order(s) in{by}.")
    deadlines.reckon(table, changed=True)


def undo(table: Table, seat: Seat) -> None:
    require_open(table, seat)
    if seat.sheet_id is None:
        raise PbemError("There is nothing to undo: you have filed no sheet this turn.")
    seat.sheet_id = table.work.session.get_one(Sheet, seat.sheet_id).previous_id
    table.log(f"{seat.name} restored its previous sheet.")
    deadlines.reckon(table, changed=True)


def forecast(table: Table, seat: Seat) -> Markup:
    """What the sheet in force would do, as markup."""
    if table.sheet(seat) is None:
        return Markup()
    view = table.view(seat)
    expected = table.ruleset.forecast(view, parse_sheet(table, seat, lines_in_force(table, seat)).orders)
    if expected is None:
        return Markup()
    return table.templates.part(table.ruleset, "forecast.j2", forecast=expected, view=view, seat=seat.name)
