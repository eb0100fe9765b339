"""The whole position, secrets included."""

from msgspec import UNSET, Struct, field
from msgspec.structs import replace

from engine.ruleset import GameOver
from engine.truces import StoredTruces
from games.emporex.actions import Assign, Duty, Posture
from games.emporex.options import EmporexOptions
from games.emporex.starmap import StarMap
from games.emporex.tables import Perk, Tables
from games.emporex.units import Force, Pick, Unit

# The field of Standing that each verb sets, and that CANCEL puts back.
STANDING_FIELDS = {
    "NUKES": "nukes",
    "LEAD": "leads",
    "LOSSES": "losses",
    "CUTS": "cuts",
    "TARGET": "targets",
    "MERCENARIES": "pay_mercenaries",
    "REROLL": "reroll",
    "REFUGE": "refuge",
    "CAPITAL": "capital",
}
PUBLIC = "*"


class World(Struct, frozen=True):
    owner: str | None
    income: int


class Standing(Struct):
    duties: dict[str, Duty] = {}  # by noble, ally or world
    leads: dict[str, Pick] = {}
    nukes: tuple[Posture, ...] = ()
    losses: tuple[Pick, ...] = ()
    cuts: tuple[Pick, ...] = ()
    targets: tuple[str, ...] = ()
    pay_mercenaries: bool = True
    reroll: str = "RECRUIT"  # or BATTLE, a noble or an ally
    refuge: str = ""
    capital: str = ""

    def copy(self) -> "Standing":
        return replace(self, duties=dict(self.duties), leads=dict(self.leads))

    def forget(self, actor: str) -> None:
        self.duties.pop(actor, None)
        self.leads.pop(actor, None)
        if self.reroll == actor:
            self.reroll = "RECRUIT"

    def spelt(self, tables: Tables) -> list[str]:
        """The orders that would set all this up."""
        lines = [Assign(actor, duty).spelt(tables) for actor, duty in self.duties.items()]
        lines += [f"LEAD {noble} {pick}" for noble, pick in self.leads.items()]
        lines += map(str, self.nukes)
        settings = {
            "LOSSES": ", ".join(map(str, self.losses)),
            "CUTS": ", ".join(map(str, self.cuts)),
            "TARGET": ", ".join(self.targets),
            "MERCENARIES": "" if self.pay_mercenaries else "UNPAID",
            "REROLL": "" if self.reroll == "RECRUIT" else self.reroll,
            "REFUGE": self.refuge,
            "CAPITAL": self.capital,
        }
        return lines + [f"{verb} {value}" for verb, value in settings.items() if value]


class Flight(Struct):
    """Units on their way to a friendly world, and out of play until they land."""

    origin: str
    force: Force
    lands: int  # at the end of this turn
    to: str = ""


class House(Struct):
    """What only a House itself knows, apart from its forces."""

    treasury: int = 0
    standing: Standing = field(default_factory=Standing)
    flights: list[Flight] = []
    governed: dict[str, int] = {}  # extra building slots in the coming turn
    plans: tuple[int, ...] = ()  # steps in the coming initiative queue; -1 is earlier
    blademasters: int = 0
    artifacts: int = 0
    gateways: bool = False
    fuel_cores: int = 0
    last_moves: tuple[tuple[str, str], ...] = ()

    def copy(self) -> "House":
        flights = [replace(flight, force=flight.force.copy()) for flight in self.flights]
        return replace(self, standing=self.standing.copy(), flights=flights, governed=dict(self.governed))


class Sighting(Struct, frozen=True, gc=False):
    """What a force was last seen to hold. A battle shows its armies and nobles, and not its ships or nukes."""

    at: str
    owner: str
    turn: int
    units: tuple[Unit, ...]
    nobles: tuple[str, ...]


class State(Struct, kw_only=True):
    turn: int = 0  # the last one resolved, or the one being resolved
    options: EmporexOptions
    map: StarMap
    houses: dict[str, House]
    queue: list[str]  # the Houses still in the game, in their last order of initiative
    worlds: dict[str, World]
    allies: dict[str, str | None]  # those in the game, each with its patron
    forces: dict[str, dict[str, Force]]  # by owner, then system
    event_counter: int = 0
    pax_until: int = 0  # the last turn of the Pax Imperia
    awakening_until: int = 0
    streaks: dict[str, int] = {}  # turns running that a House has ended with enough worlds to win
    last_battles: tuple[str, ...] = ()
    over: GameOver | None = None
    sightings: dict[str, list[Sighting]] = {}  # by the House that remembers them, or PUBLIC
    truces: StoredTruces = UNSET

    @property
    def tables(self) -> Tables:
        return self.options.tables

    def jump_range(self, house: str) -> int:
        return self.tables.numbers.jump_range + self.houses[house].fuel_cores

    def force(self, owner: str, place: str) -> Force:
        """The owner's force there, begun if need be."""
        try:
            return self.forces[owner][place]
        except KeyError:
            force = self.forces.setdefault(owner, {})[place] = Force([], [], self.turn)
            return force

    def forces_at(self, place: str) -> dict[str, Force]:
        return {owner: forces[place] for owner, forces in self.forces.items() if place in forces}

    def holdings(self, owner: str) -> list[tuple[str, Force]]:
        """Every force of an owner with its system; for one in flight, the system that it left."""
        held = list(self.forces.get(owner, {}).items())
        if owner in self.houses:
            for flight in self.houses[owner].flights:
                held.append((flight.origin, flight.force))
        return held

    def units(self, owner: str) -> list[Unit]:
        return [unit for _, force in self.holdings(owner) for unit in force.units]

    def nobles(self, house: str) -> list[str]:
        return [noble for _, force in self.holdings(house) for noble in force.nobles]

    def foreign_armies(self, house: str, place: str) -> bool:
        for owner, forces in self.forces.items():
            if place in forces and owner != house and owner not in self.options.team(house):  # noqa: SIM102 - a hot path
                if self.tables.is_armed(forces[place]):
                    return True
        return False

    def owner(self, place: str) -> str | None:
        return self.worlds[place].owner if place in self.worlds else None

    def worlds_of(self, house: str) -> list[str]:
        return [name for name, world in self.worlds.items() if world.owner == house]

    def rivals(self, house: str) -> list[str]:
        """Those still in the game."""
        return [other for other in self.houses if other in self.queue and other not in self.options.team(house)]

    def allies_of(self, house: str | None) -> list[str]:
        return [ally for ally, patron in self.allies.items() if patron == house]

    def has(self, house: str, perk: Perk) -> bool:
        return house in map(self.allies.get, self.options.tables.allies_with[perk])

    def capital(self, house: str) -> str | None:
        """The homeworld; while that is lost, the world that the House has named, or its richest."""
        for name in (house, self.houses[house].standing.capital):
            if self.owner(name) == house:
                return name
        return max(self.worlds_of(house), key=lambda name: self.worlds[name].income, default=None)

    def haven(self, house: str) -> str | None:
        """Where newcomers join a House: its capital, unless enemy armies stand there."""
        richest = sorted(self.worlds_of(house), key=lambda name: -self.worlds[name].income)
        return next((it for it in (self.capital(house), *richest) if it and not self.foreign_armies(house, it)), None)

    def tidy(self) -> None:
        """Drop the forces that have nothing left in them."""
        for forces in self.forces.values():
            for place, force in list(forces.items()):
                if not (force.units or force.nobles):
                    del forces[place]
