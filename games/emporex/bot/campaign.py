"""Where the bot's fleets go: to the best prizes that they can win, and then to where they will next be of use."""

from collections import Counter
from typing import NamedTuple

from games.emporex.bot.appraisal import Appraisal, Strength
from games.emporex.economy import income_limit
from games.emporex.units import NUKE, Force, Unit

WORTH_A_NUKE = 3  # armies
FAR = 9  # jumps, to where none lead


class Load(NamedTuple):
    """One ship with what it carries, one Self Transport army, or everything at a system with no world."""

    origin: str
    force: Force
    strength: Strength


class Campaign:
    def __init__(self, appraisal: Appraisal) -> None:
        self.appraisal, self.tables, self.style = appraisal, appraisal.tables, appraisal.style
        # Spare armies that no ship has room for, with those that next turn's building may add.
        self.waiting = {world: self._output(world) for world in appraisal.worlds}
        self.idle = [load for place in list(appraisal.forces) for load in self._loads(place)]
        self.sent: dict[str, list[Load]] = {}  # by destination
        self.travellers: list[str] = []  # nobles
        self._thrift = 1 if appraisal.victory_near else self.style.thrift
        whim = self.style.whim
        self._targets = {
            world: appraisal.worth(world) * (1 - whim / 100 + appraisal.whim.below(2 * whim + 1) / 100)
            for world in self.tables.worlds
            if not appraisal.is_friendly(world) and not self._barred(world)
        }

    def orders(self) -> list[str]:
        while self._attack():
            pass
        self._reinforce()
        self._reposition()
        routes: dict[tuple[str, str], Force] = {}
        for to, loads in self.sent.items():
            for load in loads:
                routes.setdefault((load.origin, to), Force()).add(load.force)
        return [self._move(origin, to, force) for (origin, to), force in routes.items()]

    def strikes(self) -> list[str]:
        """The places where nukes that are on their way should fire on the armies, though it costs the world income."""
        armed = [to for to, loads in self.sent.items() if any(load.force.count(NUKE) for load in loads)]
        return [to for to in armed if self.appraisal.opposition.get(to, Strength()).armies >= WORTH_A_NUKE]

    def _output(self, world: str) -> int:
        """The armies that a world can make in a turn for ships to carry."""
        tables = self.tables
        riders = tables.army_kinds.intersection(tables.worlds[world].sells) - tables.self_movers - tables.fixed_kinds
        return tables.numbers.homeworld_slots if world in tables.houses else len(riders)

    def _stalls(self, unit: Unit) -> bool:
        return unit.upgraded or self.tables.units[unit.kind].machine

    def _barred(self, place: str) -> bool:
        if self.appraisal.is_spared(place):
            return True
        foreign = self.appraisal.state.owner(place) or place in self.appraisal.opposition
        return self.appraisal.pax and not self.appraisal.is_friendly(place) and bool(foreign)

    def _garrison(self, place: str) -> int:
        """How many armies should stay. A mere world is cheaper to take back than to guard."""
        danger = self.appraisal.danger.get(place, 0)
        if not danger or self.appraisal.pax:
            return 0
        vital = place in self.tables.houses or self.tables.any_ship(self.tables.worlds[place].sells)
        return max(int(self.style.guards), min(int(self.style.home_guards), danger // 5) if vital else 0)

    def _loads(self, place: str) -> list[Load]:
        appraisal, force = self.appraisal, self.appraisal.forces[place]
        armies = self.tables.armies(force)
        if place not in self.tables.worlds:
            return [Load(place, force, appraisal.strength(armies))]
        movers = [unit for unit in force.units if unit.kind in self.tables.self_movers]
        riders = [
            unit for unit in armies if not self.tables.is_fixed(unit) and unit.kind not in self.tables.self_movers
        ]
        riders.sort(key=lambda unit: (not self.tables.units[unit.kind].income, appraisal.dice(unit)), reverse=True)
        spare = max(0, min(len(riders), len(armies) - len(movers) - self._garrison(place)))
        ships = self.tables.ships(force)
        aboard = riders[: min(spare, self.tables.capacity(ships))]
        if place in appraisal.worlds:
            self.waiting[place] += spare - len(aboard)
        parties = [[ship] for ship in ships]
        for unit in aboard:
            min((party for party in parties if len(party) <= self.tables.capacity(party)), key=len).append(unit)
        nukes = force.of(NUKE)[bool(appraisal.danger.get(place)) :] if self.style.nukes else []
        for party in parties:
            if nukes and 1 < len(party) <= self.tables.capacity(party):
                party.append(nukes.pop())
        forces = [Force(units) for units in parties + [[mover] for mover in movers]]
        return [Load(place, party, appraisal.strength(self.tables.armies(party))) for party in forces]

    def _in_range(self, target: str) -> list[Load]:
        """The idle loads that could fight there, strongest first."""
        reach = self.appraisal.reach(target)
        loads = [load for load in self.idle if load.origin in reach and load.strength.dice]
        if target in self.tables.worlds_with["no machines"]:
            loads = [load for load in loads if not any(map(self._stalls, load.force.units))]
        return sorted(loads, key=lambda load: -load.strength.dice)

    def _send(self, load: Load, to: str) -> None:
        self.idle = [other for other in self.idle if other is not load]
        self.sent.setdefault(to, []).append(load)

    def _attack(self) -> bool:
        """Commit to the prize that promises most for the ships that it needs."""
        best: tuple[float, str, list[Load]] | None = None
        for target, worth in self._targets.items():
            loads = [] if target in self.sent else self._in_range(target)
            if not loads:
                continue
            defence, party, strength = self.appraisal.defence(target), [], Strength()
            # The weakest load that can do it alone is enough.
            alone = [load for load in loads if load.strength.beats(defence) >= self.style.safe_odds]
            for load in alone[-1:] or loads:
                party.append(load)
                strength = strength.plus(load.strength)
                if (odds := strength.beats(defence)) >= self.style.good_odds:
                    promise = (worth + defence.armies) * odds / len(party) ** self._thrift
                    if best is None or promise > best[0]:
                        best = promise, target, party
                    break
        if best:
            for load in best[2]:
                self._send(load, best[1])
        return best is not None

    def _reinforce(self) -> None:
        for target in list(self.sent):
            defence, strength = self.appraisal.defence(target), Strength()
            for load in self.sent[target]:
                strength = strength.plus(load.strength)
            for load in self._in_range(target):
                if strength.beats(defence) < self.style.safe_odds:
                    strength = strength.plus(load.strength)
                    self._send(load, target)

    def _reposition(self) -> None:
        """Ships with room go to where armies wait; full ones gather within a jump of the softest rich target."""
        goal = self._goal()
        for load in list(self.idle):
            to = self._depot(load) if self.tables.room(load.force) > 1 else None
            way = self._jumps_to(to or goal or load.origin)
            steps = [it for it in (load.origin, *self.appraisal.reach(load.origin)) if self._is_safe(it, load)]
            step = min(steps, key=lambda it: (way.get(it, FAR), it not in self.tables.worlds))
            if step != load.origin:
                self._send(load, step)

    def _depot(self, load: Load) -> str | None:
        """The world where a ship will soonest fill its hold."""
        jumps = self._jumps_to(load.origin)
        promise = {
            it: min(self.tables.room(load.force), n) / max(1, jumps.get(it, FAR))
            for it, n in self.waiting.items()
            if n > 0
        }
        depot = max(promise, key=promise.__getitem__, default=None)
        if depot:
            self.waiting[depot] -= self.tables.room(load.force)
        return depot

    def _goal(self) -> str | None:
        armed = [load for load in self.idle if load.strength.dice]
        origins = Counter(load.origin for load in armed or self.idle)

        def promise(target: str) -> float:
            jumps = self._jumps_to(target)
            far = sum(jumps.get(origin, FAR) * count for origin, count in origins.items()) / origins.total()
            return self._targets[target] / (1 + far) / (3 + self.appraisal.defence(target).armies)

        return max((it for it in self._targets if it not in self.sent), key=promise, default=None) if origins else None

    def _jumps_to(self, place: str) -> dict[str, int]:
        return self.appraisal.state.map.chart.jumps(place, self.appraisal.range)

    def _is_safe(self, place: str, load: Load) -> bool:
        if place == load.origin or self.appraisal.is_friendly(place):
            return True
        joined = any(it.strength.dice for it in self.sent.get(place, ()))
        return not self._barred(place) and (joined or not self.appraisal.defence(place).armies)

    def _move(self, origin: str, to: str, force: Force) -> str:
        if origin not in self.tables.worlds:
            self.travellers += force.nobles
            return f"MOVE ALL FROM {origin} TO {to}"
        cargo = [f"{count} {kind}" for kind, count in Counter(unit.kind for unit in force.units).items()]
        cargo += self._commander(origin, to, self.tables.armies(force))
        return f"MOVE {', '.join(cargo)} FROM {origin} TO {to}"

    def _commander(self, origin: str, to: str, armies: list[Unit]) -> list[str]:
        """A noble goes with a strong party when there is no more to earn where it is. One always stays at home."""
        state, seat = self.appraisal.state, self.appraisal.seat
        nobles = [noble for noble in self.appraisal.force_at(origin).nobles if noble not in self.travellers]
        limit = income_limit(origin, self.tables)
        spent = state.owner(origin) != seat or state.worlds[origin].income + len(nobles) > limit + 1
        if spent and len(nobles) > (origin == seat) and to in self.tables.worlds and len(armies) > 1:
            self.travellers.append(nobles[-1])
            return nobles[-1:]
        return []
