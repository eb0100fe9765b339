"""The daemon's workers, which wake one another, and the single pass of `--once`."""

import asyncio
import logging
import time
from asyncio import Event, to_thread
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

from sqlalchemy import exists
from sqlmodel import col, func, select

from pbem.daemon import runner
from pbem.daemon.chores import Chores
from pbem.daemon.collector import Collector
from pbem.daemon.courier import Courier, wait_for
from pbem.daemon.notifier import post_news
from pbem.daemon.outside import Outside
from pbem.errors import PbemError, describe
from pbem.hosting.operations import delivery, health
from pbem.hosting.sending import strangers_digest
from pbem.hosting.service import Service
from pbem.hosting.turns import bots, report_jobs
from pbem.hosting.workers import InThisProcess, Workers
from pbem.inbound.intake import Intake
from pbem.mail.connect import open_mailbox, open_postman
from pbem.mail.transport import Mailbox, MailFault, Postman
from pbem.store.database import STORAGE_ERRORS, storage_trouble
from pbem.store.leadership import LeadLost
from pbem.store.schema import Game, Inbox

log = logging.getLogger(__name__)
TICK_SECONDS = 0.5
LONGEST_IDLE_SECONDS = 20  # a push is only a hint, and Junk sends none
SLICE_SECONDS = 0.1
CHORE_SECONDS = 30
NEWS_SECONDS = 3
LINGER_SECONDS = 5  # an SMTP connection is kept this long for the next mail
GRACE_SECONDS = 10
TURN_WAITS_SECONDS = 30  # at the most, for a slow mail of the game's own players
_MOST_PASSES = 50
_NEVER = datetime(1970, 1, 1, tzinfo=UTC)


def backoff(failures: int, fault: Exception | None = None) -> float:
    """Providers lock an account that keeps failing to log in, so that waits longer."""
    return float(min(2 ** min(failures - 1, 12), 300 if isinstance(fault, MailFault) and fault.lasting else 60))


