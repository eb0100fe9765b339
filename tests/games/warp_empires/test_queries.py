import pytest

from engine.lines import read_line
from engine.ruleset import RuleError
from games.warp_empires import DARK_SUN
from pbem.reports.preview import answer_text, ask
from pbem.reports.templates import built_in_templates
from tests.games.warp_empires.table import Table


@pytest.mark.parametrize(
    "form", [form for form in DARK_SUN.queries.reference if form.example != "ADVICE"], ids=lambda form: form.example
)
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


def test_route_gives_the_fewest_moves_at_the_stacks_own_pace():
    table = Table({"York": "Kalak: Soldiers", "Paris": "Kalak: Druid"})
    assert ask(DARK_SUN, table.view("Kalak"), "ROUTE York TO Oslo").moves == (
        "MOVE ALL FROM York TO Jutland",
        "MOVE ALL FROM Jutland TO Oslo",
    )
    assert "; MOVE ALL FROM Paris TO Oslo" in answer_text(DARK_SUN, table.view("Kalak"), "ROUTE Paris TO Oslo")


def test_a_huge_battle_is_sampled_and_not_refused():
    query = "ODDS 900 Druid WITH Fire Storm VS 500 Soldiers, 358 Gladiators"
    odds = ask(DARK_SUN, None, query)
    assert 10 <= odds.trials < 2000
    assert odds.attacker == pytest.approx(358 / 858, abs=0.1)
    assert f"of {odds.trials} trials on sample dice" in answer_text(DARK_SUN, None, query)
    assert ask(DARK_SUN, None, "ODDS 999 Druid, 999 Druid WITH Fire Storm VS 999 Soldiers").trials == 1


def odds_at(table, sheet, place="Paris"):
    view = table.view("Kalak")
    query = DARK_SUN.queries.read(view, read_line(f"ODDS AT {place}")).action
    assert query.uses_sheet
    return DARK_SUN.ask_with_sheet(view, query, table.parse("Kalak", sheet).orders)


def test_odds_at_a_place_give_a_range_for_the_sheet_against_hidden_units():
    stacks = {"Kent": "Kalak: 3 Gladiators", "Paris": "Hamanu: 3 Soldiers"}
    table = Table(stacks, {"Kalak": "March, Bold Ploy", "Hamanu": "7 March"})
    odds = odds_at(table, "MOVE ALL FROM Kent TO Paris\nUSE BATTLE CARDS NEVER")
    assert (odds.force, odds.size) == (21, 3)
    assert odds.least < 14 < 18 < odds.most
    assert 0 < odds.low < odds.high < odds_at(table, "MOVE ALL FROM Kent TO Paris").high
    assert "You win" in built_in_templates().part(DARK_SUN, "answer.j2", answer=odds)
    with pytest.raises(RuleError, match="brings no unit to Paris"):
        odds_at(table, "")
    with pytest.raises(RuleError, match="No enemy stands at Lyon"):
        odds_at(table, "", "Lyon")


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("ROUTE York TO Silt", "impassable"),
        ("ODDS Druid WITH Famine VS Druid", "not a battle card"),
        ("ODDS Druid WITH 8 Bold Ploy VS Druid", "7 cards at most"),
    ],
)
def test_an_impossible_query_is_explained(query, cause):
    with pytest.raises(RuleError, match=cause):
        ask(DARK_SUN, None, query)
