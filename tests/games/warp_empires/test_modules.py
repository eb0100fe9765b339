import re
from itertools import product
from pathlib import Path
from typing import get_args

import msgspec
import pytest

from engine.playtest import Playtest
from engine.ruleset import RuleError
from games.warp_empires import DARK_SUN
from games.warp_empires.module import Effect, Module
from games.warp_empires.modulefile import read_module
from pbem.reports.preview import answer_text, preview
from pbem.reports.rulebook import rulebook

ROOT = Path(__file__).parents[3]
ISLES = Path(__file__).with_name("isles.toml").read_text()
GUIDE = (ROOT / "docs/modules.md").read_text()
MARCHES = re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1]
ATHAS = (ROOT / "games/warp_empires/modules/dark_sun.toml").read_text()


def start(text, **options):
    return Playtest(DARK_SUN, options={"module": text} | options)


def test_a_module_sets_seats_leaders_units_and_places():
    state = Playtest(DARK_SUN, ["Gull", "Wolf"], options={"module": ISLES}).state
    assert state.markers == {"Arran": "Gull", "Harris": "Gull", "Lewis": "Wolf"}
    assert state.stacks["Harris"].units == ["Broch", "Raiders"]
    home = state.stacks["Lewis"].units
    assert (len(home), home.count("Banner"), home.count("Jarl")) == (4, 1, 1)
    assert [(player.gold, len(player.hand), len(player.offer)) for player in state.players.values()] == [(4, 3, 2)] * 2


def test_each_player_can_have_a_deck_and_a_pile_of_their_own():
    state = start(ISLES).state
    for seat, player in state.players.items():
        assert sorted(state.deck(seat).pile + player.hand) == sorted(state.module.deck)
        assert sorted(state.pile(seat) + player.offer + state.units(seat)) == sorted([*state.module.chits, "Banner"])


def test_by_default_most_leaders_and_several_troops_start_in_play():
    state = start(MARCHES.replace("count = 4, speed", "count = 8, speed")).state
    assert [(state.units(seat).count("Baron"), len(state.units(seat))) for seat in state.players] == [(3, 6)] * 2


def test_by_default_recruits_appear_in_any_territory_with_revenue():
    game = start(ISLES)
    game.state.players["Gull"].offer = ["Seer"]
    game.play({"Gull": "BUY Seer AT Harris"})
    assert "Seer" in game.state.stacks["Harris"].units


def test_without_a_king_a_player_is_out_when_nothing_is_left():
    game = start(MARCHES)
    del game.state.stacks["Elmet"]
    game.play({})
    assert game.waiting.seats == ("North", "South")
    del game.state.markers["Elmet"]
    game.play({})
    assert (game.waiting.winners, game.waiting.reason) == (("North",), "conquest")


def test_a_module_can_end_the_game_at_a_revenue():
    game = start(ISLES)
    game.state.markers |= dict.fromkeys(["Skye", "Lewis", "Bute", "Jura", "Rona"], "Seal")
    game.play({})
    assert game.waiting.seats
    game.state.stacks.pop("Mull")
    game.state.markers["Mull"] = "Seal"
    game.play({})
    assert (game.waiting.winners, game.waiting.reason) == (("Seal",), "revenue")


