"""Whose fault a refusal is. The replies are those that providers are reported to give, and some that none is."""

import pytest

from pbem.mail.transport import MailFault
from tests.support.world import GM, GURATI, KADESH, LORTRAN, NITRIX, reply, words_of

OF_THE_ACCOUNT = [
    ("on_data", "554 5.2.252 SendAsDenied; not allowed to send as me+pbem@example.org"),
    ("on_data", "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException"),
    ("on_data", "454 Daily message quota exceeded"),
    ("on_rcpt", "553 5.7.1 <judge@example.org>: Sender address rejected: not owned by user me"),
    ("on_rcpt", "550 5.1.1 Nobody lives here"),
    ("on_rcpt", "550 computer says no"),
]


@pytest.fixture
def hosted(nova, smtp):
    nova.configure(smtp.settings())
    return nova


def bouncing(world):
    return [seat["name"] for seat in world.show()["seats"] if seat["bounce"]]


@pytest.mark.parametrize(("hook", "answer"), OF_THE_ACCOUNT)
def test_all_refused_alike_is_the_account_and_the_turn_waits(hosted, smtp, hook, answer):
    setattr(smtp, hook, lambda *_: answer)
    for _ in range(2):
        with pytest.raises(MailFault, match=answer[:9]):
            hosted.to_deadline()
    assert (bouncing(hosted), hosted.show()["turn"]) == ([], 2)
    assert answer[:9] in hosted.run("doctor").err
    setattr(smtp, hook, None)
    hosted.exchange()
    assert (len(smtp.received.kind("report")), hosted.show()["turn"]) == (4, 2)
    assert hosted.deadline() > hosted.now


def test_so_is_the_refusal_of_the_only_mail_if_the_gms_is_refused_too(hosted, smtp):
    smtp.on_rcpt = lambda address: "553 5.7.1 Sender address rejected"
    with pytest.raises(MailFault):
        hosted.exchange(reply(hosted.latest(), "STATUS"))
    smtp.on_rcpt = None
    hosted.exchange()
    assert (bouncing(hosted), len(smtp.received.to(LORTRAN))) == ([], 1)


def test_a_server_that_relays_nothing_blames_no_player_though_the_gm_is_reached(hosted, smtp):
    smtp.on_rcpt = lambda address: address != GM and f"554 5.7.1 <{address}>: Relay access denied"
    for _ in range(3):
        with pytest.raises(MailFault):
            hosted.to_deadline()
    assert (bouncing(hosted), len(smtp.received.to(GM))) == ([], 1)


def test_a_quota_that_runs_out_at_the_last_mail_blames_no_one(hosted, smtp):
    smtp.on_data = lambda *_: len(smtp.raw) >= 3 and "550 Over your allowance"
    with pytest.raises(MailFault):
        hosted.to_deadline()
    assert bouncing(hosted) == []


@pytest.mark.parametrize("answer", ["550 5.1.1 No such user", "550 Unknown"])
@pytest.mark.parametrize("dead", [[NITRIX], [LORTRAN, GURATI], [LORTRAN, KADESH, NITRIX]])
def test_recipients_are_blamed_when_others_get_through_and_cleared_when_they_do(hosted, smtp, answer, dead):
    smtp.on_rcpt = lambda address: address in dead and answer
    hosted.to_deadline()
    assert [f"{name.lower()}@example.com" for name in bouncing(hosted)] == dead
    smtp.on_rcpt = None
    hosted.to_deadline()
    assert (bouncing(hosted), hosted.show()["turn"]) == ([], 3)


def test_a_mail_refused_for_its_content_is_the_gms_to_know_and_no_bounce(hosted, smtp):
    smtp.on_data = lambda mail, size: mail["To"] == LORTRAN and "554 5.7.1 Looks like spam"
    hosted.to_deadline()
    assert bouncing(hosted) == []
    assert "Looks like spam" in words_of(smtp.received.one(GM))


def test_an_app_password_may_be_pasted_with_its_spaces(hosted, smtp):
    smtp.password = "abcdefghijklmnop"
    hosted.configure(smtp.settings() + 'user = "judge"\npassword = "abcd efgh\u00a0ijkl mnop"')
    hosted.exchange(reply(hosted.latest(), "STATUS"))
    assert len(smtp.received) == 1
