"""Phase 6: jumps. What moves joins a convoy, which lands in phase 8, so nothing can move twice."""

from collections import Counter

from engine.events import EVERYONE
from engine.forms import Order
from games.emporex.actions import Lot, Move
from games.emporex.events import MonsterMoved, Sailed, Snag
from games.emporex.loading import best, best_first, gather, share_ships, shortfall
from games.emporex.tables import Tables
from games.emporex.turn import Convoy, Turn
from games.emporex.units import MONSTER, SHIP, Force, Unit


def movement(turn: Turn) -> None:
    for house in turn.state.queue:
        by_origin: dict[str, list[Order[Move]]] = {}
        for order in turn.orders(house, Move):
            by_origin.setdefault(order.action.origin, []).append(order)
        for origin, orders in by_origin.items():
            _depart(turn, house, origin, orders)
        turn.state.houses[house].last_moves = tuple([(it.origin, it.to) for it in turn.convoys if it.owner == house])
    _monsters_hunt(turn)
    turn.state.tidy()


def all_that_can_go(force: Force, in_space: bool, tables: Tables) -> Force:
    """What MOVE ALL takes along a new route."""
    taken = _Port(force, in_space, tables).everything("")
    return Force() if isinstance(taken, Snag) else taken


class _Port:
    """One House's departures from one system. Ships that no line lists are only counted until the end."""

    def __init__(self, force: Force, in_space: bool, tables: Tables) -> None:
        self.left, self.tables = force.copy(), tables
        self.in_space = in_space
        self.routes: dict[str, Force] = {}
        self.loads: dict[str, tuple[Force, ...]] = {}  # each route's, line by line
        self._shortfalls: dict[str, int] = {}
        self._unlisted: dict[str, list[str]] = {}  # the kinds of the ships that each route needs beyond those it has

    def _spare_ships(self, to: str) -> list[Unit]:
        """Those that no other route needs."""
        needed = Counter(kind for other, kinds in self._unlisted.items() if other != to for kind in kinds)
        spare = []
        for ship in reversed(self.tables.ships(self.left)):
            needed[ship.kind] -= 1
            if needed[ship.kind] < 0:
                spare.append(ship)
        return spare[::-1]

    def load(self, move: Move) -> Snag | None:
        tables = self.tables
        taken = gather(self.left, move.cargo, tables) if move.cargo else self.everything(move.to)
        if isinstance(taken, Snag):
            return taken
        route = taken
        if earlier := self.routes.get(move.to):
            route = Force(earlier.units + taken.units, earlier.nobles + taken.nobles)
        free = [ship.kind for ship in tables.ships(self.left)]
        for ship in tables.ships(taken):
            free.remove(ship.kind)
        shortfalls = self._shortfalls | {move.to: shortfall(route, tables)}
        if (shares := share_ships(shortfalls, free, tables)) is None:
            return self._lack_of_ships(move.to, route)
        self.left.remove(taken.units, taken.nobles)
        self.routes[move.to], self._shortfalls, self._unlisted = route, shortfalls, shares
        self.loads[move.to] = (*self.loads.get(move.to, ()), taken)
        return None

    def _lack_of_ships(self, to: str, route: Force) -> Snag:
        ships = Force(self._spare_ships(to) + self.tables.ships(self.routes.get(to, Force())))
        for kind in self.tables.capacities:
            if route.count(kind) > ships.count(kind):
                return Snag("too few", kind, route.count(kind), ships.count(kind))
        if cargo := len(self.tables.cargo(route)):
            return Snag("no room", need=-(-cargo // self.tables.capacities[SHIP]), have=ships.size)
        return Snag("no berth", need=1, have=ships.size)

    def everything(self, to: str) -> Force | Snag:
        ships = self._spare_ships(to)
        room = self.tables.room(self.routes.get(to, Force())) + self.tables.capacity(ships)
        units = [unit for unit in self.left.units if unit.kind in self.tables.self_movers]
        riders = [unit for unit in self.tables.cargo(self.left) if not self.tables.is_fixed(unit)]
        units += best_first(riders, self.tables)[:room] + ships
        # In space there is nowhere for a noble to stay behind.
        return Force(units, list(self.left.nobles) if self.in_space else []) if units else Snag("nothing to move")

    def man_ships(self) -> None:
        for to, kinds in self._unlisted.items():
            for kind in dict.fromkeys(kinds):
                ships = best(self.left.of(kind), kinds.count(kind))
                self.left.remove(ships)
                self.routes[to].units += ships

    @property
    def strands(self) -> bool:
        return self.in_space and not self.tables.is_spaceworthy(self.left)


def _depart(turn: Turn, house: str, origin: str, orders: list[Order[Move]]) -> None:
    forces = turn.state.forces[house]
    port = _Port(forces.get(origin) or Force(), origin not in turn.tables.worlds, turn.tables)
    loaded = []
    hexes: dict[str, int] = {}
    lines: dict[str, tuple[int, ...]] = {}
    if len(orders) > 1:
        orders = sorted(orders, key=lambda order: _precedence(order.action, orders, port.in_space))
    for order in orders:
        to = order.action.to
        hexes[to] = turn.state.map.chart.distance(origin, to)
        snag = _barred(turn, house, order.action, hexes[to]) or port.load(order.action)
        if snag is None:
            loaded.append(order)
            lines[to] = (*lines.get(to, ()), order.line)
        elif snag.reason == "pax forestalled":
            turn.foil(house, order, snag)
        else:
            turn.settle(house, order, snag)
    port.man_ships()
    stranding = Snag("stranded", origin) if port.strands else None
    for order in loaded:
        turn.settle(house, order, stranding)
    if stranding or not loaded:
        return
    forces[origin] = port.left
    for to, force in port.routes.items():
        turn.convoys.append(Convoy(house, origin, to, force, port.loads[to] if lines[to][1:] else ()))
        turn.moved.update(force.nobles)
        turn.events.append(Sailed((house,), origin, to, hexes[to], tuple(force.units), tuple(force.nobles), lines[to]))


def _precedence(move: Move, orders: list[Order[Move]], in_space: bool) -> int:
    """MOVE ALL takes what the other lines leave. Nobles who only share a route board once its carriers are known."""
    if not move.cargo:
        return 2 if in_space else 1
    if Lot not in map(type, move.cargo):
        shared = sum(order.action.to == move.to for order in orders) > 1
        return (1 if in_space else 2) if shared else 0
    return 0


def _barred(turn: Turn, house: str, move: Move, hexes: int) -> Snag | None:
    state = turn.state
    if hexes > (limit := state.jump_range(house)):
        choices = sorted(state.map.chart.reach(move.origin, limit), key=lambda name: (name not in state.worlds, name))
        return Snag("out of range", move.to, hexes, limit, tuple(choices))
    if turn.pax and state.owner(move.to) not in (team := state.options.team(house)):
        foreign = any(force.size for owner, force in state.forces_at(move.to).items() if owner not in team)
        if foreign or state.owner(move.to):
            return Snag("pax", move.to)
        if any(convoy.to == move.to and convoy.owner not in team for convoy in turn.convoys):
            return Snag("pax forestalled", move.to)
    return None


def _monsters_hunt(turn: Turn) -> None:
    """Each Ancient Berserker jumps to the nearest owned world, however far. Under the Pax it sleeps."""
    state = turn.state
    for lair, force in [] if turn.pax else [(at, force.copy()) for at, force in state.forces.get(MONSTER, {}).items()]:
        prey = [name for name, world in state.worlds.items() if world.owner]
        if prey and lair not in prey:
            nearest = sorted(state.map.chart.nearest(lair, prey))
            to = turn.dice.stream("monster").choice(nearest)
            state.forces[MONSTER][lair].remove(force.units)
            state.force(MONSTER, to).add(force)
            turn.events.append(MonsterMoved(EVERYONE, lair, to))
