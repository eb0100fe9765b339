"""The Fate, Production, Upkeep, City, Technology and Fleet phases, and the powers that act in them."""

import pytest

from games.emperor_wars.events import Accounts, CardsDiscarded, FleetsDisbanded
from games.emperor_wars.tables import TABLES
from tests.games.emperor_wars.table import Table, win

SIX_CARDS = ["Peace", "Nanotech", "Heresy", "Prosperity", "Wetware", "Diplomacy"]


def test_a_game_turn_is_a_campaign_and_then_a_court():
    table = Table()
    assert [table.waiting.label, table.run().waiting.label, table.run().waiting.label] == [
        "Campaign 1",
        "Court 1",
        "Campaign 2",
    ]


def test_hawkwood_draws_an_extra_fate_card():
    table = Table("Court").run()
    assert [len(table.hand(house)) for house in TABLES.house] == [2, 1, 1, 1, 1]


def test_one_extra_card_a_turn_costs_5():
    table = Table("Court")
    table["Hazat"].firebirds, table["Decados"].firebirds = 12, 4
    table.run(Hazat="buy card\nbuy card", Decados="buy card")
    assert (len(table.hand("Hazat")), table["Hazat"].firebirds, table.outcomes("Hazat")) == (2, 7, ["done", "one_card"])
    assert (len(table.hand("Decados")), table["Decados"].firebirds) == (1, 4)


def test_the_discards_are_shuffled_when_the_fate_deck_runs_out():
    table = Table("Court")
    table.state.fate.discards, table.state.fate.pile = table.state.fate.pile, []
    assert len(table.run().state.fate.pile) == 48 - 6


def test_one_rebel_planet_appears_each_turn_until_the_deck_is_empty():
    table, rebels = Table(), []
    for _ in range(6):
        rebels.append(len(table.realm.planets_of("Rebels")))
        table.run().run()
    assert rebels == [1, 2, 3, 4, 5, 5]


@pytest.mark.parametrize(
    ("sheet", "gone"),
    [
        ("", ["Peace", "Nanotech"]),
        ("DISCARD Wetware", ["Wetware", "Peace"]),
        ("KEEP Peace", ["Nanotech", "Heresy"]),
        ("KEEP Peace, Nanotech, Heresy, Prosperity, Wetware", ["Diplomacy", "Wetware"]),
        ("PLAY Peace\nLEARN Nanotech", ["Heresy", "Prosperity"]),
        ("DISCARD Wetware, Heresy, Peace", ["Wetware", "Heresy"]),
    ],
)
def test_the_hand_limit_is_four(sheet, gone):
    assert Table(Hazat=SIX_CARDS).run(Hazat=sheet).one(CardsDiscarded).cards == gone


def test_one_planet_of_each_type_earns_16_and_11_after_upkeep():
    accounts = next(book for book in Table().run().all(Accounts) if book.to == ("Hawkwood",))
    assert [(entry.item, entry.amount) for entry in accounts.entries] == [("production", 16), ("upkeep", -5)]
    assert accounts.closing == 11


def test_a_city_adds_one_to_production():
    table = Table()
    table.realm.planets["Cadiz"].cities = 3
    assert table.run()["Hawkwood"].firebirds == 14


def test_hazat_gains_5_research_a_turn():
    table = Table().run().run().run()
    assert (table["Hazat"].research, table["Hawkwood"].research) == (10, 0)


def test_li_halan_gains_5_church_influence_a_turn():
    assert [house.church for house in Table().run().run().run().realm.houses.values()] == [0, 0, 0, 10, 0]


def test_al_malik_gains_5_guild_influence_a_turn():
    assert [house.guild for house in Table().run().run().run().realm.houses.values()] == [0, 0, 0, 0, 10]


def test_unsupported_fleets_disband():
    table = Table()
    table.leave_only("Hazat", "Ravenna")
    table.run()
    assert (table["Hazat"].fleets, table["Hazat"].firebirds, table.one(FleetsDisbanded).count) == (2, 0, 3)


