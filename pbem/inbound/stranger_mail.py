"""Carrying out the mail of someone with no seat. It is answered only for a command, and never often."""

from pbem.errors import PbemError
from pbem.hosting.orders import filing, receipt_mail
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people.held_requests import is_pending
from pbem.hosting.sending import rate_limits
from pbem.hosting.sending.outbox import InReplyTo
from pbem.hosting.service import Work
from pbem.inbound.handlers import enrolling, settings
from pbem.inbound.handlers.calls import Call, obey
from pbem.inbound.identify import Credential, Sender, Writer
from pbem.inbound.prepare import Prepared
from pbem.mail_commands import Command, Trait
from pbem.store.schema import Held, Inbox


def execute(work: Work, mail: Inbox, prepared: Prepared, writer: Writer, request: Request) -> None:
    sender, reply, receipt = prepared.sender, InReplyTo(prepared.message_id), filing.receipt_for(None, request)
    held = work.get(Held, writer.held_id) if writer.held_id else None
    enrols = next((command for command in request.commands if command.has(Trait.ENROLS)), None)
    if held and (enrols or "CONFIRM" in request.verbs):
        _confirm(work, receipt, held, enrols)
        if rate_limits.count(work, f"confirmations {held.address}") <= rate_limits.UNPROVEN_AN_HOUR:
            receipt_mail.send(work, receipt, held.address, reply)
        return
    if held and not request.commands and is_pending(work, held):
        receipt.held = held
        receipt.done("confirm_again")
    if writer.failed_sign_on:
        receipt.done("sign_on_failed", slowed=writer.failed_sign_on.slowed)

    if mail.junk and writer.credential is Credential.NONE:
        ignored = "in Junk, with a wrong password" if writer.failed_sign_on else "in Junk, with no credential"
    elif not (request.commands or receipt.errors or receipt.notes):
        ignored = "a stranger's, with no command"
        says_something = len(prepared.opening.split()) > 1  # more than "Thanks"
        if says_something and not sender.forged and sender.address not in work.config.service.gms:
            mail.for_digest = prepared.opening
    else:
        ignored = why_not_to_answer(work, sender)
    if ignored:
        mail.status, mail.note = "ignored", ignored
        return
    for command in request.commands:
        obey(Call(work, sender.address, receipt, command))
    mail.note = "a stranger's command"
    receipt_mail.send(work, receipt, sender.address, reply)


def why_not_to_answer(work: Work, sender: Sender) -> str:
    if sender.forged:
        return "it failed DMARC"
    return "" if rate_limits.may_write_to_stranger(work, sender.address) else "over the cap on answers to strangers"


def _confirm(work: Work, receipt: Receipt, held: Held, enrols: Command | None) -> None:
    try:
        if not is_pending(work, held):
            raise PbemError("That has been dealt with, or has lapsed. Send the request again if you need to.")
        if held.kind in ("address", "alias"):
            settings.move(work, receipt, held)
        else:
            enrolling.enrol(work, receipt, held, enrols)
    except PbemError as error:
        receipt.refuse(str(enrols or "CONFIRM"), error)
        receipt.held = held if is_pending(work, held) else None
