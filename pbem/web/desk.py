"""The GM's desk. It shows who owes orders, and never a sheet, a report or a player's address."""

from collections.abc import Callable
from datetime import datetime
from typing import NamedTuple

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse

from pbem.errors import PbemError
from pbem.hosting import deadlines, games, health, press, seats, turns
from pbem.hosting.game_table import GameTable
from pbem.schedule import spell_moment
from pbem.web.access import GM_ONLY, Form
from pbem.web.host import Host, TheHost

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])
Fields = dict[str, str]


class Action(NamedTuple):
    do: Callable[[GameTable, Fields], object]
    done: str
    question: Callable[[GameTable, Fields], str] | None = None  # for what cannot be taken back


def _extend(table: GameTable, form: Fields) -> None:
    deadlines.move_deadline(table, deadlines.proposed(table, "+" + form.get("by", "").strip().lstrip("+"), extend=True))


def _turn(form: Fields) -> int:
    return int(typed) if (typed := form.get("turn", "")[:9]).isdecimal() else 0


def _run_question(table: GameTable, form: Fields) -> str:
    turns.require_runnable(table, _turn(form))
    missing = ", ".join(seat.name for seat in deadlines.missing(table))
    return f"Run {table.game.label} of {table.game.name} now{f', with no orders from {missing}' if missing else ''}?"


def _replace_question(table: GameTable, form: Fields) -> str:
    seat, address = table.seat(form.get("seat", "")), seats.checked_address(table, form.get("address", ""))
    loser = "Its present player loses it." if seat.address else "No person holds it now."
    return f"Give {seat.name} in {table.game.name} to {address}? {loser}"


ACTIONS = {
    "extend": Action(_extend, "The deadline is moved, and the table is told."),
    "pause": Action(lambda table, form: games.pause(table, form.get("note", "")[:500]), "The game is paused."),
    "resume": Action(lambda table, _: games.resume(table), "The game goes on."),
    "announce": Action(lambda table, form: press.announce(table, form.get("text", "")), "It is on its way."),
    "run": Action(
        lambda table, form: games.ask_to_run(table, _turn(form)),
        "The turn runs as soon as the mailbox has been read.",
        _run_question,
    ),
    "release": Action(
        lambda table, form: turns.release(table, form.get("note", "")[:5000]),
        "The reports are on their way.",
        lambda table, _: f"Send the held reports of {table.game.name}?",
    ),
    "replace": Action(
        lambda table, form: seats.replace_player(table, table.seat(form.get("seat", "")), form.get("address", "")),
        "The seat has its new player.",
        _replace_question,
    ),
}


def _game_page(host: Host, name: str, status: int = 200, **more: object) -> Response:
    with host.service.read() as work:
        table = GameTable.named(work, name)
        facts = {
            "game": table.game,
            "pace": table.pace,
            "deadline": table.deadline_for(None),
            "seats": {seat.name: bool(seat.address) for seat in table.players},
            "owing": [seat.name for seat in deadlines.missing(table)] if table.pace.has_sheets else [],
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
            table = GameTable.named(work, game)
            name = table.game.name
            if action.question and "sure" not in form:
                return host.page("confirm", question=action.question(table, form), form=form, back=f"/gm/{name}")
            action.do(table, form)
    except PbemError as error:
        return _game_page(host, game, 422, trouble=str(error), form=form)
    return RedirectResponse(f"/gm/{name}?done={verb}", 303)
