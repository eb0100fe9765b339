"""When a game's open turn is due: its schedule, absences, early turns and reminders."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import absences
from pbem.hosting.sending.outbox import tell, tell_all
from pbem.hosting.statuses import OPEN, Status
from pbem.schedule import Schedule, parse_moment, spell_moment
from pbem.store.schema import Game, Seat

LONGEST_REMINDER = timedelta(hours=24)


class Earlier(PbemError):
    """Players would lose time that they were promised, so the GM is asked first."""

    def __init__(self, hosted: HostedGame, was: datetime, moved: datetime) -> None:
        passed = " That has passed, so the turn would run at once." if moved < hosted.work.now else ""
        super().__init__(
            f"That moves the deadline EARLIER, from {hosted.spell(was, None)} to {hosted.spell(moved, None)}.{passed}"
        )


def _clear_of_absences(hosted: HostedGame, deadline: datetime | None) -> datetime | None:
    schedule, zone = Schedule.parse(hosted.game.schedule), ZoneInfo(hosted.game.timezone)
    for first, last in absences.honoured(hosted) if deadline else ():
        if deadline and first <= deadline <= last:
            deadline = next(schedule.after(last, zone, deadline), deadline)
    return deadline


def _scheduled(game: Game, now: datetime) -> datetime | None:
    return Schedule.parse(game.schedule).next_deadline(now, ZoneInfo(game.timezone), game.deadline)


def next_deadline(hosted: HostedGame) -> datetime | None:
    """For reports that go out now."""
    return _clear_of_absences(hosted, _scheduled(hosted.game, hosted.work.now))


def set_deadline(hosted: HostedGame, deadline: datetime | None, fixed: bool = False) -> None:
    game, now = hosted.game, hosted.work.now
    game.deadline, game.deadline_fixed, game.grace_until = deadline, fixed, None
    # The last quarter of the turn, or its last day.
    game.remind_at = deadline - min(LONGEST_REMINDER, (deadline - now) / 4) if deadline and deadline > now else None
    reckon(hosted)


def missing(hosted: HostedGame) -> list[Seat]:
    """The people whose orders the open turn still lacks."""
    return [seat for seat in hosted.players if seat.awaited and seat.address and hosted.sheet(seat) is None]


def reckon(hosted: HostedGame, changed: bool = False) -> None:
    """Work out when the turn is due. `changed` means that a sheet has just come, which restarts the early clock."""
    game, now = hosted.game, hosted.work.now
    waits = game.grace_until and any(seat.in_grace for seat in missing(hosted))
    due = [
        game.grace_until if waits else game.deadline,
        now if game.run_asked or game.turn == 0 else None,
    ]  # an opening takes no orders
    game.early_cancelled &= not changed
    if game.early is None or game.early_cancelled:
        game.all_in_at = None
    else:
        active = [seat for seat in hosted.players if seat.address and not seat.out and not hosted.in_care(seat)]
        all_in = (
            active
            and not any(seat.wait or seat.sheet_faulty or seat.guesses for seat in active)
            and all(map(hosted.in_care, missing(hosted)))
        )
        game.all_in_at = None if not all_in else now if changed else game.all_in_at or now
        due.append(game.all_in_at and game.all_in_at + timedelta(seconds=game.early))
    game.due_at = min(filter(None, due), default=None) if game.status == Status.RUNNING else None


def proposed(hosted: HostedGame, when: str, extend: bool = False) -> datetime:
    game = hosted.game
    hosted.require(*OPEN)
    if not hosted.pace.has_deadlines:
        raise PbemError(f"{game.name} acts on each mail as it comes, so it has no deadline.")
    base = max(game.closes_at, hosted.work.now) if extend and game.closes_at else hosted.work.now
    return parse_moment(when, base, ZoneInfo(game.timezone))


def is_long_past(hosted: HostedGame, moment: datetime) -> bool:
    """Such a deadline is more likely a slip than a wish to run the turn now."""
    return moment < hosted.work.now - timedelta(hours=1)


def is_earlier(hosted: HostedGame, deadline: datetime) -> bool:
    return hosted.game.closes_at is not None and deadline < hosted.game.closes_at


def as_typed(hosted: HostedGame, moment: datetime) -> str:
    """As DEADLINE and `game deadline` take it."""
    return moment.astimezone(ZoneInfo(hosted.game.timezone)).isoformat(
        timespec="seconds" if moment.second else "minutes"
    )


def move_deadline(hosted: HostedGame, deadline: datetime, sure: bool = False) -> None:
    game, was = hosted.game, hosted.game.closes_at if is_earlier(hosted, deadline) else None
    hosted.require(*OPEN)
    if not sure and (was or is_long_past(hosted, deadline)):
        raise Earlier(hosted, was or hosted.work.now, deadline)
    if was is None:  # an extension
        game.early_cancelled, game.run_asked = game.all_in_at is not None or game.early_cancelled, False
    set_deadline(hosted, deadline, fixed=True)
    hosted.log(f"The GM set the deadline to {spell_moment(deadline, game.timezone)}.")
    if game.status == Status.RUNNING:
        for seat in hosted.audience:
            if was:
                tell(hosted, seat, "deadline_earlier", was=hosted.spell(was, seat))
            else:
                tell(hosted, seat, "deadline_moved", cause="gm")


def grant_grace(hosted: HostedGame) -> None:
    """At the deadline, for each silent player who has any left."""
    game, now = hosted.game, hosted.work.now
    if not game.grace or game.grace_until or game.run_asked or game.deadline is None or game.deadline > now:
        return
    late = [seat for seat in missing(hosted) if seat.graces_used < game.graces and not hosted.in_care(seat)]
    for seat in hosted.players:
        seat.in_grace = seat in late
        seat.graces_used += seat.in_grace
    if not late:
        return
    game.grace_until = (now + timedelta(seconds=game.grace)).replace(microsecond=0)
    reckon(hosted)
    hosted.log(f"{game.label} waits for {', '.join(seat.name for seat in late)}.")
    for seat in (seat for seat in hosted.players if not seat.stopped):
        until, left = hosted.spell(game.grace_until, seat), game.graces - seat.graces_used
        tell(
            hosted,
            seat,
            "grace",
            kind="reminder" if seat.in_grace else "notice",
            mine=seat.in_grace,
            until=until,
            left=left,
        )


def follow_absences(hosted: HostedGame, but: Seat | None = None) -> None:
    """After one was booked or cancelled, or its player came or left. A deadline that comes back leaves half a turn."""
    game, was = hosted.game, hosted.game.closes_at
    game.revision += 1  # a turn that is being played has worked out the next deadline
    if was is None or game.deadline_fixed or game.status not in OPEN:
        return
    moved = _clear_of_absences(hosted, min(was, _scheduled(game, hosted.work.now) or was))
    if moved and moved != was:
        set_deadline(hosted, moved)
        if game.status == Status.RUNNING:
            tell_all(hosted, "deadline_moved" if moved > was else "deadline_back", but=but, cause="absence")


def allow_for_a_newcomer(hosted: HostedGame, seat: Seat) -> None:
    """They get at least half a turn's usual time, and the sheet that they inherit starts no early turn."""
    game = hosted.game
    seat.sheet_faulty = hosted.sheet(seat) is not None
    follow_absences(hosted, but=seat)
    if game.status == Status.RUNNING and game.deadline and seat.awaited and (fair := next_deadline(hosted)):
        usual = Schedule.parse(game.schedule).interval_before(fair, ZoneInfo(game.timezone))
        if game.deadline - hosted.work.now < usual / 2:
            set_deadline(hosted, max(fair, game.closes_at or fair))
    reckon(hosted)


def allow_for_late_reports(hosted: HostedGame) -> None:
    """Players lose no time to an outage of ours."""
    game, now = hosted.game, hosted.work.now
    if game.status == Status.RUNNING and game.deadline and not (game.deadline_fixed and game.deadline > now):
        fair = next_deadline(hosted)
        if fair and fair > (game.closes_at or fair):
            set_deadline(hosted, fair)
            hosted.log(f"Reports went out late, so the deadline moved to {spell_moment(fair, game.timezone)}.")
            tell_all(hosted, "deadline_moved", cause="late")
