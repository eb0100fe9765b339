"""Caps on how often something may happen."""

from datetime import timedelta

from pbem.hosting.service import Work
from pbem.mail.addresses import mailbox_of
from pbem.store.tables import Tally

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
UNPROVEN_AN_HOUR = 10
STRANGER_A_DAY = 30
ALL_STRANGERS_AN_HOUR = 200  # so that mail forged from many addresses cannot use up the mailbox's sending allowance


def so_far(work: Work, key: str, window: timedelta = HOUR) -> int:
    tally = work.get(Tally, key)
    return tally.count if tally and abs(work.now - tally.since) < window else 0


def count(work: Work, key: str, window: timedelta = HOUR) -> int:
    """Counts one more, and gives the total in this window."""
    tally = work.get(Tally, key)
    if tally is None:
        tally = work.put(key, Tally(key=key, since=work.now))
    elif abs(work.now - tally.since) >= window:
        tally.since, tally.count = work.now, 0
    tally.count += 1
    return tally.count


def claim(work: Work, key: str, claimant: int) -> bool:
    """Whether no other has claimed the key, for as long as tallies are kept."""
    tally = work.get(Tally, key)
    if tally is None:
        work.put(key, Tally(key=key, since=work.now, count=claimant))
    return tally is None or tally.count == claimant


def may_answer_unproven(work: Work, address: str) -> bool:
    """For mail with no credential, whose From anyone could have written."""
    return count(work, f"unproven {mailbox_of(address)}") <= UNPROVEN_AN_HOUR


def may_write_to_stranger(work: Work, address: str) -> bool:
    return (
        may_answer_unproven(work, address)
        and count(work, f"stranger {mailbox_of(address)}", DAY) <= STRANGER_A_DAY
        and count(work, "strangers") <= ALL_STRANGERS_AN_HOUR
    )
