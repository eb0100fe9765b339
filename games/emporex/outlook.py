"""What a report tells a House of its position and its choices. It is all worked out from the view."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from engine.events import Event
from games.emporex.actions import Duty
from games.emporex.battle_report import Fights, fights
from games.emporex.duties import agents, duty_of
from games.emporex.economy import Offer, income_limit, offers, revenue, slots, unit_count, upkeep_for
from games.emporex.starmap import System
from games.emporex.state import State
from games.emporex.tables import Special
from games.emporex.units import Force, Unit


class Rating(NamedTuple):
    house: str
    worlds: int
    income: int  # from worlds alone, which is what all can see
    units: int
    allies: list[str]


class Market(NamedTuple):
    world: str
    slots: int
    offers: list[Offer]


class Stop(NamedTuple):
    """A system that a fleet can reach."""

    name: str
    holder: str  # the rival that owns it, or else one with units there
    foreign_units: int


class Stops(NamedTuple):
    open: list[Stop]  # worlds that one army would take, if no one else comes or builds there
    held: list[Stop]
    own: list[Stop]
    space: list[Stop]
    barred: list[Stop]  # by the Pax


class Fleet(NamedTuple):
    at: str
    ships: int
    self_movers: int
    settler: Unit | None  # the cheapest army that could go
    stops: Stops


class Actor(NamedTuple):
    name: str
    at: str | None  # where a noble is
    fleeing: bool
    duty: Duty
    busy: bool  # its duty will come to something, if it stays where it is


class Holder(Struct):
    title: str  # an owner, with the size of its force if it has one there
    is_visiting: bool = False  # it is a House, on a world that is not its own


class Listing(NamedTuple):
    """A system's line in the tables of the whole map."""

    system: System
    title: str  # its name and its hex
    holders: list[Holder]
    income: int | None = None  # this and the rest are a world's
    sells: str = ""
    special: Special | None = None


