from engine.ruleset import GameOver
from tests.games.warp_empires.table import KING, Table, attack


def totals(table):
    return table.battle.attacker.total, table.battle.defender.total


def test_the_worked_example():
    table = attack(
        "Templar Commander, Half-Giant Troops, Soldiers, Slave Soldiers",
        "Noble Troops, Warriors, Slave Soldiers, Stone Walls",
    )
    battle = table.battle
    assert totals(table) == (28, 18)
    assert battle.defender.lost == {"Noble Troops": 1, "Stone Walls": 1, "Slave Soldiers": 1}
    assert (battle.first_pick, battle.owed) == ("Noble Troops", 7)
    assert table.holds("Paris", "Kalak: Templar Commander, Half-Giant Troops")
    assert table.holds(battle.retreat, "Hamanu: Warriors")


def test_the_defender_wins_a_tie():
    assert attack("Warriors", "Mercenaries").battle.winner == "Hamanu"


def test_the_later_arrival_attacks():
    table = Table({"Kent": "Kalak: Warriors", "Rhine": "Hamanu: Warriors"}, {"Kalak": "March", "Hamanu": "March"})
    table.turn_of(Kalak="MOVE ALL FROM Kent TO Paris", Hamanu="MOVE ALL FROM Rhine TO Paris")
    assert (table.battle.attacker.owner, table.battle.winner) == ("Hamanu", "Kalak")


def test_the_only_side_with_a_leader_adds_five_once():
    assert totals(attack("2 Noble Officer", "Soldiers")) == (17, 4)
    assert totals(attack("Soldiers", "Noble Officer")) == (4, 11)
    assert totals(attack("2 Noble Officer", "Mercenary Captain")) == (12, 5)


def test_each_siege_tower_adds_five_when_it_attacks_a_settlement():
    towers = "2 Mekillot Siege Tower"
    assert totals(attack(towers, towers, at="Paris")) == (20, 10)
    assert totals(attack(towers, towers, at="Frisia")) == (20, 10)
    assert totals(attack(towers, towers, at="Wessex")) == (10, 10)


def test_the_loser_loses_half_its_units_rounded_up():
    assert attack("4 Gladiators", "4 Soldiers").battle.defender.lost == {"Soldiers": 2}
    assert attack("4 Gladiators", "5 Soldiers").battle.defender.lost == {"Soldiers": 3}


def test_the_losers_forts_are_destroyed_and_left_out_of_the_half():
    lost = attack("4 Gladiators", "2 Soldiers, Fortifications, Stone Walls").battle.defender.lost
    assert lost == {"Fortifications": 1, "Stone Walls": 1, "Soldiers": 1}


def test_the_winner_picks_the_first_loss_and_the_loser_the_rest():
    beaten = "Mul Troops, Druid, Soldiers, Slave Soldiers"
    assert list(attack("4 Gladiators", beaten).battle.defender.lost) == ["Mul Troops", "Slave Soldiers"]
    table = attack("4 Gladiators", beaten, orders="TARGET Templars, Druid", their_orders="LOSSES Soldiers")
    assert list(table.battle.defender.lost) == ["Druid", "Soldiers"]


def test_the_winner_picks_the_king_unless_it_targets_another():
    beaten = "King, Obsidian Golems, Soldiers"
    assert attack("5 Gladiators", beaten).battle.first_pick == KING
    table = attack("5 Gladiators", beaten, orders="TARGET Soldiers", their_orders="LOSSES King")
    assert table.holds(table.battle.retreat, "Hamanu: King")
    assert table.view(None).realms["Hamanu"].king_seen.place == table.battle.retreat


def test_the_winner_loses_the_smallest_force_that_covers_half():
    table = attack("Half-Giant Troops, Gladiators, 2 Slave Soldiers, Warriors", "Fortifications, Stone Walls")
    assert (table.battle.owed, table.battle.attacker.lost) == (6, {"Slave Soldiers": 2})


def test_the_winner_loses_leaders_last():
    assert attack("Mercenary Captain, Obsidian Golems", "Fortifications").battle.attacker.lost == {"Obsidian Golems": 1}
    lost = attack("Noble Officer, Mercenary Captain, Slave Soldiers", "Fortifications").battle.attacker.lost
    assert lost == {"Mercenary Captain": 1}


def test_the_winner_chooses_its_losses():
    table = attack("Gladiators, Soldiers", "Fortifications", orders="LOSSES Gladiators")
    assert table.holds("Paris", "Kalak: Soldiers")


def test_a_winner_that_cannot_pay_loses_everything_but_its_king():
    assert attack("King, Slave Soldiers", "2 Fortifications").holds("Paris", "Kalak: King")


def test_a_winner_that_is_wiped_out_takes_nothing():
    table = attack("Warriors", "Soldiers")
    assert table.holds("Paris", "")
    assert table.state.markers["Paris"] == "Hamanu"


def test_destroyed_units_return_to_the_pile_and_captured_leaders_do_not():
    table = attack("3 Gladiators", "Noble Officer, Stone Walls")
    assert table.loose_chits == ["Gladiators", "Stone Walls"]
    assert table.state.captured == ["Noble Officer"]


