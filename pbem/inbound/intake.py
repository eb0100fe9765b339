"""Working through the inbox in order of arrival. Only a slow mail is overtaken, and only by other people's."""

import logging
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import ColumnElement, bindparam
from sqlmodel import col, select, update

from pbem.errors import describe
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service, Work
from pbem.hosting.statuses import Status
from pbem.hosting.workers import MOST_WORKERS, InThisProcess, Job, OverBudget, WorkerDied, Workers
from pbem.inbound.execute import execute, set_aside
from pbem.inbound.prepare import Prepared, prepare
from pbem.reports.templates import TemplateFault
from pbem.store.leadership import PASSING
from pbem.store.schema import Game, Inbox, PlayerAddress, Seat

log = logging.getLogger(__name__)

MOST_TRIES = 4
PATIENCE_SECONDS = 0.4  # after which later mail stops waiting for a mail
_GLANCE_SECONDS = 0.02
_OLDEST = (
    select(Inbox.digest, Inbox.sender, Inbox.arrived_at, Inbox.id)
    .where(Inbox.status == "new")
    .order_by(col(Inbox.arrived_at), col(Inbox.id))
    .limit(MOST_WORKERS)
)
_IF_NEW = select(Inbox).where(Inbox.digest == bindparam("digest"), Inbox.status == "new")


@dataclass
class _Reading:
    """A mail that is with a worker, or back from one."""

    digest: str
    sender: str
    arrival: tuple[datetime, int]
    job: Job[Prepared]
    overtaken: bool = False  # it is slow, or waits for one that is
    headers_only: bool = False
    deaths: int = 0
    broken: TemplateFault | None = None  # an override that it could not be read with

    @property
    def seat_ids(self) -> set[int]:
        prepared = self.job.latest
        return set(prepared.writer.seat_ids) if prepared and prepared.writer else set()

    @property
    def is_slow(self) -> bool:
        return self.job.began is not None and time.monotonic() - self.job.began > PATIENCE_SECONDS


def _nothing(work: Work) -> Iterator[None]:
    yield None