class Daemon:
    def __init__(
        self,
        service: Service,
        mailbox: Mailbox | None = None,
        postman: Postman | None = None,
        workers: Workers | None = None,
    ) -> None:
        """With no `workers`, mail is read in this process, under no budget."""
        self.service = service
        self.collector = Collector(service, mailbox or open_mailbox(service.config, service.clock))
        self.courier = Courier(service, postman or open_postman(service.config))
        self.intake = Intake(service, workers)
        self.thinkers = Workers(service, bots.THINKING_SECONDS) if workers else InThisProcess(service)
        self.chores, self.outside = Chores(service), Outside(service)
        self.stopping = self.courier.stopping
        self._tick, self._read_now, self._mail_in, self._mail_out, self._has_tried, self._turns = (
            Event() for _ in range(6)
        )
        self._read = _NEVER  # when the last complete reading began
        self._readings: deque[tuple[datetime, int]] = deque()  # the same, with the last inbox row, of those not cleared
        self._cleared = _NEVER  # when the last reading began whose mail has all been dealt with, or overtaken
        self._cleared_row = 0  # that reading's last inbox row
        self._sending = asyncio.Lock()
        self._waiting_since: dict[int, float] = {}  # for each due game that waits for a slow mail
        self._cried_at: float | None = None

    async def catch_up(self) -> datetime:
        """Read the mailbox and deal with all its mail. Gives the time at which the reading began."""
        began = await self.collector.read()
        await self.drain()
        return began

    async def drain(self) -> None:
        try:
            while not self.stopping.is_set() and await to_thread(self._handle_some):
                self._mail_out.set()
        except STORAGE_ERRORS:
            with suppress(*STORAGE_ERRORS):
                await to_thread(self.intake.give_back_try)
            raise

    def _handle_some(self) -> bool:
        """Says whether there was any mail. Changing threads for each one would slow a backlog down."""
        until, found = time.monotonic() + SLICE_SECONDS, self.intake.handle_next()
        while found and time.monotonic() < until and self.intake.handle_next():
            pass
        return found

    async def close(self) -> None:
        await self.collector.mailbox.close()
        await self.courier.postman.close()
        await to_thread(self.intake.workers.close)
        await to_thread(self.thinkers.close)
        await to_thread(self.outside.close)

    async def once(self) -> None:
        """Does all that it can, and then raises the first fault."""
        faults: dict[str, PbemError] = {}

        async def send() -> None:
            try:
                if "sending" not in faults:
                    await self.courier.send_all()
            except PbemError as fault:
                faults["sending"] = fault
                await to_thread(self.courier.note_failure, fault)

        try:
            await to_thread(self.chores.watch_templates)
            await to_thread(report_jobs.do_all, self.service)
            for _ in range(_MOST_PASSES):
                try:
                    cleared = await self.catch_up()
                except PbemError as fault:
                    faults["reading"] = fault
                    await to_thread(self.collector.note_failure, fault, False)
                    await self.drain()
                    break
                await send()
                await runner.run_due(self.service, cleared)
                while not self.stopping.is_set() and await to_thread(self.outside.start_what_waits):
                    await send()
                    await to_thread(self.outside.wait_for_one)
                if self.stopping.is_set() or not await to_thread(self._is_asked_for, cleared):
                    break
            await to_thread(runner.send_reminders, self.service)
            await to_thread(strangers_digest.send, self.service)
            await send()
            while not self.stopping.is_set() and await to_thread(bots.think_next, self.thinkers):
                pass
            await to_thread(self.chores.write_archive)
            await to_thread(self.chores.tidy)
            await to_thread(self.chores.back_up)
            await self._post_news()
            await send()  # any alert that the chores raised
            if not faults:
                await to_thread(self.chores.beat)
        except STORAGE_ERRORS as error:
            health.note_damage(self.service, storage_trouble(error))
            await self.courier.cry_out("The database cannot be used", storage_trouble(error))
            raise
        finally:
            await self.close()
        if faults:
            raise next(iter(faults.values()))

    def _is_asked_for(self, cleared: datetime) -> bool:
        """Whether this pass's mail has made a turn due, which needs another reading."""
        with self.service.read() as work:
            prompted = col(Game.run_asked) | col(Game.all_in_at).is_not(None)
            since = exists().where(col(Game.due_at) > cleared, col(Game.due_at) <= work.now, prompted)
            return bool(work.session.exec(select(since)).one())

    async def serve(self) -> None:
        """Until `stopping` is set, or the lead is lost."""
        from apscheduler.schedulers.asyncio import AsyncIOScheduler

        async def tick() -> None:
            self._tick.set()

        # Its cron triggers skip and repeat days when the clocks change, so it gives the tick alone.
        scheduler = AsyncIOScheduler(timezone=UTC)
        scheduler.add_job(tick, "interval", seconds=TICK_SECONDS, misfire_grace_time=None, coalesce=True)
        scheduler.start()
        if await to_thread(self.collector.place):
            self._has_tried.set()
        steps = [self._collect, self._handle, self._watch, self._run, self._think, self._settle, self._tidy]
        steps += [self._watch_news, self._send]
        *others, sender = workers = [asyncio.create_task(self._keep_going(step)) for step in steps]
        try:
            await self.stopping.wait()
        finally:
            self.stopping.set()
            scheduler.shutdown(wait=False)
            self._mail_out.set()
            self._has_tried.set()
            for worker in others:
                worker.cancel()
            await asyncio.wait([sender], timeout=GRACE_SECONDS)  # so that a mail on its way is not sent twice
            sender.cancel()
            await asyncio.gather(*workers, return_exceptions=True)
            await self.close()

    async def _keep_going(self, step: Callable[[], Awaitable[None]]) -> None:
        failures = 0
        while not self.stopping.is_set():
            try:
                await step()
                failures = 0
            except LeadLost:
                self.stopping.set()
            except Exception as error:
                failures += 1
                trouble = storage_trouble(error) if isinstance(error, STORAGE_ERRORS) else describe(error)
                log.error("%s", trouble, exc_info=log.isEnabledFor(logging.DEBUG))
                health.note_damage(self.service, trouble)
                if failures == 2 and (self._cried_at is None or time.monotonic() - self._cried_at > 24 * 3600):
                    self._cried_at = time.monotonic()
                    async with self._sending:
                        await self.courier.cry_out(
                            "The service is stuck", f"{trouble} It keeps trying; no mail is lost."
                        )
                await wait_for(self.stopping, min(10, backoff(failures)))
                self._tick.set()

    async def _collect(self) -> None:
        collector, thorough_at = self.collector, 0.0
        try:
            while True:
                thorough = self._read_now.is_set() or time.monotonic() >= thorough_at
                self._read_now.clear()
                failed = collector.failures
                began = await collector.read(thorough)
                if failed:
                    log.info("the mailbox can be read again")
                if thorough:
                    self._readings.append((began, await to_thread(collector.last_stored)))
                    self._read, thorough_at = began, time.monotonic() + LONGEST_IDLE_SECONDS
                self._has_tried.set()
                self._mail_in.set()
                await collector.mailbox.wait(wait_for(self._read_now, max(1, thorough_at - time.monotonic())))
        except PbemError as fault:
            log.warning("%s", fault)
            await collector.mailbox.close()
            await to_thread(collector.note_failure, fault, True)
            self._has_tried.set()
            await wait_for(self.stopping, backoff(collector.failures, fault) - 0.9)

    async def _handle(self) -> None:
        await self._mail_in.wait()
        self._mail_in.clear()
        await self.drain()
        self._tick.set()

    def _look(self) -> tuple[bool, ...]:
        """Whether there is cause to read, to handle mail, to run turns, and to send."""
        readings = len(self._readings)  # counted first, so that the snapshot below holds all their mail
        with self.service.read() as work:
            due_at, now = col(Game.due_at), work.now
            new = select(func.min(Inbox.id)).where(Inbox.status == "new")
            oldest = work.session.exec(new.where(*self.intake.not_overtaken())).one()
            # Later mail need not be dealt with first, or a steady stream of it would hold a turn up for ever.
            while readings and (oldest is None or self._readings[0][1] < oldest):
                (self._cleared, self._cleared_row), readings = self._readings.popleft(), readings - 1
            if max(self._read, self._cleared) > now:  # the clock has gone back
                self._read = self._cleared = _NEVER
            signs = select(exists().where(due_at <= now, due_at > self._read), exists().where(due_at <= self._cleared))
            to_read, to_run = work.session.exec(signs).one()
            return to_read, oldest is not None, to_run or runner.any_timer_is_due(work), delivery.any_due(work)

    async def _watch(self) -> None:
        """The database is the only truth, and the CLI writes to it too."""
        await wait_for(self._tick, 2 * TICK_SECONDS)  # the scheduler stalls when the clock goes back
        self._tick.clear()
        events = (self._read_now, self._mail_in, self._turns, self._mail_out)
        for event, sign in zip(events, await to_thread(self._look), strict=True):
            if sign:
                event.set()

    async def _run(self) -> None:
        await self._turns.wait()
        self._turns.clear()
        await to_thread(self.chores.watch_templates)
        cleared = self._cleared
        await runner.run_due(self.service, cleared, await to_thread(self._games_to_wait_for))
        await to_thread(runner.send_reminders, self.service)
        self._mail_out.set()
        await to_thread(self.chores.publish)

    async def _think(self) -> None:
        if not await to_thread(bots.think_next, self.thinkers):
            await asyncio.sleep(TICK_SECONDS)

    async def _settle(self) -> None:
        if await to_thread(self.outside.start_what_waits):
            await to_thread(self.outside.wait_for_one)
            self._tick.set()
        else:
            await asyncio.sleep(TICK_SECONDS)

    async def _post_news(self) -> None:
        if self.service.config.club.notify:
            await to_thread(post_news, self.service, self.stopping.is_set)

    async def _watch_news(self) -> None:
        await asyncio.sleep(NEWS_SECONDS)
        await self._post_news()

    def _games_to_wait_for(self) -> set[int]:
        """A due turn waits a little for its bots, and for a slow mail of its own players, which may hold orders."""
        with self.service.read() as work:
            thinking = {game for _, game in work.session.exec(bots.UNTHOUGHT)}
            games = self.intake.games_with_mail_waiting(work, self._cleared_row)
            due = work.session.exec(select(Game.id).where(col(Game.id).in_(games), col(Game.due_at) <= work.now)).all()
        now = time.monotonic()
        self._waiting_since = {game: self._waiting_since.get(game, now) for game in due}
        return thinking | {game for game, since in self._waiting_since.items() if now - since < TURN_WAITS_SECONDS}

    async def _tidy(self) -> None:
        for chore in (
            self.chores.watch_clock,
            self.chores.watch_templates,
            partial(report_jobs.do_all, self.service),
            self.intake.warm_up,
            self.chores.write_archive,
            self.chores.tidy,
            self.chores.back_up,
            partial(strangers_digest.send, self.service),
            self.chores.beat,
        ):
            await to_thread(chore)
        await asyncio.sleep(CHORE_SECONDS)

    async def _send(self) -> None:
        await self._has_tried.wait()  # the mailbox is read from our first connection on, so that comes before any mail
        if not await wait_for(self._mail_out, LINGER_SECONDS):
            async with self._sending:
                await self.courier.postman.close()
            await self._mail_out.wait()
        self._mail_out.clear()
        try:
            async with self._sending:
                await self.courier.send_all()
        except PbemError as fault:
            log.warning("%s", fault)
            await to_thread(self.courier.note_failure, fault)
            await wait_for(self.stopping, backoff(self.courier.failures, fault))
