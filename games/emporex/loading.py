"""Which units an order means, and which ship carries them."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from operator import attrgetter
from typing import NamedTuple

from games.emporex.actions import Cargo, Lot
from games.emporex.events import Reason, Snag
from games.emporex.tables import Tables
from games.emporex.units import NUKE, Force, Unit


class Hull(NamedTuple):
    """A ship or a Self Transport army, with all that dies if it does."""

    units: list[Unit]  # the carrier first
    nobles: list[str]


def gather(force: Force, cargo: Cargo, tables: Tables) -> Force | Snag:
    """The best units in a force that fit a list, with its nobles. The force is left as it was."""
    found, left = Force(), force.units
    lots: list[Lot] = []
    for item in cargo:
        if isinstance(item, Lot):
            lots.insert(0 if item.pick.mark else len(lots), item)  # the choosiest are served first
        elif item not in force.nobles:
            return Snag("noble absent", item)
        elif item not in found.nobles:
            found.nobles.append(item)
    while lots:
        lot = lots.pop(0)
        pick, free = lot.pick, []
        for unit in left if pick.kind not in tables.fixed_kinds else ():
            if unit.kind == pick.kind and not unit.rooted and (not pick.mark or pick.fits(unit)):
                free.append(unit)
        if len(free) < lot.count:
            reason: Reason = "fixed" if sum(map(pick.fits, left)) >= lot.count else "too few"
            return Snag(reason, str(pick), lot.count, len(free))
        taken = best(free, lot.count)
        found.units += taken
        if lots:
            left = left.copy()
            for unit in taken:
                left.remove(unit)
    return found


def best(units: list[Unit], count: int) -> list[Unit]:
    """So many of the best among units of one kind."""
    if len(units) > count and units.count(units[0]) < len(units):
        units = sorted(units, key=attrgetter("worth"), reverse=True)
    return units[:count]


def best_first(cargo: list[Unit], tables: Tables) -> list[Unit]:
    """Armies with the most dice, and then nukes."""
    return sorted(
        cargo,
        key=lambda unit: (unit.kind != NUKE, tables.units[unit.kind].dice + unit.upgraded, unit.worth),
        reverse=True,
    )


def shortfall(force: Force, tables: Tables) -> int:
    """The room that a force lacks for a jump. Nobles take none, but need something to ride in."""
    return max(-tables.room(force), int(bool(force.nobles) and not tables.has_berths(force)))


def share_ships(shortfalls: dict[str, int], free: list[str], tables: Tables) -> dict[str, list[str]] | None:
    """The kinds of ship that each route gets, or None if there are too few.

    The route that lacks most chooses first: the smallest ship that is enough, or else the largest and then again.
    """
    capacities = tables.capacities
    free = sorted(free, key=capacities.__getitem__)
    shares: dict[str, list[str]] = {to: [] for to in shortfalls}
    for to in sorted(shortfalls, key=shortfalls.__getitem__, reverse=True):
        lacking = shortfalls[to]
        while lacking > 0:
            if not free:
                return None
            kind = free.pop(min(bisect_left(free, lacking, key=capacities.__getitem__), len(free) - 1))
            shares[to].append(kind)
            lacking -= capacities[kind]
    return shares


def hulls(force: Force, laden: bool, tables: Tables) -> list[Hull]:
    """A force's ships, fullest first. In space they are laden: filled in turn, with nobles dealt from the last."""
    found = [Hull([ship], []) for ship in sorted(tables.ships(force), key=lambda it: -tables.capacities[it.kind])]
    if laden:
        cargo = iter(best_first(tables.cargo(force), tables))
        for hull in found:
            hull.units.extend(islice(cargo, tables.capacity(hull.units)))
        found += [Hull([unit], []) for unit in force.units if unit.kind in tables.self_movers]
        for number, noble in enumerate(force.nobles if found else ()):
            found[-1 - number % len(found)].nobles.append(noble)
    return found


def hulls_as_ordered(force: Force, loads: Sequence[Force], tables: Tables) -> list[Hull]:
    """A convoy's ships. A line that lists ships keeps its own cargo on them; the rest share whatever room there is."""
    left, found = force.copy(), []
    for load in loads:
        units = list((Counter(load.units) & Counter(left.units)).elements())  # its nukes may have been fired
        if tables.ships(load):
            for hull in hulls(Force(units, load.nobles), True, tables):
                left.remove(*hull)
                found.append(hull)
    for hull in hulls(left, True, tables):
        left.remove(*hull)
        found.append(hull)
    ships = [hull for hull in found if hull.units[0].kind in tables.capacities]
    for unit in left.units:
        min(ships, key=lambda hull: len(hull.units) - tables.capacity(hull.units)).units.append(unit)
    if left.nobles:
        min(found, key=lambda hull: len(hull.units)).nobles.extend(left.nobles)
    return found
