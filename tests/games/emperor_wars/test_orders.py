"""What the parser accepts, how it spells it, and how it explains the rest."""

import pytest

from games.emperor_wars import RULESET
from tests.games.emperor_wars.table import Table

HAND = ["Heresy", "Microbiology", "Rebellion", "Diplomacy", "Inquisition", "Mnemonic Armor"]


@pytest.mark.parametrize(
    ("round", "typed", "spelt"),
    [
        ("Campaign", "bid 6", "BID 6 FB"),
        ("Campaign", "play heresy against li halan", "PLAY Heresy ON LiHalan"),
        ("Campaign", "Play Heresy on House Al Malik.", "PLAY Heresy ON AlMalik"),
        ("Campaign", "play heresy on al-malik", "PLAY Heresy ON AlMalik"),
        ("Campaign", "build a city on cadiz", "BUILD 1 CITY AT Cadiz"),
        ("Campaign", "buy two city at cadiz", "BUILD 2 CITIES AT Cadiz"),
        ("Campaign", "build fleet", "BUILD 1 FLEET"),
        ("Campaign", "research Microbiogy", "LEARN Microbiology"),
        ("Campaign", "learn Mnumonic Armor", "LEARN Mnemonic Armor"),
        ("Campaign", "research 5 rp", "RESEARCH 5 POINTS"),
        ("Campaign", "attack vera cruz with 3", "ATTACK Vera Cruz WITH 3 FLEETS"),
        ("Campaign", "duel Li Halan vs Al Malik", "DUEL LiHalan AND AlMalik"),
        ("Campaign", "negate nothing", "NEGATE NOTHING"),
        ("Court", "donate 4", "DONATE 4 FB"),
        ("Court", "Donate 4 firebirds to the Church", "DONATE 4 FB"),
        ("Court", "vote for me", "VOTE FOR Hawkwood"),
        ("Court", "appoint Li Halan Imperial Fleet", "APPOINT LiHalan TO Imperial Fleet"),
        ("Campaign", "attack icon with all my fleets", "ATTACK Icon"),
        ("Campaign", "build 2 cities cadiz", "BUILD 2 CITIES AT Cadiz"),
        ("Campaign", "attack the rebels", "ATTACK Hope"),
        ("Court", "bribe guild 4", "BRIBE 4 FB"),
        ("Court", "vote li halan, hawkwood", "VOTE FOR LiHalan, Hawkwood"),
        ("Court", "appoint Hazat as the Imperial Eye", "APPOINT Hazat TO Imperial Eye"),
        ("Court", "buy a card", "BUY AN EXTRA FATE CARD"),
        ("Court", "give heresy, cadiz and a fleet to hazat", "GIVE 1 FLEET, Cadiz, CARD Heresy TO Hazat"),
        ("Court", "cancel vote", "CANCEL VOTE"),
    ],
)
def test_each_order_has_one_spelling_which_reads_back(round, typed, spelt):
    table = Table(round, Hawkwood=HAND)
    (order,) = table.parse("Hawkwood", typed).orders
    assert order.text == spelt
    assert table.parse("Hawkwood", spelt).orders == [order]


@pytest.mark.parametrize("name", ["Byzantium", "Byzantium Secundus", "Byzantium Secondous", "byzantium 2"])
def test_the_names_of_byzantium(name):
    table = Table()
    table.crown("Hazat")
    assert table.parse("Hawkwood", f"attack {name}").orders[0].text == "ATTACK Byzantium II"


