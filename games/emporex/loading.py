"""Which units an order means, and which ship carries them."""

from typing import NamedTuple

from games.emporex.actions import Cargo
from games.emporex.events import Snag
from games.emporex.tables import KINDS, NUKE, NUMBERS, SHIP
from games.emporex.units import SELF_MOVERS, Force, Lot, Unit


class Hull(NamedTuple):
    """A jumpship or a Self Transport army, with all that dies if it does."""

    units: list[Unit]  # the carrier first
    nobles: list[str]


def gather(force: Force, cargo: Cargo) -> Force | Snag:
    """The best units in a force that fit a list, with its nobles. The force is left as it was."""
    found, left = Force(), list(force.units)
    for noble in dict.fromkeys(item for item in cargo if isinstance(item, str)):
        if noble not in force.nobles:
            return Snag("noble absent", noble)
        found.nobles.append(noble)
    for lot in sorted((item for item in cargo if isinstance(item, Lot)), key=lambda lot: not lot.pick.mark):
        fitting = [unit for unit in left if unit.kind == lot.pick.kind and lot.pick.fits(unit)]
        free = [unit for unit in fitting if not unit.fixed]
        if len(free) < lot.count:
            return Snag("fixed" if len(fitting) >= lot.count else "too few", str(lot.pick), lot.count, len(free))
        for unit in sorted(free, key=lambda unit: unit.worth, reverse=True)[: lot.count]:
            left.remove(unit)
            found.units.append(unit)
    return found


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
