"""The bot's moves: it lists what each stack could do, takes the best, and repeats while its Move cards last."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.dice import Stream
from games.warp_empires.chits import without
from games.warp_empires.spelling import unit_list
from games.warp_empires.view import View

# Each pair runs from the first turn to the last: a bot that stayed careful would never finish a game.
KING_ODDS = (1.7, 0.75)  # the lead that it wants before it attacks with its King
SAFE_ODDS = (1.3, 0.6)  # and over any stack that could attack him
RAID_ODDS = 1.15
HUNT_FROM = 0.15  # the share of the game that is spent on expansion alone
LEAST_ESCORT = 3  # units that never leave the King


class Option(NamedTuple):
    value: float
    start: str
    units: list[str]
    path: tuple[str, ...]


class Campaign:
    def __init__(self, view: View, dice: Stream) -> None:
        self.view, self.module, self.atlas = view, view.module, view.atlas
        self.dice = dice
        self.ready = {place: self.module.mobile(units) for place, units in view.mine.items()}
        self.forces = {place: self.module.force(units) for place, units in view.mine.items()}  # after the moves so far
        # Where the main army is, or will be once it has moved.
        self.host = view.king_at or max(self.forces, key=self.forces.__getitem__, default=None)
        self.visited: list[str] = []
        self.claimed: list[str] = []  # settlements that a stack is already making for
        self.progress = min(view.turn / min(view.turn_limit, 40), 1)
        self.king_odds, self.safe_odds = (a + (b - a) * self.progress for a, b in (KING_ODDS, SAFE_ODDS))
        self.lairs = self._lairs()
        self.defences = {place: self._defence(place) for place in view.theirs}
        cards = [self.module.cards[name] for name in view.cards("battle_force", "battle_unit")]
        self.card_force = sum(card.amount for card in cards if card.side != "defender" and not card.spell)

    def plan(self) -> list[str]:
        lines = []
        for _ in range(self.view.moves):
            options = [option for place, units in self.ready.items() if units for option in self._options(place)]
            if not options:
                break
            best = max(option.value for option in options)
            lines.append(self._take(self.dice.choice([option for option in options if option.value == best])))
        return lines

    def exposed(self, place: str) -> bool:
        return self._threat(place) > self.forces.get(place, 0)

    def _lairs(self) -> list[str]:
        """Each rival's largest stack, which is where its King most likely is."""
        view = self.view
        stacks = ([at for at, stack in view.theirs.items() if stack.owner == rival] for rival in view.rivals)
        return [max(places, key=lambda at: view.stacks[at].size) for places in stacks if places]

    def _defence(self, place: str) -> int:
        king = self.module.kinds.get(self.module.king)
        guess = self.view.guess(place)
        if king and place in self.lairs and self.view.stacks[place].top != self.module.king:
            return guess + king.force - round(self.module.mean_force)
        return guess

    def _threat(self, place: str) -> float:
        """The strongest enemy that could come here. From three steps away, only its fast units could."""
        steps = self.atlas.distances(place)
        near = [at for at in self.view.threats(place) if at not in self.visited]
        return max((self.defences[at] * (0.6 if steps[at] == 3 else 1) for at in near), default=0)

    def _take(self, option: Option) -> str:
        _, start, units, path = option
        end, force = path[-1], self.module.force(units)
        whole = len(units) == len(self.module.mobile(self.view.mine[start]))
        self.ready[start] = without(self.ready[start], units)
        self.forces[start] -= force
        self.forces[end] = self.forces.get(end, 0) + force
        self.visited += path[1:]
        if start == self.host and (self.module.king in units or (whole and not self.module.king)):
            self.host = end
            self.ready[end] = []  # the move was judged safe with these units there, so they must stay
        if goal := self._nearest_prize(end):
            self.claimed.append(goal)
        who = "ALL" if whole else unit_list(self.module, units)
        via = f" VIA {', '.join(path[1:-1])}" if len(path) > 2 else ""
        return f"MOVE {who} FROM {start}{via} TO {end}"

    def _options(self, start: str) -> Iterator[Option]:
        ready = self.ready[start]
        for end, path in self.atlas.routes(start, 3, self.view.theirs).items():
            able = [unit for unit in ready if self.module.kinds[unit].steps >= len(path) - 1]
            if end == start or not able or end in self.view.spared:
                continue
            royal = self.module.king in ready
            if royal and self.module.king not in able:
                continue
            if end in self.defences:
                choices = self._attacks(start, end, able, royal)
            elif start == self.host:
                choices = self._host_moves(start, end, able)
            else:
                choices = self._detachment_moves(start, end, able)
            for value, units in choices:
                if value > 0:
                    yield Option(value, start, units, path)

    def _attacks(self, start: str, end: str, able: list[str], royal: bool) -> Iterator[tuple[float, list[str]]]:
        force = self.module.force(able) + self.card_force
        prize = 100 if end in self.lairs else 4 + 2 * self.atlas[end].revenue
        if end in self.visited:
            if end == self.host:
                yield 90, able
        elif not royal:
            if force > RAID_ODDS * self.defences[end] + 2:
                yield prize, able
        elif force > self.king_odds * self.defences[end] and (
            end in self.lairs or self._safe(end, force - self.defences[end] // 3)
        ):
            yield prize, able

    def _safe(self, place: str, force: int) -> bool:
        return self._threat(place) * self.safe_odds < force + self.card_force

    def _host_moves(self, start: str, end: str, able: list[str]) -> Iterator[tuple[float, list[str]]]:
        moving = self.module.force(able)
        force, left_behind = moving + self.forces.get(end, 0), self.module.force(self.ready[start]) - moving
        threatened = not self._safe(start, self.forces[start])
        if threatened and self._threat(end) / force < self._threat(start) / self.forces[start]:
            yield 40 + 20 * self._safe(end, force) + force / 4 + self._prize(end) / 2, able
        elif self._safe(end, force) and left_behind <= force / 8:
            value = max(self._hunt(start, end, force), self._gain(start, end) + 0.5) + self.forces.get(end, 0) / 4
            yield (value if value > 1 else 0) - left_behind / 3, able
        spare = [unit for unit in able if unit != self.module.king][-1:]
        if spare and len(self.ready[start]) > LEAST_ESCORT + 1 and self._safe(start, self.forces[start] - 12):
            yield self._gain(start, end), spare

    def _detachment_moves(self, start: str, end: str, able: list[str]) -> Iterator[tuple[float, list[str]]]:
        if not self.exposed(end) or self.atlas[end].revenue:
            yield self._gain(start, end), able[-1:]
        if self.host:
            steps = self.atlas.distances(self.host)
            nearer, force = steps.get(start, 0) - steps.get(end, 0), self.module.force(able)
            if nearer > 0 and (end == self.host or self._threat(end) < force * 1.2):
                yield force * (0.3 + self.progress / 2) * (1 if end == self.host else nearer / 3), able

    def _hunt(self, start: str, end: str, force: int) -> float:
        """What it is worth to close in on the nearest King that this army could beat."""
        lairs = [at for at in self.lairs if at not in self.view.spared]
        prey = [at for at in lairs if force + self.card_force > self.king_odds * self.defences[at]]
        if self.progress < HUNT_FROM or not prey:
            return 0
        here, there = self.atlas.distances(start), self.atlas.distances(end)
        quarry = min(prey, key=lambda at: here.get(at, 99))
        nearer = here.get(quarry, 0) - there.get(quarry, 0)
        return nearer * (5 + 20 * self.progress) + self._prize(end) if nearer > 0 else 0

    def _prize(self, place: str) -> int:
        free = self.view.markers.get(place) != self.view.seat and place not in self.defences
        return self.atlas[place].revenue if free and place not in self.visited and place not in self.view.spared else 0

    def _nearest_prize(self, place: str) -> str | None:
        steps = self.atlas.distances(place)
        prizes = [at for at in self.atlas.settlements if at in steps and at not in self.claimed and self._prize(at)]
        return None if self.atlas[place].revenue else min(prizes, key=steps.__getitem__, default=None)

    def _gain(self, start: str, end: str) -> float:
        """What it is worth to take the settlement at `end`, or to get nearer to one."""
        if prize := self._prize(end):
            return 3 + 2 * prize
        here, there = self.atlas.distances(start), self.atlas.distances(end)
        return max(
            (
                (2 + self._prize(at)) / (1 + there[at])
                for at in self.atlas.settlements
                if at in there and there[at] < here[at] and at not in self.claimed and self._prize(at)
            ),
            default=0,
        )
