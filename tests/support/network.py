"""An SMTP server that misbehaves on request, and a TCP relay that can cut or stall a connection."""

import logging
import socket
import threading
import time
from base64 import b64decode
from contextlib import suppress

from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.programs import HOST, free_port
from tests.support.world import Sent, parse

logging.getLogger("mail.log").setLevel(logging.CRITICAL)
DROP = "drop"


class Smtp:
    """`on_rcpt(address)` and `on_data(mail, size)` may give an answer in place of 250, and the latter DROP too."""

    def __init__(self, forward=None, password=None, **options):
        self.port, self.forward, self.password = free_port(), forward, password
        self.raw, self.times = [], []
        self.on_mail = self.on_rcpt = self.on_data = None
        self._controller = Controller(
            self,
            HOST,
            self.port,
            authenticator=self._check,
            auth_require_tls=False,
            server_hostname="localhost",
            **options,
        )
        self._controller.start()

    @property
    def received(self):
        return Sent(map(parse, self.raw))

    def settings(self, security="none"):
        return f'[smtp]\nhost = "{HOST}"\nport = {self.port}\nsecurity = "{security}"\n'

    def close(self):
        self._controller.stop()

    def _check(self, server, session, envelope, mechanism, data):
        return AuthResult(success=data.password.decode() == self.password, handled=False)

    async def auth_XOAUTH2(self, server, arguments):
        return AuthResult(success=f"auth=Bearer {self.password}\x01" in b64decode(arguments[1]).decode(), handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        answer = self.on_mail and self.on_mail(address)
        envelope.mail_from = None if answer else address
        return answer or "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        answer = self.on_rcpt and self.on_rcpt(address)
        envelope.rcpt_tos += [] if answer else [address]
        return answer or "250 OK"

    async def handle_DATA(self, server, session, envelope):
        data = envelope.original_content
        answer = self.on_data and self.on_data(parse(data), len(data))
        if answer in (None, False, DROP):
            self.raw.append(data)
            self.times.append(time.monotonic())
            for address in envelope.rcpt_tos if self.forward else ():
                self.forward(address, data)
        if answer == DROP:
            server.transport.abort()
        return answer or "250 OK"


class Relay:
    """Passes bytes to a port. When the server sends `trigger`, it does `fault` once: "cut" or "stall".

    `answer(command)` may give the ending with which an IMAP command is answered in the server's place.
    """

    def __init__(self, port):
        self.target, self.trigger, self.fault, self.fired = port, None, "cut", threading.Event()
        self.answer = None
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        self._sockets = []
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                server = socket.create_connection((HOST, self.target))
                self._sockets += [client, server]
                for ends in ((client, server, False), (server, client, True)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, target, from_server):
        with suppress(OSError):
            while data := source.recv(65536):
                if not from_server and self.answer and (ending := self.answer(data)):
                    source.sendall(data.split()[0] + b" " + ending + b"\r\n")
                    continue
                if from_server and self.trigger and self.trigger in data:
                    target.sendall(data[: data.index(self.trigger) + len(self.trigger)])
                    self.trigger = None
                    self.fired.set()
                    if self.fault == "stall":
                        return
                    break
                target.sendall(data)
        for end in (source, target):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)

    def close(self):
        for end in (self._listener, *self._sockets):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()
