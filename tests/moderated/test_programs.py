"""A program that settles each turn."""

import asyncio
import json
import sys
import zlib

import pytest
from sqlmodel import select

from pbem.daemon.loop import Daemon
from pbem.store.schema import Blob
from tests.support.moderated import ARMY, NAVY, SEATS, close, with_files
from tests.support.world import GM, World, fresh, reply, text_of, words_of

# Each seat's orders are run, so that a test can make the program do anything.
TURN = """
import json, os, sys, time
from pathlib import Path

count = Path("state/count")
count.write_text(str(int(count.read_text()) + 1))
Path("results/all.md").write_text(f"Count {count.read_text()}.")
for orders in Path("orders").glob("*.txt"):
    Path(f"results/{orders.stem}.md").write_text(f"It gave {eval(orders.read_text())}.")
"""
CHECK = """
from pathlib import Path

(orders,) = Path("orders").glob("*.txt")
print(orders.stem, "has <b>", len(orders.read_text().split()), "words")
exit("broken" in orders.read_text())
"""


def configure(world, more=""):
    for name, text in {"turn.py": TURN, "check.py": CHECK, "first/count": "10", "first/rules": "Never changed"}.items():
        (world.folder / name).parent.mkdir(exist_ok=True)
        (world.folder / name).write_text(text)
    run, check = (json.dumps([sys.executable, "-S", str(world.folder / name)]) for name in ("turn.py", "check.py"))
    world.configure(f"[programs.counter]\nrun = {run}\n{more.format(check=check)}")


def start(world, seats=SEATS):
    return world.start(f"--program counter --state {world.folder / 'first'}", "coup", seats, "moderated")


@pytest.fixture
def counter(world):
    configure(world)
    start(world)
    return world


def play(world, orders):
    world.write(orders, ARMY)
    return world.to_deadline("coup")


def test_it_settles_the_opening_and_each_turn_and_an_unchanged_file_is_stored_once(counter):
    assert "Count 11" in text_of(counter.latest(NAVY))
    reports = play(counter, "6 * 7").kind("report")
    assert ["It gave 42" in text_of(reports.one(to)) for to in (ARMY, NAVY)] == [True, False]
    assert "Count 12" in text_of(reports.one(NAVY))
    assert counter.all.to(GM, "alert") == []
    with counter.service.read() as work:
        assert len(work.session.exec(select(Blob)).all()) == 4


def test_it_has_none_of_the_services_environment(counter, monkeypatch):
    monkeypatch.setenv("PBEM_SMTP_PASSWORD", "hush")
    report = text_of(play(counter, "sorted(os.environ)").one(ARMY, "report"))
    assert ("HOME" in report, "PBEM" in report) == (True, False)


@pytest.mark.parametrize(
    ("orders", "cause"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("print('stuck here', flush=True), time.sleep(60)", "stuck here"),
        ("os.symlink(sys.argv[0], 'results/Navy.md')", "leads out of the folder"),
        ("os.symlink(os.path.dirname(sys.argv[0]), 'state/out')", "leads out of the folder"),
        ("os.mkfifo('state/pipe')", "no ordinary file"),
        ("Path('results/Nvay.md').write_text('x')", "did you mean Navy"),
        ("Path('results/next.json').write_text('{')", "next.json is wrong"),
        ("Path('state/big').touch(), os.truncate('state/big', 10**9)", "200 MB in all"),
    ],
)
def test_a_failure_sends_nothing_keeps_everything_and_tells_the_gm(counter, orders, cause):
    configure(counter, "timeout = 2" if "sleep" in orders else "")
    (alert,) = play(counter, orders).kind("alert") + counter.all.kind("report")[3:]
    assert cause in words_of(alert)
    assert (counter.show("coup")["status"], counter.orders("Army", "coup")) == ("paused", [orders])
    counter.write("2", ARMY)
    assert "Count 12" in text_of(close(counter).one(ARMY, "report"))


