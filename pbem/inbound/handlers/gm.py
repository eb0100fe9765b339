"""The GM's commands."""

from datetime import datetime

from pbem.errors import PbemError
from pbem.hosting import deadlines, games, turns
from pbem.inbound.handlers.calls import SeatCall


def _done(call: SeatCall) -> None:
    call.receipt.done("done", line=str(call.command))


def pause(call: SeatCall) -> None:
    games.pause(call.table)
    _done(call)


def resume(call: SeatCall) -> None:
    games.resume(call.table)
    _done(call)


def _move(call: SeatCall, moved: datetime) -> None:
    table, was = call.table, call.table.game.deadline
    if deadlines.is_long_past(table, moved):
        raise PbemError(f"That time has passed. Give a later one, or run the turn with RUN {table.game.turn}.")
    if was and deadlines.is_earlier(table, moved):
        call.receipt.done("moved_earlier", was=table.spell(was, None), undo=deadlines.as_typed(table, was))
    deadlines.move_deadline(table, moved)
    _done(call)


def deadline(call: SeatCall) -> None:
    _move(call, deadlines.proposed(call.table, call.command.arguments[0]))


def extend(call: SeatCall) -> None:
    _move(call, deadlines.proposed(call.table, f"+{call.command.arguments[0]}", extend=True))


def run(call: SeatCall) -> None:
    games.ask_to_run(call.table, int(call.command.arguments[0]))
    _done(call)


def release(call: SeatCall) -> None:
    turns.release(call.table)
    _done(call)
