"""The option deal=fair: a map that is alike from each homeworld, and allies dealt in like sets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, islice, permutations

from engine.dice import Stream
from engine.hexes import Hex, distance, grid
from games.emporex.map_drawing import cut_off, idle_gates
from games.emporex.options import EmporexOptions
from games.emporex.starmap import Chart, Obstacle, StarMap, System
from games.emporex.symmetry import Orbit, symmetry
from games.emporex.tables import Tables

MOST_DRAWS = 60
LUCK = 12  # in units of worth
FAR = 9  # jumps, to where none lead


def _spread(figures: Iterable[float]) -> float:
    ordered = sorted(figures)
    return ordered[-1] - ordered[0] if ordered else 0


def symmetrical_map(houses: Sequence[str], options: EmporexOptions, dice: Stream) -> StarMap | None:
    """None if house rules leave no room for one."""
    best: tuple[float, StarMap] | None = None
    for _ in range(MOST_DRAWS):
        starmap = _Draw(houses, options, dice).starmap()
        if starmap and not cut_off(chart := Chart(starmap), options.tables):
            faults = _unlikeness(chart, houses, options.tables) + FAR * idle_gates(chart)
            if best is None or faults < best[0]:
                best = faults, starmap
            if not faults:
                break
    return best[1] if best else None


def _unlikeness(chart: Chart, houses: Sequence[str], tables: Tables) -> float:
    """How far the Houses differ in the jumps that they need for each world, and lack two worlds to start on."""
    jumps = [chart.jumps(house, tables.numbers.jump_range) for house in houses]
    rings = [sorted(each[world] for world in tables.worlds) for each in jumps]
    yards = [sorted(each[name] for name, row in tables.worlds.items() if tables.any_ship(row.sells)) for each in jumps]
    differences = sum(_spread(alike) for lists in (rings, yards) for alike in zip(*lists, strict=True))
    return differences + FAR * sum(max(0, 2 - ring.count(1)) for ring in rings)


class _Draw:
    """Like things go to like hexes, one for each House. Terrain that cannot be shared out so is left off the map."""

    def __init__(self, houses: Sequence[str], options: EmporexOptions, dice: Stream) -> None:
        self.houses, self.options, self.tables, self.dice = houses, options, options.tables, dice
        self.size = self.tables.numbers.map_size
        self.homes, orbits = symmetry(len(houses), self.size)
        self.free = dice.shuffled(orbits)
        self.systems = [System(house, "world", at) for house, at in zip(houses, self.homes, strict=True)]
        self.totals = [float(self.tables.worlds[house].worth) for house in houses]

    def _sets(self, names: Sequence[str]) -> list[Sequence[str]]:
        each = len(self.houses)
        return [names[start : start + each] for start in range(0, len(names) - each + 1, each)]

    def starmap(self) -> StarMap | None:
        tables = self.tables
        spare = [name for name in tables.houses if name not in self.houses]
        others = sorted(self.dice.shuffled(_plain(tables)), key=self._nature, reverse=True)
        yards = sorted((name for name in others if tables.any_ship(tables.worlds[name].sells)), key=self._worth)
        groups = spare, yards, [name for name in others if name not in yards]
        sets = [names for group in groups for names in self._sets(group)]
        if len(sets) > len(self.free):
            return None
        # The sets that are least alike go where they are least in any one House's reach.
        orbits = sorted((self.free.pop() for _ in sets), key=lambda orbit: -self._bias(orbit[0])[0])
        for names, orbit in zip(sorted(sets, key=self._mismatch), orbits, strict=True):
            self._share(names, orbit)
        self._gates()
        self._stops()
        kinds = tables.terrain.obstacles
        blocked = [at for orbit in self.free[: self.options.obstacles // len(self.houses)] for at in orbit]
        for name in (name for group in groups for name in group if not any(name in names for names in sets)):
            taken = {*blocked, *(system.at for system in self.systems)}
            empty = [at for at in grid(self.size, self.size) if at not in taken]
            if not empty:
                return None
            self.systems.append(System(name, "world", min(empty, key=self._bias)))
        obstacles = tuple(Obstacle(kinds[number % len(kinds)], at) for number, at in enumerate(blocked))
        return StarMap(tuple(sorted(self.systems, key=lambda system: system.name)), obstacles, self.size)

    def _gates(self) -> None:
        """None is within a jump of a homeworld, or Houses could be at each other's throats in turn 1."""
        pairs = self.tables.terrain.gates[: self.options.stargates]
        twins = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
        hexes = self.tables.numbers.jump_range
        remote = [orbit for orbit in self.free if all(distance(orbit[0], home) > hexes for home in self.homes)]
        for names, orbit in zip(self._sets(list(twins)), remote, strict=False):
            if all(twins[name] in names for name in names):
                self.free.remove(orbit)
                self.systems += [
                    System(name, "stargate", at, twins[name]) for name, at in zip(names, orbit, strict=True)
                ]

    def _stops(self) -> None:
        terrain = self.tables.terrain
        stations, voids = terrain.stations[: self.options.stations], terrain.voids[: self.options.empty_systems]
        for names in self._sets([*stations, *voids])[: len(self.free)]:
            for name, at in zip(names, self.free.pop(), strict=True):
                self.systems.append(System(name, "station" if name in stations else "empty system", at))

    def _nature(self, world: str) -> tuple[float, int]:
        """The dice of the best army that it makes for ships to carry, and its income."""
        row, tables = self.tables.worlds[world], self.tables
        kinds = [tables.units[name] for name in tables.army_kinds.intersection(row.sells) - {row.roots}]
        dice = [
            (kind.dice + kind.psychic) / (2 if kind.escapes or kind.defects else 1)
            for kind in kinds
            if not kind.defender
        ]
        return max(dice, default=0), row.income

    def _mismatch(self, names: Sequence[str]) -> float:
        """With some luck in it, so that the same worlds are not always next to home."""
        dice, incomes = map(_spread, zip(*map(self._nature, names), strict=True))
        return 20 * dice + 5 * incomes + _spread(map(self._worth, names)) + self.dice.below(20)

    def _worth(self, world: str) -> int:
        return self.tables.worlds[world].worth

    def _bias(self, at: Hex) -> tuple[float, int]:
        """What is left over goes where it is as near to one House as to another."""
        far = [distance(at, home) for home in self.homes]
        return _spread(far), max(far)

    def _share(self, names: Sequence[str], orbit: Orbit) -> None:
        """The best of a set goes nearest to the House that has had least."""
        hexes = self.tables.numbers.jump_range
        claims = [[_claim(-(-distance(at, home) // hexes)) for at in orbit] for home in self.homes]

        def totals(order: Sequence[str]) -> list[float]:
            gains = [sum(claim * self._worth(name) for claim, name in zip(row, order, strict=True)) for row in claims]
            return [total + gain for total, gain in zip(self.totals, gains, strict=True)]

        order = min(permutations(names), key=lambda order: _spread(totals(order)))
        self.totals = totals(order)
        self.systems += [System(name, "world", at) for name, at in zip(order, orbit, strict=True)]


def _plain(tables: Tables) -> list[str]:
    return [name for name in tables.worlds if name not in tables.houses]


def _claim(jumps: int) -> float:
    """How much of a world's worth falls to a House so far from it."""
    return {0: 1, 1: 1, 2: 0.5}.get(jumps, 0)


def claims(starmap: StarMap, house: str, tables: Tables) -> dict[str, float]:
    jumps = starmap.chart.jumps(house, tables.numbers.jump_range)
    return {name: _claim(jumps.get(name, FAR)) for name in (house, *_plain(tables))}


def _profile(tables: Tables, name: str) -> tuple[float, ...]:
    """What an ally brings, each part in units of worth. No one part makes up for another on every map."""
    ally = tables.allies[name]
    armies = {kind: count for kind, count in ally.gift.items() if kind in tables.army_kinds - tables.self_movers}
    return (
        ally.worth / 3,
        60 * tables.any_ship(ally.sells),
        40 * (not tables.self_movers.isdisjoint(ally.sells)),
        5 * sum(count for kind, count in ally.gift.items() if kind in tables.capacities or kind in tables.self_movers),
        sum(count * (8 + 2 * tables.units[kind].dice) for kind, count in armies.items()),
        15 * (ally.action == "DIPLOMACY"),
        10 * (ally.action == "SABOTAGE"),
        30 * (ally.perk == "arms sales"),
    )


def _like_allies(tables: Tables, deck: Sequence[str], size: int, dice: Stream) -> Iterator[list[str]]:
    """Sets of allies, the most alike first, but with some luck so that deals differ."""
    profiles = {name: _profile(tables, name) for name in deck}
    gaps: dict[str, dict[str, float]] = {name: {name: -1} for name in deck}  # each is its own nearest
    for one, other in combinations(sorted(deck), 2):
        parts = zip(profiles[one], profiles[other], strict=True)
        gaps[one][other] = gaps[other][one] = sum(map(_spread, parts)) + dice.below(LUCK)
    left = list(deck)
    while len(left) >= size:
        sets = [sorted(left, key=gaps[name].__getitem__)[:size] for name in left]
        best = min(sets, key=lambda names: sum(gaps[one][other] for one, other in combinations(names, 2)))
        left = [name for name in left if name not in best]
        yield best


def matched_allies(
    starmap: StarMap, tables: Tables, given: Mapping[str, str | None], takers: Sequence[str], each: int, dice: Stream
) -> dict[str, str | None]:
    """Each House takes one of each set, so that all end about equal in worth, counting the worlds near each.

    An ally that is left over and sells transport is unaligned, for all to court.
    """
    deck = dice.shuffled(name for name in tables.allies if name not in given)
    sets = list(islice(_like_allies(tables, deck, len(takers), dice), each)) if takers else []
    totals = [
        sum(claim * tables.worlds[name].worth for name, claim in claims(starmap, house, tables).items())
        for house in takers
    ]
    dealt: dict[str, str | None] = {
        name: None
        for name in deck
        if not {*tables.capacities, *tables.self_movers}.isdisjoint(tables.allies[name].sells)
    }
    worth = {name: tables.allies[name].worth for name in deck}
    for names in sorted(sets, key=lambda names: -_spread(map(worth.__getitem__, names))):
        poorest_first = sorted(range(len(takers)), key=totals.__getitem__)
        for taker, name in zip(poorest_first, sorted(names, key=worth.__getitem__, reverse=True), strict=True):
            dealt[name] = takers[taker]
            totals[taker] += worth[name]
    return dealt
