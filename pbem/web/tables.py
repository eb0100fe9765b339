"""A seat's table, which is a page of its own for each kind of game, and what all kinds share."""

from collections.abc import Callable, Iterator
from typing import Any

from fastapi import APIRouter, Response

from pbem.hosting import house_rules
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.service import Work
from pbem.publishing import rulebooks
from pbem.schedule import spell_roughly
from pbem.web import board_table, moderated_table, seat_frame, story, waiting_room
from pbem.web.access import MySeat, Number, Seated
from pbem.web.host import TheHost
from pbem.web.visit import Member

router = APIRouter(prefix="/play/{game}/{seat}")


def _page_for(hosted: HostedGame) -> Callable[..., Response]:
    """A new kind of table is a module with a `page`, and routes of its own for its forms."""
    if not hosted.game.step_id:
        return waiting_room.page
    if hosted.ruleset.is_moderated:
        return moderated_table.page
    return story.page if hosted.pace.is_story else board_table.page


@router.get("")
def table(seated: MySeat, visit: Member, before: Number | None = None) -> Response:
    with visit.host.service.read() as work:
        page = _page_for(seated.load(work)[0])
    return page(visit, seated, before=before)


@router.get("/pulse")
def pulse(host: TheHost, seated: MySeat) -> dict[str, str]:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        left = seat_frame.time_left(hosted)
        return {"stamp": seat_frame.stamp(hosted, seat), "left": spell_roughly(left) if left else ""}


def _rulebook(work: Work, seated: Seated) -> Iterator[dict[str, Any]]:
    hosted, seat = seated.load(work)
    book, differences = rulebooks.rulebook(hosted.templates, hosted.ruleset), house_rules.differences(hosted)
    yield seat_frame.frame(hosted, seat) | {"book": book, "differences": differences}


@router.get("/rules")
def rules(seated: MySeat, visit: Member) -> Response:
    """With this game's own tables."""
    return visit.page("rules", f"{seated.path}/rules", **visit.host.costly(seated.seat_id, _rulebook, seated))
