import pytest

from tests.games.warp_empires.table import Table

LED = {"Paris": "Hamanu: Noble Officer, Templar Commander, Obsidian Golems"}


def test_assassin_kills_a_stacks_best_leader_at_any_range_and_he_returns_to_the_pile():
    table = Table(LED, {"Kalak": "Assassin"}).turn_of(Kalak="PLAY Assassin ON Paris")
    assert table.holds("Paris", "Hamanu: Noble Officer, Obsidian Golems")
    assert (table.loose_chits, table.state.captured) == (["Templar Commander"], [])


def test_assassin_cannot_kill_a_king_and_is_wasted():
    table = Table(hands={"Kalak": "Assassin"}).turn_of(Kalak="PLAY Assassin ON Moscow")
    assert table.holds("Moscow", "Hamanu: King")
    assert table.spent == ["Assassin"]


def test_assassin_kills_a_king_under_the_printed_rule():
    table = Table(hands={"Kalak": "Assassin"}, kings_immune=False).turn_of(Kalak="PLAY Assassin ON Moscow")
    assert table.waiting.winners == ("Kalak",)


def test_open_rebellion_puts_2d6_rebels_in_a_city_and_they_remove_its_marker():
    table = Table(hands={"Kalak": "Open Rebellion"}, markers={"Paris": "Hamanu"})
    table.turn_of({"card": [3, 5]}, Kalak="PLAY Open Rebellion ON Paris")
    assert table.holds("Paris", "Rebels: 8 Rebels")
    assert "Paris" not in table.state.markers
    assert table.turn_of().holds("Paris", "Rebels: 8 Rebels")


def test_revolt_puts_1d6_rebels_in_a_village():
    table = Table(hands={"Kalak": "Revolt"})
    assert "needs Village terrain" in table.problems("Kalak", "PLAY Revolt ON Paris")[0]
    assert table.turn_of({"card": [4]}, Kalak="PLAY Revolt ON Frisia").holds("Frisia", "Rebels: 4 Rebels")


def test_rebels_attack_the_garrison_that_stays_and_vanish_if_beaten():
    table = Table({"Frisia": "Hamanu: Druid, Warriors, Slave Soldiers"}, {"Kalak": "Revolt", "Hamanu": "March"})
    table.turn_of({"card": [6]}, Kalak="PLAY Revolt ON Frisia", Hamanu="MOVE Druid FROM Frisia TO Paris")
    assert table.holds("Paris", "Hamanu: Druid")
    assert (table.battle.attacker.owner, table.battle.attacker.lost) == ("Rebels", {"Rebels": 6})
    assert table.holds("Frisia", "Hamanu: Warriors")
    assert table.loose_chits == ["Slave Soldiers"]


def test_rebels_that_win_take_losses():
    table = Table({"Frisia": "Hamanu: Soldiers"}, {"Kalak": "Revolt"})
    assert table.turn_of({"card": [6]}, Kalak="PLAY Revolt ON Frisia").holds("Frisia", "Rebels: 4 Rebels")


@pytest.mark.parametrize("card", ["Disease", "Halfling Infiltrators"])
def test_disease_and_halfling_infiltrators_kill_a_random_unit_in_an_adjacent_stack(card):
    table = Table({"Kent": "Hamanu: King, Druid, Soldiers"} | LED, {"Kalak": card})
    assert "next to Paris" in table.problems("Kalak", f"PLAY {card} ON Paris")[0]
    assert table.turn_of({"card": [2]}, Kalak=f"PLAY {card} ON Kent").holds("Kent", "Hamanu: King, Druid")


def test_events_come_before_movement_and_a_line_that_names_the_dead_is_skipped():
    table = Table({"Kent": "Hamanu: Druid, Soldiers"}, {"Kalak": "Disease", "Hamanu": "March"})
    table.turn_of(Kalak="PLAY Disease ON Kent", Hamanu="MOVE Druid FROM Kent TO Paris\nMOVE ALL FROM Kent TO Frisia")
    assert table.outcomes("Hamanu") == ["no_units", "done"]


def test_a_card_whose_target_has_gone_is_kept():
    table = Table({"Kent": "Hamanu: Druid"}, {"Kalak": "2 Disease"}).turn_of(Kalak="PLAY Disease ON Kent\n" * 2)
    assert (table.outcomes(), table.spent) == (["done", "no_target"], ["Disease"])


def test_pestilence_stops_a_citys_income_for_one_turn_but_not_its_upkeep():
    table = Table({"Moscow": "Hamanu: 3 Soldiers"}, {"Kalak": "Pestilence"}).turn_of(Kalak="PLAY Pestilence ON Moscow")
    assert table.view("Hamanu").own.gold == 10
    assert table.holds("Moscow", "Hamanu: King, 3 Soldiers")
    assert table.turn_of().view("Hamanu").own.gold == 17


def test_famine_stops_a_villages_income():
    table = Table(hands={"Kalak": "Famine"}, markers={"Tver": "Hamanu"}).turn_of(Kalak="PLAY Famine ON Tver")
    assert table.view("Hamanu").own.gold == 17


