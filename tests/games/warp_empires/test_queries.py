import pytest

from engine.ruleset import RuleError
from games.warp_empires import DARK_SUN
from pbem.reports.preview import answer_text, ask


@pytest.mark.parametrize("form", DARK_SUN.queries.reference, ids=lambda form: form.example)
def test_every_example_is_answered_without_a_game(form):
    assert len(answer_text(DARK_SUN, None, form.example).split()) > 5


def test_odds_of_the_worked_example():
    odds = ask(DARK_SUN, None, "ODDS Commander, Giant, Soldiers, Slave VS Noble Troops, Warriors, Slave, Walls")
    assert (odds.attacker, odds.trials, [side.total for side in odds.example]) == (1, 1, [28, 18])


def test_odds_with_a_random_victim():
    odds = ask(DARK_SUN, None, "ODDS Druid WITH Fire Storm VS Soldiers, Gladiators")
    assert odds.attacker == pytest.approx(0.5, abs=0.03)


def test_odds_count_the_siege_bonus_at_a_settlement():
    assert ask(DARK_SUN, None, "ODDS Siege Tower VS Gladiators").attacker == 0
    assert ask(DARK_SUN, None, "ODDS Siege Tower VS Gladiators AT Paris").attacker == 1


def test_route_goes_round_perilous_terrain():
    assert ask(DARK_SUN, None, "ROUTE York TO Oslo").path == ("York", "Dogger", "Jutland", "Oslo")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("ROUTE York TO Silt", "impassable"),
        ("ODDS Druid WITH Famine VS Druid", "not a battle card"),
        ("ODDS 99 Druid, 99 Druid VS Druid", "at most"),
    ],
)
def test_an_impossible_query_is_explained(query, cause):
    with pytest.raises(RuleError, match=cause):
        ask(DARK_SUN, None, query)
