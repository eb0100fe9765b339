import pytest
from hypothesis import given
from hypothesis import strategies as st

from pbem.mail.letter import Letter
from pbem.textfiles import decode
from tests.mail.clients import CLIENTS, LONG, ORDERS, TYPED, header_block, plain, wrap
from tests.support import fuzz_targets
from tests.support.world import BUILD, DAMPER, LORTRAN, envelope, html_of, quoted, reply, text_of, words_of


@pytest.mark.parametrize("client", CLIENTS)
def test_exactly_the_orders_meant_are_filed(nova, client):
    report = nova.latest()
    receipt = nova.exchange(client(envelope(report), text_of(report), html_of(report))).one(LORTRAN)
    assert nova.orders() == ORDERS
    assert receipt["Subject"] == "[nova] Turn 1: 3 orders in", text_of(receipt)


def test_a_form_line_uncommented_inside_the_quote_is_filed(nova):
    text = text_of(nova.latest())
    line = next(line for line in text.splitlines() if line.startswith("; BUILD"))
    nova.exchange(plain(envelope(nova.latest()), quoted(text.replace(line, line[2:]))))
    assert nova.orders() == [line[2:]]


def test_a_form_line_copied_with_its_semicolon_earns_a_hint(nova):
    assert "Take the semicolon off" in words_of(nova.write(f"; {BUILD}"))
    assert nova.orders() == []


def test_the_players_own_older_orders_in_the_quote_are_named_and_not_filed(nova):
    report = nova.latest()
    history = f"{header_block()}\nABANDON Lortran\n\n{header_block()}\n{text_of(report)}\nTARGET Gurati\n"
    receipt = nova.exchange(plain(envelope(report), f"{BUILD}\n\n{history}")).one(LORTRAN)
    assert nova.orders() == [BUILD]
    assert "skipped: ABANDON Lortran skipped: TARGET Gurati" in words_of(receipt)


def test_orders_found_only_in_a_signature_wait_for_confirm(nova):
    receipt = nova.write(f"Hello\n-- \nAnn\n{BUILD}")
    assert nova.orders() == []
    nova.exchange(reply(receipt, "confirm"))
    assert nova.orders() == [BUILD]


def test_two_dashes_between_orders_are_no_signature(nova):
    nova.write(f"{BUILD}\n--\n{DAMPER}")
    assert nova.orders() == [BUILD, DAMPER]


def test_half_of_a_wrapped_order_is_not_filed_when_the_rest_is_faulty(nova):
    receipt = nova.write(LONG.replace("Warrior Priests, ", "Warrior\nPriests, ").replace("Miners", "Minres"))
    assert nova.orders() == []
    assert "Did you mean Miners?" in words_of(receipt)


def test_the_wrapped_tail_of_a_sentence_is_named_and_not_filed(nova):
    receipt = nova.write(
        f"{BUILD}\n\nWhatever Gurati may have told the rest of you, I am never going to\nabandon Lortran."
    )
    assert nova.orders() == [BUILD]
    assert "skipped: abandon Lortran" in words_of(receipt)


@pytest.mark.parametrize("width", [45, 60, 65, 70])
def test_our_own_mail_sent_back_bare_and_rewrapped_does_nothing(nova, width):
    nova.write(TYPED)
    nova.write("HELP\nSTATUS\nBUILD 1 Nonsense AT Lortran\nODDS 1 House Troops VS 1 Miners")
    for ours in nova.all.to(LORTRAN):
        body = wrap("\n".join(text_of(ours).splitlines()[2:-1]), width)
        receipt = nova.exchange(plain(envelope(ours), body)).one(LORTRAN)
        assert receipt["Subject"] == "[nova] Turn 1: nothing filed", text_of(receipt)
    assert nova.orders() == ORDERS


def test_a_word_file_is_named_as_unread(nova):
    mail = plain(envelope(nova.latest()), "See attached")
    mail.add_attachment(b"PK\x03\x04", "application", "msword", filename="orders.docx")
    assert "This was not read: orders.docx" in words_of(nova.exchange(mail).one(LORTRAN))


@pytest.mark.parametrize(
    ("attach", "count", "cause"),
    [(bytes(8_000_000), 1, "10 MB"), (b"x", 201, "200 parts"), ("hello\n" * 5001, 1, "5000 lines")],
    ids=["size", "parts", "lines"],
)
def test_a_mail_over_a_limit_is_refused_with_the_cause(nova, attach, count, cause):
    mail = plain(envelope(nova.latest()), BUILD)
    for _ in range(count):
        mail.add_attachment(attach, *(["image", "png"] if isinstance(attach, bytes) else []), filename="a.txt")
    assert cause in words_of(nova.exchange(mail).one(LORTRAN))
    assert nova.orders() == []


def test_the_limits_on_orders_queries_and_press(nova):
    assert "A sheet may have 500 orders" in words_of(nova.write(f"{BUILD}\n" * 501))
    assert nova.orders() == []
    assert words_of(nova.write("ODDS 1 Miners VS 1 Miners\n" * 11)).count("A mail may have 10 queries") == 1
    assert "50 KB" in words_of(nova.write("PRESS TO Gurati\n" + f"{'word ' * 12}\n" * 900 + "ENDPRESS"))


