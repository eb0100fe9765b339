"""Running the turns and reminders that are due; when there are many, on every core."""

import asyncio
import logging
import os
from asyncio import to_thread
from collections.abc import Callable, Collection
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from datetime import datetime
from functools import cache

from sqlalchemy import bindparam, exists, false, or_
from sqlmodel import col, select

from pbem.config import Config
from pbem.errors import describe
from pbem.hosting.club import forming, standby
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.operations import delivery, unfetched
from pbem.hosting.sending import alerts
from pbem.hosting.service import Service, Work, wall_clock
from pbem.hosting.turns import pausing, reminders, running
from pbem.process_pool import new_pool
from pbem.publishing import archive
from pbem.reports.templates import TemplateFault
from pbem.store.leadership import PASSING
from pbem.store.schema import Game, Seat

log = logging.getLogger(__name__)
MANY = 40  # fewer are done before another process has started
MOST_WORKERS = 8


def due_games(service: Service, cleared: datetime) -> list[tuple[int, str, int]]:
    """Due before the last complete reading began, with its players' reports sent and no mail left unread."""
    with service.read() as work:
        is_free = (
            col(Game.id).not_in(delivery.games_with_unsent_reports()) if not unfetched.holds_turns(work) else false()
        )
        due = select(Game.id, Game.name, Game.turn).where(
            col(Game.due_at) <= min(cleared, work.now), col(Game.run_asked) | is_free
        )
        return [(game, name, turn) for game, name, turn in work.session.exec(due.order_by(col(Game.due_at)))]


def _run(service: Service, game_id: int, turn: int, cleared: datetime) -> bool:
    ran = running.run_or_pause(service, game_id, turn, cleared)
    with suppress(OSError):  # the daemon's chores try again, and say why
        archive.write_pending(service, game_id)
    return ran


@cache
def _workers_service(config: Config) -> Service:
    return Service(config)


def _run_in_worker(config: Config, game_id: int, turn: int, cleared: datetime) -> bool:
    return _run(_workers_service(config), game_id, turn, cleared)


async def run_due(service: Service, cleared: datetime, but: Collection[int] = ()) -> int:
    """Says how many turns ran."""
    due = [game for game in await to_thread(due_games, service, cleared) if game[0] not in but][::-1]
    ran = 0

    async def work_through(pool: ProcessPoolExecutor | None) -> None:
        nonlocal ran
        while due:
            game_id, name, turn = due.pop()
            if pool:
                done = await asyncio.wrap_future(pool.submit(_run_in_worker, service.config, game_id, turn, cleared))
            else:
                done = await to_thread(_run, service, game_id, turn, cleared)
            if done:
                ran += 1
                log.info("%s: turn %s ran", name, turn)

    workers = min(os.cpu_count() or 1, MOST_WORKERS)
    if len(due) >= MANY and workers > 1 and service.clock is wall_clock:
        pool = new_pool(workers)
        try:
            # Two for each worker, so that none waits for this process to hand it the next.
            await asyncio.gather(*(work_through(pool) for _ in range(2 * workers)))
        except BrokenProcessPool:
            log.warning("a worker died; its turns are run again")
        finally:
            await to_thread(pool.shutdown, cancel_futures=True)
    await work_through(None)
    return ran


def _reminded(work: Work, game_id: int) -> None:
    reminders.remind(HostedGame.of(work, game_id))


def _resumed(work: Work, game_id: int) -> None:
    pausing.resume(HostedGame.of(work, game_id))


def _waited(work: Work, game_id: int) -> None:
    forming.has_waited(HostedGame.of(work, game_id))


def _offered(work: Work, seat_id: int) -> None:
    standby.offer_to_the_next(*HostedGame.with_seat(work, seat_id))


# What is done when the time in a column has come.
TIMERS: tuple[tuple[type[Game] | type[Seat], str, Callable[[Work, int], None]], ...] = (
    (Game, "resume_at", _resumed),
    (Game, "remind_at", _reminded),
    (Game, "lobby_due_at", _waited),
    (Seat, "offer_at", _offered),
)
_ANY_TIMER = select(or_(*(exists().where(getattr(rows, column) <= bindparam("now")) for rows, column, _ in TIMERS)))


def any_timer_is_due(work: Work) -> bool:
    return bool(work.run(_ANY_TIMER, now=work.now).scalar())


def send_reminders(service: Service) -> None:
    """And all else that `TIMERS` lists."""
    with service.read() as work:
        if not any_timer_is_due(work):
            return
    for rows, column, act in TIMERS:
        with service.read() as work:
            due = work.session.exec(select(rows.id).where(getattr(rows, column) <= work.now)).all()
        for number in due:
            try:
                with service.write() as work:
                    act(work, number)
            except TemplateFault as fault:
                with service.write(overrides=False) as work:
                    alerts.broken_template(work, fault)
                    act(work, number)
            except PASSING:
                raise
            except Exception as error:  # the turn will meet the same fault, and report it
                log.warning("what was due at %s of %s %s failed: %s", column, rows.__name__, number, describe(error))
                with service.write() as work:
                    setattr(work.get(rows, number), column, None)
