"""Phase 6, City."""

from engine.events import EVERYONE
from games.emperor_wars.actions import BuildCities
from games.emperor_wars.events import CitiesBuilt
from games.emperor_wars.legality import bar_to_city
from games.emperor_wars.round import Round
from games.emperor_wars.tables import MEGACITY


def city(now: Round) -> None:
    """Each city is a purchase of its own, so a line builds as many as it can."""
    for house, order in now.all_orders(BuildCities):
        name, wanted = order.action.planet, order.action.count
        if bar := bar_to_city(now.realm, house, name):
            now.skip(house, order, bar)
            continue
        planet, cash = now.realm.planets[name], now.realm.houses[house].firebirds
        count = max(n for n in range(min(wanted, planet.room) + 1) if planet.price(n) <= cash)
        if count == wanted:
            now.settle(house, order)
        else:
            now.settle(
                house, order, "partly" if count else "skipped", "megacity" if count == planet.room else "unaffordable"
            )
        if count:
            now.pay(house, planet.price(count), "cities", name)
            found_cities(now, house, name, count)


def found_cities(now: Round, house: str, name: str, count: int, free: bool = False) -> None:
    planet = now.realm.planets[name]
    planet.cities += count
    if not planet.room:
        planet.type, planet.cities = MEGACITY, 0
    now.emit(CitiesBuilt(EVERYONE, house, name, count, planet.type == MEGACITY, free))
