"""A player's say in the course of a game: WAIT, ABSENCE, DRAW and RESIGN."""

from pbem.hosting import deadlines, endings, games
from pbem.inbound.handlers.calls import SeatCall


def wait(call: SeatCall) -> None:
    call.seat.wait = call.command.verb == "WAIT"
    call.seat.sheet_faulty &= call.seat.wait
    deadlines.reckon(call.table)
    call.receipt.done("waiting", on=call.seat.wait)


def absence(call: SeatCall) -> None:
    first, last = deadlines.add_absence(call.table, call.seat, *call.command.arguments)
    call.receipt.done("absence", first=first, last=last)


def draw(call: SeatCall) -> None:
    vote = call.command.verb == "DRAW"
    endings.vote_draw(call.table, call.seat, vote)
    call.receipt.done("draw_vote", on=vote)


def resign(call: SeatCall) -> None:
    games.resign(call.table, call.seat)
    call.receipt.done("resigned")
