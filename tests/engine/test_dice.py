import hashlib
import hmac
from collections import Counter

import pytest

from engine.decks import Deck
from engine.dice import Dice, ScriptedDice, commitment, seed_from

SEED = seed_from("test")


def test_rolls_follow_the_documented_recipe():
    data = b"".join(hmac.digest(SEED, f"3:battle at Mox:{block}".encode(), "sha256") for block in range(8))
    expected = [byte % 6 + 1 for byte in data if byte < 252]
    assert len(expected) < len(data), "the sample must include a byte that is thrown away"
    assert Dice(SEED, 3).stream("battle at Mox").rolls(len(expected)) == expected


def test_the_commitment_is_the_hash_of_the_seed_as_printed():
    assert commitment(SEED) == hashlib.sha256(SEED.hex().encode()).hexdigest()


def test_a_die_that_does_not_divide_a_byte_has_no_bias():
    rolls = Dice(SEED).stream("bias").rolls(20_000, 171)
    assert sum(roll <= 85 for roll in rolls) / len(rolls) == pytest.approx(85 / 171, abs=0.015)


def test_every_order_of_a_shuffle_is_as_likely():
    stream = Dice(SEED).stream("shuffle")
    counts = Counter(tuple(stream.shuffled("abc")) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def test_purposes_turns_and_asides_do_not_touch_each_other():
    alone = Dice(SEED, 1).stream("a").rolls(20)
    busy = Dice(SEED, 1)
    others = [busy.stream("b").rolls(20), busy.aside("bot").stream("a").rolls(20), Dice(SEED, 2).stream("a").rolls(20)]
    assert busy.stream("a").rolls(5) + busy.stream("a").rolls(15) == alone
    assert alone not in others


def test_scripted_dice_serve_the_longest_matching_purpose():
    dice = ScriptedDice({"battle": [1, 2], "battle at Mox": [3]}, then=6)
    assert dice.stream("battle at Mox").rolls(2) == [3, 6]
    assert dice.stream("battle at Eden").rolls(3) == [1, 2, 6]


def test_a_deck_shuffles_its_discards_in_and_then_draws_short():
    deck, dice = Deck(["a"], ["b", "c"]), ScriptedDice(then=1).stream("")
    assert deck.draw(2, dice) == ["a", "b"]
    assert deck.draw(5, dice) == ["c"]
