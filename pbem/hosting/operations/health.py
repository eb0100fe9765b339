"""Whether the service is doing its work, and who is keeping a game waiting. It asks no server."""

from datetime import datetime, timedelta
from typing import Any

from sqlmodel import col, func, or_, select

from pbem.hosting.pace import story_rulesets
from pbem.hosting.sending import allowance
from pbem.hosting.sending.after_restore import outbox_is_held
from pbem.hosting.service import Service, Work
from pbem.hosting.statuses import OPEN, UNFINISHED
from pbem.schedule import Schedule, spell_moment
from pbem.store.database import set_setting, setting
from pbem.store.schema import FiledSheet, Game, Outbox, Seat, Trouble

PATIENCE = timedelta(minutes=15)  # three runs of a cron line that runs every five
_NOTED_EVERY = timedelta(minutes=1)
_DAMAGE = "damaged.txt"
READING, SENDING = "reading", "sending"
_TROUBLES = ("paused", "reports", "backup", "archive", "templates", "unfetched", "bounce", "aside", "web", "applicant")


def note(service: Service, job: str, fault: Exception | None = None) -> None:
    """How reading or sending mail has just gone."""
    with service.read() as work:
        known = setting(work.session, f"health of {job}")
    is_fresh = known and abs(work.now - datetime.fromisoformat(known["at"])) < _NOTED_EVERY
    if not is_fresh or known["fault"] != str(fault or ""):
        with service.write() as work:
            set_setting(work.session, f"health of {job}", {"at": work.now.isoformat(), "fault": str(fault or "")})


def note_damage(service: Service, fault: str | None) -> None:
    """In a file, since the database may not take it. None says that the database is whole again."""
    if fault is None:
        (service.data_dir / _DAMAGE).unlink(missing_ok=True)
    elif "is damaged" in fault:
        (service.data_dir / _DAMAGE).write_text(fault)


def of_the_daemon(work: Work) -> str | None:
    """What is wrong, if nothing has looked at the mailbox lately."""
    reading, remedy = setting(work.session, f"health of {READING}"), "start `pbem serve`, or check its cron line"
    if reading is None:
        return f"Nothing has read the mailbox yet; {remedy}."
    last = datetime.fromisoformat(reading["at"])
    return (
        f"Nothing has run since {spell_moment(last.replace(microsecond=0), 'UTC')}; {remedy}."
        if work.now - last > PATIENCE
        else None
    )


def _report_that_waits(work: Work, game: Game) -> str:
    stuck = select(Outbox).where(Outbox.game_id == game.id, Outbox.status == "queued", Outbox.kind == "report")
    row = work.session.exec(stuck.where(Outbox.attempts > 0)).first()
    return f", because the last report to {row.recipient} has not gone ({row.error})" if row else ""


def problems(work: Work) -> list[str]:
    session, found = work.session, [of_the_daemon(work)]
    if (damage := work.service.data_dir / _DAMAGE).exists():
        found.append(damage.read_text())
    for job, what in ((READING, "The mailbox cannot be read"), (SENDING, "Mail cannot be sent")):
        if fault := (setting(session, f"health of {job}") or {}).get("fault"):
            found.append(f"{what}. {fault}")
    untried = select(func.count()).where(
        Outbox.status == "queued", Outbox.attempts == 0, Outbox.queued_at < work.now - PATIENCE
    )
    if waiting := session.exec(untried).one():
        remedy = "`pbem mail release` frees it after a restore" if outbox_is_held(work) else "`pbem doctor` says why"
        is_rationed = (left := allowance.left(work)) is not None and left < waiting + (
            allowance.per_day(work) or 0
        ) / 10
        remedy = "the day's allowance, per_day under [smtp], is nearly used" if is_rationed else remedy
        found.append(f"{waiting} mail(s) have waited over {PATIENCE.seconds // 60} minutes to be sent; {remedy}.")
    for game in session.exec(select(Game).where(col(Game.due_at) < work.now).limit(20)):
        if game.due_at and work.now - game.due_at > min(PATIENCE, Schedule.parse(game.schedule).every or PATIENCE):
            due = spell_moment(game.due_at.replace(microsecond=0), game.timezone)
            cause = _report_that_waits(work, game)
            found.append(
                f"{game.name}: {game.label} is overdue since {due}{cause}; `pbem turn run {game.name}` runs it."
            )
    return list(filter(None, found))


def notes(work: Work, most: int | None = None) -> list[str]:
    """The troubles that the GM has been told of, and that last."""
    lasting = select(Trouble.text).where(or_(*(col(Trouble.key).startswith(kind) for kind in _TROUBLES)))
    held = ["Mail is held since the restore, until its game is resumed."] * outbox_is_held(work)
    return [*work.session.exec(lasting.order_by(col(Trouble.at).desc()).limit(most)), *held]


def status(work: Work) -> dict[str, Any]:
    session, wrong = work.session, problems(work)
    columns = (Game.id, Game.name, Game.status, Game.label, Game.due_at, Game.timezone, Game.pause_reason)
    listed = session.execute(select(*columns).where(col(Game.status).in_(UNFINISHED)).order_by(Game.name))  # type: ignore[call-overload]
    games = {
        number: {
            "name": name,
            "status": state,
            "label": label,
            "runs_at": due and due.isoformat(),
            "timezone": zone,
            "pause_reason": reason or None,
            "owing": [],
            "held": [],
        }
        for number, name, state, label, due, zone, reason in listed
    }
    asked = select(Seat.game_id, Seat.name, Seat.held_id, FiledSheet.lines).outerjoin(
        FiledSheet, col(FiledSheet.id) == Seat.sheet_id
    )
    asked = asked.join(Game, col(Game.id) == Seat.game_id).where(
        col(Game.ruleset).not_in(story_rulesets(work)), col(Game.status).in_(OPEN)
    )
    for game_id, seat, held, lines in session.exec(
        asked.where(col(Seat.awaited), col(Seat.address).is_not(None)).order_by(col(Seat.id))
    ):
        games[game_id]["owing"] += [seat] if lines is None else []
        games[game_id]["held"] += [seat] if held else []
    return {
        "healthy": not wrong,
        "problems": wrong,
        "notes": notes(work),
        "mail": allowance.use(work),
        "games": list(games.values()),
    }
