import random
import re
from itertools import islice
from pathlib import Path

import msgspec
import pytest

from engine.house_rules import printable
from engine.playtest import Playtest
from engine.ruleset import RuleError
from engine.toml_files import as_toml
from games.emporex import RULESET
from games.emporex.tables import TABLES
from pbem.reports.preview import ask, preview
from pbem.reports.rulebook import rulebook
from tests.games.emporex.sector import Sector
from tests.games.emporex.test_properties import check_turn, wild_turns
from tests.games.emporex.test_reports import flat

EXAMPLE = (Path(__file__).parents[3] / "examples/emporex-house-rules.toml").read_text()
DEARER = '[units]\n"House Troops" = { cost = 3 }'


def under(text):
    return RULESET.for_game(RULESET.options({"house_rules": text}))


def test_two_games_side_by_side_pay_their_own_prices():
    games = Sector(house_rules=DEARER), Sector()
    assert [game.run("BUILD 2 House Troops AT Lortran").house.treasury for game in games] == [19, 21]
    assert TABLES.units["House Troops"].cost == 2


def test_the_example_reaches_the_parser_the_odds_the_report_and_the_rulebook():
    game = Playtest(RULESET, options={"house_rules": EXAMPLE})
    assert [it.text for it in game.parse("Lortran", "buy a lancer at tarsis").orders] == [
        "BUILD 1 Void Lancers AT Tarsis"
    ]
    assert game.problems("Lortran", "BUILD 1 Lava Projectors AT Scorch")
    assert ask(game.ruleset, None, "ODDS 1 Lancer VS 1 House Troops").attacker == pytest.approx(36 / 61, abs=1e-4)
    for text in map(flat, (preview(game, "Lortran").text, rulebook(game.ruleset))):
        assert "Tarsis" in text and "4 hexes" in text and "Sanctuary" not in text and "Lava" not in text


def test_the_printed_tables_are_house_rules_that_change_nothing():
    assert under(as_toml(printable(TABLES))).tables == TABLES


def renamed():
    """House rules that give every army, world, ally and noble a new name which sorts as the old one did."""
    fixed = {"Noble", "Jumpship", "Nuclear Arsenal", "Damper Field", "Ancient Berserker", "Technomessiah"}
    nobles = [name for names in TABLES.nobles.values() for name in names]
    old = sorted({*TABLES.units, *TABLES.worlds, *TABLES.allies, *nobles} - fixed, key=len, reverse=True)
    pattern = re.compile(f'"({"|".join(map(re.escape, old))})"')
    data = msgspec.json.decode(pattern.sub(r'"\1zq"', msgspec.json.encode(printable(TABLES)).decode()))
    for table in ("units", "worlds", "allies", "nobles"):
        rows = {name: row | {"new": True} if isinstance(row, dict) else row for name, row in data[table].items()}
        data[table] = {name: "remove" for name in getattr(TABLES, table) if name not in fixed} | rows
    for name in ("Church Inquisitorzq", "Pilgrim Troupezq"):
        del data["units"][name]["plural"]
    for key in ("units", "spare_homeworld"):
        data["setup"][key] = {"House Troops": "remove"} | data["setup"][key]
    return data, old


