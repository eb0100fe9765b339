"""What a House earns, owes and may buy. The turn, the reports and the bot all ask here."""

from typing import Literal, TypeAlias

from msgspec import Struct

from games.emporex.state import State
from games.emporex.tables import Tables
from games.emporex.units import SHIP, Unit

Item: TypeAlias = Literal[
    "worlds", "miners", "ally", "written off", "upkeep", "wages", "purchase", "upgrade", "wages refunded"
]


class Entry(Struct, frozen=True, omit_defaults=True):
    """One line of a House's accounts."""

    item: Item
    amount: int
    count: int = 0  # of worlds or units
    name: str = ""  # an ally, a team-mate or a kind of unit


class Offer(Struct, frozen=True):
    unit: Unit
    price: int
    only_one: bool = False  # the ship that a House with none may buy


def revenue(state: State, house: str) -> list[Entry]:
    tables, earnings = state.tables, state.tables.earnings
    incomes = [world.income for world in state.worlds.values() if world.owner == house]
    entries = [Entry("worlds", sum(incomes), len(incomes))]
    mined = [
        earnings[unit.kind]
        for place, force in state.forces[house].items()
        for unit in force.units
        if unit.kind in earnings and state.owner(place) == house
    ]
    if mined:
        entries.append(Entry("miners", sum(mined), len(mined)))
    for name in state.allies_of(house):
        ally = tables.allies[name]
        amount = ally.income
        if ally.perk in ("ship fees", "arms sales"):
            forces = [force for owner in state.forces for _, force in state.holdings(owner)]
            counted = sum(len(tables.ships(force)) if ally.perk == "ship fees" else force.size for force in forces)
            amount += counted // tables.numbers.units_per_solat
        if amount:
            entries.append(Entry("ally", amount, name=name))
    return entries


def unit_count(state: State, house: str) -> int:
    return sum([force.size for _, force in state.holdings(house)])


def upkeep_for(units: int, tables: Tables) -> int:
    return units // tables.numbers.units_per_solat


def income_limit(world: str, tables: Tables) -> int:
    """The most that the Income action can bring a world to."""
    return tables.worlds[world].income + tables.numbers.income_cap


def slots(state: State, house: str, world: str) -> int:
    numbers = state.tables.numbers
    usual = numbers.homeworld_slots if world in state.tables.houses else numbers.world_slots
    return usual + state.houses[house].governed.get(world, 0)


def _local_offer(tables: Tables, world: str, kind: str) -> Offer:
    row = tables.worlds[world]
    return Offer(Unit(kind, rooted=kind == row.roots), row.prices.get(kind, tables.units[kind].cost))


def local_kinds(tables: Tables, world: str) -> tuple[str, ...]:
    """What a world sells to any owner."""
    sells = tables.worlds[world].sells
    return (*tables.setup.every_homeworld_sells, *sells) if world in tables.houses else sells


def offer_of(state: State, house: str, world: str, kind: str) -> Offer | None:
    if kind in local_kinds(state.tables, world):
        return _local_offer(state.tables, world, kind)
    return offers(state, house, world).get(kind)


def offers(state: State, house: str, world: str) -> dict[str, Offer]:
    """What the House can buy on a world that it owns, by kind."""
    tables = state.tables
    found = {kind: _local_offer(tables, world, kind) for kind in local_kinds(tables, world)}
    if world == state.capital(house):
        for ally in state.allies_of(house):
            for kind in tables.allies[ally].sells:
                if kind not in found:
                    found[kind] = Offer(Unit(kind, ally=ally), tables.units[kind].cost)
        if SHIP not in found and not any(tables.ships(force) for _, force in state.holdings(house)):
            found[SHIP] = Offer(Unit(SHIP), tables.units[SHIP].cost, only_one=True)
    return found
