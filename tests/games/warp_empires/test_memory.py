"""What a seat remembers of rivals' stacks, and the states that it imagines."""

import random
from collections import Counter
from itertools import islice

import pytest

from engine.dice import Dice
from engine.playtest import Playtest
from engine.ruleset import Wait
from games.warp_empires import DARK_SUN
from tests.games.warp_empires.table import KING, Table, attack
from tests.games.warp_empires.test_modules import ISLES
from tests.games.warp_empires.test_whole_games import check_conservation, wild_sheet


def test_a_guess_counts_the_survivors_of_a_battle_wherever_they_march():
    table = attack("Slave Soldiers", "Obsidian Golems, Half-Giant Troops, 2 Slave Soldiers", their_cards="March")
    assert (table.view("Kalak").estimate("Paris"), table.view("Kalak").guess("Paris")) == (22, 15)
    table.turn_of(Hamanu="MOVE ALL FROM Paris TO Lyon")
    assert table.view("Kalak").estimate("Lyon") == table.view(None).estimate("Lyon") == 22
    assert table.view("Kalak").stacks["Lyon"].is_certain


def test_what_spies_saw_is_known_to_their_master_alone():
    table = Table({"Paris": "Hamanu: 3 Half-Giant Troops, Soldiers"}, {"Kalak": "Spies"}, seats=3)
    table.turn_of(Kalak="PLAY Spies ON Paris").turn_of()
    assert [table.view(seat).estimate("Paris") for seat in ("Kalak", "Nibenay", None)] == [31, 22, 22]


def test_nobody_sees_which_units_march_off():
    def seen_after(leaving):
        stacks = {"Paris": "Hamanu: Gladiators, Warriors, 2 Soldiers", "Lyon": "Hamanu: Slave Soldiers"}
        table = Table(stacks, {"Kalak": "Spies", "Hamanu": "March"}).turn_of(Kalak="PLAY Spies ON Paris")
        return table.turn_of(Hamanu=f"MOVE {leaving} FROM Paris TO Lyon").view("Kalak").stacks

    assert seen_after("Gladiators") == seen_after("Warriors")
    assert (seen_after("Warriors")["Paris"].seen_count, seen_after("Warriors")["Paris"].is_certain) == (2, False)


def positions(seed, **options):
    rng, game = random.Random(seed), Playtest(DARK_SUN, None, seed, options)
    while isinstance(game.waiting, Wait) and game.turn < 12:
        yield game
        wild, *others = game.waiting.seats
        game.play({wild: wild_sheet(game.view(wild), rng)}, bots=others)


@pytest.mark.slow
@pytest.mark.parametrize("seed", "abc")
def test_what_is_remembered_is_true(seed):
    remembered = 0
    for game in positions(seed, kings_immune=seed == "a"):
        for seat in game.seats:
            for place, stack in game.view(seat).theirs.items():
                covered = Counter(game.state.stacks[place].units) - Counter([stack.top])
                assert (covered & Counter(stack.seen)).total() >= stack.seen_count
                remembered += stack.seen_count
    assert remembered > 100


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"turns": "sequential"}, {"module": ISLES}], ids=["plain", "in turn", "isles"])
def test_an_imagined_state_is_valid_and_gives_the_same_view(options):
    for game in positions("imagined", **options):
        for seat in (*game.seats[:2], None):
            view = game.view(seat)
            state = DARK_SUN.imagine(view, Dice(b"seed", game.turn))
            DARK_SUN.validate(state)
            assert DARK_SUN.view(state, seat) == view


def test_rivals_are_imagined_with_the_real_chits_and_cards_that_are_left():
    game = Playtest(DARK_SUN, seed="imagined")
    list(islice(game.turns(), 2))
    view, armies = game.view("Kalak"), set()
    for number in range(5):
        game.state = DARK_SUN.imagine(view, Dice(b"seed", number))
        check_conservation(game)
        armies.add(tuple(game.state.units("Hamanu")))
    assert len(armies) == 5


def test_an_imagined_state_agrees_with_spies_and_divination():
    table = Table({"Paris": "Hamanu: King, Druid, Soldiers"}, {"Kalak": "2 Spies, Divination", "Hamanu": "Slaughter"})
    table.state.deck("Kalak").pile[10:12] = ["Famine", "Revolt"]
    table.turn_of(Kalak="PLAY Spies ON Paris\nPLAY Spies ON Hamanu\nPLAY Divination")
    state = DARK_SUN.imagine(table.view("Kalak"), Dice(b"seed"))
    assert state.stacks["Paris"].units == ["Druid", "Soldiers", KING]
    assert sorted(state.players["Hamanu"].hand) == sorted(table.state.players["Hamanu"].hand)
    assert state.deck("Kalak").pile[:3] == ["Famine", "Revolt", "March"]
