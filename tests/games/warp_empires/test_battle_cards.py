from tests.games.warp_empires.table import KING, Table, attack

ALWAYS = "USE BATTLE CARDS ALWAYS"


def played(side):
    return [(play.card, play.unit or play.force) for play in side.cards]


def test_bold_ploy_adds_ten():
    assert attack("Soldiers", "Gladiators", "Bold Ploy").battle.attacker.total == 14
    assert attack("Gladiators", "Soldiers", their_cards="Bold Ploy").battle.defender.total == 14


def test_surprise_attack_adds_two_for_each_attacking_unit():
    table = attack("3 Soldiers", "2 Gladiators", "Surprise Attack", "Surprise Attack", their_orders=ALWAYS)
    assert (table.battle.attacker.total, table.battle.defender.total) == (18, 14)


def test_animate_dead_adds_a_unit_of_force_five_that_cannot_pay_losses():
    table = attack("Druid", "Gladiators", "Animate Dead")
    assert (table.battle.attacker.total, table.battle.attacker.lost) == (10, {"Druid": 1})
    assert table.holds("Paris", "")


def test_wall_of_fire_gives_the_defender_a_unit_of_force_eight():
    table = attack("Templars", "Druid", "Wall of Fire", "Wall of Fire", ALWAYS)
    assert (table.battle.attacker.total, table.battle.defender.total) == (8, 13)


def test_fire_storm_kills_a_random_unit_before_force_is_counted():
    table = attack("Templars", "Gladiators, Soldiers", "Fire Storm", dice={"battle": [2]})
    assert played(table.battle.attacker) == [("Fire Storm", "Soldiers")]
    assert table.battle.defender.total == 7


def test_the_winner_pays_for_a_fire_storms_victim_too():
    table = attack("Templars, 2 Slave Soldiers", "Gladiators, Soldiers", "Fire Storm", "", ALWAYS, dice={"battle": [2]})
    assert (table.battle.defender.lost, table.battle.owed) == ({"Gladiators": 1, "Soldiers": 1}, 6)
    assert table.holds("Paris", "Kalak: Templars")


def test_a_side_that_fire_storm_wipes_out_plays_no_card():
    table = attack("Druid, Soldiers", "Gladiators", "Fire Storm", "Bold Ploy", ALWAYS, ALWAYS)
    assert played(table.battle.defender) == []
    assert table.holds("Paris", "Kalak: Druid")


def test_mind_control_borrows_a_random_unit_which_goes_back_after_the_losses():
    table = attack("Druid", "Gladiators, Soldiers", "Mind Control", dice={"battle": [1]})
    assert (table.battle.attacker.total, table.battle.defender.total) == (12, 4)
    assert table.battle.attacker.lost == {"Druid": 1}
    assert table.holds(table.battle.retreat, "Hamanu: Gladiators")


def test_a_controlled_unit_rejoins_a_side_that_wins():
    table = attack("Druid", "3 Gladiators", "Mind Control", orders=ALWAYS)
    assert (table.battle.attacker.total, table.battle.defender.total) == (12, 14)
    assert table.holds("Paris", "Hamanu: 2 Gladiators")


def test_a_controlled_fort_falls_with_its_side():
    assert attack("Druid", "Fortifications", "Mind Control").battle.defender.lost == {"Fortifications": 1}


def test_slaughter_eliminates_the_losing_side_even_a_king():
    table = attack("9 Gladiators", "King, 3 Soldiers", "Slaughter", orders="TARGET Soldiers")
    assert (table.battle.defender.lost, table.battle.owed) == ({KING: 1, "Soldiers": 3}, 11)


def test_slaughter_is_kept_if_the_battle_is_lost_or_nobody_would_escape():
    assert played(attack("Soldiers", "2 Gladiators", "Slaughter", orders=ALWAYS).battle.attacker) == []
    assert played(attack("Gladiators", "Soldiers", "Slaughter", orders=ALWAYS).battle.attacker) == []


def test_a_battle_spell_needs_a_wizard_in_the_stack_and_without_one_costs_nothing():
    table = attack("Soldiers", "Gladiators", "Animate Dead", orders="PLAY Animate Dead ON Paris\nKEEP Animate Dead")
    assert table.outcomes() == ["done", "no_wizard", "done"]
    assert "Animate Dead" in table.view("Kalak").hand


def test_fire_storm_comes_first_and_can_kill_the_wizard_before_he_casts():
    table = attack("Druid, Gladiators", "Templars", "Mind Control", "Fire Storm", ALWAYS, ALWAYS, dice={"battle": [1]})
    assert (played(table.battle.attacker), played(table.battle.defender)) == ([], [("Fire Storm", "Druid")])


def test_the_attacker_casts_first():
    table = attack("Druid, Soldiers", "Templars", "Fire Storm", "Fire Storm", ALWAYS, ALWAYS)
    assert played(table.battle.defender) == []
    assert table.holds("Paris", "Kalak: Druid")


