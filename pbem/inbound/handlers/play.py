"""A player's say in the course of a game: WAIT, ABSENCE, DRAW and RESIGN."""

from pbem.errors import PbemError
from pbem.hosting.club import games
from pbem.hosting.statuses import UNFINISHED, Status
from pbem.hosting.turns import deadlines, endings, striking
from pbem.inbound.handlers.calls import SeatCall, say_where


def wait(call: SeatCall) -> None:
    call.seat.wait = call.command.verb == "WAIT"
    call.seat.sheet_faulty &= call.seat.wait
    deadlines.reckon(call.hosted)
    call.receipt.done("waiting", on=call.seat.wait)


def absence(call: SeatCall) -> None:
    start, end, named = (*call.command.arguments, "")[:3]  # what 0.1.0 held names no game
    covered = call.seats(named)
    timed = [
        (hosted, seat)
        for hosted, seat in covered
        if hosted.game.schedule != "manual" and hosted.game.status != Status.ENDED
    ]
    noted = []
    for hosted, seat in timed or covered[:1]:
        try:
            hosted.require(*UNFINISHED)
            noted.append((hosted.game.name, *deadlines.add_absence(hosted, seat, start, end)))
        except PbemError as error:
            call.receipt.refuse(str(call.command), f"In {hosted.game.name}: {error}" if timed[1:] else error)
    if noted:
        call.receipt.done("absence", first=noted[0][1], last=noted[0][2])
        say_where(call, [name for name, _, _ in noted])


def draw(call: SeatCall) -> None:
    vote = call.command.verb == "DRAW"
    endings.vote_draw(call.hosted, call.seat, vote)
    call.receipt.done("draw_vote", on=vote)


def resign(call: SeatCall) -> None:
    games.resign(call.hosted, call.seat)
    call.receipt.done("resigned")


def strike(call: SeatCall) -> None:
    typed = call.command.arguments[0]
    turn = striking.strike(call.hosted, None if typed.lower() == "last" else int(typed), call.seat)
    call.receipt.done("struck", turn=turn)
