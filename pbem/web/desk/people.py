"""The desk's list of people, and what the GM can do about one."""

from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from sqlmodel import col

from pbem import addresses
from pbem.hosting.club import admission, credentials, moving, standings
from pbem.hosting.operations import desk, erasing
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.store.schema import Attendance, Player
from pbem.web.access import GM_ONLY, Number
from pbem.web.desk import overview
from pbem.web.visit import Done, Member, Visit, address_of

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])
PEOPLE = "/gm/_people"  # no game's name starts so
ON_A_PAGE = 25


def _list(visit: Visit, search: str = "", start: int = 0, **more: Any) -> Response:
    with visit.host.service.read() as work:
        rows = desk.people(work, search, start, ON_A_PAGE + 1)
    names = {
        "people": rows[:ON_A_PAGE],
        "is_open": visit.host.service.config.club.open,
        "search": search,
        "earlier": start and address_of(PEOPLE, search=search, start=max(0, start - ON_A_PAGE)),
        "later": rows[ON_A_PAGE:] and address_of(PEOPLE, search=search, start=start + ON_A_PAGE),
    }
    return visit.page("desk_people", address_of(PEOPLE, search=search, start=start or None), **names | more)


def _person(visit: Visit, number: int, **more: Any) -> Response:
    with visit.host.service.read() as work:
        player = work.get(Player, number)
        known = players.addresses_of(work, number)
        if not (player and known):
            raise HTTPException(404, "There is no such person.")
        reliability = standings.reliabilities(work, col(Attendance.player_id) == number).get(number)
        names = {"player": player, "addresses": known, "reliability": reliability}
        names["seats"] = desk.seats_of(work, player, visit.viewer.address, ON_A_PAGE)
        return visit.page("desk_person", address_of(PEOPLE, person=number), **names | more)


@router.get("/_people")
def show(visit: Member, search: str = "", start: Number = 0, person: Number | None = None) -> Response:
    return _person(visit, person) if person else _list(visit, search.replace("\0", "").strip(), start)


@router.post("/_people")
def act(visit: Member) -> Response:
    person = visit.number("person")  # whose page the form was on; 0 is the desk's first
    verb, back = visit["verb"], "/gm/" if person == 0 else address_of(PEOPLE, person=person)

    def do(work: Work) -> Done:
        address, mail = addresses.checked(visit["address"]), desk.last_mail(work)
        match verb:
            case "admit" | "decline":
                admission.admit(work, address, let_in=verb == "admit")
            case "alias":
                player, other = players.named(work, address), players.find(work, addresses.checked(visit["other"]))
                if other and other is not player:
                    visit.ask("merging", people=[f"{player.name} ({address})", f"{other.name} ({visit['other']})"])
                moving.add_alias(work, player, addresses.checked(visit["other"]))
            case "split":
                visit.ask("splitting", address=address)
                players.split_off(work, players.named(work, address), address)
            case "sign-out":
                credentials.sign_out(work, address)
            case "erase":
                visit.ask("erasing", who=f"{players.named(work, address).name} ({address})".strip())
                return Done(PEOPLE, "desk_outcomes:erased", {"sealed": erasing.erase(work, address)})
            case _:
                raise HTTPException(404, "There is no such action.")
        return Done(
            back, "desk_outcomes:of_a_person", {"verb": verb, "address": address, "told": desk.told_since(work, mail)}
        )

    again = partial(_person, visit, person) if person else partial(overview.page if person == 0 else _list, visit)
    return visit.act(do, again, back)
