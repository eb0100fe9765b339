"""The GM's commands."""

from datetime import datetime

from pbem.errors import PbemError
from pbem.hosting.club import games
from pbem.hosting.turns import deadlines, pausing, running
from pbem.inbound.handlers.calls import SeatCall


def _done(call: SeatCall) -> None:
    call.receipt.done("done", line=str(call.command))


def pause(call: SeatCall) -> None:
    pausing.pause(call.hosted)
    _done(call)


def resume(call: SeatCall) -> None:
    pausing.resume(call.hosted)
    _done(call)


def _move(call: SeatCall, moved: datetime) -> None:
    hosted, was = call.hosted, call.hosted.game.deadline
    if deadlines.is_long_past(hosted, moved):
        raise PbemError(f"That time has passed. Give a later one, or run the turn with RUN {hosted.game.turn}.")
    if was and deadlines.is_earlier(hosted, moved):
        call.receipt.done("moved_earlier", was=hosted.spell(was, None), undo=deadlines.as_typed(hosted, was))
    deadlines.move_deadline(hosted, moved)
    _done(call)


def deadline(call: SeatCall) -> None:
    _move(call, deadlines.proposed(call.hosted, call.command.arguments[0]))


def extend(call: SeatCall) -> None:
    _move(call, deadlines.proposed(call.hosted, f"+{call.command.arguments[0]}", extend=True))


def run(call: SeatCall) -> None:
    games.ask_to_run(call.hosted, int(call.command.arguments[0]))
    _done(call)


def release(call: SeatCall) -> None:
    running.release(call.hosted)
    _done(call)
