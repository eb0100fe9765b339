"""A program's check of one seat's orders. The receipt waits in the outbox for what it prints, and nothing else does."""

import secrets
import tempfile
import threading
from html import escape
from pathlib import Path

from sqlmodel import col, select

from engine.results import File
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.moderation import folder, programs
from pbem.hosting.moderation.programs import Ran
from pbem.hosting.orders.receipt_mail import CHECK_PLACE, has_a_check
from pbem.hosting.service import Service
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import deadlines
from pbem.reports.results import barred
from pbem.store.schema import FiledSheet, Outbox

LONGEST_SECONDS = 60
WAITING = select(Outbox.id, Outbox.seat_id).where(Outbox.status == "checking").order_by(col(Outbox.id))


def check(
    service: Service, seat_id: int, lines: list[str], files: list[File], stopping: threading.Event | None = None
) -> Ran:
    """Its seed is not the turn's, or a player could learn the dice from it."""
    with tempfile.TemporaryDirectory(prefix="pbem-check-", ignore_cleanup_errors=True) as scratch:
        with service.read() as work:
            hosted, seat = HostedGame.with_seat(work, seat_id)
            if not has_a_check(hosted):
                return Ran("", "")
            program = programs.named(work.config, hosted.game.program or "")
            folder.write(hosted, Path(scratch), secrets.token_hex(32), {seat.name: (lines, files)})
        return programs.run(program.check, Path(scratch), min(program.timeout, LONGEST_SECONDS), stopping)


def in_words(ran: Ran) -> str:
    fault = ran.fault and f"The check did not pass: it {ran.fault}. Your orders are on file all the same."
    return "\n".join(filter(None, [ran.output, fault])) or "It found nothing wrong."


def finish_receipt(service: Service, mail_id: int, stopping: threading.Event | None = None) -> None:
    with service.read() as work:
        mail = work.get(Outbox, mail_id)
        sheet = work.get(FiledSheet, mail.sheet_id or 0) if mail else None
        given = sheet and (sheet.seat_id, sheet.lines or [], blobs.files_of(sheet.files))
    ran = check(service, *given, stopping) if given else Ran("", "")
    with service.write() as work:
        mail, said = work.get(Outbox, mail_id), in_words(ran)
        if mail is None or mail.status != "checking":
            return
        mail.text = mail.text.replace(barred(CHECK_PLACE), barred(said))
        mail.html = mail.html.replace(barred(CHECK_PLACE), escape(barred(said)))
        mail.status, mail.subject = "queued", mail.subject + ", but the check failed" * bool(ran.fault)
        if sheet := work.get(FiledSheet, mail.sheet_id or 0):
            (hosted, seat), sheet.checked = HostedGame.with_seat(work, sheet.seat_id), said
            if seat.sheet_id == sheet.id and hosted.game.status in OPEN:
                seat.sheet_faulty = bool(ran.fault)
                deadlines.reckon(hosted)
