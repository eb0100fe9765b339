"""A receipt in words, and as a mail."""

import re
from typing import Any

from markupsafe import Markup

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import forecasts
from pbem.hosting.orders.receipts import MOST_ECHOED, Note, Receipt
from pbem.hosting.people.held_requests import POST
from pbem.hosting.sending.outbox import NO_GAME, InReplyTo, compose, names_for, queue
from pbem.hosting.service import Work
from pbem.mail.tokens import blank_tokens
from pbem.passwords import BLANK, blank_passwords
from pbem.reports import markup
from pbem.reports.guard import Guard
from pbem.reports.pages import lay_out
from pbem.reports.templates import Templates
from pbem.reports.text import as_text
from pbem.store.schema import Seat

CHECK_PLACE = "(what-the-check-prints)"


def has_a_check(hosted: HostedGame) -> bool:
    program = hosted.work.config.programs.get(hosted.game.program or "")
    return bool(program and program.check)


def _awaits_a_check(hosted: HostedGame | None, receipt: Receipt) -> bool:
    return bool(hosted and receipt.changed and receipt.sheet and has_a_check(hosted))


def _echo(text: str) -> str:
    text = blank_passwords(blank_tokens(text[:1000]))
    return text if len(text) <= 300 else text[:300] + "..."


def _explain(line: str, message: str) -> str:
    """A message may quote words from its line."""
    return re.sub(r'"[^"]*"', f'"{BLANK}"', message) if blank_passwords(line) != line else message


def _outcomes(templates: Templates, names: dict[str, Any], receipt: Receipt) -> list[str]:
    """A few words for each thing that was done."""
    notes = [Note("filed", {"sheet": receipt.sheet}, True)] if receipt.changed else []
    if failing := {warning.line for warning in receipt.warnings if warning.fails}:
        notes.append(Note("will_fail", {"count": len(failing)}, True))
    notes += [note for note in receipt.notes if note.outcome]
    source = templates.render("mail/outcomes.j2", **names, notes=notes)
    return list(dict.fromkeys(markup.plain(line.strip()) for line in str(source).split("\n") if line.strip()))


def _names(hosted: HostedGame | None, seat: Seat | None) -> dict[str, Any]:
    return names_for(hosted, seat) if hosted else NO_GAME


def words_of(work: Work, receipt: Receipt, hosted: HostedGame | None, seat: Seat | None) -> dict[str, Any]:
    """The pieces that are worded by templates of their own."""
    templates, names = hosted.templates if hosted else work.templates(), _names(hosted, seat)
    forecast = receipt.forecast
    worded = [(note, templates.macro("mail/notes.j2", note.name, names, note.facts)) for note in receipt.notes]
    return {
        "outcomes": _outcomes(templates, names, receipt),
        "notes": [text for note, text in worded if not note.below],
        "sections": [text for note, text in worded if note.below],
        "forecast": forecasts.in_words(hosted, seat, forecast) if hosted and seat and forecast else Markup(),
    }


def source(
    work: Work, receipt: Receipt, hosted: HostedGame | None = None, seat: Seat | None = None, whole: bool = True
) -> Markup:
    """As markup. Unless `whole`, without the title and the closing lines, to stand inside a report."""
    sheet = hosted.sheet(seat) if hosted and seat else None
    faults = [
        fault._replace(text=_echo(fault.text), message=_explain(fault.text, fault.message))
        for fault in receipt.errors[:MOST_ECHOED]
    ]
    return (hosted.templates if hosted else work.templates()).render(
        "mail/receipt.j2",
        **_names(hosted, seat),
        **words_of(work, receipt, hosted, seat),
        whole=whole,
        errors=[(fault.text, fault.message) for fault in faults],
        faults=faults,
        confirmable=bool(
            receipt.held and (receipt.held.request.get("guesses") or (receipt.held.kind == POST and receipt.guesses))
        ),
        earlier_guesses=receipt.earlier_guesses,
        warnings=receipt.warnings,
        holds_turn=bool(
            hosted
            and seat
            and (seat.sheet_faulty or seat.guesses)
            and not _awaits_a_check(hosted, receipt)
            and hosted.game.early is not None
        ),
        error_count=len(receipt.errors),
        strays=list(map(_echo, receipt.strays[:MOST_ECHOED])),
        stray_count=len(receipt.strays),
        chat=list(map(_echo, receipt.chat[:MOST_ECHOED])),
        chat_count=len(receipt.chat),
        sheet=receipt.sheet,
        files=sheet.files if sheet and receipt.sheet is not None else [],
        checked=CHECK_PLACE if whole and _awaits_a_check(hosted, receipt) else sheet.checked if sheet and whole else "",
        awaited=bool(seat and seat.awaited and seat.address),
    )


def as_plain_text(hosted: HostedGame, seat: Seat, receipt: Receipt) -> str:
    """For a reader who cannot reply to it."""
    return as_text(markup.parse(source(hosted.work, receipt, hosted, seat, whole=False)), Guard())


def send(
    work: Work,
    receipt: Receipt,
    address: str,
    reply: InReplyTo | None,
    hosted: HostedGame | None = None,
    seat: Seat | None = None,
) -> None:
    text = source(work, receipt, hosted, seat)
    page = compose(hosted, seat, text) if hosted and seat else lay_out(work.templates(), text, Guard())
    # A player who has just left must not be handed a token for the seat.
    holder = seat if hosted and seat and hosted.address(seat) == address else None
    mail = queue(work, "receipt", address, page, hosted=hosted, seat=holder, held=receipt.held, reply=reply)
    mail.reply_starts = receipt.reply_starts
    mail.status = "checking" if _awaits_a_check(hosted, receipt) else mail.status
    mail.sheet_id = holder.sheet_id if holder and receipt.sheet is not None else None
