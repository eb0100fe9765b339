from itertools import islice
from pathlib import Path

import pytest
from msgspec.structs import replace

from engine.playtest import Playtest
from engine.ruleset import RuleError
from engine.toml_files import as_toml
from games.warp_empires import DARK_SUN
from pbem.reports.preview import preview
from tests.games.warp_empires.table import KING
from tests.games.warp_empires.test_modules import ISLES
from tests.games.warp_empires.test_whole_games import check_conservation

EXAMPLE = (Path(__file__).parents[3] / "examples/dark-sun-scenario.toml").read_text()


def start(text, seats=None, **options):
    return Playtest(DARK_SUN, seats, options={"scenario": text} | options)


def position(view):
    """Without the history of the last turn, and what is remembered."""
    stacks = {place: replace(stack, seen={}, seen_count=0) for place, stack in view.stacks.items()}
    return replace(view, trails=(), battles=(), stacks=stacks, blighted=tuple(sorted(view.blighted)))


def test_the_example_starts_at_its_turn_on_its_map_and_deals_the_rest():
    game = start(EXAMPLE)
    state = game.state
    assert (game.seats, game.waiting.label, game.turn) == (["Kalak", "Hamanu"], "Turn 7", 6)
    assert (len(state.atlas.territories), state.stacks["Gulg"].owner, state.top("Tyr")) == (11, "Rebels", "Templars")
    assert [(player.gold, len(player.hand), len(player.offer)) for player in state.players.values()] == [
        (25, 4, 5),
        (10, 5, 5),
    ]
    check_conservation(game)
    text = preview(game, "Kalak").text
    assert "You rule Tyr, with 8 units and 25 gold" in text
    assert "Your first turn" in text
    assert next(game.turns()) == 7
    assert list(game.turns())
    assert game.refused == []


def test_no_view_or_state_holds_the_files_text():
    assert b"siege for two" not in DARK_SUN.dump(start(EXAMPLE).state)


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{}, {"map": "random"}, {"deal": "fair"}, {"turns": "sequential"}, {"module": ISLES}],
    ids=lambda options: next(iter(options), "standard"),
)
def test_printing_a_game_and_starting_from_the_file_gives_the_same_position(options):
    game = Playtest(DARK_SUN, seed="printed", options=options)
    for _ in islice(game.turns(), 1, 11, 8):
        text = as_toml(game.ruleset.scenario(game.state))
        again = start(text, **{key: value for key, value in options.items() if key == "module"})
        assert as_toml(again.ruleset.scenario(again.state)) == text
        for seat in game.seats:
            assert position(again.view(seat)) == position(game.view(seat))
            assert DARK_SUN.view(game.ruleset.edited(game.state, text), seat) == game.view(seat)
        assert game.ruleset.edited(game.state, text).decks == game.state.decks


def test_seats_that_the_file_does_not_name_are_dealt_as_usual_and_keep_clear_of_it():
    text = "[players.sielba]\nforces = { york = '2 druids', PARIS = 'soldiers' }"
    assert DARK_SUN.seating(DARK_SUN.options({"scenario": text})).required == ("Sielba",)
    state = start(text).state
    assert state.stacks["York"].units == ["Druid", "Druid", KING]
    assert state.places("Sielba") == ["Eire", "Kent", "Paris", "York"]
    assert [len(state.units(seat)) for seat in state.players] == [4, 6, 6, 6]
    assert "Druid" not in state.pile("Kalak")


def test_a_drawn_map_with_no_players_gets_capitals_and_takes_as_many_as_it_has_room_for():
    text = '[map]\nrows = ["ash bro COR"]\nterritories = { "city state" = "Ashby, Corby", safe = "Brook" }'
    assert DARK_SUN.seating(DARK_SUN.options({"scenario": text})).most == 2
    assert sorted(start(text).state.stacks) == ["Ashby", "Corby"]


def test_an_edit_changes_what_it_gives_and_no_more():
    game = start(EXAMPLE)
    game.state = DARK_SUN.edited(game.state, "[players.kalak]\ngold = 3\nforces = { oasis = 'king, druid', kled = '' }")
    assert game.view("Kalak").mine == {"Oasis": [KING, "Druid"], "Tyr": ["Templars"] * 2 + ["Soldiers"] * 3}
    assert [player.gold for player in game.state.players.values()] == [3, 10]
    assert game.state.pile("Kalak").count("Outriders") >= 1


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ("turn = 3", "the game is at turn 7"),
        ("players.Oronis.gold = 1", "Oronis is not in this game"),
        ("players.Kalak.forces.Urik = 'Druid'", "Urik already has a stack of Hamanu"),
        ("players.Kalak.forces.Tyr = ''", "exactly one Sorcerer King"),
    ],
)
def test_a_faulty_edit_is_refused_and_changes_nothing(edit, cause):
    state = start(EXAMPLE).state
    with pytest.raises(RuleError, match=cause):
        DARK_SUN.edited(state, edit)
    assert state == start(EXAMPLE).state


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("gold = 25", "golf = 25", 'no key "golf" under players.Kalak; did you mean gold'),
        ("gold = 25", "gold = -1", "players.Kalak.gold is wrong"),
        ("turn = 7", "turn = 41", "raise the option turn_limit"),
        ("2 Outriders", "2 Outrders", "forces.Kled is wrong: .* Did you mean Outriders"),
        ("2 Outriders", "99999 Outriders", "from 0 to 2000"),
        ("2 Outriders", "King", "exactly one Sorcerer King"),
        ("Kled = ", "Silt = ", "Silt is Perilous terrain"),
        ("Kled = ", "Kledd = ", "did you mean Kled"),
        ("Kled = ", "Gulg = ", "Gulg already has a stack of Rebels"),
        ('holds = "Urik,', 'holds = "Tyr,', "Kalak holds Tyr too"),
        ('holds = "Urik,', 'holds = "Oasis,', "has no revenue"),
        ("Spies", "5 Spies", "7 cards at most"),
        ("SHOW Templars", "PLAY March", "no standing order"),
        ("[players.Hamanu]", "[players.Hamanu]\nout = 3", "two seats that are not out"),
        ("[players.Hamanu]", "[players.Oronis]", 'no seat "Oronis"'),
        ("Dun Raa Raa", "Dun ... ... ... Raa", "^map.rows is wrong: no unit could get from .* to Raam"),
        ('Safe = "Oasis"', "", 'no territory that starts with "Oas"'),
    ],
)
def test_a_faulty_scenario_is_refused_before_a_game_is_made(old, new, cause):
    assert old in EXAMPLE
    with pytest.raises(RuleError, match=cause):
        DARK_SUN.for_game(DARK_SUN.options({"scenario": EXAMPLE.replace(old, new)}))
