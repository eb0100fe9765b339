"""The first page of the GM's desk: what needs them, and every game."""

from typing import Any

from fastapi import APIRouter, Response

from pbem.hosting.club import admission
from pbem.hosting.operations import desk, health
from pbem.hosting.sending import allowance, conversations
from pbem.web.access import GM_ONLY, Number
from pbem.web.visit import Member, Visit, address_of

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])
GAMES_ON_A_PAGE = 10
MOST_SHOWN = 10  # of each kind of thing that waits


def page(visit: Visit, search: str = "", start: int = 0, **more: Any) -> Response:
    with visit.host.service.read() as work:
        rows = desk.games(work, visit.viewer.address, search, start, GAMES_ON_A_PAGE + 1)
        applicants = admission.applicants(work)
        names = {
            "problems": health.problems(work),
            "notes": health.notes(work, MOST_SHOWN),
            "mail": allowance.use(work),
            "press": conversations.unread_by_the_gm(work, MOST_SHOWN),
            "applicants": desk.with_addresses(work, applicants[:MOST_SHOWN]),
            "more_applicants": len(applicants[MOST_SHOWN:]),
            "games": rows[:GAMES_ON_A_PAGE],
            "most_shown": MOST_SHOWN,
            "now": work.now,
            "search": search,
            "earlier": start and address_of("/gm/", search=search, start=max(0, start - GAMES_ON_A_PAGE)),
            "later": rows[GAMES_ON_A_PAGE:] and address_of("/gm/", search=search, start=start + GAMES_ON_A_PAGE),
        }
        return visit.page("desk", address_of("/gm/", search=search, start=start or None), **names | more)


@router.get("/")
def show(visit: Member, search: str = "", start: Number = 0) -> Response:
    return page(visit, search.replace("\0", "").strip(), start)
