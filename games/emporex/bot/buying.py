"""What the bot buys: ships for the armies that lack them, garrisons where there is danger, and the best dice."""

from collections import Counter
from math import inf

from games.emporex.bot.appraisal import Appraisal
from games.emporex.economy import Offer, offers, slots
from games.emporex.setup import default_start
from games.emporex.units import DAMPER, NUKE

MOST_SHIPS = 24


def start(appraisal: Appraisal) -> list[str]:
    given, home = default_start(appraisal.seat, appraisal.tables), appraisal.force_at(appraisal.seat)
    if appraisal.view.turn or len(set(given)) < 2 or not all(unit in home.units for unit in given):
        return []
    best = max(given, key=appraisal.dice)
    home.remove(given)
    home.units += [best, best]
    return [f"START {best.kind}, {best.kind}"]


def purchases(appraisal: Appraisal) -> list[str]:
    free = {world: slots(appraisal.state, appraisal.seat, world) for world in appraisal.worlds}
    bought = shopping(appraisal, free)
    return [f"BUILD {count} {kind} AT {world}" for (world, kind), count in bought.items()] + _upgrades(appraisal)


def shopping(appraisal: Appraisal, free: dict[str, int], most_alike: float = inf) -> Counter[tuple[str, str]]:
    """Fills free slots with the most wanted thing again and again, and puts each on the appraisal's map."""
    state, house, tables = appraisal.state, appraisal.house, appraisal.tables
    on_sale = {world: list(offers(state, appraisal.seat, world).values()) for world in appraisal.worlds}
    bought: Counter[tuple[str, str]] = Counter()
    units = state.units(appraisal.seat)
    ships = sum(unit.kind in tables.capacities for unit in units)
    riders = sum(
        it.kind in tables.army_kinds and not tables.is_fixed(it) and it.kind not in tables.self_movers for it in units
    )
    while True:
        thrift = min(0.5, sum(free.values()) / (house.treasury + 1))  # what a Solat is worth, when slots compete for it
        wants = [
            (_appeal(appraisal, world, offer, ships, riders) - thrift * offer.price, world, offer)
            for world in free
            if free[world]
            for offer in on_sale[world]
            if offer.price <= house.treasury and not (offer.only_one and ships)
            if bought[world, offer.unit.kind] < most_alike
        ]
        if not wants or (best := max(wants, key=lambda want: want[0]))[0] <= 0:
            break
        _, world, offer = best
        free[world] -= 1
        house.treasury -= offer.price
        bought[world, offer.unit.kind] += 1
        state.force(appraisal.seat, world).units.append(offer.unit)
        ships += offer.unit.kind in tables.capacities
        riders += tables.units[offer.unit.kind].role == "army" and not tables.is_fixed(offer.unit)
    return bought


def _appeal(appraisal: Appraisal, world: str, offer: Offer, ships: int, riders: int) -> float:
    tables, style = appraisal.tables, appraisal.style
    unit, force, danger = offer.unit, appraisal.force_at(world), appraisal.danger[world]
    idle = riders - ships * tables.numbers.ship_capacity  # armies with no ship to carry them
    if unit.kind in tables.capacities:
        return 0 if ships >= MOST_SHIPS else 20 if not ships else 10 if ships < riders * style.ships_per_army else 3
    if unit.kind == NUKE:
        return max(style.nukes * (force.count(NUKE) < 2), 2.0 if danger > 5 and not force.count(NUKE) else 0)
    if unit.kind == DAMPER:
        return 1.5 if danger and not force.count(DAMPER) else 0
    kind, armies = tables.units[unit.kind], len(tables.armies(force))
    exposed = danger > 2 * armies
    appeal = (1 + appraisal.dice(unit, defending=tables.is_fixed(unit) or exposed)) * (
        1.4 if exposed else 1
    ) + 3 * kind.income
    if unit.kind in tables.self_movers:
        return appeal + (5 if idle > 0 else 2)
    if tables.is_fixed(unit):
        return appeal * (style.fortify * bool(danger) if armies else 1)
    if tables.room(force) > 0:
        return appeal * 1.5
    return (appeal - kind.wage) * (1 if armies < 4 else style.stockpile)


def _upgrades(appraisal: Appraisal) -> list[str]:
    """Money that no slot could take goes on the cheapest armies, for a die costs least there."""
    if not appraisal.state.has(appraisal.seat, "upgrades"):
        return []
    tables = appraisal.tables
    armies = [
        (tables.units[unit.kind].cost, world, unit.kind)
        for world in appraisal.worlds
        if tables.worlds[world].special != "no machines"
        for unit in tables.armies(appraisal.force_at(world))
        if not unit.upgraded and tables.units[unit.kind].cost
    ]
    chosen: Counter[tuple[str, str]] = Counter()
    for cost, world, kind in sorted(armies)[:12]:
        if cost <= appraisal.house.treasury:
            appraisal.house.treasury -= cost
            chosen[world, kind] += 1
    return [f"UPGRADE {count} {kind} AT {world}" for (world, kind), count in chosen.items()]
