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


def _carries_our_token(service: Service, letter: Letter, headers: str) -> bool:
    """In those headers, or anywhere in what may be a bounce."""
    quoted = letter.raw[:HEAD_BYTES].decode("ascii", "replace") if _MAY_BE_A_BOUNCE.search(_origin(letter)) else ""
    found = tokens.find(f"{headers} {quoted}")
    if not found or "X-PBEM-Kind" in letter.head:
        return False
    with service.read() as work:
        return bool(headers and find_ticket(work, letter)) or any(sent_mail(work, token) for token in found[:20])


def _origin(letter: Letter) -> str:
    return " ".join(map(letter.header, ("From", "Return-Path", "Content-Type")))


def _is_ours(service: Service, letter: Letter, junk: bool, shared: bool) -> bool:
    """In a mailbox that may be the GM's own, nothing else is even stored."""
    config, named = service.config.service, f"{letter.header('To')} {letter.header('Cc')}"

    def reaches(address: str, headers: str) -> bool:
        return bool(addresses.service_pattern(address, tokens.PATTERN).search(headers))

    # Where one address is an alias of the other, Delivered-To names ours on the GM's own mail too.
    is_the_gms = any(reaches(gm, named) for gm in config.gms) and not reaches(config.address, named)
    if not is_the_gms and (not shared or reaches(config.address, letter.recipients)):
        thread = f"{letter.recipients} {letter.header('In-Reply-To')} {letter.header('References')}"
        return not (junk and shared) or _carries_our_token(service, letter, thread) or holds_password(letter)
    # A provider may take the tag off our address, so a plain reply to our mail can come to the bare one.
    local, _, domain = config.address.partition("@")
    is_to_our_from = any(reaches(ours, named) for ours in (config.sends_as, f"{local.partition('+')[0]}@{domain}"))
    is_a_reply = (is_to_our_from or not is_the_gms) and not letter.is_a_forward
    return _carries_our_token(service, letter, letter.header("In-Reply-To") if is_a_reply else "")


def store(service: Service, arrivals: Sequence[Arrival], shared: bool, old: Place, new: Place) -> int:
    """Keep what is new of these, together with the new place. Says how many that was."""
    rows: dict[str, dict[str, Any]] = {}
    for arrival in arrivals:
        letter = Letter(arrival.raw, arrival.size)
        if _is_ours(service, letter, arrival.junk, shared):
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