class Outlook:
    def __init__(self, state: State, seat: str | None) -> None:
        self.state, self.tables = state, state.tables
        self.seat = seat or ""
        self.team = state.options.team(self.seat)
        self._stops: dict[str, Stops] = {}

    def fights(self, events: Sequence[Event]) -> Fights:
        return fights(events, self.seat, self.state.options)

    @cached_property
    def listings(self) -> list[Listing]:
        """Every system but the House's own worlds."""
        state, found = self.state, []
        sizes: dict[str, dict[str, int]] = {system.name: {} for system in state.map.systems}
        for owner, forces in state.forces.items():
            for place, force in forces.items():
                if size := force.size:
                    sizes[place][owner] = size
        for system in state.map.systems:
            world, here = state.worlds.get(system.name), sizes[system.name]
            title = f"{system.name} {system.at[0]},{system.at[1]}"
            if world is None:
                found.append(Listing(system, title, [Holder(f"{owner} {size}") for owner, size in here.items()]))
            elif world.owner != self.seat:
                row, lord = self.tables.worlds[system.name], world.owner
                holders = [Holder(lord)] if lord and lord not in here else []
                holders += [Holder(f"{it} {size}", it != lord and it in state.houses) for it, size in here.items()]
                found.append(Listing(system, title, holders, world.income, ", ".join(row.sells), row.special))
        return found

    @cached_property
    def standings(self) -> list[Rating]:
        state, ratings = self.state, []
        for house in state.houses:
            incomes = [state.worlds[name].income for name in state.worlds_of(house)]
            ratings.append(Rating(house, len(incomes), sum(incomes), unit_count(state, house), state.allies_of(house)))
        return sorted(ratings, key=lambda it: (it.house not in state.queue, -it.worlds, -it.income))

    @cached_property
    def own_worlds(self) -> dict[str, int]:
        """With their incomes."""
        return {name: world.income for name, world in self.state.worlds.items() if world.owner == self.seat}

    @cached_property
    def bare_worlds(self) -> list[str]:
        return [name for name in self.own_worlds if name not in self.state.forces[self.seat]]

    @cached_property
    def has_gift(self) -> bool:
        return any(unit.gift for force in self.state.forces[self.seat].values() for unit in force.units)

    @cached_property
    def capital(self) -> str | None:
        return self.state.capital(self.seat)

    @cached_property
    def income(self) -> int:
        """The least that the coming turn will bring: the Spacing Guild may count ships that the House cannot see."""
        return sum(entry.amount for entry in revenue(self.state, self.seat))

    @cached_property
    def wages(self) -> int:
        units = [unit for force in self.state.forces[self.seat].values() for unit in force.units]
        return (
            sum(self.tables.units[unit.kind].wage for unit in units)
            * self.state.houses[self.seat].standing.pay_mercenaries
        )

    @cached_property
    def upkeep(self) -> int:
        """With the Mercenaries' wages."""
        return upkeep_for(unit_count(self.state, self.seat), self.tables) + self.wages

    @cached_property
    def budget(self) -> int:
        return max(0, self.state.houses[self.seat].treasury + self.income - self.upkeep)

    @cached_property
    def cuts(self) -> int:
        """How many units will be dismissed for want of upkeep."""
        means = max(0, self.state.houses[self.seat].treasury + self.income)
        return max(0, unit_count(self.state, self.seat) + 1 - (means + 1) * self.tables.numbers.units_per_solat)

    @cached_property
    def markets(self) -> list[Market]:
        worlds = sorted(self.state.worlds_of(self.seat), key=lambda name: (name != self.capital, name))
        found = [(name, list(offers(self.state, self.seat, name).values())) for name in worlds]
        return [Market(name, slots(self.state, self.seat, name), on_sale) for name, on_sale in found if on_sale]

    @cached_property
    def fleets(self) -> list[Fleet]:
        """Wherever the House has transport, and then wherever it could buy some."""
        forces, tables, fleets = self.state.forces[self.seat], self.tables, []
        yards = [it.world for it in self.markets if tables.has_berths(Force([offer.unit for offer in it.offers]))]
        for place in dict.fromkeys([place for place, force in forces.items() if tables.has_berths(force)] + yards):
            force = forces.get(place, Force())
            movers, ships = [unit for unit in force.units if unit.kind in tables.self_movers], len(tables.ships(force))
            riders = self.riders(force) if ships else []
            settler = min(riders or movers, key=tables.value, default=None)
            fleets.append(Fleet(place, ships, len(movers), settler, self.stops(place)))
        return fleets

    def riders(self, force: Force) -> list[Unit]:
        """The armies that a ship could take."""
        cargo = self.tables.cargo(force)
        return [unit for unit in cargo if unit.kind in self.tables.army_kinds and not self.tables.is_fixed(unit)]

    def stops(self, origin: str) -> Stops:
        if origin not in self._stops:
            self._stops[origin] = self._stops_from(origin)
        return self._stops[origin]

    def _stops_from(self, origin: str) -> Stops:
        state, stops = self.state, Stops([], [], [], [], [])
        for name in state.map.chart.reach(origin, state.jump_range(self.seat)):
            owner, foreign = state.owner(name), self._foreigners.get(name, {})
            holder = owner if owner and owner != self.seat else next(iter(foreign), "")
            if owner in self.team:
                group = stops.own
            elif holder and state.turn < state.pax_until:
                group = stops.barred
            else:
                group = stops.held if foreign else stops.open if name in self.tables.worlds else stops.space
            group.append(Stop(name, holder, sum(foreign.values())))
        stops.open.sort(key=lambda stop: self._appeal(stop.name))
        stops.held.sort(key=lambda stop: stop.foreign_units)
        return stops

    @cached_property
    def _foreigners(self) -> dict[str, dict[str, int]]:
        """The size of every other owner's force, by system."""
        found: dict[str, dict[str, int]] = {}
        for owner, forces in self.state.forces.items():
            for place, force in forces.items():
                if owner not in self.team and (size := force.size):
                    found.setdefault(place, {})[owner] = size
        return found

    def _appeal(self, world: str) -> tuple[bool, int]:
        """Sorts shipyards first, and then the rich."""
        return not self.tables.any_ship(self.tables.worlds[world].sells), -self.state.worlds[world].income

    @cached_property
    def actors(self) -> list[Actor]:
        state, actors = self.state, []
        places = {noble: place for place, force in state.forces[self.seat].items() for noble in force.nobles}
        nobles = state.nobles(self.seat)
        for name in nobles + agents(state, self.seat):
            duty, place = duty_of(state, self.seat, name), places.get(name)
            fleeing = name in nobles and place is None
            actors.append(Actor(name, place, fleeing, duty, fleeing or self._of_use(duty, place)))
        return actors

    def _of_use(self, duty: Duty, place: str | None) -> bool:
        if duty.action == "DIPLOMACY":
            return duty.target in self.prizes
        if duty.action not in ("INCOME", "GOVERN"):
            return duty.action != "REST"
        world = place or duty.at or self.capital or ""
        if self.state.owner(world) != self.seat:
            return False
        return duty.action == "GOVERN" or self.state.worlds[world].income < income_limit(world, self.tables)

    @cached_property
    def prizes(self) -> list[str]:
        """Worlds that Diplomacy could win, best first."""
        free = [
            name
            for name in self.tables.worlds
            if self.state.owner(name) not in self.team and name not in self._foreigners
        ]
        return sorted(free, key=self._appeal)

    @cached_property
    def courtships(self) -> list[str]:
        """Allies that Intrigue could win, those that sell ships first."""
        others = [ally for ally, patron in self.state.allies.items() if patron not in self.team]
        sells = {ally: self.tables.allies[ally].sells for ally in others}
        return sorted(others, key=lambda ally: (not self.tables.any_ship(sells[ally]), not sells[ally]))

    def threats(self, world: str) -> list[str]:
        """Rivals with units within a jump of a world. Whether they have the ships is their secret."""
        near = [
            self._foreigners.get(place, {})
            for place in self.state.map.chart.reach(world, self.tables.numbers.jump_range)
        ]
        return [house for house in self.state.houses if any(house in sizes for sizes in near)]

    @cached_property
    def exposed(self) -> dict[Stop, list[str]]:
        """The House's worlds, richest first, under the largest rival force within a jump that outnumbers their armies.

        One unit of that force is taken for its ship.
        """
        state, exposed = self.state, dict[Stop, list[str]]()
        worlds = state.worlds_of(self.seat) if state.turn >= state.pax_until else []
        for world in sorted(worlds, key=lambda world: -state.worlds[world].income):
            near = [
                Stop(place, owner, size)
                for place in state.map.chart.reach(world, self.tables.numbers.jump_range)
                for owner, size in self._foreigners.get(place, {}).items()
                if owner in state.houses
            ]
            guards = sum(
                len(self.tables.armies(it)) for owner, it in state.forces_at(world).items() if owner in self.team
            )
            if near and (largest := max(near, key=lambda it: it.foreign_units)).foreign_units > guards + 1:
                exposed[largest] = [*exposed.get(largest, ()), world]
        return exposed
