"""Phase 3: disbanding, upkeep, and the Mercenaries' pay."""

from msgspec.structs import replace

from games.emporex.actions import Disband
from games.emporex.economy import Entry, unit_count, upkeep_for
from games.emporex.events import Snag
from games.emporex.turn import Turn
from games.emporex.units import DAMPER, Force, rank


def upkeep(turn: Turn) -> None:
    for house, order in turn.all_orders(Disband):
        turn.settle(house, order, _disband(turn, house, order.action))
    for house in turn.state.queue:
        while upkeep_for(units := unit_count(turn.state, house), turn.tables) > turn.state.houses[house].treasury:
            _cut_one(turn, house)
        if due := upkeep_for(units, turn.tables):
            turn.book(house, Entry("upkeep", -due, units))
        _set_wages_aside(turn, house)


def _disband(turn: Turn, house: str, order: Disband) -> Snag | None:
    force = turn.state.forces[house].get(order.place, Force())
    units = sorted(filter(order.unit.fits, force.units), key=lambda unit: unit.worth)
    if len(units) < order.n:
        return Snag("too few", str(order.unit), order.n, len(units))
    turn.lose(house, order.place, force, "disbanded", units[: order.n])
    turn.jettison(house, order.place)
    return None


def _cut_one(turn: Turn, house: str) -> None:
    cuts = turn.state.houses[house].standing.cuts
    units = [(unit, place, force) for place, force in turn.state.holdings(house) for unit in force.units]
    unit, place, force = min(
        (found for found in units if found[0].kind != DAMPER),
        key=lambda it: (rank(cuts, it[0]), it[0].kind not in turn.tables.army_kinds, turn.tables.value(it[0]), it[1]),
    )
    turn.lose(house, place, force, "upkeep", [unit])
    turn.jettison(house, place)


def _set_wages_aside(turn: Turn, house: str) -> None:
    affairs, wages = turn.state.houses[house], turn.tables.wages
    total = paid = 0
    forces = turn.state.forces[house]
    for force in map(forces.__getitem__, sorted(forces)):
        for index, unit in enumerate(force.units):
            if unit.kind in wages:
                pays = affairs.standing.pay_mercenaries and total + wages[unit.kind] <= affairs.treasury
                force.units[index] = replace(unit, pay="set aside" if pays else "withheld")
                total += wages[unit.kind] * pays
                paid += pays
    if total:
        turn.wages[house] = total
        turn.book(house, Entry("wages", -total, paid))


def refund_wages(turn: Turn) -> None:
    """Once the battles are over, take back what was set aside for Mercenaries who did not fight."""
    for house in turn.state.queue:
        for _, force in turn.state.holdings(house):
            for index, unit in enumerate(force.units):
                if unit.pay:
                    force.units[index] = replace(unit, pay="")
        if unearned := turn.wages.get(house):
            turn.book(house, Entry("wages refunded", unearned))
