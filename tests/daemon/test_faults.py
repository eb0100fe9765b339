import asyncio
import os
import resource
import signal
import subprocess
import time
from datetime import UTC, datetime, timedelta

import pytest

from pbem.daemon.chores import Chores
from pbem.daemon.loop import Daemon
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.workers import InThisProcess
from pbem.inbound import intake
from pbem.rulesets import load_ruleset
from tests.support.forked import die_on_poison
from tests.support.programs import PBEM, QuickServe, eventually
from tests.support.world import BUILD, DAMPER, GM, GURATI, LORTRAN, World, reply, words_of


def test_a_game_whose_turn_raises_is_paused_and_the_others_go_on(nova, monkeypatch):
    nova.start(name="other", players={"Kalak": "k@example.com", "Hamanu": "h@example.com"}, ruleset="dark-sun")
    nova.write(BUILD)
    with monkeypatch.context() as patch:
        patch.setattr(load_ruleset("emporex"), "resolve", lambda *_: 1 / 0)
        assert "ZeroDivisionError" in words_of(nova.wait(days=2, minutes=1).one(GM))
        assert nova.exchange() == []
    assert [(game["status"], game["turn"]) for game in nova.json("game list")] == [("paused", 1), ("running", 2)]
    nova.cli("turn run nova --yes")
    assert f"done: {BUILD}" in words_of(nova.exchange().one(LORTRAN))


