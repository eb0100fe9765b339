"""The War and Symbiot cards, the technologies that help them, and how a hand is played."""

from itertools import combinations

import pytest

from engine.decks import Deck
from engine.dice import Dice
from games.emperor_wars.hands import Hand, play_hands
from games.emperor_wars.muster import Fleets, Matchup, Side, muster
from games.emperor_wars.odds import chance
from games.emperor_wars.state import Standing
from games.emperor_wars.tables import TABLES
from tests.games.emperor_wars.table import HAND_54, HAND_74, Table

DICE = Dice(b"hands")
EXAMPLE = ["Shock Legion", "Assault Legion", "Blademasters", "Mega Tank"]
EXAMPLE += ["Meson Star Base", "Holy Bombers", "Space Frigates", "Fanaticism"]


def sides(planet="Delphi", table=None, **hawkwood):
    table = table or Table()
    for field, value in hawkwood.items():
        setattr(table["Hawkwood"], field, value)
    return muster(table.realm, "Hawkwood", Fleets(5, {}), planet)


ATTACKER, DEFENDER, HOLY = sides().attacker, sides().defender, sides(church=1).attacker


def played(cards, side=ATTACKER, deck=(), firebirds=1, redraw_first=False, **standing):
    hand, pile = Hand(side, Standing(**standing), firebirds), Deck(list(deck))
    hand.dealt = list(cards)
    if redraw_first:
        hand.redraw(pile, DICE.stream(""))
    hand.play(pile, DICE.stream(""))
    return hand


def names(hand):
    return sorted(card.name for card in hand.played)


def test_the_example_hand_makes_38_or_48_with_holy_or_54_defending_a_frozen_world():
    assert [played(EXAMPLE, side).total for side in (ATTACKER, HOLY, sides("Stormhold").defender)] == [38, 48, 54]


def test_the_highest_printed_totals():
    swarm = muster(Table().realm, "Symbiots", Fleets(1, {}), "Cadiz").attacker
    assert [
        played(TABLES.war_card).total,
        played(TABLES.war_card, DEFENDER).total,
        played(TABLES.symbiot_card, swarm).total,
    ] == [74, 76, 66]


def test_only_two_cards_of_a_type_are_played():
    assert names(played(["Rangers", "Shock Legion", "Blademasters"])) == ["Blademasters", "Shock Legion"]


@pytest.mark.parametrize("card", ["Star Base", "Meson Star Base", "Prepared Defenses", "Logistics Strategy"])
def test_defender_only(card):
    assert (names(played([card], DEFENDER)), names(played([card]))) == ([card], [])


def test_assault_landers_are_for_the_attacker_only():
    assert (played(["Assault Landers"]).total, played(["Assault Landers"], DEFENDER).total) == (3, 0)


@pytest.mark.parametrize("card", ["Fanatics", "Dervishes", "Holy Bombers"])
def test_holy_cards_need_strictly_more_church_influence(card):
    assert (names(played([card], HOLY)), names(played([card]))) == ([card], [])
    assert names(played([card], sides("Hope", church=1).attacker)) == [card]
    assert names(played([card], sides("Hope").defender)) == []


def test_fanaticism_adds_4_to_each_holy_card_and_is_played_when_that_pays():
    hand = ["Fanaticism", "Fanatics", "Dervishes", "Rangers", "Ambush", "Overrun"]
    assert played(hand, HOLY).total == (3 + 4) + (4 + 4) + 8 + 4
    assert names(played(hand)) == ["Ambush", "Overrun", "Rangers"]


def test_mercenaries_draw_a_card_and_keep_their_place():
    hand = played(["Mercenaries", "Power Armor Legion"], deck=["Shock Legion"])
    assert names(hand) == ["Mercenaries", "Shock Legion"]


@pytest.mark.parametrize("terms", [{"firebirds": 0}, {"mercenaries": "UNPAID"}])
def test_mercenaries_do_not_fight_unpaid(terms):
    assert played(["Mercenaries"], deck=["Ambush"], **terms).total == 0


def test_reserves_draw_a_card():
    assert names(played(["Reserves"], deck=["Mercenaries", "Mega Tank"])) == ["Mega Tank", "Mercenaries", "Reserves"]


