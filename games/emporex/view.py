"""What one House, or a spectator, may see."""

from functools import cached_property

from msgspec import Struct

from games.emporex.events import SeenForce
from games.emporex.options import EmporexOptions
from games.emporex.outlook import Outlook
from games.emporex.starmap import StarMap
from games.emporex.state import Flight, House, State, World
from games.emporex.tables import MONSTER, TABLES
from games.emporex.units import Force, Unit

STAND_IN = Unit("House Troops")  # for a unit that can only be counted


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

    def imagined(self) -> State:
        """A position that agrees with this view, on which the real rules can be tried."""
        state = State(
            turn=self.turn,
            options=self.options,
            map=self.map,
            houses={name: self.house.copy() if self.house and name == self.seat else House() for name in self.houses},
            queue=list(self.queue),
            worlds=dict(self.worlds),
            allies=dict(self.allies),
            forces={house: {} for house in self.houses},
            pax_until=self.pax_until,
            awakening_until=self.awakening_until,
        )
        for seen in self.forces:
            guess = [Unit(MONSTER) if seen.owner == MONSTER else STAND_IN] * seen.size
            units = guess if seen.units is None else list(seen.units)
            state.forces.setdefault(seen.owner, {})[seen.at] = Force(units, list(seen.nobles or ()))
        for house, size in self.units_in_flight.items():
            if house != self.seat:
                state.houses[house].flights.append(Flight(house, Force([STAND_IN] * size), self.turn + 1))
        return state


def worlds_to_win(state: State) -> int:
    return state.options.worlds_to_win or TABLES.setup.worlds_to_win[len(state.houses)]


def in_full(owner: str, place: str, force: Force) -> SeenForce:
    return SeenForce(place, owner, force.size, tuple(force.units), tuple(force.nobles))


def view_of(state: State, seat: str | None) -> View:
    present = state.forces[seat] if seat else {}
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
    )
