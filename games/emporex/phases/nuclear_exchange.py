"""Phase 7: nukes. All are launched before any strikes, and this turn's arrivals are still aboard."""

from collections import Counter
from typing import Literal, NamedTuple

from engine.events import EVERYONE
from games.emporex.actions import Bombard, Posture
from games.emporex.events import NukeFired, Snag
from games.emporex.loading import Hull, hulls, hulls_as_ordered
from games.emporex.mustering import loss_order
from games.emporex.sides import aim, defender_of, shared
from games.emporex.state import World
from games.emporex.tables import Tables
from games.emporex.turn import Turn
from games.emporex.units import DAMPER, NUKE, Force, Unit


class _Shot(NamedTuple):
    house: str
    victim: str
    target: Literal["armies", "ship", "world"]


class _Group(NamedTuple):
    force: Force
    aboard: bool
    loads: tuple[Force, ...] = ()

    def hulls(self, tables: Tables) -> list[Hull]:
        return (
            hulls_as_ordered(self.force, self.loads, tables) if self.loads else hulls(self.force, self.aboard, tables)
        )


def nuclear_exchange(turn: Turn) -> None:
    state = turn.state
    places = {order.action.world for _, order in turn.all_orders(Bombard)}
    present = {owner: list(forces) for owner, forces in state.forces.items()}
    for convoy in turn.convoys:
        present[convoy.owner].append(convoy.to)
    contested = shared(present.values())
    ready = [house for house in state.queue if any(it.mode != "SAFE" for it in state.houses[house].standing.nukes)]
    for house in ready:
        groups = [*state.forces[house].items(), *[(it.to, it.force) for it in turn.convoys if it.owner == house]]
        places.update([place for place, force in groups if place in contested and force.count(NUKE)])
    for place in sorted(places):
        _Exchange(turn, place).run()


def postures(orders: tuple[Posture, ...], place: str, nukes: int) -> list[Posture]:
    """The order for each of so many nukes. Lines that name the place come first, and then those with a number."""
    found: list[Posture] = []
    for posture in sorted(orders, key=lambda posture: (posture.at is None, posture.n is None)):
        if posture.at in (place, None):
            found += [posture] * (posture.n or nukes)
    return (found + [Posture("SAFE")] * nukes)[:nukes]


def bombardment_snag(turn: Turn, house: str, order: Bombard, nukes: int) -> Snag | None:
    if turn.pax:
        return Snag("pax", order.world)
    if turn.state.owner(order.world) in (None, *turn.state.options.team(house)):
        return Snag("no enemy world", order.world)
    return Snag("too few", NUKE, order.n, nukes) if order.n > nukes else None


