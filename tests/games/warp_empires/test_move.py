import pytest

from tests.games.warp_empires.table import Table

THREE_MOVES = """
    MOVE Soldiers FROM York TO Kent
    MOVE Warriors FROM York TO Alba
    MOVE Druid FROM York TO Eire
"""


def three_stacks(hand, sheet=THREE_MOVES):
    return Table({"York": "Kalak: Soldiers, Warriors, Druid"}, {"Kalak": hand}).turn_of(Kalak=sheet)


def cards_used(table):
    return [event.card for event in table.of("OrderDone") if event.card]


def test_march_moves_one_stack():
    assert three_stacks("March").outcomes() == ["done", "no_move_card", "no_move_card"]


def test_march_orders_moves_two_stacks():
    assert three_stacks("March Orders").outcomes() == ["done", "done", "no_move_card"]


def test_grand_march_moves_three_stacks():
    table = three_stacks("Grand March")
    assert table.holds("Kent", "Kalak: Soldiers")
    assert table.holds("Alba", "Kalak: Warriors")
    assert table.holds("Eire", "Kalak: Druid")
    assert table.spent == ["Grand March"]


def test_the_smallest_card_that_carries_the_rest_is_used_or_else_the_largest():
    assert cards_used(three_stacks("March, Grand March", "MOVE Druid FROM York TO Eire")) == ["March"]
    assert cards_used(three_stacks("2 March, March Orders")) == ["March Orders", "March Orders", "March"]


def test_play_names_the_card_for_the_lines_below_it():
    sheet = THREE_MOVES.replace("MOVE Druid", "PLAY Grand March\nMOVE Druid")
    assert cards_used(three_stacks("Grand March, 2 March", sheet)) == ["March", "March", "Grand March"]


def test_a_move_card_with_no_move_is_kept():
    table = three_stacks("Grand March", "PLAY Grand March")
    assert (table.outcomes(), table.spent) == (["no_occasion"], [])


@pytest.mark.parametrize(
    ("unit", "furthest", "too_far"),
    [("Outriders", "Rhine", "Lyon"), ("Soldiers", "Paris", "Rhine"), ("Dwarf Soldiers", "Kent", "Paris")],
)
def test_fast_units_move_three_medium_two_and_slow_one(unit, furthest, too_far):
    table = Table({"York": f"Kalak: {unit}"}, {"Kalak": "March"})
    assert "steps from York" in table.problems("Kalak", f"MOVE {unit} FROM York TO {too_far}")[0]
    assert table.turn_of(Kalak=f"MOVE {unit} FROM York TO {furthest}").holds(furthest, f"Kalak: {unit}")


def test_a_stack_moves_at_the_pace_of_its_slowest():
    table = Table({"York": "Kalak: Dwarf Soldiers, Soldiers"}, {"Kalak": "March"})
    assert "too far for Dwarf Soldiers" in table.problems("Kalak", "MOVE ALL FROM York TO Paris")[0]
    assert table.turn_of(Kalak="MOVE ALL BUT Dwarf FROM York TO Paris").holds("Paris", "Kalak: King, Soldiers")


def test_fortifications_cannot_move():
    table = Table({"York": "Kalak: Stone Walls"}, {"Kalak": "March"})
    assert "cannot move" in table.problems("Kalak", "MOVE Stone Walls FROM York TO Kent")[0]
    assert table.turn_of(Kalak="MOVE ALL FROM York TO Kent").holds("York", "Kalak: Stone Walls")


def test_all_leaves_the_units_that_a_later_line_moves():
    table = three_stacks("March Orders", "MOVE ALL FROM York TO Kent\nMOVE Druid FROM York TO Paris")
    assert table.holds("Kent", "Kalak: King, Soldiers, Warriors")
    assert table.holds("Paris", "Kalak: Druid")


