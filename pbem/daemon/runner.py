"""Running the turns and reminders that are due; when there are many, on every core."""

import asyncio
import logging
import os
from asyncio import to_thread
from collections.abc import Collection
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from datetime import datetime
from functools import cache

from sqlalchemy import false
from sqlmodel import col, select

from pbem.config import Config
from pbem.hosting import alerts, deadlines, outbox, turns, unfetched
from pbem.hosting.game_table import GameTable
from pbem.hosting.service import Service, wall_clock
from pbem.publishing import archive
from pbem.reports.templates import TemplateFault
from pbem.store.leadership import PASSING
from pbem.store.tables import Game
from pbem.workers import new_pool

log = logging.getLogger(__name__)
MANY = 40  # fewer are done before another process has started
MOST_WORKERS = 8


def due_games(service: Service, cleared: datetime) -> list[tuple[int, str, int]]:
    """Due before the last complete reading began, with its players' reports sent and no mail left unread."""
    with service.read() as work:
        is_free = (
            col(Game.id).not_in(outbox.games_with_unsent_reports()) if not unfetched.holds_turns(work) else false()
        )
        due = select(Game.id, Game.name, Game.turn).where(
            col(Game.due_at) <= min(cleared, work.now), col(Game.run_asked) | is_free
        )
        return [(game, name, turn) for game, name, turn in work.session.exec(due.order_by(col(Game.due_at)))]


def _run(service: Service, game_id: int, turn: int, cleared: datetime) -> bool:
    ran = turns.run_or_pause(service, game_id, turn, cleared)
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


def send_reminders(service: Service) -> None:
    with service.read() as work:
        due = work.session.exec(select(Game.id).where(col(Game.remind_at) <= work.now)).all()
    for game_id in due:
        try:
            with service.write() as work:
                deadlines.remind(GameTable.of(work, game_id))
        except TemplateFault as fault:
            with service.write(overrides=False) as work:
                alerts.broken_template(work, fault)
                deadlines.remind(GameTable.of(work, game_id))
        except PASSING:
            raise
        except Exception:  # the turn will meet the same fault, and report it
            log.warning("game %s: its reminders could not be written", game_id)
            with service.write() as work:
                work.session.get_one(Game, game_id).remind_at = None
