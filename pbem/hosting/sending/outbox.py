"""Queueing mail. It commits with whatever caused it, and the daemon sends it."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from pbem import addresses
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.service import Work
from pbem.mail import tokens
from pbem.mail.tokens import Claim, Purpose
from pbem.reports.guard import Guard
from pbem.reports.pages import Page, lay_out
from pbem.store.schema import Held, Outbox, Report, Seat

PASSWORD_PLACE = "(password-not-kept-here)"  # as long as an issued one, so that lines wrap alike
_PRIORITIES = {"receipt": 0, "signin": 0, "alert": 1, "press": 1}
_USUAL, _UNASKED = 2, 3  # mail of one priority goes in the order in which it was queued


@dataclass(frozen=True)
class InReplyTo:
    """Makes a mail the answer to another, in its thread."""

    message_id: str


def token_key(work: Work, seat: Seat | None, held: Held | None) -> bytes:
    return f"{work.secret}:{seat.salt if seat else ''}:{held.salt if held else ''}".encode()


def queue(
    work: Work,
    kind: str,
    recipient: str,
    page: Page | Report,
    *,
    hosted: HostedGame | None = None,
    seat: Seat | None = None,
    held: Held | None = None,
    press_from: int | None = None,
    reply: InReplyTo | None = None,
) -> Outbox:
    """Mail to a seat carries its orders token, unless it is press or asks for a confirmation."""
    service = work.config.service
    purpose = Purpose.CONFIRM if held else Purpose.NONE if not seat else Purpose.ORDERS
    claim = Claim(purpose, seat.id if seat else 0, seat.round if seat else 0, held.id if held else 0)
    if press_from is not None:
        claim = claim._replace(purpose=Purpose.PRESS, subject=press_from)
    token = tokens.issue(claim, token_key(work, seat, held))
    domain = service.address.partition("@")[2]
    headers = {"Auto-Submitted": "auto-replied" if reply else "auto-generated", "X-PBEM-Kind": kind}
    tagged = addresses.with_tag(service.address, token) if service.plus_addresses and claim.purpose else None
    headers["Reply-To"] = tagged or service.address
    thread = [reply.message_id] if reply and reply.message_id else []
    unasked = work.unasked and kind != "alert"
    mail = Outbox(
        message_id=f"<{token}@{domain}>",
        priority=_UNASKED if unasked and kind != "signin" else _PRIORITIES.get(kind, _USUAL),
        unasked_at=work.now if unasked else None,
        queued_at=work.now,
        kind=kind,
        recipient=recipient,
        subject=page.subject,
        seat_id=seat.id if seat else None,
        format=seat.format if seat else "all",
    )
    if isinstance(page, Report):
        mail.report_id, mail.turn, mail.reply_starts = page.id, page.turn, page.reply_starts
    else:
        mail.text, mail.html = page.text, page.html
    if hosted:
        game = hosted.game
        mail.game_id = game.id
        mail.subject = f"[{game.name}] {page.subject}"
        headers["X-PBEM-Game"] = game.name
        if game.step_id:
            mail.turn = game.turn if mail.turn is None else mail.turn
            headers["X-PBEM-Turn"] = str(mail.turn)
        if isinstance(page, Report) and hosted.pace.is_story:
            root = hashlib.sha256(f"{game.name} {game.created_at} {page.thread}".strip().encode()).hexdigest()[:16]
            thread.insert(0, f"<thread.{root}@{domain}>")
    if thread:
        headers |= {"In-Reply-To": thread[-1], "References": " ".join(thread)}
    mail.headers = headers
    work.session.add(mail)
    return mail


def compose(hosted: HostedGame, seat: Seat, source: str) -> Page:
    """Markup laid out for one seat."""
    view = hosted.view(seat) if hosted.game.step_id and seat.role == "player" else None
    return lay_out(hosted.templates, source, Guard(hosted.ruleset, view))


def table_url(hosted: HostedGame, seat: Seat | None) -> str | None:
    """The seat's table on the web. It is no credential."""
    web = hosted.work.config.web
    return f"{web.url}/play/{hosted.game.name}/{quote(seat.name)}" if web and seat and seat.role == "player" else None


NO_GAME = dict.fromkeys(("game", "ruleset", "seat", "table_url", "deadline", "runs_early")) | {"slash": ""}


def names_for(hosted: HostedGame, seat: Seat | None) -> dict[str, Any]:
    """What every host template may use."""
    return {
        "game": hosted.game,
        "ruleset": hosted.ruleset,
        "seat": None if seat is None or seat.role == "observer" else GM if seat.role == "gm" else seat.name,
        "table_url": table_url(hosted, seat),
        "deadline": hosted.deadline_for(seat),
        "runs_early": hosted.early_run_for(seat),
        "slash": "/" if hosted.ruleset.prose else "",
    }


def tell(
    hosted: HostedGame,
    seat: Seat,
    notice: str,
    /,
    kind: str = "notice",
    held: Held | None = None,
    below: Sequence[tuple[str, dict[str, Any]]] = (),
    **facts: Any,
) -> Outbox | None:
    """Send a seat one of the macros of mail/notices.j2, with any others `below` it. A bot gets nothing."""
    address, names = hosted.address(seat), names_for(hosted, seat)
    if address is None:
        return None
    source = "\n".join(
        hosted.templates.macro("mail/notices.j2", name, names, given) for name, given in [(notice, facts), *below]
    )
    return queue(hosted.work, kind, address, compose(hosted, seat, source), hosted=hosted, seat=seat, held=held)


def tell_all(hosted: HostedGame, notice: str, /, but: Seat | None = None, **facts: Any) -> None:
    for seat in hosted.audience:
        if seat is not but:
            tell(hosted, seat, notice, **facts)


def tell_address(hosted: HostedGame, address: str, notice: str, /, held: Held | None = None, **facts: Any) -> None:
    """The same, for someone who has no seat."""
    source = hosted.templates.macro("mail/notices.j2", notice, names_for(hosted, None), facts)
    queue(
        hosted.work,
        "notice",
        address,
        lay_out(hosted.templates, source, Guard(hosted.ruleset)),
        hosted=hosted,
        held=held,
    )


def tell_person(work: Work, address: str, notice: str, /, held: Held | None = None, **facts: Any) -> None:
    """The same, about no one game."""
    source = work.templates().macro("mail/notices.j2", notice, NO_GAME, facts)
    queue(work, "notice", address, lay_out(work.templates(), source, Guard()), held=held)
