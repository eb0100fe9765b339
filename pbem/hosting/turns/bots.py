"""The bots' sheets. A strong bot thinks in a worker as soon as a turn opens, so that the turn need not wait for it."""

import logging
from collections.abc import Iterator
from typing import Any

from sqlmodel import col, select

from engine.dice import Dice
from engine.envoy import Envoy
from engine.ruleset import STEADY
from pbem.errors import describe
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.service import Work
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import dealing
from pbem.hosting.workers import Workers
from pbem.store.leadership import PASSING
from pbem.store.schema import Game, Seat

log = logging.getLogger(__name__)

THINKING_SECONDS = 60  # of CPU, after which the steady bot plays that turn
UNTHOUGHT = (
    select(Seat.id, Seat.game_id)
    .join(Game)
    .where(col(Seat.bot_level).is_not(None), col(Seat.address).is_(None), col(Seat.awaited), col(Game.status).in_(OPEN))
    .where(col(Seat.bot_step_id).is_distinct_from(col(Game.step_id)))
    .order_by(col(Game.due_at).is_(None), col(Game.due_at))
)


def orders_of(hosted: HostedGame, seat: Seat, dice: Dice, throwaway: bool = False) -> str:
    """With its side of the deals that it has made. One that changes its position makes it think again."""
    view = hosted.view(seat)

    def write(seen: Any) -> str:
        if seen is view and seat.bot_level and seat.address is None and seat.bot_step_id == hosted.game.step_id:
            return seat.bot_orders
        return _thought(hosted, seat, seen, dice, throwaway)

    if seat not in dealing.dealers(hosted):
        return write(view)
    given, new = dealing.answers_of(hosted, seat, dealing.filed_offers(hosted))
    people = [other.name for other in hosted.players if other.address and not hosted.in_care(other)]
    return Envoy(hosted.ruleset, view).sheet(given + new, write, people, dice.aside(f"bot {seat.name}"))


def _thought(hosted: HostedGame, seat: Seat, view: Any, dice: Dice, quickly: bool) -> str:
    """A caretaker is always the steady bot."""
    level = seat.bot_level if seat.address is None and not quickly else None
    return hosted.ruleset.bot_at(level or STEADY, view, dice.aside(f"bot {seat.name}"))


def _think(work: Work, seat_id: int) -> Iterator[tuple[int | None, str]]:
    hosted, seat = HostedGame.with_seat(work, seat_id)
    for quickly in (True, False):
        yield (
            hosted.game.step_id,
            _thought(hosted, seat, hosted.view(seat), Dice(hosted.seed, hosted.game.turn), quickly),
        )


def think_next(workers: Workers) -> bool:
    """For the seat whose turn is due first. Says whether there was one."""
    with workers.service.read() as work:
        found = work.session.exec(UNTHOUGHT.limit(1)).first()
    if found is None:
        return False
    job = workers.submit(_think, found[0])
    job.done.wait()
    if isinstance(job.error, PASSING):
        raise job.error
    if workers.is_closed:
        return False
    if job.error:
        log.warning("the bot of seat %s could not think, so the steady one plays: %s", found[0], describe(job.error))
    with workers.service.write() as work:
        hosted, seat = HostedGame.with_seat(work, found[0])
        seat.bot_step_id, seat.bot_orders = job.latest or (hosted.game.step_id, "")
    return True
