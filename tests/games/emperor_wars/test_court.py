"""Trades, influence, the vote, the ministries, the coup, elimination and victory."""

import pytest

from engine.ruleset import GameOver
from games.emperor_wars.events import Eliminated, Transferred, VoteHeld, VoteSuspended
from games.emperor_wars.fortunes import eliminate
from games.emperor_wars.round import Round
from games.emperor_wars.tables import TABLES
from tests.games.emperor_wars.table import Table, loss


def court(**hands):
    table = Table("Court", **hands)
    for house in TABLES.house:
        table[house].firebirds = 10
    return table


def ministers(table):
    return [post.minister for post in table.realm.ministries.values()]


def test_both_favors_give_15_of_35_votes():
    table = court().run(Hazat="DONATE 3\nBRIBE 2", Decados="DONATE 2")
    tally = table.one(VoteHeld).tally
    assert (tally["Hazat"], sum(tally.values())) == (15, 35)
    assert (table["Hazat"].church, table["Hazat"].guild, table["Hazat"].firebirds) == (3, 2, 5)


def test_a_tie_for_a_favor_leaves_its_votes_unused():
    assert sum(court().run(Hazat="DONATE 3", Decados="DONATE 3").one(VoteHeld).tally.values()) == 25


def test_a_donation_that_cannot_be_paid_costs_nothing():
    table = court().run(Hazat="BRIBE 6\nDONATE 6")
    assert (table["Hazat"].church, table["Hazat"].guild, table["Hazat"].firebirds) == (6, 0, 4)


def test_a_plurality_elects_the_regent_who_holds_byzantium():
    table = court().run(Hawkwood="VOTE Hazat")
    assert (table.holder("Byzantium II"), table.realm.terms, table.realm.income("Hazat")) == ("Hazat", 1, 26)


def test_a_tie_empties_the_throne_and_the_ministries():
    table = court()
    table.crown("Hazat", terms=3)
    table.appoint("Decados", "Stigmata Fleet")
    table.run()
    assert (table.realm.regent, table.realm.terms, ministers(table), table.holder("Stigmata")) == (
        None,
        0,
        [None] * 3,
        None,
    )


def test_the_excommunicated_neither_vote_nor_stand_nor_serve():
    table = court()
    table["Hazat"].excommunicated_until, table["Hazat"].guild = 1, 5
    table.run(Hawkwood="VOTE Hazat, Decados", Decados="APPOINT Hazat TO Imperial Eye")
    assert table.one(VoteHeld).tally == {"Decados": 10, "LiHalan": 5, "AlMalik": 5}
    assert sorted(ministers(table)) == ["AlMalik", "Hawkwood", "LiHalan"]


def test_a_vote_stands_until_it_is_cancelled():
    table = court().run(Hawkwood="VOTE LiHalan").run().run()
    assert table.one(VoteHeld).ballots[0].candidate == "LiHalan"
    assert table.run().run(Hawkwood="CANCEL VOTE").one(VoteHeld).ballots[0].candidate == "Hawkwood"


def test_the_regent_names_three_different_ministers_and_stigmata_goes_with_its_fleet():
    sheet = "APPOINT AlMalik TO Eye\nAPPOINT AlMalik, Hawkwood TO Fleet\nAPPOINT Decados TO Stigmata"
    table = court().run(Hawkwood="VOTE Hazat", Hazat=sheet)
    assert (ministers(table), table.holder("Stigmata")) == (["AlMalik", "Hawkwood", "Decados"], "Decados")


@pytest.mark.parametrize("house", ["Hawkwood", "Decados", "LiHalan", "AlMalik"])
def test_the_lot_never_takes_a_house_that_is_named_for_a_later_post(house):
    assert ministers(court().run(Hawkwood="VOTE Hazat", Hazat=f"APPOINT {house} TO Stigmata"))[2] == house


def test_spare_ministries_stay_empty():
    table = court()
    table["LiHalan"].excommunicated_until = table["AlMalik"].excommunicated_until = 1
    assert ministers(table.run(Hawkwood="VOTE Hazat"))[2] is None


def test_a_new_minister_does_not_get_stigmata_from_the_symbiots():
    table = court()
    table.realm.planets["Stigmata"].holder = "Symbiots"
    assert table.run(Hawkwood="VOTE Hazat").holder("Stigmata") == "Symbiots"


def test_the_fourth_election_in_a_row_wins_after_eight_rounds():
    table = Table().run(Hawkwood="VOTE LiHalan")
    for _ in range(6):
        assert table.run().waiting.seats
    assert table.run().waiting == GameOver(("LiHalan",), "regency")


