"""The Event phase, and each of the Fate deck's 23 events."""

import pytest

from games.emperor_wars.events import Battle, CardPlayed, InitiativeRolled, VoteCancelled, VoteHeld
from games.emperor_wars.tables import TABLES
from tests.games.emperor_wars.table import HAND_54, HAND_62, HAND_74, Table, deal, win


def play(card, words="", table=None, dice=None, **others):
    table = table or Table()
    table.give("Hawkwood", card)
    return table.run(dice, Hawkwood=f"PLAY {card} {words}", **others)


def test_initiative_rerolls_ties_for_first_and_then_goes_round_the_table():
    table = Table().run({"initiative": [3, 9, 1, 9, 2, 4, 4, 5, 6]})
    assert table.one(InitiativeRolled).order == ["LiHalan", "AlMalik", "Hawkwood", "Decados", "Hazat"]


def test_houses_play_one_event_each_in_rotation():
    table = Table(Hawkwood=["Prosperity", "Holy Writ"], Hazat=["Peace", "Ancient Relic"])
    table.run(
        {"initiative": [1, 1, 9, 1, 1]}, Hawkwood="PLAY Holy Writ\nPLAY Prosperity", Hazat="PLAY Peace\nPLAY Relic"
    )
    assert [event.card for event in table.all(CardPlayed)] == ["Peace", "Holy Writ", "Ancient Relic", "Prosperity"]
    assert table.state.fate.discards == ["Peace", "Holy Writ", "Ancient Relic", "Prosperity"]


def test_exploration():
    assert play("Exploration").holder("Rodan") == "Hawkwood"


def test_prosperity():
    assert play("Prosperity")["Hawkwood"].firebirds == 21


def test_ancient_relic():
    assert play("Ancient Relic")["Hawkwood"].research == 10


def test_holy_writ():
    assert play("Holy Writ")["Hawkwood"].church == 10


def test_free_trade_agreement():
    assert play("Free Trade Agreement")["Hawkwood"].guild == 10


def test_industrialization_is_a_free_city_that_counts_toward_a_megacity():
    table = Table()
    table.realm.planets["Cadiz"].cities = 3
    play("Industrialization", "ON Cadiz", table)
    assert (table.realm.planets["Cadiz"].type, table["Hawkwood"].firebirds) == ("Megacity", 14)


def test_intrigues():
    assert play("Intrigues", "\nTARGET Hazat", dice={"intrigue by card": [1]})["Hazat"].nobles == 4


def test_peace_treaty():
    table = play("Peace Treaty", "ON Hazat", Hazat="ATTACK Cadiz\nATTACK Midian", AlMalik="ATTACK Severus")
    assert table.outcomes("Hazat") == ["treaty", "done"]
    assert [battle.planet for battle in table.all(Battle)] == ["Midian", "Severus"]


def test_guild_declares_third_republic():
    table = Table()
    table.crown("LiHalan", terms=3)
    table.appoint("Hazat", "Imperial Eye")
    play("Guild Declares Third Republic", table=table).run(Hazat="VOTE LiHalan")
    assert table.one(VoteCancelled)
    assert (table.realm.regent, table.realm.terms, table.realm.ministry_of("Hazat")) == (None, 0, None)
    assert table.run().run().one(VoteHeld).regent == "LiHalan"


def test_economic_collapse():
    assert play("Economic Collapse", "ON Hazat")["Hazat"].firebirds == 1


def test_steal_scepter():
    table = play("Steal Scepter", "ON Hazat")
    assert (table["Hawkwood"].scepters, table["Hazat"].scepters) == (6, 4)


def test_rebellion_leaves_the_cities_standing():
    table = Table()
    table.realm.planets["Delphi"].cities = 2
    play("Rebellion", "ON Delphi", table)
    assert (table.holder("Delphi"), table.realm.planets["Delphi"].cities) == ("Rebels", 2)


