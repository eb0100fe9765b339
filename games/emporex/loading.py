"""Which units an order means, and which ship carries them."""

from operator import attrgetter
from typing import NamedTuple

from games.emporex.actions import Cargo
from games.emporex.events import Reason, Snag
from games.emporex.tables import KINDS, NUKE, NUMBERS, SHIP
from games.emporex.units import FIXED, SELF_MOVERS, Force, Lot, Unit


class Hull(NamedTuple):
    """A jumpship or a Self Transport army, with all that dies if it does."""

    units: list[Unit]  # the carrier first
    nobles: list[str]


def gather(force: Force, cargo: Cargo) -> Force | Snag:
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
        for unit in left if pick.kind not in FIXED else ():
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


def best_first(cargo: list[Unit]) -> list[Unit]:
    """Armies with the most dice, and then nukes."""
    return sorted(
        cargo, key=lambda unit: (unit.kind != NUKE, KINDS[unit.kind].dice + unit.upgraded, unit.worth), reverse=True
    )


def ships_needed(force: Force) -> int:
    if cargo := len(force.cargo):
        return -(-cargo // NUMBERS.ship_capacity)
    return int(bool(force.nobles) and not any(unit.kind in SELF_MOVERS for unit in force.units))


def hulls(force: Force, laden: bool) -> list[Hull]:
    """A force's ships, fullest first. In space they are laden: filled in turn, with nobles dealt from the last."""
    found = [Hull([ship], []) for ship in force.of(SHIP)]
    if laden:
        for hull, start in zip(found, range(0, len(force.cargo), NUMBERS.ship_capacity), strict=False):
            hull.units.extend(best_first(force.cargo)[start : start + NUMBERS.ship_capacity])
        found += [Hull([unit], []) for unit in force.units if unit.kind in SELF_MOVERS]
        for number, noble in enumerate(force.nobles if found else ()):
            found[-1 - number % len(found)].nobles.append(noble)
    return found
