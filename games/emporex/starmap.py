"""The map, which never changes, and the distances across it."""

from collections.abc import Collection
from functools import cache, cached_property, lru_cache
from typing import Literal

from msgspec import Struct

from engine.hexes import Hex, distances, grid, neighbours
from engine.names import Names, names_of
from games.emporex.tables import TABLES


class _Grid:
    """A square map's hexes. A set of them is also kept as the bits of a number, so that a few shifts widen it."""

    def __init__(self, size: int) -> None:
        self.hexes = tuple(grid(size, size))
        self.column = size + 2
        self.bit = {at: 1 << at[0] * self.column + at[1] for at in self.hexes}
        self.around = {at: tuple(other for other in neighbours(at) if other in self.bit) for at in self.hexes}
        self.all = sum(self.bit.values())
        self.raised = sum(bit for (column, _), bit in self.bit.items() if column % 2)


_grid = cache(_Grid)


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
    size: int = TABLES.numbers.map_size

    @cached_property
    def chart(self) -> "Chart":
        return _shared_chart(self)


class Chart:
    """Look-ups on one map, each worked out when it is first needed."""

    def __init__(self, starmap: StarMap) -> None:
        self._grid = _grid(starmap.size)
        self.hexes = self._grid.hexes
        self.systems = {system.name: system for system in starmap.systems}
        self._obstacles = [obstacle.at for obstacle in starmap.obstacles]
        self._bits = {system.name: self._grid.bit[system.at] for system in starmap.systems}
        self._gates = [(self._bits[it.name], self._bits[it.twin]) for it in starmap.systems if it.twin]
        self._open = self._grid.all - sum({self._grid.bit[at] for at in self._obstacles})
        self._reach: dict[tuple[str, int | None], dict[str, int]] = {}
        self._jumps: dict[tuple[str, int], dict[str, int]] = {}

    @cached_property
    def name_at(self) -> dict[Hex, str]:
        return {system.at: name for name, system in self.systems.items()}

    @cached_property
    def _steps(self) -> dict[Hex, tuple[Hex, ...]]:
        steps = dict(self._grid.around)
        for obstacle in self._obstacles:
            for beside in self._grid.around[obstacle]:
                steps[beside] = tuple(at for at in steps[beside] if at != obstacle)
        for system in self.systems.values():
            if system.twin:
                steps[system.at] += (self.systems[system.twin].at,)
        return steps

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
        return self._spread(origin, self._bits[to])[0]

    def nearest(self, origin: str, places: Collection[str]) -> list[str]:
        """Those of the places that are the fewest hexes away."""
        _, reached = self._spread(origin, sum(map(self._bits.__getitem__, places))) if places else (0, 0)
        return [place for place in places if self._bits[place] & reached]

    def _spread(self, origin: str, goals: int) -> tuple[int, int]:
        """The hexes to the first of the goals, and all that is so near."""
        reached, raised, column = self._bits[origin], self._grid.raised, self._grid.column
        for hexes in range(len(self.hexes)):
            if reached & goals:
                return hexes, reached
            beside = reached | (reached & raised) >> 1 | (reached & ~raised) << 1
            wider = reached | reached << 1 | reached >> 1 | beside << column | beside >> column
            for gate, twin in self._gates:
                if reached & gate:
                    wider |= twin
            reached = wider & self._open
        raise ValueError(f"obstacles bar every way from {origin}")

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
