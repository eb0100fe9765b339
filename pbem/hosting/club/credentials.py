"""Issuing and withdrawing passwords, reply tokens and sessions. The address that had them is always told."""

from typing import Any

from sqlmodel import col, delete, select, update

from engine.dice import commitment
from pbem import addresses, passwords
from pbem.errors import PbemError
from pbem.hosting import gm_seats, house_rules
from pbem.hosting.hosted_game import HostedGame, new_salt
from pbem.hosting.people import players
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.sending.outbox import PASSWORD_PLACE, tell, tell_person
from pbem.hosting.service import Work
from pbem.hosting.turns import sheets
from pbem.store.schema import Held, Login, Seat
from pbem.trust import Need


def _issue_password(hosted: HostedGame, seat: Seat, notice: str) -> str:
    password = passwords.new_password()
    seat.password_hash = passwords.hash_password(password, hosted.work.service.password_cost)
    seat.password_chosen = False
    if seat.role == "gm":
        seat.gm_address = hosted.address(seat) or ""
    seed_hash = commitment(hosted.seed)
    facts: dict[str, Any] = {"role": seat.role, "address": hosted.work.config.service.address, "seed_hash": seed_hash}
    facts |= {"password": PASSWORD_PLACE, "sheet": sheets.lines_in_force(hosted, seat)}
    differences = house_rules.differences(hosted) if notice == "welcome" else []
    below = [("house_rules", {"differences": differences})] if differences else []
    if mail := tell(hosted, seat, notice, kind="welcome", below=below, **facts):
        mail.password = password
    return password


def welcome(hosted: HostedGame, seat: Seat) -> None:
    if seat.address:
        _issue_password(hosted, seat, "welcome")


def new_password(hosted: HostedGame, seat: Seat) -> str:
    if hosted.address(seat) is None:
        raise PbemError(f"{seat.name} has no player.", "Give it one with `pbem seat replace`.")
    hosted.log(f"{seat.name} was issued a new password.")
    seat.salt = new_salt()
    return _issue_password(hosted, seat, "new_password")


def new_gm_passwords(hosted: HostedGame, only: str | None = None) -> dict[str, str]:
    """Each GM's own, by address."""
    chosen = [seat for seat in gm_seats.seats_of(hosted) if only in (None, hosted.address(seat))]
    if not chosen:
        raise PbemError(f"{only} is not one of the GMs; name a seat, GM, or an address from gm under [service].")
    return {hosted.address(seat) or "": new_password(hosted, seat) for seat in chosen}


def choose_password(asker: Asker, password_hash: str) -> list[Place]:
    """For each seat that the asker speaks for. Replies to their earlier mail stop working."""
    covered = asker.places(Need.SEAT_KEYS)
    if not covered:
        raise PbemError("You hold no seat that takes a password from here.")
    for hosted, seat in covered:
        seat.password_hash, seat.password_chosen, seat.salt = password_hash, True, new_salt()
        hosted.log(f"{seat.name} chose a new password.")
        tell(hosted, seat, "password_chosen")
    return covered


def sign_out_everywhere(asker: Asker) -> None:
    asker.require(Need.PERSON_KEYS)
    sign_out(asker.work, asker.address)


def sign_out(work: Work, typed: str) -> None:
    """Withdraws a person's sessions, sign-in links, reply tokens and held requests. Their passwords stand."""
    address = addresses.checked(typed)
    player = players.find(work, address) if address in work.config.service.gms else players.named(work, address)
    theirs = players.addresses_of(work, player.id) if player else [address]
    work.session.exec(delete(Login).where(col(Login.address).in_(theirs)))
    work.session.exec(update(Held).where(col(Held.address).in_(theirs)).values(done=True))
    told = {theirs[0]}
    is_theirs = (col(Seat.player_id) == (player.id if player else 0)) | (col(Seat.role) == "gm")
    for seat in work.session.exec(select(Seat).where(is_theirs)).all():
        if (own := HostedGame.of(work, seat.game_id).address(seat)) and (seat.role != "gm" or own in theirs):
            seat.salt = new_salt()
            told.add(own)
    for own in sorted(told):
        tell_person(work, own, "signed_out")
