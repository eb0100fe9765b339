"""The map, which never changes, and the distances across it."""

from functools import cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from engine.hexes import Hex, distances, grid, neighbours
from engine.names import Names, names_of
from games.emporex.tables import NUMBERS

HEXES = tuple(grid(NUMBERS.map_size, NUMBERS.map_size))
_AROUND = {at: tuple(other for other in neighbours(at) if other in HEXES) for at in HEXES}


class System(Struct, frozen=True, omit_defaults=True):
    """Somewhere that a jump may end."""

    name: str
    type: Literal["world", "station", "empty system", "stargate"]
    at: Hex
    twin: str = ""  # the other stargate of the pair


class Obstacle(Struct, frozen=True):
    type: str
    at: Hex


class StarMap(Struct, frozen=True, dict=True):
    systems: tuple[System, ...]
    obstacles: tuple[Obstacle, ...] = ()

    @cached_property
    def chart(self) -> "Chart":
        return _shared_chart(self)


class Chart:
    """Look-ups on one map, each worked out when it is first needed."""

    def __init__(self, starmap: StarMap) -> None:
        self.systems = {system.name: system for system in starmap.systems}
        self.name_at = {system.at: system.name for system in starmap.systems}
        self._steps = dict(_AROUND)
        for obstacle in starmap.obstacles:
            for beside in _AROUND[obstacle.at]:
                self._steps[beside] = tuple(at for at in self._steps[beside] if at != obstacle.at)
        for system in starmap.systems:
            if system.twin:
                self._steps[system.at] += (self.systems[system.twin].at,)
        self._reach: dict[tuple[str, int | None], dict[str, int]] = {}
        self._jumps: dict[tuple[str, int], dict[str, int]] = {}

    @cached_property
    def names(self) -> Names:
        return names_of(tuple(sorted(self.systems)))

    def reach(self, origin: str, hexes: int | None = None) -> dict[str, int]:
        """The other systems within so many hexes, or all that any path leads to, nearest first."""
        if (origin, hexes) not in self._reach:
            found = distances(self.systems[origin].at, self._steps.__getitem__, hexes)
            self._reach[origin, hexes] = {self.name_at[at]: n for at, n in found.items() if n and at in self.name_at}
        return self._reach[origin, hexes]

    def distance(self, origin: str, to: str) -> int:
        return 0 if origin == to else self.reach(origin)[to]

    def jumps(self, origin: str, hexes: int) -> dict[str, int]:
        """How many jumps of that range lead to each system."""
        if (origin, hexes) not in self._jumps:
            self._jumps[origin, hexes] = distances(origin, lambda place: self.reach(place, hexes))
        return self._jumps[origin, hexes]

    def path(self, origin: str, to: str) -> tuple[Hex, ...]:
        """The hexes of one shortest way, both ends included."""
        left = distances(self.systems[to].at, self._steps.__getitem__)
        path = [self.systems[origin].at]
        while left[path[-1]]:
            path.append(min(self._steps[path[-1]], key=left.__getitem__))
        return tuple(path)


_shared_chart = lru_cache(maxsize=256)(Chart)
