"""Reopening the last turn. It is recorded as one more step, and announced."""

from sqlmodel import col, delete, select, update

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import alerts
from pbem.hosting.sending.outbox import tell
from pbem.hosting.statuses import Status
from pbem.hosting.turns import deadlines, sheets, steps
from pbem.store.schema import Attendance, Outbox, Report, ReportJob, Step


def last_turn(hosted: HostedGame) -> Step:
    """The turn that a rollback would reopen."""
    game, session = hosted.game, hosted.work.session
    if not hosted.pace.has_deadlines:
        raise PbemError(f"A roll in {hosted.ruleset.title} cannot be withdrawn.", "`pbem game edit` corrects a sheet.")
    turns_run = select(Step).where(Step.game_id == game.id, Step.kind == "turn", col(Step.void).is_(False))
    last = session.exec(turns_run.order_by(col(Step.turn).desc()).limit(1)).first()
    if last is None:
        raise PbemError(f"{game.name} has run no turn, so there is none to roll back.")
    return last


def roll_back(hosted: HostedGame, note: str = "") -> None:
    game, session, last = hosted.game, hosted.work.session, last_turn(hosted)
    opened = session.get_one(Step, last.parent_id)
    was_told, seed_known = game.status != Status.HELD, game.status == Status.ENDED
    voided = {seat.name: sheets.lines_in_force(hosted, seat) for seat in hosted.players}

    session.exec(update(Step).where(col(Step.game_id) == game.id, col(Step.id) >= last.id).values(void=True))
    of_turn = (col(Report.game_id) == game.id, col(Report.turn) == last.turn)
    session.exec(update(Report).where(*of_turn).values(void=True, archived=False))
    unsent = update(Outbox).where(col(Outbox.game_id) == game.id, col(Outbox.status).in_(("queued", "failed")))
    stale = col(Outbox.report_id).in_(select(Report.id).where(*of_turn)) | col(Outbox.record).is_not(None)
    session.exec(unsent.where(stale | (col(Outbox.kind) == "reminder")).values(status="cancelled"))
    session.exec(delete(Attendance).where(col(Attendance.game_id) == game.id, col(Attendance.turn) >= last.turn))
    session.exec(delete(ReportJob).where(col(ReportJob.game_id) == game.id))
    steps.append(
        hosted, steps.stored_step(hosted, "rollback", last.turn, {"note": note}, opened.state, opened.state_version)
    )

    steps.close_sheets(hosted, everyone=True)
    steps.await_seats(hosted, hosted.ruleset.waiting(hosted.state))
    for seat in hosted.players:
        before = last.before.get(seat.name, {})
        seat.sheet_id, seat.misses, seat.draw = (
            before.get("sheet_id"),
            before.get("misses", 0) * (before.get("salt") == seat.salt),
            False,
        )
    hosted.become(Status.PAUSED)
    game.pause_reason, game.turn = f"turn {last.turn} was rolled back", last.turn
    game.resume_at, game.draft, game.released = None, last.given.get("result"), False
    game.winners, game.ending, game.deadline_fixed = None, "", False
    deadlines.reckon(hosted)
    alerts.resolve(hosted.work, f"held {game.id}")
    hosted.log(f"The GM rolled back {last.label}. {note}".strip())
    for seat in hosted.audience:
        kept, lost = sheets.lines_in_force(hosted, seat), voided.get(seat.name, [])
        tell(hosted, seat, "rolled_back", note=note, was_told=was_told, seed_known=seed_known, sheet=kept, voided=lost)