def test_another_regent_starts_the_count_again():
    table = court()
    table.crown("Hazat", terms=3)
    assert (table.run(Hawkwood="VOTE Decados").realm.regent, table.realm.terms) == ("Decados", 1)


def test_a_coup_suspends_the_votes_and_costs_all_influence_and_the_ministries():
    table = court()
    table.crown("Hazat")
    table.appoint("Decados", "Imperial Fleet")
    table["Hazat"].church = table["Hazat"].guild = 8
    table.run(Hazat="DECLARE A COUP", Hawkwood="VOTE Decados")
    assert (table.one(VoteSuspended).rogue, table.all(VoteHeld)) == ("Hazat", [])
    assert (table["Hazat"].church, table["Hazat"].guild, ministers(table)) == (0, 0, [None] * 3)


def test_a_rogue_wins_at_the_end_of_the_fifth_turn_after_its_coup():
    table = court()
    table.crown("Hazat")
    table.run(Hazat="DECLARE COUP")
    for _ in range(9):
        table.run()
    assert table.waiting.label == "Court 6"
    assert table.run().waiting == GameOver(("Hazat",), "coup")


def test_votes_resume_when_the_rogue_is_eliminated():
    table = Table()
    table.make_rogue("Hazat")
    table["Hazat"].nobles = 1
    table.run({"intrigue by bid": [1]})
    assert table.holder("Byzantium II") is None
    assert table.run(Hawkwood="VOTE LiHalan").realm.regent == "LiHalan"


def test_a_house_with_no_nobles_is_eliminated_at_once():
    table = Table(Hazat=["Prosperity"])
    table["Hazat"].nobles = 1
    table.appoint("Hazat", "Stigmata Fleet")
    table.run({"intrigue by bid": [1]}, Decados="TARGET Hazat", Hazat="PLAY Prosperity")
    assert (table.holder("Delphi"), table.holder("Stigmata"), table.realm.retired_scepters) == ("Rebels", None, 5)
    assert (table.waiting.out, table.outcomes("Hazat"), table.hand("Hazat")) == (("Hazat",), ["eliminated"], [])


def test_a_house_whose_last_planet_rebels_is_eliminated():
    table = Table(Hawkwood=["Rebellion"])
    table.leave_only("Hazat", "Delphi")
    assert table.run(Hawkwood="PLAY Rebellion ON Delphi").one(Eliminated).cause == "planets"


@pytest.mark.parametrize(("vote", "out"), [("Hazat", False), ("Decados", True)])
def test_a_regent_with_only_byzantium_is_eliminated_if_voted_out(vote, out):
    table = court()
    table.leave_only("Hazat")
    table.crown("Hazat")
    assert table.run(Hawkwood=f"VOTE {vote}")["Hazat"].eliminated == out


@pytest.mark.parametrize(("heir", "out"), [("Decados", False), ("AlMalik", True)])
def test_a_minister_with_only_stigmata_survives_if_reappointed(heir, out):
    table = court()
    table.leave_only("Decados")
    table.appoint("Decados", "Stigmata Fleet")
    assert table.run(Hawkwood="VOTE Hazat", Hazat=f"APPOINT {heir} TO Stigmata")["Decados"].eliminated == out


@pytest.mark.parametrize(
    ("rolls", "ending"), [((1, 6), GameOver(("Decados",), "last House")), ((4, 3), GameOver((), "no House left"))]
)
def test_the_last_house_wins(rolls, ending):
    table = Table()
    for house in ("Hazat", "LiHalan", "AlMalik"):
        eliminate(Round(table.state, (), None), house)
    table["Hawkwood"].nobles = table["Decados"].nobles = 1
    assert table.run({"intrigue by bid": [3, *rolls]}, Decados="ATTACK Hope").waiting == ending


def test_at_the_turn_limit_the_most_scepters_win_and_then_the_most_income():
    table = court()
    table.realm.turn = 20
    table["Hazat"].scepters = table["LiHalan"].scepters = 6
    table["Decados"].scepters = 3
    table.realm.planets["Delphi"].cities, table.realm.planets["Cadiz"].cities = 1, 3
    assert table.run().waiting == GameOver(("Hazat",), "turn limit")


