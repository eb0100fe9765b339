from itertools import islice
from pathlib import Path

import msgspec
import pytest

from engine.playtest import Playtest
from engine.ruleset import RuleError
from engine.toml_files import as_toml
from games.emporex import RULESET
from games.emporex.sides import defender_of
from pbem.reports.preview import preview
from tests.games.emporex.sector import tally
from tests.games.emporex.test_properties import wild_turns

EXAMPLE = (Path(__file__).parents[3] / "examples/emporex-scenario.toml").read_text()
SHORT = """
turn = 7
[worlds]
Mox = { at = "2,3", owner = "Lortran", income = 6 }
[houses.Lortran]
treasury = 40
forces = { Lortran = "1 Jumpship", Mox = "2 House Troops, Mara" }
"""
WALL = '[worlds]\nLortran = { at = "1,1" }\n[obstacles]\nnebula = ["1,2", "2,1"]'


def starting(text, seats=None, seed="other", **options):
    return Playtest(RULESET, seats, seed, {"scenario": text} | options)


def position(state):
    """All that bears on play: not the order of a force's units, nor what is only remembered."""
    state.turn += 1
    defenders = {
        at: defender_of(state, at, state.forces_at(at))
        for at in state.map.chart.systems
        if len(state.forces_at(at)) > 1
    }
    state.turn -= 1
    houses = {name: msgspec.structs.replace(it, last_moves=(), flights=[]) for name, it in state.houses.items()}
    forces = {
        (it, at): (sorted(force.units), force.nobles) for it in state.forces for at, force in state.forces[it].items()
    }
    flights = [(it.origin, it.to, it.lands, sorted(it.force.units)) for h in state.houses.values() for it in h.flights]
    clocks = state.turn, state.event_counter, max(state.turn, state.pax_until), max(state.turn, state.awakening_until)
    starmap = state.map.systems, set(state.map.obstacles)
    return starmap, state.worlds, state.allies, state.queue, state.streaks, houses, forces, flights, clocks, defenders


def test_a_short_file_gives_what_it_says_and_the_rest_is_dealt():
    game = starting(SHORT)
    state, mox = game.state, game.state.forces["Lortran"]["Mox"]
    assert (game.waiting.label, state.map.chart.systems["Mox"].at, state.worlds["Mox"].income) == ("Turn 7", (2, 3), 6)
    assert (state.houses["Lortran"].treasury, tally(mox.units), mox.nobles) == (40, {"House Troops": 2}, ["Mara"])
    assert (len(state.allies_of("Lortran")), len(state.nobles("Gurati")), state.owner("Mox")) == (4, 3, "Lortran")
    assert "You lead House Lortran" in preview(game, "Lortran").text
    assert b"treasury = 40" not in RULESET.dump(state)


def test_names_take_any_letter_case_and_curly_quotes():
    assert starting(SHORT.upper().replace('"2,3"', "“2, 3”")).state == starting(SHORT).state


def test_the_example_plays_to_the_end():
    game = starting(EXAMPLE, ["Lortran", "Gurati"])
    assert next(game.turns()) == 7
    assert list(game.turns()) and game.refused == []


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_printing_a_game_and_starting_from_the_file_gives_the_same_position(seed):
    for game, *_ in islice(wild_turns(seed), 1, None, 4):
        text = as_toml(RULESET.scenario(game.state))
        assert position(starting(text).state) == position(game.state)
        assert position(RULESET.edited(Playtest(RULESET, game.seats).state, text))[3:] == position(game.state)[3:]
        assert position(RULESET.edited(RULESET.load(RULESET.dump(game.state)), text)) == position(game.state)


def test_a_partial_edit_changes_only_the_forces_that_it_names():
    state = RULESET.edited(starting(SHORT).state, '[houses.lortran.forces]\neden = "2 Miners, mara"\nLortran = ""')
    forces = {at: (tally(force.units), force.nobles) for at, force in state.forces["Lortran"].items()}
    assert forces == {"Mox": ({"House Troops": 2}, []), "Eden": ({"Miners": 2}, ["Mara"])}
    assert (state.turn, state.houses["Lortran"].treasury) == (6, 40)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("trun = 3", "did you mean turn"),
        ("turn = 31", "raise turn_limit"),
        ("[worlds]\nMoxx = {}", "did you mean Mox"),
        ('[worlds]\nMox = { at = "11,3" }', "worlds.Mox.at.*from 1 to 10"),
        ('[worlds]\nMox = { at = "3,3" }\nEden = { at = "3,3" }', "Mox and Eden are both at 3,3"),
        (WALL, "Lortran cannot be reached"),
        ('[systems]\nAlpha = { at = "3,3", type = "stargate" }', "needs another as its twin"),
        ("[houses.Lortran]\ntreasury = -1", "houses.Lortran.treasury"),
        ('[houses.Lortran.forces]\nMox = "2 Minors"', "Did you mean Miners"),
        ('[houses.Lortran.forces]\nMox = "Vask"', "no noble of that House"),
        ('[houses.Lortran.forces]\nMox = "999999999 Miners"', "999 units at most"),
        ('[houses.Lortran.forces]\nMox = "1 gift Jumpship"', "which ally"),
        ('[houses.Lortran.forces]\nBeacon = "2 Miners"', "Add a Jumpship"),
        ('[houses.Lortran]\nstanding = ["BUILD 1 Miners AT Mox"]', "not a standing order"),
        ('[houses]\nLortran.allies = "Sisteria"\nGurati.allies = "sisteria"', "Sisteria twice"),
        ('seats = ["Lortran"]', "two sides"),
    ],
)
def test_a_file_that_cannot_be_played_is_refused_before_any_game(text, cause):
    with pytest.raises(RuleError, match=cause):
        RULESET.for_game(RULESET.options({"scenario": text}))
