"""A player's say in one game besides orders: waiting, a draw, notes, an absence, the password, and leaving."""

from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Response

from pbem.hosting.club import playing, seats
from pbem.hosting.people import preferences, web_sessions
from pbem.hosting.sending.press import ANONYMOUS
from pbem.hosting.service import Work
from pbem.web import account, seat_frame
from pbem.web.access import MySeat, Seated, SignedIn
from pbem.web.signin import MY_GAMES
from pbem.web.visit import Done, Member, Visit

router = APIRouter(prefix="/play/{game}/{seat}")


def _page(visit: Visit, seated: Seated, **more: Any) -> Response:
    with visit.host.service.read() as work:
        hosted, seat = seated.load(work)
        names = seat_frame.frame(hosted, seat) | more
        names |= {
            "game": hosted.game,
            "seat": seat,
            "ruleset": hosted.ruleset,
            "seats": [(other, hosted.player_name(other)) for other in hosted.players],
            "wanted": seats.players_wanted(hosted),
            "mutable": [*(other.name for other in hosted.players if other is not seat), ANONYMOUS],
            "absences": account.absences_of(
                work, seat.player_id, seat.timezone or hosted.game.timezone, hosted.game.id
            ),
        }
        return visit.page("settings", f"{seated.path}/settings", **names)


@router.get("/settings")
def show(seated: MySeat, visit: Member) -> Response:
    return _page(visit, seated)


@router.post("/settings/{verb}")
def act(seated: MySeat, visit: Member, cookie: SignedIn, verb: str) -> Response:
    here, on = f"{seated.path}/settings", visit["on"] == "yes"

    def do(password_hash: str, work: Work) -> Done:
        asker, (hosted, seat) = seated.asker(work), seated.load(work)
        game = hosted.game
        match verb:
            case "wait":
                playing.wait(asker, on)
                return Done(here, "waiting", {"on": on})
            case "draw":
                if on:
                    visit.ask("drawing", game=game.name)
                playing.vote_draw(asker, on)
                return Done(here, "voted", {"on": on, "has_ended": game.status == "ended"})
            case "note":
                return Done(here, "noted", {"text": preferences.set_note(asker, visit["text"])})
            case "mute":
                return Done(here, "muted", {"name": preferences.mute(asker, visit["name"], on), "on": on})
            case "absence" | "back":
                return account.change_absence(visit, asker, here, game.name, is_booking=verb == "absence")
            case "password":
                done = account.choose_password(asker, password_hash, here)
                if login := web_sessions.find(work, cookie):
                    web_sessions.unlock(seat, login)
                return done
            case "stop":
                return Done(here, "stopped", {"games": playing.stop(asker).games})
            case "resign":
                visit.ask("resigning", game=game.name, is_practice=game.practice, has_bot=hosted.ruleset.has_bot)
                name, is_practice = game.name, game.practice
                playing.resign(asker)
                return Done(MY_GAMES, "resigned", {"game": name, "is_practice": is_practice})
        raise HTTPException(404, "There is no such action.")

    return visit.attempt(
        lambda: visit.commit(partial(do, account.hashed(visit, verb))), partial(_page, visit, seated), here
    )
