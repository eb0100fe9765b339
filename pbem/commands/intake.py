"""Working through the inbox. A mail's effects commit together with its answer."""

import logging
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
from pbem.mail import screening, tokens
from pbem.mail.letter import Letter
from pbem.mail.opening import Opened, Opener
from pbem.passwords import blank_passwords
from pbem.reports.templates import TemplateFault
from pbem.store.tables import Game, Inbox, Seat

log = logging.getLogger(__name__)
MOST_TRIES = 4
BATCH = 20  # mails that are opened ahead together, once as many again wait before them
LARGEST_AHEAD = 500_000
_OLDEST = (
    select(Inbox.digest, Inbox.raw, Inbox.size)
    .where(Inbox.status == "new")
    .order_by(col(Inbox.arrived_at), col(Inbox.id))
    .limit(1)
)
_LATER = _OLDEST.with_only_columns(col(Inbox.raw), col(Inbox.size)).where(col(Inbox.size) < LARGEST_AHEAD)
_NEXT_BATCH = _LATER.offset(BATCH).limit(BATCH)
_IF_NEW = select(Inbox).where(Inbox.digest == bindparam("digest"), Inbox.status == "new")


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


def _act(work: Work, mail: Inbox, letter: Letter, opened: Opened, answers: dict[str, Any]) -> None:
    verdict, own_id = opened.verdict, next(iter(tokens.find(letter.message_id)), None)
    if letter.sender == work.config.service.address or (own_id and identity.sent_mail(work, own_id)):
        verdict = verdict or "our own mail"
    mail.status, mail.note = ("ignored", verdict) if verdict else ("done", "")
    if verdict == screening.BOUNCE:
        _note_bounce(work, letter)
    elif verdict is None:
        incoming = Incoming(work, mail, letter, opened, answers)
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
        self._opener = Opener()
        self._in_a_row = 0

    def _next(self) -> tuple[str, Letter] | None:
        while True:
            with self.service.database.reading() as connection:
                found = connection.execute(_OLDEST).first()
                later = connection.execute(_NEXT_BATCH).all() if found and self._in_a_row % BATCH == 1 else []
            if found is None:
                self._in_a_row = 0
                self._opener.rest()
                return None
            self._in_a_row += 1
            if len(later) == BATCH:
                self._opener.expect([(raw, size) for raw, size in later])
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
        opened = self._opener.open(letter)  # before the write lock is held
        answers: dict[str, Any] = {}
        broken: TemplateFault | None = None
        while True:
            try:
                with self.service.write(overrides=broken is None) as work:
                    if broken:
                        troubles.broken_template(work, broken)
                    mail = work.session.scalar(_IF_NEW, {"digest": digest})
                    if mail is None:
                        return
                    _act(work, mail, letter, opened, answers)
                    if opened.blanked and mail.status != "waiting":
                        mail.raw = opened.blanked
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
