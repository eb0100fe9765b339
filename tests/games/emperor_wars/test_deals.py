"""What the bots make of trades, gifts and a price for their vote."""

import pytest

from engine.playtest import Playtest
from engine.truces import Truce, TruceNews, Truces
from games.emperor_wars import RULESET
from games.emperor_wars.events import Transferred, VoteHeld
from games.emperor_wars.tables import BYZANTIUM

BOTS = ["Hawkwood", "Decados", "LiHalan", "AlMalik"]


@pytest.fixture
def court():
    game = Playtest(RULESET)
    game.state.realm.round = "Court"
    for house in game.state.realm.houses.values():
        house.firebirds = 40
    return game


def verdicts(game, text, bot="Decados"):
    return [answer.verdict for answer in game.answers(bot, {"Hazat": text})]


@pytest.mark.parametrize(
    ("offer", "verdict"),
    [
        ("GIVE 5 FB TO Decados", "agreed"),
        ("TRADE 1 SCEPTER FOR 5 FB WITH Decados", "agreed"),
        ("TRADE 20 FB FOR 5 RESEARCH WITH Decados", "agreed"),
        ("TRADE 1 SCEPTER FOR 10 FB WITH Decados", "too little"),
        ("TRADE 1 FB FOR 1 SCEPTER WITH Decados", "too little"),
        ("TRADE 20 FB FOR 1 FLEET WITH Decados", "too little"),
        ("ACCEPT 1 FB FROM Decados", "too little"),
        ("GIVE 14 FB TO Decados FOR ITS VOTE", "too little"),
        ("GIVE 15 FB TO Decados FOR ITS VOTE", "agreed"),
    ],
)
def test_it_writes_its_side_of_just_what_it_accepts(court, offer, verdict):
    court.state.realm.houses["Decados"].research = 5
    assert verdicts(court, offer) == [verdict]
    court.play({"Hazat": offer}, bots=BOTS)
    assert (bool(court.all(Transferred)), court.refused) == (verdict == "agreed", [])


def test_the_price_that_it_names_is_one_that_it_takes(court):
    for offer in ("TRADE 1 FB FOR 1 SCEPTER WITH Decados", "GIVE 1 FB TO Decados FOR ITS VOTE"):
        (answer,) = court.answers("Decados", {"Hazat": offer})
        assert verdicts(court, answer.counter) == ["agreed"]


def test_its_answer_does_not_tell_what_is_in_its_hand(court):
    held = court.state.secrets["Decados"].hand[0]
    other = court.state.fate.pile[0]
    assert {verdicts(court, f"TRADE 40 FB FOR CARD {card} WITH Decados")[0] for card in (held, other)} == {
        "not for sale"
    }


def test_a_vote_is_sold_once_and_cast(court):
    offer = "GIVE 15 FB TO Decados FOR ITS VOTE"
    texts = {"Hazat": offer, "Hawkwood": offer}
    assert [answer.verdict for answer in court.answers("Decados", texts)] == ["agreed", "not for sale"]
    court.play(texts, bots=["Decados"])
    assert [it.candidate for it in court.one(VoteHeld).ballots if it.house == "Decados"] == ["Hazat"]


def test_no_vote_is_sold_for_money_promised_twice_or_to_a_breaker_or_a_lasting_regent(court):
    offer = "GIVE 30 FB TO Decados FOR ITS VOTE"
    assert verdicts(court, f"GIVE 30 FB TO Hawkwood\n{offer}") == ["unpaid"]
    court.state.realm.planets[BYZANTIUM].holder, court.state.realm.terms = "Hazat", 2
    assert verdicts(court, offer) == ["leader"]
    court.state.truces = Truces(breakers=("Hazat",))
    assert verdicts(court, offer) == ["distrust"]


def test_it_does_not_promise_the_same_money_twice(court):
    court.state.realm.houses["Decados"].firebirds, court.levels = 15, {"Decados": "strong"}
    offer = "TRADE 1 SCEPTER FOR 10 FB WITH Decados"
    assert [it.verdict for it in court.answers("Decados", {"Hazat": offer, "Hawkwood": offer})] == [
        "agreed",
        "not for sale",
    ]


def test_a_coup_ends_the_rogues_truces_with_no_blame(court):
    court.state.realm.planets[BYZANTIUM].holder, court.state.realm.terms = "Hazat", 1
    court.state.truces = Truces((Truce(("Hazat", "Decados"), 9),))
    court.play_strictly({"Hazat": "DECLARE A COUP"})
    assert (court.one(TruceNews).what, court.view("Decados").truces) == ("over", Truces())
