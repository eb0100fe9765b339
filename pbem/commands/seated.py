"""The commands of a seat, a player's or the GM's, other than those that change its sheet."""

from collections.abc import Callable
from typing import NamedTuple

from pbem.commands.answer import Answer
from pbem.commands.syntax import Command
from pbem.errors import PbemError
from pbem.hosting import deadlines, endings, games, press, reporting, seats, sheets, tallies, turns
from pbem.hosting.holds import hold
from pbem.hosting.post import tell_address
from pbem.hosting.table import Table
from pbem.schedule import parse_zone
from pbem.store.tables import Seat

FORMATS = {"all": "all", "both": "all", "html": "html", "text": "text", "plain": "text", "json": "json"}


class Call(NamedTuple):
    table: Table
    seat: Seat
    answer: Answer
    command: Command


def _timed(table: Table) -> None:
    if table.ruleset.on_each_mail:
        raise PbemError("This game has no deadlines or sheets: each mail is played as it comes.")
    table.require("running", "paused")


def _orders(call: Call) -> None:
    _timed(call.table)
    if call.table.sheet(call.seat) is None:
        call.answer.say("no_sheet", "no orders in")
    else:
        call.answer.sheet = sheets.lines_in_force(call.table, call.seat)
        call.answer.outcomes.append("your orders")


def _status(call: Call) -> None:
    table = call.table
    rows = [
        {
            "seat": seat,
            "player": "" if table.game.anonymous else seat.player_name,
            "filed": table.sheet(seat) is not None,
            "in_care": table.in_care(seat),
        }
        for seat in table.players
    ]
    call.answer.show("status", "status", rows=rows, me=call.seat)


def _report(call: Call) -> None:
    number = call.command.arguments[0]
    report = reporting.find_report(call.table, call.seat, int(number) if number else None)
    if tallies.count(call.table.work, f"reports {call.seat.id}") > 30:
        raise PbemError("You have asked for too many reports within an hour. Ask again later.")
    reporting.send_again(call.table, call.seat, report)
    call.answer.say("report_sent", "report sent", turn=report.turn)


def _press(call: Call) -> None:
    table, command = call.table, call.command
    recipients = press.recipients_named(table, command.arguments[0]) if command.verb == "PRESS" else None
    anonymous = command.verb == "BROADCAST" and bool(command.arguments[0])
    if command.verb == "ANNOUNCE":
        press.announce(table, command.body)
    else:
        press.send(table, call.seat, recipients, command.body, anonymous)
    say_sent(call.answer, table, recipients)
    sent = press.without_secrets(call.seat, command.body)
    if changed := [line for line in sent.split("\n") if line not in command.body]:
        call.answer.say("press_blanked", lines=changed[:10])


def say_sent(answer: Answer, table: Table, recipients: list[Seat] | None) -> None:
    names = None if recipients is None else [seat.name for seat in recipients if table.address(seat)]
    bots = [seat.name for seat in recipients or () if not table.address(seat)]
    answer.say("press_sent", "press sent" if names != [] else "", to=names, bots=bots)


def _wait(call: Call) -> None:
    _timed(call.table)
    call.seat.wait = call.command.verb == "WAIT"
    deadlines.reckon(call.table)
    call.answer.say("waiting", "waiting" if call.seat.wait else "not waiting", on=call.seat.wait)


def _absence(call: Call) -> None:
    _timed(call.table)
    first, last = deadlines.add_absence(call.table, call.seat, *call.command.arguments)
    call.answer.say("absence", "absence noted", first=first, last=last)


def _draw(call: Call) -> None:
    _timed(call.table)
    vote = call.command.verb == "DRAW"
    endings.vote_draw(call.table, call.seat, vote)
    call.answer.say("draw_vote", "vote noted", on=vote)


def _resign(call: Call) -> None:
    games.resign(call.table, call.seat)
    call.answer.say("resigned", "you have resigned")


def _set_address(call: Call) -> None:
    table, seat = call.table, call.seat
    address = seats.checked_address(table, call.command.arguments[0])
    if not tallies.may_write_to_stranger(table.work, address):
        raise PbemError("That address has had too much mail from here. Try again in a day.")
    held = hold(table.work, "address", address, {"seat_id": seat.id, "salt": seat.salt})
    tell_address(table, address, "confirm_address", held=held, name=seat.name)
    call.answer.say("address_asked", "confirm at the new address", address=address)


def _set_password(call: Call) -> None:
    """Its argument is already the hash."""
    seats.choose_password(call.table, call.seat, call.command.arguments[0])
    call.answer.say("password_set", "password changed")


def _set_timezone(call: Call) -> None:
    call.seat.timezone = parse_zone(call.command.arguments[0])
    call.answer.say("timezone_set", "time zone set", zone=call.seat.timezone)


def _set_format(call: Call) -> None:
    if call.command.arguments[0].lower() not in FORMATS:
        raise PbemError("Choose ALL, HTML, TEXT or JSON.")
    call.seat.format = FORMATS[call.command.arguments[0].lower()]
    call.answer.say("format_set", "format set", format=call.seat.format)


def _deadline(table: Table, when: str) -> None:
    deadline = deadlines.proposed(table, when)
    if deadlines.is_long_past(table, deadline):
        raise PbemError(f"That time has passed. Give a later one, or run the turn with RUN {table.game.turn}.")
    deadlines.move_deadline(table, deadline)


def _gm(act: Callable[..., object]) -> Callable[[Call], None]:
    def obey(call: Call) -> None:
        act(call.table, *call.command.arguments)
        call.answer.say("done", f"{call.command.verb.lower()} done", line=str(call.command))

    return obey


HANDLERS: dict[str, Callable[[Call], None]] = {
    "ORDERS": _orders,
    "STATUS": _status,
    "REPORT": _report,
    "PRESS": _press,
    "BROADCAST": _press,
    "ANNOUNCE": _press,
    "WAIT": _wait,
    "NOWAIT": _wait,
    "ABSENCE": _absence,
    "DRAW": _draw,
    "NODRAW": _draw,
    "RESIGN": _resign,
    "SET ADDRESS": _set_address,
    "SET PASSWORD": _set_password,
    "SET TIMEZONE": _set_timezone,
    "SET FORMAT": _set_format,
    "PAUSE": _gm(games.pause),
    "RESUME": _gm(games.resume),
    "DEADLINE": _gm(_deadline),
    "RUN": _gm(lambda table, turn: games.ask_to_run(table, int(turn))),
    "RELEASE": _gm(turns.release),
}
# Observers and the GM have no part in play.
OPEN_TO = {
    "observer": ("STATUS", "REPORT", "SET FORMAT"),
    "gm": ("STATUS", "PRESS", "BROADCAST", "ANNOUNCE", "SET PASSWORD", "PAUSE", "RESUME", "DEADLINE", "RUN", "RELEASE"),
}
