from collections import Counter

import msgspec
import pytest

from engine.dice import Dice, seed_from
from engine.lines import read_line
from engine.ruleset import RuleError
from games.emporex import RULESET
from games.emporex.combat import Combat
from games.emporex.odds import chances
from games.emporex.odds.sampling import sampled
from games.emporex.tables import TABLES
from games.emporex.turn import Turn
from pbem.reports.preview import answer_text, ask
from tests.games.emporex.sector import Sector, force_of
from tests.games.emporex.test_reports import part


def odds(question, view=None):
    answer = msgspec.to_builtins(ask(RULESET, view, f"ODDS {question}"))
    return answer["attacker"], answer["defender"], answer["neither"]


@pytest.mark.parametrize(
    ("question", "exact"),
    [
        ("1 House Troop VS 1 House Troop", (25 / 91, 55 / 91, 11 / 91)),
        ("2 House Troops VS 1 House Troops", (41285 / 61061, 0.26244, 0.06143)),
        ("1 Clone VS 1 Clone", (5 / 11, 5 / 11, 1 / 11)),
        ("1 Cyborg VS 1 House Troops", (36 / 61, 25 / 61, 0)),
        ("1 House Troops, Noble VS 1 House Troops AT Fah", (36 / 61, 25 / 61, 0)),
        ("1 House Troops, Noble VS 1 House Troops", (686916 / 990241, 0.30631, 0)),
        ("1 House Troops, Noble WITH Sisteria VS 1 House Troops", (0.74289, 0.25711, 0)),
        ("1 Suicide Squad VS 1 House Troops", (25 / 61, 625 / 2196, 11 / 36)),
        ("1 Robot VS 1 Berserkers AT Fulgurium", (0, 1, 0)),
    ],
)
def test_acceptance_values(question, exact):
    assert odds(question) == pytest.approx(exact, abs=2e-5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("1 House Troops", "1 House Troops"),
        ("1 House Troops, Mara", "1 House Troops"),
        ("1 Nitrix Suicide Squads", "1 House Troops"),
        ("2 Psychic Natives, 1 Miners, Mara", "2 Psychic Veterans, 1 Subterranean Mutants"),
        ("2 Prisoner Soldiers, 1 Transhuman Supersoldiers", "1 Technomessiah, 1 Nitrix Suicide Squads"),
        ("2 Rebel Freedom Fighters, 1 upgraded Miners", "1 Imperial Conscripts, 2 Sentient Beasts, Vask"),
        ("3 Robot Death Machines", "1 Ancient Berserker"),
    ],
)
def test_real_battles_agree_with_the_reckoning(ours, theirs):
    state, results, battles = Sector().own("Gurati", "Mox").state, Counter(), 1200
    dice = Dice(seed_from(ours))
    for _ in range(battles):
        state.forces = {"Lortran": {"Mox": force_of(ours)}, "Gurati": {"Mox": force_of(theirs)}}
        results[Combat(Turn(state, [], dice), "Mox", state.forces_at("Mox")).fight().winner] += 1 / battles
    question = f"{ours} VS {theirs}".replace("Mara", "Noble").replace("Vask", "Noble")
    # Three standard errors.
    assert (results["Lortran"], results["Gurati"], results[None]) == pytest.approx(odds(question), abs=0.044)


def test_allies_count():
    assert odds("1 Conscripts WITH War Academy VS 1 Ice Barbarians") == odds("1 Ice Barbarians VS 1 Ice Barbarians")
    assert odds("1 Heretics VS 1 House Troops WITH Church of Mankind") == odds("1 Cyborg VS 1 House Troops")


def test_the_largest_even_battle_is_even():
    attacker, defender, neither = odds("50 Amazonians VS 50 Amazonians")
    assert attacker == pytest.approx(defender, abs=1e-4) and attacker + defender + neither == pytest.approx(1, abs=1e-4)


def test_a_question_in_a_game_allows_for_the_fah_awakening():
    sector = Sector()
    sector.state.awakening_until = 1
    assert odds("1 HT, Noble VS 1 HT", sector.view("Lortran")) == odds("1 HT, Noble VS 1 HT AT Fah")


TANGLE = "Technomessiah, 9 Prisoners, 9 Transhumans, 9 Miners, 9 Clones, 9 Suicide Squads"


@pytest.mark.slow
@pytest.mark.parametrize("side", [TANGLE, "51 Clones", "200 Templars, 9 Nobles", "99999 Amazonians"])
def test_a_battle_too_large_to_reckon_is_sampled_and_says_so(side):
    answer = ask(RULESET, None, f"ODDS {side} VS {side}")
    assert answer.attacker == pytest.approx(answer.defender, abs=3 / answer.samples**0.5)
    assert answer.attacker + answer.defender + answer.neither == pytest.approx(1, abs=1e-4)
    assert f"sampled: {answer.samples} battles" in " ".join(
        answer_text(RULESET, None, f"ODDS {side} VS {side}").split()
    )


