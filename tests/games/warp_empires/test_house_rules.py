import random
import re
from itertools import islice
from pathlib import Path
from typing import get_args

import pytest

from engine.dice import Dice
from engine.house_rules import printable
from engine.playtest import Playtest
from engine.ruleset import RuleError
from engine.toml_files import as_toml
from games.warp_empires import DARK_SUN
from games.warp_empires.module import Effect
from pbem.reports.preview import answer_text, preview
from pbem.reports.rulebook import rulebook
from tests.games.warp_empires.test_modules import ISLES

EXAMPLE = (Path(__file__).parents[3] / "examples/dark-sun-house-rules.toml").read_text()


def under(house_rules, **options):
    return DARK_SUN.for_game(DARK_SUN.options({"house_rules": house_rules} | options))


def test_the_example_changes_adds_and_removes_and_leaves_the_standard_game_alone():
    game = Playtest(DARK_SUN, options={"house_rules": EXAMPLE})
    module = game.state.module
    assert (module.chits.count("Soldiers"), module.forces["Crodlu Riders"], game.view("Kalak").own.gold) == (10, 6, 20)
    assert not {"Stone Walls", "Slaughter"} & {*module.units, *module.cards}
    assert game.parse("Kalak", "TARGET crodlu").orders[0].text == "TARGET Crodlu Riders"
    assert "Stone Walls" in Playtest(DARK_SUN).state.module.units
    assert list(game.turns())
    assert game.refused == []


def test_the_rulebook_help_and_queries_follow_the_games_tables():
    ruleset = under(EXAMPLE)
    text = rulebook(ruleset)
    assert "Dragon Levy" in text
    assert not re.search(r"Stone\s+Walls|Slaughter", text)
    assert "attacker wins" in answer_text(ruleset, None, "ODDS Crodlu Riders VS Warriors")
    assert under(EXAMPLE) is ruleset
    assert ruleset.for_game(DARK_SUN.options({})) is DARK_SUN


def test_house_rules_lie_on_top_of_a_module():
    ruleset = under("[units]\njarl = { force = 9 }\n[setup]\nunits = ['banner', 'SEER']", module=ISLES)
    assert (ruleset.title, ruleset.tables.forces["Jarl"]) == ("The Isles", 9)
    assert ruleset.tables.setup.units == ("Banner", "Seer")


def test_the_printed_tables_are_house_rules_that_change_nothing():
    assert under(as_toml(printable(DARK_SUN.tables))).tables == DARK_SUN.tables


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[units]\nSoldiers = { forse = 3 }", "did you mean force"),
        ("[units]\nSoldiers = { force = 0 }", "Soldiers.force is wrong"),
        ('[units]\n"Sorcerer King" = "remove"', '^setup.units is wrong: there is no unit "Sorcerer King"'),
        ("[terrains]\nSafe = { passable = false }\nDesert = { passable = false }", "no unit could get from"),
        ('[terrains]\nVillage = "remove"', 'no terrain with revenue called "Village"'),
        ("[setup]\nrandom = 50", "^setup.random is wrong: the pile has too few for 2 players"),
    ],
)
def test_house_rules_that_make_no_game_are_refused_with_the_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        under(text)


def test_a_game_takes_only_as_many_players_as_its_pile_can_set_up():
    assert DARK_SUN.seating(DARK_SUN.options({"house_rules": "[setup]\nrandom = 25"})).most == 3


def wild_rules(rng):
    """Extreme values, most of them allowed."""

    def some(table):
        return {key: rng.choice(values) for key, values in table.items() if rng.random() < 0.3}

    module = DARK_SUN.tables
    unit = {"force": [1, 99], "siege": [0, 99], "count": [0, 1, 30], "types": [["leader"], ["wizard"], []]}
    units = {name: rng.choice(["remove", some(unit)]) for name in rng.sample(list(module.units)[1:], rng.randrange(30))}
    fort = {"speed": "none", "types": ["fortification"]}
    units["Sorcerer King"] = rng.choice([{}, fort, {"speed": "slow", "force": 1, "types": []}])
    cards = dict.fromkeys(rng.sample(list(module.cards)[1:], rng.randrange(22)), "remove")
    effect = rng.choice([it for it in get_args(Effect) if it not in ("rebels", "blight")])
    counted = any(card.amount for card in module.cards.values() if card.effect == effect)
    cards["Wild Card"] = {"count": 30, "effect": effect, "amount": rng.choice([1, 99]) * counted}
    own = ["own", "shared"]
    rules = {"decks": own, "piles": own, "draw": [1, 99], "hand": [1, 12], "offer": [1, 12], "upkeep": [1, 99]}
    setup = {"gold": [0, 999], "leaders": ["most", 1], "troops": [2], "random": [0], "surroundings": [False]}
    return {
        "units": units,
        "cards": cards,
        "rules": some(rules | {"leader_bonus": [0, 99], "recruit_in": [["Village"], []]}),
        "setup": some(setup),
        "victory": some({"king": [""], "revenue": [1, 40], "turn_limit": [1, 5]}),
        "terrains": {"Village": some({"revenue": [1, 99]}), "Perilous": some({"passable": [True]})},
    }


def play_wild_rules(seed, turns):
    rng = random.Random(seed)
    options = {"house_rules": as_toml(wild_rules(rng)), "deal": rng.choice(["classic", "fair"])}
    options |= {"turns": rng.choice(["simultaneous"] * 3 + ["sequential"]), "kings_immune": rng.random() < 0.5}
    try:
        game = Playtest(DARK_SUN, seed=str(seed), options=options)
    except RuleError:
        return False
    assert rulebook(game.ruleset)
    for turn in islice(game.turns(), turns):
        DARK_SUN.validate(game.state)
        view = game.view(seat := game.seats[turn % 2])
        assert DARK_SUN.view(DARK_SUN.imagine(view, Dice(b"seed")), seat) == view
        assert preview(game, seat).text if turn % 4 == 1 else DARK_SUN.choices(view, ()) is not None
    return True


@pytest.mark.slow
def test_any_house_rules_that_are_accepted_can_be_played():
    assert sum(play_wild_rules(seed, 4) for seed in range(6)) >= 4