def test_excommunication_counts_this_turn_and_stops_all_church_influence():
    table = play("Excommunication", "ON LiHalan", dice={"excommunication": [2]})
    assert table["LiHalan"].church == 0
    assert "excommunicated" in table.problem("LiHalan", "DONATE 1")
    assert table.run().run()["LiHalan"].church == 0
    assert table.run().run()["LiHalan"].church == 5


def test_excommunication_takes_offices_at_once():
    table = Table()
    table.crown("Hazat", terms=3)
    play("Excommunication", "ON Hazat", table)
    assert (table.holder("Byzantium II"), table.realm.terms) == (None, 0)
    table = Table()
    table.appoint("Hazat", "Stigmata Fleet")
    play("Excommunication", "ON Hazat", table)
    assert (table.realm.ministry_of("Hazat"), table.holder("Stigmata")) == (None, None)


def test_excommunication_does_not_unseat_a_rogue():
    table = Table()
    table.make_rogue("Hazat")
    assert play("Excommunication", "ON Hazat", table).realm.rogue == "Hazat"


@pytest.mark.parametrize(("roll", "until"), [(1, 4), (6, 6)])
def test_of_two_excommunications_the_longer_stands(roll, until):
    table = Table()
    table["Hazat"].excommunicated_until = 4
    assert (
        play("Excommunication", "ON Hazat", table, {"excommunication": [roll]})["Hazat"].excommunicated_until == until
    )


def betray(attacker, defender, table=None):
    return play("Treachery", "ON Delphi\nATTACK Delphi", table, {"cards": deal(attacker, defender)})


def test_treachery_adds_10_to_turn_a_loss_into_a_win():
    table = betray(HAND_54, HAND_62)
    assert (table.battle.attacker.total, table.holder("Delphi"), table.hand("Hawkwood")) == (64, "Hawkwood", [])


@pytest.mark.parametrize(("attacker", "defender"), [(HAND_62, HAND_54), (HAND_62, HAND_74)], ids=["won", "hopeless"])
def test_treachery_is_kept_if_it_would_change_nothing(attacker, defender):
    table = betray(attacker, defender)
    assert (table.battle.attacker.total, table.hand("Hawkwood")) == (62, ["Treachery"])


def test_treachery_serves_only_the_attack_that_it_names():
    table = play("Treachery", "ON Midian\nATTACK Delphi", dice={"cards": deal(HAND_54, HAND_62)})
    assert (table.battle.attacker_won, table.hand("Hawkwood")) == (False, ["Treachery"])


def test_inquisition_picks_among_those_with_least_church_influence():
    table = Table()
    table["Hazat"].techs = ["Nanotech", "Wetware"]
    assert play("Inquisition", "ON Hazat FOR Wetware", table)["Hazat"].techs == ["Nanotech"]


def test_inquisition_is_kept_if_its_target_is_not_the_least():
    table = Table()
    table["LiHalan"].techs = ["Wetware"]
    play("Inquisition", "ON LiHalan FOR Wetware", table)
    assert (table["LiHalan"].techs, table.hand("Hawkwood")) == (["Wetware"], ["Inquisition"])


def test_vau_meddling():
    table = Table()
    top = table.state.fate.pile[:2]
    assert play("Vau Meddling", table=table).hand("Hawkwood") == top


def test_coming_of_age():
    assert play("Coming of Age")["Hawkwood"].nobles == 6


@pytest.mark.parametrize(("held", "left"), [(13, 3), (4, 0)])
def test_heresy(held, left):
    table = Table()
    table["Hazat"].church = held
    assert play("Heresy", "ON Hazat", table)["Hazat"].church == left


def test_peace_binds_every_house_and_the_stigmata_fleet_but_not_the_symbiots():
    table = Table()
    table.appoint("Hazat", "Stigmata Fleet")
    table.realm.planets["Hope"].holder = "Symbiots"
    play("Peace", "\nATTACK Midian", table, {"symbiots": [1]}, AlMalik="ATTACK Cadiz")
    assert table.battle.attacker.name == "Symbiots"
    assert table.outcomes("AlMalik") == ["peace"]


