"""What one House, or a spectator, may know. This is also the JSON that players' programs read."""

from msgspec import Struct
from msgspec.structs import replace

from games.emperor_wars.actions import Play
from games.emperor_wars.legality import bar_to_attack, bar_to_influence, bar_to_play
from games.emperor_wars.muster import fleets_against, muster
from games.emperor_wars.odds import chance
from games.emperor_wars.realm import Realm
from games.emperor_wars.state import Standing, State
from games.emperor_wars.tables import DIPLOMACY, EVENTS, HOUSES, TECHS, Faction


class Summary(Struct, frozen=True):
    """Of a living House: the size of its hand, and sums that the realm implies."""

    cards: int
    income: int
    votes: int


class Target(Struct, frozen=True):
    planet: str
    holder: str
    fleets: int  # the attacker's
    cards: tuple[int, int]  # dealt to the attacker and to the defender
    chance: int  # of winning the battle, in percent


class View(Struct, frozen=True):
    seat: str | None
    realm: Realm
    summaries: dict[str, Summary]
    hand: tuple[str, ...] = ()  # oldest first
    standing: Standing | None = None

    @property
    def house(self) -> str:
        """The seat, for code that only a House's view reaches."""
        assert self.seat is not None
        return self.seat

    @property
    def ranking(self) -> list[str]:
        return sorted(self.summaries, key=lambda name: (-self.summaries[name].votes, -self.summaries[name].income))

    @property
    def learnable(self) -> list[str]:
        return [card for card in self.hand if card in TECHS and card not in self.realm.houses[self.house].techs]

    @property
    def city_sites(self) -> list[str]:
        """Cheapest first."""
        planets = self.realm.planets
        sites = [name for name in self.realm.planets_of(self.house) if planets[name].room]
        return sorted(sites, key=lambda name: (planets[name].price(), planets[name].room))

    def least(self, faction: Faction) -> list[str]:
        """The Houses that will have least influence in the Event phase, once the free points are in."""
        realm = self.realm
        due = {
            name: realm.houses[name].amount(faction)
            + (0 if bar_to_influence(realm, name, faction) else getattr(HOUSES[name], faction))
            for name in realm.living
        }
        return [name for name, amount in due.items() if amount == min(due.values())]

    def target(self, planet: str, most: int | None = None) -> Target:
        matchup = muster(self.realm, self.house, fleets_against(self.realm, self.house, planet, most), planet)
        attacker, defender = matchup.attacker, matchup.defender
        return Target(planet, defender.name, attacker.fleets.count, (attacker.cards, defender.cards), chance(matchup))

    def targets(self) -> list[Target]:
        """Every planet open to attack as things stand, the most promising first."""
        realm = self.realm
        found = [self.target(name) for name in sorted(realm.planets) if not bar_to_attack(realm, self.house, name)]
        return sorted(found, key=lambda target: -target.chance * realm.planets[target.planet].production)

    def plays(self, card: str) -> list[Play]:
        """Every legal way to play a card from the hand, aimed at the strongest rival or richest planet first."""
        if card not in EVENTS or card == DIPLOMACY:
            return []
        realm = self.realm
        if EVENTS[card].effect == "inquisition":
            plays = [Play(card, house, tech) for house in self.least("church") for tech in realm.houses[house].techs]
        elif EVENTS[card].effect == "treachery":
            plays = [Play(card, target.planet) for target in self.targets()]
        elif EVENTS[card].on == "planet":
            plays = [Play(card, planet) for planet in realm.richest_first(sorted(realm.planets))]
        else:
            plays = [Play(card, house) for house in self.ranking] if EVENTS[card].on else [Play(card)]
        return [play for play in plays if not bar_to_play(realm, self.house, self.hand, play)]


def view_of(state: State, seat: str | None) -> View:
    realm = state.realm.copy()
    summaries = {
        house: Summary(len(state.secrets[house].hand), realm.income(house), realm.votes(house))
        for house in realm.living
    }
    if seat not in HOUSES:
        return View(None, realm, summaries)
    own = state.secrets[seat]
    return View(seat, realm, summaries, tuple(own.hand), replace(own.standing, appoint=dict(own.standing.appoint)))
