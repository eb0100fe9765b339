import multiprocessing
from contextlib import suppress

from pbem.commands.intake import BATCH
from pbem.mail import opening
from pbem.mail.letter import Letter
from pbem.mail.opening import Opener
from tests.mail.clients import CLIENTS
from tests.support.programs import eventually
from tests.support.world import BUILD, LORTRAN, envelope, fresh, html_of, reply, text_of


def test_the_other_process_opens_mail_as_this_one_does(nova, monkeypatch):
    report = nova.latest()
    mails = [client(envelope(report), text_of(report), html_of(report)) for client in CLIENTS]
    mails += [fresh(LORTRAN, "SIGNON nova Lortran hunter2hunter2"), fresh("mailer-daemon@example.com", "Gone")]
    letters = [Letter(mail if isinstance(mail, bytes) else mail.as_bytes()) for mail in mails]
    opener = Opener()
    expected = list(map(opener.open, letters))

    def opened_ahead():
        with suppress(ZeroDivisionError):
            return list(map(opener.open, letters))

    monkeypatch.setattr(opening, "_open", lambda letter: 1 / 0)
    opener.expect([(letter.raw, letter.size) for letter in letters])
    assert eventually(opened_ahead) == expected
    opener.rest()


def test_mail_is_still_opened_when_the_other_process_has_died():
    letter, opener = Letter(fresh(LORTRAN, BUILD).as_bytes()), Opener()
    others = set(multiprocessing.active_children())
    opener.expect([(letter.raw, letter.size)])
    (worker,) = set(multiprocessing.active_children()) - others
    worker.kill()
    eventually(lambda: not worker.is_alive())
    opener.expect([(letter.raw, letter.size)])
    assert opener.open(letter).placed.pieces[0].text == BUILD
    opener.rest()


def test_a_backlog_is_acted_on_in_order_and_leaves_no_process_behind(nova):
    others = set(multiprocessing.active_children())
    orders = [f"DISBAND {number} House Troops AT Lortran" for number in range(1, 3 * BATCH)]
    sent = nova.exchange(*(reply(nova.latest(), f"ADD\n{order}") for order in orders))
    assert len(sent.to(LORTRAN, "receipt")) == len(orders)
    assert nova.orders() == orders
    eventually(lambda: set(multiprocessing.active_children()) <= others)
