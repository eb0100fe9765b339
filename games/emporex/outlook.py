"""What a report tells a House of its position and its choices. It is all worked out from the view."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from games.emporex.actions import Duty
from games.emporex.duties import agents, duty_of
from games.emporex.economy import Offer, income_limit, offers, revenue, slots, unit_count, upkeep_for
from games.emporex.loading import best_first
from games.emporex.state import State
from games.emporex.tables import KINDS, NUMBERS, SHIP, WORLDS
from games.emporex.units import SELF_MOVERS, Force, Unit, stacks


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
    owner: str | None
    foreign_units: int
    open: bool  # a world that an army would take without a fight, if no one else comes
    barred: bool  # by the Pax


class Fleet(NamedTuple):
    at: str
    ships: int
    self_movers: int
    armies: list[Unit]  # that a ship could carry, best first
    stops: list[Stop]


class Actor(NamedTuple):
    name: str
    at: str | None  # None for an ally, Pyreen, or a noble in flight
    duty: Duty
    busy: bool  # its duty will do something, if it stays where it is


class Outlook:
    def __init__(self, state: State, seat: str | None) -> None:
        self.state = state
        self.seat = seat or ""

    @staticmethod
    def stacks(units: Iterable[Unit]) -> list[tuple[Unit, int]]:
        return stacks(units)

    @cached_property
    def standings(self) -> list[Rating]:
        state, ratings = self.state, []
        for house in state.houses:
            incomes = [state.worlds[name].income for name in state.worlds_of(house)]
            ratings.append(Rating(house, len(incomes), sum(incomes), unit_count(state, house), state.allies_of(house)))
        return sorted(ratings, key=lambda it: (it.house not in state.queue, -it.worlds, -it.income))

    @cached_property
    def capital(self) -> str | None:
        return self.state.capital(self.seat)

    @cached_property
    def income(self) -> int:
        """The least that the coming turn will bring: the Spacing Guild may count ships that the House cannot see."""
        return sum(entry.amount for entry in revenue(self.state, self.seat))

    @cached_property
    def upkeep(self) -> int:
        """With the Mercenaries' pay."""
        units = [unit for force in self.state.forces[self.seat].values() for unit in force.units]
        wages = sum(KINDS[unit.kind].wage for unit in units) * self.state.houses[self.seat].standing.pay_mercenaries
        return upkeep_for(unit_count(self.state, self.seat)) + wages

    @cached_property
    def budget(self) -> int:
        return max(0, self.state.houses[self.seat].treasury + self.income - self.upkeep)

    @cached_property
    def markets(self) -> list[Market]:
        worlds = sorted(self.state.worlds_of(self.seat), key=lambda name: (name != self.capital, name))
        found = [(name, list(offers(self.state, self.seat, name).values())) for name in worlds]
        return [Market(name, slots(self.state, self.seat, name), on_sale) for name, on_sale in found if on_sale]

    @cached_property
    def fleets(self) -> list[Fleet]:
        fleets = []
        for place, force in self.state.forces[self.seat].items():
            if force.has_berths:
                reach = self.state.map.chart.reach(place, self.state.houses[self.seat].jump_range)
                armies = best_first([unit for unit in force.cargo if unit in force.armies and not unit.fixed])
                movers = sum(unit.kind in SELF_MOVERS for unit in force.units)
                fleets.append(Fleet(place, force.count(SHIP), movers, armies, [self._stop(name) for name in reach]))
        return fleets

    def _stop(self, name: str) -> Stop:
        owner = self.state.owner(name)
        foreign = self._foreign_units(name)
        barred = self.state.turn < self.state.pax_until and owner != self.seat and bool(owner or foreign)
        return Stop(name, owner, foreign, name in WORLDS and owner != self.seat and not foreign and not barred, barred)

    def _foreign_units(self, place: str) -> int:
        return sum(force.size for owner, force in self.state.forces_at(place).items() if owner != self.seat)

    @cached_property
    def actors(self) -> list[Actor]:
        state, actors = self.state, []
        places = {noble: place for place, force in state.forces[self.seat].items() for noble in force.nobles}
        for name in state.nobles(self.seat) + agents(state, self.seat):
            duty, place = duty_of(state, self.seat, name), places.get(name)
            where = place or duty.at or self.capital or ""
            busy = duty.action != "REST" and (
                duty.action not in ("INCOME", "GOVERN") or state.owner(where) == self.seat
            )
            capped = busy and duty.action == "INCOME" and state.worlds[where].income >= income_limit(where)
            actors.append(Actor(name, place, duty, busy and not capped))
        return actors

    @cached_property
    def prizes(self) -> list[str]:
        """Worlds that Diplomacy could win, richest first."""
        worlds = self.state.worlds
        found = [name for name in worlds if self.state.owner(name) != self.seat and not self._foreign_units(name)]
        return sorted(found, key=lambda name: (SHIP not in WORLDS[name].sells, -worlds[name].income))

    def threats(self, world: str) -> list[str]:
        """Rivals with units within a jump of a world. Whether they have the ships is their secret."""
        near = self.state.map.chart.reach(world, NUMBERS.jump_range)
        rivals = [house for house in self.state.houses if house != self.seat]
        return [house for house in rivals if any(self.state.forces[house].get(it, Force()).size for it in near)]
