"""The GM's desk. It shows who owes orders, and never a sheet, a report or a player's address."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from pbem.errors import PbemError
from pbem.hosting.club import handover, steering
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.operations import health
from pbem.hosting.sending import press
from pbem.hosting.turns import deadlines, pausing, running
from pbem.schedule import spell_moment
from pbem.web.access import GM_ONLY, Form
from pbem.web.host import Host, TheHost

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])
Fields = dict[str, str]


class Action(NamedTuple):
    do: Callable[[HostedGame, Fields], object]
    done: str
    question: Callable[[HostedGame, Fields], str] | None = None  # for what cannot be taken back


def _extend(hosted: HostedGame, form: Fields) -> None:
    deadlines.move_deadline(
        hosted, deadlines.proposed(hosted, "+" + form.get("by", "").strip().lstrip("+"), extend=True)
    )


def _turn(form: Fields) -> int:
    return int(typed) if (typed := form.get("turn", "")[:9]).isdecimal() else 0


def _run_question(hosted: HostedGame, form: Fields) -> str:
    running.require_runnable(hosted, _turn(form))
    missing = ", ".join(seat.name for seat in deadlines.missing(hosted))
    return f"Run {hosted.game.label} of {hosted.game.name} now{f', with no orders from {missing}' if missing else ''}?"


def _replace_question(hosted: HostedGame, form: Fields) -> str:
    seat = hosted.seat(form.get("seat", ""))
    address, warning = handover.checked_successor(hosted, seat, form.get("address", ""))
    loser = "Its present player loses it." if seat.address else "No person holds it now."
    return f"Give {seat.name} in {hosted.game.name} to {address}? {loser} {warning}".strip()


ACTIONS = {
    "extend": Action(_extend, "The deadline is moved, and the table is told."),
    "pause": Action(lambda hosted, form: pausing.pause(hosted, form.get("note", "")[:500]), "The game is paused."),
    "resume": Action(lambda hosted, _: pausing.resume(hosted), "The game goes on."),
    "announce": Action(lambda hosted, form: press.announce(hosted, form.get("text", "")), "It is on its way."),
    "run": Action(
        lambda hosted, form: steering.ask_to_run(hosted, _turn(form)),
        "The turn runs as soon as the mailbox has been read.",
        _run_question,
    ),
    "release": Action(
        lambda hosted, form: running.release(hosted, form.get("note", "")[:5000]),
        "The reports are on their way.",
        lambda hosted, _: f"Send the held reports of {hosted.game.name}?",
    ),
    "replace": Action(
        lambda hosted, form: handover.replace_player(
            hosted, hosted.seat(form.get("seat", "")), form.get("address", "")
        ),
        "The seat has its new player.",
        _replace_question,
    ),
}


def _game_page(host: Host, name: str, status: int = 200, **more: object) -> Response:
    with host.service.read() as work:
        hosted = HostedGame.named(work, name)
        facts = {
            "game": hosted.game,
            "pace": hosted.pace,
            "deadline": hosted.deadline_for(None),
            "seats": {seat.name: bool(seat.address) for seat in hosted.players},
            "owing": [seat.name for seat in deadlines.missing(hosted)] if hosted.pace.has_sheets else [],
        }
        return host.page("desk_game", status, **facts | {"form": {}} | more)


@router.get("/")
def desk(host: TheHost) -> Response:
    with host.service.read() as work:
        status = health.status(work)
    for game in status["games"]:
        game["runs"] = game["runs_at"] and spell_moment(datetime.fromisoformat(game["runs_at"]), game["timezone"])
    return host.page("desk", **status)


@router.get("/{game}")
def one_game(host: TheHost, game: str, done: str = "") -> Response:
    return _game_page(host, game, notice=ACTIONS[done].done if done in ACTIONS else "")


@router.post("/{game}/{verb}")
def act(host: TheHost, game: str, verb: str, form: Form) -> Response:
    if verb not in ACTIONS:
        raise HTTPException(404, f"The desk can {', '.join(ACTIONS)}.")
    action = ACTIONS[verb]
    try:
        with host.service.write() as work:
            hosted = HostedGame.named(work, game)
            name = hosted.game.name
            if action.question and "sure" not in form:
                return host.page("confirm", question=action.question(hosted, form), form=form, back=f"/gm/{name}")
            action.do(hosted, form)
    except PbemError as error:
        return _game_page(host, game, 422, trouble=str(error), form=form)
    return RedirectResponse(f"/gm/{name}?done={verb}", 303)
