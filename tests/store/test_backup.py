import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from pbem.rulesets import load_ruleset
from pbem.store.database import Database, sqlite_url
from tests.support.programs import QuickServe, eventually
from tests.support.world import BUILD, DAMPER, GM, LORTRAN, SERVICE, World, fresh, password_in, reply, words_of


def test_a_restore_stands_still_reads_the_mail_again_and_loses_no_order(nova):
    password = nova.json("seat password nova GM")["password"]
    nova.exchange()
    nova.cli(f"backup {nova.folder}/backup")
    nova.write(BUILD)
    nova.exchange(fresh(GM, f"SIGNON nova GM {password}\nRUN 1"))
    nova.write(DAMPER)

    nova.cli(f"restore {nova.folder}/backup --yes")
    assert nova.wait(days=3) == []
    assert (nova.show()["status"], nova.show()["turn"], nova.orders()) == ("paused", 1, [BUILD])
    nova.cli("mail release --drop --yes")
    nova.cli("turn run nova --yes")
    nova.exchange()
    assert nova.orders() == [DAMPER]


def test_resuming_frees_the_outbox_even_of_a_game_that_was_paused_before(nova):
    nova.cli("game pause nova")
    nova.exchange()
    nova.cli(f"backup {nova.folder}/backup")
    nova.cli(f"restore {nova.folder}/backup --yes")
    assert nova.exchange(fresh("a@example.net", "LIST")) == []
    nova.cli("game resume nova")
    sent = nova.exchange()
    assert "restored from a backup" in words_of(sent.one(LORTRAN))
    assert len(sent.to("a@example.net")) == 1


def test_backup_and_restore_while_the_daemon_reads_imap(world, dovecot):
    world.now = datetime.now(UTC)
    world.configure(dovecot.settings(SERVICE))
    world.start()
    with QuickServe(world.config):
        world.cli(f"backup {world.folder}/backup")
        dovecot.deliver(SERVICE, reply(world.latest(), f"ADD\n{BUILD}"))
        eventually(world.collect)
        world.cli(f"restore {world.folder}/backup --yes")
        dovecot.deliver(SERVICE, reply(world.latest(), f"ADD\n{DAMPER}"))
        eventually(lambda: world.orders() == [BUILD, DAMPER])
    assert world.collect() == []


def test_a_game_moves_from_sqlite_to_postgresql_and_back(tmp_path, postgres):
    with closing(World(tmp_path / "first")) as first:
        first.start()
        first.write(BUILD)
        first.cli(f"backup {tmp_path}/backup")
    report, shown = first.latest(), first.show()
    for name, database in (("second", postgres.new_database()), ("third", None)):
        with closing(World(tmp_path / name, database=database)) as world:
            world.cli(f"restore {tmp_path}/backup --yes")
            world.cli("game resume nova")
            world.now = first.now
            world.exchange(reply(report, f"ADD\n{DAMPER}"))
            assert world.show() == shown
            world.cli(f"backup {tmp_path}/backup")
    assert f"done: {BUILD}" in words_of(world.to_deadline().one(LORTRAN, "report"))
    assert world.json("report show nova Lortran")["orders"] == [BUILD, DAMPER, DAMPER]


