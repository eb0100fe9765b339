"""Good moves at a glance, for the order form and the strong bot: first the main army's, then errands for the rest."""

from collections.abc import Iterator
from typing import NamedTuple

from games.warp_empires.bot.outlook import Outlook, chance
from games.warp_empires.chits import without
from games.warp_empires.means import Means
from games.warp_empires.module import STEPS
from games.warp_empires.spelling import unit_list, whole_stack

KINGS_LIFE = 150  # every value here is in gold
LEAST_GAIN = 2  # a move that promises less is not made
LEAST_ESCORT, MOST_SCOUTS = 3, 3
FURTHEST_ERRAND = 6
DELAY = 0.45  # what is left of a prize's worth for each further turn that it takes to get there


class Style(NamedTuple):
    grab: float = 3  # the worth of a point of revenue
    gather: float = 0.5  # of a point of Force that joins the main army
    hunt: float = 15  # of a step towards a King whom that army could beat
    daring: float = 0.95  # the chance of winning that it wants before it attacks with its King
    raid: float = 0.8  # and with anyone else


class Step(NamedTuple):
    value: float
    path: tuple[str, ...]  # only its start, for an army that stays
    units: list[str]
    whole: bool = True  # it takes all that can go, but for those that other steps name
    goal: str = ""  # the settlement that it is making for


