"""Phase 9: the actions of nobles who neither moved nor saw battle, of allies, and of Pyreen."""

from collections.abc import Callable
from typing import Literal

from engine.events import EVERYONE
from games.emporex.actions import Assign, Duty, DutyName, StandingOrder
from games.emporex.allegiance import turn_ally
from games.emporex.duties import agents, duty_of
from games.emporex.economy import income_limit
from games.emporex.events import Acted, Idled, IndustrySabotaged, Parried, Relocated, Snag
from games.emporex.loading import gather, hulls
from games.emporex.state import World
from games.emporex.turn import Turn
from games.emporex.units import DAMPER, Force

ONCE_A_TURN = ("ASSASSINATE", "INTRIGUE")


class Deed:
    """One actor's turn at its duty."""

    def __init__(self, turn: Turn, house: str, actor: str, duty: Duty, place: str) -> None:
        self.turn, self.state, self.house, self.actor, self.duty = turn, turn.state, house, actor, duty
        self.place = place  # where the actor is
        self.rolls: list[int] = []

    def roll(self, second_chance: bool = False) -> bool:
        """Try for a 1, and report a failure."""
        dice = self.turn.dice.stream(f"action {self.house} {self.actor}")
        self.rolls.append(dice.roll())
        if second_chance and self.rolls != [1]:
            self.rolls.append(dice.roll())
        self.rolls += self.turn.reroll(self.house, self.actor, self.rolls[-1:], dice)
        if self.rolls[-1] != 1:
            self.report("failure")
        return self.rolls[-1] == 1

    def report(
        self, result: Literal["success", "failure", "no target", "parried"], name: str = "", amount: int = 0
    ) -> None:
        self.turn.events.append(Acted((self.house,), self.actor, self.duty, result, tuple(self.rolls), name, amount))

    def finish(self, name: str = "", amount: int = 0) -> None:
        """A duty with a target ends when it succeeds."""
        self.drop()
        self.report("success", name, amount)

    def drop(self) -> None:
        self.state.houses[self.house].standing.duties.pop(self.actor, None)

    def needless(self, snag: Snag) -> Snag:
        self.drop()
        return snag

    def spares(self, holder: str | None) -> bool:
        """Whether that is a team-mate."""
        return holder != self.house and holder in self.state.options.team(self.house)

    def enemy_forces(self) -> list[tuple[str, Force]]:
        forces = self.state.forces[self.duty.target]
        return [(place, forces[place]) for place in sorted(forces) if self.duty.at in ("", place)]


def noble_actions(turn: Turn) -> None:
    # An ally that changes sides in this phase does not act again for its new patron.
    agents_at_start = {house: agents(turn.state, house) for house in turn.state.queue}
    for house, house_agents in agents_at_start.items():
        places = {noble: place for place, force in turn.state.forces[house].items() for noble in force.nobles}
        actors = turn.state.nobles(house) + [it for it in agents(turn.state, house) if it in house_agents]
        written = [
            order.action.actor for order in turn.orders(house, StandingOrder) if isinstance(order.action, Assign)
        ]
        tried: list[str] = []
        for actor in dict.fromkeys([actor for actor in written if actor in actors] + actors):
            duty = duty_of(turn.state, house, actor)
            if duty.action == "RECRUIT":
                continue
            ordered = actor in turn.state.houses[house].standing.duties
            if actor in house_agents:
                place: str | None = duty.at or turn.state.capital(house) or house
            else:
                place = places.get(actor)
            snag = _hindrance(turn, actor, duty, place, actor in house_agents, tried)
            snag = snag or ACTIONS[duty.action](Deed(turn, house, actor, duty, place or ""))
            if snag:
                turn.events.append(Idled((house,), actor, duty, snag, ordered))
            else:
                tried.append(duty.action)
    turn.state.tidy()


def _hindrance(turn: Turn, actor: str, duty: Duty, place: str | None, agent: bool, tried: list[str]) -> Snag | None:
    if place is None:
        return Snag("in flight")
    if actor in turn.moved:
        return Snag("moved")
    if not agent and place in turn.battlefields:
        return Snag("fought", place)
    if duty.action in ONCE_A_TURN and duty.action in tried:
        return Snag("once a turn")
    return None


def diplomacy(deed: Deed) -> Snag | None:
    world = deed.duty.target
    if deed.spares(deed.state.owner(world)):
        return deed.needless(Snag("team-mate", world))
    guarded = deed.state.foreign_armies(deed.house, world)
    if guarded and world in deed.state.forces[deed.house]:
        return Snag("garrisoned", world)
    if deed.state.owner(world) == deed.house:
        return deed.needless(Snag("already yours", world))
    # From afar the die is rolled first, or every try would tell armies from ships for free.
    if not deed.roll():
        return None
    if guarded:
        deed.report("no target")
    else:
        deed.finish(world)
        deed.turn.give_world(world, deed.house, "diplomacy")
    return None


