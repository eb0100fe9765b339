from collections import Counter
from fractions import Fraction
from math import comb

import pytest

from games.warp_empires import DARK_SUN

MODULE = DARK_SUN.tables


def chance_of_none(copies, drawn):
    return Fraction(comb(len(MODULE.deck) - copies, drawn), comb(len(MODULE.deck), drawn))


def test_there_are_32_kinds_of_unit_in_84_chits_of_force_490():
    assert (len(MODULE.units), len(MODULE.chits), MODULE.force(MODULE.chits)) == (32, 84, 490)
    assert round(MODULE.mean_force, 2) == 5.83


def test_chits_by_type_and_by_speed():
    kinds = [MODULE.units[chit] for chit in MODULE.chits]
    assert Counter("/".join(kind.types) for kind in kinds) == {
        "troops": 47,
        "troops/wizard": 6,
        "wizard": 7,
        "leader": 8,
        "leader/wizard": 4,
        "fortification": 12,
    }
    assert Counter(kind.steps for kind in kinds) == {3: 26, 2: 42, 1: 4, 0: 12}


def test_there_are_23_kinds_of_card_in_a_deck_of_64():
    assert (len(MODULE.cards), len(MODULE.deck)) == (23, 64)
    cards = [MODULE.cards[name] for name in MODULE.deck]
    moves, others = [card for card in cards if card.effect == "move"], [card for card in cards if card.effect != "move"]
    assert len(moves) == 24
    assert Counter((card.intrigue, card.battle, card.spell) for card in others) == {
        (False, False, False): 14,
        (True, False, False): 10,
        (False, True, True): 8,
        (False, True, False): 6,
        (False, False, True): 2,
    }


def test_there_are_six_terrains():
    assert {name: (terrain.revenue, terrain.passable) for name, terrain in MODULE.terrains.items()} == {
        "City State": (7, True),
        "Village": (2, True),
        "Safe": (0, True),
        "Desert": (0, True),
        "Rocky": (0, True),
        "Perilous": (0, False),
    }


def test_the_chance_of_no_move_card():
    moves = sum(MODULE.cards[name].effect == "move" for name in MODULE.deck)
    assert chance_of_none(moves, 5) == Fraction(9139, 105896)
    assert round(float(chance_of_none(moves, 7)), 4) == 0.0300


def test_the_chance_of_an_assassin():
    copies = MODULE.deck.count("Assassin")
    assert round(float(1 - chance_of_none(copies, 5)), 4) == 0.1513
    assert round(float(1 - chance_of_none(copies, 20)), 2) == 0.53


@pytest.mark.parametrize(
    ("names", "typed", "meant"),
    [
        (MODULE.card_names, "Divivnation", "Divination"),
        (MODULE.unit_names, "Mekilot", "Mekillot Siege Tower"),
        (MODULE.unit_names, "Thri Kreen Hunters", "Thri-Kreen Hunters"),
        (MODULE.unit_names, "king", "Sorcerer King"),
        (MODULE.unit_names, "King's Bodyguard", "Kings Bodyguards"),
    ],
)
def test_printed_spellings_are_accepted(names, typed, meant):
    assert names.find(typed) == meant
