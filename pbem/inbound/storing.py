"""Mail is stored before it is read, together with the place that the mailbox has reached."""

import re
from collections.abc import Sequence
from typing import Any

from sqlmodel import col, insert, select

from pbem import addresses
from pbem.hosting.operations import unfetched
from pbem.hosting.service import Service
from pbem.inbound.sent_mail import find_ticket, sent_mail
from pbem.mail import tokens
from pbem.mail.letter import HEAD_BYTES, Letter
from pbem.mail.redaction import holds_password
from pbem.mail.transport import PLACE, Arrival, Place
from pbem.passwords import blank_passwords
from pbem.store.database import set_setting, setting
from pbem.store.schema import Inbox

_MAY_BE_A_BOUNCE = re.compile(r"(?i)daemon|postmaster|<>|multipart/report")


class PlaceMoved(Exception):
    """Another reader, or a restore, has changed the place in the mailbox, so the reading must start again."""


def _carries_our_token(service: Service, letter: Letter) -> bool:
    """Providers take the tag off our address, so replies and bounces may come to any address of the mailbox."""
    quoted = letter.raw[:HEAD_BYTES].decode("ascii", "replace") if _MAY_BE_A_BOUNCE.search(_origin(letter)) else ""
    found = tokens.find(f"{letter.recipients} {letter.header('In-Reply-To')} {letter.header('References')} {quoted}")
    if not found or "X-PBEM-Kind" in letter.head:
        return False
    with service.read() as work:
        return bool(find_ticket(work, letter)) or any(sent_mail(work, token) for token in found[:20])


def _origin(letter: Letter) -> str:
    return " ".join(map(letter.header, ("From", "Return-Path", "Content-Type")))


def _is_ours(service: Service, letter: Letter, junk: bool) -> bool:
    """In a mailbox that may be the GM's own, nothing else is even stored."""
    is_to_us = addresses.service_pattern(service.config.service.address, tokens.PATTERN).search(letter.recipients)
    return (
        bool(is_to_us and not junk) or _carries_our_token(service, letter) or bool(is_to_us and holds_password(letter))
    )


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
            unfetched.tell_the_gm(work, old, new)
            set_setting(session, PLACE, new)
    return len(rows)
