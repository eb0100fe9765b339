"""The War and Symbiot phases, with the two ministry fleets and Byzantium II."""

from itertools import product

import pytest

from games.emperor_wars.events import Battle, Eliminated, SymbiotsRolled
from pbem.reports.preview import preview
from tests.games.emperor_wars.table import FEEBLE, HAND_54, HAND_62, HAND_74, Table, deal, loss, win


def attack(cards, planet="Delphi", table=None, orders="", **dice):
    return (table or Table()).run({"cards": cards, **dice}, Hawkwood=f"ATTACK {planet} {orders}")


def dealt(table):
    return len(table.battle.attacker.dealt), len(table.battle.defender.dealt)


def starship_bonus(side):
    return {card.bonus for card in side.played if card.type == "Starship"}


@pytest.mark.parametrize(
    ("defenders", "orders", "cards"), [(5, "", (8, 8)), (4, "", (10, 8)), (4, "WITH 3", (8, 10)), (0, "", (10, 8))]
)
def test_the_side_with_more_fleets_draws_two_more_cards(defenders, orders, cards):
    table = Table()
    table["Hazat"].fleets = defenders
    assert dealt(attack(win(), table=table, orders=orders)) == cards


def test_the_defender_wins_ties():
    battle = attack(deal(HAND_62, HAND_54), "Stormhold").battle
    assert (battle.attacker.total, battle.defender.total, battle.attacker_won) == (62, 62, False)


@pytest.mark.parametrize(("roll", "left"), [(3, 5), (4, 4)])
def test_the_loser_loses_a_fleet_and_the_winner_on_four_or_more(roll, left):
    table = attack(win(), losses=[roll])
    assert (table["Hawkwood"].fleets, table["Hazat"].fleets) == (left, 4)
    table = attack(loss(), losses=[roll])
    assert (table["Hawkwood"].fleets, table["Hazat"].fleets, table.holder("Delphi")) == (4, left, "Hazat")


def test_a_defender_with_no_fleets_may_win_and_loses_none():
    table = Table()
    table["Hazat"].fleets = 0
    attack(loss((10, 8)), table=table, losses=[6])
    assert (table.battle.attacker_won, table["Hazat"].fleets) == (False, 0)


def test_a_defender_with_no_fleets_plays_no_starships():
    table = Table()
    table["Hazat"].fleets = 0
    defender = attack(deal(HAND_62, HAND_74, (10, 8)), table=table).battle.defender
    assert {"Space Dreadnought", "Battle Carrier"} <= set(defender.discarded)
    assert "Starship" not in {card.type for card in defender.played}
    assert table.battle.attacker_won


@pytest.mark.parametrize(
    ("roll", "holder", "scepters"),
    [(1, "Hawkwood", 5), (2, "Hawkwood", 5), (3, "Hazat", 6), (4, "Hazat", 6), (5, "Hawkwood", 6), (6, "Hawkwood", 6)],
)
def test_the_conquest_table(roll, holder, scepters):
    table = attack(win(), conquest=[roll])
    assert (table.holder("Delphi"), table["Hawkwood"].scepters, table["Hazat"].scepters) == (
        holder,
        scepters,
        10 - scepters,
    )


def test_a_scepter_that_is_not_there_is_not_rerolled():
    table = Table()
    table["Hazat"].scepters, table["AlMalik"].scepters = 0, 10
    attack(win(), table=table, conquest=[3])
    assert (table.holder("Delphi"), table["Hawkwood"].scepters) == ("Hazat", 5)


def test_cities_survive_conquest():
    table = Table()
    table.realm.planets["Delphi"].cities = 2
    assert attack(win(), table=table).realm.income("Hawkwood") == 16 + 8


def test_a_rebel_planet_has_one_fleet_and_falls_without_a_roll():
    table = attack(win((10, 8)), "Hope", conquest=[3])
    assert (table.battle.defender.fleets, table.battle.conquest_roll, table.holder("Hope")) == (1, None, "Hawkwood")


def test_mercenaries_cost_one_firebird():
    table = attack(deal(["Mercenaries", *HAND_74[1:]], FEEBLE))
    assert (table["Hawkwood"].firebirds, len(table.battle.attacker.drawn)) == (10, 1)


def test_military_disaster_costs_the_enemy_a_fleet_even_in_defeat():
    table = attack(deal([*HAND_54[:7], "Military Disaster"], HAND_74), losses=[4])
    assert (table["Hawkwood"].fleets, table["Hazat"].fleets) == (4, 3)


def test_no_more_fleets_are_lost_than_were_sent():
    table = attack(deal(FEEBLE, [*HAND_74[:7], "Military Disaster"], (8, 10)), orders="WITH 1")
    assert table["Hawkwood"].fleets == 4


def test_battle_casualty_costs_the_enemy_a_noble_even_in_defeat():
    table = attack(deal([*HAND_54[:7], "Battle Casualty"], HAND_74), orders="\nPREFER Battle Casualty")
    assert (table.battle.attacker_won, table["Hawkwood"].nobles, table["Hazat"].nobles) == (False, 5, 4)


