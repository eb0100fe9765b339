"""A whole service in this process, on Maildirs and a clock that the test moves."""

import asyncio
import email
import email.policy
import io
import json
import os
import re
import shlex
import shutil
import uuid
from contextlib import redirect_stderr, redirect_stdout
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import formatdate, parseaddr
from functools import partial
from typing import NamedTuple
from unittest import mock

from pbem import cli
from pbem.config import load_config
from pbem.daemon.loop import Daemon
from pbem.hosting.service import Service
from tests.support import reuse

SERVICE, GM = "judge@example.org", "gm@example.org"
PLAYERS = {seat: f"{seat.lower()}@example.com" for seat in ("Lortran", "Gurati", "Kadesh", "Nitrix")}
LORTRAN, GURATI, KADESH, NITRIX = PLAYERS.values()
NARRATOR, FELIX, INA = "narrator@example.com", "felix@example.com", "ina@example.com"
BUILD = "BUILD 1 House Troops AT Lortran"
DAMPER = "BUILD 1 Damper Field AT Lortran"
CHEAP_HASH = 4
_POLICY = email.policy.default.clone(header_factory=reuse.ParsedHeaders())


def parse(raw):
    return email.message_from_bytes(raw, policy=_POLICY)


def text_of(mail):
    return mail.get_body(("plain",)).get_content().replace("\r\n", "\n")


def words_of(mail):
    """Its text on one line, for finding a phrase wherever it wraps."""
    return " ".join(text_of(mail).split())


def html_of(mail):
    return mail.get_body(("html",)).get_content()


def recipient(mail):
    return parseaddr(mail["To"])[1]


def attachment(mail, word):
    return next(part for part in mail.walk() if word in (part.get_filename() or "")).get_payload(decode=True)


def password_in(mail):
    return re.search(r"Password: (\S+)", text_of(mail))[1]


def quoted(text):
    return "".join(f"> {line}".rstrip() + "\n" for line in text.splitlines())


def envelope(original=None, sender=None, subject="my orders"):
    """The headers of a reply to one of the service's mails, or of a new mail."""
    mail = EmailMessage()
    mail["From"] = sender or recipient(original)
    mail["To"] = parseaddr(original["Reply-To"])[1] if original else SERVICE
    mail["Subject"] = f"Re: {original['Subject']}" if original else subject
    mail["Date"] = formatdate()
    mail["Message-ID"] = f"<{uuid.uuid4().hex}@client.example>"
    if original:
        mail["In-Reply-To"] = mail["References"] = original["Message-ID"].strip()
    return mail


def reply(original, text, sender=None):
    mail = envelope(original, sender)
    mail.set_content(f"{text}\n\nOn Mon, Nov 2, 2026 at 8:11 PM pbem <{SERVICE}> wrote:\n{quoted(text_of(original))}")
    return mail


def fresh(sender, text, subject="my orders"):
    mail = envelope(None, sender, subject)
    mail.set_content(text)
    return mail


class Sent(list):
    def to(self, address, kind=None):
        return Sent(m for m in self if recipient(m) == address and kind in (None, m["X-PBEM-Kind"]))

    def kind(self, kind):
        return Sent(mail for mail in self if mail["X-PBEM-Kind"] == kind)

    def one(self, address, kind=None):
        (mail,) = self.to(address, kind)
        return mail


class Result(NamedTuple):
    status: int
    out: str
    err: str


