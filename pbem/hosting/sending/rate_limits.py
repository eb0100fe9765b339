"""Caps on how often something may happen."""

from datetime import timedelta

from sqlalchemy import bindparam
from sqlmodel import col, insert, select, update

from pbem.addresses import mailbox_of
from pbem.hosting.service import Work
from pbem.store.schema import Tally

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
RECEIPTS_AN_HOUR = 1000  # for a seat's sheets
UNPROVEN_AN_HOUR = 10
STRANGER_A_DAY = 30
ALL_STRANGERS_AN_HOUR = 200  # so that mail forged from many addresses cannot use up the mailbox's sending allowance
_READ = select(Tally.since, Tally.count).where(Tally.key == bindparam("name"))
_BEGIN = insert(Tally)
_CHANGE = update(Tally).where(col(Tally.key) == bindparam("name"))


def so_far(work: Work, key: str, window: timedelta = HOUR) -> int:
    since, total = work.run(_READ, name=key).first() or (work.now, 0)
    return total if abs(work.now - since) < window else 0


def count(work: Work, key: str, window: timedelta = HOUR) -> int:
    """Counts one more, and gives the total in this window."""
    tally = work.run(_READ, name=key).first()
    since, total = tally if tally and abs(work.now - tally[0]) < window else (work.now, 0)
    if tally:
        work.run(_CHANGE, name=key, since=since, count=total + 1)
    else:
        work.run(_BEGIN, key=key, since=since, count=1)
    return total + 1


def claim(work: Work, key: str, claimant: int) -> bool:
    """Whether no other has claimed the key, for as long as tallies are kept."""
    tally = work.run(_READ, name=key).first()
    if tally is None:
        work.run(_BEGIN, key=key, since=work.now, count=claimant)
    return tally is None or tally[1] == claimant


def may_send_receipt(work: Work, seat_id: int) -> bool:
    return count(work, f"receipts {seat_id}") <= RECEIPTS_AN_HOUR


def may_answer_unproven(work: Work, address: str) -> bool:
    """For mail with no credential, whose From anyone could have written."""
    return count(work, f"unproven {mailbox_of(address)}") <= UNPROVEN_AN_HOUR


def may_write_to_stranger(work: Work, address: str) -> bool:
    return (
        may_answer_unproven(work, address)
        and count(work, f"stranger {mailbox_of(address)}", DAY) <= STRANGER_A_DAY
        and count(work, "strangers") <= ALL_STRANGERS_AN_HOUR
    )
