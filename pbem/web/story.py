"""A role-playing table: the story so far, the player's sheet, and a box to post in."""

from typing import Any

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse

from pbem.errors import PbemError
from pbem.hosting import drafts, history, orders
from pbem.reports.web_html import as_web_html, report_body
from pbem.web import panels
from pbem.web.access import Form, MySeat, Seated
from pbem.web.api import file_text
from pbem.web.host import Host, TheHost
from pbem.web.seat_pages import heading

router = APIRouter(prefix="/play/{game}/{seat}")


def page(host: Host, seated: Seated, before: int | None = None, status: int = 200, **more: Any) -> Response:
    with host.service.read() as work:
        table, seat = seated.load(work)
        names = heading(table, seat) | {"closed": drafts.why_closed(table, seat), "is_latest": before is None}
        names["posts"] = [
            (
                post.turn,
                as_web_html(table.templates, post.public),
                [(mail.reply_starts, report_body(mail.html, None)) for mail in post.private],
            )
            for post in history.story(table, seat, before)
        ]
        for name in ("sheet", "status"):
            shown = (
                panels.part(table, f"{name}.j2", view=table.view(seat), seat=seat.name) if table.game.step_id else ""
            )
            names[f"own_{name}"] = shown
        names["examples"] = [form.example for form in table.ruleset.grammar.reference]
    return host.page("story", status, **names | more)


@router.post("/post")
def post(host: TheHost, seated: MySeat, form: Form) -> Response:
    text = form.get("text", "")
    try:
        receipt = file_text(host, seated, text, drafts.Basis(None))  # others may have posted meanwhile
        if receipt.errors:
            return page(host, seated, None, 422, text=text, faults=receipt.errors)
        orders.require_filed(receipt)
    except PbemError as error:
        return page(
            host, seated, None, 422, text=text, trouble=str(error) if text.strip() else "Write something first."
        )
    return RedirectResponse(f"{seated.path}?sent=1#write", 303)
