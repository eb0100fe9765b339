"""The receipt's numbers and marks, and changing a sheet by them."""

import re
from datetime import timedelta
from email.utils import format_datetime

import pytest

from tests.support.world import (
    BUILD,
    DAMPER,
    GURATI,
    LORTRAN,
    envelope,
    fresh,
    password_in,
    quoted,
    reply,
    text_of,
    words_of,
)  # fmt: skip

NUKES, TARGET = "NUKES SHIP", "TARGET Gurati"
SHEET = [BUILD, NUKES, DAMPER]
TYPED = "\n".join(SHEET)


def answer(world, mail, text, sender=None):
    return world.exchange(reply(mail, text, sender)).one(LORTRAN, "receipt")


@pytest.mark.parametrize(
    ("typed", "sheet"),
    [
        ("DROP 2", [BUILD, DAMPER]),
        ("delete orders 1 and 3", [NUKES]),
        ("Remove order 1, 2", [DAMPER]),
        ("drop build a damper field", [BUILD, NUKES]),
        (f"DROP 1\nCHANGE 2 TO {TARGET}\nNUKES FREE", [TARGET, DAMPER, "NUKES FREE"]),
        ("change order 1 to buy one veteran", ["BUILD 1 Psychic Veterans AT Lortran", NUKES, DAMPER]),
    ],
)
def test_lines_are_dropped_and_changed(nova, typed, sheet):
    receipt = nova.write(TYPED)
    assert f"2. ok: {NUKES}" in words_of(receipt)
    assert "error" not in answer(nova, receipt, typed)["Subject"]
    assert nova.orders() == sheet


@pytest.mark.parametrize("typed", ["DROP 7", "CHANGE 1 TO nonsense", "DROP NUKES FREE", "drop 2 house troops", "DROP"])
def test_a_faulty_amendment_loses_no_line(nova, typed):
    assert "1 error" in answer(nova, nova.write(TYPED), f"{typed}\n{TARGET}")["Subject"]
    assert nova.orders() == [*SHEET, TARGET]


def test_numbers_are_those_of_the_receipt_answered(nova):
    receipt = nova.write(TYPED)
    answer(nova, receipt, "DROP 1")
    answer(nova, receipt, "DROP 2")
    assert nova.orders() == [DAMPER]
    assert "does not have" in words_of(answer(nova, receipt, "DROP 2"))


def test_confirm_adds_the_corrections_once(nova):
    receipt = nova.write(f"{BUILD}\nBUILD 1 Dampre Field AT Lortran")
    assert (nova.orders(), f"guess 1: {DAMPER}" in words_of(receipt)) == ([BUILD], True)
    answer(nova, receipt, "confirm")
    assert "nothing to confirm" in words_of(answer(nova, receipt, "CONFIRM"))
    assert nova.orders() == [BUILD, DAMPER]


def test_a_sheet_with_errors_brings_no_early_turn_until_its_player_says_so(world):
    world.start("--bot Gurati --early 0s", players={"Lortran": LORTRAN})
    receipt = world.write(f"{BUILD}\nBUILD 1 Nonsense AT Lortran")
    assert "does not run early" in words_of(receipt)
    assert world.wait(hours=1) == []
    assert world.exchange(reply(receipt, "NOWAIT")).to(LORTRAN, "report")


def test_a_delayed_mail_says_that_it_is_older_than_the_sheet_it_replaces(nova):
    older = reply(nova.latest(), BUILD)
    older.replace_header("Date", format_datetime(older["Date"].datetime - timedelta(hours=2)))
    nova.write(DAMPER)
    assert "older than the one" in words_of(nova.exchange(older).one(LORTRAN))


def test_a_sheet_for_a_later_turn_is_shown_filed_and_no_miss(nova):
    receipt = nova.write(f"{BUILD}\nFOR TURN 2\n{DAMPER}\nfor turn 3:\nPASS\nFOR TURN 0\n{NUKES}")
    assert receipt["Subject"] == "[nova] Turn 1: 1 order in, 1 order for turn 2, 0 orders for turn 3, 1 error"
    assert f"waiting: {DAMPER}" in words_of(nova.to_deadline().one(LORTRAN, "report"))
    assert nova.orders() == [DAMPER]
    nova.cli("turn rollback nova --yes")
    nova.cli("turn run nova --yes")
    assert nova.orders() == [DAMPER]
    nova.exchange()
    nova.to_deadline()
    nova.to_deadline()
    assert (nova.seat()["missed"], nova.seat("Gurati")["missed"]) == (0, 3)


def test_held_orders_show_everywhere_and_only_the_address_that_was_asked_can_confirm_them(nova):
    question = answer(nova, nova.latest(), f"{BUILD}\nFOR TURN 2\n{DAMPER}", "work@example.net")
    assert nova.seat()["held"] == 1
    assert "are held" in nova.cli("game log nova")
    assert f"held: {BUILD}" in words_of(nova.wait(hours=40).one(LORTRAN, "reminder"))
    again = answer(nova, question, "CONFIRM", "work@example.net")
    assert (nova.orders(), "SIGNON nova Lortran" in words_of(again)) == ([], True)
    answer(nova, again, "CONFIRM")
    assert (nova.orders(), nova.seat()["held"], nova.seat()["later_turns"]) == ([BUILD], 0, [2])


def test_orders_that_were_never_confirmed_are_named_in_the_report(nova):
    nova.exchange(fresh(LORTRAN, BUILD))
    assert f"held: {BUILD}" in words_of(nova.to_deadline().one(LORTRAN, "report"))


