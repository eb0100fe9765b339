"""The guess at a line that is not filed."""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.grammar import Form, Grammar
from engine.lines import read_lines, stored_lines
from engine.slots import Number
from tools import phrasings

POSITIONS = {"Lortran": ("emporex", "nova"), "Kalak": ("dark-sun", "heath"), "Hawkwood": ("emperor-wars", "gorse", "3")}
TUG = Grammar([Form("PULL <n>", dict, "Spend that much strength.", "PULL 3")], {"n": Number(0, 10)})


@cache
def game(seat):
    return phrasings.position(*POSITIONS[seat])


def guess(seat, typed):
    """None for chat, and "" for an error with no guess."""
    parsed = game(seat).parse(seat, typed)
    assert not parsed.orders
    return " + ".join(parsed.problems[0].fix.splitlines()) if parsed.problems else None


@pytest.mark.parametrize(
    ("seat", "typed", "meant"),
    [
        ("Lortran", "Fire nukes at any ships that come", "NUKES SHIP"),
        ("Lortran", "Baue 2 House Troops auf Lortran", "BUILD 2 House Troops AT Lortran"),
        ("Lortran", "2 house troupes to mox pls", "MOVE 2 House Troops FROM Lortran TO Mox"),
        ("Lortran", "Gurati might attack, so I'd better buy a damper at home", "BUILD 1 Damper Field AT Lortran"),
        ("Lortran", "Would you be so kind as to have Mara govern?", "NOBLE Mara GOVERN"),
        ("Lortran", "Corvin dip Mox & house troops die first", "NOBLE Corvin DIPLOMACY Mox + LOSSES House Troops"),
        ("Lortran", "a three turn ceasefire with gurati", "OFFER TRUCE TO Gurati FOR 3 TURNS"),
        (
            "Lortran",
            "one unit of House Troops for Mox, transfer them",
            "MOVE 1 House Troops FROM Lortran TO Mox",
        ),
        ("Lortran", "Zwei Troopers von Lortran nach Mox", "MOVE 2 House Troops FROM Lortran TO Mox"),
        ("Lortran", "Eden's a dead end, so have Mara try diplomacy on Mox", "NOBLE Mara DIPLOMACY Mox"),
        ("Lortran", "nukes fire on ships, but only kadesh ones", "NUKES SHIP AGAINST Kadesh"),
        ("Lortran", "Put up a damper at Lortran, it might scare them off", "BUILD 1 Damper Field AT Lortran"),
        ("Lortran", "Propose a four-turn ceasefire to Gurati.", "OFFER TRUCE TO Gurati FOR 4 TURNS"),
        ("Lortran", "I should be obliged if Mara would govern", "NOBLE Mara GOVERN"),
        ("Kalak", "Lancers de York a Paris pasando por Kent", "MOVE 1 Kank Lancers FROM York VIA Kent TO Paris"),
        ("Hawkwood", "Imperial Eye goes to Hazat, or Decados failing that", "APPOINT Hazat, Decados TO Imperial Eye"),
        ("Lortran", "Could two house troops pop over to Mox, dear?", "MOVE 2 House Troops FROM Lortran TO Mox"),
        ("Lortran", "have mara do planning so we go sooner next turn", "NOBLE Mara PLAN EARLIER"),
        ("Lortran", "okay buy three no make that two house troops", "BUILD 2 House Troops AT Lortran"),
        ("Kalak", "SK + lancers York-Kent-Paris", "MOVE 1 Sorcerer King, 1 Kank Lancers FROM York VIA Kent TO Paris"),
        ("Kalak", "I don't need Spies any more, toss it", "DISCARD 1 Spies"),
        ("Hawkwood", "Should I be elected, Hazat gets the Imperial Eye", "APPOINT Hazat TO Imperial Eye"),
        ("Hawkwood", "I'll gladly take Hazat's 5 FB", "ACCEPT 5 FB FROM Hazat"),
    ],
)
def test_the_likeliest_order_is_offered(seat, typed, meant):
    assert guess(seat, typed) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "MOVE 2 House Troops FROM Lortran",
        "BUILD 1 House Troops AT Beacon",
        "BUILD 1 House Troops AT Moxx",
        "GIVE 5 TO Gurati",
        "load 2 house troops at Lortran",
        "Cancel the move to Eden",
        "maybe 2 house troops to Mox",
    ],
)
def test_an_error_offers_no_other_order_than_was_asked_for(typed):
    assert guess("Lortran", typed) == ""


