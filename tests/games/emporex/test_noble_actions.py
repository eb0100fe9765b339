import pytest

from games.emporex.events import Acted, Idled
from tests.games.emporex.sector import THREE, Sector, facing

ONE = {"action": [1]}


def court(nobles="Mara", houses=THREE, **options):
    return Sector(houses, **options).put("Lortran", "Lortran", nobles)


def idle(sector):
    return [event.snag.reason for event in sector.all(Idled)]


def test_income_is_the_default_and_stops_at_nine_above_the_printed_figure():
    sector = court("Mara, Corvin, Isolde")
    assert [sector.run().income("Lortran") for _ in range(4)] == [8, 11, 14, 14]
    assert idle(sector) == ["income capped"] * 3


def test_income_needs_a_world_of_ones_own():
    sector = Sector().put("Lortran", "Mox", "Mara").run("Mara INCOME")
    assert (sector.income("Mox"), idle(sector)) == (4, ["not your world"])


def test_a_noble_who_moved_takes_no_action():
    sector = court("Mara, 1 Jumpship").own("Lortran", "Mox").run("MOVE Mara FROM Lortran TO Mox")
    assert (sector.income("Mox"), idle(sector)) == (4, ["moved"])


def test_a_noble_who_saw_battle_takes_no_action():
    sector = facing("1 Miners, Mara", "1 Miners", defending=True).run()
    assert (sector.income("Mox"), idle(sector)) == (4, ["fought"])


def test_diplomacy_takes_a_world_from_afar_on_a_one_and_stands_until_then():
    sector = court().run("Mara DIPLOMACY Gurati", {"action": [2]})
    assert sector.owner("Gurati") == "Gurati"
    assert (sector.run(dice=ONE).owner("Gurati"), sector.house.standing.duties) == ("Lortran", {})


@pytest.mark.parametrize("guard", ["Gurati", "Neutral"])
def test_diplomacy_is_blocked_by_foreign_armies(guard):
    sector = court().put(guard, "Mox", "1 Miners").run("Mara DIPLOMACY Mox", ONE)
    assert sector.one(Acted).result == "no target" and sector.owner("Mox") != "Lortran"


def test_diplomacy_is_not_blocked_by_ships():
    assert court().own("Gurati", "Mox", "2 Jumpship").run("Mara DIPLOMACY Mox", ONE).owner("Mox") == "Lortran"


def test_a_failed_try_at_diplomacy_does_not_tell_armies_from_ships():
    tries = [court().own("Gurati", "Mox", guard).run("Mara DIPLOMACY Mox") for guard in ("1 Amazonians", "1 Jumpship")]
    assert tries[0].seen_by("Lortran") == tries[1].seen_by("Lortran")


def test_diplomacy_is_resolved_in_order_of_initiative():
    sector = court().put("Gurati", "Gurati", "Vask")
    sector.run("Mara DIPLOMACY Mox", {"action": [1, 1]}, Gurati="Vask DIPLOMACY Mox")
    assert sector.owner("Mox") == "Gurati"


@pytest.mark.parametrize(
    ("target", "left"),
    [("Gurati", ["Vask", "Torga"]), ("Gurati Vask", ["Torga", "Ulrek"]), ("Gurati AT Eden", ["Vask", "Ulrek"])],
)
def test_assassination_kills_one_of_the_nobles_that_match(target, left):
    sector = court().put("Gurati", "Eden", "Vask, Torga").put("Gurati", "Gurati", "Ulrek")
    assert sector.run(f"Mara ASSASSINATE {target}", ONE).state.nobles("Gurati") == left


