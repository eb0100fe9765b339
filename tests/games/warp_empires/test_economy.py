"""The Draw, Revenue, Recruit, Upkeep and Control phases."""

from tests.games.warp_empires.table import Table, names

VILLAGES = {"Kent": "Kalak", "Eire": "Kalak"}
FIVE = "Soldiers, Warriors, Druid, 2 Slave Soldiers"  # 20 gold


def test_a_city_and_two_villages_give_11_gold_and_support_55_units():
    table = Table({"York": "Kalak: 56 Soldiers"}, markers=VILLAGES).turn_of()
    assert table.view("Kalak").own.gold == 21
    assert table.holds("York", "Kalak: King, 55 Soldiers")


def test_a_revenue_of_ten_supports_50_units():
    table = Table({"Alba": "Kalak: King, 52 Soldiers"})
    table.state.markers = dict.fromkeys(["Kent", "Eire", "Frisia", "Oslo", "Lyon"], "Kalak")
    assert table.turn_of().holds("Alba", "Kalak: King, 50 Soldiers")


def test_upkeep_counts_forts_and_cuts_the_weakest_unless_told_otherwise():
    stacks = {"York": "Kalak: 34 Warriors, Fortifications", "Alba": "Kalak: Soldiers"}
    assert Table(stacks).turn_of().loose_chits == ["Soldiers"]
    assert Table(stacks).turn_of(Kalak="CUTS Fortifications").loose_chits == ["Fortifications"]


def test_a_place_taken_this_turn_counts_from_the_next():
    table = Table(hands={"Kalak": "March"}).turn_of(Kalak="MOVE ALL FROM York TO Paris")
    assert (table.state.markers["Paris"], table.view("Kalak").own.gold) == ("Kalak", 17)
    assert table.turn_of().view("Kalak").own.gold == 31


def test_a_marker_stays_until_an_enemy_occupies_the_place_and_then_it_pays_nobody():
    table = Table(hands={"Kalak": "March"}, markers={"Kent": "Hamanu", "Paris": "Hamanu"})
    table.turn_of(Kalak="MOVE ALL FROM York VIA Kent TO Paris")
    assert table.state.markers == {"York": "Kalak", "Paris": "Kalak", "Kent": "Hamanu", "Moscow": "Hamanu"}
    assert (table.view("Kalak").own.gold, table.view("Hamanu").own.gold) == (17, 19)


def test_a_unit_costs_its_force_and_this_turns_revenue_can_pay():
    table = Table(offer="Templars, Druid, Soldiers", gold=5)
    table.turn_of(Kalak="BUY Templars AT York\nBUY Druid AT York\nBUY Soldiers AT York")
    assert table.outcomes() == ["done", "no_gold", "done"]
    assert table.holds("York", "Kalak: King, Templars, Soldiers")
    assert (table.view("Kalak").own.gold, table.loose_chits) == (0, ["Druid"])


def test_recruits_appear_only_in_a_city_state_that_the_buyer_controls():
    table = Table(offer="Druid", markers=VILLAGES)
    for place in ("Kent", "Paris", "Moscow"):
        assert "Choose York" in table.problems("Kalak", f"BUY Druid AT {place}")[0]


def test_nobody_recruits_in_a_city_just_lost_but_a_second_line_can_name_another():
    table = Table({"Loire": "Hamanu: Druid"}, {"Hamanu": "March"}, {"Paris": "Kalak"}, offer="Soldiers")
    table.turn_of(Kalak="BUY ALL AT Paris\nBUY ALL AT York", Hamanu="MOVE ALL FROM Loire TO Paris")
    assert table.outcomes() == ["not_held", "done"]
    assert not table.refused


def extra_recruits(sheet, offer=FIVE):
    table = Table(offer=offer, gold=40, markers={"Paris": "Kalak"})
    table.state.pile("Kalak").extend(names("Soldiers, Templars, Gladiators, Warriors, Obsidian Golems"))
    return table.turn_of({"extra": [4]}, Kalak=sheet)


def test_buying_all_five_draws_1d6_more_of_which_none_is_bought_by_default():
    (event,) = extra_recruits("BUY ALL AT York").of("ExtraRecruits")
    assert (event.roll, sum(event.drawn.values()), event.bought) == (4, 4, {})


def test_extra_buys_the_strongest_within_its_budget_and_least_force():
    assert extra_recruits("BUY ALL AT Paris\nEXTRA 13").holds("York", "Kalak: King, Templars, Warriors")
    table = extra_recruits("BUY ALL AT York\nEXTRA 99 FORCE 6 AT Paris")
    assert table.holds("Paris", "Kalak: Templars, Gladiators")
    assert len(table.of("ExtraRecruits")) == 1


def test_fewer_than_five_earn_no_extra_recruits():
    assert extra_recruits("BUY Druid AT York\nEXTRA 99").of("ExtraRecruits") == []
    assert extra_recruits("BUY ALL AT York\nEXTRA 99", offer="Druid").of("ExtraRecruits") == []


def test_a_pile_that_runs_dry_is_dealt_a_chit_at_a_time_in_order_of_priority():
    table = Table(offer="3 Soldiers").turn_of()
    assert (len(table.view("Hamanu").offer), len(table.view("Kalak").offer)) == (2, 1)


def test_the_accounts_add_up():
    table = Table(hands={"Kalak": "Elven Traders", "Hamanu": "Famine"}, markers=VILLAGES, offer="Druid")
    table.turn_of({"card": [3]}, Kalak="PLAY Elven Traders\nBUY ALL AT York", Hamanu="PLAY Famine ON Kent")
    (it,) = table.of("Accounts", seat="Kalak")
    assert (it.opening, it.cards, it.revenue, it.blighted, it.recruits, it.closing) == (10, 3, 11, 2, 5, 17)


def hand_after(sheet):
    return Table(hands={"Kalak": "Famine, Spies, Revolt, Disease"}).turn_of(Kalak=sheet).view("Kalak").hand


def test_five_cards_are_drawn_and_the_oldest_over_seven_are_discarded():
    assert hand_after("") == ("Revolt", "Disease", *["March"] * 5)


def test_discards_come_before_the_draw():
    assert hand_after("DISCARD Disease, Revolt, Spies") == ("Famine", *["March"] * 5)


def test_keep_saves_cards_from_the_excess():
    assert hand_after("KEEP Famine, March, Spies") == ("Famine", "Spies", *["March"] * 5)


def test_an_empty_deck_is_reshuffled_and_with_no_discards_the_draw_is_short():
    table = Table(hands={"Kalak": "Famine"})
    table.state.deck("Kalak").pile = ["Spies"]
    table.turn_of(Kalak="DISCARD Famine")
    assert (table.view("Hamanu").hand, table.view("Kalak").hand) == (("Spies", "Famine"), ())
