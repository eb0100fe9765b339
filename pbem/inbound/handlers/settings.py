"""The SET commands."""

from pbem.errors import PbemError
from pbem.hosting import rate_limits, seats
from pbem.hosting.confirmations import hold
from pbem.hosting.game_table import GameTable
from pbem.hosting.outgoing import tell_address
from pbem.hosting.receipts import Receipt
from pbem.hosting.service import Work
from pbem.inbound.handlers.calls import SeatCall
from pbem.schedule import parse_zone
from pbem.store.tables import Held, Seat

FORMATS = {"all": "all", "both": "all", "html": "html", "text": "text", "plain": "text", "json": "json"}


def address(call: SeatCall) -> None:
    table, seat = call.table, call.seat
    new = seats.checked_address(table, call.command.arguments[0])
    if not rate_limits.may_write_to_stranger(call.work, new):
        raise PbemError("That address has had too much mail from here. Try again in a day.")
    held = hold(call.work, "address", new, {"seat_id": seat.id, "salt": seat.salt})
    tell_address(table, new, "confirm_address", held=held, name=seat.name)
    call.receipt.done("address_asked", address=new)


def move(work: Work, receipt: Receipt, held: Held) -> None:
    """The new address has confirmed."""
    seat = work.get(Seat, held.request["seat_id"])
    if seat is None or seat.salt != held.request["salt"]:
        raise PbemError("The seat has changed hands or address since this was asked.")
    seats.change_address(GameTable.of(work, seat.game_id), seat, held.address, new_password=False)
    held.done = True
    receipt.done("address_set", name=seat.name)


def password(call: SeatCall) -> None:
    """Its argument is already the hash."""
    seats.choose_password(call.table, call.seat, call.command.arguments[0])
    call.receipt.done("password_set")


def timezone(call: SeatCall) -> None:
    call.seat.timezone = parse_zone(call.command.arguments[0])
    call.receipt.done("timezone_set", zone=call.seat.timezone)


def report_format(call: SeatCall) -> None:
    if call.command.arguments[0].lower() not in FORMATS:
        raise PbemError("Choose ALL, HTML, TEXT or JSON.")
    call.seat.format = FORMATS[call.command.arguments[0].lower()]
    call.receipt.done("format_set", format=call.seat.format)
