"""Ways to turn or mirror the map that keep every distance, and carry each homeworld onto each other."""

from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from engine.hexes import Hex, distance, grid

Orbit: TypeAlias = tuple[Hex, ...]  # hexes that are alike: the first as seen from the first homeworld, and so on


class Symmetry(NamedTuple):
    homes: Orbit
    orbits: tuple[Orbit, ...]  # the others that lie whole on the map


def _halves(at: Hex, size: int) -> Orbit:
    width = size - size % 2
    return at, (width + 1 - at[0], size + 1 - at[1])


def _quarters(at: Hex, size: int) -> Orbit:
    """Even columns lie lower, so only an odd number of columns has a mirror image."""
    column, row = at
    across, down = size + size % 2 - column, size + column % 2 - row
    return at, (across, down), (across, row), (column, down)


def _thirds(at: Hex, centre: Hex) -> Orbit:
    def slanted(hex: Hex) -> int:
        return hex[1] - (hex[0] - 1) // 2

    x, y = at[0] - centre[0], slanted(at) - slanted(centre)
    steps = (x, y), (-x - y, x), (y, -x - y)
    return tuple((centre[0] + x, slanted(centre) + y + (centre[0] + x - 1) // 2) for x, y in steps)


def _whole(orbits: list[Orbit], size: int) -> list[Orbit]:
    hexes = set(grid(size, size))
    return [it for it in orbits if hexes.issuperset(it) and len(set(it)) == len(it) and it[0] == min(it)]


@cache
def symmetry(houses: int, size: int) -> Symmetry:
    hexes = grid(size, size)
    if houses == 3:
        middle = size // 2, size // 2 + 1
        each = [_whole([_thirds(at, centre) for at in hexes], size) for centre in product(middle, middle)]
        orbits = max(each, key=len)
        homes = max(orbits, key=lambda orbit: distance(*orbit[:2]))
    else:
        orbits = _whole([(_halves if houses == 2 else _quarters)(at, size) for at in hexes], size)
        homes = orbits[0]
    return Symmetry(homes, tuple(orbit for orbit in orbits if orbit != homes))
