"""Whose fault a refusal is: the recipient's, or our account's. Servers' words cannot be trusted to say, so what
becomes of the other mail decides.

A recipient is blamed only if it was refused, other mail then went, and it was refused alike again; or if the status
code names the mailbox (RFC 3463) and it is the only one refused so.
"""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from pbem.mail.transport import Undelivered

_NO_SUCH_MAILBOX = re.compile(r"5\d\d 5\.(?:1\.(?:[1236]|10)|2\.[12])\b")
_PARTICULARS = re.compile(r"\S*[@\d]\S*")  # addresses, times and session ids
ENOUGH_IN_A_ROW = 3  # recipients refused alike, after which no more are tried


class Blame(Enum):
    RECIPIENT = auto()
    ACCOUNT = auto()
    TRY_AGAIN = auto()  # at once, since other mail has gone meanwhile
    UNKNOWN = auto()


def _likeness(cause: str) -> str:
    return cause[:3] + _PARTICULARS.sub("", cause)


def names_the_mailbox(failure: Undelivered) -> bool:
    return bool(_NO_SUCH_MAILBOX.match(str(failure))) and (failure.at == "RCPT" or " 5.1." in str(failure))


@dataclass
class Refusal:
    recipient: str
    failure: Undelivered
    witnesses: set[str]  # whose mail went between an earlier refusal of this mail and this one
    since: set[str] = field(default_factory=set)  # whose mail has gone since


class Refusals:
    """Those of one round of sending. `insiders` says whom a server may reach even when it relays nothing."""

    def __init__(self, insiders: tuple[str, ...]) -> None:
        self._insiders = insiders  # endings of addresses
        self.open: dict[str, Refusal] = {}  # by Message-ID
        self._reached: set[str] = set()

    def sent(self, message_id: str, recipient: str) -> None:
        self.open.pop(message_id, None)
        self._reached.add(recipient)
        for refusal in self.open.values():
            refusal.since.add(recipient)

    def refused(self, message_id: str, recipient: str, failure: Undelivered, earlier_cause: str) -> None:
        before = self.open.pop(message_id, None)
        if failure.at is None:  # no refusal, but a broken connection or a mail that is too large
            return
        between = before.witnesses | before.since if before else self._reached
        is_repeat = _likeness(earlier_cause) == _likeness(str(failure))
        self.open[message_id] = Refusal(recipient, failure, set(between) if is_repeat else set())

    def _alike(self, refusal: Refusal) -> list[Refusal]:
        likeness = _likeness(str(refusal.failure))
        return [other for other in self.open.values() if _likeness(str(other.failure)) == likeness]

    @property
    def is_hopeless(self) -> bool:
        """Whether so many were just refused alike that trying the rest would only annoy the server."""
        fresh = [refusal for refusal in self.open.values() if not refusal.since and not refusal.witnesses]
        alike = self._alike(fresh[-1]) if fresh else []
        return len({other.recipient for other in alike if other in fresh}) >= ENOUGH_IN_A_ROW

    def blame(self, refusal: Refusal) -> Blame:
        alike = self._alike(refusal)
        is_alone, is_named = len({other.recipient for other in alike}) == 1, names_the_mailbox(refusal.failure)

        def proves_the_account(reached: set[str]) -> bool:
            return any(is_alone or is_named or not address.endswith(self._insiders) for address in reached)

        if (is_named and is_alone) or any(proves_the_account(other.witnesses) for other in alike):
            return Blame.RECIPIENT
        if proves_the_account(refusal.since):
            return Blame.RECIPIENT if refusal.failure.verdict == "later" else Blame.TRY_AGAIN
        if any(proves_the_account(other.since) for other in alike):
            return Blame.UNKNOWN
        return Blame.UNKNOWN if is_alone else Blame.ACCOUNT