def test_a_gm_who_plays_is_shown_no_rivals_orders(world):
    configure(world)
    start(world, SEATS | {"Navy": GM})
    play(world, "a_secret_plan")
    assert "failed" in world.latest(GM, "alert")["Subject"]
    assert not [mail for mail in world.all.to(GM) if "a_secret_plan" in text_of(mail)]
    assert "a_secret_plan" not in world.cli("game show coup") + world.run("turn run coup --yes").err


def test_only_the_config_can_name_a_program(world):
    world.configure("[club]\nopen = true")
    assert "[programs." in world.refuses(f"game new coup --ruleset moderated --program /bin/sh --player A={ARMY}")
    asked = world.exchange(fresh(NAVY, "CREATE mine moderated")).one(NAVY)
    world.exchange(reply(asked, "CONFIRM"))
    assert world.json("game list") == []


def test_the_check_is_in_the_receipt_and_its_failure_loses_no_order(counter):
    configure(counter, "check = {check}")
    assert "Army has <b> 3 words" in words_of(counter.write("1 + 2", ARMY))
    assert "the check failed" in counter.write("broken", ARMY)["Subject"]
    assert counter.orders("Army", "coup") == ["broken"]


def test_a_preview_runs_it_on_another_seed_and_changes_nothing(counter):
    counter.write("json.loads(Path('turn.json').read_text())['seed'][:20]", ARMY)
    previewed = counter.cli("turn preview coup --seat Army").partition("It gave")[2][:20]
    report = text_of(close(counter).one(ARMY, "report"))
    assert (len(previewed), previewed in report, "Count 12" in report) == (20, False, True)


def test_a_slow_program_holds_up_no_mail_and_no_other_game(counter):
    counter.start()
    started, go = counter.folder / "started", counter.folder / "go"
    counter.write(f"open('{started}', 'w'), [time.sleep(.05) for _ in iter(Path('{go}').exists, True)]", ARMY)

    async def until(happened):
        while not happened():
            counter.collect()
            await asyncio.sleep(0.05)

    async def meanwhile():
        counter.now = both_due
        serving = asyncio.create_task((daemon := Daemon(counter.service)).serve())
        await until(started.exists)
        counter.drop(reply(counter.latest(NAVY), "/status"))
        await until(lambda: counter.all.to(NAVY, "receipt") and len(counter.all.kind("report")) == 3 + 4 + 4)
        go.touch()
        await until(lambda: len(counter.all.to(NAVY, "report")) == 2)
        daemon.stopping.set()
        await serving

    both_due = max(counter.deadline("coup"), counter.deadline("nova"))
    asyncio.run(asyncio.wait_for(meanwhile(), 60))
    assert counter.show("coup")["turn"] == 2


def test_a_restored_backup_has_the_state_and_the_files(counter, tmp_path_factory):
    counter.exchange(with_files(reply(counter.latest(ARMY), "Path('orders/Army/a').read_text()"), {"a": b"kept"}))
    counter.cli(f"backup {counter.folder / 'saved'}")
    other = World(tmp_path_factory.mktemp("restored"))
    configure(other)
    other.close()
    other.cli(f"restore {counter.folder / 'saved'} --yes")
    other.reopen()
    assert "Count 12" in other.cli("turn preview coup --seat Army")
    assert "It gave kept" in other.cli("turn preview coup --seat Army")
    other.close()


def test_erasing_a_player_removes_the_files_that_they_sent(counter):
    counter.exchange(with_files(reply(counter.latest(ARMY), "1"), {"me.jpg": b"my face"}))
    close(counter)
    counter.cli("game end coup --yes")
    counter.cli(f"player erase {ARMY} --yes")
    with counter.service.read() as work:
        kept = [zlib.decompress(packed) for packed in work.session.exec(select(Blob.packed))]
    assert (b"my face" in kept, b"Never changed" in kept) == (False, True)
