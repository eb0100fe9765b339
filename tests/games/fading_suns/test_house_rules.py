import random
import re
from pathlib import Path

import pytest

from engine.house_rules import printable
from engine.playtest import Playtest
from engine.ruleset import RuleError
from engine.toml_files import as_toml
from games.fading_suns import RULESET
from games.fading_suns.tables import TABLES
from pbem.reports.preview import answer_text, ask, preview
from pbem.reports.rulebook import rulebook
from tests.games.fading_suns.table import Table, soiree

EXAMPLE = Path(__file__).parents[3].joinpath("examples/fading-suns-house-rules.toml").read_text()
FLAT_CHART = 'chart = [{ least = 1, most = 18, victory_points = 2, bonus_dice = 0, accomplishment = "Done" }]'
STRANGE = f"""
characteristics = ["Body", "Mind"]
damage_goal = 7
{FLAT_CHART}
[weapons]
knife = "remove"
rapier = "remove"
blaster = "remove"
"Flux Sword" = {{ dice = 2, traits = ["body", "Melee"] }}
"""


def under(text):
    return RULESET.for_game(RULESET.options({"house_rules": text}))


def test_two_campaigns_side_by_side_each_keep_their_own_tables():
    grim, usual = soiree(house_rules=EXAMPLE), soiree()
    assert grim.roll("Felix", "/attack Estaban", 1, damage=[15] * 6).damage.points == 6
    assert usual.roll("Felix", "/attack Estaban", 1, damage=[15] * 5).damage.points == 0
    assert "each against 15" in grim.text(None)
    assert grim.roll("Felix", "/stats Str 4\n/weapons Axe\n/attack with axe", 1, damage=[1] * 7).result.goal == 11
    assert "a weapon and its dice" in usual.refusal("Felix", "/weapons axe")
    assert "a weapon and its dice" in grim.refusal("Felix", "/weapons blaster")
    assert "Did you mean Faith?" in grim.refusal("Felix", "/characteristics Fiath 3")
    assert TABLES.weapons["rapier"].dice == 5


def test_the_standard_instance_plays_any_campaigns_state():
    table = soiree(house_rules=EXAMPLE)
    table.ruleset, table.state = RULESET, RULESET.load(RULESET.dump(table.state))
    table.post("Felix", "/weapons axe")
    assert table.sheet("Felix").weapons == {"rapier": 6, "axe": 7}


def test_rolls_and_queries_follow_the_chart():
    table = soiree(house_rules=FLAT_CHART)
    assert table.roll("Felix", "/roll Dexterity + Melee", 12).result.victory_points == 2
    assert ask(under(FLAT_CHART), None, "ODDS 9").mean_victory_points == 1
    assert "(Done)" in answer_text(RULESET, table.view("Felix"), "READ 3 AGAINST 9")


def test_limits_follow_the_house_rules():
    assert under(EXAMPLE).seating(RULESET.options({"house_rules": EXAMPLE})).most == 11
    assert RULESET.join(Table(["Narrator", *"ABCDEFGH"], house_rules=EXAMPLE).state, "I")
    table = soiree(house_rules="[limits]\nrolls = 2\nlevel = 50")
    assert "may hold 2 rolls" in table.refusal("Felix", "/roll d6\n" * 3)
    assert table.post("Narrator", "/armour 50 for Estaban")


def test_no_help_names_what_the_house_rules_took_away():
    ruleset, table = under(STRANGE), Table(house_rules=STRANGE)
    welcomes = {seat: preview(table, seat).text for seat in ("Felix", "Narrator")}
    for seat, text in welcomes.items():
        table.post(seat, "\n".join([*re.findall(r"^; (.+)", text, re.MULTILINE), "And so it begins."]))
    faults = [
        "/roll\n/roll",
        "/roll Melee",
        "/roll 12",
        "/roll Body +",
        "/attack with axe",
        "/roll for A + B",
        "/aid",
        "/psi",
    ]
    book = " ".join(rulebook(ruleset).split())
    words = " ".join([book, *welcomes.values(), *(table.refusal("Felix", text) for text in faults)])
    assert not re.findall("|".join([*TABLES.characteristics, *TABLES.weapons, "Pretty good"]), words, re.IGNORECASE)
    assert "shows 7 or less" in book
    assert "0 bonus dice to his Flux Sword's 2. They show 9 and 13, for 0 damage points" in book


def test_the_printed_tables_read_back_as_the_standard_ones():
    assert under(as_toml(printable(TABLES))).tables == TABLES


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("[wepons]\naxe = 1", "did you mean weapons"),
        ("[weapons]\nrapeir = { dice = 4 }", "did you mean rapier"),
        ("[weapons]\nrapier = { dice = 0 }", "weapons.rapier.dice is wrong: it must be from 1 to 30"),
        ("[weapons]\naxe = { dice = 6 }", "traits"),
        ('[weapons]\naxe = { dice = 6, traits = ["Strenght", "Melee"] }', 'the nearest is "Strength"'),
        ('[weapons]\naxe = { dice = 6, traits = ["Strength", "Wits"] }', "cannot be a skill"),
        ('[weapons]\n"axe, big" = { dice = 6, traits = ["Strength", "Melee"] }', "cannot be typed"),
        ('[weapons]\nknife = "remove"\nrapier = "remove"\nblaster = "remove"', "weapons"),
        ('characteristics = ["Body"]', 'no characteristic "Dexterity"'),
        ('characteristics = ["Dexterity", "Luck", "LUCK"]', "twice"),
        ('characteristics = ["Dexterity", "A+B"]', "cannot be typed"),
        (FLAT_CHART.replace("18", "17"), "a roll of 18 is in 0 rows"),
        (FLAT_CHART.replace("18", "19"), "a row runs from 1 to 19"),
        ("damage_goal = 21", "damage_goal"),
        ("[limits]\nplayers = 0", "limits.players"),
    ],
)
def test_a_faulty_file_gets_its_cause(text, why):
    with pytest.raises(RuleError, match=why):
        under(text)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_any_file_that_is_accepted_plays_the_sample_scene(seed):
    pick, played = random.Random(seed), 0
    for _ in range(15):
        lines = as_toml(printable(TABLES)).splitlines()
        for at in pick.sample(range(len(lines)), 3):
            lines[at] = re.sub(r"\d+(?=\D*$)", str(pick.choice([0, 1, 2, 12, 20, 30, 99])), lines[at])
        try:
            game = Playtest(RULESET, options={"house_rules": "\n".join(lines)})
        except RuleError:
            continue
        assert all(preview(game, "Narrator").text for _ in game.turns())
        RULESET.validate(game.state)
        played += 1
    assert played
