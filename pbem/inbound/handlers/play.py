"""A player's say in the course of a game: WAIT, ABSENCE, DRAW, RESIGN and STRIKE."""

from pbem.hosting.club import absence, playing
from pbem.inbound.handlers.calls import Call


def wait(call: Call) -> None:
    playing.wait(call.asker, call.command.verb == "WAIT")
    call.receipt.done("waiting", on=call.seat.wait)


def book_absence(call: Call) -> None:
    booked = absence.book(call.asker, *call.command.arguments)
    for game, why in booked.too_long.items():
        call.receipt.refuse(str(call.command), f"In {game}: {why} It waits for those days alone; ask the GM for more.")
    call.receipt.done("absence", first=booked.first, last=booked.last)
    call.say_where(booked.games)


def absence_off(call: Call) -> None:
    absence.cancel(call.asker, *call.command.arguments)
    call.receipt.done("absence_cancelled")


def draw(call: Call) -> None:
    playing.vote_draw(call.asker, call.command.verb == "DRAW")
    call.receipt.done("draw_vote", on=call.command.verb == "DRAW")


def resign(call: Call) -> None:
    playing.resign(call.asker)
    call.receipt.done("resigned")


def strike(call: Call) -> None:
    typed = call.command.arguments[0]
    turn = playing.strike(call.asker, None if typed.lower() == "last" else int(typed))
    call.receipt.done("struck", turn=turn)
