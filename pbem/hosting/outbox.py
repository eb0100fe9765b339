"""The outbox's side of sending: what goes next, and what each outcome means. Delivery is at least once."""

import logging
from dataclasses import dataclass
from datetime import timedelta
from html import escape
from typing import Any

from sqlalchemy import Select, bindparam
from sqlmodel import col, select, update

from pbem.hosting import after_restore, alerts, deadlines
from pbem.hosting.game_table import GameTable
from pbem.hosting.outgoing import PASSWORD_PLACE
from pbem.hosting.service import Work
from pbem.mail.compose import Attachment, Outgoing
from pbem.mail.replies import MARKER
from pbem.mail.transport import Undelivered
from pbem.reports.text import PROSE, wrap
from pbem.store.tables import Outbox, Report, Seat

log = logging.getLogger(__name__)
FIRST_RETRY = timedelta(seconds=2)
LONGEST_RETRY = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=5)
TRIES_BEFORE_ALERT = 8
LATE = timedelta(minutes=10)
_BARE = "bare"  # the format of a mail that was too large: its text alone
_retry_at = col(Outbox.retry_at)
_FIRST = (
    select(Outbox)
    .where(Outbox.status == "queued")
    .where(_retry_at.is_(None) | (_retry_at <= bindparam("now")) | (_retry_at > bindparam("far")))
    .order_by(col(Outbox.priority), col(Outbox.id))
    .limit(1)
)
_FIRST_ID = _FIRST.with_only_columns(col(Outbox.id))
# By Message-ID, since a restore may have given the number to another mail.
_THIS_ONE = col(Outbox.message_id) == bindparam("sent_as")
_CHANGE = update(Outbox).where(_THIS_ONE)


@dataclass(frozen=True)
class Parcel:
    row: Outbox  # as it was when it was taken
    mail: Outgoing


def _first_due(work: Work, first: Select[Any]) -> Any:
    free = after_restore.may_go(work)
    # A retry far in the future means that the clock has gone back.
    times = {"now": work.now, "far": work.now + LONGEST_RETRY}
    return work.session.scalar(first if free is None else first.where(free), times)


def any_due(work: Work) -> bool:
    return _first_due(work, _FIRST_ID) is not None


def next_parcel(work: Work) -> Parcel | None:
    row = _first_due(work, _FIRST)
    return Parcel(row, outgoing(work, row)) if row else None


def outgoing(work: Work, row: Outbox) -> Outgoing:
    text, html, picture, files = row.text, row.html, None, []
    game = row.headers.get("X-PBEM-Game", "game")
    if row.report_id:
        report = work.session.get_one(Report, row.report_id)
        text, html, picture = report.text, report.html, report.png
        if row.text:  # a line to stand above it
            text = text.replace(MARKER, "\n".join([MARKER, "", *wrap(row.text, PROSE)]), 1)
            html = html.replace(MARKER, f"{MARKER}<p><b>{escape(row.text)}</b></p>", 1)
        if row.format in ("all", "json") and row.kind == "report":
            files.append(Attachment(f"{game}-report-{report.turn}.json", "application/json", report.data.encode()))
        if report.calendar and not row.text and row.format in ("all", "html"):
            files.append(Attachment("deadline.ics", 'text/calendar; charset="utf-8"', report.calendar.encode()))
    if row.record and row.format != _BARE:
        packed = row.record.startswith(b"\x1f\x8b")
        name, kind = (f"{game}-record.json.gz", "gzip") if packed else (f"{game}-record.json", "json")
        files.append(Attachment(name, f"application/{kind}", row.record))
    if row.password:
        text, html = (body.replace(PASSWORD_PLACE, row.password) for body in (text, html))
    service = work.config.service
    html = html if row.format in ("all", "html") else ""
    return Outgoing(
        service.name,
        service.address,
        row.recipient,
        row.subject,
        row.message_id,
        row.queued_at,
        row.headers,
        text,
        html,
        picture,
        files,
    )


def record(work: Work, parcel: Parcel, failure: Undelivered | None) -> None:
    sent_as = parcel.mail.message_id
    if failure is None:
        if work.run(_CHANGE, sent_as=sent_as, status="sent", sent_at=work.now, password=None).rowcount:
            _sent(work, parcel.row)
    elif row := work.session.scalar(select(Outbox).where(_THIS_ONE), {"sent_as": sent_as}):
        _failed(work, row, failure)


def _sent(work: Work, row: Outbox) -> None:
    log.info("sent %s %s to %s", row.kind, row.id, row.recipient)
    if row.attempts >= TRIES_BEFORE_ALERT:
        alerts.resolve(work, f"undelivered {row.recipient}")
    if row.kind == "report" and row.game_id and not row.attempts and work.now - row.queued_at > LATE:
        table = GameTable.of(work, row.game_id)
        if row.turn == table.game.turn - 1:
            deadlines.allow_for_late_reports(table)


def _failed(work: Work, row: Outbox, failure: Undelivered) -> None:
    row.attempts, row.error = row.attempts + 1, str(failure)
    log.warning("could not send %s %s to %s: %s", row.kind, row.id, row.recipient, failure)
    if failure.verdict == "too large" and row.format != _BARE:
        row.format = _BARE
        text = f"The server refused a {row.kind} as too large ({failure}), so such mail goes as plain text alone."
        alerts.alert(work, "too large", "A mail was too large", text)
    elif failure.verdict == "later" and (work.now - row.queued_at < GIVE_UP_AFTER or row.attempts < TRIES_BEFORE_ALERT):
        row.retry_at = work.now + min(LONGEST_RETRY, FIRST_RETRY * 2 ** min(row.attempts - 1, 20))
        if row.attempts == TRIES_BEFORE_ALERT and row.kind != "alert":
            text = (
                f"Mail to {row.recipient} has been put off {row.attempts} times ({failure}). It is tried for five days."
            )
            alerts.alert(work, f"undelivered {row.recipient}", "Mail is delayed", text)
    else:
        row.status = "failed"
        seat = work.session.get(Seat, row.seat_id) if row.seat_id else None
        if seat and seat.address == row.recipient:
            alerts.bounced(GameTable.of(work, seat.game_id), seat, str(failure))
