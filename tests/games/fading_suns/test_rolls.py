import pytest

from tests.games.fading_suns.table import soiree


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("/roll Wits + Perform (lute) -4", 9),
        ("/ROLL wits+perform(Lute)-4", 9),
        ("/roll lute + wit – 4.", 9),
        ("/roll Wits + Perform + -4", 9),
        ("/roll Wits + Perform +2 -1", 14),
        ("/roll Wits, Perform at -4", 9),
        ("/roll Wits", 6),
        ("/roll Wits + Perform for Gorgool", 13),
    ],
)
def test_a_goal_is_characteristic_plus_skill_plus_modifiers(text, goal):
    assert soiree().roll("Gorgool", text).result.goal == goal


def test_a_goal_above_18_is_capped_and_can_be_critical():
    table = soiree()
    assert table.roll("Gorgool", "/roll Wits + Perform +12", 18).result.victory_points == 12
    assert "= 25, capped at 18" in table.text(None)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("/roll Wits + Preform", "Did you mean Perform (lute)?"),
        ("/roll Wits + Perform (drum)", 'There is no trait "Perform (drum)"'),
        ("/roll Wits + Xenobiology", "roll the characteristic alone"),
        ("/roll Wits Passion", 'no trait "Wits Passion"'),
        ("/roll Wits + Passion", "one characteristic"),
        ("/roll Perform", "one characteristic"),
        ("/roll Wits + Perform + Perform", "one characteristic"),
        ("/roll Wits +", "is not a sum of traits"),
        ("/roll Wits +1000", "99 or less"),
        ("/roll", "No roll is called for"),
        ("/roll for Gorgool Wits + Perform", "The name comes last"),
        ("/roll 18", "Only the narrator may roll against a bare goal"),
        ("/roll Dexterity + Melee for Felix", "Only the narrator may roll for another's character"),
        ("/roll Dexterity for Estaban", "Only the narrator"),
        ("/aid Gorgool with Wits for Felix", "Only the narrator"),
        ("/attack with rapier for Felix", "Only the narrator"),
        ("/roll 1000000d6", "from 1 to 100 dice"),
        ("/roll 0d6", "from 1 to 100 dice"),
        ("/roll 2d1000000", "2 to 1000 sides"),
        ("/secret roll 999d6", "from 1 to 100 dice"),
        ("/roll d6\n" * 21, "20 rolls"),
    ],
)
def test_a_faulty_roll_rolls_nothing(text, why):
    assert why in soiree().refusal("Gorgool", text)


def test_the_narrator_rolls_for_anyone_and_for_the_surroundings():
    table = soiree()
    assert table.roll("Narrator", "/roll Dexterity + Melee for Felix").character == "Felix Decados"
    assert table.roll("Narrator", "/roll Dexterity + Melee -1 for Estaban").result.goal == 12
    rolled = table.roll("Narrator", "/roll 12 ; does the rope hold?")
    assert (rolled.character, rolled.result.goal, rolled.remark) == (None, 12, "does the rope hold?")
    assert "Say whom this is for" in table.refusal("Narrator", "/roll Wits")


def test_plain_dice():
    table = soiree()
    first, second = table.post("Ana", "/roll 3d6+2\n/roll D20", plain=[1, 6, 4, 17])
    assert (first.faces, first.total, second.total) == ([1, 6, 4], 13, 17)
    assert "Roll 1. 3d6+2. ! Rolled 1, 6, 4, with +2: total 13." in table.text("Felix")


def test_rolls_of_every_kind_share_one_series_of_numbers():
    table = soiree()
    mails = [("Felix", "/roll Wits"), ("Ana", "/roll 2d6"), ("Narrator", "/damage 2 dice"), ("Felix", "/roll Wits")]
    assert [table.post(*mail)[0].number for mail in mails] == [1, 2, 3, 4]


@pytest.mark.parametrize("answer", ["/roll", "/roll Wits + Perform", "/roll Perform + Wits -4"])
def test_a_call_sets_the_modifier_once(answer):
    table = soiree()
    table.post("Narrator", "/call Gorgool for Wits + Perform -4")
    assert "You owe a roll" in table.text("Gorgool")
    assert "You owe a roll" not in table.text("Felix")
    assert table.roll("Gorgool", answer).result.goal == 9
    assert "No roll is called for" in table.refusal("Gorgool", "/roll")