def test_bonuses_come_last_and_count_borrowed_and_summoned_units():
    table = attack("Druid", "2 Soldiers", "Surprise Attack, Animate Dead, Mind Control", orders=ALWAYS)
    assert played(table.battle.attacker) == [("Mind Control", "Soldiers"), ("Animate Dead", 5), ("Surprise Attack", 6)]


def test_kings_are_immune_to_fire_storm_and_mind_control_unless_the_option_says_not():
    assert played(attack("Druid", "King", "Fire Storm, Mind Control", orders=ALWAYS).battle.attacker) == []
    assert attack("Druid", "King", "Fire Storm", orders=ALWAYS, kings_immune=False).waiting.winners == ("Kalak",)


def test_if_needed_plays_the_fewest_and_smallest_cards_that_win():
    hand = "Animate Dead, Bold Ploy, Surprise Attack"
    assert played(attack("Druid", "Soldiers", hand).battle.attacker) == []
    assert played(attack("Druid", "Gladiators", hand).battle.attacker) == [("Animate Dead", 5)]
    assert played(attack("Druid", "2 Gladiators", hand).battle.attacker) == [("Bold Ploy", 10)]
    assert played(attack("Druid", "5 Gladiators", hand).battle.attacker) == []


def test_if_needed_is_judged_before_the_enemys_cards():
    battle = attack("Gladiators", "Soldiers", "Bold Ploy", "Bold Ploy").battle
    assert (battle.attacker.total, battle.defender.total) == (7, 14)


def test_a_king_who_leads_spends_no_card():
    battle = attack("King", "2 Soldiers", "Bold Ploy, Animate Dead, Fire Storm").battle
    assert (battle.attacker.total, battle.defender.total, played(battle.attacker)) == (15, 8, [])


def test_a_king_answers_the_enemys_cards_with_the_fewest_that_are_sure_to_win():
    battle = attack("King", "2 Soldiers", "Bold Ploy, Animate Dead, Fire Storm", "Bold Ploy").battle
    assert (battle.defender.total, played(battle.attacker)) == (18, [("Animate Dead", 5)])


def test_a_king_who_cannot_be_sure_plays_every_card_unless_it_is_never_to_be():
    table = attack("King", "6 Soldiers", "Fire Storm, Animate Dead, Bold Ploy", orders="USE Bold Ploy NEVER")
    assert [card for card, _ in played(table.battle.attacker)] == ["Fire Storm", "Animate Dead"]


def test_a_king_allows_for_the_worst_that_mind_control_can_do():
    table = attack("King, Obsidian Golems, Soldiers", "Druid, Gladiators", "Bold Ploy", "Mind Control", "", ALWAYS)
    assert (table.battle.winner, played(table.battle.attacker)) == ("Kalak", [("Bold Ploy", 10)])


def test_two_kings_outbid_each_other():
    battle = attack("King, Soldiers", "King", "Animate Dead, Bold Ploy", "Wall of Fire, Bold Ploy").battle
    assert (battle.attacker.total, battle.defender.total) == (29, 28)


def test_a_side_whose_only_unit_is_under_mind_control_loses_it():
    table = attack("Druid, Soldiers", "Gladiators", "Mind Control", orders=ALWAYS)
    assert (table.battle.defender.lost, table.battle.retreat) == ({"Gladiators": 1}, None)


def test_a_controlled_unit_counts_towards_the_losers_half():
    table = attack("Druid, 3 Gladiators", "Mul Troops, 2 Soldiers", "Mind Control", orders=ALWAYS)
    assert table.holds(table.battle.retreat, "Hamanu: Mul Troops")


def test_an_order_for_a_territory_outranks_a_general_one():
    orders = "USE BATTLE CARDS AT Paris ALWAYS\nUSE Bold Ploy NEVER"
    assert attack("Gladiators", "Soldiers", "Bold Ploy", orders=orders).battle.attacker.total == 17
    assert attack("Soldiers", "Gladiators", "Bold Ploy", orders=orders, at="Frisia").battle.attacker.total == 4


def test_play_commits_one_copy_and_saves_it_from_an_earlier_battle():
    stacks = {"Kent": "Kalak: 2 Soldiers", "Frisia": "Hamanu: Gladiators", "Paris": "Hamanu: Slave Soldiers"}
    table = Table(stacks, {"Kalak": "March Orders, Bold Ploy"})
    table.turn_of(Kalak="MOVE Soldier FROM Kent TO Frisia\nMOVE Soldier FROM Kent TO Paris\nPLAY Bold Ploy AT Paris")
    assert [battle.attacker.total for battle in table.of("Battle")] == [4, 14]


def test_a_committed_card_is_kept_if_no_battle_comes():
    table = Table(hands={"Kalak": "Bold Ploy"}).turn_of(Kalak="PLAY Bold Ploy ON York")
    assert (table.outcomes(), table.spent, table.refused) == (["no_occasion"], [], [])


def test_a_king_wastes_no_card_on_rebels_that_he_beats_anyway():
    table = Table({"Paris": "Rebels: 6 Rebels"}, {"Kalak": "March, Bold Ploy"})
    assert played(table.turn_of(Kalak="MOVE ALL FROM York TO Paris").battle.attacker) == []
