"""Finding the mail of ours that a mail answers, and the token that it carries."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import bindparam
from sqlmodel import col, func, select

from pbem.hosting.sending.outbox import token_key
from pbem.hosting.service import Work
from pbem.mail import tokens
from pbem.mail.letter import Letter
from pbem.mail.tokens import Claim, Purpose
from pbem.store.schema import Held, Outbox, Report, Seat

_BODIES = (
    select(func.coalesce(Report.text, Outbox.text), func.coalesce(Report.html, Outbox.html))
    .outerjoin_from(Outbox, Report, col(Report.id) == Outbox.report_id)
    .where(Outbox.message_id == bindparam("id"))
)

_CONTEXT = select(Outbox.sheet_id, Outbox.reply_starts).where(Outbox.message_id == bindparam("id"))


@dataclass(frozen=True)
class Ticket:
    """A token that we signed."""

    token: str
    claim: Claim
    seat: Seat | None
    held: Held | None
    threaded: bool  # it came in a header that only a reply has


def _carried(work: Work, letter: Letter) -> Iterator[tuple[str, bool]]:
    """The mail that is directly answered comes first. A forward to the GM's own address answers nothing."""
    is_private = letter.is_a_forward and work.config.service.address in work.config.service.gms
    yield from ((token, True) for token in tokens.find(letter.header("In-Reply-To"))[:3] if not is_private)
    tagged = tokens.find(letter.recipients)
    yield from ((token.lower(), bool(letter.header("In-Reply-To"))) for token in tagged[:5] if token)
    yield from ((token, True) for token in tokens.find(letter.header("References"))[:-6:-1] if not is_private)


def find_ticket(work: Work, letter: Letter) -> Ticket | None:
    for token, threaded in _carried(work, letter):
        claim = tokens.claim_of(token)
        if claim is None or claim.purpose is Purpose.NONE:
            continue
        seat = work.get(Seat, claim.seat_id) if claim.seat_id else None
        held = work.session.get(Held, claim.subject) if claim.purpose is Purpose.CONFIRM else None
        if (seat or held) and tokens.is_signed(token, token_key(work, seat, held)):
            return Ticket(token, claim, seat, held, threaded)
    return None


def _message_id(work: Work, token: str) -> str:
    return f"<{token}@{work.config.service.address.partition('@')[2]}>"


def sent_mail(work: Work, token: str) -> Outbox | None:
    return work.session.exec(select(Outbox).where(Outbox.message_id == _message_id(work, token))).first()


def answered_bodies(work: Work, letter: Letter) -> tuple[str, str]:
    """The text and HTML of our mail that this one answers, or nothing."""
    for token, _ in _carried(work, letter):
        if found := work.run(_BODIES, id=_message_id(work, token)).first():
            return found[0], found[1]
    return "", ""


def answered(work: Work, letter: Letter) -> tuple[int | None, str] | None:
    """Of our mail that this one answers: the sheet that it numbers, and what a post in reply starts with."""
    for token, _ in _carried(work, letter):
        if found := work.run(_CONTEXT, id=_message_id(work, token)).first():
            return found[0], found[1]
    return None


def once_played_here(work: Work, letter: Letter) -> bool:
    """Whether it answers mail that its sender got as a player, for a seat that has since moved."""
    for token, _ in _carried(work, letter):
        ours = sent_mail(work, token)
        seat = work.get(Seat, ours.seat_id) if ours and ours.seat_id and ours.recipient == letter.sender else None
        if seat and seat.role == "player" and seat.address != letter.sender:
            return True
    return False


def answered_seat(work: Work, letter: Letter) -> int | None:
    """Of our mail that this one answers."""
    found = (sent_mail(work, token) for token, _ in _carried(work, letter))
    return next((ours.seat_id for ours in found if ours), None)
