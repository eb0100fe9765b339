"""The stages that only read, one after another. They run in a worker, on a snapshot, under a budget."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs
from sqlalchemy import bindparam
from sqlmodel import select

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.operations import encrypted_mail
from pbem.hosting.orders import forecasts, queries
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.people import password_checks
from pbem.hosting.sending.strangers_digest import LONGEST
from pbem.hosting.service import Work
from pbem.inbound import sent_mail
from pbem.inbound.extract import Opened, extract, open_mail
from pbem.inbound.identify import Credential, Sender, Writer, identify
from pbem.inbound.parse import parse
from pbem.mail import screening, tokens
from pbem.mail.letter import Letter
from pbem.mail.tokens import blank_tokens
from pbem.passwords import blank_passwords
from pbem.store.schema import Inbox, Seat

OVER_BUDGET = "budget"  # a limit, beside those of a mail's size
_MAIL = select(Inbox).where(Inbox.digest == bindparam("digest"))


@dataclass
class Prepared:
    """All that the transaction needs to know of a mail. The later fields are filled in stage by stage."""

    sender: Sender
    message_id: str
    verdict: str | None  # why it is not a person's mail
    blanked: bytes | None  # what to keep in its place, if it holds a password
    unread: list[str]
    bounce: screening.Bounce | None = None
    limit: str | None = None
    opening: str = ""  # its first words, with no secret in them
    answers_ours: bool = False
    fingerprint: str = ""
    loose_fingerprint: str = ""
    writer: Writer | None = None
    signs_on: bool = False
    stamps: dict[int, Any] = field(default_factory=dict)  # of each seat that it was read for
    request: Request | None = None
    answers: list[queries.Answered] = field(default_factory=list)

    def is_stale(self, work: Work) -> bool:
        """Whether a credential or a position has changed since it was read."""
        return any(_stamp(work, seat_id, self.signs_on) != stamp for seat_id, stamp in self.stamps.items())


def _stamp(work: Work, seat_id: int, signs_on: bool) -> Any:
    if work.get(Seat, seat_id) is None:
        return None
    hosted, seat = HostedGame.with_seat(work, seat_id)
    game = hosted.game
    return (
        seat.salt,
        seat.password_hash,
        seat.round,
        seat.address,
        seat.player_id,
        game.step_id,
        game.status,
        game.passwords_only,
        password_checks.failures(work, seat) if signs_on else 0,  # so that guesses read side by side are all counted
    )


def _is_ours(work: Work, letter: Letter) -> bool:
    own_id = next(iter(tokens.find(letter.message_id)), None)
    config = work.config.service
    is_from_us = letter.sender == config.address and letter.sender not in config.gms
    return is_from_us or bool(own_id and sent_mail.sent_mail(work, own_id))


def _has_a_password(work: Work, mail: Inbox, letter: Letter, opened: Opened) -> bool:
    """Some providers put list headers on a person's mail, and no list knows a seat's password."""
    if opened.blanked is None or screening.screen(letter, but=screening.BULK):
        return False
    return (
        identify(work, letter, extract(work, letter, opened), mail.id, mail.junk)[0].credential is Credential.PASSWORD
    )


def prepare(work: Work, digest: str, headers_only: bool = False, overrides: bool = True) -> Iterator[Prepared]:
    """Yields after each stage, so that what has been learnt outlasts a worker that is stopped."""
    work.overrides = overrides
    if mail := work.session.scalar(_MAIL, {"digest": digest}):
        if (raw := encrypted_mail.original(work, mail)) is None:
            raise PbemError(encrypted_mail.NO_KEY)
        letter = Letter(raw, mail.size)
        if headers_only:
            letter.over_limit = OVER_BUDGET
        yield from stages(work, mail, letter, open_mail(letter))


def stages(work: Work, mail: Inbox, letter: Letter, opened: Opened) -> Iterator[Prepared]:
    verdict = opened.verdict or ("our own mail" if _is_ours(work, letter) else None)
    prepared = Prepared(Sender.of(work, letter), letter.message_id, verdict, opened.blanked, opened.unread)
    if verdict and not (verdict == screening.BULK and _has_a_password(work, mail, letter, opened)):
        yield replace(prepared, bounce=screening.read_bounce(letter) if verdict == screening.BOUNCE else None)
        return

    body = extract(work, letter, opened)
    prepared.verdict, prepared.limit, prepared.answers_ours = None, body.limit, body.answers_known_mail
    prepared.fingerprint, prepared.loose_fingerprint = body.fingerprint(), body.fingerprint(loose=True)
    prepared.opening = blank_passwords(blank_tokens(body.own_text.strip()[: 2 * LONGEST]))[:LONGEST]
    writer, body = identify(work, letter, body, mail.id, mail.junk)
    prepared.writer, prepared.signs_on = writer, writer.credential is Credential.PASSWORD
    prepared.stamps = {seat_id: _stamp(work, seat_id, prepared.signs_on) for seat_id in writer.seat_ids}
    yield prepared

    prepared.writer, request = parse(work, letter, writer, body)
    seated = HostedGame.with_seat(work, prepared.writer.seat_ids[0]) if prepared.writer.seat_ids else None
    if seated and (forecast := forecasts.forecast(*seated, request)):
        request.forecast = forecast._replace(words=forecasts.in_words(*seated, forecast))
    # The queries' actions are the ruleset's own objects, and stay in this process.
    prepared.request = replace(request, queries=[structs.replace(query, action=None) for query in request.queries])
    yield prepared

    for answered in queries.answers(*seated, request) if seated else ():
        prepared.answers.append(answered)
        yield prepared
