"""Finding a seat: joining, taking over or observing a game, being matched with others, practice, and making a game."""

from functools import partial
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.hosting.club import admission, forming, games, lobby, observers, playing, seats
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.pace import pace_of
from pbem.hosting.people import players, web_sessions
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.service import Work
from pbem.hosting.statuses import UNFINISHED
from pbem.publishing.frame import rulesets
from pbem.publishing.game_pages import rulebook_of
from pbem.reports.rulebook import options_of
from pbem.rulesets import load_ruleset
from pbem.schedule import zone_names
from pbem.trust import Trust
from pbem.web import my_games
from pbem.web.signin import MY_GAMES
from pbem.web.visit import Done, Member, Visit, address_of

router = APIRouter(prefix="/play")
_NO_SUCH_GAME = "There is no such game to join. It may have been called off."


def _seated(place: Place, outcome: str) -> Done:
    hosted, seat = place
    return Done(web_sessions.table_path(hosted, seat), outcome, {"game": hosted.game, "seat": seat.name})


def _join_page(visit: Visit, name: str, **more: Any) -> Response:
    with visit.host.service.read() as work:
        try:
            hosted, player = HostedGame.named(work, name), players.find(work, visit.viewer.address)
        except PbemError:
            raise HTTPException(404, _NO_SUCH_GAME) from None
        game, why_not = hosted.game, admission.why_not(hosted, player)
        own = next((seat for seat in hosted.players if player and seat.player_id == player.id), None)
        if own and not more:
            return RedirectResponse(web_sessions.table_path(hosted, own), 303)
        if (game.private or game.practice) and not own and (why_not or not seats.has_room(hosted)):
            raise HTTPException(404, _NO_SUCH_GAME)
        vacant = [seat.name for seat in hosted.players if seat.for_takeover and game.status in UNFINISHED]
        names = {
            "game": game,
            "ruleset": hosted.ruleset,
            "rulebook": rulebook_of(hosted, "/"),
            "seats": [(seat, hosted.player_name(seat)) for seat in hosted.players],
            "has_room": seats.has_room(hosted),
            "wanted": seats.players_wanted(hosted),
            "why_not": why_not,
            "is_for_members": why_not == admission.CLOSED,
            "free": seats.open_names(hosted),
            "free_names": hosted.seating.free_names,
            "vacant": {seat: admission.why_not(hosted, player, seat) for seat in vacant},
            "may_observe": game.status in UNFINISHED and not (game.private or game.practice),
            "has_applied": bool(player and player.applied_at),
        }
        return visit.page("join", address_of("/play/join", game=game.name), **names | more)


@router.get("/join")
def offer(visit: Member, game: str) -> Response:
    return _join_page(visit, game)


@router.post("/join")
def join(visit: Member) -> Response:
    name = visit["game"]

    def do(work: Work) -> Done:
        asker = visit.asker(work)
        match visit["verb"]:
            case "take-over":
                return _seated(lobby.take_over(asker, name, visit["seat"]), "took_over")
            case "observe":
                return Done(MY_GAMES, "observing", {"game": observers.observe(asker, name).hosted.game.name})
            case "stop":
                hosted = HostedGame.named(work, name)
                stopped = playing.stop(Asker.at(hosted, observers.observer_at(hosted, asker.address), Trust.MAILBOX))
                return Done(MY_GAMES, "stopped", {"games": stopped.games})
        place = lobby.join(asker, name, visit["seat"])
        seats.greet(*place)
        return _seated(place, "joined")

    return visit.act(do, partial(_join_page, visit, name), MY_GAMES)


@router.post("/apply")
def apply(visit: Member) -> Response:
    def do(work: Work) -> Done:
        return Done(MY_GAMES, "applied", {"is_in": admission.apply(visit.asker(work))})

    return visit.act(do, partial(my_games.page, visit), MY_GAMES)


def game_form(work: Work, visit: Visit, typed: str) -> dict[str, Any]:
    """What the form for a new game is given, here and at the desk."""
    ruleset = load_ruleset(typed) if typed else rulesets()[0]
    options = [option for option in options_of(ruleset) if option.name not in ruleset.file_options]
    player = players.find(work, visit.viewer.address)
    return {
        "ruleset": ruleset,
        "usual_size": forming.usual_size(ruleset, ruleset.casual_options),
        "timezone": (player and player.timezone) or "UTC",
        "rulebook": f"/rules-{ruleset.name}.html",
        "seating": ruleset.seating(ruleset.options({})),
        "options": [it._replace(default=ruleset.casual_options.get(it.name, it.default)) for it in options],
        "has_deadlines": pace_of(ruleset).has_deadlines,
        "schedule": work.config.club.schedule,
        "free_name": games.free_name(work, ruleset.name),
        "zones": zone_names(),
    }


def typed_options(visit: Visit, ruleset: AnyRuleset) -> dict[str, str]:
    names = (name for name in ruleset.options_type.__struct_fields__ if name not in ruleset.file_options)
    return {name: visit[f"option-{name}"] for name in names if visit[f"option-{name}"]}


def typed_addresses(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()


def _new_page(visit: Visit, ruleset: str, **more: Any) -> Response:
    with visit.host.service.read() as work:
        names, player = game_form(work, visit, ruleset), players.find(work, visit.viewer.address)
        names |= {"practice": work.config.service.practice, "has_applied": bool(player and player.applied_at)}
    return visit.page("new_game", address_of("/play/new", ruleset=names["ruleset"].name), **names | more)


@router.get("/new")
def ways_to_start(visit: Member, ruleset: str = "") -> Response:
    return _new_page(visit, ruleset)


def _wish(visit: Visit) -> forming.Wish:
    ruleset = load_ruleset(visit["ruleset"])
    return forming.Wish(
        visit["name"],
        ruleset.name,
        visit.number("seats"),
        visit["schedule"] or None,
        visit["timezone"] or None,
        typed_options(visit, ruleset),
        typed_addresses(visit["invited"]),
        [visit["level"]] * min(visit.number("bots") or 0, 100),
        visit["seat"] or None,
    )


@router.post("/new")
def start(visit: Member) -> Response:
    def do(work: Work) -> Done:
        asker = visit.asker(work)
        match visit["verb"]:
            case "practise":
                return _seated(forming.practise(asker, visit["ruleset"], visit["level"]), "")
            case "play":
                held = {seat.id for _, seat in players.seats_held(work, players.ensure(work, asker.address).id)}
                place = lobby.play(asker, visit["ruleset"])
                if place.seat.id not in held:
                    seats.greet(*place)
            case "create":
                seats.greet(*(place := forming.create(asker, _wish(visit))))
            case _:
                raise HTTPException(404, "There is no such action.")
        return _seated(place, "joined")

    return visit.act(do, partial(_new_page, visit, visit["ruleset"]), MY_GAMES)
