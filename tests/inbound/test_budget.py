"""No mail holds up another, and none is lost for being costly."""

import asyncio
import multiprocessing
import threading
from contextlib import closing, contextmanager

import pytest

from pbem.daemon.loop import Daemon
from pbem.hosting.turns import running
from pbem.hosting.workers import InThisProcess, Job, OverBudget, WorkerDied, Workers
from pbem.inbound.handlers.calls import handler_of
from pbem.mail_commands import COMMANDS
from pbem.reports import picture
from pbem.rulesets import load_ruleset
from tests.support import costly_tasks
from tests.support.programs import eventually
from tests.support.world import BUILD, DAMPER, GM, GURATI, LORTRAN, envelope, fresh, password_in, reply, words_of


@pytest.fixture
def workers(nova):
    with closing(Workers(nova.service, cpu_seconds=2)) as made:
        yield made


@pytest.mark.parametrize("task", [costly_tasks.spin, costly_tasks.hoard])
def test_a_task_past_its_budget_is_stopped_and_keeps_what_it_had_reached(workers, task):
    job = workers.submit(task)
    with pytest.raises(OverBudget):
        job.result()
    assert job.latest == "begun"
    assert workers.submit(costly_tasks.count_games).result() == 1


def test_closing_stops_a_worker_in_mid_task(nova):
    workers, others = Workers(nova.service, cpu_seconds=1000), set(multiprocessing.active_children())
    job = workers.submit(costly_tasks.spin)
    eventually(lambda: job.latest)
    workers.close()
    assert isinstance(job.error, WorkerDied)
    assert set(multiprocessing.active_children()) <= others


def test_a_backlog_goes_through_the_workers_in_order(nova, workers, monkeypatch):
    monkeypatch.setattr("pbem.inbound.intake.PATIENCE_SECONDS", 60)  # so that a busy machine makes no mail slow
    orders = [f"DISBAND {number} House Troops AT Lortran" for number in range(1, 30)]
    password = password_in(nova.latest(kind="welcome"))
    for number, order in enumerate(orders):
        signed = fresh("work@example.net", f"SIGNON nova Lortran {password}\nADD\n{order}")
        nova.drop(reply(nova.latest(), f"ADD\n{order}") if number % 5 else signed)
    asyncio.run(Daemon(nova.service, workers=workers).once())
    assert len(nova.collect().to(LORTRAN, "receipt")) == len(orders)
    assert nova.orders() == orders


def test_a_mail_too_costly_to_read_is_answered_and_kept(nova, workers):
    mail = envelope(nova.latest())
    mail.set_content("<div>" * 190_000 + BUILD, subtype="html")  # an HTML5 parser takes quadratic time over this
    nova.drop(mail)
    asyncio.run(Daemon(nova.service, workers=workers).once())
    sent = nova.collect()
    assert "took too long to read" in words_of(sent.one(LORTRAN))
    assert "set aside" in sent.one(GM)["Subject"]
    assert len(nova.json("mail list --status aside")) == 1


class Stalling(InThisProcess):
    """The first task is finished only once `go_on` is set; then, with `error`, it has been stopped at that step."""

    def __init__(self, service, error=None):
        super().__init__(service)
        self.go_on, self.error, self.is_first = threading.Event(), error, True

    def submit(self, task, *arguments):
        job = super().submit(task, *arguments)
        if not (self.is_first and arguments):
            return job
        self.is_first = False
        if self.error:
            job.latest.answers.clear()
        return Job(job.latest, self.error, began=0, done=self.go_on)


