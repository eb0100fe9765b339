"""Phase 3, Upkeep. A ministry's fleets need none."""

from engine.events import EVERYONE
from games.emperor_wars.events import FleetsDisbanded
from games.emperor_wars.round import Round


def upkeep(now: Round) -> None:
    price = now.tables.prices.upkeep
    for name in now.realm.living:
        house = now.realm.houses[name]
        supported = min(house.fleets, house.firebirds // price) if price else house.fleets
        now.pay(name, supported * price, "upkeep")
        if supported < house.fleets:
            now.emit(FleetsDisbanded(EVERYONE, name, house.fleets - supported))
            house.fleets = supported
