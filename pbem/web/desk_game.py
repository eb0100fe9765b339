"""One game at the desk, and the press that was sent to its GM."""

from contextlib import suppress
from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from pbem.errors import PbemError
from pbem.hosting.club import admission, games, seats
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.operations import desk
from pbem.hosting.sending import conversations
from pbem.hosting.service import Work
from pbem.hosting.turns import rollback
from pbem.publishing.game_pages import ending_of
from pbem.schedule import spell_roughly, zone_names
from pbem.store.schema import Seat
from pbem.web import press, seat_frame
from pbem.web.access import GM_ONLY, Number
from pbem.web.desk_actions import ACTIONS
from pbem.web.host import TheHost
from pbem.web.visit import Done, Member, Visit, address_of, stamp_of

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])


def _load(name: str, work: Work) -> tuple[HostedGame, Seat]:
    try:
        hosted = HostedGame.named(work, name)
    except PbemError as error:
        raise HTTPException(404, error.message) from None
    return hosted, hosted.seat(GM, gm=True)


def _stamp(hosted: HostedGame, own: Seat) -> str:
    return stamp_of(hosted.game.revision, conversations.latest_id(hosted.work, [own.id]))


def _frame(hosted: HostedGame, own: Seat) -> dict[str, Any]:
    game = hosted.game
    return {
        "game": game,
        "ruleset": hosted.ruleset,
        "rulebook": f"/rules-{game.ruleset}.html",
        "path": f"/gm/{game.name}",
        "pulse": f"/gm/{game.name}/pulse",
        "stamp": _stamp(hosted, own),
        "keeps": f"desk/{game.id}",
        "unread": conversations.unread(hosted.work, own),
    }


def _page(visit: Visit, name: str, ran: int | None = None, **more: Any) -> Response:
    """`ran` is the turn that the GM has just asked to run, so that the page offers no other."""
    with visit.host.service.read() as work:
        hosted, own = _load(name, work)
        game, last = hosted.game, None
        with suppress(PbemError):  # there is none to roll back
            last = rollback.last_turn(hosted)
        names = _frame(hosted, own) | {
            "pace": hosted.pace,
            "deadline": game.closes_at and hosted.spell(game.closes_at, None),
            "runs_early": hosted.early_run_for(None),
            "resumes": game.resume_at and hosted.spell(game.resume_at, None),
            "left": seat_frame.time_left(hosted),
            "ending": ending_of(hosted),
            "seats": desk.rows_of(work, [game], visit.viewer.address)[0].seats,
            "levels": {seat.name: seat.bot_level for seat in hosted.players},
            "has_room": seats.has_room(hosted),
            "free": seats.open_names(hosted),
            "free_names": hosted.seating.free_names,
            "lacking": games.lacking(hosted),
            "invited": admission.invited(hosted),
            "observers": [seat.address for seat in hosted.audience if seat.role == "observer"],
            "last": last,
            "ran": ran,
            "zones": zone_names(),
        }
        return visit.page("desk_game", address_of(f"/gm/{game.name}", ran=ran), **names | more)


def _press_page(visit: Visit, name: str, to: str | None, before: int | None = None, **more: Any) -> Response:
    names = press.conversation(visit, partial(_load, name), to, before)
    with visit.host.service.read() as work:
        names |= _frame(*_load(name, work)) | {"people": dict.fromkeys(names["people"], "")}
        return visit.page(
            "desk_press", address_of(f"{names['path']}/press", to=names["partner"], before=before), **names | more
        )


@router.get("/{game}")
def show(visit: Member, game: str, ran: Number | None = None) -> Response:
    return _page(visit, game, ran)


@router.get("/{game}/press")
def show_press(visit: Member, game: str, to: str | None = None, before: Number | None = None) -> Response:
    return _press_page(visit, game, to, before)


@router.get("/{game}/pulse")
def pulse(host: TheHost, game: str) -> dict[str, str]:
    with host.service.read() as work:
        hosted, own = _load(game, work)
        left = seat_frame.time_left(hosted)
        return {"stamp": _stamp(hosted, own), "left": spell_roughly(left) if left else ""}


@router.post("/{game}/{verb}")
def act(visit: Member, game: str, verb: str) -> Response:
    if verb not in ACTIONS:
        raise HTTPException(404, f"The desk can {', '.join(ACTIONS)}.")
    with visit.host.service.read() as work:
        back = f"/gm/{_load(game, work)[0].game.name}"
    back = address_of(f"{back}/press", to=visit["to"]) if visit["to"] else back

    def do(work: Work) -> Done:
        (hosted, _), mail = _load(game, work), desk.last_mail(work)
        facts = ACTIONS[verb](hosted, visit) or {}
        location = {"delete": "/gm/", "run": address_of(back, ran=hosted.game.turn)}.get(verb, back)
        return Done(
            location,
            "at_the_desk",
            {"verb": verb, "game": hosted.game, "told": desk.told_since(work, mail), "it": facts},
        )

    return visit.act(
        do, partial(_press_page, visit, game, visit["to"]) if visit["to"] else partial(_page, visit, game), back
    )
