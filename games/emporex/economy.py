"""What a House earns, owes and may buy. The turn, the reports and the bot all ask here."""

from typing import Literal, TypeAlias

from msgspec import Struct

from games.emporex.state import State
from games.emporex.tables import ALLIES, HOUSES, KINDS, NUMBERS, SHIP, TABLES, WORLDS
from games.emporex.units import Unit

Item: TypeAlias = Literal[
    "worlds", "miners", "ally", "written off", "upkeep", "wages", "purchase", "upgrade", "wages refunded"
]
_EARNERS = {name: kind.income for name, kind in KINDS.items() if kind.income}


class Entry(Struct, frozen=True, omit_defaults=True):
    """One line of a House's accounts."""

    item: Item
    amount: int
    count: int = 0  # of worlds or units
    name: str = ""  # an ally, or a kind of unit


class Offer(Struct, frozen=True):
    unit: Unit
    price: int
    only_one: bool = False  # the ship that a House with none may buy


def revenue(state: State, house: str) -> list[Entry]:
    incomes = [world.income for world in state.worlds.values() if world.owner == house]
    entries = [Entry("worlds", sum(incomes), len(incomes))]
    mined = [
        _EARNERS[unit.kind]
        for place, force in state.forces[house].items()
        for unit in force.units
        if unit.kind in _EARNERS and state.owner(place) == house
    ]
    if mined:
        entries.append(Entry("miners", sum(mined), len(mined)))
    for name in state.allies_of(house):
        ally = ALLIES[name]
        amount = ally.income
        if ally.perk in ("ship fees", "arms sales"):
            forces = [force for owner in state.forces for _, force in state.holdings(owner)]
            counted = sum(force.count(SHIP) if ally.perk == "ship fees" else force.size for force in forces)
            amount += counted // NUMBERS.units_per_solat
        if amount:
            entries.append(Entry("ally", amount, name=name))
    return entries


def unit_count(state: State, house: str) -> int:
    return sum([force.size for _, force in state.holdings(house)])


def upkeep_for(units: int) -> int:
    return units // NUMBERS.units_per_solat


def income_limit(world: str) -> int:
    """The most that the Income action can bring a world to."""
    return WORLDS[world].income + NUMBERS.income_cap


def slots(state: State, house: str, world: str) -> int:
    return (2 if world in HOUSES else 1) + state.houses[house].governed.get(world, 0)


def _local_offers(world: str) -> dict[str, Offer]:
    row = WORLDS[world]
    kinds = (*TABLES.setup.every_homeworld_sells, *row.sells) if world in HOUSES else row.sells
    return {kind: Offer(Unit(kind, rooted=kind == row.roots), row.prices.get(kind, KINDS[kind].cost)) for kind in kinds}


_LOCAL_OFFERS = {world: _local_offers(world) for world in WORLDS}


def offer_of(state: State, house: str, world: str, kind: str) -> Offer | None:
    return _LOCAL_OFFERS[world].get(kind) or offers(state, house, world).get(kind)


def offers(state: State, house: str, world: str) -> dict[str, Offer]:
    """What the House can buy on a world that it owns, by kind."""
    found = dict(_LOCAL_OFFERS[world])
    if world == state.capital(house):
        for ally in state.allies_of(house):
            for kind in ALLIES[ally].sells:
                if kind not in found:
                    found[kind] = Offer(Unit(kind, ally=ally), KINDS[kind].cost)
        if SHIP not in found and not any(force.count(SHIP) for _, force in state.holdings(house)):
            found[SHIP] = Offer(Unit(SHIP), KINDS[SHIP].cost, only_one=True)
    return found
