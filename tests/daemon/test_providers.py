"""Mailboxes that drop a plus tag, or will not hand a mail over."""

import re
import ssl
import subprocess
from contextlib import closing, suppress
from datetime import UTC, datetime

import pytest
from icalendar import Calendar

from pbem import addresses
from pbem.config import load_config
from pbem.mail.authentication import is_forged
from pbem.mail.letter import Letter
from pbem.mail.transport import distrust
from tests.support.network import Relay
from tests.support.world import (
    BUILD,
    GM,
    GURATI,
    LORTRAN,
    SERVICE,
    attachment,
    fresh,
    password_in,
    reply,
    words_of,
)  # fmt: skip

ME = "me@example.org"


@pytest.fixture
def shared(world, dovecot):
    """The service has a plus-address of the GM's own mailbox, and the GM plays from that mailbox."""
    world.now = datetime.now(UTC)
    world.configure(f'sender = "{ME}"\n{dovecot.settings(ME)}')
    world.config.write_text(world.config.read_text().replace(SERVICE, "me+pbem@example.org"))
    world.reopen()
    world.start(players={"Lortran": ME, "Gurati": GURATI})
    return world


def test_a_reply_or_bounce_to_the_bare_address_is_kept_and_private_mail_is_not(shared, dovecot):
    report = shared.latest(ME)
    assert (report["From"].addresses[0].addr_spec, "me+pbem-" in report["Reply-To"]) == (ME, True)
    own, bounce, private = reply(report, BUILD), fresh("mailer-daemon@example.com", ""), fresh("aunt@example.com", "Hi")
    bounce.set_content(f"550 5.1.1 No such user\n\nMessage-ID: {shared.latest(GURATI)['Message-ID']}")
    for mail in (report, own, bounce, private):
        mail.replace_header("To", ME)
        dovecot.deliver(ME, mail)
    shared.exchange()
    assert (shared.orders(), shared.seat("Gurati")["bounce"]) == ([BUILD], "550 5.1.1 No such user")
    assert len([row for row in shared.json("mail list") if row["box"] == "inbox"]) == 2


@pytest.mark.parametrize("ending", [b"OK Done", b"NO It could not be converted"])
def test_a_mail_that_is_not_handed_over_is_named_waited_for_and_read_later(world, dovecot, ending):
    world.now = datetime.now(UTC)
    with closing(Relay(dovecot.imap)) as relay:
        world.configure(dovecot.settings(SERVICE, "none", relay.port))
        world.start()
        dovecot.deliver(SERVICE, reply(world.latest(), BUILD))
        dovecot.deliver(SERVICE, reply(world.latest(GURATI), "PASS"))
        relay.answer = lambda command: ending if re.search(rb"FETCH 1[ ,]", command) else None
        sent = world.to_deadline()
        assert "UID 1" in words_of(sent.one(GM))
        assert (len(sent.to(GURATI, "receipt")), world.show()["turn"]) == (1, 1)
        relay.answer = None
        assert f"done: {BUILD}" in words_of(world.exchange().one(LORTRAN, "report"))


def test_a_turn_waits_half_an_hour_for_such_a_mail(world, dovecot):
    world.now = datetime.now(UTC)
    with closing(Relay(dovecot.imap)) as relay:
        world.configure(dovecot.settings(SERVICE, "none", relay.port))
        world.start()
        dovecot.deliver(SERVICE, fresh("zed@example.com", "Hi"))
        relay.answer = lambda command: b"NO Never" if b"FETCH" in command else None
        world.to_deadline()
        assert world.wait(minutes=29).kind("report") == []
        assert len(world.wait(minutes=2).kind("report")) == 4


def test_gmail_ignores_dots_and_takes_tags_off(world):
    world.start(players={"Lortran": "a.nn+games@gmail.com", "Gurati": GURATI})
    world.exchange(reply(world.latest("a.nn+games@gmail.com"), BUILD, "ann@googlemail.com"))
    assert world.orders() == [BUILD]
    assert addresses.service_pattern("m.e+pbem@gmail.com", "x").search("To: me+pbem@gmail.com")
    assert not addresses.may_write_as("a.nn@example.com", "ann@example.com")


def test_a_right_password_outweighs_a_list_header(nova):
    for password, orders in (("wrong-password", []), (password_in(nova.latest(kind="welcome")), [BUILD])):
        mail = fresh(LORTRAN, f"SIGNON nova Lortran {password}\n{BUILD}")
        mail["List-Unsubscribe"] = "<mailto:out@example.com>"
        assert (len(nova.exchange(mail)), nova.orders()) == (len(orders), orders)


def test_exchange_names_no_server_in_its_results():
    head = "Authentication-Results: spf=fail smtp.mailfrom=a.org; dkim=none;dmarc={} action=none header.from=a.org\n\n"
    letters = [Letter(f"From: ann@a.org\n{head.format(word)}".encode()) for word in ("fail", "pass")]
    assert [is_forged(letter, "microsoft") for letter in letters] == [True, False]


def test_each_picture_has_its_own_id_and_the_calendar_is_plain_rfc_5545(nova):
    ids = [part["Content-ID"] for mail in nova.all.kind("report") for part in mail.walk() if part["Content-ID"]]
    assert len(set(ids)) == len(ids) >= 4
    calendar = Calendar.from_ical(attachment(nova.latest(), "deadline.ics"))
    assert ("METHOD" in calendar, calendar.walk("VEVENT")[0].start) == (False, nova.deadline())


def test_a_ca_without_key_usage_is_explained(tmp_path):
    def openssl(words):
        subprocess.run(["openssl", *words.split()], cwd=tmp_path, check=True, capture_output=True)

    key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes"
    openssl(f"req -x509 {key} -keyout ca.key -out ca.pem -subj /CN=ca")
    openssl(
        f"req -x509 {key} -keyout s.key -out s.pem -subj /CN=s -CA ca.pem -CAkey ca.key "
        "-addext basicConstraints=CA:FALSE"
    )
    server, client = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), ssl.create_default_context(cafile=tmp_path / "ca.pem")
    server.load_cert_chain(tmp_path / "s.pem", tmp_path / "s.key")
    client.check_hostname, client.verify_flags = False, ssl.VERIFY_X509_STRICT  # the default since Python 3.13
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    ends = client.wrap_bio(down, up), server.wrap_bio(up, down, server_side=True)
    with pytest.raises(ssl.SSLCertVerificationError) as caught:
        for end in ends * 2:
            with suppress(ssl.SSLWantReadError):
                end.do_handshake()
    assert "keyUsage" in str(distrust("The server", caught.value))


def test_init_sets_up_a_relay_a_bare_sender_and_a_tenant(tmp_path, world):
    world.cli("init --address me+pbem@outlook.com --client-id x --tenant club.example --relay localhost:2525 --force")
    config = load_config(world.config)
    assert (config.service.sends_as, config.smtp.security, config.smtp.user) == ("me@outlook.com", "none", None)
    assert "/club.example/" in config.oauth2.for_tenant(config.oauth2.token_url)