def test_a_card_that_is_not_played_draws_nothing():
    assert played(["Reserves", "Ambush", "Overrun"], deck=["Mega Tank"]).drawn == []


@pytest.mark.parametrize("card", ["Military Disaster", "Battle Casualty"])
def test_a_preferred_card_is_played_over_stronger_ones(card):
    hand = [card, "Ambush", "Overrun"]
    assert names(played(hand)) == ["Ambush", "Overrun"]
    assert card in names(played(hand, deck=HAND_54[:4], redraw_first=True, prefer=(card,)))


def test_the_redraw_gives_up_the_unusable_then_the_surplus_then_the_weak_up_to_five():
    cards = ["Attrition", "Tank Killers", "Rangers", "Shock Legion", "Blademasters", "Star Base", "Space Fighters"]
    hand = played([*cards, "Fanatics"], deck=HAND_54, redraw_first=True)
    assert hand.discarded == ["Fanatics", "Star Base", "Rangers", "Attrition", "Space Fighters"]
    assert hand.drawn == HAND_54[:5]


def test_the_redraw_threshold_is_a_standing_order():
    assert played(HAND_54, deck=HAND_74, redraw_first=True).discarded == []
    assert played(HAND_54, deck=HAND_74, redraw_first=True, redraw=6).discarded == ["Space Carrier", "Stealth Ships"]


def test_the_symbiots_redraw_only_as_many_as_remain():
    matchup = sides("Hope")
    swarm = Hand(Side("Symbiots", Fleets(6, {}), False, 10, False, {}, TABLES), Standing(redraw=10))
    play_hands(swarm, Hand(matchup.defender, Standing()), DICE.stream("short"))
    assert sorted(swarm.dealt + swarm.drawn) == sorted(TABLES.symbiot_card)
    assert len(swarm.discarded) == 4


STEALTH = "Special Forces, Trackers, Doppelgangers, Assassins, Rangers, Cloaking Tanks, Scout Tanks, Morph Fighters, "
STEALTH += "Morph Bombers, Stealth Ships"
PILOT = "Cybercorps, Atmos Fighters, Atmos Bombers, Morph Fighters, Morph Bombers, Space Fighters, Cyber Fighters, "
PILOT += "Space Bombers, Holy Bombers"
BIOWEAPON = "Xyl Warbeast, Chemical Shock Legion, Genetic Warriors, Plague Guns, Necrosis Plague Bombs"


@pytest.mark.parametrize(
    ("tech", "card", "bonus"),
    [
        (tech, card, bonus)
        for tech, cards, bonus in [
            ("Discontinuity Generator", STEALTH, 1),
            ("Mnemonic Armor", STEALTH, 1),
            ("Wetware", PILOT, 1),
            ("Genetics", BIOWEAPON, 2),
        ]
        for card in cards.split(", ")
    ],
)
def test_a_technology_helps_each_card_with_its_trait(tech, card, bonus):
    side = sides(techs=[tech], church=1).attacker
    assert played([card, "Ambush"], side).total == TABLES.war_card[card].force + bonus + 8


@pytest.mark.parametrize(
    ("tech", "kind"),
    [
        *((tech, "Starship") for tech in ("Ceramsteel", "Meson Cannons", "Fusion Beams")),
        *((tech, "Mechanized") for tech in ("Composite Armor", "Hover Tech", "Megachassis")),
        *((tech, "Infantry") for tech in ("Fusion Rifles", "Powered Armor", "Combat Drugs")),
    ],
)
def test_a_technology_helps_each_card_of_its_type(tech, kind):
    shown = played(HAND_74, sides(techs=[tech]).attacker).shown
    assert [(card.type, card.bonus) for card in shown if card.bonus] == [(kind, 1)] * 2


def test_bonuses_add_for_each_trait():
    side = sides(techs=["Wetware", "Mnemonic Armor", "Discontinuity Generator", "Hover Tech"]).attacker
    assert played(["Morph Bombers"], side).total == 7 + 4


