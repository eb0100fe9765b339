"""The table of a game that has not started."""

from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from pbem.hosting.club import forming, seats
from pbem.hosting.service import Work
from pbem.web import seat_frame
from pbem.web.access import MySeat, Seated
from pbem.web.signin import MY_GAMES
from pbem.web.visit import Done, Member, Visit

router = APIRouter(prefix="/play/{game}/{seat}")


def page(visit: Visit, seated: Seated, /, before: int | None = None, **more: Any) -> Response:
    with visit.host.service.read() as work:
        hosted, seat = seated.load(work)
        game, due = hosted.game, hosted.game.lobby_due_at
        names = seat_frame.frame(hosted, seat) | seats.waiting_room(hosted, seat) | more
        names |= {
            "game": game,
            "ruleset": hosted.ruleset,
            "seats": [(other, hosted.player_name(other)) for other in hosted.players],
            "due": due and hosted.spell(due.replace(second=0), seat),
            "starts_when_due": due and due < game.created_at + forming.LAPSES_AFTER,
            "link": visit.host.config.url + (f"/play/join?game={game.name}" if game.private else f"/{game.name}/"),
        }
        return visit.page("waiting_room", seated.path, **names)


@router.post("/lobby/{verb}")
def act(seated: MySeat, visit: Member, verb: str) -> Response:
    def do(work: Work) -> Done:
        asker, (hosted, _) = seated.asker(work), seated.load(work)
        hosted.require("forming")  # or `forming` would look for another lobby of theirs
        match verb:
            case "invite":
                forming.invite(asker, visit["address"])
                return Done(seated.path, "invited", {"address": visit["address"]})
            case "start":
                forming.start(asker)
                return Done(seated.path, "started")
            case "leave":
                return Done(MY_GAMES, "left", {"game": forming.leave(asker)})
            case "cancel":
                visit.ask("calling_off", game=hosted.game.name)
                return Done(MY_GAMES, "called_off", {"game": forming.cancel(asker)})
        raise HTTPException(404, "There is no such action.")

    return visit.act(do, partial(page, visit, seated), seated.path)
