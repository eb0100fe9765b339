"""A person's games, with those that want something of them first."""

from typing import Any

from fastapi import APIRouter, Response

from pbem.hosting.club import directory
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.hosting.turns import story
from pbem.publishing.game_pages import ending_of
from pbem.store.schema import Seat
from pbem.web import seat_frame
from pbem.web.access import Number
from pbem.web.signin import MY_GAMES
from pbem.web.visit import Member, Visit, address_of, stamp_of

router = APIRouter(prefix="/play")
ENDED_ON_A_PAGE = 6


def _held(work: Work, address: str) -> list[tuple[HostedGame, Seat]]:
    player = players.find(work, address)
    return [held for held in players.seats_held(work, player.id if player else None) if address not in held[1].barred]


def _stamp(held: list[tuple[HostedGame, Seat]]) -> str:
    return stamp_of([seat_frame.stamp(hosted, seat) for hosted, seat in held])


def _card(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    is_story = hosted.pace.is_story and hosted.game.step_id
    return seat_frame.heading(hosted, seat) | {
        "ruleset": hosted.game.ruleset,
        "ending": ending_of(hosted),
        "is_holding": hosted.game.early is not None and (seat.sheet_faulty or bool(seat.guesses)),
        "has_faults": seat.sheet_faulty or bool(seat.guesses),
        "new_posts": story.unread(hosted, seat) if is_story else 0,
    }


def page(visit: Visit, start: int = 0, **more: Any) -> Response:
    with visit.host.service.read() as work:
        player, held = players.find(work, visit.viewer.address), _held(work, visit.viewer.address)
        player_id = player.id if player else 0
        ended = directory.seats_ended(work, player_id, start, ENDED_ON_A_PAGE + 1)
        cards = sorted(
            (_card(*one) for one in held),
            key=lambda card: (card["mine"]["orders"] in (None, "in"), card["left"] is None, card["left"]),
        )
        names = {
            "player": player,
            "has_applied": bool(player and player.applied_at),
            "games": cards,
            "ended": [_card(*one) for one in ended[:ENDED_ON_A_PAGE]],
            "older": ended[ENDED_ON_A_PAGE:] and start + ENDED_ON_A_PAGE,
            "invitations": directory.invitations(work, player_id),
            "observed": [hosted for hosted, _ in players.seats_held(work, player_id, role="observer")],
            "practice": work.config.service.practice,
            "pulse": "/play/pulse",
            "stamp": _stamp(held),
        }
        return visit.page("games", address_of(MY_GAMES, start=start or None), **names | more)


@router.get("/")
def show(visit: Member, start: Number = 0) -> Response:
    return page(visit, start)


@router.get("/pulse")
def pulse(visit: Member) -> dict[str, str]:
    with visit.host.service.read() as work:
        return {"stamp": _stamp(_held(work, visit.viewer.address))}
