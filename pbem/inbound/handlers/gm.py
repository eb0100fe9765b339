"""The GM's commands."""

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


def deadline(call: SeatCall) -> None:
    table = call.table
    moved = deadlines.proposed(table, call.command.arguments[0])
    if deadlines.is_long_past(table, moved):
        raise PbemError(f"That time has passed. Give a later one, or run the turn with RUN {table.game.turn}.")
    deadlines.move_deadline(table, moved)
    _done(call)


def run(call: SeatCall) -> None:
    games.ask_to_run(call.table, int(call.command.arguments[0]))
    _done(call)


def release(call: SeatCall) -> None:
    turns.release(call.table)
    _done(call)
