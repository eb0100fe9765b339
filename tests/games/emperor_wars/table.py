"""A known position for rule tests.

Unshuffled, every House has one planet of each type (Temperate, Barren, Desert, Jungle, Frozen), and Hope is rebel:

    Hawkwood  Cadiz       Severus  Cadavus    Malignatus   Pandemonium
    Decados   Midian      Rampart  Icon       Kish         Absolution
    Hazat     Delphi      Ravenna  Gwynneth   Leminkaisen  Stormhold
    LiHalan   Criticorum  Shaprut  Istakihr   Aylon        Chernobog
    AlMalik   Aragon      Sutek    Vera Cruz  Daishan      Xanadu

So each has 11 FB to spend in a Campaign. Nobody has cards or research.
"""

from engine.dice import ScriptedDice
from engine.playtest import Playtest
from games.emperor_wars import RULESET
from games.emperor_wars.events import Battle, Outcome, Refused
from games.emperor_wars.fortunes import set_minister
from games.emperor_wars.tables import BYZANTIUM, REBELS, TABLES

# Full hands, named for their printed totals.
HAND_74 = ["Shock Legion", "Assault Legion", "Meson Cannons", "Necrosis Plague Bombs"]
HAND_74 += ["Space Dreadnought", "Battle Carrier", "Treachery", "Surprise Attack"]
HAND_62 = ["Blademasters", "Xyl Warbeast", "Mega Tank", "SP Artillery"]
HAND_62 += ["Space Cruisers", "Space Frigates", "Ambush", "Decisive Action"]
HAND_54 = ["Marauder Legion", "Assassins", "Scout Tanks", "Morph Bombers"]
HAND_54 += ["Space Carrier", "Stealth Ships", "Concentration of Force", "Military Blunder"]
FEEBLE = ["Rangers", "Genetic Warriors", "Missile Launchers", "Cloaking Tanks", "Cyber Fighters", "Rear Attack"]

# Decados wins the bid for nothing and gains 1 research; Hawkwood goes first. Every other die shows 2: the Symbiots
# stay quiet, a winner loses no fleet, and a conquest takes the planet.
QUIET = {"intrigue": [7, 1] * 3, "initiative": [10, 1, 1, 1, 1]}


def deal(attacker, defender, sizes=(8, 8)):
    """The dice that shuffle these hands to the top of the War deck, and the weakest plain cards after them."""
    unnamed = [card for card in TABLES.war_card.values() if card.name not in attacker + defender]
    special = [card.name for card in unnamed if card.draws or card.per_holy or card.kills_fleets or card.kills_nobles]
    rest = [card.name for card in sorted(unnamed, key=lambda card: (card.name in special, card.force))]
    wanted = []
    for hand, size in zip((attacker, defender), sizes, strict=True):
        wanted += hand + [rest.pop(0) for _ in range(size - len(hand))]
    deck, faces = list(TABLES.war_card), []
    for place, card in enumerate((wanted + rest)[:-1]):
        other = deck.index(card)
        faces.append(other - place + 1)
        deck[place], deck[other] = card, deck[place]
    return faces


def win(sizes=(8, 8)):
    return deal(HAND_74, FEEBLE, sizes)


def loss(sizes=(8, 8)):
    return deal(FEEBLE, HAND_74, sizes)


class Table(Playtest):
    def __init__(self, round="Campaign", **hands):
        super().__init__(RULESET)
        self.state, _ = RULESET.setup(list(TABLES.house), RULESET.options({}), ScriptedDice(then=1))
        self.realm = self.state.realm
        self.realm.round = round
        for house in TABLES.house:
            self.state.fate.pile += self.hand(house)
            self.hand(house).clear()
            self[house].research = 0
        for house, cards in hands.items():
            self.give(house, *cards)

    def __getitem__(self, house):
        return self.realm.houses[house]

    def hand(self, house):
        return self.state.secrets[house].hand

    def give(self, house, *cards):
        for card in cards:
            self.state.fate.pile.remove(card)
            self.hand(house).append(card)

    def holder(self, planet):
        return self.realm.planets[planet].holder

    def crown(self, house, terms=1):
        self.realm.planets[BYZANTIUM].holder, self.realm.terms = house, terms

    def make_rogue(self, house):
        self.crown(house, 0)
        self.realm.rogue_since = self.realm.turn

    def appoint(self, house, ministry):
        set_minister(self.realm, ministry, house)

    def leave_only(self, house, *planets):
        for planet in set(self.realm.planets_of(house)) - set(planets):
            self.realm.planets[planet].holder = REBELS

    def run(self, dice=None, **sheets):
        """Play the open round. Every line must parse, and the state that results must be valid."""
        self.play_strictly(sheets, ScriptedDice(QUIET | (dice or {}), then=2))
        return self

    def problem(self, house, text):
        (message,) = self.problems(house, text)
        return message

    @property
    def battle(self):
        return self.one(Battle)

    def outcomes(self, house):
        """For each order as it came up, its reason if it has one, or else its status."""
        return [event.reason or event.status for event in self.all((Outcome, Refused)) if event.to == (house,)]
