"""A board game's table. It is one form, which works with no script; static/table.js adds the map and the pickers."""

from collections.abc import Iterator
from functools import partial
from http import HTTPStatus
from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse
from markupsafe import Markup

from engine.lines import split_lines
from pbem.errors import PbemError
from pbem.hosting.club import playing
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import advice, drafts, listed_sheet
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.hosting.turns import sheets
from pbem.store.schema import Seat
from pbem.web import panels, seat_frame
from pbem.web.access import MySeat, Seated
from pbem.web.visit import Done, Member, Visit, refusal_of

router = APIRouter(prefix="/play/{game}/{seat}")
_NOT_WORKED_OUT = {"entries": [], "purses": [], "choices": "[]", "is_changed": True, "is_filed": False, "places": []}


def _text(visit: Visit) -> str:
    """The sheet, with any order that is still in the box for a new one."""
    return "\n".join(
        split_lines(f"{visit.form.get('text', '')}\n{visit['line']}" if visit["line"] else visit.form.get("text", ""))
    )


def _draft(visit: Visit, hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    """A draft for a turn that has closed is offered, and never carried over unasked."""
    now, turn, has_draft = drafts.basis_of(hosted, seat), visit.number("turn"), "text" in visit.form
    names = {"basis": now, "text": listed_sheet.text_in_force(hosted, seat), "begun": now.version}
    names |= {"in_force": names["text"], "late": visit["late"], "has_moved_on": turn not in (None, now.turn)}
    if turn is not None and (turn != now.turn or drafts.why_closed(hosted, seat)):
        if not listed_sheet.was_filed(hosted, seat, turn, _text(visit)):
            names["late"] = _text(visit)
    elif has_draft:
        names |= {"text": _text(visit), "begun": visit.number("begun", visit.number("version", now.version))}
    return names


def _facts(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    game, ruleset = hosted.game, hosted.ruleset
    return seat_frame.filing_facts(hosted, seat) | {
        "later": sheets.waiting_sheets(seat, game.turn),
        "rivals": [rival.name for rival in hosted.players if rival is not seat and rival.awaited],
        "can_try": ruleset.can_imagine,
        "has_advice": advice.is_offered(hosted),
        "has_bot": ruleset.has_bot,
        "queries": [query.example for query in ruleset.queries.reference] if ruleset.queries else [],
    }


def page(visit: Visit, seated: Seated, /, before: int | None = None, is_part: bool = False, **more: Any) -> Response:
    """With the sheet in force, or the one that the form holds. `is_part` leaves out all that no edit can change."""
    host = visit.host
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        names = seat_frame.frame(hosted, seat) | _facts(hosted, seat) | _draft(visit, hosted, seat)
        is_part = is_part and visit["stamp"] == names["stamp"]
        is_secret = hosted.game.status == Status.HELD
    if not (is_part or is_secret):
        names |= host.costly(seated.seat_id, panels.board, seated)
    try:
        names |= {} if names["closed"] else host.costly(seated.seat_id, panels.sheet, seated, names["text"])
    except PbemError as error:
        names |= dict(zip(("status", "trouble"), refusal_of(error), strict=True))
    names["is_outdated"] = more.get("status") == HTTPStatus.CONFLICT
    return visit.page("table_parts" if is_part else "table", seated.path, **_NOT_WORKED_OUT | names | more)


def _read(work: Work, seated: Seated, text: str, basis: drafts.Basis) -> Iterator[listed_sheet.Listed]:
    hosted, seat = seated.load(work)
    drafts.require_current(hosted, seat, drafts.Basis(basis.turn))
    yield listed_sheet.read(hosted, seat, text)


def _file(visit: Visit, seated: Seated) -> Response:
    basis = drafts.Basis(visit.number("turn", 0), visit.number("version", 0))
    listed = visit.host.costly(seated.seat_id, _read, seated, _text(visit), basis)

    def file(work: Work) -> Done:
        if not listed.is_filed:
            drafts.require_current(*seated.load(work), basis)
            if listed.passes_unasked:
                visit.ask("table_words:passing", dropped=sheets.lines_in_force(*seated.load(work)))
            drafts.file_listed(seated.asker(work), listed, basis)
        return Done(seated.path)

    return visit.commit(file)


def _trial(visit: Visit, seated: Seated) -> Markup:
    plays = {name.removeprefix("plays-"): how for name, how in visit.form.items() if name.startswith("plays-")}
    rivals = {name: None if how == "bot" else visit[f"orders-{name}"] for name, how in plays.items() if how != "pass"}
    return visit.host.costly(seated.seat_id, panels.trial, seated, _text(visit), rivals, visit.number("roll", 1))


def _answer(visit: Visit, seated: Seated) -> Markup:
    return visit.host.costly(seated.seat_id, panels.answer, seated, _text(visit), visit["question"])


@router.post("")
def submit(seated: MySeat, visit: Member) -> Response:
    """Whatever goes wrong, the page that answers still has the player's text."""
    action, _, turn = (visit["action"] or "file").partition(" ")
    again = partial(page, visit, seated)

    def amend(work: Work) -> Done:
        drafts.require_current(*seated.load(work), drafts.Basis(visit.number("turn", 0)))
        if action == "nowait":
            playing.wait(seated.asker(work), False)
        else:
            drafts.withdraw_later(seated.asker(work), turn)
        return Done(seated.path)

    def act() -> Response:
        if action == "file":
            return _file(visit, seated)
        if action in ("nowait", "withdraw"):
            return visit.commit(amend)
        if action == "trial":
            return again(trial=_trial(visit, seated))
        if action == "answer":
            return again(answer=_answer(visit, seated))
        if action == "advice":
            return again(advice=visit.host.costly(seated.seat_id, panels.advice, seated))
        return again(is_part=action == "refresh")

    return visit.attempt(act, again, seated.path)


@router.post("/preview")
def preview(seated: MySeat, visit: Member) -> Response:
    names = visit.host.costly(seated.seat_id, panels.preview, seated, visit.form.get("text", ""), visit.number("at", 1))
    return HTMLResponse(visit.render("preview", **names))


@router.post("/odds")
def odds(seated: MySeat, visit: Member) -> Response:
    return HTMLResponse(visit.host.costly(seated.seat_id, panels.odds, seated, _text(visit), visit.form.get("only")))


@router.post("/answer")
def answer(seated: MySeat, visit: Member) -> Response:
    return HTMLResponse(_answer(visit, seated))


@router.post("/advice")
def advise(seated: MySeat, visit: Member) -> Response:
    return HTMLResponse(visit.host.costly(seated.seat_id, panels.advice, seated))


@router.post("/trial")
def trial(seated: MySeat, visit: Member) -> Response:
    return HTMLResponse(_trial(visit, seated))
