import gzip
import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from pbem.rulesets import load_ruleset
from pbem.store import upgrade
from pbem.store.schema import Row
from tests.support.moderated import exported, gm_writes
from tests.support.world import BUILD, parse, reply, words_of

STORED = Path(__file__).with_name("stored")
NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{}"


def upgrade():
    with op.batch_alter_table("game", recreate="auto") as game:
        game.alter_column("label", nullable=True)
"""


def test_the_migrations_make_the_schema_of_the_models(world):
    with world.service.database.reading() as connection:
        context = MigrationContext.configure(connection)
        assert (context.get_current_revision(), compare_metadata(context, Row.metadata)) == (upgrade.HEAD, [])


def test_an_upgrade_backs_up_first_and_keeps_every_row(nova, monkeypatch):
    nova.write(BUILD)
    migrations = shutil.copytree(upgrade.MIGRATIONS, nova.folder / "migrations")
    (migrations / "versions/9000.py").write_text(NEXT.format(upgrade.HEAD))
    old = upgrade.HEAD
    monkeypatch.setattr(upgrade, "MIGRATIONS", migrations)
    monkeypatch.setattr(upgrade, "HEAD", "9000")
    assert (nova.orders(), len(nova.show()["seats"])) == ([BUILD], 4)
    (backup,) = nova.data.glob("backups/*")
    with closing(sqlite3.connect(backup)) as file:
        assert file.execute("SELECT version_num, name FROM alembic_version, game").fetchall() == [(old, "nova")]
    nova.cli(f"restore {backup} --yes")
    assert nova.orders() == [BUILD]


def test_data_from_a_newer_release_is_refused_untouched(nova):
    with nova.service.database.writing() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    assert "newer pbem" in nova.refuses("game list")
    with nova.service.database.reading() as connection:
        assert connection.scalar(text("SELECT version_num FROM alembic_version")) == "9999"


def test_an_older_state_is_migrated_and_a_newer_one_refused(nova, monkeypatch):
    ruleset = load_ruleset("emporex")
    with monkeypatch.context() as patch:
        patch.setattr(ruleset, "state_version", ruleset.state_version + 1)
        patch.setattr(ruleset, "migrate", lambda state, version: state | {"pax_until": 77})
        nova.cli("turn run nova --yes")
        assert json.loads(nova.cli("game edit nova --dump"))["pax_until"] == 77
    assert "newer release" in nova.refuses("turn run nova --yes")
    assert nova.show()["turn"] == 2


@pytest.mark.parametrize("mail", sorted(STORED.glob("*/*.eml")), ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_game_stored_by_an_earlier_release_opens_and_plays_on(world, mail):
    """The files come from tools/store_games.py, and are never written again."""
    release, name = mail.parent, mail.stem
    (world.folder / "backup").write_bytes(gzip.decompress((release / "backup.sqlite.gz").read_bytes()))
    world.cli(f"restore {world.folder}/backup --yes")
    world.cli(f"game resume {name}")
    before, report = world.show(name), parse(mail.read_bytes())
    seat = before["seats"][0]["name"]
    assert world.json(f"report show {name} {seat} --turn 0")["seat"] == seat
    sent = world.exchange(reply(report, "PASS"))
    if not load_ruleset(name).on_each_mail:
        assert world.seat(seat, name)["orders_in"]
        sent += world.to_deadline(name)
    if load_ruleset(name).is_moderated:
        assert (exported(world, game=name) / "state/notes.txt").read_text() == "Kept"
        gm_writes(world, "/all\nNews\n/release")
    assert sent.to(report["To"], "receipt")
    assert world.show(name)["turn"] == before["turn"] + 1
    world.cli(f"game end {name} --yes")
    world.cli(f"game export {name} {world.folder}/record.json")
    assert world.json(f"verify {world.folder}/record.json")["ok"]


def test_the_upgrade_makes_players_of_the_released_seats(world):
    (world.folder / "backup").write_bytes(gzip.decompress((STORED / "0.1.0/backup.sqlite.gz").read_bytes()))
    world.cli(f"restore {world.folder}/backup --yes")
    names = [game["name"] for game in world.json("game list")]
    seated = {(name, seat["name"], seat["address"]) for name in names for seat in world.show(name)["seats"]}
    people = world.json("player list")
    held = {(seat["game"], seat["seat"], one["addresses"][0]) for one in people for seat in one["seats"]}
    assert held == {seat for seat in seated if seat[2]} != set()
    assert len(people) == len({address for *_, address in held})


def test_what_belonged_to_a_seat_or_an_address_in_0_2_0_follows_its_person(world):
    backup = world.folder / "backup"
    backup.write_bytes(gzip.decompress((STORED / "0.2.0/backup.sqlite.gz").read_bytes()))
    absence = [["Lortran", "2027-03-02T00:00:00+00:00", "2027-03-11T23:59:59+00:00"]]
    held = {"orders": ["NUKES SHIP"], "commands": [["SET PASSWORD", ["scrypt$"], "SET PASSWORD", ""]]}
    with closing(sqlite3.connect(backup)) as file, file:
        game, seat, address = file.execute(
            "SELECT game.id, seat.id, address FROM game JOIN seat ON game_id = game.id "
            "WHERE game.name = 'emporex' AND seat.name = 'Lortran'"
        ).fetchone()
        at = "2027-03-01 12:00:00"
        file.execute(
            "UPDATE game SET absences = ?, invited = ? WHERE id = ?", [json.dumps(absence), '["in@x.org"]', game]
        )
        file.execute("INSERT INTO standby (address, ruleset) VALUES ('by@x.org', '')")
        file.execute(
            "INSERT INTO entry VALUES (999, ?, ?, ?)", [game, at, f"Lortran moved from old@x.org to {address}."]
        )
        file.execute(
            "INSERT INTO held (id, kind, address, seat_id, salt, done, at, request) "
            "VALUES (9, 'request', ?, ?, '', 0, ?, ?)",
            [address, seat, at, json.dumps(held)],
        )
        file.execute("UPDATE seat SET held_id = 9 WHERE id = ?", [seat])
    world.cli(f"restore {backup} --yes")
    world.cli("game resume emporex")
    assert (world.show("emporex")["invited"], world.deadline("emporex").day) == (["in@x.org"], 13)
    reminder = words_of(world.wait(days=11, hours=12).one(address, "reminder"))
    assert ("held: NUKES SHIP" in reminder, "PASSWORD" in reminder) == (True, False)
    world.cli("seat open emporex Lortran --yes")
    assert world.exchange().to("by@x.org")
    world.cli(f"player erase {address} --yes")
    assert "old@x.org" not in world.cli("game log emporex")
