import pytest

from tests.support.world import BUILD, GM, GURATI, LORTRAN, SERVICE, fresh, parse, reply


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: auto-replied; owner-email=a@b.org",
        "Return-Path: <>",
        "Precedence: bulk",
        "List-Id: <friends.example.org>",
        "X-MLServer: fml",
        "X-Apple-Action: VACATION",
        "X-Autoreply: yes",
        "X-MS-Exchange-Inbox-Rules-Loop: a@b.org",
        "Subject: Automatische Antwort: Report 0",
        "Subject: Read: Report 0",
        "Content-Type: multipart/report; report-type=disposition-notification",
        "Content-Disposition: reaction",
    ],
)
def test_automatic_mail_is_neither_obeyed_nor_answered(nova, header):
    assert nova.exchange(f"{header}\n".encode() + reply(nova.latest(), BUILD).as_bytes()) == []
    assert nova.orders() == []


def test_a_person_who_says_so_is_obeyed(nova):
    nova.exchange(b"Auto-Submitted: no\nSubject: Re: Out of office\n" + reply(nova.latest(), BUILD).as_bytes())
    assert nova.orders() == [BUILD]


def test_our_own_mail_is_known_even_without_its_headers(nova):
    mail = parse(nova.latest().as_bytes())
    for name in ("X-PBEM-Kind", "Auto-Submitted"):
        del mail[name]
    mail.replace_header("From", LORTRAN)
    mail.replace_header("To", mail["Reply-To"])
    assert nova.exchange(mail) == []


def bounce(report, action="failed", number=1):
    return (
        f"From: MAILER-DAEMON@example.com\nTo: {SERVICE}\nSubject: Your mail {number}\n"
        "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
        f"--b\nContent-Type: message/delivery-status\n\nReporting-MTA: dns; example.com\n\nAction: {action}\n"
        "Diagnostic-Code: smtp; 550 5.1.1 No such user\n"
        f"--b\nContent-Type: text/rfc822-headers\n\nMessage-ID: {report['Message-ID']}\n--b--\n"
    ).encode()


def test_a_bounce_is_shown_against_its_seat_once_until_the_player_writes(nova):
    assert nova.exchange(bounce(nova.latest(), "delayed")) == []
    (alert,) = nova.exchange(bounce(nova.latest()), bounce(nova.latest(), number=2))
    assert (alert["To"], alert["Subject"]) == (GM, "[nova] Mail to Lortran bounces")
    assert "MAIL BOUNCES: 550 5.1.1 No such user" in nova.cli("game show nova")
    nova.write("PASS")
    assert nova.seat()["bounce"] is None


def loop(world, first, text):
    """Every mail is answered by a robot that does not say what it is. Gives the number of rounds."""
    sent, rounds = first, 0
    while sent and rounds < 100:
        sent, rounds = world.exchange(*(reply(mail, text) for mail in sent)), rounds + 1
    return rounds


def test_a_players_robot_cannot_loop_with_the_service(nova):
    assert loop(nova, [nova.latest()], "Thank you for your message.") < 25


def test_two_robots_cannot_loop_through_press(nova):
    first = nova.exchange(reply(nova.latest(), "PRESS TO Gurati\nHello\nENDPRESS")).to(GURATI)
    assert loop(nova, first, "I am away.") < 40


def test_a_stranger_cannot_be_flooded_under_any_spelling(nova):
    sent = nova.exchange(
        *(fresh(f"victim+{n}@example.net", "HELP") for n in range(15)), fresh("a@example.net", "Hello")
    )
    assert len(sent) == 10 + len(sent.to("a@example.net")) == 11


def test_forged_mail_cannot_silence_a_receipt(nova):
    assert len(nova.exchange(*(fresh(LORTRAN, "STATUS") for _ in range(15)))) == 10
    assert "1 order in" in nova.write(BUILD)["Subject"]