@pytest.mark.parametrize(("ally", "wins"), [("Sisteria", 6), ("Poisonmasters of Etham", 11)])
def test_assassination_succeeds_so_many_times_in_36(ally, wins):
    sector, results = court().ally("Lortran", ally), []
    sector.state.options = sector.ruleset.options({"turn_limit": 99})
    for roll in range(36):
        sector.state.event_counter = 0
        sector.run("Mara ASSASSINATE Gurati", {"action": [roll // 6 + 1, roll % 6 + 1]})
        results.append(sector.one(Acted).result)
    assert results.count("no target") == wins


@pytest.mark.parametrize("action", ["ASSASSINATE Gurati", "INTRIGUE Sisteria"])
def test_assassination_and_intrigue_are_tried_once_a_turn_in_written_order(action):
    sector = court("Mara, Corvin").ally("Gurati", "Sisteria").run(f"Corvin {action}\nMara {action}")
    assert (sector.one(Acted).actor, idle(sector)) == ("Corvin", ["once a turn"])


def test_intrigue_wins_an_ally_with_its_gifts_but_not_what_was_bought():
    sector = court().ally("Gurati", "Mercenary Guild").own("Gurati", "Mox", "3 gift Mercenaries, 1 bought Mercenaries")
    assert sector.run("Mara INTRIGUE Mercenary Guild", ONE).state.allies == {"Mercenary Guild": "Lortran"}
    assert (sector.at("Lortran", "Lortran")["Mercenaries"], sector.at("Gurati", "Mox")) == (3, {"Mercenaries": 1})


def test_intrigue_leaves_the_ally_no_action_for_either_patron():
    sector = court().ally("Gurati", "Colonial Council")
    sector.run("Mara INTRIGUE Colonial Council", {"action": [1, 1]}, Gurati="ALLY Colonial Council DIPLOMACY Mox")
    assert (sector.owner("Mox"), sector.state.houses["Gurati"].standing.duties) == (None, {})


@pytest.mark.parametrize("kind", ["Miners", "Jumpship", "Nuclear Arsenal"])
def test_sabotage_destroys_an_army_a_ship_or_a_nuke(kind):
    sector = court().own("Gurati", "Mox", "1 Miners, 1 Jumpship, 1 Nuclear Arsenal, 1 Damper Field")
    left = sector.run(f"Mara SABOTAGE Gurati {kind} AT Mox", ONE).at("Gurati", "Mox")
    assert kind not in left and len(left) == 3


def test_sabotage_of_a_ship_in_space_kills_what_it_carries():
    sector = court().put("Gurati", "Beacon", "1 Jumpship, 2 Miners, Vask").run("Mara SABOTAGE Gurati Jumpship", ONE)
    assert sector.at("Gurati", "Beacon") == {}


@pytest.mark.parametrize(("before", "roll", "after"), [(4, 3, 1), (4, 6, 0), (-2, 3, -2)])
def test_industrial_sabotage_lowers_income_but_not_below_zero(before, roll, after):
    sector = court().set_income("Mox", before).run("Mara SABOTAGE INDUSTRY AT Mox", ONE | {"victim": [roll]})
    assert sector.income("Mox") == after


@pytest.mark.parametrize(
    ("sheet", "queue"),
    [
        ("Mara PLAN EARLIER", ["Lortran", "Kadesh", "Gurati"]),
        ("Mara PLAN EARLIER\nCorvin PLAN EARLIER", ["Lortran", "Kadesh", "Gurati"]),
        ("Mara PLAN LATER", ["Kadesh", "Gurati", "Lortran"]),
    ],
)
def test_strategic_planning_shifts_next_turns_place_within_the_queue(sheet, queue):
    assert court("Mara, Corvin").run(sheet).run(Kadesh="", Lortran="", Gurati="").state.queue == queue


def test_govern_adds_a_slot_for_the_next_turn_only_and_stacks():
    build = "BUILD 4 House Troops AT Lortran"
    sector = court("Mara, Corvin").run(f"Mara GOVERN\nCorvin GOVERN\n{build}")
    assert [sector.snags, sector.run(f"{build}\nCANCEL Mara").snags, sector.run(build).snags] == [
        ["no slots"],
        [],
        ["no slots"],
    ]


def test_govern_can_be_made_to_need_a_roll():
    sector = court(govern_roll=True).run("Mara GOVERN")
    assert (dict(sector.house.governed), sector.run(dice=ONE).house.governed) == ({}, {"Lortran": 1})


def test_focus_moves_three_units_and_nobles_between_own_worlds():
    sector = court("Mara, Corvin, 3 House Troops, 1 Nuclear Arsenal").own("Lortran", "Fah")
    sector.house.gateways = True
    sector.run("Mara FOCUS 2 House Troops, 1 Nuke, Corvin TO Fah")
    assert (sector.at("Lortran", "Fah"), idle(sector)) == (
        {"House Troops": 2, "Nuclear Arsenal": 1, "Corvin": 1},
        ["moved"],
    )
    assert "not your world" in idle(sector.run("Mara FOCUS 1 House Troops TO Mox"))


def test_focus_needs_the_gateways():
    assert idle(court("Mara, 1 Miners").own("Lortran", "Fah").run("Mara FOCUS 1 Miners TO Fah")) == ["no gateways"]


def test_focus_waits_out_the_awakening():
    sector = Sector().put("Lortran", "Lortran", "1 Miners, Mara").own("Lortran", "Mox")
    sector.house.gateways, sector.state.awakening_until = True, 1
    assert sector.run("Mara FOCUS 1 Miners TO Mox").at("Lortran", "Mox") == {}
    assert sector.run().at("Lortran", "Mox") == {"Miners": 1}