def test_stacks_merge_but_a_unit_moves_once():
    table = Table({"York": "Kalak: Soldiers", "Kent": "Kalak: Soldiers"}, {"Kalak": "3 March"})
    table.turn_of(Kalak="MOVE Soldiers FROM York TO Kent\nMOVE ALL FROM Kent TO Paris\nMOVE ALL FROM Kent TO Frisia")
    assert table.outcomes() == ["done", "done", "no_units"]
    assert table.holds("Kent", "Kalak: Soldiers")
    assert table.holds("Paris", "Kalak: Soldiers")


def test_a_move_goes_round_an_enemy_if_it_can():
    table = Table({"Kent": "Hamanu: Soldiers"}, {"Kalak": "March"}).turn_of(Kalak="MOVE ALL FROM York TO Paris")
    assert table.of("Marched")[0].path == ("York", "Wessex", "Paris")


def test_units_move_into_but_not_through_an_enemy():
    table = Table({"Kent": "Hamanu: Soldiers"}, {"Kalak": "March"})
    table.turn_of(Kalak="MOVE ALL FROM York VIA Kent TO Paris")
    assert table.battle.place == "Kent"
    assert table.holds("Paris", "")


def race(turn):
    table = Table({"Kent": "Kalak: Warriors", "Paris": "Hamanu: Soldiers"}, {"Kalak": "March", "Hamanu": "March"})
    table.state.turn = turn
    return table.turn_of(Kalak="MOVE ALL FROM Kent TO Paris", Hamanu="MOVE ALL FROM Paris TO Loire")


def test_a_stack_that_is_attacked_is_pinned_and_keeps_its_card():
    table = race(turn=1)
    assert table.outcomes("Hamanu") == ["pinned"]
    assert len(table.of("Drew", seat="Hamanu")[0].cards) == 6
    assert not table.refused


def test_priority_rotates_each_turn():
    assert race(turn=2).holds("Loire", "Hamanu: Soldiers")


def test_move_cards_resolve_one_for_each_player_in_rotation():
    table = Table({"York": "Kalak: Soldiers, Warriors, Druid"}, {"Kalak": "March Orders, March", "Hamanu": "March"})
    table.turn_of(Hamanu="MOVE ALL FROM Moscow TO Tver", Kalak=THREE_MOVES)
    assert [event.seat for event in table.of("Marched")] == ["Kalak", "Kalak", "Hamanu", "Kalak"]


def test_only_the_top_unit_shows_and_its_owner_chooses_it():
    table = Table({"York": "Kalak: Mercenary Captain, Gladiators, Obsidian Golems"})
    seen = table.view("Hamanu").stacks["York"]
    assert (seen.size, seen.top, seen.units) == (4, "Gladiators", {})
    assert table.turn_of(Kalak="SHOW Druid, Golems").view(None).stacks["York"].top == "Obsidian Golems"
    assert table.turn_of(Kalak="SHOW King AT York").view(None).stacks["York"].top == "Sorcerer King"
    assert table.turn_of(Kalak="CANCEL SHOW").view(None).stacks["York"].top == "Gladiators"


def test_a_covered_king_is_not_seen_to_move():
    table = Table({"York": "Kalak: Soldiers"}, {"Kalak": "March"})
    before = table.view(None).realms["Kalak"].king_seen
    assert table.turn_of(Kalak="MOVE ALL FROM York TO Kent").view(None).realms["Kalak"].king_seen == before
    assert table.turn_of(Kalak="MOVE King FROM Kent TO Paris").view(None).realms["Kalak"].king_seen.place == "Paris"


@pytest.mark.parametrize("order", [1, -1], ids=["slow first", "slow last"])
def test_move_all_is_not_held_back_by_slow_units_that_another_line_moves(order):
    table = Table({"York": "Kalak: Dwarf Soldiers, Soldiers"}, {"Kalak": "March Orders"})
    table.turn_of(Kalak="\n".join(["MOVE Dwarf FROM York TO Kent", "MOVE ALL FROM York TO Paris"][::order]))
    assert table.holds("Kent", "Kalak: Dwarf Soldiers")
    assert table.holds("Paris", "Kalak: King, Soldiers")
