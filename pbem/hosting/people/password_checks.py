"""Checking a seat's password, and slowing those who guess at it."""

from typing import NamedTuple

from pbem import addresses, passwords
from pbem.hosting import gm_seats
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.sending import rate_limits
from pbem.hosting.sending.outbox import tell
from pbem.hosting.service import Work
from pbem.store.schema import Seat

FAILURES_BEFORE_NOTICE = 3
FAILURES_FROM_ONE_ADDRESS = 5
FAILURES_ON_ONE_SEAT = 10


class Attempt(NamedTuple):
    accepted: bool
    slowed: bool  # there have been too many failures


def _keys(seat: Seat, sender: str) -> tuple[str, str]:
    return f"failures {seat.id} {addresses.mailbox_of(sender)}", f"failures {seat.id}"


def failures(work: Work, seat: Seat) -> int:
    return rate_limits.so_far(work, _keys(seat, "")[1])


def is_slowed(hosted: HostedGame, seat: Seat, sender: str) -> bool:
    work, (by_sender, by_anyone) = hosted.work, _keys(seat, sender)
    has_tried = not hosted.is_owner(seat, sender) and rate_limits.so_far(work, by_sender) >= FAILURES_FROM_ONE_ADDRESS
    return has_tried or rate_limits.so_far(work, by_anyone) >= FAILURES_ON_ONE_SEAT


def attempt(hosted: HostedGame, seat: Seat, password: str, sender: str, has_token: bool = False) -> Attempt:
    """It is slow, and only reads. One that fails must be counted before the seat's next is tried."""
    slowed = not (has_token and hosted.is_owner(seat, sender)) and is_slowed(hosted, seat, sender)
    # An issued password cannot be guessed and a reply's token cannot be forged, so neither is ever turned away:
    # a guesser, who can forge any From and may share the owner's proxy, slows only guessing.
    unguessable = passwords.looks_issued(password) and not seat.password_chosen
    accepted = (unguessable or not slowed) and passwords.password_matches(password, seat.password_hash)
    return Attempt(accepted, slowed and not accepted)


def attempt_as_gm(hosted: HostedGame, password: str, sender: str, ticket_seat: Seat | None) -> tuple[Seat, Attempt]:
    """Any GM's password will do. The seat is that of the GM who wrote, if one did, and else the password's."""
    seats = gm_seats.seats_of(hosted) or [hosted.seat(GM, gm=True)]
    own = next((seat for seat in seats if hosted.is_owner(seat, sender)), None)
    tried = [(seat, attempt(hosted, seat, password, sender, seat is ticket_seat)) for seat in seats]
    seat, result = max(tried, key=lambda pair: pair[1].accepted)
    return own if own and result.accepted else seat, result


def count_failure(hosted: HostedGame, seat: Seat, sender: str) -> None:
    work, (by_sender, by_anyone) = hosted.work, _keys(seat, sender)
    rate_limits.count(work, by_sender)
    failed = rate_limits.count(work, by_anyone)
    is_news = failed >= FAILURES_BEFORE_NOTICE and not hosted.is_owner(seat, sender)
    if is_news and rate_limits.count(work, f"warned {seat.id}", rate_limits.DAY) == 1:
        hosted.log(f"{failed} sign-ons to {seat.name} failed within an hour.")
        tell(hosted, seat, "failed_sign_ons", count=failed)