def test_a_technology_needs_no_keyword_from_a_giver_who_has_only_it_or_only_its_card():
    table = court(Hawkwood=["Nanotech", "Theurgy"])
    table["Hawkwood"].techs = ["Wetware", "Theurgy"]
    parsed = table.parse("Hawkwood", "sell nanotech and wetware to Hazat for 6 FB\nGIVE Theurgy TO Hazat\n")
    assert [order.text for order in parsed.orders] == ["TRADE TECH Wetware, CARD Nanotech FOR 6 FB WITH Hazat"]
    assert "Write TECH Theurgy for the learned technology" in parsed.problems[0].message
    assert not table.parse("Hawkwood", "ACCEPT Nanotech FROM Hazat").orders


def test_a_trade_moves_every_kind_of_goods():
    table = court(Hawkwood=["Peace"])
    table["Hawkwood"].techs, table["Hazat"].research, table["Hazat"].church, table["Hazat"].guild = ["Wetware"], 3, 2, 1
    table.run(
        Hawkwood="TRADE 4 FB, Cadiz, TECH Wetware, Peace FOR 1 scepter, 2 fleets, 3 RP, 2 church, 1 guild WITH Hazat",
        Hazat="trade 1 guild, 2 church, 3 research, two fleets and a scepter "
        "for card peace, tech wet, cadiz, 4 firebirds with haw",
    )
    hawkwood, hazat = table["Hawkwood"], table["Hazat"]
    assert (hazat.firebirds, table.holder("Cadiz"), hazat.techs, table.hand("Hazat")[0]) == (
        14,
        "Hazat",
        ["Wetware"],
        "Peace",
    )
    assert (hawkwood.scepters, hawkwood.fleets, hawkwood.research, hawkwood.church, hawkwood.guild) == (6, 7, 3, 2, 1)
    assert (hawkwood.techs, hazat.scepters, hazat.fleets) == ([], 4, 3)
    assert "Peace" not in repr(table.seen_by(None))
    assert table.all(Transferred)[0].cards == 1


def test_what_a_trade_brings_can_be_donated_and_voted_at_once():
    table = court().run(
        Hawkwood="DONATE 15\nACCEPT 5 FB, 1 SCEPTER FROM Hazat", Hazat="GIVE 5 FB, 1 SCEPTER TO Hawkwood"
    )
    assert table.one(VoteHeld).tally["Hawkwood"] == 11


@pytest.mark.parametrize(
    "answer", ["", "TRADE 1 SCEPTER FOR 6 FB WITH Hawkwood", "TRADE 1 SCEPTER FOR 5 FB WITH Decados"]
)
def test_a_one_sided_trade_costs_nothing_and_the_other_house_is_not_told(answer):
    table = court().run(Hawkwood="TRADE 5 FB FOR 1 SCEPTER WITH Hazat", Hazat=answer)
    assert (table["Hawkwood"].firebirds, table["Hazat"].scepters, table.outcomes("Hawkwood")) == (10, 5, ["unmatched"])
    assert table.seen_by("Hazat") == court().run(Hazat=answer).seen_by("Hazat")


def test_a_trade_is_all_or_nothing():
    table = court().run(
        Hawkwood="GIVE 8 FB TO Decados\nTRADE 8 FB FOR Delphi WITH Hazat",
        Decados="ACCEPT 8 FB FROM Hawkwood",
        Hazat="TRADE Delphi FOR 8 FB WITH Hawkwood",
    )
    assert (table["Hawkwood"].firebirds, table.holder("Delphi"), table.outcomes("Hazat")) == (
        2,
        "Hazat",
        ["undeliverable"],
    )


def test_asking_for_a_card_does_not_show_whether_the_other_house_holds_it():
    sheet = "TRADE 5 FB FOR CARD Peace WITH Hazat"
    holding, lacking = court(Hazat=["Peace"]), court(Hazat=["Heresy"])
    assert holding.run(Hawkwood=sheet).seen_by("Hawkwood") == lacking.run(Hawkwood=sheet).seen_by("Hawkwood")


def test_the_rulebooks_first_turn():
    table = Table(Hazat=["Nanotech"])
    table["Hazat"].research = 20
    table.run({"cards": loss((10, 8))}, Hazat="BUILD 1 CITY AT Delphi\nLEARN Nanotech\nATTACK Hope\nATTACK Cadiz")
    assert (table.realm.income("Hazat"), table["Hazat"].firebirds) == (22, 6)
    vote = table.run(Hazat="BRIBE 6 FB\nVOTE FOR Hazat").one(VoteHeld)
    assert (vote.tally["Hazat"], vote.tally["LiHalan"], vote.regent) == (10, 10, None)