def test_an_attacker_that_loses_its_last_noble_conquers_nothing():
    table = Table()
    table["Hawkwood"].nobles = 1
    cards = deal(HAND_74, [*HAND_54[:7], "Battle Casualty"])
    table.run({"cards": cards}, Hawkwood="ATTACK Delphi", Hazat="PREFER Battle Casualty")
    assert (table.battle.attacker_won, table.holder("Delphi"), table["Hawkwood"].eliminated) == (True, "Hazat", True)


def test_one_attack_is_fought_from_up_to_three_ranked_lines():
    table = Table().run(Hawkwood="RETAKE\nATTACK Delphi\nATTACK Hope\nATTACK Kish")
    assert table.battle.planet == "Delphi"
    assert table.outcomes("Hawkwood") == ["too_many_attacks", "nothing_lost", "done", "already_attacked"]


def test_an_attack_needs_a_fleet():
    table = Table()
    table["Hawkwood"].fleets = 0
    assert attack([], table=table).outcomes("Hawkwood") == ["no_fleets"]


def test_a_planet_that_has_changed_hands_is_passed_over():
    table = Table().run({"cards for Hawkwood": win((10, 8))}, Hawkwood="ATTACK Hope", Hazat="ATTACK Hope\nATTACK Kish")
    assert table.outcomes("Hazat") == ["changed_hands", "done"]


def test_retake_strikes_back_at_a_conqueror_whose_fleets_still_defend():
    table = Table().run({"cards for Hawkwood": win()}, Hawkwood="ATTACK Delphi", Hazat="RETAKE")
    counter = table.all(Battle)[1]
    assert (counter.planet, counter.defender.name, counter.defender.fleets) == ("Delphi", "Hawkwood", 5)


@pytest.mark.parametrize(("fleets", "holder"), [(2, "Hazat"), (1, "Hawkwood")])
def test_a_last_planet_falls_only_with_the_last_fleet(fleets, holder):
    table = Table()
    table.leave_only("Hazat", "Delphi")
    table["Hazat"].fleets = fleets
    attack(win((10, 8)), table=table, conquest=[6])
    assert (table.holder("Delphi"), table["Hawkwood"].scepters) == (holder, 6)
    assert table["Hazat"].eliminated == (holder == "Hawkwood")


def test_byzantium_is_guarded_by_two_more_cards_and_five_for_ground_units():
    table = Table()
    table.crown("Hazat")
    attack(deal(HAND_74, HAND_54, (8, 10)), "Byzantium II", table)
    assert (dealt(table), table.battle.defender.total, table.realm.regent) == ((8, 10), 74, "Hazat")


def storm(table, roll):
    table["Hawkwood"].church = table["Hawkwood"].guild = 9
    table.appoint("AlMalik", "Stigmata Fleet")
    return attack(win((8, 10)), "Byzantium II", table, conquest=[roll])


def test_the_conqueror_of_byzantium_turns_rogue():
    table = Table()
    table.crown("Hazat", terms=3)
    realm = storm(table, 1).realm
    assert (realm.rogue, realm.rogue_wins_after, table["Hawkwood"].church, table["Hawkwood"].guild) == (
        "Hawkwood",
        6,
        0,
        0,
    )
    assert realm.ministry_of("AlMalik") is None


def test_a_scepter_won_at_byzantium_does_not_take_it():
    table = Table()
    table.crown("Hazat", terms=3)
    assert (storm(table, 3).realm.regent, table.realm.terms) == ("Hazat", 3)


def test_a_rogue_has_no_last_planet_rule_and_its_conqueror_starts_a_fresh_count():
    table = Table()
    table.leave_only("Hazat")
    table.make_rogue("Hazat")
    table.realm.turn = 4
    attack(win((8, 10)), "Byzantium II", table)
    assert (table.one(Eliminated).house, table.realm.rogue, table.realm.rogue_wins_after) == ("Hazat", "Hawkwood", 9)


def with_ministry(ministry, house="Hawkwood"):
    table = Table()
    table.appoint(house, ministry)
    table["LiHalan"].excommunicated_until = 1
    return table


@pytest.mark.parametrize(
    ("ministry", "holder", "joins"),
    [
        ("Imperial Fleet", "Rebels", True),
        ("Imperial Fleet", "LiHalan", True),
        ("Imperial Fleet", "Hazat", False),
        ("Imperial Fleet", "Symbiots", False),
        ("Stigmata Fleet", "Rebels", True),
        ("Stigmata Fleet", "LiHalan", False),
        ("Stigmata Fleet", "Hazat", False),
    ],
)
def test_where_a_ministry_fleet_attacks_with_2_for_starships(ministry, holder, joins):
    table = with_ministry(ministry)
    table.realm.planets["Hope"].holder = holder
    attacker = attack(win(), "Hope", table).battle.attacker
    assert (attacker.fleets, starship_bonus(attacker)) == ((7, {2}) if joins else (5, {0}))


