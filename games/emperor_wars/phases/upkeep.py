"""Phase 3, Upkeep. A ministry's fleets need none."""

from engine.events import EVERYONE
from games.emperor_wars.events import FleetsDisbanded
from games.emperor_wars.round import Round
from games.emperor_wars.tables import PRICES


def upkeep(now: Round) -> None:
    for name in now.realm.living:
        house = now.realm.houses[name]
        supported = min(house.fleets, house.firebirds // PRICES.upkeep)
        now.pay(name, supported * PRICES.upkeep, "upkeep")
        if supported < house.fleets:
            now.emit(FleetsDisbanded(EVERYONE, name, house.fleets - supported))
            house.fleets = supported
