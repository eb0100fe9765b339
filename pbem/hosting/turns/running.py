"""Running a turn: played outside any write transaction, then committed with its mail, once or not at all."""

import logging
import secrets
from collections.abc import Sequence
from datetime import datetime
from itertools import count
from typing import Any

import msgspec
from sqlalchemy import bindparam
from sqlmodel import insert, select

from engine.dice import Dice
from engine.events import seen_by
from engine.forms import Parsed
from engine.results import Result
from engine.ruleset import GameOver, Sheet, Wait
from pbem.errors import PbemError, describe
from pbem.hosting import blobs
from pbem.hosting.hosted_game import LONGEST_CLOSED, MISSES_BEFORE_CARETAKER, HostedGame
from pbem.hosting.sending import after_restore, alerts
from pbem.hosting.sending.outbox import tell_all
from pbem.hosting.service import Service
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import bots, closing, deadlines, endings, reminders, report_jobs, reporting, sheets, steps
from pbem.hosting.turns.reporting import Outcome
from pbem.record import Written
from pbem.store.database import STORAGE_ERRORS
from pbem.store.leadership import PASSING
from pbem.store.schema import Attendance, FiledSheet, Game, Seat, Step

log = logging.getLogger(__name__)
_TRIES_WHILE_OPEN = 3
MISSES_BEFORE_PAUSE = 3
ALL_SILENT = "every player has gone silent"
_RAN_BEFORE = select(Step.id).where(
    Step.game_id == bindparam("game"), Step.turn == bindparam("turn"), Step.kind == "turn"
)
_ATTENDED = insert(Attendance)


def _sheets(hosted: HostedGame, dice: Dice, throwaway: bool) -> list[Written]:
    """People's sheets in order of arrival, then the bots'."""
    awaited = [seat for seat in hosted.players if seat.awaited]
    hosted.work.fetch(FiledSheet, (seat.sheet_id for seat in awaited))
    filed = [(sheet, seat) for seat in awaited if (sheet := hosted.sheet(seat))]
    filed.sort(key=lambda pair: (pair[0].first_at, pair[0].first_id or pair[0].id))
    written = [
        Written(seat.name, "gm" if s.origin == "gm" else "player", s.lines or [], blobs.files_of(s.files))
        for s, seat in filed
    ]
    for seat in awaited:
        if hosted.sheet(seat) is None and hosted.ruleset.has_bot and (not seat.address or hosted.in_care(seat)):
            written.append(Written(seat.name, "bot", bots.orders_of(hosted, seat, dice, throwaway).splitlines()))
    return written


def _all_have_gone_silent(hosted: HostedGame) -> bool:
    """With the open turn counted in."""
    people = [seat for seat in hosted.players if seat.address and not seat.out]
    silent = (not hosted.sheet(seat) and seat.misses + seat.awaited >= MISSES_BEFORE_PAUSE for seat in people)
    return bool(people) and all(silent)


def resolve(
    hosted: HostedGame, written: Sequence[Written] | None = None, throwaway: bool = False, result: Result | None = None
) -> Outcome:
    """Resolve the open turn, changing nothing."""
    game, ruleset = hosted.game, hosted.ruleset
    dice = Dice(secrets.token_bytes(32) if throwaway else hosted.seed, game.turn)
    written = _sheets(hosted, dice, throwaway) if written is None else written
    parsed: dict[str, Parsed[Any]] = {}
    if result:
        state, events = ruleset.settle(hosted.load_state(), result, dice)
        given = {"sheets": written, "result": result}
    else:
        parsed = {w.seat: sheets.parse_sheet(hosted, hosted.seat(w.seat), w.orders) for w in written}
        played = [Sheet(w.seat, parsed[w.seat].orders, w.origin) for w in written]
        state, events = ruleset.resolve(hosted.load_state(), played, dice)
        given = {
            "sheets": [Written(sheet.seat, sheet.origin, [order.text for order in sheet.orders]) for sheet in played]
        }
    step = steps.new_step(hosted, "turn", game.turn, msgspec.json.decode(msgspec.json.encode(given)), state, events)
    step.label = game.label
    step.before = {
        seat.name: {"sheet_id": seat.sheet_id, "misses": seat.misses, "salt": seat.salt, "awaited": seat.awaited}
        for seat in hosted.players
    }
    outcome = conclude(hosted, step, state, events)
    outcome.replaces = hosted.work.run(_RAN_BEFORE, game=game.id, turn=game.turn).first() is not None
    if hosted.pace.has_deadlines and isinstance(outcome.status, Wait) and _all_have_gone_silent(hosted):
        outcome.pauses, outcome.deadline = True, None
    outcome.faults = {seat: sheet.problems for seat, sheet in parsed.items()}
    return outcome


def play(hosted: HostedGame, result: Result | None = None, throwaway: bool = False) -> Outcome:
    """The same, with its reports written."""
    outcome = resolve(hosted, None, throwaway, result)
    write_reports(hosted, outcome)
    return outcome