def test_a_player_cannot_bargain_with_a_call():
    table = soiree()
    table.post("Narrator", "/call Gorgool for Wits + Perform -4")
    assert "called for this roll at -4" in table.refusal("Gorgool", "/roll Wits + Perform +2")
    assert table.roll("Gorgool", "/roll Passion").result.goal == 7
    assert table.roll("Narrator", "/roll for Gorgool").result.goal == 9


def test_calls_are_answered_oldest_first_and_a_missing_skill_counts_0():
    table = soiree()
    table.post("Narrator", "/call for Wits + Observe\n/call on Felix and Gorgool for Wits +1")
    assert [table.roll(seat, "/roll").result.goal for seat in ("Felix", "Gorgool") * 2] == [9, 6, 6, 7]


def test_calls_can_be_cancelled_and_cannot_pile_up():
    table = soiree()
    table.post("Narrator", "/call Felix for Wits\n" * 5)
    assert "owes 5 rolls" in table.refusal("Narrator", "/call Felix for Wits")
    table.post("Narrator", "/cancel Felix")
    assert "No roll is called for" in table.refusal("Felix", "/roll")
    assert "No call or aid" in table.refusal("Narrator", "/cancel Felix")


def test_a_call_needs_a_player_to_hear_it():
    table = soiree()
    assert "No player would hear" in table.refusal("Narrator", "/call Estaban for Dexterity")
    assert "No player would hear" in table.refusal("Narrator", "/whisper Gorgool\n/call Felix for Wits")


def test_a_complementary_skill_adds_its_victory_points_to_the_next_roll_only():
    table = soiree()
    table.roll("Gorgool", "/aid Felix with Wits + Perform", 9)
    table.roll("Felix", "/aid Felix with Wits + Observe", 4)
    assert table.roll("Felix", "/roll Dexterity + Melee").result.goal == 13 + 3 + 1
    assert "+ 3 from Gorgool" in table.text(None)
    assert table.roll("Felix", "/roll Dexterity + Melee").result.goal == 13


def test_a_helper_gets_one_try_even_under_a_new_name():
    table = soiree()
    table.roll("Gorgool", "/aid Felix with Wits + Perform", 19)
    assert "already tried" in table.refusal("Gorgool", "/aid Felix with Passion")
    assert "already tried" in table.refusal("Gorgool", "/character Gorgool the Bold\n/aid Felix with Passion")
    assert table.roll("Felix", "/roll Wits").result.goal == 5
    assert table.roll("Gorgool", "/aid Felix with Passion").aided == "Felix Decados"


@pytest.mark.parametrize(
    ("typed", "faces", "told"),
    [
        ("4d6kh3", [5, 2, 6, 2], "4d6kh3. ! Rolled 5, 2, 6, 2 (dropped): total 13."),
        ("4D6 DL1", [5, 2, 6, 3], "4d6dl1. ! Rolled 5, 2 (dropped), 6, 3: total 14."),
        ("2d20kl1+5", [17, 4], "2d20kl1+5. ! Rolled 17 (dropped), 4, with +5: total 9."),
        ("4dF", [1, 2, 3, 3], "4dF. ! Rolled -1, 0, 1, 1: total 1."),
        ("2d6!", [6, 3, 6, 1], "2d6!. ! Rolled 6, 3, 6, 1: total 16."),
        ("2d6!kh1 - 1", [6, 3, 2], "2d6!kh1-1. ! Rolled 6, 3 (dropped), 2 (dropped), with -1: total 5."),
        ("1d6 !", [6, 3], "1d6!. ! Rolled 6, 3: total 9."),
        ("2d20kl1 + 5 for sneaking", [17, 4], "2d20kl1+5. ! Rolled 17 (dropped), 4, with +5: total 9."),
        ("1d6 for luck!", [6], "1d6. ! Rolled 6: total 6."),
        ("d%", [73], "1d100. ! Rolled 73: total 73."),
    ],
)
def test_the_dice_of_other_tables(typed, faces, told):
    table = soiree()
    table.post("Ana", f"/roll {typed}", plain=faces)
    assert told in table.text("Felix")


def test_dice_explode_only_so_often_and_some_must_count():
    table = soiree()
    assert len(table.post("Ana", "/secret roll 1d2!", plain=[2] * 101)[0].faces) == 101
    assert "must count" in table.refusal("Ana", "/roll 2d6kh3")
