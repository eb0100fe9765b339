"""What one House, or a spectator, may know. This is also the JSON that players' programs read."""

from msgspec import Struct
from msgspec.structs import replace

from engine.truces import NO_TRUCES, Truces, known_to
from games.emperor_wars.actions import Play
from games.emperor_wars.legality import bar_to_attack, bar_to_influence, bar_to_play
from games.emperor_wars.muster import fleets_against, muster
from games.emperor_wars.odds import chance
from games.emperor_wars.realm import Realm
from games.emperor_wars.state import Sighting, Standing, State
from games.emperor_wars.tables import DIPLOMACY, STIGMATA, Faction, Tables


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
    seen: dict[str, Sighting] = {}  # cards in rivals' hands, which may have been discarded since
    truces: Truces = NO_TRUCES

    @property
    def tables(self) -> Tables:
        return self.realm.tables

    @property
    def house(self) -> str:
        """The seat, for code that only a House's view reaches."""
        assert self.seat is not None
        return self.seat

    @property
    def truce_rivals(self) -> list[str]:
        """Ruling: a rogue is at war with all, so it has no truces."""
        realm = self.realm
        is_free = self.seat in realm.living and self.seat != realm.rogue
        return [house for house in realm.rivals(self.house) if house != realm.rogue] if is_free else []

    @property
    def spared(self) -> list[str]:
        return self.truces.spared_by(self.seat)

    def victim(self, play: Play) -> str | None:
        """Whoever a card harms by name or by planet. Treachery does nothing without its attack."""
        if self.tables.event[play.card].effect in ("treaty", "treachery"):
            return None
        return self.realm.planets[play.target].holder if play.target in self.realm.planets else play.target

    @property
    def ranking(self) -> list[str]:
        return sorted(self.summaries, key=lambda name: (-self.summaries[name].votes, -self.summaries[name].income))

    @property
    def learnable(self) -> list[str]:
        return [
            card for card in self.hand if card in self.tables.tech and card not in self.realm.houses[self.house].techs
        ]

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
            + (0 if bar_to_influence(realm, name, faction) else getattr(self.tables.house[name], faction))
            for name in realm.living
        }
        return [name for name, amount in due.items() if amount == min(due.values())]

    def gap(self, faction: Faction) -> int:
        """How much more influence would lead, if rivals bought none; 0 or less where the seat leads."""
        houses = self.realm.houses
        most = max(houses[rival].amount(faction) for rival in self.realm.rivals(self.house))
        return most + 1 - houses[self.house].amount(faction)

    def target(self, planet: str, most: int | None = None) -> Target:
        matchup = muster(self.realm, self.house, fleets_against(self.realm, self.house, planet, most), planet)
        attacker, defender = matchup.attacker, matchup.defender
        return Target(planet, defender.name, attacker.fleets.count, (attacker.cards, defender.cards), chance(matchup))

    def targets(self) -> list[Target]:
        """Every planet open to attack as things stand, the most promising first."""
        realm = self.realm
        alike: dict[tuple[str | None, int, int], Target] = {}  # most of a holder's planets make the same battle
        found = []
        for name, planet in sorted(realm.planets.items()):
            if not bar_to_attack(realm, self.house, name):
                battle = planet.holder, realm.ground_bonus(name), self.tables.planet[name].extra_cards
                if battle not in alike:
                    alike[battle] = self.target(name)
                found.append(replace(alike[battle], planet=name))
        return sorted(found, key=lambda target: -target.chance * realm.planets[target.planet].production)

    def threat(self) -> tuple[str, Target] | None:
        """The rival with the best odds against the seat, at its least defensible planet."""
        realm = self.realm
        exposed = [name for name in realm.richest_first(realm.planets_of(self.house)) if name != STIGMATA]
        planet = min(exposed, key=realm.ground_bonus, default="")
        able = [rival for rival in realm.rivals(self.house) if planet and not bar_to_attack(realm, rival, planet)]
        found = [(rival, replace(self, seat=rival).target(planet)) for rival in able]
        return max(found, key=lambda threat: threat[1].chance, default=None)

    def plays(self, card: str) -> list[Play]:
        """Every legal way to play a card from the hand, aimed at the strongest rival or richest planet first."""
        if card not in self.tables.event or card == DIPLOMACY:
            return []
        realm = self.realm
        if self.tables.event[card].effect == "inquisition":
            plays = [Play(card, house, tech) for house in self.least("church") for tech in realm.houses[house].techs]
        elif self.tables.event[card].effect == "treachery":
            plays = [Play(card, target.planet) for target in self.targets()]
        elif self.tables.event[card].on == "planet":
            plays = [Play(card, planet) for planet in realm.richest_first(sorted(realm.planets))]
        else:
            plays = [Play(card, house) for house in self.ranking] if self.tables.event[card].on else [Play(card)]
        return [play for play in plays if not bar_to_play(realm, self.house, self.hand, play)]


def view_of(state: State, seat: str | None) -> View:
    realm = state.realm.copy()
    summaries = {
        house: Summary(len(state.secrets[house].hand), realm.income(house), realm.votes(house))
        for house in realm.living
    }
    if seat not in realm.houses:
        return View(None, realm, summaries, truces=known_to(state.truces, None))
    own = state.secrets[seat]
    return View(
        seat, realm, summaries, tuple(own.hand), own.standing.copy(), dict(own.seen), known_to(state.truces, seat)
    )
