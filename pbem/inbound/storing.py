"""Mail is stored before it is read, together with the place that the mailbox has reached."""

from collections.abc import Sequence
from typing import Any

from sqlmodel import col, insert, select

from pbem import addresses
from pbem.hosting.service import Service
from pbem.mail import tokens
from pbem.mail.letter import Letter
from pbem.mail.redaction import holds_password
from pbem.mail.transport import PLACE, Arrival, Place
from pbem.passwords import blank_passwords
from pbem.store.database import set_setting, setting
from pbem.store.tables import Inbox


class PlaceMoved(Exception):
    """Another reader, or a restore, has changed the place in the mailbox, so the reading must start again."""


def _is_ours(service: Service, letter: Letter, junk: bool) -> bool:
    """In a mailbox that may be the GM's own, nothing else is even stored."""
    if not addresses.service_pattern(service.config.service.address, tokens.PATTERN).search(letter.recipients):
        return False
    if not junk or tokens.find(f"{letter.recipients} {letter.header('In-Reply-To')} {letter.header('References')}"):
        return True
    return holds_password(letter)


def store(service: Service, arrivals: Sequence[Arrival], shared: bool, old: Place, new: Place) -> int:
    """Keep what is new of these, together with the new place. Says how many that was."""
    rows: dict[str, dict[str, Any]] = {}
    for arrival in arrivals:
        letter = Letter(arrival.raw, arrival.size)
        if not shared or _is_ours(service, letter, arrival.junk):
            digest = letter.digest
            row = {
                "digest": digest,
                "junk": arrival.junk,
                "arrived_at": arrival.at,
                "sender": letter.sender,
                "subject": blank_passwords(letter.subject),
                "size": arrival.size,
                "raw": arrival.raw,
            }
            rows.setdefault(digest, row)
    with service.write() as work:
        session = work.session
        if (setting(session, PLACE) or {}) != old:
            raise PlaceMoved
        for known in session.exec(select(Inbox).where(col(Inbox.digest).in_(rows))).all() if rows else ():
            again = rows.pop(known.digest)
            if known.junk and known.status == "ignored" and not again["junk"]:  # the GM has moved it out of Junk
                known.junk, known.status, known.tries, known.raw = False, "new", 0, again["raw"]
        if rows:
            session.connection().execute(insert(Inbox), list(rows.values()))
        if new != old:
            set_setting(session, PLACE, new)
    return len(rows)
