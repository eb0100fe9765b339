"""Commands as people write them, and the corrections for those that cannot be read."""

from pathlib import Path

import pytest

from games.fading_suns.events import Said
from tests.games.fading_suns.table import Table, soiree
from tests.games.prepared import built_once

ROWS = [row.split("\t") for row in Path(__file__).with_name("commands.tsv").read_text().splitlines()[1:]]


@built_once
def brawl():
    table = soiree()
    table.post("Gorgool", "/characteristics Dexterity 5\n/skills Shoot 4\n/weapons knife, blaster")
    thug = "/npc Thug\n/characteristics Dexterity 5\n/skills Melee 4\n/weapons knife"
    table.post("Narrator", f"/npc Guard\n/npc Guard 2\n/npc Man at Arms\n{thug}\n/wound Felix 5")
    return table


@pytest.mark.parametrize(("seat", "typed", "meant"), ROWS, ids=[row[1] for row in ROWS])
def test_a_command_does_what_its_plain_form_does(seat, typed, meant):
    if meant.startswith("!"):
        assert meant[1:] in brawl().refusal(seat, typed)
    else:
        assert brawl().play_strictly({seat: typed}) == brawl().play_strictly({seat: meant})


def test_a_number_is_not_taken_from_the_end_of_a_name():
    table = brawl()
    table.post("Narrator", "/wound Guard by 2\n/wound Guard 2 3\n/wound Guard 2 by 1\n/wound Guard 4")
    assert {one.name: one.sheet.wounds for one in table.state.characters if "Guard" in one.name} == {
        "Guard": 6,
        "Guard 2": 4,
    }
    table.post("Narrator", "/rename Guard 2 to Guard 21\n/wound Guard 2")
    assert table.sheet("Guard").wounds == 8


def test_damage_with_the_number_first_still_rolls_dice():
    assert len(soiree().post("Narrator", "/damage 3 to Felix")[0].damage.faces) == 3


def test_a_rewording_spoils_no_line_that_is_right_as_typed():
    table = soiree()
    table.post("Felix", "/powers Strong as Steel 4")
    assert table.roll("Felix", "/roll Wits + Strong as Steel").result.goal == 9
    table.post("Narrator", "/npc Old Thanks, please")
    assert table.sheet("Old Thanks").description == "please"


def test_gm_is_the_narrator_and_not_someones_initials():
    table = soiree()
    table.post("Gorgool", "/character Gorgool Mann")
    assert table.post("Felix", "/whisper GM\nPsst.")[0].to == ("Narrator", "Felix")
    assert Table(["Narrator", "Felix", "GM"]).post("Felix", "/whisper GM\nPsst.")[0].to == ("Narrator", "Felix", "GM")


@pytest.mark.parametrize(
    ("seat", "typed", "fix", "misspelt"),
    [
        ("Felix", "/rol Wits + Observe ; to rol on", "/roll Wits + Observe ; to rol on", True),
        ("Felix", "/roll Wits + Obsreve -2", "/roll Wits + Observe -2", True),
        ("Felix", "/rol Wtis + Obsreve", "/roll Wits + Observe", True),
        ("Felix", "/atack Esteban with my rapeir", "/attack Estaban de Aragon with my rapier", True),
        ("Felix", "/attack Thug wiht rapier", "/attack Thug with rapier", False),
        ("Felix", "/whisper Gorgol: Gorgol, run; now", "/whisper Gorgool: Gorgol, run; now", True),
        ("Felix", "/wisper Gorgool", "/whisper Gorgool", True),
        ("Felix", "/w Gorgool", "/whisper Gorgool", False),
        ("Felix", "; /whisper Gorgool", "/whisper Gorgool", False),
        ("Felix", "[/whisper Gorgool]", "/whisper Gorgool", False),
        ("Felix", "whisper to GM: hush", "/whisper to GM: hush", False),
        ("Felix", "/secret roll Wtis", "/secret roll Wits", True),
        ("Felix", "/characteristics Dexterty 7", "/characteristics Dexterity 7", True),
        ("Felix", "/skills Shoot 3 Charm 2", "/skills Shoot 3, Charm 2", False),
        ("Narrator", "/call Felx for Wits", "/call Felix Decados for Wits", True),
        ("Narrator", "*/wound Thgu 2*", "*/wound Thug 2*", True),
        ("Felix", "/rol Wits + Xenobiology", "", True),
        ("Felix", "/wond Thug 2", "", True),
        ("Felix", "/strik last", "", True),
        ("Narrator", "/wound Guard 2", "", False),
    ],
)
def test_a_fault_has_its_whole_line_and_a_correction_only_if_that_passes(seat, typed, fix, misspelt):
    table = brawl()
    (problem,) = table.parse(seat, f"He waits.\n  {typed} \nThen he acts.").problems
    assert (problem.line, problem.text, problem.fix, problem.misspelt) == (2, typed, fix, misspelt)
    assert not fix or table.post(seat, f"He waits.\n{fix}\nThen he acts.")


def test_all_of_a_mails_slips_are_corrected_at_once():
    problems = soiree().parse("Felix", "/rol Wits\n/roll Wtis\n/roll Wtis").problems
    assert [(problem.line, problem.fix) for problem in problems] == [(n, "/roll Wits") for n in (1, 2, 3)]


def test_prose_is_never_reworded():
    text = "I attack the thug, please.\nEstaban rolls his eyes"
    assert brawl().post("Felix", text) == [Said(("*",), "Felix", text)]
