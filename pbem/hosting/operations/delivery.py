"""The outbox's side of sending: what goes next, and what each outcome means. Delivery is at least once."""

import logging
from dataclasses import dataclass
from datetime import UTC, timedelta
from functools import cache
from html import escape
from mimetypes import guess_type
from typing import Any

from sqlalchemy import Select, bindparam
from sqlalchemy.orm import aliased
from sqlmodel import col, func, select, update

from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import after_restore, alerts, allowance, rate_limits
from pbem.hosting.sending.outbox import PASSWORD_PLACE
from pbem.hosting.service import Work
from pbem.hosting.turns import deadlines, reporting
from pbem.mail.compose import Attachment, Outgoing
from pbem.mail.replies import MARKER
from pbem.mail.transport import Undelivered
from pbem.reports.results import picture_id
from pbem.store.schema import Game, Outbox, Report, Seat

log = logging.getLogger(__name__)
FIRST_RETRY = timedelta(seconds=2)
LONGEST_RETRY = timedelta(hours=1)
GIVE_UP_AFTER = timedelta(days=5)
TRIES_BEFORE_ALERT = 8
LATE = timedelta(minutes=10)
KEPT_FOR_REPORTS = 0.1  # of the daily allowance, for these kinds
_ESSENTIAL = ("report", "welcome", "alert", "signin")
_REFUSED = 9  # the priority of a mail that has failed, so that the others are tried before it
_BOUNCING = select(Seat).where(Seat.address == bindparam("address"), Seat.bounce != "")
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
    if (free := after_restore.may_go(work)) is not None:
        first = first.where(free)
    if (left := allowance.left(work)) is not None:
        is_essential = col(Outbox.kind).in_(_ESSENTIAL) & (
            col(Outbox.unasked_at).is_(None) | (col(Outbox.kind) == "signin")
        )
        if left <= 0:
            return None
        if left <= (allowance.per_day(work) or 0) * KEPT_FOR_REPORTS:
            first = first.where(is_essential)
        if left < work.session.exec(select(func.count()).where(Outbox.status == "queued")).one():
            first = first.order_by(None).order_by(~is_essential, col(Outbox.priority), col(Outbox.id))
    # A retry far in the future means that the clock has gone back.
    return work.session.scalar(first, {"now": work.now, "far": work.now + LONGEST_RETRY})


def any_due(work: Work) -> bool:
    return _first_due(work, _FIRST_ID) is not None


def next_parcel(work: Work) -> Parcel | None:
    row = _first_due(work, _FIRST)
    return Parcel(row, outgoing(work, row)) if row else None


def _is_current(work: Work, report: Report) -> bool:
    """Whether the deadline that it names still stands."""
    deadline = work.session.get_one(Game, report.game_id).deadline
    return deadline is not None and f"{deadline.astimezone(UTC):%Y%m%dT%H%M%S}" in (report.calendar or "")


def outgoing(work: Work, row: Outbox) -> Outgoing:
    text, html, picture, files = row.text, row.html, None, []
    given = row.files
    game = row.headers.get("X-PBEM-Game", "game")
    if row.report_id:
        report = work.session.get_one(Report, row.report_id)
        text, html, given = report.text, report.html, report.files
        picture, whole_map = reporting.pictures(report) if row.format in ("all", "html") else (None, None)
        if row.text:  # to stand above it
            text = text.replace(MARKER, f"{MARKER}\n\n{row.text.strip()}", 1)
            html = html.replace(MARKER, MARKER + (row.html or f"<p><b>{escape(row.text)}</b></p>"), 1)
        if row.format in ("all", "json") and row.kind == "report":
            files.append(Attachment(f"{game}-report-{report.turn}.json", "application/json", report.data.encode()))
        if whole_map:
            files.append(Attachment("whole-map.png", "image/png", whole_map))
        if report.calendar and _is_current(work, report) and row.format in ("all", "html"):
            calendar = report.calendar.replace("METHOD:PUBLISH\r\n", "")  # 0.1.0 wrote it, with no organizer
            files.append(Attachment("deadline.ics", 'text/calendar; charset="utf-8"', calendar.encode()))
    for file in blobs.files_of(given) if row.format != _BARE else ():
        kind, packing = guess_type(file.name)
        is_plain = kind and not packing and not kind.startswith(("message/", "multipart/"))
        data = blobs.content(work, row.game_id or 0, file)
        files.append(
            Attachment(file.name, str(kind) if is_plain else "application/octet-stream", data, picture_id(file))
        )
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
        service.sends_as,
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
    if (allowed := allowance.per_day(work)) and (allowance.left(work) or 0) <= allowed * KEPT_FOR_REPORTS:
        text = (
            f"Nearly {allowed} mails have gone within a day, which is per_day under [smtp]. Reports go first, and the "
            "rest waits until there is room. Raise per_day if your provider allows more."
        )
        if rate_limits.count(work, "allowance used", rate_limits.DAY) == 1:
            alerts.resolve(work, "allowance")
            alerts.alert(work, "allowance", "The day's allowance of mail is nearly used", text)
    if row.attempts:
        alerts.resolve(work, f"undelivered {row.recipient}")
    for seat in work.session.scalars(_BOUNCING, {"address": row.recipient}).all():
        alerts.reachable(HostedGame.of(work, seat.game_id), seat)
    if row.kind == "report" and row.game_id and work.now - row.queued_at > LATE:
        hosted = HostedGame.of(work, row.game_id)
        report = work.get(Report, row.report_id) if row.report_id else None
        if row.turn == hosted.game.turn - 1 and not (report and report.part):  # which only repeats a turn's report
            deadlines.allow_for_late_reports(hosted)


