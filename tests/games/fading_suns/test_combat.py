import pytest

from tests.games.fading_suns.table import soiree

THRUST = "/attack Estaban with rapier"


@pytest.mark.parametrize(("roll", "points", "dice"), [(2, 1, 5), (3, 1, 6), (10, 3, 8), (13, 8, 13)])
def test_bonus_dice_join_the_weapons_and_a_critical_doubles_only_them(roll, points, dice):
    rolled = soiree().roll("Felix", THRUST, roll, damage=[1] * dice)
    assert (rolled.result.victory_points, len(rolled.damage.faces)) == (points, dice)


def test_a_miss_rolls_no_damage():
    table = soiree()
    assert table.roll("Felix", THRUST, 14).damage is None
    assert table.sheet("Estaban").wounds == 0


def test_damage_dice_succeed_on_13_with_no_criticals():
    assert soiree().roll("Felix", THRUST, 1, damage=[13, 14, 20, 19, 1]).damage.points == 2


@pytest.mark.parametrize(("pull", "roll", "bonus"), [(1, 10, 1), (2, 13, 2), (5, 10, 3), (1, 2, 0)])
def test_pulling_a_punch_caps_the_bonus_dice(pull, roll, bonus):
    damage = soiree().roll("Felix", f"/attack Estaban with my rapier, pull {pull}", roll).damage
    assert (damage.bonus_dice, len(damage.faces)) == (bonus, 5 + bonus)


@pytest.mark.parametrize(("armour", "shield", "left"), [(0, 0, 4), (2, 0, 6), (2, 1, 7), (4, 4, 9)])
def test_armour_and_shields_reduce_damage_to_no_less_than_0(armour, shield, left):
    table = soiree()
    table.post("Narrator", f"/armor {armour} for Estaban\n/shield {shield} for Estaban")
    table.roll("Felix", THRUST, 1, damage=[1] * 5)
    assert table.sheet("Estaban").vitality_left == left


def test_vitality_stops_at_0_and_heals_from_there_to_its_total():
    table = soiree()
    table.roll("Narrator", "/attack Felix with rapier for Estaban", 13, damage=[1] * 13)
    assert "Felix Decados takes 13 damage. Vitality 0 of 10." in table.text("Gorgool")
    table.post("Narrator", "/heal Felix 4\n/wound Felix 1")
    assert table.sheet("Felix").vitality_left == 3
    table.post("Narrator", "/heal Felix 99")
    assert "heals 7 damage. Vitality 10 of 10" in table.text("Felix")


def test_without_vitality_damage_is_counted():
    table = soiree()
    table.post("Narrator", "/armour 1 for Gorgool\n/damage 3 dice to Gorgool ; a fall", damage=[2, 3, 4])
    assert "Gorgool takes 2 damage: 3, less 1 for armour. Damage so far: 2." in table.text(None)


def test_weapons_have_the_rules_dice_unless_given_others():
    table = soiree()
    table.post("Felix", "/weapons Knife, blaster and war axe 6 dice")
    assert table.sheet("Felix").weapons == {"rapier": 5, "knife": 3, "blaster": 7, "war axe": 6}
    rolled = table.roll("Felix", "/attack with axe +1 using Wits + Melee -3", 1)
    assert (rolled.result.goal, rolled.target, len(rolled.damage.faces)) == (10, None, 6)


def test_an_attack_takes_the_modifier_of_a_call_for_its_traits():
    table = soiree()
    table.post("Narrator", "/call Felix for Dexterity + Melee -3")
    assert table.roll("Felix", THRUST).result.goal == 10


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("/attack Estaban with rapeir", "Did you mean rapier?"),
        ("/attack Estaban with blaster", "Take one up"),
        ("/attack Esteban with rapier", "Did you mean Estaban de Aragon?"),
        ("/attack the door with rapier", "leave the target out"),
        ("/weapons knife\n/attack Estaban", 'as in "/attack Estaban with rapier"'),
        (f"{THRUST} pull 0", "from 1 to 30"),
        ("/weapons axe", "a weapon and its dice"),
        ("/weapons axe 500", "from 1 to 30 dice"),
        ("/weapons axe 6\n/attack with axe", "Name the traits"),
        ("/weapons blaster\n/attack with blaster", "Name the traits"),
    ],
)
def test_faulty_attacks(text, why):
    assert why in soiree().refusal("Felix", text)
