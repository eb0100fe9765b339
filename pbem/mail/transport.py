"""What the daemon needs of a place to read mail from, and of a way to send it."""

import re
import ssl
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol, TypeAlias

from pbem.errors import PbemError

# OpenSSL's X509_V_ERR_ codes for VERIFY_X509_STRICT: key identifiers, basic constraints, key usage.
_LACKS_AN_EXTENSION = (85, 86, 89, 92)


class MailFault(PbemError):
    """The server cannot be used for now. `lasting` means that only the GM can change that, as with a refused login."""

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting


class Undelivered(Exception):
    """This one mail did not go. `at` is the step at which the server refused it, if it did."""

    def __init__(
        self, cause: str, verdict: Literal["later", "too large", "never"], at: Literal["RCPT", "DATA"] | None = None
    ) -> None:
        super().__init__(cause)
        self.verdict = verdict
        self.at = at


def distrust(server: str, error: ssl.SSLCertVerificationError) -> MailFault:
    remedy = "check the host name, or set ca_file for a private certificate"
    if error.verify_code in _LACKS_AN_EXTENSION:
        remedy = (
            "since 3.13, Python refuses a certificate that lacks such an extension, so make the CA again with "
            "-addext keyUsage=critical,keyCertSign, and sign the server's certificate anew"
        )
    return MailFault(f"{server} is not trusted ({error.verify_message}); {remedy}.", lasting=True)


def spellings_of_password(secret: str) -> list[str]:
    """Google shows an app password as four groups with spaces, which are no part of it."""
    return ["".join(secret.split()), secret] if re.fullmatch(r"\s*[a-z]{4}(?:\s[a-z]{4}){3}\s*", secret) else [secret]


@dataclass(frozen=True)
class Arrival:
    raw: bytes  # only its start, if it is too large
    size: int
    at: datetime
    junk: bool = False


Place: TypeAlias = dict[str, Any]  # how far the mailbox has been read; its keys are the mailbox's own
PLACE = "place in the mailbox"  # the setting that holds it
SINCE = "since"  # a key of the place: mail from before this time is not ours
READ_AGAIN = "read again"  # a key of the place: a Maildir hands over even what has been stored before
UNFETCHED = "unfetched"  # a key of the place: for each folder, the mails that it would not hand over, and since when
Keep: TypeAlias = Callable[[Sequence[Arrival], Place], Awaitable[None]]  # commits both together


class Mailbox(Protocol):
    shared: bool  # it may hold the GM's private mail too

    async def read(self, place: Place, keep: Keep, thorough: bool) -> None:
        """Hand over all mail past `place`. Unless `thorough`, slow searches for misplaced mail may be skipped."""

    async def wait(self, until: Awaitable[object]) -> bool:
        """Return True when mail may have come, or False once `until` is done."""

    async def close(self) -> None: ...


class Postman(Protocol):
    async def send(self, sender: str, recipient: str, data: bytes) -> None: ...

    async def close(self) -> None: ...