def preview(hosted: HostedGame) -> Outcome:
    """The open turn as it might go, on dice that tell nothing of the real ones."""
    return play(hosted, throwaway=True)


def conclude(hosted: HostedGame, step: Step, state: Any, events: Sequence[Any]) -> Outcome:
    status = hosted.ruleset.waiting(state)
    timed = isinstance(status, Wait) and hosted.pace.has_deadlines and step.turn >= 0
    return Outcome(step, state, events, status, deadlines.next_deadline(hosted) if timed else None)


def _readers(hosted: HostedGame, outcome: Outcome) -> list[Seat | None]:
    """Bots get reports too, for the archive and for whoever takes their seat. None stands for the observers."""
    if outcome.step.turn < 0:  # a moderated game's opening is still to be settled
        return []
    readers: list[Seat | None] = [*hosted.players]
    if any(seat.role == "observer" for seat in hosted.audience):
        readers.append(None)
    if hosted.pace.is_story and outcome.step.kind == "turn" and isinstance(outcome.status, Wait):
        writers = {sheet["seat"] for sheet in outcome.step.given["sheets"]}
        readers = [r for r in readers if seen_by(outcome.events, r.name if r else None) or (r and r.name in writers)]
    return readers


def write_reports(hosted: HostedGame, outcome: Outcome) -> None:
    reporting.describe_in_public(hosted, outcome)
    outcome.reports = [
        report for reader in _readers(hosted, outcome) for report in reporting.reports_for(hosted, outcome, reader)
    ]


def _count_misses(hosted: HostedGame, goes_on: bool) -> None:
    hosted.work.fetch(FiledSheet, (seat.sheet_id for seat in hosted.players))
    for seat in hosted.players:
        if seat.awaited and seat.address:
            seat.misses = 0 if hosted.sheet(seat) else seat.misses + 1
            if seat.player_id:
                in_time = not (seat.misses or seat.in_grace)
                hosted.work.run(
                    _ATTENDED, player_id=seat.player_id, game_id=seat.game_id, turn=hosted.game.turn, in_time=in_time
                )
            if seat.misses == MISSES_BEFORE_CARETAKER and goes_on:
                carer = "The bot plays it until its player writes again. " if hosted.ruleset.has_bot else ""
                remedy = f"`pbem seat open {hosted.game.name} {seat.name}` offers it for takeover."
                hosted.log(f"{seat.name} has missed two turns in a row.")
                key = f"missed {seat.id} {hosted.game.turn}"
                alerts.alert(hosted.work, key, f"{seat.name} has missed two turns", carer + remedy, hosted)


def commit(
    hosted: HostedGame, outcome: Outcome, but: Seat | None = None, answer: report_jobs.Answer | None = None
) -> None:
    """Reports that are not written yet follow. `but` is a seat whose report is sent some other way."""
    game, step = hosted.game, outcome.step
    owed = hosted.ruleset.owing(hosted.state) if game.step_id and hosted.pace.is_story else (), game.remind_at
    if step.kind == "turn" and hosted.pace.has_deadlines:
        steps.wake_waiting_mail(hosted)
        _count_misses(hosted, isinstance(outcome.status, Wait))
        steps.close_sheets(hosted)
        game.draft, game.released = None, False
    steps.append(hosted, step)
    steps.await_seats(hosted, outcome.status)
    game.turn = step.turn + isinstance(outcome.status, Wait)
    if game.pause_reason:
        game.pause_reason = ""
        alerts.resolve(hosted.work, f"paused {game.id}")
        after_restore.looked_at(hosted)
    hosted.log("The game began." if step.kind == "setup" else f"{step.label} ran.")
    if game.hold_reports and step.kind == "turn":
        hosted.become(Status.HELD)
        game.due_at, game.remind_at = None, None
        hosted.work.session.add_all(outcome.reports)
        text = f"Read them with `pbem report show`, and send them with `pbem turn release {game.name}`."
        alerts.alert(hosted.work, f"held {game.id}", f"{step.label} ran; its reports are held", text, hosted)
    else:
        _open(hosted, outcome.status, outcome.deadline)
        if outcome.reports:
            reporting.publish(hosted, outcome.reports, but)
        else:
            readers = report_jobs.names_of(_readers(hosted, outcome))
            task = report_jobs.Task(readers=readers, deadline=outcome.deadline, answer=answer)
            report_jobs.order(hosted, task, outcome.events)
        if hosted.pace.is_story:
            reminders.watch_what_is_owed(hosted, *owed)
        endings.end_if_settled(hosted)
        if outcome.pauses and game.status == Status.RUNNING:
            _pause_for_silence(hosted)


def _pause_for_silence(hosted: HostedGame) -> None:
    game = hosted.game
    hosted.become(Status.PAUSED)
    game.pause_reason, game.due_at = ALL_SILENT, None
    hosted.log(f"Paused, because {ALL_SILENT}.")
    text = f"It goes on when one of them writes. `pbem game end {game.name}` ends it, and `pbem game resume` goes on."
    alerts.alert(hosted.work, f"paused {game.id}", f"Paused: {ALL_SILENT}", text, hosted)


