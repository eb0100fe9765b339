"""What the measures share."""

import tempfile
import time
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlmodel import col, func, select

from pbem.demo.players import bot_orders
from pbem.hosting.turns import running
from pbem.store.schema import Outbox
from tests.bench import stage
from tests.bench.stage import EMPOREX, TURN
from tests.support.world import World

MANY = 1000


def timed(work, *arguments):
    began = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - began


def report(measure, value, unit, yardstick, most, of=None):
    """`value` may be `most` times `of`, or `most` outright."""
    scale = {"ms": 1000}.get(unit, 1)
    ratio = value / of if of else value
    against = f"{ratio:.2f} x {yardstick} ({of * scale:.1f} {unit})" if of else ""
    verdict = f"; target {most}: {'ok' if ratio <= most else 'MISSED'}" if most else ""
    print(f"{measure:<46}{value * scale:>8.2f} {unit:<3} {against}{verdict}", flush=True)


@contextmanager
def new_world():
    with tempfile.TemporaryDirectory() as folder, closing(World(Path(folder))) as world:
        world.now = datetime.now(UTC)
        yield world


def replies(world, how_many, reworded=str):
    """Sets up games that have just run turn 15. Gives the bots' answers to their reports, over and over."""
    for game_id in stage.new_games(world.service, how_many, "r"):
        running.run_turn(world.service, game_id, TURN)
    reports = [mail for mail in world.exchange().kind("report") if "orders wanted" in mail["Subject"]]
    return stage.order_mails([(mail, reworded(bot_orders(EMPOREX, mail))) for mail in reports])


def count(world, *conditions):
    with world.service.read() as work:
        return work.session.exec(select(func.count()).where(*conditions)).one()


def receipts_sent(world):
    return count(world, Outbox.status == "sent", col(Outbox.subject).like("% in"))
