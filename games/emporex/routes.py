"""ROUTE: the fewest jumps between two systems."""

from msgspec import Struct

from engine.validation import require
from games.emporex.queries import Route
from games.emporex.view import View


class Leg(Struct, frozen=True):
    origin: str
    to: str
    hexes: int
    foreign: dict[str, int]  # the units at its end now, by owner


class Journey(Struct, frozen=True):
    legs: tuple[Leg, ...]
    lines: tuple[str, ...]  # an order for each
    first_turn: int
    jump_range: int


def journey(route: Route, view: View) -> Journey:
    """Of routes that are equally short, the one that meets the fewest foreign units."""
    chart, hexes = view.map.chart, view.tables.numbers.jump_range + (view.house.fuel_cores if view.house else 0)
    jumps = chart.jumps(route.to, hexes)
    require(route.origin != route.to, f"That route starts and ends at {route.to}. Name two systems.")
    require(route.origin in jumps, f"No jumps of {hexes} hexes lead from {route.origin} to {route.to}.")
    foreign: dict[str, dict[str, int]] = {place: {} for place in jumps}
    for force in view.forces:
        if force.size and force.owner not in view.team and force.at in jumps:
            foreign[force.at][force.owner] = force.size
    onward: dict[str, tuple[int, tuple[Leg, ...]]] = {route.to: (0, ())}
    for place in list(jumps)[1:]:  # the nearest first
        onward[place] = min(
            (
                (onward[to][0] + sum(foreign[to].values()), (Leg(place, to, far, foreign[to]), *onward[to][1]))
                for to, far in chart.reach(place, hexes).items()
                if jumps[to] < jumps[place]
            ),
            key=lambda way: way[0],
        )
    legs = onward[route.origin][1]
    return Journey(legs, tuple(f"MOVE ALL FROM {leg.origin} TO {leg.to}" for leg in legs), view.turn + 1, hexes)
