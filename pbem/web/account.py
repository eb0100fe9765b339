"""What is a person's, whatever their games: their name, zone, format, addresses, password, absences and standby."""

from datetime import date
from functools import partial
from typing import Any
from zoneinfo import ZoneInfo

from fastapi import APIRouter, HTTPException, Response

from pbem import passwords
from pbem.hosting.club import absence, credentials, moving, standby
from pbem.hosting.people import absences, players, preferences
from pbem.hosting.people.access import Asker
from pbem.hosting.service import Work
from pbem.schedule import zone_names
from pbem.store.schema import Game, Player
from pbem.web.signin import MY_GAMES
from pbem.web.visit import Done, Member, Visit

router = APIRouter(prefix="/play")
HERE = "/play/account"


def absences_of(
    work: Work, player_id: int | None, zone: str, game_id: int | None = None
) -> list[tuple[date, date, str]]:
    """Each with its first and last day, and its game if it is for one alone."""
    found = []
    for booked in absences.coming(work, player_id or 0):
        if game_id is None or booked.game_id in (None, game_id):
            first, last = (moment.astimezone(ZoneInfo(zone)).date() for moment in (booked.first, booked.last))
            game = work.get(Game, booked.game_id) if booked.game_id else None
            found.append((first, last, game.name if game else ""))
    return found


def change_absence(visit: Visit, asker: Asker, here: str, game: str, is_booking: bool) -> Done:
    if is_booking:
        return Done(here, "absent", absence.book(asker, visit["first"], visit["last"], game)._asdict())
    absence.cancel(asker, game)
    return Done(here, "absence_cancelled")


def hashed(visit: Visit, verb: str) -> str:
    """It is slow, so it is done before the write lock is taken."""
    if verb != "password":
        return ""
    return passwords.hash_password(passwords.checked_password(visit["password"]), visit.host.service.password_cost)


def choose_password(asker: Asker, password_hash: str, here: str) -> Done:
    covered = credentials.choose_password(asker, password_hash)
    return Done(here, "password_chosen", {"games": [hosted.game.name for hosted, _ in covered]})


def _page(visit: Visit, **more: Any) -> Response:
    with visit.host.service.read() as work:
        player = players.find(work, visit.viewer.address) or Player(id=0)
        names = {
            "player": player,
            "zones": zone_names(),
            "addresses": players.addresses_of(work, player.id) or [visit.viewer.address],
            "absences": absences_of(work, player.id, player.timezone or "UTC"),
            "standby": standby.rulesets_of(work, player.id),
        }
        return visit.page("account", HERE, **names | more)


@router.get("/account")
def show(visit: Member) -> Response:
    return _page(visit)


def _change_profile(visit: Visit, asker: Asker) -> Done:
    """Only what differs, since a zone or a format replaces those that were set for one game."""
    player = players.ensure(asker.work, asker.address)
    if visit["name"] and visit["name"] != player.name:
        preferences.set_name(asker, visit["name"])
    if visit["timezone"] and visit["timezone"] != player.timezone:
        preferences.set_timezone(asker, visit["timezone"])
    if visit["format"] and visit["format"] != player.format:
        preferences.set_format(asker, visit["format"])
    return Done(MY_GAMES if visit["back"] else HERE, "profile", {"player": player})


@router.post("/account")
def act(visit: Member) -> Response:
    verb = visit["verb"]

    def do(password_hash: str, work: Work) -> Done:
        asker = visit.asker(work)
        match verb:
            case "profile":
                return _change_profile(visit, asker)
            case "alias" | "move":
                ask = moving.ask_to_move if verb == "move" else moving.ask_for_alias
                return Done(HERE, "address_asked", {"address": ask(asker, visit["address"])})
            case "remove":
                visit.ask("removing_address", address=visit["address"])
                moving.remove_alias(asker, visit["address"])
                return Done(HERE, "address_removed", {"address": visit["address"]})
            case "password":
                return choose_password(asker, password_hash, HERE)
            case "absence" | "back":
                return change_absence(visit, asker, HERE, "", is_booking=verb == "absence")
            case "standby":
                standby.join(asker, visit["ruleset"])
                return Done(HERE, "standing_by", {"on": True})
            case "stand-down":
                standby.leave(work, players.ensure(work, asker.address).id)
                return Done(HERE, "standing_by", {"on": False})
        raise HTTPException(404, "There is no such action.")

    return visit.attempt(lambda: visit.commit(partial(do, hashed(visit, verb))), partial(_page, visit), HERE)
