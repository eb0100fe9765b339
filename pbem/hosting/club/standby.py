"""The list of people who would take a vacated seat. Each such seat is offered to them in turn."""

from datetime import timedelta

from sqlmodel import col, delete, select, update

from pbem.hosting.club import admission
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import held_requests, players
from pbem.hosting.people.access import Asker
from pbem.hosting.sending.outbox import tell_address
from pbem.hosting.service import Work
from pbem.hosting.statuses import STARTED
from pbem.rulesets import load_ruleset
from pbem.store.schema import Seat, Standby
from pbem.trust import Need

TO_ANSWER = timedelta(days=1)  # after which the next on the list is asked too


def join(asker: Asker, typed: str = "") -> None:
    """For one ruleset, or for any."""
    work, ruleset = asker.work, typed and load_ruleset(typed).name
    player = asker.player(Need.ENROL)
    if ruleset not in rulesets_of(work, player.id):
        work.add(Standby(player_id=player.id, ruleset=ruleset))
    unoffered = update(Seat).where(col(Seat.for_takeover), col(Seat.offer_at).is_(None))
    work.session.exec(unoffered.values(offer_at=work.now))


def rulesets_of(work: Work, player_id: int) -> list[str]:
    return list(work.session.exec(select(Standby.ruleset).where(Standby.player_id == player_id)))


def leave(work: Work, player_id: int) -> bool:
    """Says whether they were on the list."""
    return bool(work.session.exec(delete(Standby).where(col(Standby.player_id) == player_id)).rowcount)


def offer_to_the_next(hosted: HostedGame, seat: Seat) -> None:
    work, game = hosted.work, hosted.game
    seat.offer_at = None
    if not seat.for_takeover or game.status not in STARTED or game.private or game.practice:
        return
    willing = select(Standby.player_id).where(col(Standby.ruleset).in_(("", game.ruleset))).order_by(col(Standby.id))
    for player_id in work.session.exec(willing).all():
        address = players.main_address(work, player_id)
        if (
            player_id in seat.offered_to
            or players.has_sat_in(hosted, player_id)
            or admission.too_unreliable(hosted, player_id)
        ):
            continue
        seat.offered_to, seat.offer_at = [*seat.offered_to, player_id], work.now + TO_ANSWER
        request = {"verb": "TAKEOVER", "arguments": [game.name, seat.name]}
        tell_address(
            hosted,
            address,
            "seat_offered",
            held=held_requests.hold(work, held_requests.ENROL, address, request),
            name=seat.name,
        )
        hosted.log(f"{seat.name} was offered to {address}.")
        return