@pytest.mark.parametrize(
    "question",
    [
        "9 House Troops, 2 Nobles WITH Sisteria VS 6 Veterans, 2 Templars, Noble",
        "5 Suicide Squads, 2 Rebels VS 3 Conscripts, 4 Beasts, 2 Mutants",
        "3 Prisoners, 2 Transhumans, 2 Miners VS Technomessiah, 2 Suicide Squads",
        "3 Robots VS Ancient Berserker",
        "2 Robots VS 2 Berserkers AT Fulgurium",
    ],
)
def test_sampling_agrees_with_the_reckoning(question):
    asked = ask(RULESET, None, f"ODDS {question}").question
    armies, place = (asked.attacker.armies, asked.defender.armies), asked.world or ""
    posts = asked.attacker.post(place, False, False, TABLES), asked.defender.post(place, True, False, TABLES)
    found, battles = sampled(armies, posts)
    assert found[:3] == pytest.approx(chances(armies, posts)[:3], abs=1.5 / battles**0.5)


def test_a_noble_may_be_named():
    assert odds("1 House Troops, Mara VS 1 House Troops, vask") == odds("1 HT, Noble VS 1 HT, Noble")


def odds_at(sector, place, sheet):
    (query,) = RULESET.queries.parse(sector.view("Lortran"), [read_line(f"ODDS AT {place}")]).orders
    return RULESET.ask_with_sheet(sector.view("Lortran"), query.action, sector.parse("Lortran", sheet).orders)


def raiders(guards):
    return Sector().put("Lortran", "Lortran", "2 Jumpship, 4 Amazonians").own("Gurati", "Mox", guards)


def test_odds_at_a_place_are_the_same_range_whatever_is_hidden_there():
    hidden = "2 Miners, 1 Jumpship", "3 Cyborg Commandos, Vask", "3 Jumpship"
    first, *others = (odds_at(raiders(guards), "Mox", "MOVE ALL FROM Lortran TO Mox") for guards in hidden)
    assert others == [first, first]
    assert first.least < odds("4 Amazonians VS 3 Cyborgs, Noble")[0] < first.likely.chance < first.most == 1


def test_odds_at_a_place_count_the_sheets_purchases_and_use_what_a_battle_showed():
    sector = raiders("3 Robot Death Machines, 1 Jumpship").put("Lortran", "Mox", "1 Miners").run(dice={"battle": [6]})
    found = odds_at(sector, "Mox", "BUILD 1 House Troops AT Lortran\nMOVE ALL FROM Lortran TO Mox")
    assert found.least == found.most == odds("4 Amazonians, 1 House Troops VS 3 Robots")[0]


@pytest.mark.parametrize(
    ("place", "sheet", "words"),
    [
        ("Mox", "", "no army of yours to fight at Mox, which has 1 unit of Gurati"),
        ("Eden", "", "No foreign unit is at Eden"),
        ("Eden", "MOVE ALL FROM Lortran TO Eden", "You would have 4 Amazonians there"),
    ],
)
def test_odds_at_a_place_with_no_battle_say_why(place, sheet, words):
    answer = odds_at(raiders("1 Miners"), place, sheet)
    assert words in part("answer.j2", answer=answer)


def test_a_route_has_the_fewest_jumps_and_goes_round_foreign_units():
    sector = Sector().put("Lortran", "Lortran", "1 Jumpship").put("Gurati", "Mox", "1 Miners")
    lines = ask(RULESET, sector.view("Lortran"), "route Lortran to Punah").lines
    assert len(lines) == 2 and "Mox" not in lines[0]
    assert sector.run(lines[0]).run(lines[1]).at("Lortran", "Punah") == {"Jumpship": 1}
    assert "; FOR TURN 4" in answer_text(RULESET, sector.view("Lortran"), "ROUTE Lortran TO Punah")


@pytest.mark.parametrize("query", ["ROUTE Mox TO Eden", "ODDS AT Mox"])
def test_a_question_about_the_map_needs_a_game(query):
    with pytest.raises(RuleError, match="a game's map"):
        ask(RULESET, None, query)


@pytest.mark.parametrize(
    ("question", "remedy"),
    [
        ("1 Clone, Marra VS 1 Clone", "Did you mean Mara"),
        ("Noble VS 1 Clone", "needs an army"),
        ("1 Clome VS 1 Clone", "Did you mean Clone Soldiers"),
        ("0 Clones VS 1 Clone", "from 1 to 99"),
        ("1 Jumpship VS 1 Clone", "no army"),
        ("1 Clone VS 1 Clone, 1 Ancient Berserker", "fights alone"),
    ],
)
def test_a_faulty_question_is_explained(question, remedy):
    assert remedy in RULESET.queries.read(None, read_line(f"ODDS {question}")).message


def test_the_answer_in_words():
    text = answer_text(RULESET, None, "ODDS 1 House Troops VS 1 House Troops")
    assert all(figure in text for figure in ("27.5%", "60.4%", "12.1%"))
