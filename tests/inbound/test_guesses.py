"""A line that is not filed gets a guess, which is never filed unasked and never forgotten."""

import pytest

from tests.mail.clients import rich
from tests.support.world import BUILD, DAMPER, GURATI, LORTRAN, envelope, fresh, password_in, reply, text_of, words_of

NUKES = "NUKES SHIP"
SLIPS = "BUILD 1 Dampre Field AT Lortran\nNUKES SIHP\nBUILD 1 Psyhcic Veterans AT Lortran"
VETERANS = "BUILD 1 Psychic Veterans AT Lortran"
DISBAND = "DISBAND 1 Jumpship AT Lortran"


def answer(world, mail, text):
    return world.exchange(reply(mail, text)).one(LORTRAN, "receipt")


def check(world, text):
    (world.folder / "orders.txt").write_text(text)
    return world.json(f"orders check nova Lortran {world.folder}/orders.txt")


@pytest.mark.parametrize(
    ("typed", "added"),
    [("CONFIRM", [DAMPER, NUKES, VETERANS]), ("confirm 1, 3", [DAMPER, VETERANS]), ("CONFIRM NONE", [])],
)
def test_confirm_takes_every_guess_or_those_numbered(nova, typed, added):
    receipt = nova.write(f"{BUILD}\n{SLIPS}")
    assert "3 errors" in receipt["Subject"]
    assert "3 lines were not filed" in words_of(receipt)[:200]
    assert f"guess 2: {NUKES}" in words_of(receipt)
    answer(nova, receipt, typed)
    assert (nova.orders(), nova.seat()["guesses"]) == ([BUILD, *added], 0)


def test_an_order_in_a_players_own_words_is_counted_guessed_and_confirmed(nova):
    retake = "Retake Mox with everything on Lortran including Mara and Corvin"
    typed = f"Hi all, hope the weekend was good\n{BUILD}\n{retake}\nFire nukes at any ships that come\nCheers, Ann"
    receipt = nova.write(typed)
    assert receipt["Subject"] == "[nova] Turn 1: 1 order in, 2 errors"
    assert "2 lines were not filed" in words_of(receipt)[:200]
    assert nova.orders() == [BUILD]
    answer(nova, receipt, "CONFIRM")
    assert nova.orders() == [BUILD, "MOVE ALL FROM Lortran TO Mox", "MOVE Mara, Corvin FROM Lortran TO Mox", NUKES]


def test_a_line_that_names_things_and_has_no_guess_is_still_an_error(nova):
    (error,) = check(nova, "Isolde: sort out the finances")["errors"]
    assert (error["fix"], "HELP" in error["message"]) == (None, True)


def test_an_order_after_a_semicolon_is_a_guess_and_a_remark_there_is_not(nova):
    receipt = check(nova, f"{NUKES}; Corvin shall sail for Mox with two house troops\n{BUILD} ; for Mox, later")
    assert [error["fix"] for error in receipt["errors"]] == ["MOVE 2 House Troops, Corvin FROM Lortran TO Mox"]


def test_a_wrapped_sentence_is_guessed_whole(nova):
    typed = "Since nobody else seems to want the place, two of my House Troops sail\nfor Mox."
    assert "guess 1: MOVE 2 House Troops FROM Lortran TO Mox" in words_of(nova.write(typed))


def test_a_mail_of_lines_that_are_costly_to_guess_still_has_its_orders_filed(nova):
    line = "Mara and 2 House Troops from Lortran to Mox with Corvin, then ships at Eden and Isolde or Pyreen with {} "
    nova.write("\n".join([BUILD, *(line.format(number) * 8 for number in range(150)), DAMPER]))
    assert nova.orders() == [BUILD, DAMPER]


def test_open_press_may_name_the_games_things(nova):
    sent = nova.exchange(reply(nova.latest(), "PRESS TO Gurati\nLet us talk about Mox and Eden, friend"))
    assert "Mox and Eden" in text_of(sent.one(GURATI))


