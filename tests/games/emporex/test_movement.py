from games.emporex.events import Battle, Sailed, Skipped
from games.emporex.starmap import Obstacle, StarMap
from games.emporex.tables import TABLES
from tests.games.emporex.sector import SYSTEMS, Sector


def home(text):
    return Sector().put("Lortran", "Lortran", text)


def test_a_jump_is_three_hexes_at_most():
    sector = home("2 Jumpship").run("MOVE 1 Jumpship FROM Lortran TO Eden\nMOVE 1 Jumpship FROM Lortran TO Punah")
    snag = sector.one(Skipped).snag
    assert (sector.at("Lortran", "Eden"), snag.need, snag.have) == ({"Jumpship": 1}, 4, 3)
    assert set(snag.choices) == {"Mox", "Marx", "Eden", "Beacon", "Ember"}


def test_obstacles_must_be_gone_around():
    sector = home("1 Jumpship")
    sector.state.map = StarMap(SYSTEMS, (Obstacle("black hole", (2, 1)),))
    assert sector.run("MOVE ALL FROM Lortran TO Eden").one(Skipped).snag.need == 4


def test_a_pair_of_stargates_count_as_neighbours():
    sector = Sector().put("Gurati", "Gurati", "1 Jumpship").run(Gurati="MOVE ALL FROM Gurati TO Alpha")
    assert sector.one(Sailed, "Gurati").hexes == 2
    assert sector.run(Gurati="MOVE ALL FROM Alpha TO Eden").at("Gurati", "Eden") == {"Jumpship": 1}


def test_stations_and_empty_systems_are_stops_that_no_one_owns():
    sector = home("2 Jumpship, 2 Miners").run("MOVE 1 Miners FROM Lortran TO Beacon\nMOVE ALL FROM Lortran TO Ember")
    assert sector.at("Lortran", "Beacon") == sector.at("Lortran", "Ember") == {"Jumpship": 1, "Miners": 1}
    assert sector.state.worlds_of("Lortran") == ["Lortran"]


def test_a_ship_carries_three_armies_or_nukes_and_any_nobles():
    sector = home("1 Jumpship, 3 House Troops, 1 Nuclear Arsenal, Mara, Corvin")
    sector.run("MOVE 2 House Troops, Nuke, Mara, Corvin FROM Lortran TO Mox\nMOVE 1 House Troops FROM Lortran TO Mox")
    assert (sector.at("Lortran", "Lortran"), sector.snags) == ({"House Troops": 1}, ["no room"])


def test_the_fewest_ships_go_unless_more_are_listed_and_one_route_shares_them():
    sector = home("5 Jumpship, 3 House Troops, 1 Miners")
    sector.run("MOVE 1 HT FROM 1,1 TO Mox\nMOVE 2 HT FROM 1,1 TO Mox\nMOVE 1 Miners, 2 Jumpships FROM 1,1 TO Eden")
    assert [sector.at("Lortran", place)["Jumpship"] for place in ("Mox", "Eden", "Lortran")] == [1, 2, 2]


def test_a_ship_that_one_line_needs_cannot_be_listed_by_the_next():
    sector = home("1 Jumpship, 1 Miners").run("MOVE 1 Miners FROM Lortran TO Mox\nMOVE 1 Jumpship FROM Lortran TO Eden")
    assert sector.snags == ["too few"]


def test_move_all_fills_the_ships_that_other_lines_leave_with_the_most_dice():
    sector = home("2 Jumpship, 3 House Troops, 1 Amazonians, 1 Pilgrim Troupe, 1 Nuclear Arsenal, 1 Damper Field, Mara")
    sector.run("MOVE ALL FROM Lortran TO Mox\nMOVE 1 HT FROM Lortran TO Eden\nBUILD 1 Psychic Veterans AT Lortran")
    kinds = "Amazonians", "Psychic Veterans", "House Troops", "Pilgrim Troupe", "Jumpship"
    assert sector.at("Lortran", "Mox") == dict.fromkeys(kinds, 1)
    assert sector.at("Lortran", "Lortran") == {"House Troops": 1, "Nuclear Arsenal": 1, "Damper Field": 1, "Mara": 1}


def test_nothing_moves_twice():
    sector = home("1 Jumpship").run("MOVE ALL FROM Lortran TO Mox\nMOVE ALL FROM Mox TO Punah")
    assert (sector.at("Lortran", "Mox"), sector.snags) == ({"Jumpship": 1}, ["nothing to move"])


def test_dampers_never_move():
    assert home("1 Jumpship, 1 Damper Field").run("MOVE 1 Damper FROM Lortran TO Mox").snags == ["fixed"]


def test_self_transport_carries_nobles_and_nothing_else():
    sector = home("1 Colonial Rangers, 1 Miners, Mara")
    sector.run("MOVE Mara FROM Lortran TO Mox\nMOVE ALL FROM Lortran TO Mox")
    assert sector.at("Lortran", "Mox") == {"Colonial Rangers": 1, "Mara": 1}


def test_a_noble_needs_a_berth():
    assert home("Mara").run("MOVE Mara FROM Lortran TO Mox\nMOVE Mara FROM Eden TO Mox").snags == [
        "no berth",
        "noble absent",
    ]


def test_the_best_of_a_kind_move_unless_others_are_picked():
    sector = home("2 Jumpship, 1 Mercenaries, 1 upgraded Mercenaries, 1 gift Mercenaries")
    sector.run("MOVE 1 Mercenaries FROM Lortran TO Mox\nMOVE 1 GIFT Mercenaries FROM Lortran TO Eden")
    forces = sector.state.forces["Lortran"]
    assert TABLES.armies(forces["Mox"])[0].upgraded and TABLES.armies(forces["Eden"])[0].gift


def test_nothing_may_be_stranded_where_there_is_no_world():
    sector = Sector().put("Lortran", "Beacon", "1 Jumpship, 2 Miners, Mara").run("MOVE 2 Miners FROM Beacon TO Mox")
    assert sector.snags == ["stranded"]
    assert sector.run("MOVE ALL FROM Beacon TO Mox").at("Lortran", "Mox") == {"Jumpship": 1, "Miners": 2, "Mara": 1}


def test_crossing_fleets_do_not_meet():
    sector = home("1 Pilgrim Troupe").own("Gurati", "Mox", "1 Pilgrim Troupe")
    sector.run("MOVE ALL FROM Lortran TO Mox", Gurati="MOVE ALL FROM Mox TO Lortran")
    assert (sector.all(Battle), sector.owner("Mox"), sector.owner("Lortran")) == ([], "Lortran", "Gurati")
