import pytest

from tests.mail.clients import header_block, inner, rich
from tests.support.world import BUILD, GM, GURATI, KADESH, LORTRAN, envelope, fresh, html_of, reply, text_of, words_of


def press(world, text, sender=LORTRAN):
    return world.exchange(reply(world.latest(sender), text))


def message_in(mail):
    return [line[2:] for line in text_of(mail).splitlines() if line.startswith("|")]


def test_press_is_relayed_as_written_with_no_address_beside_orders(nova):
    sent = press(nova, f"press to gur, GM\nPeace; <b>“truly”</b>.\n\n# Write to {LORTRAN}\nendpress\n{BUILD}")
    relayed = sent.one(GURATI, "press")
    assert message_in(relayed) == ["Peace; <b>“truly”</b>.", "", "# Write to (address withheld)"]
    assert "&lt;b&gt;" in html_of(relayed)
    assert LORTRAN not in str(relayed)
    assert (len(sent.to(GM)), sent.to(KADESH), nova.orders()) == (1, [], [BUILD])


def test_a_reply_to_press_is_press_whatever_it_looks_like(nova):
    relayed = press(nova, "PRESS TO Lortran\nABANDON Lortran\nENDPRESS", GURATI).one(LORTRAN, "press")
    markup = f"<div>{BUILD}</div><div>Sent from my iPhone</div><hr>{header_block(end='<br>')}{inner(html_of(relayed))}"
    sent = nova.exchange(rich(envelope(relayed), markup))
    assert message_in(sent.one(GURATI, "press")) == [BUILD]
    assert "All of a reply to press is press" in words_of(sent.one(LORTRAN))
    assert nova.orders() == []


def test_orders_in_a_new_mail_to_a_remembered_press_address_do_not_reach_the_rival(nova):
    relayed = press(nova, "PRESS TO Lortran\nHello\nENDPRESS", GURATI).one(LORTRAN, "press")
    mail = fresh(LORTRAN, BUILD)
    mail.replace_header("To", relayed["Reply-To"])
    assert [answer["To"] for answer in nova.exchange(mail)] == [LORTRAN]


def test_unclosed_press_goes_unless_orders_follow(nova):
    assert message_in(press(nova, "PRESS TO Gurati: Hello\nthere\n-- \nAnn").one(GURATI)) == ["Hello", "there"]
    for below in (BUILD, "build 1 Psyhcic Veterans at Lortran", f"{BUILD}\nPRESS TO Kadesh\nHi\nENDPRESS"):
        sent = press(nova, f"PRESS TO Gurati\nHello\n{below}")
        assert sent.to(GURATI) == []
        assert "no ENDPRESS" in words_of(sent.one(LORTRAN))
    assert nova.orders() == []


def test_an_anonymous_broadcast_cannot_be_traced_by_replying(nova):
    sent = press(nova, "BROADCAST ANONYMOUS\nBoo\nENDPRESS").kind("press")
    assert len(sent) == 3
    assert not any("Lortran" in str(mail) for mail in sent)
    assert nova.exchange(reply(sent.one(GURATI), "Who?")).to(LORTRAN) == []


def test_a_game_with_no_press_still_reaches_the_gm(world):
    world.start("--no-press")
    sent = press(world, "PRESS TO Gurati\nHi\nENDPRESS\nBROADCAST\nHi\nENDPRESS\nPRESS TO GM\nHelp\nENDPRESS")
    assert [mail["To"] for mail in sent.kind("press")] == [GM]
    assert message_in(world.exchange(reply(sent.one(GM), "Yes?")).one(LORTRAN, "press")) == ["Yes?"]


def test_names_show_in_status_unless_the_game_is_anonymous(world):
    for name, flag, shown in (("open", "", True), ("masked", "--anonymous", False)):
        world.start(flag, name)
        world.exchange(reply(world.latest(GURATI), "PASS", f"Bo Example <{GURATI}>"))
        assert ("Bo Example" in words_of(world.write("STATUS"))) is shown


@pytest.mark.parametrize(
    "below",
    [
        "BIULD 1 Miners AT Mox",
        "move 1 house troops to mox",
        "DRAW",
        "ENDPRES\nDRAW",
        "PRESS Kadesh\nBetray him\nENDPRESS",
    ],
)
def test_no_slip_under_open_press_reaches_its_reader(nova, below):
    sent = press(nova, f"PRESS TO Gurati\nHello\n{below}")
    assert [message_in(mail) for mail in sent.to(GURATI)] in ([], [["Hello"]])


@pytest.mark.parametrize("heading", ["BROADCAST: hello", "PRESS Gurati", "PRESS TO Bob", "Press to Kadesh: shall we?"])
def test_no_heading_lets_a_message_file_orders(nova, heading):
    press(nova, f"{heading}\nABANDON Lortran\nENDPRESS")
    assert nova.orders() == []


def test_closed_press_is_taken_whole_whatever_it_resembles(nova):
    lines = ["Terms:", "--", "Press to the north", "Sent from my iPhone", "> Meet at dawn", "Sign on with me, Gurati"]
    assert message_in(press(nova, "\n".join(["PRESS TO Gurati", *lines, "ENDPRESS"])).one(GURATI)) == lines