def test_each_city_costs_one_more_than_the_last():
    table = Table().run(Hawkwood="BUILD 2 CITIES AT Cadiz")
    assert (table.realm.planets["Cadiz"].cities, table["Hawkwood"].firebirds) == (2, 0)


def test_purchases_run_in_written_order_and_what_cannot_be_paid_costs_nothing():
    table = Table().run(Hawkwood="BUILD 3 CITIES AT Severus\nBUILD 1 CITY AT Cadiz\nRESEARCH 1\nBUILD 1 FLEET")
    assert (table.realm.planets["Severus"].cities, table.realm.planets["Cadiz"].cities) == (2, 0)
    assert (table.outcomes("Hawkwood"), table["Hawkwood"].firebirds) == (["unaffordable"] * 4, 0)


def test_enough_cities_make_a_megacity_which_takes_no_more():
    table = Table()
    table["Hawkwood"].firebirds = 50
    table.run(Hawkwood="BUILD 4 CITIES AT Cadiz\nBUILD 1 CITY AT Cadiz")
    cadiz = table.realm.planets["Cadiz"]
    assert (cadiz.type, cadiz.cities, cadiz.production, table["Hawkwood"].firebirds) == ("Megacity", 0, 10, 61 - 26)
    assert table.outcomes("Hawkwood") == ["done", "megacity"]


def test_research_costs_1_a_point_and_carries_over():
    table = Table().run(Hawkwood="RESEARCH 8").run()
    assert (table["Hawkwood"].research, table["Hawkwood"].firebirds) == (8, 3)


def test_a_technology_costs_20_research_and_its_card_is_recycled():
    table = Table(Hawkwood=["Nanotech"])
    table["Hawkwood"].research = 12
    table.run(Hawkwood="LEARN Nanotech")
    assert (table["Hawkwood"].techs, table["Hawkwood"].research, table["Hawkwood"].firebirds) == (["Nanotech"], 0, 3)
    assert table.state.fate.discards == ["Nanotech"]


def test_a_technology_that_cannot_be_paid_for_costs_nothing():
    table = Table(Hawkwood=["Nanotech"]).run(Hawkwood="LEARN Nanotech")
    assert (table.hand("Hawkwood"), table["Hawkwood"].firebirds) == (["Nanotech"], 11)


def test_one_technology_a_turn():
    table = Table(Hawkwood=["Nanotech", "Wetware"])
    table["Hawkwood"].research = 40
    table.run(Hawkwood="LEARN Wetware\nLEARN Nanotech")
    assert (table["Hawkwood"].techs, table.outcomes("Hawkwood")) == (["Wetware"], ["done", "one_tech"])


@pytest.mark.parametrize(
    "tech",
    [
        "Quantum Mechanics",
        "Psychosocial Engineering",
        "Nanotech",
        "Microbiology",
        "High Energy Physics",
        "Cybernetics",
        "Hydroponics",
        "Molecutronics",
        "Medicine",
    ],
)
def test_industry_adds_one_to_each_planet_with_byzantium(tech):
    table = Table()
    table.crown("Hawkwood")
    table["Hawkwood"].techs = [tech]
    assert table.run()["Hawkwood"].firebirds == 11 + 10 + 6


@pytest.mark.parametrize(
    ("techs", "price"),
    [([], 20), (["Jump Drive Tech"], 18), (["Theurgy"], 18), (["Jump Drive Tech", "Theurgy"], 16)],
    ids=["no tech", "Jump Drive Tech", "Theurgy", "both"],
)
def test_the_price_of_a_fleet(techs, price):
    table = Table()
    table["Hazat"].firebirds, table["Hazat"].techs = 30, techs
    table.run(Hazat="BUILD 3 FLEETS")
    assert (table["Hazat"].fleets, table["Hazat"].firebirds) == (7, 41 - 2 * price)


def test_a_new_fleet_can_attack_at_once():
    table = Table()
    table["Hazat"].firebirds, table["Hazat"].fleets = 4, 0
    assert table.run({"cards": win()}, Hazat="BUILD 1 FLEET\nATTACK Hope").holder("Hope") == "Hazat"
