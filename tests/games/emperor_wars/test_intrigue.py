from collections import Counter
from itertools import product

import pytest

from games.emperor_wars.events import BidWon, CardsDiscarded, CardStolen, DuelFought, HandSeen, Intrigued
from games.emperor_wars.fortunes import eliminate
from games.emperor_wars.round import Round
from tests.games.emperor_wars.table import Table


def plot(*faces, table=None, orders=""):
    """Hawkwood wins the bid, with 5 FB left, and rolls against Hazat."""
    return (table or Table()).run({"intrigue by bid": faces}, Hawkwood=f"BID 6\nTARGET Hazat\n{orders}")


def test_only_the_highest_bid_is_paid():
    table = Table().run(Hawkwood="BID 7", Hazat="BID 8")
    assert (table["Hawkwood"].firebirds, table["Hazat"].firebirds, table.one(Intrigued).house) == (11, 3, "Hazat")
    assert table.outcomes("Hawkwood") == ["outbid"]


def test_decados_adds_5_to_its_bid_even_to_nothing():
    won = Table().run(Hawkwood="BID 4").one(BidWon)
    assert (won.house, won.paid, won.total) == ("Decados", 0, 5)
    table = Table().run(Hawkwood="BID 7", Decados="BID 3")
    assert (table.one(BidWon).house, table["Decados"].firebirds) == ("Decados", 8)


@pytest.mark.parametrize(("face", "winner"), [(1, "Hawkwood"), (2, "Decados")])
def test_tied_bids_roll_off(face, winner):
    assert Table().run({"tied bid": [face]}, Hawkwood="BID 5").one(BidWon).house == winner


def test_a_total_of_nothing_cannot_win():
    table = Table()
    eliminate(Round(table.state, (), None), "Decados")
    assert table.run(Hawkwood="BID 0").all(Intrigued) == []
    assert table.outcomes("Hawkwood") == ["no_bid"]


def test_a_later_bid_replaces_an_earlier():
    table = Table().run(Hazat="BID 9\nBID 7")
    assert (table.one(BidWon).paid, table.outcomes("Hazat")) == (7, ["replaced", "done"])


def test_the_default_target_is_the_regent_or_else_the_house_with_most_scepters():
    for regent, target in (("Hazat", "Hazat"), (None, "AlMalik"), ("Decados", "AlMalik")):
        table = Table()
        table["AlMalik"].scepters, table["Hazat"].scepters = 6, 4
        table.crown(regent, terms=1 if regent else 0)
        assert table.run({"intrigue by bid": [1]}).one(Intrigued).target == target


def test_assassination():
    assert plot(1)["Hazat"].nobles == 4


def test_rebel_rousing():
    table = plot(2, 3)
    assert table.realm.planets_of("Rebels") == ["Hope", "Leminkaisen"]


def test_rebel_rousing_spares_byzantium():
    table = Table()
    table.leave_only("Hazat")
    table.crown("Hazat")
    assert plot(2, table=table).realm.regent == "Hazat"


@pytest.mark.parametrize(("rolls", "nobles"), [((5, 2), (5, 4)), ((2, 5), (4, 5)), ((3, 3), (4, 4))])
def test_instigate_duel(rolls, nobles):
    table = plot(3, *rolls, orders="DUEL LiHalan AND AlMalik")
    assert (table["LiHalan"].nobles, table["AlMalik"].nobles) == nobles


def test_a_duel_is_between_the_first_two_targets_by_default():
    assert plot(3, 1, 1, orders="TARGET AlMalik, Decados").one(DuelFought).houses == ("AlMalik", "Decados")


def test_a_duel_with_ones_own_house_is_won_21_times_in_36_and_tied_5():
    tables = [plot(3, *rolls, orders="DUEL Hawkwood AND Hazat") for rolls in product(range(1, 7), repeat=2)]
    assert Counter((t["Hawkwood"].nobles, t["Hazat"].nobles) for t in tables) == {(5, 4): 21, (4, 4): 5, (4, 5): 10}


def test_spy():
    table = plot(4, 2, table=Table(Hazat=["Peace", "Nanotech"]))
    assert (table.hand("Hawkwood"), table.hand("Hazat")) == (["Nanotech"], ["Peace"])
    assert (table.one(HandSeen).to, table.one(HandSeen).cards) == (("Hawkwood",), ["Nanotech", "Peace"])
    assert table.one(CardStolen).to == ("Hawkwood", "Hazat")


def test_a_spy_takes_the_first_wish_that_is_there():
    table = plot(4, table=Table(Hazat=["Peace", "Nanotech", "Heresy"]), orders="SPY FOR Wetware, Heresy, Peace")
    assert table.hand("Hawkwood") == ["Heresy"]


def test_sabotage():
    table = plot(5, 1, 1, 1, table=Table(Hazat=["Peace", "Nanotech", "Heresy", "Wetware"]))
    assert (table.hand("Hazat"), table.one(CardsDiscarded).to) == (["Wetware"], ("Hazat",))


def test_a_card_lost_to_an_intrigue_is_not_played():
    table = Table(Hazat=["Prosperity"]).run({"intrigue by bid": [5]}, Decados="TARGET Hazat", Hazat="PLAY Prosperity")
    assert (table.outcomes("Hazat"), table["Hazat"].firebirds) == (["not_in_hand"], 11)


def test_betrayal():
    table = plot(6)
    assert (table["Hawkwood"].nobles, table["Hazat"].nobles) == (6, 4)


def test_steal_tech():
    table = plot(7, 10)
    assert (table["Hawkwood"].research, table["Hazat"].research) == (10, 5)


def test_leverage():
    assert plot(8, 9)["Hawkwood"].guild == 9


def test_extortion():
    table = plot(9, 6)
    assert (table["Hawkwood"].firebirds, table["Hazat"].firebirds) == (11, 5)


def test_extortion_takes_no_more_than_is_held():
    table = Table()
    table["Hazat"].fleets = 14
    plot(9, 6, table=table)
    assert (table["Hawkwood"].firebirds, table["Hazat"].firebirds) == (7, 0)


def test_blackmail():
    assert plot(10, 8)["Hawkwood"].church == 8


def test_the_imperial_eye_rolls_for_free_after_the_bid_and_before_the_cards():
    table = Table(Hawkwood=["Intrigues"])
    table.appoint("Hazat", "Imperial Eye")
    table.run({"intrigue by eye": [1]}, Hazat="TARGET AlMalik", Hawkwood="PLAY Intrigues")
    assert [event.house for event in table.all(Intrigued)] == ["Decados", "Hazat", "Hawkwood"]
    assert (table["AlMalik"].nobles, table["Hazat"].firebirds) == (4, 11)
