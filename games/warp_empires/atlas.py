"""A game's map: named territories, their borders, and the ways between them."""

from collections.abc import Collection, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import pairwise

from msgspec import Struct

from engine import hexes
from engine.hexes import Hex
from games.warp_empires.module import Terrain


class Territory(Struct, frozen=True):
    terrain: str
    revenue: int
    passable: bool
    borders: tuple[str, ...]
    cells: tuple[Hex, ...]  # the most central first


class Atlas(Struct, frozen=True, dict=True):
    name: str
    territories: dict[str, Territory]  # in alphabetical order

    def __getitem__(self, place: str) -> Territory:
        return self.territories[place]

    def __contains__(self, place: object) -> bool:
        return place in self.territories

    @cached_property
    def exits(self) -> dict[str, list[str]]:
        """The neighbours that units can enter."""
        passable = {place for place, territory in self.territories.items() if territory.passable}
        return {
            place: [other for other in territory.borders if other in passable]
            for place, territory in self.territories.items()
        }

    @cached_property
    def settlements(self) -> list[str]:
        return [place for place, territory in self.territories.items() if territory.revenue]

    @cached_property
    def _distances(self) -> dict[str, dict[str, int]]:
        return _distances_on(tuple((place, *exits) for place, exits in self.exits.items()))

    def distances(self, start: str) -> dict[str, int]:
        """Steps to each territory that units can reach, whoever stands in the way."""
        if start not in self._distances:
            self._distances[start] = hexes.distances(start, self.exits.__getitem__)
        return self._distances[start]

    def routes(self, start: str, most: int, held: Collection[str] = (), until: str = "") -> dict[str, tuple[str, ...]]:
        """A shortest path to each territory within `most` steps that goes through none of `held`, nearest first."""
        found: dict[str, tuple[str, ...]] = {start: (start,)}
        edge = [start]
        for place in edge:
            if until in found:
                break
            if len(found[place]) <= most and (place == start or place not in held):
                for other in self.exits[place]:
                    if other not in found:
                        found[other] = (*found[place], other)
                        edge.append(other)
        return found

    def route(self, stops: Sequence[str], pace: int = 0, held: Collection[str] = ()) -> tuple[str, ...]:
        """The shortest path by way of `stops`, going round `held` if `pace` allows. Empty if there is none."""
        return self._route(stops, pace, held) or self._route(stops, len(self.territories) * len(stops), ())

    def _route(self, stops: Sequence[str], most: int, held: Collection[str]) -> tuple[str, ...]:
        path: tuple[str, ...] = (stops[0],)
        for start, end in pairwise(stops):
            leg = self.routes(start, most + 1 - len(path), held, until=end).get(end)
            if leg is None:
                return ()
            path += leg[1:]
        return path


@lru_cache(maxsize=32)
def _distances_on(exits: tuple[tuple[str, ...], ...]) -> dict[str, dict[str, int]]:
    """Kept by content, since every load of a game brings a new copy of its atlas."""
    return {}


def borders(cells: Mapping[Hex, str]) -> dict[str, tuple[str, ...]]:
    """Two territories are neighbours if any of their cells touch."""
    found: dict[str, set[str]] = {place: set() for place in sorted(cells.values())}
    for at, place in cells.items():
        found[place].update(cells[other] for other in hexes.neighbours(at) if other in cells)
    return {place: tuple(sorted(others - {place})) for place, others in found.items()}


def survey(name: str, cells: Mapping[Hex, str], ground: Mapping[str, str], terrains: Mapping[str, Terrain]) -> Atlas:
    """The atlas of a drawing, given the terrain of each territory."""
    territories = {}
    for place, neighbours in borders(cells).items():
        own = sorted(at for at in cells if cells[at] == place)
        central = sorted(own, key=lambda at: sum(hexes.distance(at, other) for other in own))
        terrain = terrains[ground[place]]
        territories[place] = Territory(ground[place], terrain.revenue, terrain.passable, neighbours, tuple(central))
    return Atlas(name, territories)
