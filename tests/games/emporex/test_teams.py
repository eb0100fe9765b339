import pytest

from engine.playtest import Playtest
from engine.ruleset import RuleError
from games.emporex import RULESET
from games.emporex.events import Battle, Idled, NukeFired, WorldTaken
from games.emporex.tables import TABLES
from pbem.reports.preview import preview
from tests.games.emporex.sector import Sector
from tests.games.emporex.test_properties import check_turn, wild_turns

TEAMS = "Lortran+Gurati,Kadesh+Nitrix"


def teamed(**options):
    return Sector(TABLES.houses, teams=TEAMS, **options)


def test_team_mates_share_a_world_in_peace_and_it_keeps_its_owner():
    sector = teamed().own("Gurati", "Mox", "1 Jumpship, Vask").put("Lortran", "Mox", "2 Miners, 1 Nuclear Arsenal")
    sector.run("NUKES FREE\nBOMBARD Mox")
    assert (sector.all((Battle, NukeFired)), sector.owner("Mox")) == ([], "Gurati")
    assert sector.at("Gurati", "Mox") == {"Jumpship": 1, "Vask": 1}


def test_team_mates_defend_together_and_the_weakest_army_falls_first():
    sector = teamed().own("Gurati", "Mox", "1 Amazonians").put("Lortran", "Mox", "1 House Troops, Mara")
    sector.put("Lortran", "Mox", "1 Miners").put("Kadesh", "Mox", "1 Robot Death Machines")
    battle = sector.run(dice={"battle": [1, 6, 6, 6, 6, 6, 6, 6, 1, 6, 6, 6]}).one(Battle)
    assert {(it.owner, it.target) for it in battle.rounds[0] if it.owner != "Kadesh"} == {
        ("Lortran", "Kadesh"),
        ("Gurati", "Kadesh"),
    }
    assert len(battle.rounds[0][0].rolls) == 3  # one die, one for defending and the noble's
    assert (battle.winner, sector.at("Lortran", "Mox")) == ("Gurati", {"House Troops": 1, "Mara": 1})


def test_hits_run_on_from_one_team_mate_to_the_other():
    sector = teamed().own("Gurati", "Mox", "1 Miners").put("Lortran", "Mox", "1 Miners")
    battle = sector.put("Kadesh", "Mox", "1 Amazonians").run(dice={"battle": [6, 6]}).one(Battle)
    assert (len(battle.rounds), battle.winner, sector.owner("Mox")) == (1, "Kadesh", "Kadesh")


def test_a_world_taken_together_goes_to_the_larger_force():
    assert teamed().put("Lortran", "Mox", "1 Miners").put("Gurati", "Mox", "2 Miners").run().owner("Mox") == "Gurati"


def test_a_house_sees_what_its_team_mate_sees_and_rivals_do_not():
    sector = teamed().put("Gurati", "Mox", "1 Jumpship").put("Kadesh", "Mox", "1 Nuclear Arsenal")
    sector.put("Gurati", "Eden", "1 Miners")
    assert all(force.units for force in sector.view("Lortran").forces)
    assert sector.view("Lortran").mates["Gurati"].treasury == 20
    assert [force.at for force in sector.view("Nitrix").forces if force.units is None] == ["Eden"]


def test_a_gift_arrives_in_time_for_building():
    sector = teamed().set_income("Gurati", -20).run("give Gurati 5 solats", Gurati="BUILD 1 Cyborg AT Gurati")
    assert (sector.house.treasury, sector.state.houses["Gurati"].treasury) == (20, 1)
    assert "Lortran gave you 5 Solats" in preview(sector, "Gurati").text
    assert sector.run("GIVE 99 TO Gurati").snags == ["no money"]


@pytest.mark.parametrize(
    ("typed", "remedy"),
    [
        ("GIVE 5 TO Kadesh", "only to a team-mate"),
        ("give Kadesh 1", "Kadesh is none of yours"),
        ("Mara ASSASSINATE Gurati", "your team-mate"),
    ],
)
def test_friend_and_foe_are_not_mixed_up(typed, remedy):
    assert remedy in teamed().put("Lortran", "Lortran", "Mara").problems("Lortran", typed)[0]


@pytest.mark.parametrize("action", ["DIPLOMACY Gurati", "INTRIGUE Sisteria", "SABOTAGE INDUSTRY AT Gurati"])
def test_no_noble_acts_against_a_team_mate(action):
    sector = teamed().put("Lortran", "Lortran", "Mara").ally("Gurati", "Sisteria")
    assert sector.run(f"Mara {action}", {"action": [1]}).one(Idled).snag.reason == "team-mate"


def test_the_pax_leaves_a_team_mates_world_open():
    sector = teamed().put("Lortran", "Lortran", "1 Jumpship").own("Gurati", "Mox", "1 Miners")
    sector.state.pax_until = 1
    assert sector.run("MOVE ALL FROM Lortran TO Mox").at("Lortran", "Mox") == {"Jumpship": 1}


@pytest.mark.parametrize(("worlds", "winners"), [(15, None), (16, ("Lortran", "Gurati"))])
def test_a_team_wins_on_its_worlds_in_all(worlds, winners):
    sector = teamed(turns_to_hold=1)
    for number, world in enumerate(list(TABLES.worlds)[4 : 4 + worlds]):
        sector.own(TABLES.houses[number % 2], world)
    assert getattr(sector.run().waiting, "winners", None) == winners


def test_the_last_team_wins_with_its_fallen_house():
    sector = teamed().own("Lortran", "Gurati").own("Lortran", "Kadesh").own("Lortran", "Nitrix").run()
    assert (sector.waiting.winners, sector.waiting.reason) == (("Lortran", "Gurati"), "last team standing")


@pytest.mark.parametrize(
    ("teams", "cause"),
    [
        ("Lortran+Gurrati", "did you mean Gurati"),
        ("Lortran+Gurati,gurati+Kadesh", "twice"),
        ("+".join(TABLES.houses), "two sides"),
    ],
)
def test_wrong_teams_are_refused(teams, cause):
    with pytest.raises(RuleError, match=cause):
        RULESET.for_game(RULESET.options({"teams": teams}))


def test_a_teams_houses_and_a_rival_must_be_seated():
    seating = RULESET.seating(RULESET.options({"teams": "nitrix + kadesh"}))
    assert (seating.names[:3], seating.least, seating.required) == (
        ("Kadesh", "Nitrix", "Lortran"),
        3,
        TABLES.houses[2:],
    )


def test_bots_play_as_team_mates():
    game = Playtest(RULESET, seed="teams", options={"teams": TEAMS})
    team = game.state.options.team
    for _ in game.turns():
        assert not [it for it in game.all(WorldTaken) if it.former and it.owner in team(it.former)]
    assert (game.refused, game.waiting.winners) == ([], team(game.waiting.winners[0]))


@pytest.mark.parametrize("seed", range(2))
def test_odd_team_games_are_accounted_for(seed):
    for game, *before in wild_turns(seed, teams=TEAMS):
        check_turn(game, *before)
        assert game.turn % 4 or "team-mate" in preview(game, game.state.queue[0]).text