class _Exchange:
    def __init__(self, turn: Turn, place: str) -> None:
        self.turn, self.state, self.place = turn, turn.state, place
        self.dice = turn.dice.stream(f"nukes at {place}")
        self.groups: dict[str, list[_Group]] = {}
        for convoy in turn.convoys:
            if convoy.to == place:
                self.groups.setdefault(convoy.owner, []).append(_Group(convoy.force, True, convoy.loads))
        for owner, force in self.state.forces_at(place).items():
            self.groups.setdefault(owner, []).append(_Group(force, place not in self.turn.tables.worlds))

    def run(self) -> None:
        shots = [shot for house in self.state.queue for shot in self._shots(house)]
        for shot in shots:
            force = next(group.force for group in self.groups[shot.house] if group.force.count(NUKE))
            self.turn.lose(shot.house, self.place, force, "nuke fired", [min(force.of(NUKE), key=lambda it: it.worth)])
        fleets = {shot.victim: self._fleet(shot.victim) for shot in shots}
        fired: Counter[tuple[str, str]] = Counter()
        for shot in shots:
            if shot.target == "ship":
                fleet = fleets[shot.victim]
                self._strike_ship(shot, *fleet[fired[shot.house, shot.victim] % len(fleet)])
                fired[shot.house, shot.victim] += 1
            else:
                self._strike_ground(shot)

    def _ground(self, owner: str) -> Force:
        return next((group.force for group in self.groups.get(owner, ()) if not group.aboard), Force())

    def _fleet(self, owner: str) -> list[tuple[Force, Hull]]:
        fleet = [(group.force, hull) for group in self.groups.get(owner, ()) for hull in group.hulls(self.turn.tables)]
        return sorted(fleet, key=lambda found: (len(found[1].units), len(found[1].nobles)), reverse=True)

    def _shots(self, house: str) -> list[_Shot]:
        nukes = sum(group.force.count(NUKE) for group in self.groups.get(house, ()))
        shots = self._bombardment(house, nukes)
        if nukes and len(self.groups) > 1 and not self.turn.pax:
            for posture in postures(self.state.houses[house].standing.nukes, self.place, nukes - len(shots)):
                shots += self._aimed(house, posture)
        return shots

    def _aimed(self, house: str, posture: Posture) -> list[_Shot]:
        team = self.state.options.team(house)
        enemies = [owner for owner in self.groups if owner not in team and posture.against in (owner, None)]
        defender = defender_of(self.state, self.place, self.groups)
        if posture.mode == "FREE":
            armies = {enemy: len(self.turn.tables.armies(self._ground(enemy))) for enemy in enemies}
            if victim := aim(self.state, house, armies, defender, self.dice):
                return [_Shot(house, victim, "armies")]
        if posture.mode != "SAFE":
            ships = {enemy: len(self._fleet(enemy)) for enemy in enemies}
            if victim := aim(self.state, house, ships, defender, self.dice):
                return [_Shot(house, victim, "ship")]
        return []

    def _bombardment(self, house: str, nukes: int) -> list[_Shot]:
        shots: list[_Shot] = []
        for order in self.turn.orders(house, Bombard):
            if order.action.world != self.place:
                continue
            if snag := bombardment_snag(self.turn, house, order.action, nukes - len(shots)):
                self.turn.settle(house, order, snag)
            elif any(self.turn.tables.is_armed(self._ground(owner)) for owner in self.groups):
                self.turn.foil(house, order, Snag("garrisoned", self.place))
            else:
                self.turn.settle(house, order)
                shots += [_Shot(house, self.state.owner(self.place) or "", "world")] * order.action.n
        return shots

    def _roll(self, victim: str) -> tuple[list[int], int]:
        """A nuke's dice, and how many of its hits the victim's dampers take."""
        rolls = self.dice.rolls(self.turn.tables.units[NUKE].dice)
        ground = self._ground(victim)
        dampers = ground.of(DAMPER)[: rolls.count(1)]
        self.turn.lose(victim, self.place, ground, "nuked", dampers)
        return rolls, len(dampers)

    def _strike_ship(self, shot: _Shot, force: Force, hull: Hull) -> None:
        rolls, absorbed = self._roll(shot.victim)
        units, nobles = (tuple(hull.units), tuple(hull.nobles)) if rolls.count(1) > absorbed else ((), ())
        if units:
            self.turn.lose(shot.victim, self.place, force, "nuked", units, nobles)
            hull.units.clear()
            hull.nobles.clear()
        self.turn.events.append(NukeFired(EVERYONE, self.place, *shot, tuple(rolls), absorbed, units, nobles, 0))

    def _strike_ground(self, shot: _Shot) -> None:
        ground = self._ground(shot.victim)
        rolls, absorbed = self._roll(shot.victim) if shot.target == "armies" or ground.count(DAMPER) else ([], 0)
        hits = rolls.count(1) - absorbed
        killed: list[Unit] = []
        for unit in loss_order(self.state, shot.victim, self.place, ground):
            hits -= self.turn.tables.units[unit.kind].hits
            killed += [unit] * (hits >= 0)
        self.turn.lose(shot.victim, self.place, ground, "nuked", killed)
        is_shielded = shot.target == "world" and ground.count(DAMPER)
        world, fallout = self.state.worlds[self.place], 0 if is_shielded else self.dice.roll()
        self.state.worlds[self.place] = World(world.owner, world.income - fallout)
        self.turn.events.append(
            NukeFired(EVERYONE, self.place, *shot, tuple(rolls), absorbed, tuple(killed), (), fallout)
        )
