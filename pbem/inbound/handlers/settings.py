"""The SET commands."""

from typing import Any

from pbem.errors import PbemError
from pbem.hosting.club import seats
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people import players
from pbem.hosting.people.held_requests import hold
from pbem.hosting.sending import rate_limits
from pbem.hosting.sending.outbox import tell_address
from pbem.hosting.service import Work
from pbem.inbound.handlers.calls import SeatCall, say_where
from pbem.schedule import parse_zone
from pbem.store.schema import Held, Player, Seat

FORMATS = {"all": "all", "both": "all", "html": "html", "text": "text", "plain": "text", "json": "json"}


def _ask_at(call: SeatCall, typed: str, kind: str, request: dict[str, Any]) -> None:
    new = seats.checked_address(call.hosted, typed)
    if not rate_limits.may_write_to_stranger(call.work, new):
        raise PbemError("That address has had too much mail from here. Try again in a day.")
    held = hold(call.work, kind, new, {"seat_id": call.seat.id, "salt": call.seat.salt} | request)
    tell_address(call.hosted, new, f"confirm_{kind}", held=held, name=call.seat.name)
    call.receipt.done(f"{kind}_asked", address=new)


def address(call: SeatCall) -> None:
    typed, named = (*call.command.arguments, "")[:2]
    _ask_at(call, typed, "address", {"seats": [[seat.id, seat.salt] for _, seat in call.seats(named)]})


def alias(call: SeatCall) -> None:
    _ask_at(call, call.command.arguments[0], "alias", {})


def move(work: Work, receipt: Receipt, held: Held) -> None:
    """The new address has confirmed a move, or that it is an alias."""
    seat = work.get(Seat, held.request["seat_id"])
    if seat is None or seat.salt != held.request["salt"]:
        raise PbemError("The seat has changed hands or address since this was asked.")
    held.done = True
    if held.kind == "alias":
        players.alias(work, work.session.get_one(Player, seat.player_id), held.address)
        receipt.done("alias_set")
        return
    for seat_id, salt in held.request.get("seats", [[seat.id, seat.salt]]):
        if (moved := work.get(Seat, seat_id)) and moved.salt == salt:
            seats.change_address(HostedGame.of(work, moved.game_id), moved, held.address, new_password=False)
    receipt.done("address_set", name=seat.name)


def password(call: SeatCall) -> None:
    """Its argument is already the hash."""
    covered = call.seats()
    for hosted, seat in covered:
        seats.choose_password(hosted, seat, call.command.arguments[0])
    call.receipt.done("password_set")
    say_where(call, [hosted.game.name for hosted, _ in covered])


def _prefer(call: SeatCall, setting: str, value: str) -> None:
    """With no game named it is the person's own, and holds in later games too."""
    named = "".join(call.command.arguments[1:])
    covered = call.seats(named)
    player = (
        call.work.get(Player, call.seat.player_id) if call.seat.player_id and not (named or call.signed_on) else None
    )
    for holder in filter(None, [player, *(seat for _, seat in covered)]):
        setattr(holder, setting, value)
    say_where(call, [hosted.game.name for hosted, _ in covered])


def timezone(call: SeatCall) -> None:
    zone = parse_zone(call.command.arguments[0])
    _prefer(call, "timezone", zone)
    call.receipt.done("timezone_set", zone=zone)


def report_format(call: SeatCall) -> None:
    chosen = FORMATS.get(call.command.arguments[0].lower())
    if chosen is None:
        raise PbemError("Choose ALL, HTML, TEXT or JSON.")
    _prefer(call, "format", chosen)
    call.receipt.done("format_set", format=chosen)
