from collections import Counter
from pathlib import Path

import pytest

from engine.playtest import Playtest
from engine.ruleset import RuleError, Wait
from engine.toml_files import as_toml
from games.emperor_wars import RULESET
from games.emperor_wars.scenario_file import StandingSetup
from games.emperor_wars.state import Standing
from pbem.reports.preview import preview
from tests.games.emperor_wars.table import Table
from tests.games.emperor_wars.wild import rounds

EXAMPLE = (Path(__file__).parents[3] / "examples/emperor-wars-scenario.toml").read_text()


def start(text, **options):
    return Playtest(RULESET, options={"scenario": text, **options})


def test_the_example_is_set_up_and_the_rest_is_dealt():
    game = start(EXAMPLE)
    realm = game.state.realm
    assert (game.waiting.label, game.turn, realm.regent, realm.terms) == ("Campaign 6", 10, "Hazat", 2)
    assert (realm.planets["Aragon"].cities, realm.planets["Stigmata"].holder) == (3, "LiHalan")
    assert [len(realm.planets_of(holder)) for holder in (*realm.houses, "Rebels")] == [5, 5, 6, 6, 5, 1]
    assert [len(game.view(seat).hand) for seat in game.seats] == [2, 1, 1, 1, 1]
    assert game.view("Hawkwood").hand == ("Excommunication", "Treachery")
    assert list(game.turns())
    assert game.refused == []


def test_the_first_report_shows_the_position_and_no_rivals_cards():
    report = " ".join(preview(start(EXAMPLE), "Hazat").text.split())
    assert "The game opens at Campaign 6" in report
    assert "Hazat is Regent, in term 2" in report
    assert "Excommunication" not in report
    assert "What happened" not in report


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_printing_a_game_and_starting_from_the_file_gives_the_same_position(seed):
    for game, _ in rounds(seed):
        if isinstance(game.waiting, Wait) and game.turn % 3 == 0:
            text = as_toml(RULESET.scenario(game.state))
            again = start(text)
            assert (again.state.realm, again.state.secrets) == (game.state.realm, game.state.secrets)
            assert (again.turn, RULESET.scenario(again.state)) == (game.turn, RULESET.scenario(game.state))
            assert RULESET.edited(Playtest(RULESET).state, text).realm == game.state.realm


def test_an_office_is_given_by_changing_one_word_of_a_printed_position():
    text = as_toml(RULESET.scenario(Table().state)).replace('regent = "nobody"', 'regent = "Hazat"')
    realm = start(text.replace('{minister = "nobody", fleets = 2}\n\n', '{minister = "Decados"}\n')).state.realm
    assert (realm.regent, realm.terms, realm.planets["Stigmata"].holder) == ("Hazat", 1, "Decados")


def test_a_scenario_can_set_every_standing_order():
    assert StandingSetup.__struct_fields__ == Standing.__struct_fields__


def test_an_edit_changes_what_it_names_and_nothing_else():
    table, expected = Table(Decados=["Peace"]), Table(Hazat=["Peace"])
    text = 'planets.frost.owner = "li halan"\n[houses.HAZAT]\nScepters = "7"\ncards = ["peace"]'
    expected["Hazat"].scepters, expected.realm.extra_scepters = 7, 2
    expected.realm.put_planet("Frost", "LiHalan")
    expected.state.planet_deck.pile.remove("Frost")
    assert RULESET.edited(table.state, text) == expected.state


def test_an_edit_can_put_a_house_out():
    realm = RULESET.edited(Table().state, "houses.Hazat.eliminated = true").realm
    assert (realm.planets["Delphi"].holder, realm.retired_scepters, len(realm.living)) == ("Rebels", 5, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("turns = 3", "did you mean turn"),
        ("turn = 30", "from 1 to the turn limit"),
        ("houses.Hazzat.fleets = 3", "did you mean Hazat"),
        ("houses.Hazat.fleets = -3", "houses.Hazat.fleets is wrong"),
        ("houses.Hazat.nobles = 0", "needs a noble"),
        ("houses.Hazat = 3", "houses.Hazat is wrong: expected keys in braces"),
        ('houses.Hazat.cards = "Heresey"', "did you mean Heresy"),
        ('houses.Hazat.cards = "Peace"\nhouses.Decados.cards = "Peace"', "in two places"),
        ("planets.Cadiz.cities = 9", "from 0 to 3 cities"),
        ("planets.Cadiz.owner = 3", "in quotes"),
        ('planets.Stigmata.owner = "Rebels"', "Minister of the Stigmata Fleet"),
        ('regent = "Hazat"\nministries."Imperial Eye".minister = "Hazat"', "two offices"),
        ('regent = "Hazat"\nrogue_since = 3', "later than turn 1"),
        ("terms = 2", "for an elected Regent"),
    ],
)
def test_an_impossible_scenario_is_refused_with_the_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        RULESET.for_game(RULESET.options({"scenario": text}))


@pytest.mark.parametrize("seed", "abc")
def test_a_fair_deal_gives_every_house_one_planet_of_each_type(seed):
    realm = Playtest(RULESET, seed=seed, options={"deal": "fair"}).state.realm
    for name, house in realm.houses.items():
        assert list(Counter(realm.planets[held].type for held in realm.planets_of(name)).values()) == [1] * 5
        assert house.research == 20
    assert [(realm.houses[name].firebirds, realm.houses[name].nobles) for name in ("Hazat", "LiHalan")] == [
        (0, 5),
        (20, 6),
    ]


def test_the_classic_deal_of_a_seed_is_that_of_the_first_release():
    view = Playtest(RULESET, seed="crown").view("Hazat")
    assert view.realm.planets_of("Hazat") == ["Balarek", "Gwynneth", "Ravenna", "Rodan", "Stormhold"]
    assert (view.realm.planets_of("Rebels"), view.hand) == (["Istakihr"], ("Combat Drugs",))
