"""From the outbox to the postman."""

import asyncio
import logging
import secrets
import time
from asyncio import to_thread
from dataclasses import replace

from sqlmodel import func, select

from pbem.errors import PbemError
from pbem.hosting.operations import delivery, health
from pbem.hosting.operations.delivery import Parcel
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service
from pbem.mail.compose import Outgoing, as_bytes
from pbem.mail.refusals import Blame, Refusals, names_the_mailbox
from pbem.mail.transport import MailFault, Postman, Undelivered
from pbem.store.schema import Outbox

log = logging.getLogger(__name__)
FAILURES_BEFORE_ALERT = 5


def _fault_of_the_account(failure: Undelivered) -> MailFault:
    remedy = "check its sending limit, and that it may send as the service's address (see sender under [service])"
    return MailFault(f"The SMTP server refuses our account's mail to everyone ({failure}); {remedy}.", lasting=True)


class Courier:
    def __init__(self, service: Service, postman: Postman) -> None:
        self.service = service
        self.postman = postman
        self.failures = 0
        self.stopping = asyncio.Event()
        self._sound = self._noted = False
        self._last_sent: float | None = None
        # Until an outcome is in the database nothing more is sent, so a full disk cannot send one mail for ever.
        self._unrecorded: tuple[Parcel, Undelivered | None] | None = None

    def _advance(self, take: bool = True) -> Parcel | None:
        if self._unrecorded:
            self._record(*self._unrecorded)
        with self.service.read() as work:  # a report's map is drawn now, so no writer may wait for this
            return delivery.next_parcel(work) if take else None

    def _record(self, parcel: Parcel, failure: Undelivered | None) -> None:
        with self.service.write() as work:
            delivery.record(work, parcel, failure)
            # An alert may reach the GM through a server that relays nothing else.
            went = failure is None and parcel.row.kind != "alert"
            if went and not self._sound:
                alerts.resolve(work, "sending unreachable")
                alerts.resolve(work, "sending refused")
        self._unrecorded = None
        if went:
            self._sound, self.failures = True, 0

    def _pause(self) -> float:
        """Seconds to wait, to keep the configured rate, across restarts too."""
        smtp = self.service.config.smtp
        if smtp is None or smtp.per_minute is None:
            return 0
        if self._last_sent is None:
            with self.service.read() as work:
                last = work.session.exec(select(func.max(Outbox.sent_at))).one()
                self._last_sent = time.monotonic() - (max(0.0, (work.now - last).total_seconds()) if last else 60)
        return self._last_sent + 60 / smtp.per_minute - time.monotonic()

    async def send_all(self) -> None:
        """Until nothing is due. Raises if the server or our account is at fault."""
        config = self.service.config.service
        refusals = Refusals((*config.gms, "@" + config.address.partition("@")[2]))
        await self._send_due(refusals)
        while refusals.open and not self.stopping.is_set():
            fault, more_to_try = await to_thread(self._judge, refusals)
            if fault:
                raise fault
            if not more_to_try:
                break
            await self._send_due(refusals)
        if not self._noted:
            await to_thread(health.note, self.service, health.SENDING)
            self._noted = True

    async def _send_due(self, refusals: Refusals) -> None:
        while parcel := await to_thread(self._advance, not (self.stopping.is_set() or refusals.is_hopeless)):
            if (pause := self._pause()) > 0:
                await wait_for(self.stopping, pause)
                continue  # a receipt may have come meanwhile
            mail = parcel.mail
            try:
                await self.postman.send(mail.sender, mail.recipient, as_bytes(mail))
                self._unrecorded = parcel, None
                refusals.sent(mail.message_id, mail.recipient)
            except Undelivered as failure:
                self._unrecorded = parcel, failure
                refusals.refused(mail.message_id, mail.recipient, failure, parcel.row.error)
            self._last_sent = time.monotonic()

    def _judge(self, refusals: Refusals) -> tuple[MailFault | None, bool]:
        """Acts on what is known of each refusal. Gives the account's fault, if so, and whether any mail is due now."""
        fault = None
        verdicts = {message_id: refusals.blame(refusal) for message_id, refusal in refusals.open.items()}
        with self.service.write() as work:
            for message_id, blame in verdicts.items():
                row, failure = delivery.find(work, message_id), refusals.open[message_id].failure
                is_for_good = failure.verdict == "never"
                if row is None:
                    del refusals.open[message_id]
                elif blame in (Blame.ACCOUNT, Blame.TRY_AGAIN):
                    row.retry_at = None
                    fault = fault or (_fault_of_the_account(failure) if blame is Blame.ACCOUNT else None)
                elif not is_for_good:
                    delivery.put_off(work, row)
                    del refusals.open[message_id]
                elif blame is Blame.RECIPIENT:
                    delivery.give_up(work, row, blames_recipient=failure.at == "RCPT" or names_the_mailbox(failure))
                    del refusals.open[message_id]
                elif Blame.TRY_AGAIN not in verdicts.values():
                    delivery.ask_the_gm(work, row)
            work.session.flush()
            return fault, delivery.any_due(work)

    def note_failure(self, fault: PbemError) -> None:
        """The alert waits in the outbox with the rest; meanwhile the log, `game show` and `doctor` tell."""
        self.failures, self._sound = self.failures + 1, False
        health.note(self.service, health.SENDING, fault)
        self._noted = False
        lasting = not isinstance(fault, MailFault) or fault.lasting
        with self.service.write() as work:
            # Under cron each run fails once, so the age of the mail counts too.
            old = select(Outbox.id).where(Outbox.status == "queued", Outbox.queued_at < work.now - delivery.LATE)
            if lasting or self.failures >= FAILURES_BEFORE_ALERT or work.session.exec(old.limit(1)).first():
                key = f"sending {'refused' if lasting else 'unreachable'}"
                alerts.alert(work, key, "Mail could not be sent", f"{fault} It is kept, and sent when that passes.")

    async def cry_out(self, title: str, text: str) -> None:
        """Alert the GM without the outbox, when the database itself is the trouble."""
        config, page = self.service.config.service, alerts.alert_page(title, text)
        message_id = f"<{secrets.token_hex(12)}@{config.address.partition('@')[2]}>"
        headers = {"Auto-Submitted": "auto-generated", "X-PBEM-Kind": "alert"}
        sender = config.sends_as
        mail = Outgoing(config.name, sender, "", title, message_id, self.service.clock(), headers, page.text)
        for gm in config.gms:
            try:
                await self.postman.send(sender, gm, as_bytes(replace(mail, recipient=gm)))
            except (PbemError, Undelivered) as error:
                log.warning("the GM could not be alerted: %s", error)


async def wait_for(event: asyncio.Event, seconds: float) -> bool:
    try:
        async with asyncio.timeout(seconds):
            return await event.wait()
    except TimeoutError:
        return False
