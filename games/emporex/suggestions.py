"""The order form's lines. Each is a good move by itself, and together they make a sound sheet."""

from collections import Counter
from collections.abc import Iterator

from engine.choices import OrderChoice
from engine.dice import Dice
from games.emporex.actions import Assign, Duty, Lot
from games.emporex.bot.appraisal import Appraisal, Strength
from games.emporex.bot.buying import shopping, start
from games.emporex.bot.court import assignments
from games.emporex.duties import duty_of
from games.emporex.events import Filed
from games.emporex.loading import best_first
from games.emporex.outlook import Stop
from games.emporex.rehearsal import Rehearsal
from games.emporex.units import NUKE, SHIP, Force, Pick, Unit

LONGEST_LINE = 58  # the form wraps a longer one, which could then not be copied whole
GOOD_ODDS = 0.75
MOST_ALIKE = 3  # units of one kind from one world; a mixed force has an answer to more


def suggestions(rehearsal: Rehearsal) -> list[OrderChoice]:
    """It spends the rehearsal's money, so ask for it last."""
    view, turn = rehearsal.view, rehearsal.turn
    appraisal = Appraisal(view, Dice(b"form").stream("whim"), rehearsal.state)
    taken = {convoy.to for convoy in turn.convoys}
    is_blank = not turn.sheets[0].orders
    starts = start(appraisal) if is_blank else []
    # So that a move works with the START line and without it, it takes none of the armies which that gives up.
    given_up = {kind for kind in view.tables.own_armies(rehearsal.seat) if starts and kind not in starts[0]}
    found = [OrderChoice(group="Start", text=line, at=rehearsal.seat) for line in starts]
    moves = []
    for origin, force in rehearsal.unmoved.items():
        usable = Force([unit for unit in force.units if unit.kind not in given_up], force.nobles)
        moves += _Port(appraisal, origin, usable, taken).moves()
    for (world, kind), count in shopping(appraisal, dict(rehearsal.free_slots), MOST_ALIKE).items():
        found.append(OrderChoice(group="Build", subject=world, text=f"BUILD {count} {kind} AT {world}", at=world))
    found += moves
    for order in _errands(rehearsal, appraisal, taken):
        found.append(OrderChoice(group="Nobles", subject=order.actor, text=order.spelt(view.tables)))
    if not appraisal.house.standing.nukes and any(force.count(NUKE) for force in appraisal.forces.values()):
        found.append(OrderChoice(group="Standing orders", subject="Nukes", text="NUKES SHIP"))
    return [choice for choice in found if len(choice.text) <= LONGEST_LINE or choice.group != "Move"]


def _errands(rehearsal: Rehearsal, appraisal: Appraisal, destinations: set[str]) -> Iterator[Assign]:
    """The bot's, but no two go after the same thing, and no one is called away from useful work to do mischief."""
    view, turn = rehearsal.view, rehearsal.turn
    bidden = {event.actor for event in turn.events if isinstance(event, Filed)}
    busy = {it.name: it.duty.action for it in view.outlook.actors if it.busy}
    in_hand = [duty_of(rehearsal.state, rehearsal.seat, it.name) for it in view.outlook.actors]
    in_space = [noble for at, force in rehearsal.unmoved.items() if at not in view.worlds for noble in force.nobles]
    for order in assignments(appraisal, destinations, {*turn.moved, *in_space}):
        actor, duty = order.actor, order.duty
        is_kept = actor in busy and (busy[actor] == "DIPLOMACY" or duty.action == "SABOTAGE")
        if actor in bidden or is_kept or duty.action == "REST":
            continue
        others = _mischief(appraisal) if actor in view.nobles and actor not in busy else []
        if fresh := next((it for it in (duty, *others) if not it.target or it not in in_hand), None):
            in_hand.append(fresh)
            yield Assign(actor, fresh)


def _mischief(appraisal: Appraisal) -> list[Duty]:
    """Against the leading rival's nobles, and then its richest worlds."""
    state, leader = appraisal.state, max(appraisal.rivals, key=appraisal.score.__getitem__, default="")
    incomes = {world: state.worlds[world].income for world in state.worlds_of(leader)}
    richest = sorted((world for world in incomes if incomes[world] > 1), key=lambda world: -incomes[world])
    has_assassin = any(it.duty.action == "ASSASSINATE" for it in appraisal.view.outlook.actors)
    plots = [Duty("ASSASSINATE", leader)] if leader and not has_assassin else []
    return plots + [Duty("SABOTAGE", "INDUSTRY", at=world) for world in richest]


