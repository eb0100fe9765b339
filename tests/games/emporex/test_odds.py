from collections import Counter

import msgspec
import pytest

from engine.dice import Dice, seed_from
from engine.lines import read_line
from engine.ruleset import RuleError
from games.emporex import RULESET
from games.emporex.combat import Combat
from games.emporex.turn import Turn
from pbem.reports.preview import answer_text, ask
from tests.games.emporex.sector import Sector, force_of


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


def test_a_battle_with_too_many_ways_to_go_is_refused_rather_than_guessed():
    side = "Technomessiah, 9 Prisoners, 9 Transhumans, 9 Miners, 9 Clones, 9 Suicide Squads"
    with pytest.raises(RuleError, match="Scale both sides down"):
        odds(f"{side} VS {side}")


@pytest.mark.parametrize(
    ("question", "remedy"),
    [
        ("51 Clones VS 1 Clone", "up to 50"),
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
