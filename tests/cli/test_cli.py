import json
import subprocess
import sys
import tomllib
from datetime import UTC, datetime
from pathlib import Path

import pytest
import typer.main

from pbem import cli
from pbem.config import ImapConfig, Section, SmtpConfig, load_config, parse_config
from pbem.errors import PbemError
from tests.support.programs import PBEM
from tests.support.world import BUILD, DAMPER, LORTRAN, SERVICE, reply, words_of

ROOT = Path(__file__).parents[2]
NEW = "game new x --ruleset emporex"
HEAD = '[service]\naddress = "a@example.org"\ngm = "b@example.org"\n'
SAVED = [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-32", "\n"), ("cp1252", " \t\r\n"), ("utf-8", "\r")]


def test_bad_input_gets_one_sentence_with_the_remedy(nova):
    refusals = {
        "game show nvoa": "did you mean nova?",
        "game show": "pbem game show --help",
        "game shwo nova": "--help",
        "orders show nova Lortan": "Did you mean Lortran?",
        "orders submit nova Lortran missing.txt": "Cannot read missing.txt",
        "report show nova Lortran --turn 5": "the latest is report 0",
        "turn run nova --turn 2 --yes": "at turn 1",
        "game start nova": "already started",
        "game resume nova": "already running",
        "game deadline nova 01/02/2027": "a day and a time",
        "game new ../x --ruleset emporex": "letters, digits",
        "game new NOVA --ruleset emporex": "already a game",
        "game new x --ruleset emprex": "Did you mean emporex?",
        f"{NEW} --player Lortran": "SEAT=ADDRESS",
        f"{NEW} --player Lortran=nobody": "not a mail address",
        f"{NEW} --player Lortran={SERVICE}": "service's own address",
        f"{NEW} --bot Lortran --bot lortran": "is taken",
        f"{NEW} --bot Lortran --start": "1 of the 2 seats",
        f"{NEW} --option turn_limit=0": "The option turn_limit",
        f"{NEW} --option limit=3": "It has: turn_limit",
        f"game new x --ruleset dark-sun --option module={nova.config}": "service",
        "simulate emporex --seats 9": "from 2 to 4",
        "simulate fading-suns": "no bot",
        "ask emporex 'ODDS 1 Minres VS 1 Miners'": "Did you mean Miners?",
        "rules emporex quidditch": "Their topics are",
        f"verify {nova.config}": "cannot be read as a game's record",
        "mail show 99": "pbem mail list",
    }
    for command, remedy in refusals.items():
        assert remedy in nova.refuses(command), command
    assert [game["name"] for game in nova.json("game list")] == ["nova"]


@pytest.mark.parametrize(
    "command", ["game end nova", "turn run nova", "seat bot nova Lortran", "game deadline nova 2026-01-01T09:00"]
)
def test_destructive_commands_ask_first(nova, command):
    before = nova.show()
    done = subprocess.run([PBEM, "--config", nova.config, *command.split()], input="", capture_output=True, text=True)
    assert (done.returncode, nova.show()) == (1, before)
    assert "--yes" in done.stderr


def test_turn_run_reads_the_mailbox_first_and_warns_that_no_daemon_will_send(nova):
    nova.drop(reply(nova.latest(), BUILD))
    assert "No daemon is running" in nova.run("turn run nova --turn 1 --yes").err
    assert nova.json("report show nova Lortran")["orders"] == [BUILD]


@pytest.mark.parametrize(("encoding", "ending"), SAVED)
def test_an_order_file_reads_the_same_however_it_was_saved(nova, encoding, ending):
    text = f"  {BUILD}\n\nBUILD\u00a01 “Damper Field”\tAT Lortran\n"
    (nova.folder / "orders.txt").write_bytes(text.replace("\n", ending).encode(encoding))
    assert nova.json(f"orders submit nova Lortran {nova.folder}/orders.txt")["orders"] == [BUILD, DAMPER]
    assert "The GM filed this" in words_of(nova.exchange().one(LORTRAN))


@pytest.mark.parametrize(("encoding", "ending"), SAVED)
def test_the_config_reads_the_same_however_it_was_saved(tmp_path, encoding, ending):
    messy = ' [service]\u00a0\naddress\u00a0= “A@Example.org ”\n\tgm="b@example.org" # Grüße\n'
    (tmp_path / "config.toml").write_bytes(messy.replace("\n", ending).encode(encoding))
    assert load_config(tmp_path / "config.toml") == parse_config(HEAD, tmp_path / "config.toml")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "config.toml: It is empty"),
        ("[club]", "service is missing"),
        ("address = 'a@example.org'", "belongs under the heading [service]"),
        (HEAD + "[club]\npractice = true", "stands under club, but belongs under the heading [service]"),
        (HEAD + "practice = True", "line 4 has True"),
        (f"```toml\n{HEAD}```", "line 1 is a code fence"),
        (HEAD + "GM = 'c@example.org'", "given twice"),
        pytest.param(HEAD + f"keep_backups = {'9' * 5000}", "5000 digits", id="digits"),
        (HEAD + "keep_backups = true", "service.keep_backups is wrong: expected a whole number"),
        (HEAD.replace('"b@example.org"', "['b@example.org', 'bob']"), "service.gm is wrong: 'bob' is not"),
        (HEAD + "heartbeat_url = 'hunter2.example.org'", "with https:// first"),
        (HEAD + "[oauth2]\ntenant = 'club:80'", "oauth2.tenant is wrong: write the bare name"),
        (HEAD + "data_dir = '~no-such-user/pbem'", "no home folder ~no-such-user"),
        (HEAD + "[club]\nschedule = 'now and then'", "club.schedule is wrong"),
        (HEAD.replace("address", "adress"), "did you mean address"),
        (HEAD + "data_dir = var", "line 4 has words with no quotes"),
        (HEAD + "data_dir = ''", "service.data_dir is wrong: give it a path"),
        (HEAD + "[smtp]\nhost = 'h'\nport = 'x'", "smtp.port is wrong: expected a whole number"),
        (HEAD + "[imap]\nhost = 'h'\nuser = 'u'", "exactly one of password"),
        (HEAD + "[imap]\nhost = 'h'\nuser = 'u'\npassword = 'hunter2'\nsecurity = 'none'", "unencrypted"),
        (HEAD + "[imap]\nhost = 'h'\nuser = 'u'\nauth = 'oauth2'", "[oauth2] section"),
    ],
)
def test_a_wrong_config_names_the_cause(text, cause):
    with pytest.raises(PbemError) as refusal:
        parse_config(text, Path("config.toml"))
    assert cause in str(refusal.value)
    assert "hunter2" not in str(refusal.value)


