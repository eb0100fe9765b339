"""Phase 5: purchases and upgrades, in written order."""

from operator import attrgetter
from typing import Any

from msgspec.structs import replace

from engine.forms import Order
from games.emporex.actions import Build, Upgrade
from games.emporex.economy import Entry, offer_of, offers, slots
from games.emporex.events import Bought, Snag
from games.emporex.loading import best
from games.emporex.turn import Turn
from games.emporex.units import Force


def recruit_troops(turn: Turn) -> None:
    for house in turn.state.queue:
        used: dict[str, int] = {}
        orders: list[Order[Any]] = [*turn.orders(house, Build), *turn.orders(house, Upgrade)]
        for order in sorted(orders, key=attrgetter("line")):
            if turn.state.worlds[order.action.world].owner != house:
                snag: Snag | None = Snag("not your world", order.action.world)
            elif isinstance(order.action, Build):
                snag = _build(turn, house, order, used)
            else:
                snag = _upgrade(turn, house, order)
            if snag:
                turn.settle(house, order, snag)
        turn.state.houses[house].governed = {}


def _build(turn: Turn, house: str, order: Order[Build], used: dict[str, int]) -> Snag | None:
    build, affairs = order.action, turn.state.houses[house]
    offer = offer_of(turn.state, house, build.world, build.unit)
    if offer is None:
        return Snag("not sold", build.world, choices=tuple(offers(turn.state, house, build.world)))
    cost, filled, limit = offer.price * build.n, used.get(build.world, 0), slots(turn.state, house, build.world)
    if offer.only_one and build.n > 1:
        return Snag("one ship only", build.world)
    if filled + build.n > limit:
        return Snag("no slots", build.world, build.n, limit - filled)
    if cost > affairs.treasury:
        return Snag("no money", need=cost, have=affairs.treasury)
    used[build.world] = filled + build.n
    turn.book(house, Entry("purchase", -cost, build.n, build.unit))
    turn.gain(house, build.world, "bought", [offer.unit] * build.n)
    turn.events.append(
        Bought((house,), order.text, order.line, cost, affairs.treasury, build.world, used[build.world], limit)
    )
    return None


def _upgrade(turn: Turn, house: str, order: Order[Upgrade]) -> Snag | None:
    upgrade, affairs = order.action, turn.state.houses[house]
    if not turn.state.has(house, "upgrades"):
        return Snag("no brotherhood")
    force = turn.state.forces[house].get(upgrade.world, Force())
    armies = [unit for unit in force.units if upgrade.unit.fits(unit) and not unit.upgraded]
    cost = turn.tables.units[upgrade.unit.kind].cost * upgrade.n
    if len(armies) < upgrade.n:
        return Snag("too few", str(upgrade.unit), upgrade.n, len(armies))
    if cost > affairs.treasury:
        return Snag("no money", need=cost, have=affairs.treasury)
    for unit in best(armies, upgrade.n):
        force.units[force.units.index(unit)] = replace(unit, upgraded=True)
    turn.book(house, Entry("upgrade", -cost, upgrade.n, upgrade.unit.kind))
    turn.events.append(Bought((house,), order.text, order.line, cost, affairs.treasury, upgrade.world))
    return None