def test_the_words_of_an_error_can_be_overridden(nova):
    (nova.folder / "own/mail").mkdir(parents=True)
    (nova.folder / "own/mail/faults.j2").write_text("{% macro guessed() %}Come again?{% endmacro %}")
    nova.configure(f'templates = "{nova.folder}/own"')
    assert check(nova, "2 house troops to Mox pls")["errors"][0]["message"] == "Come again?"


def test_a_wrong_number_does_nothing_and_the_rest_can_be_taken_later(nova):
    receipt = nova.write(SLIPS)
    assert "no guess 4" in words_of(answer(nova, receipt, "CONFIRM 1, 4"))
    answer(nova, receipt, "CONFIRM 2")
    answer(nova, receipt, "CONFIRM")
    assert nova.orders() == [NUKES, DAMPER, VETERANS]


def test_an_unanswered_guess_holds_an_early_turn_is_in_the_reminder_and_heads_the_report(world):
    world.start("--early 0s --bot Gurati", players={"Lortran": LORTRAN})
    world.write(f"{BUILD}\nNUKES SIHP")
    assert f"guess 1: {NUKES}" in words_of(world.write(f"ADD\n{DAMPER}"))
    assert f"guess 1: {NUKES}" in words_of(world.wait(hours=40).one(LORTRAN, "reminder"))
    assert world.show()["turn"] == 1
    assert "NUKES SIHP" in words_of(world.to_deadline().one(LORTRAN, "report"))[:400]


def test_the_reminder_and_the_receipt_add_a_guess_once_between_them(nova):
    receipt = nova.write(f"{BUILD}\nNUKES SIHP")
    answer(nova, nova.wait(hours=40).one(LORTRAN, "reminder"), "CONFIRM")
    answer(nova, receipt, "CONFIRM")
    assert nova.orders() == [BUILD, NUKES]


def test_a_new_sheet_drops_the_guesses_at_the_old_one(nova):
    nova.write(SLIPS)
    nova.write(BUILD)
    assert nova.seat()["guesses"] == 0


def test_a_mail_with_no_credential_gets_its_guesses_with_its_one_confirm(nova):
    answer(nova, nova.exchange(fresh(LORTRAN, f"{BUILD}\nNUKES SIHP")).one(LORTRAN), "CONFIRM")
    assert nova.orders() == [BUILD, NUKES]


@pytest.mark.parametrize(
    "above",
    [
        "If Gurati attacks:\n",
        "Wenn Gurati angreift:\n",
        "Si Gurati nous attaque,\n",
        "如果Gurati进攻：\n",
        "Om Gurati anfaller\n  ",
    ],
)
def test_orders_under_a_condition_in_any_language_are_guesses(nova, above):
    receipt = check(nova, f"{BUILD}\n{above}{DISBAND}\n\n{NUKES}")
    assert (receipt["orders"], [error["fix"] for error in receipt["errors"]]) == ([BUILD, NUKES], [DISBAND])


@pytest.mark.parametrize(
    "above", ["Meine Befehle:", "At Lortran:", "Lortran:", "Hi Gurati,", "Greetings from mighty Lortran,"]
)
def test_a_heading_or_a_greeting_holds_nothing(nova, above):
    assert check(nova, f"{above}\n{DISBAND}")["orders"] == [DISBAND]


@pytest.mark.parametrize("below", [":+1:", "+1", "and one more"])
def test_what_is_only_inferred_from_the_line_above_is_a_guess(nova, below):
    receipt = check(nova, f"{BUILD}\n{below}")
    assert (receipt["orders"], [(error["line"], error["fix"]) for error in receipt["errors"]]) == (
        [BUILD],
        [(2, BUILD)],
    )


def test_an_old_sheet_under_a_header_with_direction_marks_is_not_filed_again(nova):
    date = "\u200e".join(["среда", ", ", "3", " ", "марта", " ", "2027", " г. ", "15", ":", "05"])
    head = f"<b>От:</b>&nbsp;Анна<br><b>Отправлено:</b>&nbsp;{date}<br><b>Кому:</b>&nbsp;pbem"
    markup = f'<div>{BUILD}</div><div style="border-top: 1px solid #e5e5e5"><div>{head}</div></div><div>{DAMPER}</div>'
    nova.exchange(rich(envelope(nova.latest()), markup, ""))
    assert nova.orders() == [BUILD]