def _open(hosted: HostedGame, status: Wait | GameOver, deadline: datetime | None) -> None:
    game = hosted.game
    hosted.become(Status.ENDED if isinstance(status, GameOver) else Status.RUNNING)
    if isinstance(status, GameOver):
        game.winners, game.ending = list(status.winners), status.reason
        hosted.log(f"The game ended ({status.reason}). Winners: {', '.join(status.winners) or 'none'}.")
        hosted.make_news("result")
    elif hosted.pace.has_deadlines:
        hosted.make_news("turn")
    deadlines.set_deadline(hosted, deadline)
    if isinstance(status, Wait) and hosted.pace.has_sheets:
        sheets.open_later_sheets(hosted)
    if game.turn == 0 and hosted.ruleset.is_moderated:
        closing.close(hosted)


def release(hosted: HostedGame, note: str = "") -> None:
    """Send held reports, with the GM's note and a deadline counted from now."""
    game = hosted.game
    if game.status != Status.HELD:
        raise PbemError(f"{game.name} has no reports on hold.", "Games made with --hold-reports do after each turn.")
    status = hosted.ruleset.waiting(hosted.state)
    deadline = deadlines.next_deadline(hosted) if isinstance(status, Wait) else None
    alerts.resolve(hosted.work, f"held {game.id}")
    hosted.log("The GM released the reports.")
    _open(hosted, status, deadline)
    report_jobs.order(hosted, report_jobs.Task(deadline=deadline, is_news=False, releases=True, note=note))
    after_restore.looked_at(hosted)
    steps.wake_waiting_mail(hosted)
    endings.end_if_settled(hosted)


def require_runnable(hosted: HostedGame, turn: int | None = None) -> None:
    hosted.require(*OPEN)
    if not hosted.pace.has_deadlines:
        raise PbemError(f"{hosted.game.name} acts on each mail as it comes, so it has no turn to run.")
    if turn is not None and turn != hosted.game.turn:
        raise PbemError(f"Turn {turn} is not the open one; {hosted.game.name} is at turn {hosted.game.turn}.")


def run_turn(service: Service, game_id: int, turn: int, due_by: datetime | None = None) -> bool:
    """Run that turn if it is still open and, where `due_by` is given, still due. Says whether it ran.

    A moderated turn is only closed here. `hosting.moderation` then gets its result.
    """

    def ready(hosted: HostedGame) -> bool:
        game = hosted.game
        if game.turn != turn or game.status not in OPEN or report_jobs.are_owed(hosted):
            return False
        return due_by is None or (game.due_at is not None and game.due_at <= due_by)

    report_jobs.do_all(service)
    for tries in count(1):
        with service.read() as work:
            hosted = HostedGame.of(work, game_id)
            if not ready(hosted):
                return False
            read_at = hosted.game.revision, hosted.game.step_id
            outcome = None if hosted.ruleset.is_moderated else play(hosted)
        with service.write() as work:
            hosted = HostedGame.of(work, game_id)
            if (hosted.game.revision, hosted.game.step_id) == read_at and ready(hosted):
                hosted.game.closed_until = None
                commit(hosted, outcome) if outcome else closing.close(hosted)
                break
            if tries >= _TRIES_WHILE_OPEN:  # mail keeps changing the game, so it must wait this once
                hosted.game.closed_until = work.now + LONGEST_CLOSED
    return True


def run_or_pause(service: Service, game_id: int, turn: int, due_by: datetime) -> bool:
    """A game whose turn raises is paused, so that the others go on."""
    try:
        with service.read() as work:
            has_grace = bool(work.session.exec(select(Game.grace).where(Game.id == game_id)).first())
        if has_grace:
            with service.write() as work:
                deadlines.grant_grace(HostedGame.of(work, game_id))
        return run_turn(service, game_id, turn, due_by)
    except PASSING:
        raise
    except Exception as error:
        log.debug("turn %s of game %s failed", turn, game_id, exc_info=True)
        with service.write() as work:
            hosted = HostedGame.of(work, game_id)
            game = hosted.game
            hosted.become(Status.PAUSED)
            game.pause_reason, game.due_at = f"turn {turn} failed: {describe(error)}", None
            hosted.log(f"Paused, because {game.pause_reason}")
            remedy = (
                f"Nothing changed, and the sheets are kept. Once it is mended, `pbem turn run {game.name}` runs it."
            )
            alerts.alert(
                work, f"paused {game.id}", f"Paused: turn {turn} failed", f"{describe(error)} {remedy}", hosted
            )
            try:
                tell_all(hosted, "paused", reason="", fault=True)
            except STORAGE_ERRORS:
                raise
            except Exception:  # the fault that stopped the turn may be in the view, or in this template
                log.warning("%s: the players could not be told of the pause", game.name)
        return False
