"""One game at the desk: its state, its seats, its log, and the press that was sent to its GM."""

from contextlib import suppress
from functools import partial
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Response

from engine.ruleset import STEADY
from pbem.errors import PbemError
from pbem.hosting.club import admission, games, seats, settings
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.operations import desk
from pbem.hosting.sending import conversations
from pbem.hosting.sending.conversations import ALL
from pbem.hosting.sending.press import announce, send
from pbem.hosting.service import Work
from pbem.hosting.turns import rollback
from pbem.publishing.game_pages import ending_of
from pbem.schedule import zone_names
from pbem.store.schema import Seat
from pbem.web import press
from pbem.web.access import GM_ONLY, Number
from pbem.web.desk import frame
from pbem.web.desk.actions import ACTIONS
from pbem.web.host import TheHost
from pbem.web.visit import Done, Member, Visit, address_of

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])
ENTRIES_ON_A_PAGE = 50


def _page(visit: Visit, name: str, ran: int | None = None, **more: Any) -> Response:
    """`ran` is the turn that the GM has just asked to run, so that the page offers no other."""
    with visit.host.service.read() as work:
        hosted = frame.load(work, name)
        game, last = hosted.game, None
        with suppress(PbemError):  # there is none to roll back
            last = rollback.last_turn(hosted)
        names = frame.names(hosted) | {
            "pace": hosted.pace,
            "deadline": game.closes_at and hosted.spell(game.closes_at, None),
            "runs_early": hosted.early_run_for(None),
            "resumes": game.resume_at and hosted.spell(game.resume_at, None),
            "ending": ending_of(hosted),
            "seats": desk.rows_of(work, [game], visit.viewer.address)[0].seats,
            "has_room": seats.has_room(hosted),
            "wanted": seats.players_wanted(hosted),
            "free": seats.open_names(hosted),
            "free_names": hosted.seating.free_names,
            "lacking": games.lacking(hosted),
            "invited": admission.invited(hosted),
            "observers": [seat.address for seat in hosted.audience if seat.role == "observer"],
            "settings": settings.as_typed(game, hosted.ruleset),
            "last": last,
            "ran": ran,
            "zones": zone_names(),
        }
        return visit.page("desk_game", address_of(f"/gm/{game.name}", ran=ran), **names | more)


def _seat_page(visit: Visit, name: str, seat: str, **more: Any) -> Response:
    with visit.host.service.read() as work:
        hosted = frame.load(work, name)
        rows = {row.name: row for row in desk.rows_of(work, [hosted.game], visit.viewer.address)[0].seats}
        if seat not in rows:
            raise HTTPException(404, f"{hosted.game.name} has no such seat.")
        names = frame.names(hosted, is_live=False) | {"seat": rows[seat]}
        names["level"] = hosted.seat(seat).bot_level or STEADY
        return visit.page("desk_seat", address_of(f"{names['path']}/seat", name=seat), **names | more)


def _press_page(visit: Visit, name: str, to: str | None, before: int | None = None, **more: Any) -> Response:
    def load(work: Work) -> tuple[HostedGame, Seat]:
        hosted = frame.load(work, name)
        return hosted, hosted.seat(GM, gm=True)

    with visit.host.service.read() as work:
        hosted = frame.load(work, name)
        stamp = frame.stamp(hosted)  # first, so that nothing can come between unnoticed
        to = to or desk.last_writer(hosted)
    names = press.conversation(visit, load, to, before)
    with visit.host.service.read() as work:
        names |= frame.names(frame.load(work, name)) | {"stamp": stamp}
        names |= {"press_path": f"{names['path']}/press", "keeps": f"desk/{names['game'].id}"}
        here = address_of(names["press_path"], to=names["partner"], before=before)
        return visit.page("desk_press", here, **names | more)


@router.get("/{game}")
def show(visit: Member, game: str, ran: Number | None = None) -> Response:
    return _page(visit, game, ran)


@router.get("/{game}/seat")
def show_seat(visit: Member, game: str, name: str = "") -> Response:
    return _seat_page(visit, game, name)


@router.get("/{game}/press")
def show_press(visit: Member, game: str, to: str | None = None, before: Number | None = None) -> Response:
    return _press_page(visit, game, to, before)


@router.post("/{game}/press")
def answer(visit: Member, game: str, to: str = ALL) -> Response:
    back = address_of(f"/gm/{quote(game)}/press", to=to)

    def do(work: Work) -> Done:
        hosted, text = frame.load(work, game), visit.form.get("text", "")
        if visit["verb"] == "read":
            conversations.mark_read(work, hosted.seat(GM, gm=True), to, 0, visit.number("last") or 0)
        elif to == ALL:
            announce(hosted, text)
        else:
            send(hosted, hosted.seat(GM, gm=True), [hosted.seat(to)], text)
        return Done(back)

    return visit.act(do, partial(_press_page, visit, game, to), back)


@router.get("/{game}/log")
def show_log(visit: Member, game: str, start: Number = 0, asked: str = "") -> Response:
    with visit.host.service.read() as work:
        hosted = frame.load(work, game)
        found, here = desk.log(hosted, start, ENTRIES_ON_A_PAGE + 1), f"/gm/{hosted.game.name}/log"
        entries = [(hosted.spell(entry.at.replace(second=0), None), entry.text) for entry in found]
        names = frame.names(hosted, is_live=False) | {
            "entries": entries[:ENTRIES_ON_A_PAGE]
            if asked or not desk.plays_in(hosted, visit.viewer.address)
            else None,
            "older": entries[ENTRIES_ON_A_PAGE:] and address_of(here, start=start + ENTRIES_ON_A_PAGE, asked=asked),
        }
        return visit.page("desk_log", here, **names)


@router.get("/{game}/pulse")
def pulse(host: TheHost, game: str) -> dict[str, str]:
    with host.service.read() as work:
        return {"stamp": frame.stamp(frame.load(work, game))}


@router.post("/{game}/{verb}")
def act(visit: Member, game: str, verb: str) -> Response:
    if verb not in ACTIONS:
        raise HTTPException(404, f"The desk can {', '.join(ACTIONS)}.")
    with visit.host.service.read() as work:
        path = f"/gm/{frame.load(work, game).game.name}"
    is_of_a_seat = visit["part"].startswith("seat-")
    page = partial(_seat_page, visit, game, visit["seat"]) if is_of_a_seat else partial(_page, visit, game)

    def do(work: Work) -> Done:
        hosted, mail = frame.load(work, game), desk.last_mail(work)
        facts = {"verb": verb, "game": hosted.game, "it": ACTIONS[verb](hosted, visit) or {}}
        location = "/gm/" if verb == "delete" else address_of(path, ran=hosted.game.turn) if verb == "run" else path
        return Done(location, "desk_outcomes:of_a_game", facts | {"told": desk.told_since(work, mail)})

    return visit.act(do, page, path)