class _Port:
    """The moves from one system. They use only what is there already, and no unit twice."""

    def __init__(self, appraisal: Appraisal, origin: str, force: Force, taken: set[str]) -> None:
        self.appraisal, self.tables, self.origin, self.taken = appraisal, appraisal.tables, origin, taken
        self.force, self.ships = force, sorted(self.tables.ships(force), key=lambda it: self.tables.capacity([it]))
        self.riders = appraisal.view.outlook.riders(force)
        self.movers = [unit for unit in force.units if unit.kind in self.tables.self_movers]
        self.needs_guard = origin == appraisal.view.outlook.capital and bool(appraisal.danger[origin])

    def moves(self) -> list[OrderChoice]:
        if not (self.ships or self.movers):
            return []
        stops = self.appraisal.view.outlook.stops(self.origin)
        settlers = list(self._settle(stops.open)) if self.origin in self.tables.worlds else []
        if settlers:
            return settlers
        if not self.needs_guard and (prize := self._prize(stops.open + stops.held)):
            return [self._move("ALL", prize)]
        return self._fetch(stops.own)

    def _move(self, what: object, to: str) -> OrderChoice:
        self.taken.add(to)
        text = f"MOVE {what} FROM {self.origin} TO {to}"
        return OrderChoice(group="Move", subject=self.origin, text=text, at=self.origin, to=to)

    def _wins(self, armies: list[Unit], strength: Strength, place: str) -> bool:
        defence = self.appraisal.defence(place)
        stalls = place in self.tables.worlds_with["no machines"] and defence.armies
        if stalls and any(unit.upgraded or self.tables.units[unit.kind].machine for unit in armies):
            return False
        return strength.beats(defence) >= GOOD_ODDS

    def _settle(self, stops: list[Stop]) -> Iterator[OrderChoice]:
        """To each empty world, the cheapest party of one kind that would beat what its owner may build first."""
        for stop in stops:
            if stop.name in self.taken:
                continue
            left = Counter(unit.kind for unit in self.movers + self.riders * bool(self.ships))
            spare = len(self.movers + self.riders) - self.needs_guard
            hold = self.tables.capacity(self.ships[:1]) or self.tables.numbers.ship_capacity
            parties = [
                Lot(count, Pick(kind))
                for kind, have in left.items()
                for count in range(1, min(have, spare, hold) + 1)
                if len(f"MOVE {count} {kind}s FROM {self.origin} TO {stop.name}") <= LONGEST_LINE
                and self._wins(party := [Unit(kind)] * count, self.appraisal.strength(party), stop.name)
            ]
            if parties:
                lot = min(parties, key=lambda lot: lot.count * (self.tables.units[lot.pick.kind].cost or 99))
                needs_ship = lot.pick.kind not in self.tables.self_movers
                pool = self.riders if needs_ship else self.movers
                for unit in [unit for unit in pool if unit.kind == lot.pick.kind][: lot.count]:
                    pool.remove(unit)
                del self.ships[:needs_ship]
                yield self._move(lot, stop.name)

    def _prize(self, stops: list[Stop]) -> str | None:
        armies = self.movers + best_first(self.riders, self.tables)[: self.tables.capacity(self.ships)]
        worlds = [stop.name for stop in stops if stop.name in self.tables.worlds and stop.name not in self.taken]
        strength = self.appraisal.strength(armies)
        return max((it for it in worlds if self._wins(armies, strength, it)), key=self.appraisal.worth, default=None)

    def _fetch(self, stops: list[Stop]) -> list[OrderChoice]:
        """Ships with nothing to carry go to where most armies wait for one."""
        outlook, kind = self.appraisal.view.outlook, self.ships[-1].kind if self.ships else SHIP
        capacity = self.tables.capacities[kind]
        forces = {stop.name: self.appraisal.force_at(stop.name) for stop in stops if not stop.foreign_units}
        stranded = {at: it for at, it in forces.items() if not (self.tables.ships(it) or at in self.taken)}
        waiting = {at: len(outlook.riders(it)) for at, it in stranded.items()}
        depot = max(waiting, key=waiting.__getitem__, default="")
        spare = Force(self.ships).count(kind) - -(-len(self.riders) // capacity)
        ships = min(spare, -(-waiting.get(depot, 0) // capacity))
        if ships < 1:
            return []
        return [self._move(Lot(ships, Pick(kind)) if self.origin in self.tables.worlds else "ALL", depot)]