def test_the_configs_values_are_read_as_they_were_meant(tmp_path):
    text = (
        HEAD
        + """Practice = "yes"
        [club]
        notify = "discord://hunter2"
        [smtp]
        host = " h "
        port = "25"
        security = "StartTLS"
        user = "u"
        password = " hunter2 "
        [programs.judge]
        run = ["bin/turn.sh", "a/b"]"""
    )
    config = parse_config(text, tmp_path / "config.toml")
    assert (config.service.practice, config.service.data_dir) == (True, tmp_path / "var")
    assert config.club.notify == ("discord://hunter2",)
    assert (config.smtp.endpoint, config.smtp.security, config.smtp.secret()) == (("h", 25), "starttls", " hunter2 ")
    assert config.programs["judge"].run == (f"{tmp_path}/bin/turn.sh", "a/b")
    assert "hunter2" not in f"{config} {config.smtp} {config.club!r}"


def test_the_example_config_loads_and_shows_every_key():
    config, text = load_config(ROOT / "config.example.toml"), (ROOT / "config.example.toml").read_text()
    keys = [key for section in (*Section.__subclasses__(), ImapConfig, SmtpConfig) for key in section.__struct_fields__]
    assert config.imap
    assert [key for key in keys if key not in text] == []


@pytest.mark.parametrize(
    ("address", "host", "more"),
    [
        ("me+pbem@gmail.com", "imap.gmail.com", {"authserv_id": "mx.google.com", "gm": "me@gmail.com"}),
        ("me+pbem@fastmail.com", "imap.fastmail.com", {"authserv_id": "messagingengine.com"}),
        ("me+pbem@outlook.com", "outlook.office365.com", {"auth": "oauth2", "per_minute": 30, "security": "starttls"}),
    ],
)
def test_init_knows_the_big_providers(world, address, host, more):
    assert "--force" in world.refuses(f"init --address {address}")
    world.cli(f"init --address {address} --force")
    written = tomllib.loads(world.config.read_text())
    assert (written["imap"]["host"], written["imap"]["user"]) == (host, address.replace("+pbem", ""))
    assert more.items() <= (written["service"] | written["smtp"]).items()
    assert world.config.stat().st_mode & 0o077 == 0


