"""When a game's open turn is due: its schedule, absences, early turns and reminders."""

from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from pbem.errors import PbemError
from pbem.hosting import confirmations
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN, Status
from pbem.hosting.outgoing import tell, tell_all
from pbem.schedule import Schedule, parse_date, parse_moment, spell_moment
from pbem.store.tables import Game, Seat

LONGEST_REMINDER = timedelta(hours=24)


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


def set_deadline(table: GameTable, deadline: datetime | None, fixed: bool = False) -> None:
    game, now = table.game, table.work.now
    game.deadline, game.deadline_fixed = deadline, fixed
    # The last quarter of the turn, or its last day.
    game.remind_at = deadline - min(LONGEST_REMINDER, (deadline - now) / 4) if deadline and deadline > now else None
    reckon(table)


def missing(table: GameTable) -> list[Seat]:
    """The people whose orders the open turn still lacks."""
    return [seat for seat in table.players if seat.awaited and seat.address and table.sheet(seat) is None]


def reckon(table: GameTable, changed: bool = False) -> None:
    """Work out when the turn is due. `changed` means that a sheet has just come, which restarts the early clock."""
    game, now = table.game, table.work.now
    due = [game.deadline, now if game.run_asked else None]
    if game.early is not None:
        active = [seat for seat in table.players if seat.address and not seat.out and not table.in_care(seat)]
        all_in = (
            active
            and not any(seat.wait or seat.sheet_faulty for seat in active)
            and all(map(table.in_care, missing(table)))
        )
        game.all_in_at = None if not all_in else now if changed else game.all_in_at or now
        due.append(game.all_in_at and game.all_in_at + timedelta(seconds=game.early))
    game.due_at = min(filter(None, due), default=None) if game.status == Status.RUNNING else None


def proposed(table: GameTable, when: str, extend: bool = False) -> datetime:
    game = table.game
    table.require(*OPEN)
    if not table.pace.has_deadlines:
        raise PbemError(f"{game.name} acts on each mail as it comes, so it has no deadline.")
    base = game.deadline if extend and game.deadline else table.work.now
    return parse_moment(when, base, ZoneInfo(game.timezone))


def is_long_past(table: GameTable, moment: datetime) -> bool:
    """Such a deadline is more likely a slip than a wish to run the turn now."""
    return moment < table.work.now - timedelta(hours=1)


def move_deadline(table: GameTable, deadline: datetime) -> None:
    game = table.game
    table.require(*OPEN)
    set_deadline(table, deadline, fixed=True)
    table.log(f"The GM set the deadline to {spell_moment(deadline, game.timezone)}.")
    if game.status == Status.RUNNING:
        tell_all(table, "deadline_moved", cause="gm")


def add_absence(table: GameTable, seat: Seat, start: str, end: str) -> tuple[date, date]:
    game, zone = table.game, ZoneInfo(seat.timezone or table.game.timezone)
    if game.schedule == "manual":
        raise PbemError("This game has no schedule to move. Tell the GM instead, with PRESS TO GM.")
    today = table.work.now.astimezone(zone).date()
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
    table.log(f"{seat.name} is absent from {first} to {last}.")
    moved = _clear_of_absences(game, game.deadline)
    if moved != game.deadline and not game.deadline_fixed and game.status == Status.RUNNING:
        set_deadline(table, moved)
        tell_all(table, "deadline_moved", but=seat, cause="absence")
    return first, last


def allow_for_late_reports(table: GameTable) -> None:
    """Players lose no time to an outage of ours."""
    game, now = table.game, table.work.now
    if game.status == Status.RUNNING and game.deadline and not (game.deadline_fixed and game.deadline > now):
        fair = next_deadline(game, now)
        if fair and fair > game.deadline:
            set_deadline(table, fair)
            table.log(f"Reports went out late, so the deadline moved to {spell_moment(fair, game.timezone)}.")
            tell_all(table, "deadline_moved", cause="late")


def remind(table: GameTable) -> None:
    game = table.game
    game.remind_at = None
    if game.status == Status.RUNNING and game.deadline and game.deadline > table.work.now:
        for seat in missing(table):
            held = confirmations.held_orders(table.work, seat)
            tell(table, seat, "reminder", kind="reminder", held=held, in_care=table.in_care(seat))
