"""The account's daily allowance of mail, and the share of it that anyone can cause with no credential."""

from enum import Enum
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import func, select

from pbem.addresses import mailbox_of
from pbem.hosting.sending import rate_limits
from pbem.hosting.sending.rate_limits import DAY
from pbem.hosting.service import Work
from pbem.store.schema import Outbox

ASSUMED = 500  # where the config names none, for the share below alone
UNASKED_SHARE = 0.2
FOR_AN_ADDRESS_AN_HOUR, FOR_AN_ADDRESS_A_DAY = 10, 20
_UNASKED = select(func.count()).where(Outbox.unasked_at > bindparam("since"))
_SENT = select(func.count()).where(Outbox.sent_at > bindparam("since"))


class Unasked(Enum):
    """Each kind stops when so much of the share is used, so that it cannot crowd out the next."""

    STRANGER = 0.6
    PLAYER = 0.8  # to a known address that is merely named in From
    SIGN_IN = 1.0


def per_day(work: Work) -> int | None:
    return work.config.smtp.per_day if work.config.smtp else None


def _in_the_last_day(work: Work, counted: Any) -> int:
    work.session.flush()
    return int(work.run(counted, since=work.now - DAY).scalar_one())


def _share(work: Work) -> int:
    return max(1, int((per_day(work) or ASSUMED) * UNASKED_SHARE))


def has_room(work: Work, kind: Unasked) -> bool:
    return _in_the_last_day(work, _UNASKED) < _share(work) * kind.value


def may_write_to(work: Work, address: str) -> bool:
    """The caps for one address, which end a loop with a robot and spare someone whose address is forged."""
    key = mailbox_of(address)
    return (
        rate_limits.count(work, f"unproven {key}") <= FOR_AN_ADDRESS_AN_HOUR
        and rate_limits.count(work, f"unproven today {key}", DAY) <= FOR_AN_ADDRESS_A_DAY
    )


def may_answer(work: Work, address: str, kind: Unasked) -> bool:
    """For a request with no credential. Whatever this transaction queues from now on counts against the share."""
    work.unasked = True
    return has_room(work, kind) and may_write_to(work, address)


def left(work: Work) -> int | None:
    allowed = per_day(work)
    return None if allowed is None else allowed - _in_the_last_day(work, _SENT)


def use(work: Work) -> dict[str, int | None]:
    """In the last 24 hours."""
    unasked = {"unasked": _in_the_last_day(work, _UNASKED), "unasked_per_day": _share(work)}
    return {"sent": _in_the_last_day(work, _SENT), "per_day": per_day(work)} | unasked