def test_a_file_that_is_no_backup_changes_nothing(nova):
    nova.cli(f"backup {nova.folder}/backup")
    whole = (nova.folder / "backup").read_bytes()
    for data in (b"", b"hello" * 100, whole[: len(whole) // 2]):
        (nova.folder / "backup").write_bytes(data)
        assert "nothing changed" in nova.refuses(f"restore {nova.folder}/backup --yes")
    assert "database itself" in nova.refuses(f"game export nova {nova.data}/pbem.sqlite")
    assert nova.show()["status"] == "running"


def test_old_raw_mail_is_pruned_but_still_known_and_reports_are_kept(nova):
    nova.configure("keep_mail_days = 3")
    nova.cli("game pause nova")
    mail = reply(nova.latest(), f"ADD\n{BUILD}")
    nova.exchange(mail)
    assert BUILD in nova.cli("mail show 1")
    nova.wait(days=30)
    assert BUILD not in nova.cli("mail show 1")
    assert nova.exchange(mail) == []
    assert nova.exchange(reply(nova.latest(), "REPORT")).one(LORTRAN, "report")


@pytest.fixture
def lite(tmp_path):
    with closing(World(tmp_path / "lite")) as world:
        world.start()
        world.write(BUILD)
        world.cli(f"backup {world.folder}/backup")
        world.close()
        yield world


def zero_a_page(file):
    with closing(sqlite3.connect(file)) as connection:
        (page,) = connection.execute("SELECT rootpage FROM sqlite_master WHERE name = 'report'").fetchone()
    with file.open("r+b") as opened:
        opened.seek((page - 1) * 4096)
        opened.write(bytes(4096))


def lose_the_seed(file):
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("UPDATE game SET seed = ''")


DAMAGE = [
    zero_a_page,
    lose_the_seed,
    lambda file: os.truncate(file, 20_000),
    lambda file: os.truncate(file, 0),
    Path.unlink,
]


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_spares_the_backup_is_refused_and_is_restored_over(lite, damage):
    good = (lite.folder / "backup").read_bytes()
    damage(lite.data / "pbem.sqlite")
    assert "pbem restore" in lite.refuses(f"backup {lite.folder}/backup")
    assert "pbem restore" in lite.refuses("turn run nova --yes")
    assert (lite.folder / "backup").read_bytes() == good
    lite.cli(f"restore {lite.folder}/backup --yes")
    assert lite.orders() == [BUILD]


def test_damage_that_the_daemon_meets_fails_status_until_a_restore(lite):
    zero_a_page(lite.data / "pbem.sqlite")
    lite.now += timedelta(days=1, minutes=1)
    lite.run("serve --once")
    assert "damaged" in words_of(lite.collect().to(GM, "alert")[-1])
    status = lite.run("status")
    assert status.status == 1 and "pbem restore" in status.out
    lite.cli(f"restore {lite.folder}/backup --yes")
    assert "damaged" not in lite.run("status").out


def test_a_backup_is_made_each_day_and_the_last_few_are_kept(lite):
    lite.configure("keep_backups = 2")
    for _ in range(8):
        lite.wait(hours=12)
    kept = sorted(lite.data.glob("daily-backups/*"))
    assert [file.name[:8] for file in kept] == ["20270304", "20270305"]
    lite.cli(f"restore {kept[0]} --yes")
    assert lite.show()["turn"] == 2


def test_mail_that_is_set_aside_keeps_no_password_in_clear_and_can_still_be_retried(lite, monkeypatch):
    password = password_in(lite.latest(kind="welcome"))
    lite.reopen()
    with monkeypatch.context() as patch:
        patch.setattr(load_ruleset("emporex"), "forecast", lambda *_: 1 / 0)
        lite.exchange(fresh("work@example.net", f"SIGNON nova Lortran {password}\n{DAMPER}"))
    assert not any(password.encode() in file.read_bytes() for file in lite.data.rglob("*.sqlite*"))
    lite.cli(f"mail retry {lite.json('mail list --status aside')[0]['id']}")
    lite.exchange()
    assert lite.orders() == [DAMPER]


def test_a_restore_elsewhere_names_the_mail_that_it_cannot_read_until_it_has_the_key(nova, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("pbem.inbound.intake.execute", lambda *_: 1 / 0)
        nova.exchange(fresh(LORTRAN, f"SIGNON nova Lortran {password_in(nova.latest(kind='welcome'))}\n{BUILD}"))
    nova.cli(f"backup {nova.folder}/backup")
    with closing(World(nova.folder / "elsewhere")) as other:
        assert (
            "Mail 1, from lortran@example.com, cannot be read" in other.run(f"restore {nova.folder}/backup --yes").err
        )
        assert "mail.key" in other.refuses("mail retry 1")
        shutil.copy(nova.data / "mail.key", other.data / "mail-old.key")
        other.cli("mail retry 1")
        other.exchange()
        assert other.orders() == [BUILD]


def test_no_process_commits_while_another_checkpoints(tmp_path):
    """SQLite's WAL-reset bug needs the two at once."""
    one, other = (Database(sqlite_url(tmp_path / "pbem.sqlite")) for _ in range(2))
    with ThreadPoolExecutor(1) as pool:
        with one.writing():
            checkpoint = pool.submit(other.forget_old_pages)
            assert wait([checkpoint], timeout=0.2).not_done
        checkpoint.result(timeout=30)