@pytest.mark.parametrize("ministry", ["Imperial Fleet", "Stigmata Fleet"])
def test_a_ministry_fleet_defends_its_minister_and_needs_no_upkeep(ministry):
    table = attack(loss((8, 10)), table=with_ministry(ministry, "Hazat"))
    assert (table.battle.defender.fleets, starship_bonus(table.battle.defender)) == (7, {2})
    assert table["Hazat"].firebirds == table.realm.income("Hazat") - 5


@pytest.mark.parametrize(("orders", "left"), [("", (5, 1)), ("\nLOSSES OWN", (4, 2))])
def test_an_imperial_fleet_is_lost_first_and_rebuilt_at_the_vote(orders, left):
    table = attack(loss((10, 8)), "Hope", with_ministry("Imperial Fleet"), orders)
    assert (table["Hawkwood"].fleets, table.realm.ministries["Imperial Fleet"].fleets) == left
    assert table.run().realm.ministries["Imperial Fleet"].fleets == 2


def infested(*planets):
    table = with_ministry("Stigmata Fleet")
    for planet in planets:
        table.realm.planets[planet].holder = "Symbiots"
    return table


def test_the_stigmata_fleet_must_attack_a_symbiot_planet_which_its_minister_keeps():
    table = infested("Ravenna").run({"cards for the Stigmata": deal(HAND_74, [], (8, 0))}, Hawkwood="ATTACK Hope")
    duty, own = table.all(Battle)
    assert (duty.attacker.fleets, duty.defender.fleets, duty.defender.deck) == (2, 5, "symbiot")
    assert (table.holder("Ravenna"), table["Hawkwood"].research, own.planet) == ("Hawkwood", 0, "Hope")


@pytest.mark.parametrize(("orders", "planet"), [("", "Stigmata"), ("PURGE Ravenna", "Ravenna")])
def test_the_minister_chooses_the_stigmata_fleets_target(orders, planet):
    assert infested("Ravenna", "Stigmata", "Sutek").run(Hawkwood=orders).battle.planet == planet


def test_stigmata_retaken_by_another_house_goes_back_to_its_minister():
    table = infested("Stigmata")
    table.realm.ministries["Stigmata Fleet"].fleets = 0
    table["Hazat"].techs = ["Xenobiology"]
    assert table.run({"cards": deal(HAND_74, [], (8, 0))}, Hazat="ATTACK Stigmata").holder("Stigmata") == "Hawkwood"


def swarm(*faces, table=None, hand=FEEBLE, cards=10):
    return (table or Table()).run({"symbiots": [1, *faces], "cards": deal([], hand, (0, cards))})


def test_a_given_house_meets_the_symbiots_one_turn_in_36():
    targets = [Table().run({"symbiots": faces}).one(SymbiotsRolled).target for faces in product(range(1, 7), repeat=2)]
    assert targets == ["Hawkwood", "Decados", "Hazat", "LiHalan", "AlMalik", "Stigmata"] + [None] * 30


def test_a_planet_taken_by_symbiots_is_left_barren_and_no_scepter_is_lost():
    table = Table()
    table.realm.planets["Delphi"].cities = 3
    delphi = swarm(3, 1, 6, table=table).realm.planets["Delphi"]
    assert (table.battle.attacker.fleets, delphi.holder, delphi.type, delphi.cities) == (6, "Symbiots", "Barren", 0)
    assert table["Hazat"].scepters == 5


def test_the_stigmata_fleet_joins_every_defence_against_symbiots_but_its_bonus_is_the_ministers():
    for house, bonus in (("Hawkwood", 0), ("Hazat", 2)):
        defender = swarm(3, 1, 1, table=with_ministry("Stigmata Fleet", house), hand=HAND_74).battle.defender
        assert (defender.fleets, defender.lent, starship_bonus(defender)) == (7, {"Stigmata Fleet": 2}, {bonus})


def test_stigmata_without_a_minister_is_defended_by_its_two_fleets_with_2_for_ground_units():
    table = swarm(6, 2, hand=HAND_74, cards=8)
    assert (table.battle.defender.fleets, table.battle.defender.total, table.holder("Stigmata")) == (2, 82, None)


def test_symbiots_never_attack_byzantium():
    table = Table()
    table.leave_only("Hazat")
    table.crown("Hazat")
    assert swarm(3, table=table).all(Battle) == []


def test_the_last_planet_rule_holds_against_symbiots():
    table = Table()
    table.leave_only("Hazat", "Delphi")
    assert swarm(3, 1, table=table).battle.last_planet_held
    assert table.holder("Delphi") == "Hazat"


@pytest.mark.parametrize(("orders", "lost"), [("", "1 fleet of the Imperial Fleet"), ("\nLOSSES OWN", "1 fleet.")])
def test_the_report_says_whose_fleet_was_lost(orders, lost):
    table = attack(loss((10, 8)), "Hope", with_ministry("Imperial Fleet"), orders)
    assert f"Hawkwood loses {lost}" in " ".join(preview(table, "Hawkwood").text.split())