@pytest.mark.parametrize("text", [ISLES, MARCHES], ids=["isles", "marches"])
def test_a_game_plays_to_its_end_from_its_own_copy_of_the_module(text):
    game = start(text)
    for _ in game.turns():
        game.state = DARK_SUN.load(DARK_SUN.dump(game.state))
        DARK_SUN.validate(game.state)
        if game.turn < 4:
            assert not re.search("King|Sorcerer|City State", preview(game, game.seats[0]).text)
    assert game.refused == []
    assert game.state.module.title in answer_text(DARK_SUN, game.view(None), "TABLES")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[seats]", "[seats", "not valid TOML"),
        ('title = "The Isles"', "", "title is missing"),
        ("draw = 3", "drew = 3", 'no key "drew" under rules; did you mean draw'),
        ("force = 3", 'force = "x"', "units.Jarl.force is wrong: expected a whole number, got words in quotes"),
        ("force = 3", "force = 0", "units.Jarl.force is wrong: expected a whole number of at least 1"),
        ('effect = "gold"', 'effect = "silver"', 'no choice "silver" under cards.Omen.effect; choose from'),
        ('"move", amount = 2', '"move"', 'cards.Sail.amount is wrong: the effect "move" needs one'),
        ('"move", amount = 2', '"spy"', 'cards is wrong: none has the effect "move"'),
        ('terrain = "Farm"', 'terrain = "Farms"', 'cards.Feud.terrain is wrong: there is no .*nearest is "Farm"'),
        ("amount = 3, spell", 'amount = 3, side = "attacker", spell', "cards.Omen.side is wrong"),
        ('speed = "none"', 'speed = "slow"', "units.Broch.speed is wrong"),
        ("Seer =", '"Man at Arms" =', "units is wrong: .* holds the word AT"),
        ('"Wolf"]', '"Sea Wolf"]', "seats.names is wrong: .* one word"),
        ('"Wolf"]', '"Skye"]', 'territories is wrong: "Skye" is given twice'),
        ('units = ["Banner"]', 'units = ["Flag"]', 'setup.units is wrong: there is no unit "Flag"'),
        ("revenue = 14", 'king = "Jarl"', "units.Jarl.count is wrong"),
        ("leaders = 1", "leaders = 3", "setup.leaders is wrong: the pile has too few"),
        ('"Broch", "Raiders"', '"Seer", "Seer"', "garrisons.Arran.Harris is wrong: the pile has too few Seer"),
        ("Harris = [", "Mull = [", "garrisons.Arran.Mull is wrong: whoever starts at Mull"),
        ("Ron Ron", "Ron Rum", r'rows\[4\] is wrong: there is no territory that starts with "Rum"'),
        ("Ron Ron", "Ron Arr", "rows is wrong: the cells of Arran do not all touch"),
        ("Ron Ron", "Mul Mul", "rows is wrong: Rona has no cell"),
        ("Mul Ron Ron", "Mul ... ... ... Ron", "rows is wrong: no unit could get from Arran to Rona"),
        ('"Coll"', '"Coll", "Colonsay"', "first three letters"),
        ('["Arran", "Lewis"], ', "", "capitals is wrong: it needs one list for each number of players"),
        (
            '["Arran", "Lewis"]',
            '["Arran", "Coll"]',
            'capitals is wrong: there is no territory with revenue called "Coll"',
        ),
    ],
)
def test_a_faulty_module_is_refused_with_the_key_and_the_cause(old, new, message):
    assert old in ISLES
    with pytest.raises(RuleError, match=message):
        start(ISLES.replace(old, new, 1))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("[61, 61, 61, 91, 91]", "[61, 91]", "random_map.sizes is wrong: it needs one size"),
        ("[61, 61, 61, 91, 91]", "[61, 61, 61, 91, 30]", "random_map.sizes is wrong: 6 players need 60"),
        ("[61, 61, 61, 91, 91]", "[61, 61, 61, 91, 99]", "random_map.names is wrong"),
        ('capital = "City State"', 'capital = "Desert"', "random_map.capital is wrong"),
        ('"Village", "Safe", "Desert", "Rocky"', '"Village"', "random_map.table is wrong"),
    ],
)
def test_a_faulty_random_map_is_refused(old, new, message):
    with pytest.raises(RuleError, match=message):
        DARK_SUN.seating(DARK_SUN.options({"module": ATHAS.replace(old, new)}))


def test_a_module_game_has_its_own_title_and_rulebook():
    ruleset = start(ISLES).ruleset
    text = " ".join(rulebook(ruleset).split())
    assert (ruleset.title, ruleset.name) == ("The Isles", "dark-sun")
    assert "Raiders" in rulebook(ruleset, topic="units")
    theirs = [*DARK_SUN.tables.units, *DARK_SUN.tables.cards, *DARK_SUN.tables.terrains, "King", "York", "Paris"]
    assert [name for name in theirs if re.search(rf"\b{name}\b", text)] == []


def test_a_module_reads_the_same_from_a_word_processor_and_in_any_letter_case():
    text = "\ufeff" + re.sub(r'"([^"\n]*)"', r"“\1”", ISLES).replace(" = ", "\u00a0= ")
    for old, new in [
        ("[rules]", "[Rules]"),
        ("“fast”", "“Fast”"),
        ("[“Banner”]", "[“BANNER”]"),
        ("Ron Ron", "ron RON"),
    ]:
        text = text.replace(old, new)
    text = text.replace("terrain\u00a0= “Farm”", "Terrain = 'farm'").replace("garrisons.Arran", "garrisons.arran")
    assert read_module(text) == read_module(ISLES)


@pytest.mark.parametrize(("text", "cause"), [("# nothing", "empty"), (ISLES + "#" * 100_000, "100 KB at most")])
def test_an_empty_or_huge_module_is_refused(world, text, cause):
    (path := world.folder / "isles.toml").write_text(text)
    assert cause in world.refuses(f"game new isles --ruleset dark-sun --option module={path}")


def test_a_module_that_was_stored_before_the_limit_still_opens():
    assert read_module(ISLES + "#" * 100_000) == read_module(ISLES)


def test_a_module_with_hundreds_of_kinds_of_unit_plays():
    names = ["Unit" + "".join(letters) for letters in product("abcdefg", repeat=3)]
    kinds = "".join(f'{name} = {{ count = 99, speed = "fast", force = 2 }}\n' for name in names)
    game = start(ISLES.replace("[units]\n", f"[units]\n{kinds}"))
    next(game.turns())
    DARK_SUN.validate(game.state)
    assert len(game.state.pile("Gull")) > 33_000


def test_the_guide_names_every_key_and_effect():
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`\n]+)`", GUIDE))))
    schema = msgspec.json.schema(Module)["$defs"]
    keys = {key for table in schema.values() for key in table["properties"]}
    assert keys | set(get_args(Effect)) <= words