def test_a_sign_on_typed_into_a_pasted_report_works(nova):
    sign_on = f"SIGNON nova Lortran {password_in(nova.latest(kind='welcome'))}"
    nova.exchange(
        fresh("work@example.net", text_of(nova.latest()).replace("; BUILD", f"{sign_on}\n{DAMPER}\n; BUILD", 1))
    )
    assert nova.orders() == [DAMPER]


def test_short_press_in_another_script_arrives_as_written_and_a_nul_does_no_harm(nova):
    sent = nova.exchange(reply(nova.latest(), f"{BUILD}\nPRESS TO Gurati\nДа\0\nENDPRESS"))
    assert (nova.orders(), "| Да\n" in text_of(sent.one(GURATI))) == ([BUILD], True)


def test_our_own_receipt_pasted_back_after_it_was_pruned_does_nothing(nova):
    receipt = nova.write(f"{BUILD}\n{SLIPS}\nHELP\nRULES battle")
    nova.cli("turn run nova --yes")
    nova.cli("game pause nova")
    nova.wait(days=100)
    bare = "\n".join(line for line in text_of(receipt).splitlines() if "pbem:" not in line)
    nova.exchange(reply(nova.latest(), bare))
    assert not nova.seat()["orders_in"]


def test_a_few_words_of_the_order_form_are_the_players_own(nova):
    form = next(line for line in text_of(nova.latest()).split("\n") if line.startswith("; MOVE "))
    order = form.removeprefix("; ")
    receipt = nova.write(f"{BUILD}\n{order.removeprefix('MOVE ').lower()}\n{NUKES}")
    assert f"guess 1: {order}" in words_of(receipt)


def test_a_guess_outlasts_an_added_order_and_never_goes_unnamed(nova):
    receipt = answer(nova, nova.write(f"{BUILD}\n{SLIPS}"), "also Mara governs")
    assert "3 earlier lines not filed" in receipt["Subject"]
    receipt = answer(nova, receipt, "ADD\nBUILD 2 Psychic Veterans AT Lortran")
    assert "dropped: BUILD 1 Psyhcic" in words_of(receipt) and nova.seat()["guesses"] == 2
    assert "dropped: NUKES SIHP" in words_of(answer(nova, receipt, "confirm 1"))


@pytest.mark.parametrize(
    ("typed", "takes"),
    [("yes all correct, thank you!", True), ("si, confirm all", True), ("yes the first", False), ("ok", False)],
)
def test_a_plain_yes_takes_the_guesses(nova, typed, takes):
    answer(nova, nova.write(f"{BUILD}\nNUKES SIHP"), typed)
    assert nova.orders() == [BUILD, NUKES][: 1 + takes]


@pytest.mark.parametrize("below", ["no wait, forget it, he stays", "not this turn, next one", "never mind"])
def test_an_order_that_the_next_line_takes_back_is_not_filed(nova, below):
    assert check(nova, f"{DISBAND}\n{below}")["orders"] == []


def test_also_adds_to_the_sheet_when_its_order_runs_on(nova):
    nova.write(NUKES)
    nova.write("also build 1 house troops at Lortran\nand 1 damper field")
    assert nova.orders()[:2] == [NUKES, BUILD]


def test_a_truce_in_other_words_has_its_turns(nova):
    found = check(nova, "truce with Kadesh 2 turns\nI offer peace to Gurati for three turns ok?")
    assert found["orders"] == ["OFFER TRUCE TO Kadesh FOR 2 TURNS"]
    assert [error["fix"] for error in found["errors"]] == ["OFFER TRUCE TO Gurati FOR 3 TURNS"]


def test_a_number_goes_to_a_misspelt_name_and_a_bare_truce_is_an_offer(nova):
    build, truce = check(nova, "bild 2 hose trops lortran\ntruce with kadesh pls")["errors"]
    assert build["fix"] == "BUILD 2 House Troops AT Lortran"
    assert "OFFER TRUCE TO Kadesh FOR 3 TURNS" in truce["message"] and "END" not in str(truce["fix"])
