"""The work is stopped dead on each side of every commit, mailbox read and SMTP send in turn."""

import asyncio
from contextlib import closing, contextmanager
from datetime import timedelta
from itertools import count

from pbem.daemon.loop import Daemon
from pbem.store.copying import replace_contents, write_backup
from pbem.store.database import Database, sqlite_url
from tests.support.world import BUILD, GURATI, LORTRAN, Sent, reply


class Crash(BaseException):
    pass


class Boundaries:
    def __init__(self, fatal):
        self.fatal, self.passed = fatal, []

    def cross(self, name):
        self.passed.append(name)
        if len(self.passed) >= self.fatal:
            raise Crash

    def guard(self, daemon, patch):
        database, mailbox, postman = daemon.service.database, daemon.collector.mailbox, daemon.courier.postman
        writing, read, send = database.writing, mailbox.read, postman.send

        @contextmanager
        def guarded_writing():
            with writing() as connection:
                yield connection
                self.cross("commit")
            self.cross("committed")

        async def guarded_read(*arguments):
            self.cross("read")
            await read(*arguments)
            self.cross("was read")

        async def guarded_send(*arguments):
            self.cross("send")
            await send(*arguments)
            self.cross("sent")

        patch.setattr(database, "writing", guarded_writing)
        mailbox.read, postman.send = guarded_read, guarded_send


def test_a_crash_at_any_boundary_loses_nothing_and_repeats_nothing(world, smtp, monkeypatch):
    world.start(players={"Lortran": LORTRAN, "Gurati": GURATI})
    world.configure(smtp.settings())
    mails = [
        reply(world.latest(), f"ADD\n{BUILD}"),
        reply(world.latest(GURATI), "PRESS TO Lortran\nHi\nENDPRESS\nPASS"),
    ]
    write_backup(world.service.database, world.folder / "start")
    world.now += timedelta(days=2, seconds=1)

    for fatal in count(1):
        start = Database(sqlite_url(world.folder / "start"))
        with closing(start), start.reading() as source, world.service.database.writing() as target:
            replace_contents(source, target)
        smtp.raw.clear()
        for mail in mails:
            world.drop(mail)
        boundaries, daemon = Boundaries(fatal), Daemon(world.service)
        with monkeypatch.context() as patch:
            boundaries.guard(daemon, patch)
            try:
                asyncio.run(daemon.once())
                break
            except Crash:
                pass
        world.exchange()

        where = f"after {boundaries.passed}"
        distinct = Sent({mail["Message-ID"]: mail for mail in smtp.received}.values())
        assert len(distinct) == len(set(smtp.raw)), where
        assert sorted(mail["X-PBEM-Kind"] for mail in distinct) == ["press", *["receipt"] * 2, *["report"] * 2], where
        assert world.json("report show nova Lortran")["orders"] == [BUILD], where
        assert world.show()["turn"] == 2, where
    assert set(boundaries.passed) == {"commit", "committed", "read", "was read", "send", "sent"}
