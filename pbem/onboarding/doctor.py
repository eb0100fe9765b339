"""`pbem doctor`: every check that can be made before players depend on the service, each with its remedy."""

import asyncio
import shutil
import time
from collections.abc import Iterator, Sequence
from datetime import timedelta
from typing import Literal, NamedTuple

from sqlmodel import col, func, select

from pbem import addresses
from pbem.daemon.notifier import hooks_of
from pbem.errors import PbemError
from pbem.hosting.operations import health, maintenance
from pbem.hosting.sending.after_restore import outbox_is_held
from pbem.hosting.service import Service
from pbem.hosting.statuses import Status
from pbem.mail import tokens
from pbem.mail.authentication import is_from, read_results
from pbem.mail.compose import Outgoing, as_bytes
from pbem.mail.connect import credential, open_mailbox
from pbem.mail.letter import Letter
from pbem.mail.smtp import SmtpPostman
from pbem.mail.transport import Arrival, Mailbox, Place, Undelivered
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.store.leadership import Leadership
from pbem.store.schema import Game, Step, Trouble

CLOCK_TOLERANCE = timedelta(minutes=2)
LEAST_FREE_BYTES = 100_000_000
_LASTING = (
    "mailbox",
    "sending",
    "bounce",
    "paused",
    "held",
    "aside",
    "archive",
    "undelivered",
    "unfetched",
    "backup",
    "reports",
    "news",
)


class Finding(NamedTuple):
    check: str
    verdict: Literal["ok", "note", "FAIL"]
    finding: str


def _at_home(service: Service) -> Iterator[Finding]:
    config = service.config.service
    yield Finding("config", "ok", f"Players write to {config.address}.")
    if config.address in config.gms:
        yield Finding(
            "config", "note", "address and gm are the same, so your private mail is read too; use a plus-address."
        )
    with service.write() as work:
        damage = (
            work.session.connection().exec_driver_sql("PRAGMA quick_check").scalar()
            if service.database.is_sqlite
            else "ok"
        )
        latest = work.session.exec(select(Step.at).order_by(col(Step.id).desc()).limit(1)).first()
        in_play = set(work.session.exec(select(Game.ruleset).where(Game.status != Status.ENDED)))
        troubles = {row.key: row.text for row in work.session.exec(select(Trouble)) if row.key.startswith(_LASTING)}
        seedless = work.session.exec(select(Game.name).where(func.length(Game.seed) != 64)).first()
        damage = f"{seedless} has no seed" if seedless else damage
        held, idle = outbox_is_held(work), health.of_the_daemon(work)
    free = shutil.disk_usage(service.data_dir).free
    if damage != "ok":
        yield Finding(
            "database", "FAIL", f"It is damaged ({str(damage).splitlines()[-1]}); use `pbem restore` with a backup."
        )
    elif free < LEAST_FREE_BYTES:
        yield Finding("database", "FAIL", f"Only {free // 10**6} MB are free under {service.data_dir}; make room.")
    else:
        yield Finding("database", "ok", f"It can be written, and {free // 10**6} MB are free.")
    if latest and latest > service.clock() + CLOCK_TOLERANCE:
        yield Finding("clock", "FAIL", "A turn ran later than the clock now says; set the time, and turn on NTP.")
    try:
        for name in sorted({*ruleset_names(), *in_play}):
            load_ruleset(name)
        for line in maintenance.check_overrides(service)[:1]:
            raise PbemError(f'An override writes "{line.strip()}", which reads as an order; reword it.')
        yield Finding(
            "templates", "ok", "The rulesets load" + (", and your overrides work." if config.templates else ".")
        )
    except PbemError as fault:
        yield Finding("templates", "FAIL", str(fault))
    if service.config.club.notify:
        try:
            hooks_of(service.config)
            yield Finding("news", "ok", "Apprise can read each address of notify.")
        except PbemError as fault:
            yield Finding("news", "FAIL", str(fault))
    if idle:
        yield Finding("daemon", "note", idle)
    elif not Leadership(service.database, service.data_dir).is_taken():
        yield Finding("daemon", "ok", "None is running now, but one has run within the last minutes, as under cron.")
    if held:
        yield Finding("outbox", "note", "It is held since a restore; `pbem mail release` ends that.")
    for key, text in troubles.items():
        yield Finding("trouble", "FAIL" if key == "sending refused" else "note", text)


class _Probe:
    """Mail to ourselves, found without touching the daemon's place in the mailbox."""

    def __init__(self, service: Service, mailbox: Mailbox) -> None:
        self.service, self.mailbox = service, mailbox
        self.token = tokens.issue(tokens.Claim(tokens.Purpose.NONE), b"doctor")
        config = service.config.service
        self.tagged = addresses.with_tag(config.address, self.token) if config.plus_addresses else None
        self.reply_to = self.tagged or config.address
        self.place: Place = {}
        self.arrived: dict[str, tuple[Letter, Arrival]] = {}

    async def look(self) -> None:
        async def keep(arrivals: Sequence[Arrival], place: Place) -> None:
            self.place = place
            for arrival in arrivals:
                letter = Letter(arrival.raw, arrival.size)
                if letter.subject.startswith(f"pbem doctor {self.token[:8]}"):
                    self.arrived[letter.subject.split()[-1]] = letter, arrival

        await self.mailbox.read(self.place, keep, thorough=True)

    def message_id(self, way: str) -> str:
        return f"<{way}.{self.token}@{self.service.config.service.address.partition('@')[2]}>"

    async def send(self, postman: SmtpPostman, way: str, recipient: str) -> None:
        config = self.service.config.service
        headers = {"Auto-Submitted": "auto-generated", "X-PBEM-Kind": "notice", "Reply-To": self.reply_to}
        subject, text = f"pbem doctor {self.token[:8]} {way}", "A test of the mailbox. You can delete it.\n"
        mail = Outgoing(
            config.name, config.sends_as, recipient, subject, self.message_id(way), self.service.clock(), headers, text
        )
        await postman.send(config.sends_as, recipient, as_bytes(mail))