def test_no_refusal_is_of_a_name_that_was_never_meant():
    parsed = game("Hawkwood").parse("Hawkwood", "House Hawkwood casts its scepters for the noble House Hazat.")
    assert ["Steal" in problem.message for problem in parsed.problems] == [False]


@pytest.mark.parametrize(
    "typed",
    [
        "Ataco Vera Cruz.",
        "were raiding kish",
        "Ehdotan Hazat 4 vuoroa",
        "no to Hazat's truce",
        "If I lose a planet take it back",
        "The lion falls upon Kish!",
    ],
)
def test_what_only_looks_like_a_signature_the_past_or_a_greeting_is_not_chat(typed):
    assert guess("Hawkwood", typed) is not None


@pytest.mark.parametrize(
    "typed",
    [
        "Did my troops get to Mox",
        "Last turn I sent 2 House Troops to Mox",
        "Kadesh said he will move 3 House Troops to Eden",
        "Bring it on, Gurati!",
        "Peace and love, everyone",
        "Nukes are scary",
        "Could Gurati reach Mox with his jumpships?",
        "Capital Markets, Example Ltd",
        "Viele Grüße aus Bremen",
    ],
)
def test_a_question_the_past_hearsay_and_small_talk_are_chat(typed):
    assert guess("Lortran", typed) is None


@pytest.mark.parametrize(
    ("typed", "fixes"),
    [
        ("put 4 on the rope, lads", ["PULL 4"]),
        ("spend 4 strength", ["PULL 4"]),
        ("Blue is tiring, so seven", ["PULL 7"]),
        ("I pulled 3 last turn", []),
        ("see you at 5", []),
        ("Tel 555 1234", []),
    ],
)
def test_a_grammar_of_one_form_guesses_with_no_code_of_its_own(typed, fixes):
    assert [problem.fix for problem in TUG.parse(None, read_lines(typed)).problems] == fixes


def test_a_stored_line_is_not_guessed_at():
    assert TUG.parse(None, stored_lines(["put 4 on the rope"])).problems == []


@given(st.data(), st.sampled_from(sorted(POSITIONS)))
def test_any_words_give_only_guesses_that_would_be_filed(data, seat):
    grammar, view = game(seat).ruleset.grammar, game(seat).view(seat)
    names = [name for some in grammar.reader(view).vocabulary for name in some.names]
    glue = "and , to from with 2 at then ; if not so it - the ? . or 's : all but ~ ( should your".split()  # noqa: SIM905
    words = data.draw(st.lists(st.one_of(*map(st.sampled_from, (names, glue, grammar.verbs))), max_size=12))
    for problem in game(seat).parse(seat, " ".join(words)).problems:
        assert all(grammar.read_back(view, line) for line in read_lines(problem.fix) if line.text)


@pytest.mark.slow
def test_most_of_the_lines_that_it_was_developed_on_are_guessed_right():
    found = Counter(phrasings.verdict(row)[:2] for row in phrasings.rows(Path(__file__).with_name("guesses.tsv")))
    total = Counter(kind for kind, _ in found.elements())
    assert not any(outcome in ("misread", "nagged", "not strict") for _, outcome in found)
    assert found["orders", "filed"] + found["orders", "offered"] >= 0.85 * total["orders"]
    assert found["orders", "ignored"] <= 0.025 * total["orders"]
    assert found["traps", "offered"] <= total["traps"] / 3