def test_a_beaten_attacker_retreats_the_way_it_came():
    table = Table({"York": "Kalak: 2 Soldiers", "Paris": "Hamanu: 2 Gladiators"}, {"Kalak": "March"})
    table.turn_of(Kalak="RETREAT TO Kent\nMOVE 2 Soldiers FROM York VIA Wessex TO Paris")
    assert table.holds("Wessex", "Kalak: Soldiers")


def test_an_attacker_whose_way_back_is_blocked_retreats_like_a_defender():
    stacks = {"Kent": "Kalak: 2 Soldiers", "Paris": "Hamanu: 2 Gladiators", "Frisia": "Hamanu: Druid"}
    table = Table(stacks, {"Kalak": "March", "Hamanu": "March"})
    table.turn_of(Kalak="MOVE ALL FROM Kent TO Paris", Hamanu="MOVE ALL FROM Frisia TO Kent")
    assert table.holds("Wessex", "Kalak: Soldiers")


def test_a_beaten_defender_retreats_by_its_list_or_towards_its_nearest_city():
    assert attack("2 Gladiators", "2 Soldiers", their_orders="RETREAT TO Rome, Breton").battle.retreat == "Breton"
    assert attack("2 Gladiators", "2 Soldiers", markers={"Toledo": "Hamanu"}).battle.retreat == "Loire"


def test_a_stack_with_no_retreat_is_destroyed():
    table = Table({"Eire": "Kalak: Druid", "Wessex": "Kalak: 3 Gladiators", "Alba": "Hamanu: 4 Slave Soldiers"})
    table.state.players["Kalak"].hand = ["March"]
    battle = table.turn_of(Kalak="MOVE ALL FROM Wessex TO Alba").battle
    assert (battle.trapped, battle.defender.lost, battle.owed) == (True, {"Slave Soldiers": 4}, 6)


def test_three_sides_fight_in_pairs_in_order_of_arrival():
    stacks = {"Kent": "Kalak: 2 Gladiators", "Rhine": "Hamanu: Warriors", "Paris": "Nibenay: Soldiers"}
    table = Table(stacks, {"Kalak": "March", "Hamanu": "March"}, seats=3)
    table.turn_of(Kalak="MOVE ALL FROM Kent TO Paris", Hamanu="MOVE ALL FROM Rhine TO Paris")
    fights = [(battle.attacker.owner, battle.defender.owner, battle.defender.total) for battle in table.of("Battle")]
    assert fights == [("Kalak", "Nibenay", 4), ("Hamanu", "Kalak", 7)]


def test_both_sides_refill_to_seven_after_a_battle():
    table = attack("Gladiators", "Soldiers", their_cards="Famine, Spies")
    refills = {event.to: len(event.cards) for event in table.of("Drew") if event.after_battle}
    assert refills == {("Kalak",): 7, ("Hamanu",): 5}


def test_a_card_drawn_after_one_battle_serves_in_the_next():
    stacks = {"Kent": "Kalak: Warriors, Soldiers", "Frisia": "Hamanu: Soldiers", "Paris": "Hamanu: Gladiators"}
    table = Table(stacks, {"Kalak": "March Orders"})
    table.state.deck("Kalak").pile.insert(0, "Bold Ploy")
    table.turn_of(Kalak="MOVE Warriors FROM Kent TO Frisia\nMOVE Soldiers FROM Kent TO Paris")
    assert table.of("Battle")[1].attacker.total == 14


def test_a_player_whose_king_dies_is_out_and_its_chits_and_markers_go():
    stacks = {"Kent": "Kalak: 3 Gladiators", "Paris": "Hamanu: King", "Kiev": "Hamanu: Noble Officer"}
    table = Table(stacks, {"Kalak": "March"}, seats=3).turn_of(Kalak="MOVE ALL FROM Kent TO Paris")
    assert (table.waiting.seats, table.waiting.out) == (("Kalak", "Nibenay"), ("Hamanu",))
    assert table.loose_chits == ["Gladiators", "Noble Officer"]
    assert table.state.places("Hamanu") == table.state.players["Hamanu"].hand == []


def test_the_last_king_wins():
    assert attack("3 Gladiators", "King").waiting == GameOver(("Kalak",), "death of Kings")


def test_if_the_last_kings_die_together_it_is_a_draw():
    stacks = {"Kent": "Kalak: 3 Gladiators", "Paris": "Hamanu: King", "Dogger": "Hamanu: 3 Gladiators"}
    table = Table(stacks, {"Kalak": "March", "Hamanu": "March"})
    table.turn_of(Kalak="MOVE ALL FROM Kent TO Paris", Hamanu="MOVE ALL FROM Dogger TO York")
    assert table.waiting == GameOver(("Kalak", "Hamanu"), "all fell together")


def test_at_the_turn_limit_revenue_wins_then_force_then_the_dice():
    richer = Table({"York": "Kalak: Gladiators"}, markers={"Tver": "Hamanu"}, turn_limit=2)
    assert richer.turn_of().turn_of().waiting == GameOver(("Hamanu",), "turn limit")
    assert Table({"Moscow": "Hamanu: Soldiers"}, turn_limit=1).turn_of().waiting.winners == ("Hamanu",)
    assert Table(turn_limit=1).turn_of({"victory": [2]}).waiting.winners == ("Hamanu",)