def _of_the_sender(probe: _Probe, letter: Letter) -> Iterator[Finding]:
    """What From and Reply-To have become on the way."""
    if letter.sender == probe.service.config.service.sends_as:
        yield Finding("From", "ok", "It survives.")
    else:
        remedy = f'set sender = "{letter.sender}" under [service]'
        yield Finding("From", "note", f"The server changes it to {letter.sender}; {remedy}.")
    if probe.reply_to in letter.header("Reply-To").lower():
        yield Finding("Reply-To", "ok", "It survives.")
    else:
        became = tokens.blank_tokens(letter.header("Reply-To")) or "nothing"
        yield Finding("Reply-To", "note", f"The server changes it to {became}, so replies rely on the Message-ID.")


async def _round_trip(probe: _Probe, postman: SmtpPostman, wait: float) -> list[Finding]:
    service = probe.service
    config = service.config.service
    tagged = probe.tagged
    sent_at, expected = service.clock(), {"plain"}
    await probe.send(postman, "plain", config.address)
    try:
        if tagged:
            await probe.send(postman, "plus", tagged)
            expected.add("plus")
    except Undelivered:
        pass
    until = time.monotonic() + wait
    await probe.look()
    while expected - set(probe.arrived) and time.monotonic() < until:
        await asyncio.sleep(0.3)
        await probe.look()
    if "plain" not in probe.arrived:
        remedy = "check that [imap] is the mailbox of address, and that no filter moves the mail"
        return [Finding("round trip", "FAIL", f"A mail to {config.address} did not arrive in {wait:g} s; {remedy}.")]

    letter, arrival = probe.arrived["plain"]
    findings = [Finding("round trip", "ok", "A mail to itself arrived.")]
    if arrival.junk:
        findings = [Finding("round trip", "note", "A mail to itself landed in Junk; check the domain's SPF and DKIM.")]
    findings += _of_the_sender(probe, letter)
    keeps_id = letter.message_id == probe.message_id("plain")
    plus_arrives = "plus" in probe.arrived and probe.token in probe.arrived["plus"][0].recipients.lower()
    keeps_plus = plus_arrives and probe.token in letter.header("Reply-To").lower()
    if keeps_id:
        findings.append(Finding("Message-ID", "ok", "It survives."))
    else:
        remedy = "replies rely on plus-addresses" if keeps_plus else "replies cannot be recognised; use another relay"
        findings.append(
            Finding("Message-ID", "note" if keeps_plus else "FAIL", f"The server replaces it, so {remedy}.")
        )
    if plus_arrives:
        findings.append(Finding("plus-address", "ok", "It survives."))
    elif tagged:
        remedy = "set plus_addresses = false under [service], or players' replies will be lost"
        findings.append(Finding("plus-address", "FAIL", f"Mail to a plus-address does not arrive; {remedy}."))
    skew = max(sent_at - arrival.at, arrival.at - service.clock())
    if skew > CLOCK_TOLERANCE:
        findings.append(
            Finding(
                "clock", "FAIL", f"It is {skew.total_seconds() / 60:.0f} minutes off the mail server's; turn on NTP."
            )
        )
    else:
        findings.append(Finding("clock", "ok", "It agrees with the mail server's."))
    return [*findings, *_of_dmarc(letter, config.authserv_id)]


def _of_dmarc(letter: Letter, authserv_id: str | None) -> Iterator[Finding]:
    stamps = [read_results(value) for value in letter.headers("Authentication-Results")]
    if stamps and stamps[0].server and not (authserv_id and any(is_from(stamp, authserv_id) for stamp in stamps)):
        cause = (
            f'No header has the id "{authserv_id}"' if authserv_id else "To know your own server's check from others'"
        )
        yield Finding("DMARC", "note", f'{cause}; set authserv_id = "{stamps[0].server}" under [service].')


async def examine(service: Service, wait: float) -> list[Finding]:
    config, findings = service.config, list(_at_home(service))
    probe = _Probe(service, open_mailbox(config, service.clock))
    postman = config.smtp and SmtpPostman(config.smtp, credential(config, config.smtp))
    working = 0
    try:
        for name, attempt, folder in (
            ("IMAP", config.imap and probe.look, "inbox"),
            ("SMTP", postman and postman.connect, "outbox"),
        ):
            try:
                if attempt:
                    await attempt()
                    working += 1
                    findings.append(Finding(name, "ok", "The server lets us in."))
                else:
                    findings.append(
                        Finding(name, "note", f"There is none; the Maildir {service.data_dir / folder} stands in.")
                    )
            except PbemError as fault:
                findings.append(Finding(name, "FAIL", str(fault)))
        if postman and working == 2:
            findings += await _round_trip(probe, postman, wait)
    except PbemError as fault:
        findings.append(Finding("round trip", "FAIL", str(fault)))
    except Undelivered as failure:
        findings.append(
            Finding(
                "round trip",
                "FAIL",
                f"A mail to itself was refused ({failure}); check address and sender under [service].",
            )
        )
    finally:
        await probe.mailbox.close()
        if postman:
            await postman.close()
    return findings
