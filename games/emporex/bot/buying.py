"""What the bot buys: ships for the armies that lack them, garrisons where there is danger, and the best dice."""

from collections import Counter

from games.emporex.bot.appraisal import Appraisal
from games.emporex.economy import Offer, offers, slots
from games.emporex.setup import default_start
from games.emporex.tables import DAMPER, KINDS, NUKE, NUMBERS, SHIP, WORLDS
from games.emporex.units import SELF_MOVERS

MOST_SHIPS = 24


def start(appraisal: Appraisal) -> list[str]:
    given, home = default_start(appraisal.seat), appraisal.force_at(appraisal.seat)
    best = max(given, key=appraisal.dice)
    if appraisal.view.turn or given[0] == given[1] or not all(unit in home.units for unit in given):
        return []
    home.remove(given)
    home.units += [best, best]
    return [f"START {best.kind}, {best.kind}"]


def purchases(appraisal: Appraisal) -> list[str]:
    """Buys the most wanted thing again and again, and puts each on the appraisal's map so that it can move."""
    state, house = appraisal.state, appraisal.house
    free = {world: slots(state, appraisal.seat, world) for world in appraisal.worlds}
    on_sale = {world: list(offers(state, appraisal.seat, world).values()) for world in appraisal.worlds}
    bought: Counter[tuple[str, str]] = Counter()
    units = state.units(appraisal.seat)
    ships = sum(unit.kind == SHIP for unit in units)
    riders = sum(KINDS[it.kind].role == "army" and not it.fixed and it.kind not in SELF_MOVERS for it in units)
    while True:
        thrift = min(0.5, sum(free.values()) / (house.treasury + 1))  # what a Solat is worth, when slots compete for it
        wants = [
            (_appeal(appraisal, world, offer, ships, riders) - thrift * offer.price, world, offer)
            for world in free
            if free[world]
            for offer in on_sale[world]
            if offer.price <= house.treasury and not (offer.only_one and ships)
        ]
        if not wants or (best := max(wants, key=lambda want: want[0]))[0] <= 0:
            break
        _, world, offer = best
        free[world] -= 1
        house.treasury -= offer.price
        bought[world, offer.unit.kind] += 1
        state.force(appraisal.seat, world).units.append(offer.unit)
        ships += offer.unit.kind == SHIP
        riders += KINDS[offer.unit.kind].role == "army" and not offer.unit.fixed
    return [f"BUILD {count} {kind} AT {world}" for (world, kind), count in bought.items()] + _upgrades(appraisal)


def _appeal(appraisal: Appraisal, world: str, offer: Offer, ships: int, riders: int) -> float:
    unit, force, danger = offer.unit, appraisal.force_at(world), appraisal.danger[world]
    idle = riders - ships * NUMBERS.ship_capacity  # armies with no ship to carry them
    if unit.kind == SHIP:
        return 0 if ships >= MOST_SHIPS else 20 if not ships else 10 if ships < riders * 0.6 else 3
    if unit.kind == NUKE:
        return 2.0 if danger > 5 and not force.count(NUKE) else 0
    if unit.kind == DAMPER:
        return 1.5 if danger and not force.count(DAMPER) else 0
    kind, armies = KINDS[unit.kind], len(force.armies)
    exposed = danger > 2 * armies
    appeal = (1 + appraisal.dice(unit, defending=unit.fixed or exposed)) * (1.4 if exposed else 1) + 3 * kind.income
    if unit.kind in SELF_MOVERS:
        return appeal + (5 if idle > 0 else 2)
    if unit.fixed:
        return 0 if armies else appeal
    if force.room > 0:
        return appeal * 1.5
    return (appeal - kind.wage) * (1 if armies < 4 else 0.3)


def _upgrades(appraisal: Appraisal) -> list[str]:
    """Money that no slot could take goes on the cheapest armies, for a die costs least there."""
    if not appraisal.state.has(appraisal.seat, "upgrades"):
        return []
    armies = [
        (KINDS[unit.kind].cost, world, unit.kind)
        for world in appraisal.worlds
        if WORLDS[world].special != "no machines"
        for unit in appraisal.force_at(world).armies
        if not unit.upgraded and KINDS[unit.kind].cost
    ]
    chosen: Counter[tuple[str, str]] = Counter()
    for cost, world, kind in sorted(armies)[:12]:
        if cost <= appraisal.house.treasury:
            appraisal.house.treasury -= cost
            chosen[world, kind] += 1
    return [f"UPGRADE {count} {kind} AT {world}" for (world, kind), count in chosen.items()]