def _failed(work: Work, row: Outbox, failure: Undelivered) -> None:
    """A refusal is only noted here. Whose fault it is shows once the other mail has been tried."""
    row.attempts, row.error = row.attempts + 1, str(failure)
    log.warning("could not send %s %s to %s: %s", row.kind, row.id, row.recipient, failure)
    if failure.verdict == "too large" and row.format != _BARE:
        row.format = _BARE
        text = f"The server refused a {row.kind} as too large ({failure}), so such mail goes as plain text alone."
        alerts.alert(work, "too large", "A mail was too large", text)
    elif failure.verdict != "later" and failure.at is None:
        give_up(work, row, blames_recipient=failure.verdict == "never")
    else:
        row.retry_at = work.now + min(LONGEST_RETRY, FIRST_RETRY * 2 ** min(row.attempts - 1, 20))
        row.priority = max(row.priority, _REFUSED)
        if failure.at is None:
            put_off(work, row)


def find(work: Work, message_id: str) -> Outbox | None:
    """If it still waits."""
    return work.session.scalar(select(Outbox).where(_THIS_ONE, Outbox.status == "queued"), {"sent_as": message_id})


def put_off(work: Work, row: Outbox) -> None:
    """It alone is in trouble, which may pass."""
    if row.attempts < TRIES_BEFORE_ALERT and not (row.attempts > 1 and work.now - row.queued_at > LONGEST_RETRY):
        return
    if work.now - row.queued_at >= GIVE_UP_AFTER:
        give_up(work, row, blames_recipient=True)
    elif row.kind != "alert":
        text = (
            f"Mail to {row.recipient} has been put off {row.attempts} times ({row.error}). It is tried for five days, "
            "and a turn waits for its reports; `pbem turn run` does not."
        )
        alerts.alert(work, f"undelivered {row.recipient}", "Mail is delayed", text)


def ask_the_gm(work: Work, row: Outbox) -> None:
    """Whether this alert gets through is the evidence that is lacking."""
    text = (
        f"The server refused a {row.kind} to {row.recipient} ({row.error}). `pbem mail list` shows what became of it."
    )
    alerts.alert(work, f"undelivered {row.recipient}", "A mail was refused", text)


def give_up(work: Work, row: Outbox, blames_recipient: bool) -> None:
    row.status = "failed"
    seat = work.session.get(Seat, row.seat_id) if row.seat_id else None
    if blames_recipient and seat and seat.address == row.recipient:
        alerts.bounced(HostedGame.of(work, seat.game_id), seat, row.error)
    elif not blames_recipient and row.kind != "alert":
        ask_the_gm(work, row)


@cache
def games_with_unsent_reports() -> Select[Any]:
    """Those in which a player has yet to be sent the last turn's report for the first time."""
    earlier = aliased(Outbox)
    was_sent = select(earlier.id).where(
        earlier.game_id == Outbox.game_id, earlier.report_id == Outbox.report_id, earlier.status == "sent"
    )
    unsent = (
        select(Outbox.game_id).join(Seat, col(Seat.id) == Outbox.seat_id).join(Game, col(Game.id) == Outbox.game_id)
    )
    is_last = Outbox.turn == Game.turn - 1
    return unsent.where(
        Outbox.status == "queued", Outbox.kind == "report", Seat.role == "player", is_last, ~was_sent.exists()
    )
