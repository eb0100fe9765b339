"""Checks of a sheet under load, and the pages of a large club."""

import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from pbem.hosting.club import credentials
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import web_sessions
from tests.bench import large_club, stage
from tests.bench.measuring import replies, report, timed
from tests.support.network import Smtp
from tests.support.programs import Serve, eventually
from tests.support.web import Client, WebWorld, wait_for_port


def by_the_api(hosted, seat, text):
    path, auth = f"/api/games/{hosted.game.name}/seats/{seat.name}", (seat.name, credentials.new_password(hosted, seat))
    return lambda client: partial(client.post, f"{path}/check", json={"text": text}, auth=auth)


def at_the_table(hosted, seat, text):
    """What the page sends after each change of its sheet."""
    path, link = web_sessions.table_path(hosted, seat), web_sessions.new_link(hosted.work, seat.address)

    def sit_down(client):
        client.post(link, allow_redirects=False)
        stamp = client.get(f"{path}/pulse").json()["stamp"]
        return partial(client.post, path, data={"action": "refresh", "text": text, "stamp": stamp})

    return sit_down


def checks_under_load(measure, door):
    def check_each_second(check, phase):
        waits = []
        for second in range(-5, 40):  # the first few warm the workers up
            time.sleep(max(0, began + phase + second - time.monotonic()))
            sent = time.monotonic()
            check().raise_for_status()
            waits += [time.monotonic() - sent] * (second >= 0)
        return waits

    with tempfile.TemporaryDirectory() as folder, closing(WebWorld(Path(folder))) as world, closing(Smtp()) as smtp:
        world.now = datetime.now(UTC)
        mails, seated, receipts = replies(world, 2), [], []
        for game_id, (_, texts) in zip(stage.new_games(world.service, 5), stage.positions(), strict=False):
            with world.service.write() as work:
                hosted = HostedGame.of(work, game_id)
                seated += [door(hosted, seat, texts[seat.name]) for seat in hosted.players]
        world.exchange()
        world.config.write_text(world.config.read_text() + smtp.settings())
        with Serve(world.config), ThreadPoolExecutor(len(seated)) as players:
            wait_for_port(world.port)
            ready = [sit_down(Client(world.url)) for sit_down in seated]
            began = time.monotonic() + 9
            checks = [players.submit(check_each_second, check, at / 20) for at, check in enumerate(ready)]
            time.sleep(9)
            while not checks[0].done():
                world.drop(next(mails), at=datetime.now(UTC))
                receipts.append(timed(eventually, lambda: len(smtp.times) > len(receipts)))
                time.sleep(1)
            waits = [wait for check in checks for wait in check.result()]
    report(f"{measure}, 20 a second, 95th pct", statistics.quantiles(waits, n=20)[-1], "s", "", 0.3)
    report("  the slowest receipt meanwhile", max(receipts), "s", "", 1)


def web():
    checks_under_load("A check by the API", by_the_api)
    checks_under_load("A check at the table", at_the_table)


def pages():
    for name, small, large in large_club.page_times():
        report(f"With 500 games, {name}", large, "ms", "with 5", 2, small)
