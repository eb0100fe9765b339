"""Typed TOML, as house rules, modules, scenarios and a game's own tables are all read."""

import pickle
from typing import Annotated, Literal

import pytest
from msgspec import Meta, field

from engine.house_rules import lay_over
from engine.ruleset import RuleError
from engine.tables import Table, typed
from engine.toml_files import check_new_file, read_toml


class Unit(Table, frozen=True):
    cost: Annotated[int, Meta(ge=0, le=9)]
    pace: Literal["fast", "very slow"] | None = None
    is_hero: bool = False
    prices: dict[str, int] = field(default_factory=dict)
    escorts: int | Literal["most"] = 0
    glyph: Annotated[str, Meta(pattern=r"^.\Z", description="one sign")] = "."
    faces: tuple[int, ...] = ()


class Card(Table, frozen=True):
    name: str
    force: int


class Tables(Table, frozen=True):
    units: dict[str, Unit] = field(default_factory=dict)
    cards: tuple[Card, ...] = ()
    turns: int = 30


STANDARD = Tables({"Guards": Unit(1), "Miners": Unit(2)}, (Card("Ace", 1), Card("Knave", 2)))


def test_letter_case_hyphens_and_quotes_round_a_number_do_not_matter():
    text = '[UNITS]\n"Old  Guard" = { Cost = "3", pace = "Very-Slow", is-hero = true }'
    assert typed(read_toml(text), Tables) == Tables({"Old Guard": Unit(3, "very slow", True)})


def test_a_choice_may_be_a_number_in_quotes_a_switch_a_word_and_a_row_new_in_any_case():
    text = 'units.Minors = { New = true, cost = 1, escorts = "2", is_hero = "Yes" }'
    assert lay_over(STANDARD, text).units["Minors"] == Unit(1, is_hero=True, escorts=2)


@pytest.mark.parametrize(
    ("text", "refusal"),
    [
        (
            "[units]\nGuards = { cost = 2.5 }\nMiners = { cost = 4 }",
            "units.Guards.cost is wrong: expected a whole number, got a number with a point.",
        ),
        (
            "[units]\nGuards = { cost = 4 }\nMiners = { cost = 10 }",
            "units.Miners.cost is wrong: expected a whole number of at most 9.",
        ),
        (
            "[units.Miners.prices]\nMox = 1\nEden = true",
            "units.Miners.prices.Eden is wrong: expected a whole number, got true or false.",
        ),
        (
            "[cards]\nAce = { force = 3 }\nKnave = { force = [] }",
            "cards.Knave.force is wrong: expected a whole number, got a list in square brackets.",
        ),
        ('units.Guards.escorts = "all"', "units.Guards.escorts is wrong: write a number, or most."),
        ('units.Guards.glyph = "~~"', "units.Guards.glyph is wrong: write one sign."),
        ("cards.Ace = 3", 'cards.Ace is wrong: give "remove", or in braces some of its keys: force.'),
        (
            "units.Guards.faces = [1, 2.5]",
            "units.Guards.faces[item 2] is wrong: expected a whole number, got a number with a point.",
        ),
        (
            "[units.Guards]\ncost = 2\nturns = 9",
            '"turns" stands under units.Guards, but belongs at the top, above every heading; move its line there.',
        ),
        (
            f"units.Guards.pace = '{'9' * 5000}'",
            f'There is no choice "{"9" * 40}..." under units.Guards.pace; choose from fast, very slow.',
        ),
        ('units.Guards.pace = "fats"', 'There is no choice "fats" under units.Guards.pace; did you mean fast?'),
        (
            f"cards.Ace.force = 0x{'f' * 5000}",
            "cards.Ace.force is wrong: the number has thousands of digits; write a smaller one.",
        ),
    ],
    ids=lambda text: text[:30],
)
def test_a_refusal_names_the_bad_row_alone(text, refusal):
    with pytest.raises(RuleError) as caught:
        lay_over(STANDARD, text)
    assert str(caught.value) == refusal


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[units]\nGuards = { is_hero = True }", "line 2 has True; write true or false, in small letters"),
        ("```toml\n[units]\n```", "line 1 is a code fence; take out both lines of ```"),
        ("[units]\n```", "line 2 is a code fence"),
        ("Here they are:\n```\n[units]\n```", "line 2 is a code fence"),
        ("about = '''\n```\n'''\nopen = No", "line 4 has No"),
        ("owner = No Man", "line 1 has words with no quotes"),
        ("Mox = {\ncost = 3 }", "line 1 leaves a brace open"),
        ("cost = 3 // cheap", "start it with #"),
        ("cost = 1,000", "as in 5 or 1000"),
        ("Mox = { cost = 1,000 }", "as in 5 or 1000"),
        ("cost = 05", "as in 5 or 1000"),
        ('sells = ["a" "b"]', "lacks a comma"),
        ('folder = "C:\\Users"', "has a backslash"),
        (f"\ncost = {'9' * 5000}", "line 2 has a number of 5000 digits"),
        ("cost = 1\ncost = 2\n", "line 2.*may be given only once"),
        ("cost: 3", "line 1.*write each line as"),
    ],
    ids=lambda text: text[:30],
)
def test_what_is_not_toml_is_refused_with_its_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        read_toml(text)


def test_a_key_given_twice_is_refused_in_a_new_file_and_a_stored_game_keeps_the_later():
    text = "[units]\nMiners = { cost = 3 }\nminers = { cost = 4 }"
    with pytest.raises(RuleError, match=r'^units.miners is wrong: it is given twice, as "Miners" and as "miners"'):
        check_new_file(text)
    assert lay_over(STANDARD, text).units["Miners"].cost == 4


def test_the_refusal_of_an_unknown_key_can_come_back_from_a_worker():
    with pytest.raises(RuleError) as caught:
        lay_over(STANDARD, "units.Guards.cots = 2")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_a_rulesets_own_kind_of_file_need_not_be_toml():
    assert check_new_file("Mox, Eden\nMox, Marx") is None
