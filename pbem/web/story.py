"""A role-playing table: the story so far, the player's sheet, and a box to post in."""

from typing import Annotated, Any

from fastapi import APIRouter, Path, Response
from fastapi.responses import RedirectResponse

from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting.orders import drafts, filing
from pbem.hosting.turns import history, striking
from pbem.reports.web_html import as_web_html, report_body
from pbem.web import panels
from pbem.web.access import Form, MySeat, Seated
from pbem.web.api import file_text
from pbem.web.host import Host, TheHost
from pbem.web.seat_pages import heading

router = APIRouter(prefix="/play/{game}/{seat}")


def page(host: Host, seated: Seated, before: int | None = None, status: int = 200, **more: Any) -> Response:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        names = heading(hosted, seat) | {"closed": drafts.why_closed(hosted, seat), "is_latest": before is None}
        names["posts"] = [
            (
                post.turn,
                as_web_html(hosted.templates, post.public),
                [(mail.reply_starts, report_body(mail.html, None)) for mail in post.private],
                post.can_strike,
            )
            for post in history.story(hosted, seat, before)
        ]
        for name in ("sheet", "status"):
            shown = (
                panels.part(hosted, f"{name}.j2", view=hosted.view(seat), seat=seat.name) if hosted.game.step_id else ""
            )
            names[f"own_{name}"] = shown
        names["queries"] = (
            [query.example for query in hosted.ruleset.queries.reference] if hosted.ruleset.queries else []
        )
        names["examples"] = [form.example for form in hosted.ruleset.grammar.reference]
    return host.page("story", status, **names | more)


@router.post("/post")
def post(host: TheHost, seated: MySeat, form: Form) -> Response:
    text = form.get("text", "")
    try:
        receipt = file_text(host, seated, text, drafts.Basis(None))  # others may have posted meanwhile
        if receipt.errors:
            return page(host, seated, None, 422, text=text, faults=receipt.errors)
        filing.require_filed(receipt)
    except PbemError as error:
        return page(
            host, seated, None, 422, text=text, trouble=str(error) if text.strip() else "Write something first."
        )
    return RedirectResponse(f"{seated.path}?sent=1#write", 303)


@router.post("/ask")
def ask(host: TheHost, seated: MySeat, form: Form) -> Response:
    question = form.get("question", "")
    try:
        answer = host.costly(seated.seat_id, panels.answer, seated, "", question)
    except (PbemError, RuleError) as error:
        return page(host, seated, None, 422, question=question, answer=str(error))
    return page(host, seated, question=question, answer=answer)


@router.post("/strike/{turn}")
def strike(host: TheHost, seated: MySeat, turn: Annotated[int, Path(ge=0, lt=10**6)], form: Form) -> Response:
    if "sure" not in form:
        question = f"Take the words of post {turn} out of the story, for good? Its rolls stand."
        return host.page("confirm", question=question, form=form, back=seated.path)
    with host.service.write() as work:
        hosted, seat = seated.load(work)
        striking.strike(hosted, turn, seat)
    return RedirectResponse(seated.path, 303)
