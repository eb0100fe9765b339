"""Caps on how often something may happen."""

from datetime import timedelta

from sqlalchemy import bindparam
from sqlmodel import col, insert, select, update

from pbem.hosting.service import Work
from pbem.store.schema import Tally

HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
RECEIPTS_AN_HOUR = 1000  # for a seat's sheets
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