class Planner:
    def __init__(self, outlook: Outlook, means: Means, style: Style) -> None:
        self.outlook, self.means, self.style = outlook, means, style
        self.view, self.module, self.atlas = outlook.view, outlook.module, outlook.atlas
        view, module = self.view, self.module
        stacks = {place: units for place, units in means.stacks.items() if units}
        self.host = max(stacks, key=lambda at: (module.king in stacks[at], module.force(stacks[at])), default="")
        self.prizes = {
            at: self.prize(at)
            for at in self.atlas.settlements
            if at not in stacks and view.markers.get(at) != view.seat and at not in view.spared
        }
        self.routes = {start: self.atlas.routes(start, FURTHEST_ERRAND, view.theirs) for start in means.ready}
        if view.spared:
            for start, routes in self.routes.items():
                self.routes[start] = {end: path for end, path in routes.items() if end not in view.spared}

    def prize(self, place: str) -> float:
        """A rival's settlement is worth more, since it is that rival's loss too."""
        owner = self.view.markers.get(place)
        share = 0 if owner == self.view.seat else 1 + bool(owner) / max(len(self.view.rivals), 1)
        return self.style.grab * self.atlas[place].revenue * share

    def host_steps(self) -> list[Step]:
        """What the main army could do, the best first."""
        host, module = self.host, self.module
        if not host:
            return [Step(0, ("",), [])]
        steps = [Step(self._standing_at(host, self.means.stacks[host]) + LEAST_GAIN, (host,), [])]
        royal = module.king in self.means.stacks[host]
        for end, path in self.routes.get(host, {}).items() if self.means.moves else ():
            able = module.mobile(self.means.ready[host], len(path) - 1)
            if end == host or not able or (royal and module.king not in able):
                continue
            left_behind = module.force(self.means.ready[host]) - module.force(able)
            if end not in self.outlook.defences:
                value = self._standing_at(end, able + self.means.stacks.get(end, []))
                steps.append(Step(value - self.style.gather * left_behind, path, able))
            elif (worth := self._assault(end, able)) is not None:
                steps.append(Step(worth - self.style.gather * left_behind, path, able))
        return sorted(steps, key=lambda step: -step.value)

    def _standing_at(self, place: str, units: list[str]) -> float:
        outlook, style, steps = self.outlook, self.style, self.atlas.distances(place)
        force, attack = outlook.strength(units, attacking=False), outlook.strength(units, attacking=True)
        value = self.prizes.get(place, 0) - KINGS_LIFE * outlook.danger(place, force)
        if place != self.host:
            value += style.gather * self.module.force(self.module.mobile(self.means.stacks.get(place, [])))
        recruits = min(self.means.gold, self.module.force(self.means.offer))
        value += style.gather * recruits * 0.6 ** min((steps.get(at, 9) for at in self.view.musters), default=9)
        value += (
            max((worth * 0.6 ** steps.get(at, 9) for at, worth in self.prizes.items() if at != place), default=0) / 2
        )
        prey = [max(steps.get(at, 99), 2) for at in outlook.lairs if chance(attack, outlook.defences[at]) > 0.8]
        return value + (style.hunt * max(12 - min(prey), 0) if prey else 0)

    def _assault(self, place: str, units: list[str]) -> float | None:
        outlook, defence = self.outlook, self.outlook.defences[place]
        is_lair = place in outlook.lairs
        helpers = [unit for step in self._helpers(place) for unit in step.units] if is_lair else []
        odds = chance(outlook.strength(units + helpers, attacking=True), defence)
        if odds < self.style.daring:
            return None
        spoils = 2 * KINGS_LIFE if is_lair else self.prize(place) + defence / 4
        return self._standing_at(place, units) + odds * spoils - (1 - odds) * KINGS_LIFE

    def _helpers(self, place: str) -> list[Step]:
        """The other stacks that could join the main army's attack."""
        paths = [routes[place] for start, routes in self.routes.items() if start != self.host and place in routes]
        parties = [(path, self.module.mobile(self.means.ready[path[0]], len(path) - 1)) for path in paths]
        steps = [Step(KINGS_LIFE + self.module.force(units), path, units) for path, units in parties if units]
        return sorted(steps, key=lambda step: -step.value)[: self.means.moves - 1]

    def plan(self, lead: Step) -> list[Step]:
        """The moves that go with this step of the main army's, in the order in which to write them."""
        module, camp = self.module, lead.path[-1]
        taken, claimed = [lead] if lead.units else [], {camp}
        free = dict(self.means.ready)
        if self.host in free:
            free[self.host] = self._spare(lead)
        wanted = self._helpers(camp) if camp in self.outlook.lairs else []
        for start, units in free.items():
            if units and (start != camp or start == self.host):
                wanted += [*self._errands(start, units), *self._raids(start, units), *self._rally(start, units, camp)]
        for step in sorted(wanted, key=lambda step: -step.value):
            start = step.path[0]
            if len(taken) >= self.means.moves or step.value < LEAST_GAIN:
                break
            able = module.mobile(free[start], len(step.path) - 1)
            units = able if step.whole else step.units
            if without(units, able):
                units = able[-1:] if len(units) == 1 else []  # any scout will do
            if units and step.goal not in claimed:
                taken.append(step._replace(units=units))
                free[start] = without(free[start], units)
                claimed.update(filter(None, [step.goal]))
        return taken

    def _spare(self, lead: Step) -> list[str]:
        """The main army's units that it can do without: those too slow for it, and scouts if no battle is near."""
        module, outlook, camp = self.module, self.outlook, lead.path[-1]
        ready = self.means.ready[self.host]
        company = lead.units or ready
        scouts = sorted(without(company, [module.king]), key=lambda unit: (-module.steps[unit], module.forces[unit]))
        del scouts[min(max(len(company) - LEAST_ESCORT, 0), MOST_SCOUTS) :]
        force = outlook.strength(company, attacking=False)
        while scouts and (camp in outlook.lairs or outlook.danger(camp, force - module.force(scouts)) > 0.25):
            scouts.pop()
        return sorted(without(ready, company) + scouts, key=module.worth, reverse=True)

    def _errands(self, start: str, units: list[str]) -> Iterator[Step]:
        """One fast unit is enough to take an empty settlement."""
        module, routes = self.module, self.routes[start]
        pace = module.fastest(units)
        scout = module.mobile(units, pace)[-1]
        cost = self.style.gather * module.forces[scout] * (0.6 if start == self.host else 0)
        for goal, worth in self.prizes.items():
            if goal in routes and goal not in self.outlook.defences:
                path = routes[goal][: pace + 1]
                value = worth * DELAY ** ((len(routes[goal]) - 2) // pace)
                if self.outlook.threat(path[-1]) > module.forces[scout]:
                    # Where armies met last turn they are likely to meet again, and a lone unit would die.
                    value = 0 if path[-1] in self.view.battles else value * 0.7 - 1
                if path[-1] in routes:
                    yield Step(value - cost, path, [scout], whole=False, goal=goal)

    def _raids(self, start: str, units: list[str]) -> Iterator[Step]:
        module = self.module
        for place, defence in self.outlook.defences.items():
            path = self.routes[start].get(place, ())
            able = module.mobile(units, len(path) - 1) if path else []
            # A lone winner pays for the battle with its life, and takes nothing.
            if len(able) > 1 and (odds := chance(self.outlook.strength(able, True), defence)) > self.style.raid:
                spoils = KINGS_LIFE if place in self.outlook.lairs else self.prize(place) + defence / 4
                yield Step(odds * spoils * 0.7, path, able, whole=start != self.host, goal=place)

    def _rally(self, start: str, units: list[str], camp: str) -> Iterator[Step]:
        """Towards the main army."""
        module, away = self.module, self.atlas.distances(camp)
        if start == self.host or start not in away:
            return
        options = []
        for end, path in self.routes[start].items():
            if len(path) - 1 > STEPS["fast"]:
                break
            able, nearer = module.mobile(units, len(path) - 1), away[start] - away[end]
            force = module.force(able)
            is_safe = end == camp or (end not in self.outlook.defences and self.outlook.threat(end) < 1.2 * force + 8)
            if able and nearer > 0 and is_safe:
                value = self.style.gather * force * (1 if end == camp else min(nearer, 2) / 3)
                goal = end if end in self.prizes and end != camp else ""
                options.append(Step(value + self.prizes.get(goal, 0), path, able, goal=goal))
        if options:
            yield max(options, key=lambda step: step.value)

    def spell(self, step: Step) -> str:
        start, end = step.path[0], step.path[-1]
        who = whole_stack(self.view, start, len(step.path) - 1) if step.whole else unit_list(self.module, step.units)
        return f"MOVE {who} FROM {start} TO {end}"

    def muster(self, camp: str) -> str:
        """Where recruits are of most use: with the main army, or else in the nearest city that is safe."""
        away = self.atlas.distances(camp) if camp else {}

        def drawback(city: str) -> float:
            exposed = city != camp and self.outlook.threat(city) > self.module.force(self.means.stacks.get(city, []))
            return away.get(city, 0) + 3 * exposed

        return min(self.view.musters, key=drawback, default="")

    def recruits(self) -> list[str]:
        """The whole offer if it can; otherwise the strongest that can keep up with an army."""
        module, view, gold = self.module, self.view, self.means.gold
        room = module.rules.upkeep * view.realms[view.seat or ""].revenue - sum(map(len, self.means.stacks.values()))
        rich = gold >= module.force(self.means.offer)
        bought: list[str] = []
        for unit in sorted(self.means.offer, key=lambda unit: module.steps[unit] < STEPS["medium"]):
            if module.forces[unit] <= gold and len(bought) < room and (rich or module.steps[unit]):
                bought.append(unit)
                gold -= module.forces[unit]
        return bought