class World:
    def __init__(self, folder, settings="", database=None):
        self.folder = folder
        self.now = datetime(2027, 3, 1, 12, tzinfo=UTC)
        self.config = folder / "config.toml"
        self.data = folder / "var"
        self.all = Sent()
        self.service = None
        self._database = f'database = "{database}"\n' if database else ""
        self.data.mkdir(parents=True, exist_ok=True)
        (self.data / "cache").symlink_to(reuse.compiled_templates())
        self._seen = set(self.data.glob("outbox/new/*"))
        if not database:
            shutil.copyfile(reuse.migrated_database(), self.data / "pbem.sqlite")
        self.configure(settings)

    def become(self, other):
        """Take the games and mail of a world that is closed."""
        self.close()
        for box in ("inbox", "outbox"):
            shutil.rmtree(self.data / box, ignore_errors=True)
        shutil.copytree(other.data, self.data, dirs_exist_ok=True, ignore=shutil.ignore_patterns("cache"))
        self.now, self.all, self._seen = other.now, Sent(other.all), set(self.data.glob("outbox/new/*"))
        self.reopen()

    def configure(self, settings):
        """`settings` follows the keys of [service], and may open other sections."""
        self.config.write_text(f'[service]\naddress = "{SERVICE}"\ngm = "{GM}"\n{self._database}{settings}\n')
        self.reopen()

    def reopen(self):
        self.close()
        self.service = Service(load_config(self.config), lambda: self.now, CHEAP_HASH)

    def close(self):
        if self.service:
            self.service.close()

    def run(self, command):
        out, err = io.StringIO(), io.StringIO()
        on_our_clock = partial(Service, clock=lambda: self.now, password_cost=CHEAP_HASH)
        with mock.patch("pbem.hosting.service.Service", on_our_clock), redirect_stdout(out), redirect_stderr(err):
            status = cli.run(["--config", str(self.config), *shlex.split(command)])
        return Result(status, out.getvalue(), err.getvalue())

    def cli(self, command):
        result = self.run(command)
        assert result.status == 0, result.err
        return result.out

    def json(self, command):
        return json.loads(self.cli(f"{command} --json"))

    def load(self, name):
        return json.loads((self.folder / name).read_text())

    def refuses(self, command):
        """The one line that it fails with."""
        result = self.run(command)
        assert result.status != 0
        assert "unexpectedly" not in result.err
        (sentence,) = result.err.splitlines()
        return sentence

    def start(self, flags="", name="nova", players=PLAYERS, ruleset="emporex"):
        seats = " ".join(f"--player {seat}={address}" for seat, address in players.items())
        self.cli(f"game new {name} --ruleset {ruleset} {seats} --seed {name} --start {flags}")
        return self.exchange()

    def drop(self, mail, at=None):
        self.now += timedelta(milliseconds=1)
        (self.data / "inbox/new").mkdir(parents=True, exist_ok=True)
        path = self.data / "inbox" / uuid.uuid4().hex
        path.write_bytes(mail if isinstance(mail, bytes) else mail.as_bytes())
        os.utime(path, ((at or self.now).timestamp(),) * 2)
        path.rename(path.parent / "new" / path.name)

    def collect(self):
        paths = sorted(set(self.data.glob("outbox/new/*")) - self._seen)
        self._seen.update(paths)
        sent = Sent(parse(path.read_bytes()) for path in paths)
        self.all += sent
        return sent

    def exchange(self, *mails):
        """Deliver the mails, let the service work once, and give what it sent."""
        for mail in mails:
            self.drop(mail)
        with asyncio.Runner() as runner:
            runner.get_loop().set_default_executor(reuse.ThisThread())
            runner.run(Daemon(self.service).once())
        return self.collect()

    def wait(self, **duration):
        self.now += timedelta(**duration)
        return self.exchange()

    def to_deadline(self, name="nova"):
        self.now = max(self.now, self.deadline(name)) + timedelta(seconds=1)
        return self.exchange()

    def latest(self, address=LORTRAN, kind="report"):
        return self.all.to(address, kind)[-1]

    def write(self, text, address=LORTRAN):
        """Reply to the latest report, and give the receipt."""
        return self.exchange(reply(self.latest(address), text)).one(address, "receipt")

    def orders(self, seat="Lortran", name="nova"):
        return self.json(f"orders show {name} {seat}")["orders"]

    def show(self, name="nova"):
        return self.json(f"game show {name}")

    def seat(self, seat="Lortran", name="nova"):
        return next(row for row in self.show(name)["seats"] if row["name"] == seat)

    def deadline(self, name="nova"):
        return datetime.fromisoformat(self.show(name)["deadline"])
