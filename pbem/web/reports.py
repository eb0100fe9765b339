"""A seat's reports, each with the map as it was."""

from collections.abc import Iterator
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from markupsafe import Markup

from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people.web_sessions import table_path
from pbem.hosting.service import Work
from pbem.hosting.turns import history
from pbem.publishing.report_page import report_html
from pbem.reports.svg import draw_svg
from pbem.store.schema import Report, Seat
from pbem.web import seat_frame
from pbem.web.access import MySeat, Number, Seated
from pbem.web.downloads import download
from pbem.web.host import TheHost
from pbem.web.visit import Member, address_of

router = APIRouter(prefix="/play/{game}/{seat}")
_NO_SUCH = "You have no such report. The first comes when the game starts."


def told(hosted: HostedGame, seat: Seat, number: int) -> Markup:
    shown, address = hosted.work.session.get_one(Report, number), f"{table_path(hosted, seat)}/reports/{number}"
    picture = f"{address}.svg" if shown.has_map else None
    return report_html(hosted, shown, picture, seat_frame.terms(hosted, seat), f"{address}/")


def _report(work: Work, seated: Seated, number: int | None) -> Iterator[dict[str, Any]]:
    hosted, seat = seated.load(work)
    turns = history.reports_of(hosted, seat)
    number = max(turns, default=0) if number is None else number
    if number not in turns or hosted.pace.is_story:
        yield {}
        return
    yield seat_frame.frame(hosted, seat) | {
        "turns": turns,
        "labels": history.turn_labels(hosted),
        "number": number,
        "body": told(hosted, seat, number),
    }


@router.get("/reports")
def report(seated: MySeat, visit: Member, number: Number | None = None) -> Response:
    names = visit.host.costly(seated.seat_id, _report, seated, number)
    if not names:
        raise HTTPException(404, _NO_SUCH)
    return visit.page("report", address_of(f"{seated.path}/reports", number=number), **names)


@router.get("/reports/{number}.svg")
def picture(host: TheHost, seated: MySeat, number: Number) -> Response:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        is_own = number in history.reports_of(hosted, seat)
        board = history.board_of(hosted, work.session.get_one(Report, number)) if is_own else None
    if board is None:
        raise HTTPException(404, _NO_SUCH)
    return Response(draw_svg(board), media_type="image/svg+xml")


@router.get("/reports/{number}/{name}")
def attached(host: TheHost, seated: MySeat, number: Number, name: str) -> Response:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        is_own = number in history.reports_of(hosted, seat)
        return download(hosted, blobs.files_of(work.session.get_one(Report, number).files) if is_own else (), name)
