import ssl
from contextlib import closing
from itertools import pairwise

import pytest
import trustme

from pbem.mail.transport import MailFault
from tests.support.network import DROP, Smtp
from tests.support.programs import HOST
from tests.support.world import GM, GURATI, LORTRAN, words_of


@pytest.fixture
def queued(world, smtp):
    """Two welcomes and two reports, waiting to be sent."""
    world.configure(smtp.settings())
    world.cli(f"game new nova --ruleset emporex --player Lortran={LORTRAN} --player Gurati={GURATI} --start")
    return world


def test_451_is_tried_again_at_growing_intervals_and_holds_up_no_one(queued, smtp):
    tries = []
    smtp.on_data = lambda mail, size: mail["To"] == LORTRAN and (tries.append(queued.now) or "451 4.3.0 Try later")
    for _ in range(16):
        queued.wait(seconds=1)
    moments = sorted(set(tries))
    assert [(b - a).seconds for a, b in pairwise(moments)] == [2, 4, 8]
    assert len(smtp.received.to(GURATI)) == 2
    smtp.on_data = None
    queued.wait(minutes=1)
    assert len(smtp.received.to(LORTRAN)) == 2


def test_550_is_shown_against_the_seat_and_can_be_retried(queued, smtp):
    smtp.on_rcpt = lambda address: address == LORTRAN and "550 5.1.1 No such user"
    queued.exchange()
    assert "550 5.1.1 No such user" in words_of(smtp.received.one(GM))
    assert (len(smtp.received.to(GURATI)), queued.seat()["bounce"]) == (2, "550 5.1.1 No such user")
    smtp.on_rcpt = None
    queued.cli(f"mail retry {queued.json('mail list --status failed')[0]['id']}")
    queued.exchange()
    assert len(smtp.received.to(LORTRAN)) == 1


@pytest.mark.parametrize(
    ("hook", "answer"),
    [
        ("on_mail", "421 4.3.2 Closing"),
        ("on_rcpt", "554 5.7.1 Relay access denied"),
        ("on_data", "550 5.4.5 Daily limit"),
    ],
)
def test_a_fault_of_the_server_is_no_players_and_the_gm_hears_its_cause(queued, smtp, hook, answer):
    setattr(smtp, hook, lambda *_: answer)
    with pytest.raises(MailFault, match=answer):
        queued.exchange()
    setattr(smtp, hook, None)
    queued.exchange()
    assert (len(smtp.received.kind("report")), queued.seat()["bounce"]) == (2, None)
    assert [answer in words_of(alert) for alert in smtp.received.to(GM)] == [True] * answer.startswith("5")


def test_a_passing_fault_that_lasts_is_told_too(queued, smtp):
    smtp.on_mail = lambda address: "421 4.3.2 Closing"
    with pytest.raises(MailFault):
        queued.wait(minutes=11)
    smtp.on_mail = None
    queued.exchange()
    assert "421 4.3.2 Closing" in words_of(smtp.received.one(GM))


def test_535_keeps_the_mail_until_the_login_is_mended(queued, smtp):
    smtp.password = "right"
    queued.configure(smtp.settings() + 'user = "judge"\npassword = "wrong"')
    with pytest.raises(MailFault, match="refused the login of judge"):
        queued.exchange()
    queued.configure(smtp.settings() + 'user = "judge"\npassword_command = "echo right"')
    queued.exchange()
    assert [mail["X-PBEM-Kind"] for mail in smtp.received] == ["alert", "welcome", "welcome", "report", "report"]


def test_a_report_that_is_too_large_goes_as_text(queued, smtp):
    smtp.on_data = lambda mail, size: size > 40_000 and "552 5.3.4 Too big"
    queued.exchange()
    assert [mail.get_content_type() for mail in smtp.received.kind("report")] == ["text/plain"] * 2
    assert "552" in words_of(smtp.received.one(GM))


def test_a_drop_after_data_repeats_the_very_same_mail(queued, smtp):
    smtp.on_data = lambda mail, size: not smtp.raw and DROP
    queued.exchange()
    queued.wait(seconds=3)
    assert len(smtp.raw) == 5
    assert smtp.raw[0] == smtp.raw[4]


def test_the_configured_rate_is_kept(queued, smtp):
    queued.configure(smtp.settings() + "per_minute = 300")
    queued.exchange()
    assert len(smtp.times) == 4
    assert min(b - a for a, b in pairwise(smtp.times)) >= 0.2


@pytest.mark.parametrize(("security", "option"), [("tls", "ssl_context"), ("starttls", "tls_context")])
def test_encryption_with_a_checked_certificate(queued, security, option):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert(HOST).configure_cert(context)
    authority.cert_pem.write_to_path(queued.folder / "ca.pem")
    with closing(Smtp(**{option: context})) as server:
        queued.configure(server.settings(security))
        with pytest.raises(MailFault, match="not trusted"):
            queued.exchange()
        queued.configure(server.settings(security) + 'ca_file = "ca.pem"')
        queued.exchange()
        assert len(server.received.kind("report")) == 2


def test_starttls_is_never_silently_skipped(queued, smtp):
    queued.configure(smtp.settings("starttls"))
    with pytest.raises(MailFault, match="STARTTLS"):
        queued.exchange()
    assert smtp.raw == []