def test_elven_traders_bring_1d6_gold():
    table = Table(hands={"Kalak": "Elven Traders"}).turn_of({"card": [4]}, Kalak="PLAY Elven Traders")
    assert table.view("Kalak").own.gold == 10 + 4 + 7


def test_merchant_caravan_brings_2d6_gold():
    table = Table(hands={"Kalak": "Merchant Caravan"}).turn_of({"card": [4, 6]}, Kalak="PLAY Merchant Caravan")
    assert table.view("Kalak").own.gold == 10 + 10 + 7
    assert table.of("GoldFound", seat="Hamanu") == []


def test_spies_look_at_a_stack_before_the_moves_and_after_them():
    table = Table({"Paris": "Hamanu: Druid, Soldiers"}, {"Kalak": "Spies", "Hamanu": "March"})
    table.turn_of(Kalak="PLAY Spies ON Paris", Hamanu="MOVE Druid FROM Paris TO Loire")
    assert [seen.units for seen in table.of("StackSeen", seat="Kalak")] == [
        {"Druid": 1, "Soldiers": 1},
        {"Soldiers": 1},
    ]
    assert table.of("StackSeen", seat="Hamanu") == []


def test_spies_look_at_a_hand_after_the_draw():
    table = Table(hands={"Kalak": "Spies", "Hamanu": "Famine"}).turn_of(Kalak="PLAY Spies ON Hamanu")
    assert table.of("HandSeen", seat="Kalak")[0].cards == ("Famine", *["March"] * 5)


def test_divination_shows_the_top_ten_after_the_deal():
    table = Table(hands={"Kalak": "Divination"})
    table.state.deck("Kalak").pile[10:10] = ["Famine"] * 9 + ["Revolt", "Spies"]
    table.turn_of(Kalak="PLAY Divination")
    assert table.of("DeckSeen", seat="Kalak")[0].cards == (*["Famine"] * 9, "Revolt")
    assert table.of("DeckSeen", seat="Hamanu") == []


def test_expose_traitor_negates_the_first_intrigue_aimed_at_its_holder():
    table = Table(LED, {"Kalak": "2 Assassin", "Hamanu": "Expose Traitor"}).turn_of(
        Kalak="PLAY Assassin ON Paris\n" * 2
    )
    assert table.outcomes() == ["negated", "done"]
    assert table.spent == ["Assassin", "Expose Traitor", "Assassin"]


def test_expose_traitor_negates_expose_traitor():
    table = Table(LED, {"Kalak": "Assassin, Expose Traitor", "Hamanu": "Expose Traitor"})
    assert table.turn_of(Kalak="PLAY Assassin ON Paris").outcomes() == ["done"]
    assert [event.seat for event in table.of("CardNegated")] == ["Hamanu", "Kalak"]


def test_expose_traitor_does_not_stop_a_plain_event():
    table = Table(hands={"Kalak": "Pestilence", "Hamanu": "Expose Traitor"})
    assert table.turn_of(Kalak="PLAY Pestilence ON Moscow").outcomes() == ["done"]


@pytest.mark.parametrize(("order", "outcome"), [("", "done"), ("USE Expose Traitor AGAINST Kalak ALWAYS", "negated")])
def test_a_third_player_exposes_only_by_order(order, outcome):
    table = Table(LED, {"Kalak": "Assassin", "Nibenay": "Expose Traitor"}, seats=3)
    assert table.turn_of(Kalak="PLAY Assassin ON Paris", Nibenay=order).outcomes() == [outcome]


def storm(hand, sheet, their_orders=""):
    table = Table({"York": "Kalak: Druid"}, {"Kalak": hand, "Hamanu": "Sandstorm"}, markers={"Paris": "Hamanu"})
    return table.turn_of(Kalak=sheet, Hamanu=their_orders)


def test_sandstorm_negates_the_whole_move_card_that_enters_its_holders_settlement():
    table = storm("March Orders", "MOVE King FROM York TO Alba\nMOVE Druid FROM York TO Paris")
    assert table.outcomes() == ["negated", "negated"]
    assert table.holds("York", "Kalak: King, Druid")
    assert table.spent == ["March Orders", "Sandstorm"]


def test_sandstorm_negates_an_attack_and_the_units_can_try_again():
    table = Table({"Dogger": "Hamanu: Soldiers"}, {"Kalak": "2 March", "Hamanu": "Sandstorm"})
    assert table.turn_of(Kalak="MOVE ALL FROM York TO Dogger\n" * 2).outcomes() == ["negated", "done"]


@pytest.mark.parametrize(
    ("order", "to", "outcome"),
    [
        ("", "Alba", "done"),
        ("USE Sandstorm NEVER", "Paris", "done"),
        ("USE BATTLE CARDS NEVER", "Paris", "negated"),
        ("USE Sandstorm AGAINST Kalak ALWAYS", "Alba", "negated"),
        ("USE Sandstorm AT Eire ALWAYS", "Alba", "done"),
        ("PLAY Sandstorm ON Alba", "Alba", "negated"),
    ],
)
def test_sandstorm_follows_its_holders_orders(order, to, outcome):
    assert storm("March", f"MOVE Druid FROM York TO {to}", order).outcomes() == [outcome]
