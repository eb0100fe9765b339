"""The inbox: mail is stored before it is read, and its effects commit together with its answer."""

import logging
from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, select, update

from engine.ruleset import RuleError
from pbem.commands import identity
from pbem.commands.incoming import Incoming
from pbem.commands.routing import route
from pbem.commands.sitting import Unanswered
from pbem.errors import describe
from pbem.hosting import tallies, troubles
from pbem.hosting.service import Service, Work
from pbem.hosting.table import Table
from pbem.hosting.turns import PASSING
from pbem.mail import addresses, screening, tokens
from pbem.mail.letter import Letter
from pbem.mail.redaction import readable, redacted
from pbem.mail.transport import PLACE, Arrival, Place
from pbem.passwords import BLANK, blank_passwords
from pbem.reports.templates import TemplateFault
from pbem.store.database import set_setting, setting
from pbem.store.tables import Game, Inbox, Seat

log = logging.getLogger(__name__)
MOST_TRIES = 4
_OLDEST = (
    select(Inbox.digest, Inbox.raw, Inbox.size)
    .where(Inbox.status == "new")
    .order_by(col(Inbox.arrived_at), col(Inbox.id))
    .limit(1)
)
_IF_NEW = select(Inbox).where(Inbox.digest == bindparam("digest"), Inbox.status == "new")


class PlaceMoved(Exception):
    """Another reader, or a restore, has changed the place in the mailbox, so the reading must start again."""


def _is_ours(service: Service, letter: Letter, junk: bool) -> bool:
    """In a mailbox that may be the GM's own, nothing else is even stored."""
    if not addresses.service_pattern(service.config.service.address, tokens.PATTERN).search(letter.recipients):
        return False
    if not junk or tokens.find(f"{letter.recipients} {letter.header('In-Reply-To')} {letter.header('References')}"):
        return True
    try:
        return BLANK in readable(letter)
    except Exception:  # it cannot be shown to hold no password, so it is kept, and will be set aside
        return True


def store(service: Service, arrivals: Sequence[Arrival], shared: bool, old: Place, new: Place) -> int:
    """Keep what is new of these, together with the new place. Says how many that was."""
    rows: dict[str, Inbox] = {}
    for arrival in arrivals:
        letter = Letter(arrival.raw, arrival.size)
        if not shared or _is_ours(service, letter, arrival.junk):
            row = Inbox(
                digest=letter.digest,
                junk=arrival.junk,
                arrived_at=arrival.at,
                sender=letter.sender,
                subject=blank_passwords(letter.subject),
                size=arrival.size,
                raw=arrival.raw,
            )
            rows.setdefault(row.digest, row)
    with service.write() as work:
        session = work.session
        if (setting(session, PLACE) or {}) != old:
            raise PlaceMoved
        for known in session.exec(select(Inbox).where(col(Inbox.digest).in_(rows))).all() if rows else ():
            again = rows.pop(known.digest)
            if known.junk and known.status == "ignored" and not again.junk:  # the GM has moved it out of Junk
                known.junk, known.status, known.tries, known.raw = False, "new", 0, again.raw
        session.add_all(rows.values())
        if new != old:
            set_setting(session, PLACE, new)
    return len(rows)


def _note_bounce(work: Work, letter: Letter) -> None:
    bounce = screening.read_bounce(letter)
    if bounce is None:
        return
    ours = next(filter(None, (identity.sent_mail(work, token) for token in bounce.tokens)), None)
    if ours is None:
        seats = [seat for address in bounce.addresses for seat in identity.seats_of(work, address)]
    else:
        seat = work.session.get(Seat, ours.seat_id) if ours.seat_id else None
        seats = [seat] if seat and seat.address == ours.recipient else []
    for seat in seats:
        troubles.bounced(Table.of(work, seat.game_id), seat, bounce.cause)


def _act(work: Work, mail: Inbox, letter: Letter, verdict: str | None, answers: dict[str, Any]) -> None:
    own_id = next(iter(tokens.find(letter.message_id)), None)
    if letter.sender == work.config.service.address or (own_id and identity.sent_mail(work, own_id)):
        verdict = verdict or "our own mail"
    mail.status, mail.note = ("ignored", verdict) if verdict else ("done", "")
    if verdict == screening.BOUNCE:
        _note_bounce(work, letter)
    elif verdict is None:
        incoming = Incoming(work, mail, letter, answers)
        # The digest knows a copy by its bytes; this knows one that a server has encoded anew on the way.
        turn = incoming.ticket and incoming.ticket.claim.round
        identity_of_mail = f"mail {letter.sender} {letter.message_id} {turn} {incoming.fingerprint()}"
        if letter.message_id and not tallies.claim(work, identity_of_mail, mail.id):
            incoming.ignore("a copy of an earlier mail")
        else:
            route(incoming)


