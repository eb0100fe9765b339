import asyncio
import mailbox
import os
import shutil
from contextlib import closing
from datetime import UTC, datetime

import pytest

from pbem.daemon.loop import Daemon
from pbem.inbound import storing
from pbem.mail.transport import MailFault
from tests.support.network import Relay
from tests.support.programs import QuickServe, eventually
from tests.support.world import BUILD, DAMPER, GM, LORTRAN, SERVICE, fresh, password_in, reply, words_of


@pytest.fixture
def hosted(world, dovecot):
    """A game whose mailbox is on Dovecot. Its own mail goes to the Maildir."""
    world.now = datetime.now(UTC)
    world.configure(dovecot.settings(SERVICE))
    world.start()
    return world


@pytest.fixture
def relay(hosted, dovecot):
    with closing(Relay(dovecot.imap)) as made:
        hosted.configure(dovecot.settings(SERVICE, "none", made.port) + "timeout = 2")
        yield made


def add(world, order=BUILD):
    return reply(world.latest(), f"ADD\n{order}")


def test_starttls(hosted, dovecot):
    hosted.configure(dovecot.settings(SERVICE, "starttls"))
    dovecot.deliver(SERVICE, add(hosted))
    assert "1 order in" in hosted.exchange().one(LORTRAN)["Subject"]


def test_a_shared_mailbox_is_read_from_now_on_for_our_address_and_left_as_it_is(world, dovecot):
    world.now = datetime.now(UTC)
    private = fresh("friend@example.net", "HELP\nA private word")
    private.replace_header("To", f"not{SERVICE}")
    dovecot.deliver(SERVICE, fresh("early@example.net", "HELP"))
    world.configure(dovecot.settings(SERVICE))
    assert world.exchange() == []
    with dovecot.client(SERVICE) as client:
        client.append("INBOX", None, None, private.as_bytes())
        dovecot.deliver(SERVICE, fresh("late@example.net", "HELP"))
        assert [mail["To"] for mail in world.exchange()] == ["late@example.net"]
        client.select("INBOX")
        assert client.search(None, "UNSEEN")[1] == [b"1 2 3"]
    assert [row["address"] for row in world.json("mail list") if row["box"] == "inbox"] == ["late@example.net"]


def test_junk_is_read_only_for_mail_with_a_credential(hosted, dovecot):
    signed = fresh("w@example.net", f"SIGNON nova Lortran {password_in(hosted.latest(kind='welcome'))}\nADD\n{DAMPER}")
    with dovecot.client(SERVICE) as client:
        for mail in (add(hosted), signed, fresh("spam@example.net", "HELP")):
            client.append("Rubbish", None, None, mail.as_bytes())
    assert [mail["To"] for mail in hosted.exchange()] == [LORTRAN] * 2
    assert hosted.orders() == [BUILD, DAMPER]


def test_mail_that_the_gm_has_marked_seen_still_counts(hosted, dovecot):
    with dovecot.client(SERVICE) as client:
        client.append("INBOX", r"(\Seen)", None, add(hosted).as_bytes())
    hosted.exchange()
    assert hosted.orders() == [BUILD]


def test_so_does_such_mail_in_a_maildir(nova):
    (nova.data / "inbox/cur/1:2,S").write_bytes(add(nova).as_bytes())
    nova.exchange()
    assert nova.orders() == [BUILD]


def test_after_uidvalidity_changes_nothing_is_lost_or_done_twice(hosted, dovecot):
    hosted.configure(dovecot.settings(SERVICE) + 'folder = "Züge & more"')
    folder, first = '"Z&APw-ge &- more"', add(hosted)
    with dovecot.client(SERVICE) as client:
        for mails in ([first], [add(hosted, DAMPER), first]):
            client.delete(folder)
            client.create(folder)
            for mail in mails:
                client.append(folder, None, None, mail.as_bytes())
            assert len(hosted.exchange()) == 1
    assert hosted.orders() == [BUILD, DAMPER]


def test_large_mail_is_fetched_whole_and_too_large_mail_is_not(hosted, dovecot):
    for size in (1_000_000, 9_000_000):
        mail = add(hosted)
        mail.add_attachment(bytes(size), "image", "png", filename="a.png")
        mail.add_attachment(DAMPER, filename="more.txt")
        dovecot.deliver(SERVICE, mail)
    assert "10 MB" in words_of(hosted.exchange()[1])
    assert hosted.orders() == [BUILD, DAMPER]


def test_five_thousand_waiting_mails(hosted, dovecot):
    folder = dovecot.folder / "mail" / SERVICE / "Maildir"
    inbox, owner = mailbox.Maildir(folder), folder.owner()
    for number in range(5000):
        path = folder / "new" / inbox.add(f"From: a@example.net\nTo: {SERVICE}\nSubject: {number}\n\nHello\n")
        if os.geteuid() == 0:
            shutil.chown(path, owner)
    asyncio.run(Daemon(hosted.service).collector.read())
    assert len(hosted.json("mail list --status new --limit 9999")) == 5000


@pytest.mark.parametrize(("fault", "cause"), [("cut", "dropped the connection"), ("stall", "did not answer")])
def test_a_fetch_that_fails_half_way_holds_the_turn_and_loses_nothing(hosted, dovecot, relay, fault, cause):
    dovecot.deliver(SERVICE, add(hosted))
    relay.trigger, relay.fault = b"BUILD 1 House", fault
    with pytest.raises(MailFault, match=cause):
        hosted.to_deadline()
    assert cause in words_of(hosted.collect().one(GM))
    assert hosted.show()["turn"] == 1
    assert f"done: {BUILD}" in words_of(hosted.exchange().one(LORTRAN, "report"))


def test_the_daemon_reconnects_when_the_server_dies_in_idle(hosted, dovecot):
    with QuickServe(hosted.config) as daemon:
        dovecot.deliver(SERVICE, add(hosted))
        eventually(hosted.collect)
        dovecot.stop()
        eventually(lambda: "cannot be reached" in daemon.log)
        dovecot.start()
        dovecot.deliver(SERVICE, add(hosted, DAMPER))
        eventually(lambda: hosted.orders() == [BUILD, DAMPER])
        assert daemon.stop() == 0
    assert "Traceback" not in daemon.log


def test_a_refused_login_is_one_sentence_and_one_alert_and_stops_turn_run(hosted, dovecot):
    hosted.configure(dovecot.settings(SERVICE, login='password = "wrong"'))
    assert "--force" in hosted.refuses("turn run nova --yes")
    for _ in range(2):
        with pytest.raises(MailFault, match="refused the login"):
            hosted.exchange()
    assert "app password" in words_of(hosted.collect().one(GM))
    assert "refused the login" in hosted.cli("game show nova")
    hosted.cli("turn run nova --yes --force")
    assert hosted.show()["turn"] == 2


def test_a_certificate_that_is_not_trusted_is_refused(hosted, dovecot):
    hosted.configure(dovecot.settings(SERVICE).replace("ca_file", "# ca_file"))
    with pytest.raises(MailFault, match="not trusted"):
        hosted.exchange()


def test_a_reading_ends_however_much_mail_keeps_coming(hosted, dovecot, monkeypatch):
    store = storing.store

    def one_more_comes(*given):
        dovecot.deliver(SERVICE, fresh("chatty@example.net", "hello"))
        return store(*given)

    monkeypatch.setattr(storing, "store", one_more_comes)
    dovecot.deliver(SERVICE, add(hosted))
    assert f"done: {BUILD}" in words_of(hosted.to_deadline().one(LORTRAN, "report"))