@pytest.mark.parametrize("text", [f"hello\nENDPRESS {BUILD}", f"hello endpress, {BUILD}"])
def test_an_order_on_the_line_of_endpress_reaches_no_rival(nova, text):
    sent = press(nova, f"PRESS TO Gurati\n{text}")
    assert sent.to(GURATI) == []
    assert f"skipped: {BUILD}" in words_of(sent.one(LORTRAN))


@pytest.mark.parametrize(
    "opening", ["BROADCAST: anonymous", "BROADCAST\nANONYMOUS", "broadcast (anon)", "BROADCAST annonymous"]
)
def test_a_broadcast_is_anonymous_however_that_is_asked_for(nova, opening):
    relayed = press(nova, f"{opening}\nBeware\nENDPRESS").one(GURATI)
    assert message_in(relayed) == ["Beware"]
    assert "Lortran" not in relayed["Subject"] + text_of(relayed)


def test_an_open_anonymous_broadcast_does_not_carry_off_a_signature(nova):
    sent = press(nova, "BROADCAST ANONYMOUS\nBeware\n\nAnn Smith\nAcme Ltd")
    assert sent.to(GURATI) == []
    assert "might give you away" in words_of(sent.one(LORTRAN))
    assert message_in(press(nova, "BROADCAST ANONYMOUS\nBeware").one(GURATI)) == ["Beware"]


def test_a_mere_mention_is_not_cut_and_the_writer_is_shown_what_was_withheld(nova):
    lines = ["My signon failed, so attack.", "Did you set password yet? I sign on daily.", "To Gurati, with love"]
    sent = press(nova, "\n".join(["PRESS TO Gurati", *lines, "Write to ann@example.com", "ENDPRESS"]))
    assert message_in(sent.one(GURATI))[:3] == lines
    assert message_in(sent.one(LORTRAN)) == ["Write to (address withheld)"]


SLIPS = [
    "SIGNON Lortran Tr0ubadour77",
    "sign in nova Lortran troubadour",
    "singon nova Lortran Tr0ubadour77",
    "; SIGNON nova Lortran troubadour extra words",
    "#emporx nova Lortran troubadour",
    "set password troubadour",
    "PRES TO Kadesh\nLet us attack him",
    "Prses to kadesh: let us attack him",
    "To Kadesh:\nLet us attack him",
    "Message to Kadesh and Nitrix\nLet us attack him",
    "BRAODCAST\nLet us attack him",
    f"{BUILD}\nplease send Mara to Mox",
]


@pytest.mark.parametrize("slip", SLIPS)
def test_press_with_a_slip_is_not_sent_whether_closed_or_a_reply(nova, slip):
    relayed = press(nova, "PRESS TO Lortran\nHello\nENDPRESS", GURATI).one(LORTRAN, "press")
    for mail in (reply(relayed, f"Hello\n{slip}"), reply(nova.latest(), f"PRESS TO Gurati\nHello\n{slip}\nENDPRESS")):
        (answer,) = nova.exchange(mail)
        assert (answer["To"], "nothing was sent" in words_of(answer)) == (LORTRAN, True)
        assert "roubadour" not in words_of(answer).replace("0", "o")


def test_an_order_from_the_writers_sheet_or_a_polite_one_under_open_press_stays_secret(nova):
    nova.write(BUILD)
    for text in (f"PRESS TO Gurati\nHi\n{BUILD}\nENDPRESS", "PRESS TO Gurati\nHi\n\nI'd like to buy a damper, thanks"):
        assert press(nova, text).to(GURATI) == []


@pytest.mark.parametrize("heading", ["PRES TO Gurati", "Message to Gurati:"])
def test_nothing_under_a_misspelt_heading_is_filed(nova, heading):
    sent = press(nova, f"{heading}\nIf you like, I could send\nNUKES FREE\nENDPRESS")
    assert (nova.orders(), sent.to(GURATI)) == ([], [])
    assert "PRESS TO" in words_of(sent.one(LORTRAN)) and "1 error" in sent.one(LORTRAN)["Subject"]


@pytest.mark.parametrize(
    "text", ["Fine.\nPlease build two house troops at Lortran", "Fine.\nThanks. Also, buy a damper"]
)
def test_a_polite_order_under_a_reply_to_press_stays_secret(nova, text):
    relayed = press(nova, "PRESS TO Lortran\nHello\nENDPRESS", GURATI).one(LORTRAN, "press")
    assert nova.exchange(reply(relayed, text)).to(GURATI) == []


def test_an_anonymous_broadcast_that_is_signed_is_not_sent(nova):
    sent = press(nova, "BROADCAST ANONYMOUS\nGurati lies.\n\nCheers,\nAnn\nENDPRESS")
    assert sent.to(GURATI) == [] and "your name" in words_of(sent.one(LORTRAN))


def test_a_slip_in_press_does_not_hold_an_early_turn(world):
    world.start("--early 0s --bot Gurati --bot Kadesh", players={"Lortran": LORTRAN})
    assert press(world, f"{BUILD}\nPRESS TO Bob\nHello\nENDPRESS").to(LORTRAN, "report")