def test_only_its_own_seat_and_game_wait_for_a_slow_mail(nova):
    nova.start(name="other", players={"Kalak": "k@example.com", "Hamanu": "h@example.com"}, ruleset="dark-sun")
    report, password = nova.all.to(LORTRAN, "report")[0], password_in(nova.latest(kind="welcome"))
    nova.drop(reply(report, BUILD))
    nova.drop(fresh("work@example.net", f"SIGNON nova Lortran {password}\nADD\n{DAMPER}"))
    nova.drop(reply(nova.latest(GURATI), "STATUS"))
    nova.now = max(nova.deadline(), nova.deadline("other"))
    workers = Stalling(nova.service)
    daemon = Daemon(nova.service, workers=workers)

    def watch():
        try:
            eventually(lambda: [nova.collect(), nova.all.to("k@example.com", "report")[1:]][1])
            assert (len(nova.all.to(GURATI, "receipt")), nova.all.to(LORTRAN, "receipt")) == (1, [])
            workers.go_on.set()
            eventually(lambda: [nova.collect(), nova.all.to(LORTRAN, "report")[1:]][1])
        finally:
            workers.go_on.set()

    async def serve():
        serving = asyncio.create_task(daemon.serve())
        try:
            await asyncio.to_thread(watch)
        finally:
            daemon.stopping.set()
            await serving

    asyncio.run(serve())
    assert nova.json("report show nova Lortran")["orders"] == [BUILD, DAMPER]


def test_queries_past_the_budget_cost_no_order(nova):
    workers = Stalling(nova.service, OverBudget())
    workers.go_on.set()
    nova.drop(reply(nova.latest(), f"{BUILD}\nODDS 1 Miners VS 1 Miners"))
    asyncio.run(Daemon(nova.service, workers=workers).once())
    assert "took too long" in words_of(nova.collect().one(LORTRAN))
    assert nova.orders() == [BUILD]


def test_only_so_many_faulty_lines_are_explained_and_good_ones_after_them_are_filed(nova):
    (nova.folder / "orders").write_text("".join(f"BUILD 1 Nonsense{n} AT Mox\n" for n in range(80)) + BUILD)
    checked = nova.json(f"orders check nova Lortran {nova.folder}/orders")
    assert (checked["orders"], len(checked["errors"]), checked["errors"][79]["line"]) == ([BUILD], 80, 80)
    assert "Only the first 60" in checked["errors"][79]["message"]
    assert (nova.orders(), nova.exchange()) == ([], [])


def test_mail_that_keeps_changing_a_game_waits_for_its_turn_to_be_played(nova, monkeypatch):
    play, refused = running.play, []
    (nova.folder / "orders").write_text(f"ADD\n{BUILD}")

    def interrupted(hosted):
        result = nova.run(f"orders submit nova Lortran {nova.folder}/orders")
        refused.extend([result.err] if result.status else [])
        return play(hosted)

    monkeypatch.setattr(running, "play", interrupted)
    nova.to_deadline()
    assert nova.json("report show nova Lortran")["orders"] == [BUILD] * 3
    assert "is being played" in refused[0]


def test_no_bot_or_map_runs_under_the_write_lock(world, monkeypatch):
    from pbem.store.database import Database

    writing, depth, seen = Database.writing, [], []

    def counted(database):
        with writing(database) as connection:
            depth.append(1)
            try:
                yield connection
            finally:
                depth.pop()

    def watch(holder, name):
        real = getattr(holder, name)
        monkeypatch.setattr(holder, name, lambda *given: seen.append((name, len(depth))) or real(*given))

    monkeypatch.setattr(Database, "writing", contextmanager(counted))
    watch(picture, "_drawn")
    watch(load_ruleset("emporex"), "bot")
    world.start("--bot Gurati --hold-reports", players={"Lortran": LORTRAN})
    world.exchange(reply(world.exchange(fresh("eve@example.net", "OBSERVE nova")).one("eve@example.net"), "CONFIRM"))
    world.to_deadline()
    world.cli("turn release nova")
    assert len(world.exchange().kind("report")) == 2
    assert set(seen) == {("_drawn", 0), ("bot", 0)}


def test_reports_that_a_crash_left_unwritten_are_written_by_the_daemon(world, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pbem.hosting.turns.report_jobs.do_all", lambda service, events=None: None)
        assert world.start().kind("report") == []
    assert len(world.exchange().kind("report")) == 4


def test_every_command_names_a_handler_that_exists():
    assert all(callable(handler_of(syntax)) for syntax in COMMANDS.values() if syntax.handler)


def test_a_pass_with_nothing_to_do_starts_no_worker(nova, monkeypatch):
    started = []
    monkeypatch.setattr("pbem.hosting.workers.start_fork_server", lambda: started.append(1))
    asyncio.run(Daemon(nova.service, workers=Workers(nova.service)).once())
    assert started == []
