"""Sending over SMTP, with each failure put down to the server or to the one mail."""

import asyncio
import re
import ssl
from collections.abc import Callable
from functools import cached_property

import aiosmtplib
from aiosmtplib import SMTPException, SMTPRecipientsRefused, SMTPResponseException, SMTPSenderRefused

from pbem.config import SmtpConfig
from pbem.mail.transport import MailFault, Undelivered

# Answers that are about our account, whichever mail they come to: no login, no relaying, or over its allowance.
_ABOUT_US = re.compile(r"(?i)5\.4\.5|relay(?:ing)? (?:access )?(?:is )?(?:denied|not)|sending (?:limit|quota)")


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
                await client.login(config.user, secret)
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
            remedy = "check the host name, or set ca_file for a private certificate"
            return MailFault(f"{self.name} is not trusted ({untrusted.verify_message}); {remedy}.", lasting=True)
        return MailFault(f"{self.name} cannot be used ({_spell(error)}); check its host, port and security.")

    async def send(self, sender: str, recipient: str, data: bytes) -> None:
        client = self._client if self._client and self._client.is_connected else await self.connect()
        options = [] if (sender + recipient).isascii() else ["SMTPUTF8"]
        try:
            await client.sendmail(sender, [recipient], data, mail_options=options)
        except SMTPRecipientsRefused as error:
            raise await self._refused(error.recipients[0]) from None
        except SMTPResponseException as error:
            raise await self._refused(error) from None
        except (aiosmtplib.SMTPNotSupported, ValueError) as error:
            raise Undelivered(f"the server cannot take this address: {_spell(error)}", "never") from None
        except (SMTPException, OSError) as error:
            # The server may have taken it. It goes again with the same Message-ID, after the others.
            client.close()
            raise Undelivered(f"the connection broke: {_spell(error)}", "later") from None

    async def _refused(self, error: SMTPResponseException) -> Exception:
        cause = _spell(error)
        if error.code == 552 and "5.2.2" not in cause:  # 5.2.2 is the recipient's full mailbox
            return Undelivered(cause, "too large")
        if error.code in (421, 530, 535) or isinstance(error, SMTPSenderRefused) or _ABOUT_US.search(cause):
            await self.close()
            remedy = "; check that the [smtp] user may send as the service's address" if error.code >= 500 else ""
            return MailFault(f"{self.name} takes no mail for now ({cause}){remedy}.", lasting=error.code >= 500)
        return Undelivered(cause, "never" if error.code >= 500 else "later")

    async def close(self) -> None:
        client, self._client = self._client, None
        if client and client.is_connected:
            try:
                await client.quit(timeout=2)
            except (SMTPException, OSError):
                pass
            finally:
                client.close()


def _spell(error: Exception) -> str:
    text = f"{error.code} {error.message}" if isinstance(error, SMTPResponseException) else str(error)
    return " ".join((text or type(error).__name__).split()).rstrip(".")[:300]
