"""Phase 5: purchases and upgrades, in written order."""

from collections import Counter

from msgspec.structs import replace

from engine.grammar import Order
from games.emporex.actions import Build, Upgrade
from games.emporex.economy import Entry, offers, slots
from games.emporex.events import Bought, Snag
from games.emporex.loading import best
from games.emporex.tables import KINDS
from games.emporex.turn import Turn
from games.emporex.units import Force


def recruit_troops(turn: Turn) -> None:
    for house in turn.state.queue:
        used: Counter[str] = Counter()
        orders: list[Order[Build] | Order[Upgrade]] = [*turn.orders(house, Build), *turn.orders(house, Upgrade)]
        for order in sorted(orders, key=lambda order: order.line):
            action = order.action
            if turn.state.owner(action.world) != house:
                snag: Snag | None = Snag("not your world", action.world)
            elif isinstance(action, Build):
                snag = _build(turn, house, Order(action, order.text, order.line), used)
            else:
                snag = _upgrade(turn, house, Order(action, order.text, order.line))
            if snag:
                turn.settle(house, order, snag)
        turn.state.houses[house].governed = {}


def _build(turn: Turn, house: str, order: Order[Build], used: Counter[str]) -> Snag | None:
    build, affairs = order.action, turn.state.houses[house]
    on_sale = offers(turn.state, house, build.world)
    if build.unit not in on_sale:
        return Snag("not sold", build.world, choices=tuple(on_sale))
    offer, limit = on_sale[build.unit], slots(turn.state, house, build.world)
    cost = offer.price * build.n
    if offer.only_one and build.n > 1:
        return Snag("one ship only", build.world)
    if used[build.world] + build.n > limit:
        return Snag("no slots", build.world, build.n, limit - used[build.world])
    if cost > affairs.treasury:
        return Snag("no money", need=cost, have=affairs.treasury)
    used[build.world] += build.n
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
    cost = KINDS[upgrade.unit.kind].cost * upgrade.n
    if len(armies) < upgrade.n:
        return Snag("too few", str(upgrade.unit), upgrade.n, len(armies))
    if cost > affairs.treasury:
        return Snag("no money", need=cost, have=affairs.treasury)
    for unit in best(armies, upgrade.n):
        force.units[force.units.index(unit)] = replace(unit, upgraded=True)
    turn.book(house, Entry("upgrade", -cost, upgrade.n, upgrade.unit.kind))
    turn.events.append(Bought((house,), order.text, order.line, cost, affairs.treasury, upgrade.world))
    return None
