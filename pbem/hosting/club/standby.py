"""The list of people who would take a vacated seat. Each such seat is offered to them in turn."""

from datetime import timedelta

from sqlmodel import col, delete, select, update

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people.held_requests import hold
from pbem.hosting.sending.outbox import tell_address
from pbem.hosting.service import Work
from pbem.hosting.statuses import STARTED
from pbem.store.schema import Seat, Standby

TO_ANSWER = timedelta(days=1)  # after which the next on the list is asked too


def join(work: Work, address: str, ruleset: str) -> None:
    if not work.session.exec(select(Standby).where(Standby.address == address, Standby.ruleset == ruleset)).first():
        work.add(Standby(address=address, ruleset=ruleset))
    unoffered = update(Seat).where(col(Seat.for_takeover), col(Seat.offer_at).is_(None))
    work.session.exec(unoffered.values(offer_at=work.now))


def leave(work: Work, address: str) -> bool:
    """Says whether the address was on the list."""
    return bool(work.session.exec(delete(Standby).where(col(Standby.address) == address)).rowcount)


def offer_to_the_next(hosted: HostedGame, seat: Seat) -> None:
    work, game = hosted.work, hosted.game
    seat.offer_at = None
    if not seat.for_takeover or game.status not in STARTED or game.private or game.practice:
        return
    willing = select(Standby.address).where(col(Standby.ruleset).in_(("", game.ruleset))).order_by(col(Standby.id))
    for address in work.session.exec(willing).all():
        if address not in seat.offered_to and not any(hosted.is_owner(other, address) for other in hosted.players):
            seat.offered_to, seat.offer_at = [*seat.offered_to, address], work.now + TO_ANSWER
            held = hold(work, "enrol", address, {"verb": "TAKEOVER", "arguments": [game.name, seat.name]})
            tell_address(hosted, address, "seat_offered", held=held, name=seat.name)
            hosted.log(f"{seat.name} was offered to {address}.")
            return