@pytest.mark.parametrize(
    ("header", "sender"),
    [
        ("Smith, Ann <Ann@Example.org>", "ann@example.org"),
        ("ann@example.org (Ann)", "ann@example.org"),
        ('"ann@example.org <ann@example.org>" <eve@example.net>', "eve@example.net"),
        ("<ann@example.org>, <eve@example.net>", ""),
        ("ann@example.org\nFrom: eve@example.net", ""),
        ("ann@bücher.example", "ann@xn--bcher-kva.example"),
        ("(a (b) <ann@example.org>) eve@example.net", "eve@example.net"),
        ("ann@example.org <eve@example.net>", ""),
        ("Friends: ann@example.org;", ""),
        ("a@", ""),
        ('"', ""),
    ],
)
def test_from_gives_one_address_or_none(header, sender):
    assert Letter(f"From: {header}\n\n".encode()).sender == sender


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("label", [None, "us-ascii", "iso-8859-1", "no-such-charset", "hex"])
def test_bytes_are_decoded_whatever_the_label_says(encoding, label):
    assert decode("Grüße, “Mox”\r\nok\r".encode(encoding), label) == "Grüße, “Mox”\nok\n"


@pytest.mark.parametrize("text", ["Да", "暗黑太阳", "联通", "こんにちは", "Grüße"])
@pytest.mark.parametrize("label", [None, "utf-8", "gb18030", "utf-16-be", "iso-2022-jp-2"])
def test_text_that_is_right_stays_right(text, label):
    assert decode(text.encode(label or "utf-8"), label) == text


FRAGMENTS = [
    *("From: a@b.org\n", "From: ", "Subject: =?utf-8?q?", "=?x?b?", "?=", "Message-ID: <", "Authentication-Results: "),
    *("Content-Type: ", "text/html", "text/plain", "multipart/mixed", "multipart/alternative", "message/rfc822"),
    *("; boundary=b", "; charset=", "utf-16", "utf-7", "; a*", "; name*0*=", "; format=flowed", "\n--b\n", "\n--b--\n"),
    *("Content-Transfer-Encoding: ", "base64", "quoted-printable", "x-uuencode", "\n", "\n\n", "\r", "> ", "-- \n"),
    *("<blockquote>", "<p", "<!--", "&#", "&#xd800;", "9" * 5000, "<style>", "wrote:", "SIGNON ", "\0", "\xff"),
]


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=5), max_size=40), st.sampled_from(["utf-8", "latin-1"]))
def test_no_mail_makes_the_reader_raise(parts, encoding):
    fuzz_targets.read_mail("".join(parts).encode(encoding, "replace"))


@pytest.mark.parametrize(
    "older",
    [
        "---------- Forwarded message ---------\nFrom: Bo <bo@example.net>\nDate: 1\nTo: x\n\n{}\n\nBo wrote:\n> a",
        "From: Ann Smith\nSent: 2 November 2026 20:11\nTo: pbem\nSubject: RE: report\n\n{}",
        "On Mon, 2 Nov 2026 at 20:11, Ann wrote:\n{}",
    ],
)
def test_orders_in_an_unmarked_older_mail_are_named_and_not_filed(nova, older):
    receipt = nova.exchange(plain(envelope(nova.latest()), f"{BUILD}\n\n{older.format('ABANDON Lortran')}")).one(
        LORTRAN
    )
    assert nova.orders() == [BUILD]
    assert "skipped: ABANDON Lortran" in words_of(receipt)


def test_the_wrapped_tail_of_a_comment_does_nothing(nova):
    nova.write(BUILD)
    nova.write("// no changes from me, I am only noting that the way to Mox now looks\nclear")
    assert nova.orders() == [BUILD]


@pytest.mark.parametrize("width", [32, 40, 47, 60, 72])
def test_a_wrapped_order_sent_again_is_not_taken_for_a_quote_of_its_receipt(nova, width):
    receipt = nova.write(TYPED)
    nova.exchange(reply(receipt, wrap(TYPED, width)))
    assert nova.orders() == ORDERS


def test_a_wrapped_tail_that_looks_like_a_faulty_order_is_not_taken_for_pasted_words(nova):
    move = "MOVE 1 House Troops FROM Lortran TO Mox"
    receipt = nova.write(move)
    nova.exchange(reply(receipt, f"{BUILD}\nMOVE 1\nHouse Troops FROM Lortran TO Mox"))
    assert nova.orders() == [BUILD, move]


@pytest.mark.parametrize("body", ["{}\n--\n{}", "{}\n-- \n{}", "{}\n\n> {}"])
def test_a_misspelt_order_is_named_wherever_it_stands(nova, body):
    assert "BIULD 1 Miners" in words_of(nova.write(body.format(BUILD, "BIULD 1 Miners AT Mox")))


def test_a_signature_that_starts_with_a_verb_is_no_fault(nova):
    assert nova.write(f"{BUILD}\n-- \nAnn\nLead Engineer")["Subject"] == "[nova] Turn 1: 1 order in"


def test_a_copy_that_was_encoded_anew_acts_once(nova):
    mail = reply(nova.latest(), f"ADD\n{BUILD}")
    nova.drop(mail)
    assert len(nova.exchange(plain(mail, mail.get_content(), cte="base64"))) == 1
    assert nova.orders() == [BUILD]


def test_an_order_under_the_quote_may_wrap_into_words_that_the_report_has(nova):
    text = text_of(nova.latest())
    world = next(line for line in text.splitlines() if line.startswith("; MOVE")).split()[-1]
    start = "MOVE 2 House Troops, 1 Psychic Veterans, Mara, Corvin FROM Lortran TO"
    nova.exchange(plain(envelope(nova.latest()), f"{quoted(text)}\n{start}\n{world}\n"))
    assert nova.orders() == [f"{start} {world}"]
