"""A board game's table. It is one form, which works without JavaScript; static/table.js adds the map and pickers."""

from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.responses import RedirectResponse
from markupsafe import Markup

from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting.orders import drafts, filing
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import history, sheets
from pbem.web import panels, story
from pbem.web.access import Form, MySeat, Number, Seated
from pbem.web.api import file_text
from pbem.web.host import Host, TheHost
from pbem.web.seat_pages import heading

router = APIRouter(prefix="/play/{game}/{seat}")


def _number(form: dict[str, str], name: str) -> int:
    typed = form.get(name, "")
    if not (typed.isdecimal() and len(typed) < 12):
        raise HTTPException(422, f"The form has no number for {name}; load the table again.")
    return int(typed)


def _page(host: Host, seated: Seated, form: dict[str, str], status: int = 200, /, **more: Any) -> Response:
    """With the sheet in force, or the one that the form holds."""
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        filed = "\n".join(sheets.lines_in_force(hosted, seat))
        names: dict[str, Any] = heading(hosted, seat) | {
            "closed": drafts.why_closed(hosted, seat),
            "basis": drafts.basis_of(hosted, seat),
            "filed": filed if hosted.sheet(seat) else None,
            "text": form.get("text", filed),
            "form": form,
            "report": max(history.reports_of(hosted, seat), default=0),
            "rivals": [rival.name for rival in hosted.players if rival is not seat and rival.awaited],
            "can_try": hosted.ruleset.can_imagine,
            "has_bot": hosted.ruleset.has_bot,
            "queries": [query.example for query in hosted.ruleset.queries.reference] if hosted.ruleset.queries else [],
        }
        has_position = hosted.game.step_id and hosted.game.status in (
            *OPEN,
            Status.ENDED,
        )  # a held turn is still secret
    names |= host.costly(seated.seat_id, panels.board, seated) if has_position else {"map": None, "position": ""}
    try:
        names["receipt"] = "" if names["closed"] else _outlook(host, seated, names["text"])["receipt"]
    except PbemError as error:
        names |= {"receipt": "", "trouble": str(error)}
    return host.page("table", status, **names | more)


def _outlook(host: Host, seated: Seated, text: str) -> dict[str, Any]:
    return host.costly(seated.seat_id, panels.outlook, seated, text)


def _trial(host: Host, seated: Seated, form: dict[str, str]) -> Markup:
    plays = {name.removeprefix("plays-"): how for name, how in form.items() if name.startswith("plays-")}
    rivals = {
        name: None if how == "bot" else form.get(f"orders-{name}", "") for name, how in plays.items() if how != "pass"
    }
    return host.costly(seated.seat_id, panels.trial, seated, form.get("text", ""), rivals, _number(form, "roll"))


def _answer(host: Host, seated: Seated, form: dict[str, str]) -> Markup:
    return host.costly(seated.seat_id, panels.answer, seated, form.get("text", ""), form.get("question", ""))


@router.get("")
def show(host: TheHost, seated: MySeat, before: Number | None = None, filed: bool = False) -> Response:
    with host.service.read() as work:
        is_story = seated.load(work)[0].pace.is_story
    return story.page(host, seated, before) if is_story else _page(host, seated, {}, is_filed=filed)


@router.post("")
def submit(host: TheHost, seated: MySeat, form: Form) -> Response:
    """Whatever goes wrong, the page that answers still has the player's text."""
    action, basis = form.get("action", "file"), drafts.Basis(_number(form, "turn"), _number(form, "version"))
    try:
        if action == "file":
            receipt = file_text(host, seated, form.get("text", ""), basis)
            filing.require_filed(receipt)
            if not (receipt.errors or receipt.strays or receipt.chat):
                return RedirectResponse(f"{seated.path}?filed=1", 303)
            trouble = "Your good lines are filed. Those that are marked below are not."
            return _page(host, seated, form, trouble=trouble, is_partly_filed=True)
        shown = {"trial": _trial, "answer": _answer}.get(action)
        return _page(host, seated, form, basis=basis, **({action: shown(host, seated, form)} if shown else {}))
    except drafts.Outdated:
        return _page(host, seated, form, 409, outdated=basis)
    except (PbemError, RuleError) as error:
        return _page(host, seated, form, 422, basis=basis, trouble=str(error))


@router.post("/basis")
def basis(host: TheHost, seated: MySeat) -> dict[str, Any]:
    """For a page that is left open to learn that the game has moved on."""
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        latest = max(history.reports_of(hosted, seat), default=0)
        return drafts.basis_of(hosted, seat)._asdict() | {"report": latest}


@router.post("/outlook")
def outlook(host: TheHost, seated: MySeat, form: Form) -> dict[str, Any]:
    return _outlook(host, seated, form.get("text", ""))


@router.post("/odds")
def odds(host: TheHost, seated: MySeat, form: Form) -> dict[str, str]:
    return {"html": host.costly(seated.seat_id, panels.odds, seated, form.get("text", ""))}


@router.post("/answer")
def answer(host: TheHost, seated: MySeat, form: Form) -> dict[str, str]:
    return {"html": _answer(host, seated, form)}


@router.post("/trial")
def trial(host: TheHost, seated: MySeat, form: Form) -> dict[str, str]:
    return {"html": _trial(host, seated, form)}
