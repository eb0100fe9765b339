from engine.playtest import Playtest
from games.warp_empires import DARK_SUN
from tests.games.warp_empires.table import Table


def test_players_take_whole_turns_and_draw_as_their_own_begins():
    game = Playtest(DARK_SUN, ["Kalak", "Hamanu"], options={"turns": "sequential", "turn_limit": 2})
    seen = []
    for _ in range(4):
        seen.append(
            (game.waiting.label, game.waiting.seats, len(game.view("Hamanu").hand), game.view("Hamanu").own.gold)
        )
        game.play({})
    assert seen == [
        ("Round 1, Kalak", ("Kalak",), 0, 10),
        ("Round 1, Hamanu", ("Hamanu",), 5, 10),
        ("Round 2, Kalak", ("Kalak",), 5, 21),
        ("Round 2, Hamanu", ("Hamanu",), 7, 21),
    ]
    assert game.waiting.reason == "turn limit"


def test_a_sheet_out_of_turn_does_nothing():
    table = Table(hands={"Hamanu": "March"}, turns="sequential").turn_of(Hamanu="MOVE ALL FROM Moscow TO Tver")
    assert table.holds("Moscow", "Hamanu: King")


def test_a_player_out_of_turn_defends_by_standing_orders():
    table = Table({"Kent": "Hamanu: Gladiators"}, {"Kalak": "March", "Hamanu": "Bold Ploy"}, turns="sequential")
    assert table.turn_of(Kalak="MOVE ALL FROM York TO Kent").waiting.winners == ("Hamanu",)


def test_pestilence_waits_for_its_victims_revenue_phase():
    table = Table(hands={"Kalak": "Pestilence"}, turns="sequential").turn_of(Kalak="PLAY Pestilence ON Moscow")
    assert table.turn_of().view("Hamanu").own.gold == 10
    assert table.turn_of().turn_of().view("Hamanu").own.gold == 17


def test_a_fallen_players_turn_is_passed_over():
    table = Table(
        {"Dogger": "Kalak: 3 Gladiators", "Kent": "Hamanu: King"}, {"Kalak": "March"}, seats=3, turns="sequential"
    )
    assert table.turn_of(Kalak="MOVE ALL FROM Dogger TO Kent").waiting.seats == ("Nibenay",)
