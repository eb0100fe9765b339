"""Filing, withdrawing and restoring a seat's orders for the open turn."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlmodel import col, select

from engine.forms import Parsed
from engine.lines import stored_lines
from engine.results import File
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import deadlines, dealing
from pbem.store.schema import FiledSheet, Seat, Step

MOST_ORDERS = 500
MOST_LINES_AS_WRITTEN = 50_000


def parse_sheet(hosted: HostedGame, seat: Seat, lines: list[str]) -> Parsed[Any]:
    return hosted.ruleset.parse(hosted.view(seat), stored_lines(lines))


def lines_in_force(hosted: HostedGame, seat: Seat) -> list[str]:
    sheet = hosted.sheet(seat)
    return (sheet and sheet.lines) or []


def last_for(hosted: HostedGame, seat: Seat, turn: int) -> FiledSheet | None:
    """The one that was in force when that turn ran."""
    played = select(Step.before).where(Step.game_id == hosted.game.id, Step.turn == turn, Step.kind == "turn")
    before = hosted.work.session.exec(played.order_by(col(Step.id).desc())).first() or {}
    return hosted.work.get(FiledSheet, before.get(seat.name, {}).get("sheet_id") or 0)


def require_open(hosted: HostedGame, seat: Seat) -> None:
    hosted.require(*OPEN)
    if hosted.is_closed:
        raise PbemError(f"{hosted.game.label} is being played, so its orders can no longer change.")
    if seat.out:
        raise PbemError(f"{seat.name} is out of the game, and gives no more orders.")
    if not seat.awaited:
        raise PbemError(f"{hosted.game.label} takes no orders from {seat.name}. Wait for the next report.")


def most_lines(hosted: HostedGame) -> int:
    return MOST_LINES_AS_WRITTEN if hosted.ruleset.is_moderated else MOST_ORDERS


def require_room(hosted: HostedGame, lines: list[str]) -> None:
    if len(lines) > (most := most_lines(hosted)):
        raise PbemError(f"A sheet may have {most} orders, and this would have {len(lines)}. Send fewer.")


def previous(hosted: HostedGame, seat: Seat) -> FiledSheet | None:
    """The sheet that UNDO would bring back."""
    if seat.sheet_id is None:
        raise PbemError("There is nothing to undo: you have filed no sheet this turn.")
    previous_id = hosted.work.session.get_one(FiledSheet, seat.sheet_id).previous_id
    return hosted.work.get(FiledSheet, previous_id) if previous_id else None


def file_sheet(
    hosted: HostedGame,
    seat: Seat,
    lines: list[str] | None,
    origin: str,
    arrived: datetime,
    written_at: datetime | None = None,
    files: Sequence[File] = (),
) -> None:
    """No lines at all (None) withdraws the sheet, and gives up its place in the order of arrival."""
    require_open(hosted, seat)
    require_room(hosted, lines or [])
    old = hosted.sheet(seat)
    sheet = FiledSheet(
        seat_id=seat.id,
        turn=hosted.game.turn,
        previous_id=seat.sheet_id,
        lines=lines,
        files=blobs.as_stored(files),
        origin=origin,
        filed_at=arrived,
        written_at=written_at,
        first_at=old.first_at if old else arrived,
        first_id=(old.first_id or old.id) if old else None,
    )
    hosted.work.add(sheet)
    seat.sheet_id = sheet.id
    by = " (filed by the GM)" if origin == "gm" else ""
    hosted.log(
        f"{seat.name} withdrew its sheet." if lines is None else f"{seat.name} has {len(lines)} order(s) in{by}."
    )
    dealing.answer_offers(hosted)
    deadlines.reckon(hosted, changed=True)


def undo(hosted: HostedGame, seat: Seat) -> None:
    require_open(hosted, seat)
    sheet = previous(hosted, seat)
    seat.sheet_id = sheet.id if sheet else None
    hosted.log(f"{seat.name} restored its previous sheet.")
    dealing.answer_offers(hosted)
    deadlines.reckon(hosted, changed=True)


def waiting_sheets(seat: Seat, after: int) -> list[tuple[int, list[str]]]:
    """Those that it has sent for turns after that one."""
    return sorted((int(turn), lines) for turn, lines in seat.later_sheets.items() if int(turn) > after)


def open_later_sheets(hosted: HostedGame) -> None:
    """A turn has opened. Its sheets stay among the later ones until it has run, in case of a rollback."""
    turn = hosted.game.turn
    for seat in hosted.players:
        seat.later_sheets = {str(number): lines for number, lines in waiting_sheets(seat, turn - 1)}
        lines = seat.later_sheets.get(str(turn))
        if lines is not None and seat.awaited and hosted.sheet(seat) is None:
            seat.sheet_faulty = bool(parse_sheet(hosted, seat, lines).problems)
            file_sheet(hosted, seat, lines, "player", hosted.work.now)