class TestDoctor:
    @pytest.fixture
    def verdicts(self, world, dovecot, smtp):
        def run():
            checks = json.loads(world.run("doctor --wait 3 --json").out)["checks"]
            return {check["check"]: f"{check['verdict']} {check['finding']}" for check in checks}

        world.now = datetime.now(UTC)
        smtp.forward = dovecot.deliver
        world.configure(dovecot.settings(SERVICE) + smtp.settings())
        return run

    def test_all_is_well(self, world, verdicts):
        found = verdicts()
        assert [check for check, verdict in found.items() if not verdict.startswith("ok")] == ["daemon"]
        assert {"IMAP", "SMTP", "round trip", "Message-ID", "plus-address", "clock"} <= found.keys()

    def test_a_relay_that_loses_both_tokens_and_a_clock_that_is_off(self, world, dovecot, smtp, verdicts):
        world.now = world.now.replace(year=world.now.year - 4)
        smtp.on_rcpt = lambda address: "+" in address and "550 No such user"
        smtp.forward = lambda address, data: dovecot.deliver(address, data.replace(b"Message-ID: <", b"Message-ID: <x"))
        found = verdicts()
        assert [found[check][:4] for check in ("Message-ID", "plus-address", "clock")] == ["FAIL"] * 3
        assert "plus_addresses = false" in found["plus-address"]

    def test_a_missing_password(self, world, dovecot, smtp, verdicts):
        world.configure(dovecot.settings(SERVICE, login='password_env = "PBEM_TEST_UNSET"') + smtp.settings())
        assert verdicts()["IMAP"].startswith("FAIL The variable PBEM_TEST_UNSET is not set")


def commands(command=None, path=()):
    command = command or typer.main.get_command(cli.app)
    for name, child in getattr(command, "commands", {}).items():
        yield from commands(child, (*path, name))
    if not hasattr(command, "commands"):
        yield " ".join(path)


def test_every_command_has_an_example_and_a_line_in_the_reference(world):
    reference = (ROOT / "docs/reference.md").read_text()
    for command in commands():
        assert f"Example:\n    pbem {command}" in world.cli(f"{command} --help")
        assert f"`pbem {command}" in reference


def test_help_imports_nothing_heavy():
    script = "import sys; from pbem import cli; cli.run(['--help']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stderr.split()
    assert not {"sqlalchemy", "pydantic", "jinja2", "rich", "msgspec"} & set(loaded)


def test_the_shell_completes_game_names(nova):
    words = {"_PBEM_COMPLETE": "complete_bash", "COMP_WORDS": "pbem game show n", "COMP_CWORD": "3"}
    assert subprocess.check_output([PBEM], env=words | {"PBEM_CONFIG": nova.config}, text=True).split() == ["nova"]


def test_commands_that_need_no_config(world):
    world.config.unlink()
    assert "pbem init" in world.refuses("game list")
    assert world.json("schedule 'daily 21:00' --timezone Europe/Berlin --after 2027-03-27T12:00Z --count 2") == [
        "2027-03-27T21:00:00+01:00",
        "2027-03-28T21:00:00+02:00",
    ]
    assert world.json("ask emporex 'ODDS 1 House Troops VS 1 House Troops'")["attacker"] == pytest.approx(
        25 / 91, abs=0.01
    )
    assert world.json("ask fading-suns 'ODDS 13'")["mean_victory_points"] == pytest.approx(1.6)
    result = world.json("simulate emporex --games 2 --seats 2")
    assert (result["games"], result["finished"], result["refused_orders"]) == (2, 2, 0)
    assert "emporex" in [ruleset["name"] for ruleset in world.json("rulesets")]
