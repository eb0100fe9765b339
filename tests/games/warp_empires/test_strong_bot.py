from itertools import islice

import pytest

from engine.dice import Dice
from engine.playtest import Playtest
from games.warp_empires import DARK_SUN
from games.warp_empires.bot.judgement import judge
from games.warp_empires.bot.strong import strategy
from tests.games.warp_empires.hidden import alter_secrets
from tests.games.warp_empires.table import Table
from tests.games.warp_empires.test_modules import ISLES


def strong(table):
    table.levels = {"Kalak": "strong"}
    return table.bot_text("Kalak")


@pytest.mark.slow
def test_its_sheet_depends_on_its_view_and_the_seed_alone_and_is_not_refused():
    game = Playtest(DARK_SUN, ["Kalak", "Hamanu"], "strong", {"deal": "fair"})
    list(islice(game.turns(), 3))
    sheet = strong(game)
    alter_secrets(game.state, "Hamanu")
    assert strong(game) == sheet
    game.play({"Kalak": sheet})
    assert game.refused == []
    assert len({plan.text for plan in strategy(game.view("Kalak")).plans(game.view("Kalak"), Dice(b""))}) > 2


def test_it_plays_another_module_in_turn():
    game = Playtest(DARK_SUN, None, "strong", {"module": ISLES, "turns": "sequential"})
    game.levels = {"Gull": "strong"}
    list(islice(game.turns(), 4))
    assert game.refused == []
    assert {trail.owner for trail in game.state.trails} == {"Gull"}


def test_it_kills_a_weaker_king_in_range():
    table = Table({"York": "Kalak: 9 Soldiers", "Paris": "Hamanu: King, Soldiers"}, {"Kalak": "March"})
    assert table.turn_of(Kalak=strong(table)).waiting.winners == ("Kalak",)


def test_it_takes_its_king_out_of_the_range_of_a_stronger_army():
    table = Table({"York": "Kalak: Druid", "Eire": "Hamanu: King, 9 Soldiers"}, {"Kalak": "March", "Hamanu": "7 March"})
    assert table.state.atlas.distances("Eire")[table.turn_of(Kalak=strong(table)).view("Kalak").king_at] > 2


def test_it_sends_no_lone_unit_back_to_where_one_has_just_died():
    stacks = {
        "Moscow": "Kalak: King",
        "Kent": "Kalak: Outriders",
        "Loire": "Hamanu: 3 Gladiators",
        "Rome": "Hamanu: King",
    }
    table = Table(stacks, {"Kalak": "Grand March"}, markers={"Prague": "Kalak", "Frisia": "Kalak"})
    assert "FROM Kent TO Paris" in strong(table)
    table.state.battles = ["Paris"]
    assert "TO Paris" not in strong(table)


def test_it_spies_on_the_nearest_king_and_reads_the_deck():
    sheet = strong(Table({"Moscow": "Hamanu: 4 Soldiers"}, {"Kalak": "2 Spies, Divination"}))
    assert {"PLAY Spies ON Moscow", "PLAY Spies ON Hamanu", "PLAY Divination"} <= set(sheet.splitlines())


def test_the_judgement_prefers_land_and_force_and_fears_a_stronger_army_in_range():
    def worth(stacks, **more):
        return judge(Table(stacks, {"Kalak": "March", "Hamanu": "March"}, **more).state, "Kalak")

    assert worth({}, markers={"Paris": "Kalak"}) > worth({}) < worth({"York": "Kalak: 3 Soldiers"})
    assert worth({"Dogger": "Hamanu: King, 5 Soldiers"}) < worth({"Pskov": "Hamanu: King, 5 Soldiers"})
