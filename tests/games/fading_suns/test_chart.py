from fractions import Fraction

import msgspec
import pytest

from engine.ruleset import RuleError
from games.fading_suns import RULESET
from games.fading_suns.chart import damage_points, read_roll
from games.fading_suns.tables import TABLES
from pbem.reports.preview import answer_text, ask
from tests.games.fading_suns.examples import EXAMPLES
from tests.games.fading_suns.table import Table, soiree

LABELS = [
    "Barely satisfactory",
    "Mediocre",
    "Pretty good",
    "Good job",
    "Excellent",
    "Brilliant",
    "Virtuoso performance",
]


def by_formula(roll, goal):
    """The chart as arithmetic, apart from the table that the game reads."""
    if roll == 20:
        return False, True, 0, 0, "Critical failure"
    if roll == 19 or (roll > goal and roll != 1):
        return False, False, 0, 0, "Failure"
    critical = roll == goal or (roll == 18 and goal > 18)
    return True, critical, max(1, roll // 3) << critical, roll // 3 << critical, LABELS[roll // 3]


def facts(result):
    return result.success, result.critical, result.victory_points, result.bonus_dice, result.accomplishment


def test_every_pairing_of_goal_and_roll_follows_the_chart():
    table = Table()
    for goal in range(-10, 41):
        for roll in range(1, 21):
            expected = by_formula(roll, goal)
            assert facts(table.roll("Narrator", f"/roll against 10 {goal - 10:+}", roll).result) == expected
            assert facts(ask(RULESET, None, f"READ {roll} AGAINST {goal}")) == expected


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_worked_example(example):
    table = Table(example.seats)
    for seat, text in example.mails[:-1]:
        table.post(seat, text)
    table.post(*example.mails[-1], **example.dice)
    for seat in (*example.seats, None):
        for words in example.shown:
            assert words in table.text(seat)


@pytest.mark.parametrize(
    ("goal", "successes", "points", "dice"),
    [
        (-4, 1, 0.05, 0),
        (0, 1, 0.05, 0),
        (1, 1, 0.10, 0),
        (2, 2, 0.15, 0),
        (9, 9, 0.85, 0.75),
        (13, 13, 1.60, 1.50),
        (18, 18, 2.95, 2.85),
        (25, 18, 2.95, 2.85),
    ],
)
def test_odds(goal, successes, points, dice):
    odds = msgspec.to_builtins(ask(RULESET, None, f"ODDS {goal}"))
    assert (odds["success"], odds["mean_victory_points"], odds["mean_bonus_dice"]) == (successes / 20, points, dice)


def test_felix_averages_247_80ths_of_a_damage_point():
    per_die = Fraction(damage_points(range(1, 21), 13), 20)
    hits = [result for roll in range(1, 21) if (result := read_roll(roll, 13, TABLES)).success]
    assert sum(per_die * (5 + hit.bonus_dice) for hit in hits) / 20 == Fraction(247, 80)


@pytest.mark.parametrize(
    ("query", "words"),
    [
        ("odds 13", "succeeds 65% of the time"),
        ("read 9 against 9", "Critical success: 6 victory points, doubled from 3 (Good job)"),
        ("read 1 against -3", "Automatic success: 1 victory point"),
        ("read 19 against 25", "Automatic failure"),
        ("read 20 against 25", "Critical failure"),
    ],
)
def test_answers_in_words(query, words):
    assert words in " ".join(answer_text(RULESET, None, query).split())


def test_the_sheets_query_shows_what_the_asker_may_read():
    table = soiree()
    assert "Dexterity 7" in answer_text(RULESET, table.view("Narrator"), "sheet Estaban")
    players = answer_text(RULESET, table.view("Gorgool"), "sheets")
    assert "Melee 7" in players
    assert "Dexterity 7" not in players
    with pytest.raises(RuleError, match="Did you mean Gorgool"):
        ask(RULESET, table.view("Felix"), "sheet Gorgol")
    with pytest.raises(RuleError, match="belong to a campaign"):
        ask(RULESET, None, "sheets")
