"""Phase 8, Fleet."""

from engine.events import EVERYONE
from games.emperor_wars.actions import BuildFleets
from games.emperor_wars.events import FleetsBuilt
from games.emperor_wars.round import Round


def fleet(now: Round) -> None:
    for name, order in now.all_orders(BuildFleets):
        house = now.realm.houses[name]
        count = min(order.action.count, house.firebirds // house.fleet_price)
        if count == order.action.count:
            now.settle(name, order)
        else:
            now.settle(name, order, "partly" if count else "skipped", "unaffordable")
        if count:
            now.pay(name, count * house.fleet_price, "fleets")
            house.fleets += count
            now.emit(FleetsBuilt(EVERYONE, name, count))
