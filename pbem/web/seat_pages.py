"""My games, and the pages beside each table: its reports and its press."""

from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from pbem.errors import PbemError
from pbem.hosting.club import overview
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import messaging
from pbem.hosting.people import players, web_sessions
from pbem.hosting.service import Work
from pbem.hosting.turns import history
from pbem.reports.svg import draw_svg
from pbem.reports.web_html import report_body
from pbem.store.schema import Report, Seat
from pbem.web.access import Form, MySeat, Number, Seated, SignedIn, SignInFirst
from pbem.web.host import Host, TheHost

router = APIRouter(prefix="/play")


def heading(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    """What stands at the top of each of a seat's pages."""
    return {
        "mine": overview.for_its_player(hosted, seat),
        "path": web_sessions.table_path(hosted, seat),
        "pace": hosted.pace,
        "has_press_to_answer": history.has_press_to_answer(hosted, seat),
    }


@router.get("/")
def my_games(host: TheHost, cookie: SignedIn) -> Response:
    with host.service.read() as work:
        login = web_sessions.find(work, cookie)
        if login is None:
            raise SignInFirst
        player = players.find(work, login.address)
        player_id = player.id if player else None
        held = [found for ended in (False, True) for found in players.seats_held(work, player_id, ended)]
        games = [heading(hosted, seat) for hosted, seat in held if seat.role == "player"]
        return host.page("games", games=games, address=login.address, is_gm=web_sessions.is_gm(work, login))


def _own_report(hosted: HostedGame, titles: dict[int, str], number: int) -> Report:
    if number not in titles:
        raise HTTPException(404, "You have no such report. The first comes when the game starts.")
    return hosted.work.session.get_one(Report, number)


@router.get("/{game}/{seat}/reports")
def report(host: TheHost, seated: MySeat, number: Number | None = None) -> Response:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        titles = history.reports_of(hosted, seat)
        shown = _own_report(hosted, titles, max(titles, default=0) if number is None else number)
        body = report_body(shown.html, f"{seated.path}/reports/{shown.id}.svg" if shown.has_map else None)
        return host.page("report", **heading(hosted, seat), titles=titles, number=shown.id, body=body)


@router.get("/{game}/{seat}/reports/{number}.svg")
def picture(host: TheHost, seated: MySeat, number: int) -> Response:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        board = history.board_of(hosted, _own_report(hosted, history.reports_of(hosted, seat), number))
    if board is None:
        raise HTTPException(404, "That report has no map.")
    return Response(draw_svg(board), media_type="image/svg+xml")


def _press_page(host: Host, seated: Seated, partner: str, status: int = 200, **more: Any) -> Response:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        conversations = history.conversations(hosted, seat)
        partner = partner if partner in conversations else history.ALL
        return host.page(
            "press",
            status,
            **heading(hosted, seat) | more,
            counts={name: len(messages) for name, messages in conversations.items()},
            partner=partner,
            messages=[
                (message, hosted.spell(message.at.replace(second=0), seat)) for message in conversations[partner]
            ],
            is_bot=any(other.name == partner and not other.address for other in hosted.players),
            has_press=hosted.game.press,
        )


@router.get("/{game}/{seat}/press")
def conversation(host: TheHost, seated: MySeat, to: str = history.ALL) -> Response:
    return _press_page(host, seated, to)


def _checked(work: Work, seated: Seated, to: str | None, text: str) -> Iterator[bool]:
    messaging.check(*seated.load(work), to, text)
    yield True


@router.post("/{game}/{seat}/press")
def send_press(host: TheHost, seated: MySeat, form: Form, to: str = history.ALL) -> Response:
    try:
        reader, text = None if to == history.ALL else to, form.get("text", "")
        host.costly(seated.seat_id, _checked, seated, reader, text)
        with host.service.write() as work:
            messaging.send(seated.asker(work), reader, text, "anonymous" in form)
    except PbemError as error:
        return _press_page(host, seated, to, 422, text=form.get("text", ""), trouble=str(error))
    return RedirectResponse(f"{seated.path}/press?to={to}&sent=1#write", 303)
