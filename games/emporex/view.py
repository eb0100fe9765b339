"""What one House, or a spectator, may see."""

from collections.abc import Callable
from functools import cached_property

from msgspec import Struct

from engine.truces import NO_TRUCES, Truces, known_to, stored
from games.emporex.events import SeenForce
from games.emporex.options import EmporexOptions
from games.emporex.outlook import Outlook
from games.emporex.sides import count_sides
from games.emporex.starmap import StarMap
from games.emporex.state import PUBLIC, Flight, House, Sighting, State, World
from games.emporex.tables import Tables
from games.emporex.units import MONSTER, Force, Unit


class View(Struct, kw_only=True, dict=True):
    seat: str | None
    turn: int  # the last one resolved
    options: EmporexOptions
    map: StarMap
    houses: tuple[str, ...]
    queue: tuple[str, ...]  # the Houses still in the game, in their last order of initiative
    worlds: dict[str, World]
    allies: dict[str, str | None]
    forces: tuple[SeenForce, ...]
    units_in_flight: dict[str, int]
    event_counter: int
    pax_until: int
    awakening_until: int
    worlds_to_win: int
    streaks: dict[str, int]
    last_battles: tuple[str, ...]
    house: House | None  # the seat's own affairs
    mates: dict[str, House] = {}  # and its team-mates'
    sightings: tuple[Sighting, ...] = ()  # the latest of each foreign force that is not in sight now
    truces: Truces = NO_TRUCES

    @property
    def tables(self) -> Tables:
        return self.options.tables

    @property
    def team(self) -> tuple[str, ...]:
        return self.options.team(self.seat) if self.seat else ()

    @property
    def rivals(self) -> list[str]:
        """Those still in the game, if the seat is."""
        return [it for it in self.houses if it in self.queue and it not in self.team] if self.seat in self.queue else []

    def holders(self, place: str) -> list[str]:
        """The rivals whom a move there attacks: the world's owner, and any with units there. None at its own."""
        owner = self.worlds[place].owner if place in self.worlds else None
        present = [seen.owner for seen in self.forces if seen.at == place and seen.size]
        return [] if owner in self.team else [it for it in self.rivals if it == owner or it in present]

    @cached_property
    def own_forces(self) -> list[SeenForce]:
        return [force for force in self.forces if force.owner == self.seat]

    @cached_property
    def nobles(self) -> tuple[str, ...]:
        """The seat's own, wherever they are."""
        nobles = [noble for force in self.forces if force.nobles and force.owner == self.seat for noble in force.nobles]
        for flight in self.house.flights if self.house else ():
            nobles += flight.force.nobles
        return tuple(nobles)

    @cached_property
    def outlook(self) -> Outlook:
        """What only a report needs, worked out when it asks."""
        return Outlook(self.imagined(), self.seat)

    def imagined(self, guess: Callable[[SeenForce], Force] | None = None) -> State:
        """A position that agrees with this view, on which the real rules can be tried.

        `guess` fills each force that can only be counted; by default, with plain armies.
        """
        guess = guess or self._stand_ins
        known = self.mates | ({self.seat: self.house} if self.seat and self.house else {})
        state = State(
            turn=self.turn,
            options=self.options,
            map=self.map,
            houses={name: known[name].copy() if name in known else House() for name in self.houses},
            queue=list(self.queue),
            worlds=dict(self.worlds),
            allies=dict(self.allies),
            forces={house: {} for house in self.houses},
            event_counter=self.event_counter,
            pax_until=self.pax_until,
            awakening_until=self.awakening_until,
            streaks=dict(self.streaks),
            last_battles=self.last_battles,
            sightings={self.seat or PUBLIC: list(self.sightings)},
            truces=stored(self.truces),
        )
        for seen in self.forces:
            force = guess(seen) if seen.units is None else Force(list(seen.units), list(seen.nobles or ()))
            state.forces.setdefault(seen.owner, {})[seen.at] = force
        for house, size in self.units_in_flight.items():
            if house not in known:
                state.houses[house].flights.append(
                    Flight(house, guess(SeenForce("", house, size)), self.turn + 1, house)
                )
        return state

    def _stand_ins(self, seen: SeenForce) -> Force:
        return Force([Unit(MONSTER if seen.owner == MONSTER else self.tables.sample.army)] * seen.size)

    def sighting(self, seen: SeenForce) -> Sighting | None:
        return next((it for it in self.sightings if it.at == seen.at and it.owner == seen.owner), None)


def worlds_to_win(state: State) -> int:
    return state.options.worlds_to_win or state.tables.setup.worlds_to_win[max(2, count_sides(state, state.houses))]


def in_full(owner: str, place: str, force: Force) -> SeenForce:
    return SeenForce(place, owner, force.size, tuple(force.units), tuple(force.nobles))


def view_of(state: State, seat: str | None) -> View:
    team = state.options.team(seat) if seat else ()
    present = {place for house in team for place in state.forces[house]}
    forces = []
    for owner, held in state.forces.items():
        for place in sorted(held):
            force = held[place]
            if place in present:
                forces.append(in_full(owner, place, force))
            elif size := force.size:
                forces.append(SeenForce(place, owner, size))
    in_flight: dict[str, int] = {}
    for name, house in state.houses.items():
        for flight in house.flights:
            if size := flight.force.size:
                in_flight[name] = in_flight.get(name, 0) + size
    return View(
        seat=seat,
        turn=state.turn,
        options=state.options,
        map=state.map,
        houses=tuple(state.houses),
        queue=tuple(state.queue),
        worlds=dict(state.worlds),
        allies=dict(state.allies),
        forces=tuple(forces),
        units_in_flight=in_flight,
        event_counter=state.event_counter,
        pax_until=state.pax_until,
        awakening_until=state.awakening_until,
        worlds_to_win=worlds_to_win(state),
        streaks=dict(state.streaks),
        last_battles=state.last_battles,
        house=state.houses[seat].copy() if seat else None,
        mates={house: state.houses[house].copy() for house in team if house != seat},
        sightings=_remembered(state, team, present),
        truces=known_to(state.truces, seat),
    )


def _remembered(state: State, team: tuple[str, ...], in_sight: set[str]) -> tuple[Sighting, ...]:
    latest: dict[tuple[str, str], Sighting] = {}
    for witness in (PUBLIC, *team):
        for it in state.sightings.get(witness, ()):
            if it.at not in in_sight and latest.get((it.at, it.owner), it).turn <= it.turn:
                latest[it.at, it.owner] = it
    return tuple(map(latest.__getitem__, sorted(latest)))
