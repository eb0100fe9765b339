"""From the mailbox into the inbox."""

from asyncio import to_thread
from collections.abc import Sequence
from datetime import datetime

from sqlmodel import col, func, select

from pbem.errors import PbemError
from pbem.hosting.operations import health
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service
from pbem.inbound import storing
from pbem.mail.transport import PLACE, SINCE, Arrival, Mailbox, MailFault, Place
from pbem.store.database import set_setting, setting
from pbem.store.schema import Game, Inbox

FAILURES_BEFORE_ALERT = 8  # some three minutes of them, so that a server's restart troubles no one


class Collector:
    def __init__(self, service: Service, mailbox: Mailbox) -> None:
        self.service = service
        self.mailbox = mailbox
        self.failures = 0
        self._sound = False

    def place(self) -> Place:
        with self.service.read() as work:
            return dict(setting(work.session, PLACE) or {})

    def last_stored(self) -> int:
        with self.service.read() as work:
            return work.session.exec(select(func.max(Inbox.id))).one() or 0

    async def read(self, thorough: bool = True) -> datetime:
        """One complete reading. Gives the time at which it began."""
        while True:
            began = self.service.clock()
            try:
                await self._read(thorough)
                break
            except storing.PlaceMoved:
                continue
        self.failures = 0
        if thorough:
            await to_thread(health.note, self.service, health.READING)
        if not self._sound:
            await to_thread(self._recovered)
            self._sound = True
        return began

    async def _read(self, thorough: bool) -> None:
        place = await to_thread(self.place)

        async def keep(arrivals: Sequence[Arrival], new: Place) -> None:
            nonlocal place
            await to_thread(storing.store, self.service, arrivals, self.mailbox.shared, place, new)
            place = new

        await self.mailbox.read(place, keep, thorough)

    def _recovered(self) -> None:
        with self.service.write() as work:
            alerts.resolve(work, "mailbox unreachable")
            alerts.resolve(work, "mailbox refused")

    def note_failure(self, fault: PbemError, patient: bool) -> None:
        """Tell the GM, unless it may pass and nothing waits on it. `patient` means that another try comes soon."""
        self.failures, self._sound = self.failures + 1, False
        health.note(self.service, health.READING, fault)
        lasting = not isinstance(fault, MailFault) or fault.lasting
        with self.service.write() as work:
            if self.mailbox.shared and not setting(work.session, PLACE):
                # Replies to what is sent from now on must not be taken for mail from before our time.
                set_setting(work.session, PLACE, {SINCE: work.now.replace(microsecond=0).isoformat()})
            waiting = work.session.exec(select(Game.name).where(col(Game.due_at) <= work.now).limit(5)).all()
            if lasting or self.failures >= FAILURES_BEFORE_ALERT or (waiting and self.failures > patient):
                due = f", as in {', '.join(waiting)}" if waiting else ""
                text = f"{fault} No mail is lost, and turns wait until it can be read{due}."
                alerts.alert(
                    work, f"mailbox {'refused' if lasting else 'unreachable'}", "The mailbox cannot be read", text
                )