@pytest.mark.slow
def test_nothing_leans_on_a_standard_name():
    data, old = renamed()
    # The merge would take such near names for slips, so they are made far, but in the same order.
    text = re.sub(r"zq\b", "zqzq", as_toml(data))
    game = Playtest(RULESET, seed="renamed", options={"house_rules": text})
    pages = [rulebook(game.ruleset), preview(game, game.seats[0]).text]
    pages += [preview(game, game.seats[turn % 4]).text for turn in islice(game.turns(), 8)]
    words = re.sub("Fah Awakening|The sector -.*? Key:", "", flat(" ".join(pages)))  # the map cuts names short
    unique = [name for name in old if name not in TABLES.houses and " " not in name]
    assert (game.refused, re.findall(rf"\b(?:{'|'.join(unique)})\b(?! \w*zq)", words)) == ([], [])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('[units]\n"House Troops" = { cots = 3 }', "did you mean cost"),
        ('[units]\n"House Troops" = { cost = -3 }', "House Troops.cost"),
        ('[units]\nMiners = "remove"', 'worlds.Mercurium names "Miners"'),
        ("[units]\nJumpship = { self_transport = true }", "only an army"),
        ('[units]\nBomb = { role = "nuke" }', "an army or a ship"),
        ('[units]\n"Men At Arms" = { dice = 1 }', 'the word "at"'),
        ("[units]\nLancers = { bonus = 1 }", "needs a time"),
        ('[worlds]\nMox = { sells = ["Noble"] }', "no Noble can be sold"),
        ('[worlds]\nBeacon = { type = "Ice", income = 1 }', "two things have it"),
        ('[worlds]\nLortran = "remove"', 'nobles names "Lortran"'),
        ("[numbers]\nship_capacity = 0", "ship_capacity"),
        ("[numbers]\nmap_size = 6", "larger map"),
        ("[setup]\nnobles = 12", "more names"),
        ("[setup.allies]\n4 = 6", "4 Houses cannot have 6 each"),
        ("[events]\nTraitor = [8]", "each total"),
    ],
)
def test_house_rules_that_cannot_be_played_are_refused_with_the_cause(text, cause):
    with pytest.raises(RuleError, match=cause):
        under(text)


def odd_rules(luck):
    pick, roll = luck.choice, luck.randint
    traits = {"cost": 9, "dice": 5, "escapes": 6, "defects": 6, "converts": 6, "wage": 3, "income": 3}
    flags = "psychic", "negates", "lingers", "captures", "machine", pick(["self_transport", "defender"])
    plain = [name for name in sorted(TABLES.army_kinds - TABLES.self_movers - TABLES.fixed_kinds) if name != "Miners"]
    units = {
        name: {key: roll(0, traits[key]) for key in luck.sample(sorted(traits), 2)}
        | {pick(flags): True, "hits": pick([1, 1, 3])}
        for name in ["House Troops", *luck.sample(plain, 12)]
    }
    units |= {name: {"cost": roll(0, 9), "dice": roll(0, 6)} for name in ("Noble", "Jumpship", "Nuclear Arsenal")}
    numbers = {
        "map_size": roll(8, 13),
        "jump_range": roll(2, 6),
        "ship_capacity": roll(1, 5),
        "world_slots": roll(0, 3),
    }
    numbers |= {"units_per_solat": pick([1, 4, 50]), "event_threshold": pick([1, 80]), "longest_battle": pick([1, 50])}
    setup = {"nobles": roll(0, 5), "solat_dice": roll(0, 9), "units": {"Jumpship": roll(0, 3), "Damper Field": 1}}
    setup |= {"allies": dict.fromkeys("234", roll(0, 5)), "every_homeworld_sells": pick([[], ["Jumpship", "Miners"]])}
    worlds = {name: {"special": pick(["diplomacy", "no machines"])} for name in luck.sample(sorted(TABLES.worlds), 3)}
    worlds |= {pick(TABLES.houses): {"sells": pick([[], ["Nuclear Arsenal", "Sea Monsters"]]), "income": roll(-3, 9)}}
    allies = {
        name: {"perk": pick(["upgrades", "church"]), "action": "ANY"} for name in luck.sample(sorted(TABLES.allies), 3)
    }
    return as_toml({"units": units, "numbers": numbers, "setup": setup, "worlds": worlds, "allies": allies})


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_any_house_rules_that_are_accepted_can_be_played(seed):
    text = odd_rules(random.Random(seed))
    assert rulebook(under(text)) and preview(Playtest(RULESET, options={"house_rules": text}), "Lortran")
    for game, *before in wild_turns(seed, 8, house_rules=text):
        check_turn(game, *before)
        assert game.turn % 4 or preview(game, game.seats[0])
