"""A scripted player, who knows only what comes by mail."""

import asyncio
import email
import email.policy
import json
from collections.abc import Sequence
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from typing import Any

import aiosmtplib
import msgspec

from engine.dice import Dice, seed_from
from engine.playtest import Playtest
from engine.ruleset import AnyRuleset
from pbem.config import ImapConfig
from pbem.demo.servers import HOST, LoopbackMail
from pbem.hosting.service import wall_clock
from pbem.mail.imap import ImapMailbox
from pbem.mail.transport import Arrival, Place


def text_of(mail: EmailMessage) -> str:
    body = mail.get_body(("plain",))
    return str(body.get_content()).replace("\r\n", "\n") if body else ""


def data_of(report: EmailMessage) -> Any:
    attached = (part for part in report.iter_attachments() if "-report-" in (part.get_filename() or ""))
    return json.loads(next(attached).get_content())


def bot_orders(ruleset: AnyRuleset, report: EmailMessage) -> str:
    """What the bot would write, from the report's JSON alone."""
    data = data_of(report)
    view = msgspec.convert(data["view"], type(Playtest(ruleset).view(None)))
    return ruleset.bot(view, Dice(seed_from(data["seat"]), data["turn"])).strip() or "PASS"


class Player:
    def __init__(self, seat: str, address: str, password: str, servers: LoopbackMail) -> None:
        self.seat, self.address, self._smtp_port = seat, address, servers.smtp_port
        config = ImapConfig(host=HOST, port=servers.imap_port, security="none", user=address, password=password)
        self.mailbox = ImapMailbox(config, config.secret, wall_clock)
        self.unread: list[EmailMessage] = []
        self._place: Place = {}

    async def check(self) -> None:
        async def keep(arrivals: Sequence[Arrival], place: Place) -> None:
            self._place = place
            self.unread += [email.message_from_bytes(arrival.raw, policy=email.policy.default) for arrival in arrivals]

        await self.mailbox.read(self._place, keep, thorough=False)

    async def receive(self, kind: str) -> EmailMessage:
        """Wait for the next mail of this kind."""
        while True:
            await self.check()
            for mail in self.unread:
                if mail["X-PBEM-Kind"] == kind:
                    self.unread.remove(mail)
                    return mail
            await self.mailbox.wait(asyncio.sleep(0.5))

    async def reply(self, original: EmailMessage, text: str) -> EmailMessage:
        """As a phone would: on top, with the whole mail quoted below."""
        mail = EmailMessage()
        mail["From"], mail["To"], mail["Subject"] = self.address, original["Reply-To"], f"Re: {original['Subject']}"
        mail["Date"], mail["Message-ID"] = formatdate(), make_msgid(domain="example.test")
        mail["In-Reply-To"] = original["Message-ID"]
        quote = "".join(f"> {line}\n" for line in text_of(original).splitlines())
        mail.set_content(f"{text}\n\nSent from my iPhone\n\nOn {original['Date']}, {original['From']} wrote:\n{quote}")
        await aiosmtplib.send(mail, hostname=HOST, port=self._smtp_port, start_tls=False)
        return mail
