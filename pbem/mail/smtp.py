"""Sending over SMTP, with each failure put down to the server, or else left for mail.refusals to judge."""

import asyncio
import re
import ssl
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Literal

import aiosmtplib
from aiosmtplib import SMTPException, SMTPRecipientsRefused, SMTPResponseException, SMTPSenderRefused

from pbem.config import SmtpConfig
from pbem.mail.transport import MailFault, Undelivered, distrust, spellings_of_password

_TOO_LARGE = re.compile(r"552 (?:5\.3\.4|5\.2\.3|(?!5\.\d))")


class SmtpPostman:
    def __init__(self, config: SmtpConfig, credential: Callable[[], str]) -> None:
        self.config = config
        self._credential = credential
        self._client: aiosmtplib.SMTP | None = None
        self.name = "The SMTP server {}:{}".format(*config.endpoint)

    @cached_property
    def _tls(self) -> ssl.SSLContext | None:
        return None if self.config.security == "none" else self.config.tls()

    async def connect(self) -> aiosmtplib.SMTP:
        config = self.config
        host, port = config.endpoint
        client = aiosmtplib.SMTP(
            hostname=host,
            port=port,
            timeout=config.timeout,
            use_tls=config.security == "tls",
            start_tls=config.security == "starttls",  # never the default, which falls back to sending in the clear
            tls_context=self._tls,
        )
        secret = await asyncio.to_thread(self._credential) if config.user else ""
        try:
            await client.connect()
            if config.user and config.auth == "oauth2":
                await client.ehlo()
                await client.auth_xoauth2(config.user, secret)
            elif config.user:
                await _log_in(client, config.user, secret)
        except (SMTPException, OSError, ValueError) as error:
            client.close()
            raise self._cannot_connect(error) from None
        self._client = client
        return client

    def _cannot_connect(self, error: Exception) -> MailFault:
        if isinstance(error, aiosmtplib.SMTPAuthenticationError):
            remedy = "sign in again with `pbem login`"
            if self.config.auth == "password":
                remedy = "check user and password under [smtp]; most providers want an app password"
            cause = f"refused the login of {self.config.user} ({_spell(error)})"
            return MailFault(f"{self.name} {cause}; {remedy}.", lasting=error.code >= 500)
        untrusted = next((e for e in (error, error.__cause__) if isinstance(e, ssl.SSLCertVerificationError)), None)
        if untrusted:
            return distrust(self.name, untrusted)
        return MailFault(f"{self.name} cannot be used ({_spell(error)}); check its host, port and security.")

    async def send(self, sender: str, recipient: str, data: bytes) -> None:
        client = self._client if self._client and self._client.is_connected else await self.connect()
        options = [] if (sender + recipient).isascii() else ["SMTPUTF8"]
        try:
            await client.sendmail(sender, [recipient], data, mail_options=options)
        except SMTPRecipientsRefused as error:
            raise await self._refused(error.recipients[0], "RCPT") from None
        except SMTPResponseException as error:
            raise await self._refused(error, "DATA") from None
        except (aiosmtplib.SMTPNotSupported, ValueError) as error:
            raise Undelivered(f"the server cannot take this address: {_spell(error)}", "never") from None
        except (SMTPException, OSError) as error:
            # The server may have taken it. It goes again with the same Message-ID, after the others.
            client.close()
            raise Undelivered(f"the connection broke: {_spell(error)}", "later") from None

    async def _refused(self, error: SMTPResponseException, at: Literal["RCPT", "DATA"]) -> Exception:
        cause = _spell(error)
        if at == "DATA" and _TOO_LARGE.match(cause):
            return Undelivered(cause, "too large")
        if error.code in (421, 530, 535) or isinstance(error, SMTPSenderRefused):
            await self.close()
            remedy = "; check that the [smtp] user may send as the service's address" if error.code >= 500 else ""
            return MailFault(f"{self.name} takes no mail for now ({cause}){remedy}.", lasting=error.code >= 500)
        return Undelivered(cause, "never" if error.code >= 500 else "later", at)

    async def close(self) -> None:
        client, self._client = self._client, None
        if client and client.is_connected:
            try:
                await client.quit(timeout=2)
            except (SMTPException, OSError):
                pass
            finally:
                client.close()


async def _log_in(client: aiosmtplib.SMTP, user: str, secret: str) -> None:
    *guesses, as_typed = spellings_of_password(secret)
    for guess in guesses:
        with suppress(aiosmtplib.SMTPAuthenticationError):
            await client.login(user, guess)
            return
    await client.login(user, as_typed)


def _spell(error: Exception) -> str:
    text = f"{error.code} {error.message}" if isinstance(error, SMTPResponseException) else str(error)
    return " ".join((text or type(error).__name__).split()).rstrip(".")[:300]
