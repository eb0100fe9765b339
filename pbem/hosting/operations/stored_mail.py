"""The GM's view of stored mail. Mail that came in is known by its number, and ours as "out-" and a number."""

import re
from typing import Any

from sqlalchemy.orm import defer
from sqlmodel import col, select, update

from pbem.errors import PbemError, describe
from pbem.hosting.club.listing import iso
from pbem.hosting.operations import delivery, encrypted_mail
from pbem.hosting.sending import after_restore, alerts
from pbem.hosting.service import Work
from pbem.mail.letter import Letter
from pbem.mail.redaction import readable
from pbem.mail.tokens import blank_tokens
from pbem.store.schema import Inbox, Outbox


def _summary(row: Inbox | Outbox) -> dict[str, Any]:
    if isinstance(row, Inbox):
        name, box, at, address, note = str(row.id), "inbox", row.arrived_at, row.sender, row.note
    else:
        name, box, at, address, note = f"out-{row.id}", "outbox", row.queued_at, row.recipient, row.error
    facts = {"id": name, "box": box, "status": row.status, "at": iso(at.replace(microsecond=0)), "address": address}
    return facts | {"subject": blank_tokens(row.subject), "note": blank_tokens(note)}


def listing(work: Work, status: str | None, limit: int) -> list[dict[str, Any]]:
    """The latest of each box, and all that needs the GM."""
    rows: list[Inbox | Outbox] = []
    for box, bulk, troubled in ((Inbox, Inbox.raw, "aside"), (Outbox, Outbox.record, "failed")):
        newest = select(box).options(defer(bulk)).order_by(col(box.id).desc())  # type: ignore[arg-type]
        rows += work.session.exec((newest.where(box.status == status) if status else newest).limit(limit))  # type: ignore[arg-type]
        rows += work.session.exec(newest.where(box.status == troubled)) if not status else []  # type: ignore[arg-type]
    rows.sort(key=lambda row: row.arrived_at if isinstance(row, Inbox) else row.queued_at)
    return list({summary["id"]: summary for summary in map(_summary, rows)}.values())


def find(work: Work, name: str) -> Inbox | Outbox:
    parts = re.fullmatch(r"(out-?)?([0-9]{1,9})", name.lower())
    row: Inbox | Outbox | None = None
    if parts:
        row = work.session.get(Outbox, int(parts[2])) if parts[1] else work.session.get(Inbox, int(parts[2]))
    if row is None:
        raise PbemError(f'There is no mail "{name}".', "`pbem mail list` shows their ids.")
    return row


def details(work: Work, row: Inbox | Outbox) -> dict[str, Any]:
    """With passwords and tokens blanked."""
    if row.pruned:
        text = "(pruned)"
    elif isinstance(row, Outbox):
        text = delivery.outgoing(work, row).text if row.report_id else row.text
    else:
        try:
            text = readable(Letter(encrypted_mail.whole(work, row), row.size))
        except Exception as error:
            text = f"(it cannot be read: {describe(error)})"
        text += f"\n({encrypted_mail.NO_KEY})" if encrypted_mail.original(work, row) is None else ""
    return _summary(row) | {"text": blank_tokens(text)}


def retry(work: Work, row: Inbox | Outbox) -> None:
    again = ("aside", "ignored") if isinstance(row, Inbox) else ("failed", "cancelled", "queued")
    if row.status not in again or row.pruned:
        state = "pruned" if row.pruned else row.status
        raise PbemError(f"That mail is {state}; only mail that is {' or '.join(again)} can be tried again.")
    if isinstance(row, Inbox) and encrypted_mail.original(work, row) is None:
        raise PbemError(encrypted_mail.NO_KEY)
    if isinstance(row, Inbox):
        row.status, row.tries, row.junk = "new", 0, False
        alerts.resolve(work, f"aside {row.id}")
    elif row.status == "cancelled":
        raise PbemError(
            "That mail was cancelled because it was out of date.", "`pbem report resend` sends a report anew."
        )
    else:
        row.status, row.retry_at = "queued", None


def release(work: Work, drop: bool) -> None:
    """End the hold that a restore puts on the outbox."""
    if drop:
        work.session.exec(
            update(Outbox).where(col(Outbox.status) == "queued").values(status="cancelled", password=None)
        )
    after_restore.release_outbox(work)
