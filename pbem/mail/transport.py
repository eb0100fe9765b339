"""What the daemon needs of a place to read mail from, and of a way to send it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, Protocol, TypeAlias

from pbem.errors import PbemError


class MailFault(PbemError):
    """The server cannot be used for now. `lasting` means that only the GM can change that, as with a refused login."""

    def __init__(self, message: str, lasting: bool = False) -> None:
        super().__init__(message)
        self.lasting = lasting


class Undelivered(Exception):
    """The fault is with this one mail."""

    def __init__(self, cause: str, verdict: Literal["later", "too large", "never"]) -> None:
        super().__init__(cause)
        self.verdict = verdict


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