class Intake:
    def __init__(self, service: Service, workers: Workers | None = None) -> None:
        self.service = service
        self.workers = workers or InThisProcess(service)
        self._readings: list[_Reading] = []  # one at most for each sender, in order of arrival
        self._counted: set[str] = set()  # the mails whose present try is in the database
        self._is_first = True

    def handle_next(self) -> bool:
        """Deals with one mail, or waits a moment for one. Says whether there was any."""
        self._start_readings()
        busy_seats: set[int] = set()
        for reading in self._readings:
            if not (reading.overtaken or reading.is_slow or reading.job.done.wait(_GLANCE_SECONDS)):
                return True
            if reading.job.done.is_set() and not reading.seat_ids & busy_seats and self._finish(reading):
                return True
            reading.overtaken = True
            busy_seats |= reading.seat_ids
        if self._readings:
            time.sleep(_GLANCE_SECONDS)
        return bool(self._readings)

    def not_overtaken(self) -> list[ColumnElement[bool]]:
        """Which of the new mail is next up. The rest waits behind a slow mail."""
        slow = [reading.sender for reading in self._readings if reading.overtaken]
        conditions: list[ColumnElement[bool]] = [col(Inbox.sender).not_in(slow)] if slow else []
        if len(slow) >= MOST_WORKERS // 2:  # the other workers are kept for the players
            conditions.append(col(Inbox.sender).in_(select(PlayerAddress.address)))
        return conditions

    def games_with_mail_waiting(self, work: Work, up_to: int) -> set[int]:
        """Those whose players wrote, up to that inbox row, and are slow to be read or wait behind a mail that is."""
        senders = select(Inbox.sender).where(Inbox.status == "new", Inbox.id <= up_to)
        named = [seat for reading in self._readings if reading.arrival[1] <= up_to for seat in reading.seat_ids]
        aliased = select(PlayerAddress.player_id).where(col(PlayerAddress.address).in_(senders))
        theirs = col(Seat.player_id).in_(aliased) | col(Seat.id).in_(named)
        return set(work.session.exec(select(Seat.game_id).where(theirs, Seat.role == "player")))

    def _start_readings(self) -> None:
        room = min(
            self.workers.ahead - sum(not reading.overtaken for reading in self._readings),
            MOST_WORKERS - len(self._readings),
        )
        if room <= 0:
            return
        with self.service.database.reading() as connection:
            oldest = connection.execute(_OLDEST.where(*self.not_overtaken())).all()
        readings = list(self._readings)
        for digest, sender, arrived, number in oldest:
            if room and all(reading.sender != sender for reading in readings):
                readings.append(_Reading(digest, sender, (arrived, number), self.workers.submit(prepare, digest)))
                room -= 1
        self._readings = sorted(readings, key=lambda reading: reading.arrival)

    def _read_again(self, reading: _Reading) -> None:
        reading.job = self.workers.submit(prepare, reading.digest, reading.headers_only, reading.broken is None)

    def _finish(self, reading: _Reading) -> bool:
        """Says whether it got any further. If not, its game's turn is being played."""
        prepared, error = reading.job.latest, reading.job.error
        if isinstance(error, OverBudget) and prepared and prepared.request:
            error = None  # only queries were left
        if isinstance(error, OverBudget) and not reading.headers_only:
            reading.headers_only = True  # enough to tell its writer
            self._read_again(reading)
            return True
        if isinstance(error, TemplateFault) and not reading.broken:
            reading.broken = error
            self._read_again(reading)
            return True
        if isinstance(error, WorkerDied) and reading.deaths < MOST_TRIES:
            reading.deaths += 1
            self._read_again(reading)
            return True
        if (self._is_first or reading.overtaken) and not self._count_try(reading.digest):
            self._forget(reading)
            return True
        try:
            if error:
                raise error
            if prepared and (obstacle := self._commit(reading.digest, prepared, reading.broken)):
                if obstacle == "stale":
                    self._read_again(reading)
                return obstacle == "stale"
        except PASSING:
            self._forget(reading)
            raise
        except Exception as fault:
            log.debug("a mail could not be dealt with", exc_info=True)
            with self.service.write() as work:
                if mail := work.session.scalar(_IF_NEW, {"digest": reading.digest}):
                    set_aside(work, mail, describe(fault), prepared)
        self._forget(reading)
        self._counted.discard(reading.digest)
        self._is_first = False
        return True

    def _forget(self, reading: _Reading) -> None:
        self._readings = [other for other in self._readings if other is not reading]

    def _commit(self, digest: str, prepared: Prepared, broken: TemplateFault | None) -> str | None:
        """A mail's effects commit together with its answer. Gives what stood in the way, if anything did."""
        try:
            with self.service.write(overrides=broken is None) as work:
                mail = work.session.scalar(_IF_NEW, {"digest": digest})
                if mail is None:
                    return None
                if prepared.is_stale(work):
                    return "stale"
                if any(HostedGame.with_seat(work, seat_id)[0].is_closed for seat_id in prepared.stamps):
                    return "closed"
                if broken:
                    alerts.broken_template(work, broken)
                execute(work, mail, prepared)
                outcome = mail.id, mail.sender or "no address", mail.status, mail.note or "no note"
        except TemplateFault as fault:
            if broken:
                raise
            return self._commit(digest, prepared, fault)  # no order is lost to the GM's wording
        log.info("mail %s from %s: %s (%s)", *outcome)
        return None

    def _count_try(self, digest: str) -> bool:
        """A mail that kills the daemon is the next one's first, unless it is overtaken, so only such tries count."""
        if digest in self._counted:
            return True
        self._load_templates()
        with self.service.write() as work:
            mail = work.session.scalar(_IF_NEW, {"digest": digest})
            if mail and mail.tries >= MOST_TRIES:
                set_aside(work, mail, f"the service died {mail.tries} times while reading it")
            elif mail:
                mail.tries += 1
            is_new = bool(mail and mail.status == "new")
        if is_new:
            self._counted.add(digest)
        return is_new

    def give_back_try(self) -> None:
        """After a fault of the database's, which is none of the mail's."""
        if self._counted:
            with self.service.write() as work:
                untried = update(Inbox).where(col(Inbox.digest).in_(self._counted), col(Inbox.tries) > 0)
                work.session.exec(untried.values(tries=Inbox.tries - 1))
            self._counted.clear()

    def _load_templates(self) -> None:
        with self.service.read() as work:
            playing = work.session.exec(select(Game.ruleset).where(Game.status != Status.ENDED).distinct()).all()
        mail = [f"mail/{name}.j2" for name in ("receipt", "outcomes", "notes", "blocks.html", "page.html")]
        self.service.templates().preload(*mail, *(f"{ruleset}/forecast.j2" for ruleset in playing))

    def warm_up(self) -> None:
        """So that no mail waits for these slow first steps, or is blamed for a death during them."""
        self.workers.submit(_nothing)
        self._load_templates()