def assassination(deed: Deed) -> Snag | None:
    victim = deed.duty.target
    if victim not in deed.state.queue:
        return deed.needless(Snag("house is out", victim))
    if not deed.roll(second_chance=deed.state.has(deed.house, "poison")):
        return None
    marks = [(at, force, it) for at, force in deed.enemy_forces() for it in force.nobles if deed.duty.noble in ("", it)]
    if not marks:
        deed.report("no target")
        return None
    place, force, noble = deed.turn.dice.stream(f"victim {deed.house} {deed.actor}").choice(marks)
    if deed.state.houses[victim].blademasters:
        deed.state.houses[victim].blademasters -= 1
        deed.report("parried")
        deed.turn.events.append(Parried((victim,), noble))
    else:
        deed.finish(noble)
        deed.turn.lose(victim, place, force, "assassinated", (), [noble])
    return None


def intrigue(deed: Deed) -> Snag | None:
    ally = deed.duty.target
    if deed.spares(deed.state.allies[ally]):
        return deed.needless(Snag("team-mate", ally))
    if deed.state.allies[ally] == deed.house:
        return deed.needless(Snag("already yours", ally))
    if deed.roll():
        deed.finish()
        turn_ally(deed.turn, ally, deed.house)
    return None


def sabotage(deed: Deed) -> Snag | None:
    victim, pick = deed.duty.target, deed.duty.unit
    if victim == "INDUSTRY":
        return _industrial_sabotage(deed)
    if victim not in deed.state.queue:
        return deed.needless(Snag("house is out", victim))
    if not deed.roll():
        return None
    marks = [
        (place, force, unit)
        for place, force in deed.enemy_forces()
        for unit in force.units
        if unit.kind != DAMPER and (pick is None or pick.fits(unit))
    ]
    if not marks:
        deed.report("no target")
        return None
    dice = deed.turn.dice.stream(f"victim {deed.house} {deed.actor}")
    place, force, unit = dice.choice(marks)
    fleet = hulls(force, place not in deed.state.worlds, deed.state.tables)
    wrecks = [hull for hull in fleet if unit.kind in deed.state.tables.capacities and hull.units[0] == unit]
    units, nobles = dice.choice(wrecks) if wrecks else ([unit], [])
    deed.finish(unit.kind)
    deed.turn.lose(victim, place, force, "sabotage", units, nobles)
    deed.turn.jettison(victim, place)
    return None


def _industrial_sabotage(deed: Deed) -> Snag | None:
    if deed.spares(deed.state.owner(deed.duty.at)):
        return deed.needless(Snag("team-mate", deed.duty.at))
    if deed.roll():
        name, world = deed.duty.at, deed.state.worlds[deed.duty.at]
        damage = deed.turn.dice.stream(f"victim {deed.house} {deed.actor}").roll()
        left = min(world.income, max(0, world.income - damage))
        deed.state.worlds[name] = World(world.owner, left)
        deed.finish(name, left)
        deed.turn.events.append(IndustrySabotaged(EVERYONE, name, damage, left))
    return None


def _abroad(deed: Deed) -> Snag | None:
    return None if deed.state.owner(deed.place) == deed.house else Snag("not your world", deed.place)


def income(deed: Deed) -> Snag | None:
    if snag := _abroad(deed):
        return snag
    before, limit = deed.state.worlds[deed.place].income, income_limit(deed.place, deed.state.tables)
    if before >= limit:
        return Snag("income capped", deed.place, have=before)
    after = min(limit, before + 1 + deed.state.has(deed.house, "double income"))
    deed.state.worlds[deed.place] = World(deed.house, after)
    deed.report("success", deed.place, after)
    return None


def strategic_planning(deed: Deed) -> Snag | None:
    deed.state.houses[deed.house].plans += (-1 if deed.duty.target == "EARLIER" else 1,)
    deed.report("success")
    return None


def govern(deed: Deed) -> Snag | None:
    if snag := _abroad(deed):
        return snag
    if not deed.state.options.govern_roll or deed.roll():
        governed = deed.state.houses[deed.house].governed
        governed[deed.place] = governed.get(deed.place, 0) + 1
        deed.report("success", deed.place)
    return None


def focus(deed: Deed) -> Snag | None:
    state, to = deed.state, deed.duty.target
    if not state.houses[deed.house].gateways:
        return deed.needless(Snag("no gateways"))
    if state.turn <= state.awakening_until:
        return Snag("awakening")
    if snag := _abroad(deed):
        return snag
    if state.owner(to) != deed.house:
        return Snag("not your world", to)
    if state.foreign_armies(deed.house, to):
        return Snag("garrisoned", to)
    party = gather(state.force(deed.house, deed.place), deed.duty.cargo, state.tables)
    if isinstance(party, Snag):
        return party
    state.force(deed.house, deed.place).remove(party.units, party.nobles)
    state.force(deed.house, to).add(party)
    deed.turn.moved.update(party.nobles)
    deed.finish(to)
    deed.turn.events.append(
        Relocated((deed.house,), deed.place, to, "gateway", tuple(party.units), tuple(party.nobles))
    )
    return None


ACTIONS: dict[DutyName, Callable[[Deed], Snag | None]] = {
    "DIPLOMACY": diplomacy,
    "ASSASSINATE": assassination,
    "INTRIGUE": intrigue,
    "SABOTAGE": sabotage,
    "INCOME": income,
    "PLAN": strategic_planning,
    "GOVERN": govern,
    "FOCUS": focus,
    "REST": lambda deed: Snag("resting"),
}
