"""Which units an order means, and which ship carries them."""

from collections import Counter
from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from games.emporex.actions import Cargo, Lot
from games.emporex.events import Reason, Snag
from games.emporex.tables import Tables
from games.emporex.units import NUKE, SHIP, Force, Unit


class Hull(NamedTuple):
    """A jumpship or a Self Transport army, with all that dies if it does."""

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


def ships_needed(force: Force, tables: Tables) -> int:
    if cargo := len(tables.cargo(force)):
        return -(-cargo // tables.numbers.ship_capacity)
    return int(bool(force.nobles) and not any(unit.kind in tables.self_movers for unit in force.units))


def hulls(force: Force, laden: bool, tables: Tables) -> list[Hull]:
    """A force's ships, fullest first. In space they are laden: filled in turn, with nobles dealt from the last."""
    found = [Hull([ship], []) for ship in force.of(SHIP)]
    if laden:
        cargo, capacity = best_first(tables.cargo(force), tables), tables.numbers.ship_capacity
        for hull, start in zip(found, range(0, len(cargo), capacity), strict=False):
            hull.units.extend(cargo[start : start + capacity])
        found += [Hull([unit], []) for unit in force.units if unit.kind in tables.self_movers]
        for number, noble in enumerate(force.nobles if found else ()):
            found[-1 - number % len(found)].nobles.append(noble)
    return found


def hulls_as_ordered(force: Force, loads: Sequence[Force], tables: Tables) -> list[Hull]:
    """A convoy's ships. A line that lists ships keeps its own cargo on them; the rest share whatever room there is."""
    left, found = force.copy(), []
    for load in loads:
        units = list((Counter(load.units) & Counter(left.units)).elements())  # its nukes may have been fired
        if load.count(SHIP):
            for hull in hulls(Force(units, load.nobles), True, tables):
                left.remove(*hull)
                found.append(hull)
    for hull in hulls(left, True, tables):
        left.remove(*hull)
        found.append(hull)
    ships = [hull for hull in found if hull.units[0].kind == SHIP]
    for unit in left.units:
        min(ships, key=lambda hull: len(hull.units)).units.append(unit)
    if left.nobles:
        min(found, key=lambda hull: len(hull.units)).nobles.extend(left.nobles)
    return found
