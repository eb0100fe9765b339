"""The GM's commands."""

from datetime import datetime

from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting.club import steering
from pbem.hosting.moderation import drafting, replies
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.turns import deadlines, pausing
from pbem.inbound import holding
from pbem.inbound.handlers.calls import Call
from pbem.mail_commands import Command


def _done(call: Call) -> None:
    call.receipt.done("done", line=str(call.command))


def pause(call: Call) -> None:
    pausing.pause(call.hosted)
    _done(call)


def resume(call: Call) -> None:
    pausing.resume(call.hosted)
    _done(call)


def _move(call: Call, moved: datetime) -> None:
    hosted, was = call.hosted, call.hosted.game.closes_at
    if deadlines.is_long_past(hosted, moved):
        raise PbemError(f"That time has passed. Give a later one, or run the turn with RUN {hosted.game.turn}.")
    try:
        deadlines.move_deadline(hosted, moved, sure=call.command.confirmed)
    except deadlines.Earlier:
        exact = deadlines.as_typed(hosted, moved)
        again = Command("DEADLINE", (exact,), read_line(f"DEADLINE {exact}"))
        holding.put_on_hold(hosted, call.seat, call.receipt, Request(commands=[again]), "earlier")
        return
    if was and moved < was:
        call.receipt.done("moved_earlier", was=hosted.spell(was, None), undo=deadlines.as_typed(hosted, was))
    _done(call)


def deadline(call: Call) -> None:
    _move(call, deadlines.proposed(call.hosted, call.command.arguments[0]))


def extend(call: Call) -> None:
    _move(call, deadlines.proposed(call.hosted, f"+{call.command.arguments[0]}", extend=True))


def run(call: Call) -> None:
    steering.ask_to_run(call.hosted, int(call.command.arguments[0]))
    _done(call)


def release(call: Call) -> None:
    steering.release(call.hosted)
    _done(call)


def roll(call: Call) -> None:
    request = f"{call.command.verb.lower()} {call.command.arguments[0]}"
    call.receipt.done("rolled", request=request, outcome=drafting.roll(call.hosted, request))


def results(call: Call) -> None:
    """It is saved, and shown as each would get it. It goes at once only if the GM has all of it before their eyes."""
    turn = int(call.command.arguments[0])
    drafting.require_closed(call.hosted, turn)
    try:
        result, releases, doubts, keeps_parts = replies.read(call.hosted, call.command.body, call.files)
        result = drafting.save(call.hosted, turn, result, call.files)
    except PbemError as error:
        raise PbemError(f"{error} Nothing of this result was saved or sent; send it again, whole.") from None
    if is_released := releases and not (doubts or keeps_parts):
        drafting.release(call.hosted)
    without = [seat.name for seat in call.hosted.players if seat.name not in result.private and not seat.out]
    call.receipt.show(
        "result_released" if is_released else "result_saved", result=result, without=without, doubts=doubts
    )
