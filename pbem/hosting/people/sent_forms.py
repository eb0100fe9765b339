"""Forms that have been acted on, by a key that a second copy of one shares."""

from datetime import timedelta

from sqlmodel import col, delete, select

from pbem.hosting.service import Work
from pbem.store.schema import SentForm

KEPT = timedelta(days=2)
TOLD = timedelta(minutes=5)  # after which a link to its notice is old news


def find(work: Work, key: str) -> SentForm | None:
    return work.session.exec(select(SentForm).where(SentForm.key == key)).first()


def record(work: Work, key: str, address: str, location: str, notice: str) -> SentForm:
    work.session.exec(delete(SentForm).where(col(SentForm.at) < work.now - KEPT))
    work.add(sent := SentForm(key=key, address=address, at=work.now, location=location, notice=notice))
    return sent


def notice(work: Work, key: str, address: str) -> str:
    """What became of it, for whoever sent it."""
    sent = find(work, key) if key.isalnum() else None
    return sent.notice if sent and sent.address == address and work.now - sent.at < TOLD else ""