@pytest.mark.parametrize(
    ("round", "typed", "remedy"),
    [
        ("Campaign", "PLAY Prosperity", "Prosperity is not in your hand, which holds Heresy, Microbiology"),
        ("Campaign", "PLAY Herasy ON Hazat", "Did you mean Heresy?"),
        ("Campaign", "PLAY Heresy", "PLAY Heresy ON <house>"),
        ("Campaign", "PLAY Heresy ON Delphi", "PLAY Heresy ON <house>"),
        ("Campaign", "PLAY Heresy ON Hawkwood", "other than your own"),
        ("Campaign", "PLAY Inquisition ON Hazat", "ON <house> FOR <tech>"),
        ("Campaign", "PLAY Inquisition ON Hazat FOR Wetware", "Hazat does not have that technology"),
        ("Campaign", "PLAY Microbiology", "LEARN Microbiology"),
        ("Campaign", "PLAY Diplomacy", "use NEGATE"),
        ("Campaign", "PLAY Rebellion ON Stigmata", "Stigmata cannot rebel"),
        ("Campaign", "PLAY Rebellion ON Hope", "Hope cannot rebel"),
        ("Campaign", "DISCARD Peace", "Peace is not in your hand"),
        ("Campaign", "DISCARD Heresy, Heresy", "same one twice"),
        ("Campaign", "LEARN Nanotech", "Nanotech is not in your hand"),
        ("Campaign", "BID 12", "you will have 11 FB"),
        ("Campaign", "BID -1", "from 0 to 999"),
        ("Campaign", "BUILD 0 FLEETS", "from 1 to 99"),
        ("Campaign", "BUILD FLEETS", "Say how many"),
        ("Campaign", "BUILD 2 CITIES", "AT <planet>"),
        ("Campaign", "BUILD 1 FLEET AT Cadiz", "Fleets belong to no planet"),
        ("Campaign", "BUILD 5 CITIES AT Cadiz", "room for 4 more"),
        ("Campaign", "BUILD 1 CITY AT Delphi", "You do not hold Delphi"),
        ("Campaign", "ATTACK Cadiz", "your own planet"),
        ("Campaign", "ATTACK Hazat", "Name one of its planets: Delphi"),
        ("Campaign", "ATTACK Stigmata", "only while Symbiots hold it"),
        ("Campaign", "ATTACK Byzantium", "only while a House holds it"),
        ("Campaign", "ATTACK Frost", "still in the planet deck"),
        ("Campaign", "PURGE Hope", "Only the Minister"),
        ("Campaign", "DUEL Hazat AND Hazat", "same one twice"),
        ("Campaign", "TARGET Hawkwood", "other than your own"),
        ("Campaign", "NEGATE NOTHING, Peace", "NOTHING alone"),
        ("Campaign", "DONATE 3", "this is Campaign 1"),
        ("Campaign", "invade Delphi twice", "ATTACK Delphi"),
        ("Campaign", "attack Hazat at Cadiz", "Cadiz is not held by Hazat"),
        ("Campaign", "ATTACK Delfi", "Did you mean Delphi?"),
        ("Court", "BUY 2 CARDS", "one extra card a turn, not 2"),
        ("Court", "ATTACK Delphi", "this is Court 1"),
        ("Court", "DONATE 4 TO THE GUILD", "BRIBE pays the Guild"),
        ("Court", "DECLARE A COUP", "Only the sitting Regent"),
        ("Court", "APPOINT Hawkwood TO Imperial Eye", "other than your own"),
        ("Court", "GIVE 1 FB TO Hazat", "Hawkwood cannot give all of that"),
        ("Court", "ACCEPT 6 SCEPTERS FROM Hazat", "Hazat cannot give all of that"),
        ("Court", "GIVE CARD Peace TO Hazat", "not in your hand"),
        ("Court", "ACCEPT Microbiology FROM Hazat", "or CARD Microbiology"),
        ("Court", "GIVE 1 noble TO Hazat", "Nobles, offices and votes cannot be traded"),
        ("Court", "GIVE 3 goats TO Hazat", "nothing to trade"),
        ("Court", "GIVE 1 FLEET, 2 FLEETS TO Hazat", "same thing twice"),
        ("Court", "GIVE Stigmata TO Hazat", "go with their offices"),
        ("Court", "GIVE Cadiz, Severus, Cadavus, Malignatus, Pandemonium TO Hazat", "its last planet"),
        ("Court", "TRADE Cadiz FOR Delphi", "WITH <house>"),
    ],
)
def test_a_bad_line_is_explained(round, typed, remedy):
    assert remedy in Table(round, Hawkwood=HAND).problem("Hawkwood", typed)


def test_a_card_that_is_not_in_hand_gets_the_same_answer_wherever_it_is():
    assert Table(Hazat=["Peace"]).problem("Hawkwood", "PLAY Peace") == Table().problem("Hawkwood", "PLAY Peace")


def test_no_house_has_a_technology_twice():
    table = Table(Hawkwood=["Wetware"])
    table["Hawkwood"].techs = table["Hazat"].techs = ["Wetware"]
    assert "already have Wetware" in table.problem("Hawkwood", "LEARN Wetware")
    assert "has it already" in table.run().problem("Hawkwood", "GIVE TECH Wetware TO Hazat")


def test_exploration_is_not_wasted_on_an_empty_deck():
    table = Table(Hawkwood=["Exploration"])
    for _ in range(8):
        table.run(Hawkwood="KEEP Exploration")
    assert "planet deck is empty" in table.problem("Hawkwood", "PLAY Exploration")


def test_a_ministrys_fleets_cannot_be_traded():
    table = Table("Court")
    table.appoint("Hawkwood", "Imperial Fleet")
    assert "no ministry's fleets" in table.problem("Hawkwood", "GIVE 6 FLEETS TO Hazat")


@pytest.mark.parametrize("form", RULESET.grammar.reference, ids=lambda form: form.example)
def test_each_example_in_the_rulebook_is_a_legal_order(form):
    table = Table("Court" if form.help.startswith("Court") else "Campaign")
    table.give("Hawkwood", "Hover Tech", "Peace", "Heresy", "Nanotech", "Wetware")
    table.crown("Hawkwood") if "COUP" in form.example else table.appoint("Hawkwood", "Stigmata Fleet")
    table.realm.planets["Kish"].holder, table.realm.planets["Severus"].holder = "Symbiots", "Rebels"
    table["Hawkwood"].firebirds = table["Decados"].firebirds = 10
    assert [order.text for order in table.parse("Hawkwood", form.example).orders] == [form.example]


def test_of_two_standing_orders_of_one_kind_the_first_is_told_that_it_is_replaced():
    table = Table().run(Hawkwood="VOTE Hazat\nLOSSES OWN\nVOTE Decados")
    assert table.outcomes("Hawkwood") == ["replaced", "standing", "standing"]
