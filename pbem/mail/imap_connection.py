"""One IMAP connection on which no call can hang. After any fault it is dead, and a new one must be made.

aioimaplib never fails a pending command when the connection is lost, so every call is raced against that and a timeout.
"""

import asyncio
import base64
import logging
import re
import ssl
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import aioimaplib
from aioimaplib import Command, IMAP4ClientProtocol, quoted

from pbem.config import ImapConfig
from pbem.mail.transport import MailFault, distrust, spellings_of_password

T = TypeVar("T")
_SLICE = 4096

# At DEBUG it logs passwords and whole mails.
logging.getLogger("aioimaplib").setLevel(logging.WARNING)
logging.getLogger("aioimaplib.aioimaplib").setLevel(logging.WARNING)


def folder_name(name: str) -> str:
    """Quoted, in the modified UTF-7 of RFC 3501."""

    def shifted(run: re.Match[str]) -> str:
        return "&" + base64.b64encode(run.group().encode("utf-16-be"), b"+,").decode().rstrip("=") + "-"

    return str(quoted(re.sub(r"[^ -~]+", shifted, name.replace("&", "&-"))))


def said(response: Any) -> str:
    return bytes(response.lines[-1]).decode(errors="replace").rstrip(".") if response.lines else "no reason"


class _Protocol(IMAP4ClientProtocol):  # type: ignore[misc]
    heard = 0

    def data_received(self, data: bytes) -> None:
        # Its parser takes a stack frame for each line that it is handed at once.
        self.heard += 1
        for start in range(0, len(data), _SLICE):
            super().data_received(data[start : start + _SLICE])

    async def welcome(self, command: bytes) -> None:
        try:
            await super().welcome(command)
        except aioimaplib.Error:  # a greeting of BYE
            self.transport.abort()

    def _continuation(self, line: bytes) -> None:
        # A refused XOAUTH2 token comes as a challenge, which waits for an empty answer before the NO.
        if self.pending_sync_command is not None and self.pending_sync_command.name == "AUTHENTICATE":
            self.send("")
        else:
            super()._continuation(line)


class Connection:
    def __init__(self, config: ImapConfig) -> None:
        self.config = config
        self._loop = asyncio.get_running_loop()
        self.lost: asyncio.Future[Any] = self._loop.create_future()
        self.protocol = _Protocol(self._loop, self._on_lost)
        self.name = "The IMAP server {}:{}".format(*config.endpoint)

    def _on_lost(self, error: Exception | None) -> None:
        if not self.lost.done():
            self.lost.set_result(None)

    def abort(self) -> None:
        for task in list(self.protocol.tasks):
            task.cancel()
        if self.protocol.transport:
            self.protocol.transport.abort()

    async def call(self, awaitable: Awaitable[T]) -> T:
        """The timeout counts silence, so a large mail may take its time on a slow line."""
        task = asyncio.ensure_future(awaitable)
        try:
            heard = -1
            while not (task.done() or self.lost.done()) and heard != self.protocol.heard:
                heard = self.protocol.heard
                await asyncio.wait([task, self.lost], timeout=self.config.timeout, return_when=asyncio.FIRST_COMPLETED)
            if task.done():
                return task.result()
            if self.lost.done():
                raise MailFault(f"{self.name} dropped the connection; if this lasts, check its port and security.")
            raise MailFault(f"{self.name} did not answer in time; if this lasts, check its port and security.")
        except BaseException as error:
            task.cancel()
            self.abort()
            if isinstance(error, ssl.SSLCertVerificationError):
                raise distrust(self.name, error) from None
            if isinstance(error, OSError | aioimaplib.AioImapException):
                raise MailFault(
                    f"{self.name} cannot be reached ({error}); check its host, port and security."
                ) from None
            raise

    async def command(self, name: str, *arguments: str) -> Any:
        return await self.call(
            self.protocol.execute(Command(name, self.protocol.new_tag(), *arguments, loop=self._loop))
        )

    def ok(self, response: Any, what: str) -> list[bytes]:
        if response.result != "OK":
            raise MailFault(f"{self.name} refused to {what} ({said(response)}).")
        return list(response.lines)

    async def open(self, credential: Callable[[], str]) -> None:
        config, protocol = self.config, self.protocol
        secret = await asyncio.to_thread(credential)
        tls = config.tls() if config.security != "none" else None
        direct = tls if config.security == "tls" else None
        await self.call(self._loop.create_connection(lambda: protocol, *config.endpoint, ssl=direct))
        await self.call(protocol.wait("AUTH|NONAUTH"))
        if tls and not direct:
            if (await self.command("STARTTLS")).result != "OK":
                raise MailFault(f'{self.name} does not offer STARTTLS; try security = "tls" on port 993.', lasting=True)
            upgrade = self._loop.start_tls(protocol.transport, protocol, tls, server_hostname=config.host)
            protocol.transport = await self.call(upgrade)
        if config.auth == "oauth2":
            response, remedy = await self.call(protocol.xoauth2(config.user, secret)), "sign in again with `pbem login`"
        else:
            for password in spellings_of_password(secret):
                response = await self.call(protocol.login(quoted(config.user), password))
                if response.result == "OK":
                    break
            remedy = "check user and password under [imap]; most providers want an app password"
        if response.result != "OK":
            passing = "[UNAVAILABLE]" in said(response)
            raise MailFault(
                f"{self.name} refused the login of {config.user} ({said(response)}); {remedy}.", not passing
            )
        await self.call(protocol.capability())
