"""A real SMTP server (aiosmtpd) that delivers into a real IMAP server (pymap, in memory), both on loopback."""

import asyncio
import logging
from argparse import Namespace
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any, Self

from aiosmtpd.smtp import SMTP, AuthResult, Envelope
from proxyprotocol.sock import SocketInfoLocal
from pymap.backend.dict import DictBackend, Identity
from pymap.imap import IMAPServer
from pymap.parsing.message import AppendMessage
from pymap.user import Passwords, UserMetadata
from pysasl.hashing import Cleartext

HOST = "127.0.0.1"
_PYMAP = {
    "host": HOST,
    "port": 0,
    "debug": False,
    "tls": False,
    "demo_data": False,
    "demo_user": "-",
    "demo_password": "-",
}
_UNSET = dict.fromkeys(("cert", "key", "passlib_cfg", "proxy_protocol"))


class LoopbackMail:
    """Mail goes to the given accounts, with or without a plus-tag, and nowhere else."""

    smtp_port: int
    imap_port: int

    def __init__(self, passwords: Mapping[str, str]) -> None:
        self._passwords = passwords
        self._accounts: dict[str, Identity] = {}
        # pymap keeps no reference to a session's task, so the garbage collector could destroy a live one.
        self._sessions: dict[asyncio.StreamWriter, asyncio.Task[Any] | None] = {}

    async def __aenter__(self) -> Self:
        for chatty in ("mail.log", "asyncio"):  # both remark on every client that hangs up
            logging.getLogger(chatty).setLevel(logging.ERROR)
        settings = Namespace(**_PYMAP, **_UNSET)
        backend, config = await DictBackend.init(settings, hash_context=Cleartext(), invalid_user_sleep=0)
        config.apply_context()
        for address, password in self._passwords.items():
            self._accounts[address] = account = Identity(address, backend.login, None, frozenset())
            await account.set(UserMetadata(config, address, password=await Passwords(config).hash_password(password)))
        self._pymap = IMAPServer(backend.login, config)
        self._imap = await asyncio.start_server(self._session, HOST, 0)
        self._smtp = await asyncio.get_running_loop().create_server(self._smtp_session, HOST, 0)
        self.imap_port, self.smtp_port = (server.sockets[0].getsockname()[1] for server in (self._imap, self._smtp))
        return self

    async def __aexit__(self, *error: object) -> None:
        self._smtp.close()
        self._imap.close()
        tasks = [task for task in self._sessions.values() if task]
        for writer in list(self._sessions):
            writer.transport.abort()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _session(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._sessions[writer] = asyncio.current_task()
        try:
            await self._pymap(reader, writer, SocketInfoLocal(writer))
        finally:
            del self._sessions[writer]

    def _smtp_session(self) -> SMTP:
        # Some mail clients insist on logging in, so any login is taken.
        return SMTP(
            self, hostname="localhost", auth_require_tls=False, authenticator=lambda *_: AuthResult(success=True)
        )

    def _account(self, address: str) -> Identity | None:
        local, _, domain = address.lower().partition("@")
        return self._accounts.get(f"{local.partition('+')[0]}@{domain}")

    async def handle_RCPT(
        self, server: SMTP, session: object, envelope: Envelope, address: str, options: object
    ) -> str:
        if self._account(address) is None:
            return "550 5.1.1 There is no such mailbox here"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: object, envelope: Envelope) -> str:
        for account in filter(None, map(self._account, envelope.rcpt_tos)):
            async with account.new_session() as mail:
                inbox = await mail.mailbox_set.get_mailbox("INBOX")
                await inbox.append(AppendMessage(envelope.original_content or b"", datetime.now(UTC)), recent=True)
        return "250 OK"
