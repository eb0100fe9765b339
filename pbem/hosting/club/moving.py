"""A player's new address, or a further one. Each is confirmed from that address, and the old one is told."""

from typing import Any

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.club import credentials, handover, seats
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import held_requests, players
from pbem.hosting.people.access import Asker
from pbem.hosting.people.held_requests import ADDRESS, ALIAS
from pbem.hosting.sending import allowance, rate_limits
from pbem.hosting.sending.outbox import tell_address, tell_person
from pbem.hosting.service import Work
from pbem.store.schema import Held, Player, Seat
from pbem.trust import Need

ASKED_A_DAY = 10


def change_address(hosted: HostedGame, seat: Seat, typed: str, as_the_person: bool = True, by_gm: bool = True) -> None:
    """The same player, elsewhere. When the GM does it the password is new, as the old may have gone astray."""
    if seat.address is None:
        raise PbemError(f"{seat.name} has no player.", "Give it one with `pbem seat replace`.")
    old, address = seat.address, seats.checked_address(hosted.work, typed)
    handover.cut_off(hosted, seat)
    seat.address = address
    players.move(hosted, seat, old, as_the_person)
    hosted.log(f"{seat.name} moved from {old} to {address}.")
    if old != address:
        tell_address(hosted, old, "address_changed", name=seat.name)
    if not hosted.game.step_id:
        seats.greet(hosted, seat)
        return
    if by_gm:
        credentials.welcome(hosted, seat)
    handover.send_latest_report(hosted, seat)


def _ask_at(asker: Asker, typed: str, kind: str, request: dict[str, Any]) -> str:
    work, new = asker.work, seats.checked_address(asker.work, typed)
    player = players.ensure(work, asker.address)
    if rate_limits.count(work, f"addresses {player.id}", rate_limits.DAY) > ASKED_A_DAY or not allowance.may_write_to(
        work, new
    ):
        raise PbemError("You, or that address, have had too many such requests. Try again in a day.")
    salts = {"seat_id": asker.seat.id, "salt": asker.seat.salt} if asker.seat else {}
    held = held_requests.hold(work, kind, new, request | salts | {"player_id": player.id, "from": asker.address})
    name = asker.seat.name if asker.seat else player.name or "your games"
    tell_person(work, new, f"confirm_{kind}", held=held, name=name)
    return new


def ask_to_move(asker: Asker, typed: str, game: str = "") -> str:
    """With a seat's password it moves that seat, and the new address learns nothing else of its player's."""
    moved = [[seat.id, seat.salt] for _, seat in asker.places(Need.SEAT_KEYS, game)]
    as_the_person = asker.speaks_for_the_person
    return _ask_at(asker, typed, ADDRESS, {"seats": moved, "person": as_the_person, "all": as_the_person and not game})


def ask_for_alias(asker: Asker, typed: str) -> str:
    asker.require(Need.PERSON_KEYS)
    return _ask_at(asker, typed, ALIAS, {})


def add_alias(work: Work, player: Player, address: str) -> None:
    told, other = players.main_address(work, player.id), players.find(work, address)
    players.alias(work, player, address)
    if other is not player:
        tell_person(work, told, "alias_added", address=address)


def remove_alias(asker: Asker, typed: str) -> None:
    work, player, address = asker.work, asker.player(Need.PERSON_KEYS), addresses.checked(typed)
    if players.find(work, address) is not player or addresses.key_of(address) == addresses.key_of(asker.address):
        raise PbemError("You can remove any address of yours but the one that you are using.")
    _move_all(work, player, address, asker.address)


def _move_all(work: Work, player: Player, old: str, new: str) -> None:
    for hosted, seat in players.seats_held(work, player.id):
        if addresses.key_of(seat.address or "") == addresses.key_of(old):
            change_address(hosted, seat, new, by_gm=False)
    if players.find(work, old) is player:
        players.replace_address(work, player, old, new)
        tell_person(work, old, "address_removed")


def confirm(work: Work, held: Held) -> Seat | None:
    """The new address has answered. Gives the seat for which it was asked, if there was one."""
    request = held.request
    seat = work.get(Seat, request["seat_id"]) if "seat_id" in request else None
    player = work.get(Player, seat.player_id or 0) if seat else players.find(work, request.get("from", ""))
    if (
        player is None
        or request.get("salt") != (seat and seat.salt)
        or request.get("player_id", player.id) != player.id
    ):
        raise PbemError("The seat has changed hands or credentials since this was asked. Ask again.")
    held.done, as_the_person = True, request.get("person", False)
    if held.kind == ALIAS:
        add_alias(work, player, held.address)
        return seat
    if as_the_person:  # both mailboxes have answered, so they are one person's
        players.alias(work, player, held.address)
    asked = [
        (work.get(Seat, number), salt) for number, salt in request.get("seats", [[seat.id, seat.salt]] if seat else [])
    ]
    for moved in [moved for moved, salt in asked if moved and moved.salt == salt]:
        change_address(HostedGame.of(work, moved.game_id), moved, held.address, as_the_person, by_gm=False)
    is_unused = all(other.address != request.get("from") for _, other in players.seats_held(work, player.id))
    if request.get("all") and is_unused and request["from"] != held.address:
        _move_all(work, player, request["from"], held.address)
    return seat
