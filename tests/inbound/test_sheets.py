from datetime import timedelta

import pytest

from pbem.mail.replies import MARKER
from tests.support.world import BUILD, DAMPER, GURATI, LORTRAN, reply, words_of


def test_good_lines_are_filed_and_faulty_ones_explained(nova):
    receipt = nova.write(f"Hello all\n{BUILD}\nBUILD 1 Psyhcic Veterans AT Lortran")
    assert receipt["Subject"] == "[nova] Turn 1: 1 order in, 1 error"
    assert (receipt["X-PBEM-Game"], receipt["X-PBEM-Turn"], receipt["Auto-Submitted"]) == ("nova", "1", "auto-replied")
    for phrase in ("Did you mean Psychic Veterans?", f"ok: {BUILD}", "| Hello all", "1 of 2 slots"):
        assert phrase in words_of(receipt)
    assert nova.orders() == [BUILD]


def test_a_new_sheet_replaces_the_last_and_says_what_that_drops(nova):
    nova.write(BUILD)
    assert f"dropped: {BUILD}" in words_of(nova.write(DAMPER))
    assert nova.orders() == [DAMPER]


def test_add_undo_clear_and_pass(nova):
    steps = [
        (BUILD, [BUILD], True),
        (f"add\n{DAMPER}", [BUILD, DAMPER], True),
        (f"Add {BUILD}", [BUILD, DAMPER, BUILD], True),
        ("undo", [BUILD, DAMPER], True),
        ("Clear.", [], False),
        ("UNDO", [BUILD, DAMPER], True),
        ("pass", [], True),
    ]
    for text, sheet, is_in in steps:
        nova.write(text)
        assert (nova.orders(), nova.seat()["orders_in"]) == (sheet, is_in), text


def test_clear_beside_good_orders_is_an_error(nova):
    assert "1 error" in nova.write(f"CLEAR\n{BUILD}")["Subject"]
    assert nova.orders() == [BUILD]


def test_chat_and_faults_leave_the_sheet_as_it_was(nova):
    nova.write(BUILD)
    receipt = nova.write("Clear skies\nPass on my regards\nDraw?\nJoin me\nRules are rules\nSign on the dotted line")
    assert receipt["Subject"] == "[nova] Turn 1: nothing filed"
    nova.write("BUILD nonsense")
    assert nova.orders() == [BUILD]


def test_orders_for_a_closed_turn_are_held_until_confirmed(nova):
    old = nova.latest()
    nova.to_deadline()
    answer = nova.exchange(reply(old, f"{BUILD}\nSTATUS")).one(LORTRAN)
    assert nova.orders() == []
    assert "Where nova stands" in words_of(answer)
    nova.exchange(reply(answer, "Confirm"))
    assert nova.orders() == [BUILD]
    assert "nothing to confirm" in words_of(nova.exchange(reply(answer, "Confirm")).one(LORTRAN))


@pytest.mark.parametrize(
    ("words", "filed"), [("Yes, confirm", [BUILD]), ("I confirm.", [BUILD]), ("Please confirm", [])]
)
def test_a_person_confirms_in_their_own_words_and_a_robot_does_not(nova, words, filed):
    old = nova.latest()
    nova.to_deadline()
    nova.exchange(reply(nova.exchange(reply(old, BUILD)).one(LORTRAN), words))
    assert nova.orders() == filed


def test_a_confirm_that_comes_a_turn_late_is_asked_for_again(nova):
    old = nova.latest()
    nova.to_deadline()
    answer = nova.exchange(reply(old, BUILD)).one(LORTRAN)
    nova.to_deadline()
    again = nova.exchange(reply(answer, "CONFIRM")).one(LORTRAN)
    assert nova.orders() == []
    assert f"held: {BUILD}" in words_of(again)


def test_a_mail_that_was_overtaken_does_not_replace_the_newer_sheet(nova):
    nova.write(DAMPER)
    nova.drop(reply(nova.latest(), BUILD), at=nova.now - timedelta(hours=1))
    assert f"held: {BUILD}" in words_of(nova.exchange().one(LORTRAN))
    assert nova.orders() == [DAMPER]


def test_the_same_mail_by_two_routes_acts_once(nova):
    raw = reply(nova.latest(), f"ADD\n{BUILD}").as_bytes()
    assert len(nova.exchange(raw, b"Received: from elsewhere\r\n" + raw.replace(b"\n", b"\r\n"))) == 1
    assert nova.exchange(raw) == []
    assert nova.orders() == [BUILD]


def test_a_correction_keeps_its_place_in_the_order_of_arrival_and_clear_gives_it_up(nova):
    def order_of_arrival():
        nova.to_deadline()
        nova.cli(f"game export nova {nova.folder}/record.json")
        return [sheet["seat"] for sheet in nova.load("record.json")["steps"][-1]["given"]["sheets"]]

    for address, text in [(GURATI, "PASS"), (LORTRAN, BUILD), (GURATI, "NUKES FREE")]:
        nova.write(text, address)
    assert order_of_arrival() == ["Gurati", "Lortran"]
    for address, text in [(GURATI, "PASS"), (LORTRAN, BUILD), (GURATI, "CLEAR"), (GURATI, "PASS")]:
        nova.write(text, address)
    assert order_of_arrival() == ["Lortran", "Gurati"]


def test_a_query_is_answered_in_the_receipt(nova):
    assert "27.5%" in words_of(nova.write("odds 1 house troop vs 1 house troop?"))


def test_a_report_can_be_asked_for_again(nova):
    first = nova.latest()
    nova.to_deadline()
    sent = nova.exchange(reply(nova.latest(), "REPORT 0\nREPORT 7"))
    copy = words_of(sent.one(LORTRAN, "report"))
    assert copy.endswith(words_of(first).removeprefix(MARKER))
    assert "The deadline for Turn 2 is now Fri 5 Mar 2027" in copy
    assert "There is no report 7" in words_of(sent.one(LORTRAN, "receipt"))


def test_an_order_in_the_subject_or_after_other_words_is_named_as_not_filed(nova):
    mail = reply(nova.latest(), f"NUKES SHIP\nGladly {BUILD}")
    mail.replace_header("Subject", f"Re: {DAMPER}")
    receipt = nova.exchange(mail).one(LORTRAN)
    assert receipt["Subject"] == "[nova] Turn 1: 1 order in, 1 error, 1 line not filed"
    assert f"guess 1: {BUILD}" in words_of(receipt)
    assert f"skipped: {DAMPER}" in words_of(receipt)


def test_two_orders_on_one_line_are_filed_if_something_parts_them(nova):
    for between in (", ", " and "):
        nova.write(BUILD + between + DAMPER)
        assert nova.orders() == [BUILD, DAMPER]
    assert "more than one order" in words_of(nova.write(f"{BUILD} {DAMPER}"))


def test_players_are_told_when_an_early_turn_will_run(world):
    world.start("--early 30m", players={"Lortran": LORTRAN, "Gurati": GURATI})
    assert "runs early" not in words_of(world.write(BUILD))
    assert "runs early, on Mon 1 Mar 2027, 12:30" in words_of(world.write("PASS", GURATI))
    assert "runs early, on Mon 1 Mar 2027, 12:30" in words_of(world.write("STATUS"))