def test_patriarchal_election():
    table = Table()
    table["Hawkwood"].church = table["Hawkwood"].guild = 7
    play("Patriarchal Election", table=table)
    assert ([table[house].church for house in TABLES.house], table["Hawkwood"].guild) == ([0] * 5, 7)


def test_league_upheaval():
    table = Table()
    table["Hawkwood"].church = table["Hawkwood"].guild = 7
    play("League Upheaval", table=table)
    assert ([table[house].guild for house in TABLES.house], table["Hawkwood"].church) == ([0] * 5, 7)


def test_guild_embargo_hits_all_who_are_tied_for_least():
    table = Table()
    table["Hawkwood"].guild = table["Decados"].guild = 1
    table["Hazat"].firebirds = 12
    play("Guild Embargo", table=table)
    assert [table[house].firebirds for house in TABLES.house] == [11, 11, 3, 0, 11]


def test_diplomacy_negates_an_event_aimed_at_its_holder():
    table = play("Rebellion", "ON Delphi", Table(Hazat=["Diplomacy"]))
    assert (table.holder("Delphi"), table.outcomes("Hawkwood")) == ("Hazat", ["negated"])
    assert table.state.fate.discards == ["Diplomacy", "Rebellion"]


@pytest.mark.parametrize(
    ("card", "words", "wishes", "negated"),
    [
        ("Economic Collapse", "ON AlMalik", "", False),
        ("Economic Collapse", "ON AlMalik", "NEGATE Economic Collapse", True),
        ("Economic Collapse", "ON Hazat", "NEGATE Rebellion", False),
        ("Economic Collapse", "ON Hazat", "NEGATE Rebellion, THREATS", True),
        ("Economic Collapse", "ON Hazat", "NEGATE NOTHING", False),
        ("Prosperity", "", "", False),
        ("Intrigues", "\nTARGET Hazat", "", True),
        ("Guild Embargo", "", "", True),
        ("Guild Declares Third Republic", "", "", True),
        ("Patriarchal Election", "", "", True),
        ("League Upheaval", "", "", False),
    ],
)
def test_diplomacy_follows_the_negate_list(card, words, wishes, negated):
    table = Table(Hazat=["Diplomacy"])
    table.crown("Hazat")
    table["Hazat"].church = 9
    assert (play(card, words, table, Hazat=wishes).one(CardPlayed).negated_by == "Hazat") == negated


def test_diplomacy_negates_treachery():
    table = betray(HAND_54, HAND_62, Table(Hazat=["Diplomacy"]))
    assert (table.battle.attacker_won, table.hand("Hawkwood"), table.hand("Hazat")) == (False, [], [])


def test_a_card_gained_during_the_round_waits_for_the_next():
    table = Table(Hazat=["Diplomacy"])
    play("Steal Scepter", "ON Decados", table, {"intrigue by bid": [4]}, Decados="TARGET Hazat")
    assert (table.hand("Decados"), table["Decados"].scepters) == (["Diplomacy"], 4)


def test_only_its_old_holder_may_attack_a_planet_in_the_turn_that_it_rebels():
    table = play("Rebellion", "ON Delphi\nATTACK Delphi", dice={"cards": win((10, 8))}, Hazat="RETAKE\nATTACK Hope")
    assert (table.outcomes("Hawkwood"), table.holder("Delphi")) == (["done", "fresh_revolt"], "Hazat")


def test_a_rebel_planet_is_open_to_all_from_the_next_turn():
    table = play("Rebellion", "ON Delphi").run().run({"cards": win((10, 8))}, Hawkwood="ATTACK Delphi")
    assert table.holder("Delphi") == "Hawkwood"
