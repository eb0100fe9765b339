"""Carrying out mail that speaks for no seat. It is answered within the allowance for mail with no credential."""

from datetime import timedelta

from pbem.errors import PbemError
from pbem.hosting.club import moving
from pbem.hosting.orders import filing, receipt_mail
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people import players
from pbem.hosting.people.access import Asker
from pbem.hosting.people.held_requests import ALIAS, ENROL, is_pending
from pbem.hosting.sending import allowance, rate_limits
from pbem.hosting.sending.allowance import Unasked
from pbem.hosting.sending.outbox import InReplyTo
from pbem.hosting.service import Work
from pbem.inbound.handlers import enrolling, public
from pbem.inbound.handlers.calls import Call, obey
from pbem.inbound.identify import Credential, Sender, Writer
from pbem.inbound.prepare import Prepared
from pbem.mail_commands import Command, Trait
from pbem.store.schema import Held, Inbox
from pbem.trust import Trust

GREETED_EVERY = timedelta(days=7)


def execute(work: Work, mail: Inbox, prepared: Prepared, writer: Writer, request: Request) -> None:
    sender, reply, receipt = prepared.sender, InReplyTo(prepared.message_id), filing.receipt_for(None, request)
    held = work.get(Held, writer.held_id) if writer.held_id else None
    answers = [command for command in request.commands if command.has(Trait.ENROLS) or command.verb == "CONFIRM"]
    if held and answers:
        _confirm(work, receipt, held, max(answers, key=lambda command: command.has(Trait.ENROLS)), sender, reply)
        return
    if held and not request.commands and is_pending(work, held):
        receipt.held = held
        receipt.done("confirm_again")
    if writer.failed_sign_on:
        receipt.done("sign_on_failed", slowed=writer.failed_sign_on.slowed)

    asker, commands = Asker(work, Trust.FROM_ALONE, sender.address), request.commands
    if mail.junk and writer.credential is Credential.NONE:
        ignored, commands = f"in Junk, with {'a wrong password' if writer.failed_sign_on else 'no credential'}", []
    elif sender.forged:
        ignored, commands = "it failed DMARC", []
    elif commands or receipt.errors or receipt.notes:
        ignored = "" if _may_answer(work, sender) else "over the cap on answers to strangers"
    else:
        ignored = "" if _greet(asker, mail, prepared, receipt) else "a stranger's, with no command"
    if request.chat and not ignored and any(command.verb == "APPLY" for command in commands):
        mail.for_digest = prepared.opening
    for command in commands:
        if not ignored or command.has(Trait.UNANSWERED):
            obey(Call(asker, receipt, command))
    if ignored:
        mail.status, mail.note = "ignored", ignored
    else:
        mail.note = "a stranger's command" if commands else "a stranger's, who was told how to start"
        receipt_mail.send(work, receipt, sender.address, reply)


def _may_answer(work: Work, sender: Sender) -> bool:
    player = players.find(work, sender.address)
    return allowance.may_answer(work, sender.address, Unasked.PLAYER if player and player.member else Unasked.STRANGER)


def _greet(asker: Asker, mail: Inbox, prepared: Prepared, receipt: Receipt) -> bool:
    """Mail with no command goes to the GM's digest. Says whether its writer is told how to start, as they are once."""
    work, config = asker.work, asker.work.config.service
    if asker.address in config.gms:
        return False
    if len(prepared.opening.split()) > 1:  # more than "Thanks"
        mail.for_digest = prepared.opening
    if prepared.answers_ours or config.address in config.gms:  # where the address is shared, it may be private mail
        return False
    if rate_limits.count(work, f"greeted {asker.address}", GREETED_EVERY) > 1 or not _may_answer(work, prepared.sender):
        return False
    receipt.chat = []
    public.how_to_start(asker, receipt)
    return True


def _confirm(work: Work, receipt: Receipt, held: Held, command: Command, sender: Sender, reply: InReplyTo) -> None:
    """The token of the mail that asked proves that mailbox."""
    place = None
    try:
        if not is_pending(work, held):
            raise PbemError("That has been dealt with, or has lapsed. Send the request again if you need to.")
        if held.kind == ENROL:
            place = enrolling.confirm(
                Call(Asker(work, Trust.MAILBOX, held.address), receipt, command), held, sender.name
            )
        elif held.kind == ALIAS:
            moving.confirm(work, held)
            receipt.done("alias_set")
        else:
            seat = moving.confirm(work, held)
            receipt.done("address_set", name=seat.name if seat else "each of your seats")
    except PbemError as error:
        receipt.refuse(str(command), error)
        receipt.held = held if is_pending(work, held) else None
    if rate_limits.count(work, f"confirmations {held.address}") <= allowance.FOR_AN_ADDRESS_AN_HOUR:
        receipt_mail.send(work, receipt, held.address, reply, *place or ())