def test_xenobiology_helps_every_card_against_symbiots_only():
    table = Table()
    assert played(HAND_74, sides("Hope", table, techs=["Xenobiology"]).attacker).total == 74
    table.realm.planets["Hope"].holder = "Symbiots"
    assert played(HAND_74, sides("Hope", table).attacker).total == 82


@pytest.mark.parametrize(
    ("planet", "bonus"), [("Delphi", 0), ("Ravenna", 0), ("Gwynneth", 1), ("Leminkaisen", 1), ("Stormhold", 2)]
)
def test_terrain_helps_each_defending_ground_card(planet, bonus):
    matchup = sides(planet)
    assert (played(HAND_74, matchup.defender).total, played(HAND_74, matchup.attacker).total) == (74 + 4 * bonus, 74)


def test_the_play_is_the_highest_legal_total():
    side = sides(church=1, techs=["Wetware", "Genetics"]).attacker
    plain = [
        name
        for name, card in TABLES.war_card.items()
        if not card.draws and name != "Fanaticism" and side.may_play(card)
    ]
    for _ in range(25):
        cards = [
            TABLES.war_card[name] for name in {"Fanaticism", "Dervishes", *DICE.stream("best").shuffled(plain)[:7]}
        ]
        totals = [
            sum(
                c.force + side.bonus(c) + 4 * ("Holy" in c.traits and TABLES.war_card["Fanaticism"] in play)
                for c in play
            )
            for size in range(9)
            for play in combinations(cards, size)
            if all(sum(other.type == card.type for other in play) <= 2 for card in play)
        ]
        assert played([card.name for card in cards], side).total == max(totals)


def wins(matchup, battles, hand=Hand):
    dice, won = Dice(b"odds").stream("battles"), 0
    for _ in range(battles):
        attacker, defender = hand(matchup.attacker, Standing()), hand(matchup.defender, Standing())
        play_hands(attacker, defender, dice)
        won += attacker.total > defender.total
    return 100 * won / battles


class HandWithoutEffects(Hand):
    """As in the published figures: Mercenaries are free, and nothing draws."""

    def __init__(self, side, standing):
        super().__init__(side, standing, firebirds=1)

    def play(self, deck, dice):
        super().play(Deck([]), dice)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("attacker", "cards", "percent"),
    [("Hazat", (8, 8), 40), ("Hazat", (10, 8), 67), ("Hazat", (8, 10), 16), ("Symbiots", (8, 10), 57)],
)
def test_how_often_the_attacker_wins(attacker, cards, percent):
    attacking = Side(attacker, Fleets(1, {}), False, cards[0], False, {}, TABLES)
    matchup = Matchup("Cadiz", attacking, Side("Hawkwood", Fleets(1, {}), True, cards[1], False, {}, TABLES))
    assert wins(matchup, 2500, HandWithoutEffects) == pytest.approx(percent, abs=3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("planet", "techs"),
    [
        ("Hope", []),
        ("Stormhold", []),
        ("Gwynneth", ["Ceramsteel", "Genetics", "Wetware", "Hover Tech"]),
        ("Cadavus", ["Xenobiology", "Fusion Rifles", "Combat Drugs"]),
        ("Byzantium II", ["Ceramsteel", "Fusion Beams", "Megachassis", "Hover Tech", "Combat Drugs"]),
    ],
)
def test_the_odds_in_reports_are_near_those_of_fought_battles(planet, techs):
    table = Table()
    table.crown("Hazat")
    table["Hazat"].fleets = 4 if planet == "Byzantium II" else 5
    table.realm.planets["Cadavus"].holder = "Symbiots"
    matchup = sides(planet, table, techs=techs)
    assert chance(matchup) == pytest.approx(wins(matchup, 1000), abs=5)


@pytest.mark.slow
@pytest.mark.parametrize("planet", ["Delphi", "Stormhold", "Byzantium II"])
def test_so_are_the_odds_against_a_house_with_no_fleets(planet):
    table = Table()
    table.crown("Hazat")
    table["Hazat"].fleets, table["Hazat"].techs = 0, ["Ceramsteel", "Wetware"]
    matchup = sides(planet, table)
    assert chance(matchup) == pytest.approx(wins(matchup, 1500), abs=5)
