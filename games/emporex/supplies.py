"""What the position settles when an order leaves it out."""

from collections import Counter

from games.emporex.view import View


def forces(view: View) -> dict[str, dict[str, int | None]]:
    return {
        force.at: {**Counter(unit.kind for unit in force.units or ()), **dict.fromkeys(force.nobles or (), 1)}
        for force in view.own_forces
    }


def for_sale(view: View) -> dict[str, dict[str, int | None]]:
    return {market.world: {offer.unit.kind: None for offer in market.offers} for market in view.outlook.markets}


def nicknames(view: View) -> dict[str, str]:
    homes = dict.fromkeys(("home", "homeworld", "home world", "home planet"), view.seat or "")
    owns_home = not view.seat or view.worlds[view.seat].owner == view.seat
    return homes | {"capital": (view.seat if owns_home else view.outlook.capital) or ""}
