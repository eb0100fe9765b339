"""Typed TOML, as house rules, modules, scenarios and a game's own tables are all read."""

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


class Card(Table, frozen=True):
    name: str
    force: int


class Tables(Table, frozen=True):
    units: dict[str, Unit] = field(default_factory=dict)
    cards: tuple[Card, ...] = ()


STANDARD = Tables({"Guards": Unit(1), "Miners": Unit(2)}, (Card("Ace", 1), Card("Knave", 2)))


def test_letter_case_hyphens_and_quotes_round_a_number_do_not_matter():
    text = '[UNITS]\n"Old  Guard" = { Cost = "3", pace = "Very-Slow", is-hero = true }'
    assert typed(read_toml(text), Tables) == Tables({"Old Guard": Unit(3, "very slow", True)})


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
        (f"\ncost = {'9' * 5000}", "line 2 has a number of 5000 digits"),
        ("cost = 1\ncost = 2\n", "line 2.*may be given only once"),
        ("cost = Trueman", "line 1.*write each line as"),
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


def test_a_rulesets_own_kind_of_file_need_not_be_toml():
    assert check_new_file("Mox, Eden\nMox, Marx") is None