@pytest.mark.parametrize("way", ["quote", "top", "attached", "signed", "signed whole"])
def test_the_form_works_wherever_it_is_edited(nova, way):
    report, password = nova.latest(), password_in(nova.latest(kind="welcome"))
    above, heading, below = text_of(report).partition("Order form\n")
    line = next(line for line in below.splitlines() if line.startswith("; BUILD"))
    whole = above + heading + below.replace(line, line[2:], 1)
    form = "\n".join(whole[whole.index("Order form\n") :].splitlines()[:45])
    mail = envelope(None, LORTRAN) if "signed" in way else envelope(report)
    mail.set_content(
        {
            "quote": f"On Monday pbem wrote:\n{quoted(whole)}",
            "top": f"{form}\n\nOn Monday pbem wrote:\n{quoted(text_of(report))}",
            "attached": "See the file",
            "signed": f"SIGNON nova Lortran {password}\n{form}\nSIGNOFF",
            "signed whole": f"SIGNON nova Lortran {password}\n{whole}\nSIGNOFF",
        }[way]
    )
    if way == "attached":
        mail.add_attachment(whole, filename="report.txt")
    assert nova.exchange(mail).one(LORTRAN)["Subject"] == "[nova] Turn 1: 1 order in", text_of(nova.all[-1])
    assert nova.orders() == [line[2:]]


@pytest.mark.parametrize(
    "heading",
    [
        "On Sat, 26 Dec 2026 07:00:00 +0100 Ann <ann@example.com> wrote",
        "Am 26.12.2026 um 07:00 schrieb Ann Smith",
        "On 26 Dec 2026, at 07:00, Ann Smith <\nann@example.com>\nwrote",
        "2026-12-26 7:00 GMT+01:00 Ann Smith:",
        "26.12.2026, 07:00, Ann Smith",
        "Ann Smith, 26 Dec 2026 07:00",
        "Ann Smith <ann@example.com>, 26 Ara 2026 Cmt, 07:00 tarihinde şunu yazdı:",
        "Ann wrote",
        "Tárgy: parancsok\nDátum: 2026. dec. 26. 7:00\nFeladó: Ann\nCímzett: pbem",
        "Subject: orders\nTo: judge@example.org\nFrom: Ann",
        "*From:* ann@example.com\n*Date:* 26 December 2026",
        "======== Eredeti üzenet ========",
        "*** Original Message ***",
        "If Gurati attacks:",
    ],
)
def test_an_old_sheet_under_any_heading_is_not_filed(nova, heading):
    mail = envelope(nova.latest())
    mail.set_content(f"{BUILD}\n\n{heading}\n\n{TARGET}\n")
    assert re.search(f"(skipped|guess 1): {TARGET}", words_of(nova.exchange(mail).one(LORTRAN)))
    assert nova.orders() == [BUILD]


@pytest.mark.parametrize(
    "between",
    [
        "--- Moves ---",
        "I am away until 3 Jan 2027, back by 20:00 or so",
        "Mara: govern\nCorvin: govern\nIsolde: govern",
    ],
)
def test_what_only_resembles_a_heading_hides_no_order(nova, between):
    nova.write(f"{BUILD}\n\n{between}\n\n{TARGET}")
    assert nova.orders()[-1] == TARGET


@pytest.mark.parametrize("words", ["Mara governs", "Please send the veterans to Mox", "Lortran: build 2 HT", "DROP 1"])
def test_freely_worded_press_gives_its_reader_no_order(nova, words):
    nova.write(TYPED)
    press = nova.exchange(reply(nova.latest(GURATI), f"PRESS TO Lortran\n{words}\nENDPRESS")).one(LORTRAN)
    bare = envelope(nova.latest())
    bare.set_content("\n".join(text_of(press).splitlines()[1:-1]))
    nova.exchange(bare)
    assert nova.orders() == SHEET


@pytest.mark.parametrize(
    "below", ["but only if Gurati stays home", "if possible", "Actually no, scratch that.", "and Mara too"]
)
def test_an_order_that_the_next_line_changes_is_asked_about(nova, below):
    receipt = nova.write(f"{DAMPER}\nmove 2 house troops to Mox\n{below}")
    assert nova.orders() == [DAMPER] and "1 error" in receipt["Subject"]


@pytest.mark.parametrize(
    "below", ["If you need me, call.", "and good luck to all", "If anything is unclear just ask me"]
)
def test_chat_under_an_order_does_not_change_it(nova, below):
    assert nova.write(f"{BUILD}\n{below}")["Subject"].endswith("1 order in")


@pytest.mark.parametrize("heading", ["Turn 3:", "My plan for turn 3:"])
def test_a_heading_with_a_later_turn_plans_for_it(nova, heading):
    nova.write(f"Turn 1:\n{BUILD}\n\n{heading}\n{DAMPER}")
    assert (nova.orders(), nova.seat()["later_turns"]) == ([BUILD], [3])


def test_amending_takes_courtesy_and_also_adds(nova):
    nova.write(BUILD)
    nova.write("Also, nukes safe")
    assert nova.orders() == [BUILD, "NUKES SAFE"]
    nova.write("Please drop order 1, thanks")
    assert nova.orders() == ["NUKES SAFE"]
    chatted = nova.exchange(reply(nova.write("ADD\nbuild 1 dampr field at lortran"), "Good catch")).one(LORTRAN)
    nova.exchange(reply(chatted, "Confirm, thanks"))
    assert nova.orders() == ["NUKES SAFE", DAMPER]
