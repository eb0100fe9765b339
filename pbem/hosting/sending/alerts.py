"""Alerts to the GM, once for each trouble."""

import logging

from sqlmodel import col, delete

from pbem.addresses import ANY_ADDRESS
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending.outbox import queue
from pbem.hosting.service import Work
from pbem.mail.tokens import blank_tokens
from pbem.reports.guard import Guard
from pbem.reports.pages import Page, lay_out
from pbem.reports.templates import built_in_templates
from pbem.store.schema import Seat, Trouble

log = logging.getLogger(__name__)


def alert_page(title: str, text: str, output: str = "", desk: str = "") -> Page:
    # Never an override: a broken one may be the very trouble.
    templates = built_in_templates()
    markup = templates.render("mail/alert.j2", title=title, text=text, output=output, desk=desk)
    return lay_out(templates, markup, Guard())


def alert(work: Work, key: str, title: str, text: str, hosted: HostedGame | None = None, output: str = "") -> None:
    if work.session.get(Trouble, key) is None:
        text = blank_tokens(text)
        log.warning("%s%s: %s", f"{hosted.game.name}: " if hosted else "", title, text)
        work.session.add(Trouble(key=key, at=work.now, text=f"{title}: {text}"))
        web = work.config.web if key != "web" else None  # that trouble is the desk's own
        page = alert_page(title, text, output, f"{web.url}/gm/{hosted.game.name if hosted else ''}" if web else "")
        for gm in work.config.service.gms:
            queue(work, "alert", gm, page, hosted=hosted)


def resolve(work: Work, key: str) -> None:
    """The trouble is over, so that its return is news again."""
    work.session.exec(delete(Trouble).where(col(Trouble.key) == key))


def broken_template(work: Work, fault: Exception) -> None:
    text = f"{fault} Until then, mail is answered in the built-in words, and a turn that needs it pauses its game."
    alert(work, "templates", "A template is broken", text)


def bounced(hosted: HostedGame, seat: Seat, cause: str) -> None:
    cause = ANY_ADDRESS.sub("(an address)", cause)  # another server's words must not say where to move a seat
    if not seat.bounce:
        hosted.log(f"Mail to {seat.name} bounced: {cause}")
    seat.bounce = cause
    remedy = f"`pbem seat address {hosted.game.name} {seat.name} NEW` changes the address"
    again = "`pbem report resend` sends the report again"
    text = f"Mail to {hosted.address(seat)} came back ({cause}). {remedy}, and {again}."
    alert(hosted.work, f"bounce {seat.id}", f"Mail to {seat.name} bounces", text, hosted)


def reachable(hosted: HostedGame, seat: Seat) -> None:
    if seat.bounce:
        seat.bounce = ""
        resolve(hosted.work, f"bounce {seat.id}")