def test_a_mail_that_raises_is_set_aside_whole_and_can_be_retried(nova, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(load_ruleset("emporex"), "forecast", lambda *_: 1 / 0)
        sent = nova.exchange(reply(nova.latest(), BUILD), reply(nova.latest(GURATI), "STATUS"))
    assert sorted(mail["To"] for mail in sent) == [GM, GURATI]
    assert nova.orders() == []
    nova.cli(f"mail retry {nova.json('mail list --status aside')[0]['id']}")
    nova.exchange()
    assert nova.orders() == [BUILD]


def test_a_mail_that_kills_the_process_is_set_aside(nova):
    nova.drop(reply(nova.latest(GURATI), "poison"))
    nova.drop(reply(nova.latest(), BUILD))
    runs = (QuickServe(nova.config, "--once", first=die_on_poison) for _ in range(intake.MOST_TRIES + 1))
    statuses = [daemon.process.wait() for daemon in runs]
    assert statuses == [-signal.SIGKILL] * intake.MOST_TRIES + [0]
    assert "died" in words_of(nova.collect().one(GM))
    assert nova.orders() == [BUILD]


class Death(BaseException):
    pass


def test_a_deadly_mail_is_set_aside_though_other_mail_overtakes_it_each_time(nova, monkeypatch):
    def execute(work, mail, prepared, real=intake.execute):
        if b"poison" in mail.raw:
            raise Death
        real(work, mail, prepared)

    class FirstIsSlow(InThisProcess):
        slow = None

        def submit(self, *task):
            job = super().submit(*task)
            if self.slow is None:
                self.slow, job.began = job, job.began - 1
                job.done.clear()
            return job

    monkeypatch.setattr(intake, "execute", execute)
    nova.drop(reply(nova.latest(GURATI), "poison"))
    for _ in range(intake.MOST_TRIES):
        nova.drop(reply(nova.latest(), f"ADD\n{BUILD}"))
        daemon = Daemon(nova.service, workers=(workers := FirstIsSlow(nova.service)))
        asyncio.run(daemon.collector.read())
        assert daemon.intake.handle_next() and daemon.intake.handle_next()
        workers.slow.done.set()
        with pytest.raises(Death):
            daemon.intake.handle_next()
    assert "died" in words_of(nova.exchange().one(GM))
    assert nova.orders() == [BUILD] * intake.MOST_TRIES


def test_mails_that_wait_for_a_turn_use_up_no_tries(nova, monkeypatch):
    nova.drop(reply(nova.latest(GURATI), "PASS"))
    nova.drop(reply(nova.latest(), BUILD))
    daemon = Daemon(nova.service)
    asyncio.run(daemon.collector.read())
    with monkeypatch.context() as patch:
        patch.setattr(HostedGame, "is_closed", True)
        for _ in range(2 * intake.MOST_TRIES):
            daemon.intake.handle_next()
    asyncio.run(daemon.once())
    assert [mail["X-PBEM-Kind"] for mail in nova.collect()] == ["receipt"] * 2
    assert nova.orders() == [BUILD]


def test_a_full_disk_loses_nothing_and_the_gm_is_told(nova, smtp, database):
    def no_file_may_grow():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    nova.drop(reply(nova.latest(), f"ADD\n{BUILD}"))
    nova.configure(smtp.settings())
    nova.close()
    # Each limit lets SQLite's log grow a little further, so the disk fills at another point of the work.
    for limit in (40_000, 90_000, 140_000):  # noqa: B007
        done = subprocess.run(
            [PBEM, "--config", nova.config, "serve", "--once"],
            capture_output=True,
            text=True,
            preexec_fn=no_file_may_grow,
        )
        assert "Traceback" not in done.stderr
    nova.exchange()
    assert nova.orders() == [BUILD]
    assert len({mail["Message-ID"] for mail in smtp.received.to(LORTRAN)}) == 1
    assert database or "disk" in words_of(smtp.received.to(GM)[0])


def test_a_clock_that_jumps_runs_one_turn_and_strands_no_mail(nova, smtp):
    chores = Chores(nova.service)
    chores.watch_clock()
    nova.now += timedelta(days=400)
    chores.watch_clock()
    assert "went forward" in words_of(nova.exchange().one(GM))
    nova.configure(smtp.settings())
    smtp.on_data = lambda *_: "451 Later"
    nova.exchange(reply(nova.latest(), BUILD))
    smtp.on_data = None
    nova.wait(days=-400)
    assert [mail["X-PBEM-Kind"] for mail in smtp.received] == ["receipt"]
    assert nova.show()["turn"] == 2


def test_the_cli_and_the_daemon_write_together_and_lose_nothing(world):
    world.now = datetime.now(UTC)
    world.start()
    (world.folder / "add.txt").write_text(f"ADD\n{DAMPER}\n")
    submit = [PBEM, "--config", world.config, "orders", "submit", "nova", "Lortran", world.folder / "add.txt"]
    with QuickServe(world.config):
        writers = [subprocess.Popen(submit, stdout=subprocess.DEVNULL) for _ in range(3)]
        mailed = 0
        while any(writer.poll() is None for writer in writers) and mailed < 200:
            world.drop(reply(world.latest(), f"ADD\n{BUILD}"))
            mailed += 1
            time.sleep(0.2)
        assert [writer.wait() for writer in writers] == [0] * 3
        eventually(lambda: len(world.orders()) == mailed + 3)
    assert world.orders().count(DAMPER) == 3


def test_a_second_daemon_does_no_work(world, database):
    with QuickServe(world.config) as first:
        eventually(lambda: "reading mail" in first.log)
        with QuickServe(world.config, *["--once"] * bool(database)) as second:
            assert second.process.wait() == 1
        assert second.log.splitlines() == [second.log.strip()]
        assert "already running" in second.log


@pytest.mark.parametrize("fate", ["killed", "frozen"])
def test_a_standby_takes_over_on_postgresql(tmp_path, postgres, fate):
    world = World(tmp_path, database=postgres.new_database())
    world.now = datetime.now(UTC)
    world.start()
    with QuickServe(world.config) as leader:
        eventually(lambda: "reading mail" in leader.log)
        with QuickServe(world.config) as standby:
            eventually(lambda: "standing by" in standby.log)
            os.kill(leader.process.pid, signal.SIGKILL if fate == "killed" else signal.SIGSTOP)
            world.drop(reply(world.latest(), f"ADD\n{BUILD}"))
            assert len(eventually(world.collect)) == 1
            if fate == "frozen":
                os.kill(leader.process.pid, signal.SIGCONT)
                eventually(lambda: "standing by" in leader.log)
    assert world.orders() == [BUILD]
    world.close()
