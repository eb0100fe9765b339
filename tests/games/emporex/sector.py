"""A fixed map and an empty board, for rule tests to put a few units on."""

from collections import Counter

from engine.dice import ScriptedDice
from engine.playtest import Playtest
from games.emporex import RULESET
from games.emporex.events import Battle, Foiled, Skipped
from games.emporex.starmap import Obstacle, StarMap, System
from games.emporex.state import World
from games.emporex.tables import TABLES
from games.emporex.units import Force, Unit

# Mox, Marx and Beacon are within a jump of Lortran and of each other. Eden is 3 hexes from Lortran, and Punah 4.
PLACES = {"Lortran": (1, 1), "Gurati": (10, 10), "Kadesh": (10, 1), "Nitrix": (1, 10)}
PLACES |= {"Mox": (2, 2), "Marx": (3, 3), "Eden": (4, 1), "Punah": (4, 3)}
_SPARE = ((column, row) for row in (7, 8) for column in range(1, 11))
PLACES |= {name: next(_SPARE) for name in TABLES.worlds if name not in PLACES}
SYSTEMS = (
    *(System(name, "world", at) for name, at in PLACES.items()),
    System("Beacon", "station", (1, 3)),
    System("Ember", "empty system", (3, 1)),
    System("Alpha", "stargate", (6, 1), "Omega"),
    System("Omega", "stargate", (9, 10), "Alpha"),
)
MAP = StarMap(SYSTEMS, (Obstacle("nebula", (8, 4)),))
TWO = ("Lortran", "Gurati")
THREE = (*TWO, "Kadesh")


def force_of(text):
    """Such as "2 House Troops, 1 upgraded Miners, 1 gift Jumpship, 1 bought Mercenaries, Mara"."""
    force = Force()
    for item in filter(None, text.split(", ")):
        count, _, kind = item.partition(" ")
        if not kind:
            force.nobles.append(item)
            continue
        mark, _, rest = kind.partition(" ")
        kind = rest if mark.islower() else kind
        sellers = [name for name, ally in TABLES.allies.items() if kind in ally.sells]
        ally = sellers[0] if mark in ("gift", "bought") else ""
        force.units += [Unit(kind, mark == "upgraded", ally, mark == "gift")] * int(count)
    return force


def tally(units):
    return dict(Counter(unit.kind for unit in units))


class Sector(Playtest):
    """Each House has its homeworld and 20 Solats, and nothing else. Dice that are not scripted show 6."""

    reader = "Lortran"

    def __init__(self, houses=TWO, **options):
        super().__init__(RULESET, houses, options={"obstacles": 0} | options)
        self.state.map = MAP
        self.state.allies = {}
        self.state.forces = {house: {} for house in houses}
        for house in self.state.houses.values():
            house.treasury = 20

    def put(self, owner, place, text):
        self.state.force(owner, place).add(force_of(text))
        return self

    def own(self, house, world, text=""):
        self.state.worlds[world] = World(house, self.state.worlds[world].income)
        return self.put(house, world, text) if text else self

    def ally(self, house, *allies):
        self.state.allies |= dict.fromkeys(allies, house)
        return self

    def set_income(self, world, income):
        self.state.worlds[world] = World(self.state.worlds[world].owner, income)
        return self

    def run(self, lortran=None, dice=None, **sheets):
        """Play a turn. When a battle's script runs out its dice show 1, so that it ends."""
        sheets = ({} if lortran is None else {"Lortran": lortran}) | sheets
        scripts = {"counter": [1] * 8} | (dice or {})
        scripts["battle"] = [*scripts.get("battle", ()), *[1] * 400]
        self.play_strictly(sheets, ScriptedDice(scripts, then=6))
        return self

    def at(self, owner, place):
        force = self.state.forces.get(owner, {}).get(place, Force())
        return tally(force.units) | dict.fromkeys(force.nobles, 1)

    def owner(self, world):
        return self.state.worlds[world].owner

    def income(self, world):
        return self.state.worlds[world].income

    @property
    def house(self):
        return self.state.houses["Lortran"]

    @property
    def snags(self):
        return [event.snag.reason for event in self.all((Skipped, Foiled))]

    def volleys(self, owner="Lortran", round=1):
        return [volley for volley in self.one(Battle).rounds[round - 1] if volley.owner == owner]


def facing(ours, theirs="9 Clone Soldiers", at="Mox", defending=False, houses=TWO):
    """Lortran's and Gurati's armies on one world, about to fight."""
    sector = Sector(houses).put("Lortran", at, ours).put("Gurati", at, theirs)
    return sector.own("Lortran" if defending else "Gurati", at)