def _set_aside(work: Work, mail: Inbox, cause: str) -> None:
    mail.status, mail.note = "aside", blank_passwords(cause)[:500]
    text = (
        f"Mail {mail.id}, from {mail.sender or 'no address'}, could not be dealt with ({mail.note}). It is kept: "
        f"`pbem mail show {mail.id}` shows it, and `pbem mail retry {mail.id}` tries it again."
    )
    troubles.alert(work, f"aside {mail.id}", "A mail was set aside", text)


class Intake:
    def __init__(self, service: Service) -> None:
        self.service = service
        self._counted: str | None = None
        self._is_first = True

    def _next(self) -> tuple[str, Letter] | None:
        while True:
            with self.service.database.reading() as connection:
                found = connection.execute(_OLDEST).first()
            if found is None:
                return None
            digest, raw, size = found
            if not self._is_first or digest == self._counted or self._count_try(digest):
                return digest, Letter(raw, size)

    def _count_try(self, digest: str) -> bool:
        """A mail that kills the process is the first that the next one meets, so only a first mail's try is counted."""
        self.warm_up()
        with self.service.write() as work:
            mail = work.session.scalar(_IF_NEW, {"digest": digest})
            if mail and mail.tries >= MOST_TRIES:
                _set_aside(work, mail, f"the service died {mail.tries} times while reading it")
            elif mail:
                mail.tries += 1
            self._counted = digest if mail and mail.status == "new" else None
        return self._counted is not None

    def warm_up(self) -> None:
        """So that no mail waits for these slow first steps, or is blamed for a death during them."""
        with self.service.read() as work:
            playing = work.session.exec(select(Game.ruleset).where(Game.status != "ended").distinct()).all()
        mail = [f"mail/{name}.j2" for name in ("receipt", "notes", "blocks.html", "page.html")]
        self.service.templates().preload(*mail, *(f"{ruleset}/forecast.j2" for ruleset in playing))

    def _handle(self, digest: str, letter: Letter) -> None:
        verdict, blanked = screening.screen(letter), redacted(letter)
        answers: dict[str, Any] = {}
        broken: TemplateFault | None = None
        _ = verdict or letter.content  # taken apart before the write lock is held
        while True:
            try:
                with self.service.write(overrides=broken is None) as work:
                    if broken:
                        troubles.broken_template(work, broken)
                    mail = work.session.scalar(_IF_NEW, {"digest": digest})
                    if mail is None:
                        return
                    _act(work, mail, letter, verdict, answers)
                    if blanked and mail.status != "waiting":
                        mail.raw = blanked
                    outcome = mail.id, mail.sender or "no address", mail.status, mail.note or "no note"
                log.info("mail %s from %s: %s (%s)", *outcome)
                return
            except TemplateFault as fault:
                if broken:
                    raise
                broken = fault  # no order is lost to the GM's wording
            except Unanswered as unanswered:
                for text, work_out in unanswered.work.items():
                    try:
                        answers[text] = work_out()
                    except RuleError as error:
                        answers[text] = error

    def handle_next(self) -> bool:
        """Says whether there was a mail."""
        found = self._next()
        if found is None:
            return False
        try:
            self._handle(*found)
        except PASSING:
            raise
        except Exception as error:
            log.debug("a mail could not be dealt with", exc_info=True)
            with self.service.write() as work:
                if mail := work.session.scalar(_IF_NEW, {"digest": found[0]}):
                    _set_aside(work, mail, describe(error))
        self._counted, self._is_first = None, False
        return True

    def give_back_try(self) -> None:
        """After a fault of the database's, which is none of the mail's."""
        if self._counted:
            with self.service.write() as work:
                untried = update(Inbox).where(col(Inbox.digest) == self._counted, col(Inbox.tries) > 0)
                work.session.exec(untried.values(tries=Inbox.tries - 1))
            self._counted = None
