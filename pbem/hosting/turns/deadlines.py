"""When a game's open turn is due: its schedule, absences, early turns and reminders."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import held_requests
from pbem.hosting.sending.outbox import tell, tell_all
from pbem.hosting.statuses import OPEN, Status
from pbem.schedule import Schedule, parse_date, parse_moment, spell_moment
from pbem.store.schema import Game, Seat

LONGEST_REMINDER = timedelta(hours=24)
OWED_REMINDER = timedelta(days=2)


def _clear_of_absences(game: Game, deadline: datetime | None) -> datetime | None:
    schedule, zone = Schedule.parse(game.schedule), ZoneInfo(game.timezone)
    for first, last in sorted(tuple(map(datetime.fromisoformat, absence[1:])) for absence in game.absences):
        if deadline and first <= deadline <= last:
            deadline = next(schedule.after(last, zone, deadline), deadline)
    return deadline


def next_deadline(game: Game, now: datetime) -> datetime | None:
    """For reports that go out now."""
    scheduled = Schedule.parse(game.schedule).next_deadline(now, ZoneInfo(game.timezone), game.deadline)
    return _clear_of_absences(game, scheduled)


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
    due = [game.grace_until if waits else game.deadline, now if game.run_asked else None]
    game.early_cancelled &= not changed
    if game.early is None or game.early_cancelled:
        game.all_in_at = None
    else:
        active = [seat for seat in hosted.players if seat.address and not seat.out and not hosted.in_care(seat)]
        all_in = (
            active
            and not any(seat.wait or seat.sheet_faulty for seat in active)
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
    base = max(game.deadline, hosted.work.now) if extend and game.deadline else hosted.work.now
    return parse_moment(when, base, ZoneInfo(game.timezone))


def is_long_past(hosted: HostedGame, moment: datetime) -> bool:
    """Such a deadline is more likely a slip than a wish to run the turn now."""
    return moment < hosted.work.now - timedelta(hours=1)


def is_earlier(hosted: HostedGame, deadline: datetime) -> bool:
    return hosted.game.deadline is not None and deadline < hosted.game.deadline


def as_typed(hosted: HostedGame, moment: datetime) -> str:
    """As DEADLINE and `game deadline` take it."""
    return moment.astimezone(ZoneInfo(hosted.game.timezone)).isoformat(
        timespec="seconds" if moment.second else "minutes"
    )


def move_deadline(hosted: HostedGame, deadline: datetime) -> None:
    game, was = hosted.game, hosted.game.deadline if is_earlier(hosted, deadline) else None
    hosted.require(*OPEN)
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
    for seat in hosted.players:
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


def add_absence(hosted: HostedGame, seat: Seat, start: str, end: str) -> tuple[date, date]:
    game, zone = hosted.game, ZoneInfo(seat.timezone or hosted.game.timezone)
    if game.schedule == "manual":
        raise PbemError("This game has no schedule to move. Tell the GM instead, with PRESS TO GM.")
    today = hosted.work.now.astimezone(zone).date()
    first = parse_date(start, today)
    last = parse_date(end, first)
    if last < first or last < today:
        raise PbemError("An absence must end today or later, and not before it starts.")
    first = max(first, today)
    span = [datetime.combine(day, at, zone).astimezone(UTC) for day, at in ((first, time.min), (last, time.max))]
    absences = [absence for absence in game.absences if absence != [seat.name, *map(datetime.isoformat, span)]]
    taken = sum(
        round((datetime.fromisoformat(until) - datetime.fromisoformat(since)) / timedelta(days=1))
        for name, since, until in absences
        if name == seat.name
    )
    asked, left = (last - first).days + 1, game.absence_days - taken
    if asked > left:
        raise PbemError(
            f"That is {asked} days, and you have {left} left of this game's {game.absence_days}. Ask the GM."
        )
    game.absences = [*absences, [seat.name, *map(datetime.isoformat, span)]]
    hosted.log(f"{seat.name} is absent from {first} to {last}.")
    moved = _clear_of_absences(game, game.deadline)
    if moved != game.deadline and not game.deadline_fixed and game.status == Status.RUNNING:
        set_deadline(hosted, moved)
        tell_all(hosted, "deadline_moved", but=seat, cause="absence")
    return first, last


def allow_for_late_reports(hosted: HostedGame) -> None:
    """Players lose no time to an outage of ours."""
    game, now = hosted.game, hosted.work.now
    if game.status == Status.RUNNING and game.deadline and not (game.deadline_fixed and game.deadline > now):
        fair = next_deadline(game, now)
        if fair and fair > game.deadline:
            set_deadline(hosted, fair)
            hosted.log(f"Reports went out late, so the deadline moved to {spell_moment(fair, game.timezone)}.")
            tell_all(hosted, "deadline_moved", cause="late")


def watch_what_is_owed(hosted: HostedGame, before: Sequence[str], reminder: datetime | None) -> None:
    """After a post. Whoever keeps the table waiting is reminded once, two days after it last began to wait anew."""
    owing = hosted.ruleset.owing(hosted.state)
    hosted.game.remind_at = hosted.work.now + OWED_REMINDER if {*owing} - {*before} else reminder if owing else None


def remind(hosted: HostedGame) -> None:
    game = hosted.game
    game.remind_at = None
    if game.status == Status.RUNNING and not hosted.pace.has_deadlines:
        for seat in map(hosted.seat, hosted.ruleset.owing(hosted.state)):
            text = hosted.templates.part(hosted.ruleset, "reminder.j2", view=hosted.view(seat), seat=seat.name)
            tell(hosted, seat, "owed", kind="reminder", text=text)
    if game.status == Status.RUNNING and game.deadline and game.deadline > hosted.work.now:
        for seat in missing(hosted):
            held = held_requests.held_orders(hosted.work, seat)
            below = [("still_held", {"lines": held_requests.order_lines(held)})] if held else []
            tell(hosted, seat, "reminder", kind="reminder", held=held, below=below, in_care=hosted.in_care(seat))
