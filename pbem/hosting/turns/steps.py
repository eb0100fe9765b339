"""Writing a game's record, one step at a time, and exporting it."""

import gzip
from collections.abc import Sequence
from typing import Any

import msgspec
from sqlmodel import col, func, select, update

from engine.dice import commitment
from engine.events import Event
from engine.ruleset import GameOver, Wait
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.statuses import Status
from pbem.record import Record, RecordedStep, seal
from pbem.store.schema import Inbox, Step

LARGEST_PLAIN_RECORD = 3_000_000
_LAST_MAIL = select(func.max(Inbox.id))


def new_step(
    hosted: HostedGame, kind: str, turn: int, given: dict[str, Any], state: Any, events: Sequence[Event] = ()
) -> Step:
    return stored_step(
        hosted, kind, turn, given, hosted.ruleset.dump(state).decode(), hosted.ruleset.state_version, events
    )


def stored_step(
    hosted: HostedGame,
    kind: str,
    turn: int,
    given: dict[str, Any],
    state: str,
    version: int,
    events: Sequence[Event] = (),
) -> Step:
    """A step that follows the one in force, not yet added. `state` is JSON of that state version."""
    game, rules = hosted.game, hosted.ruleset.rules_version
    told = msgspec.json.encode(events).decode()
    previous = hosted.position[2] if game.step_id else ""
    seed = hosted.seed
    return Step(
        game_id=game.id,
        kind=kind,
        turn=turn,
        parent_id=game.step_id,
        at=hosted.work.now,
        rules_version=rules,
        state_version=version,
        digest=seal(seed, previous, kind, turn, rules, given, msgspec.json.decode(told), msgspec.json.decode(state)),
        given=given,
        state=state,
        events=told,
    )


def append(hosted: HostedGame, step: Step) -> None:
    hosted.work.add(step)
    hosted.move_to(step)


def await_seats(hosted: HostedGame, status: Wait | GameOver) -> None:
    for seat in hosted.players:
        seat.awaited = isinstance(status, Wait) and seat.name in status.seats
        seat.out = seat.name in status.out if isinstance(status, Wait) else seat.out
        seat.for_takeover &= not seat.out
        seat.stopped &= seat.out
    if isinstance(status, Wait):
        hosted.game.label = status.label


def close_sheets(hosted: HostedGame, everyone: bool = False) -> None:
    """The open turn is over: its sheets are spent, and replies to its mail no longer file orders."""
    for seat in hosted.players:
        if seat.awaited or everyone:
            seat.round += 1
        seat.in_grace = False
        seat.sheet_id, seat.wait, seat.sheet_faulty, seat.held_id = None, False, False, None
        seat.guesses = []
    game = hosted.game
    game.all_in_at, game.run_asked, game.early_cancelled, game.grace_until = None, False, False, None
    game.mail_mark = hosted.work.run(_LAST_MAIL).scalar() or 0


def wake_waiting_mail(hosted: HostedGame) -> None:
    """Mail that came too soon, for a paused game or a turn that a restore took back, is read again."""
    waiting = update(Inbox).where(col(Inbox.status) == "waiting", col(Inbox.game_id) == hosted.game.id)
    hosted.work.session.exec(waiting.values(status="new", tries=0))


def as_recorded(step: Step) -> RecordedStep:
    return RecordedStep(
        step.kind,  # type: ignore[arg-type]
        step.turn,
        step.at.isoformat(),
        step.rules_version,
        step.state_version,
        step.given,
        msgspec.Raw(step.events),
        msgspec.Raw(step.state),
        step.digest,
    )


def export(hosted: HostedGame) -> bytes:
    game = hosted.game
    steps = hosted.work.session.exec(select(Step).where(Step.game_id == game.id).order_by(col(Step.id)))
    record = Record(
        game=game.name,
        ruleset=game.ruleset,
        seed_hash=commitment(hosted.seed),
        seed=game.seed if game.status == Status.ENDED else None,
        seed_typed=game.seed_typed,
        winners=game.winners,
        steps=list(map(as_recorded, steps)),
    )
    return msgspec.json.encode(record)


def record_to_attach(hosted: HostedGame) -> bytes:
    """Packed once for all the seats, and not too tightly, since every other writer waits meanwhile."""
    if hosted.packed_record is None:
        record = export(hosted)
        hosted.packed_record = record if len(record) <= LARGEST_PLAIN_RECORD else gzip.compress(record, 6, mtime=0)
    return hosted.packed_record
