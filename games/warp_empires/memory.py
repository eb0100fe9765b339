"""What players remember of covered units. It is worked out from the events that they saw, never from the stacks."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from engine.events import Event, seen_by
from games.warp_empires.events import Battle, CardPlayed, DeckSeen, HandSeen, Marched, StackSeen
from games.warp_empires.module import REBELS, Module
from games.warp_empires.state import Seen, State
from games.warp_empires.turn import Turn


class Glimpse(NamedTuple):
    """What anyone can see of a stack."""

    owner: str
    size: int
    top: str


@dataclass
class _Group:
    """At least `sure` of its units are in `pool`. A pool can be larger, since nobody sees which units march off."""

    size: int = 0
    pool: Counter[str] = field(default_factory=Counter)
    sure: int = 0

    @classmethod
    def of(cls, units: Counter[str]) -> "_Group":
        return cls(units.total(), units, units.total())

    def join(self, other: "_Group") -> None:
        self.size += other.size
        self.pool.update(other.pool)
        self.sure += other.sure

    def lose(self, unit: str) -> None:
        self.size -= 1
        if self.pool[unit]:
            self.pool[unit] -= 1
            self.sure = max(self.sure - 1, 0)

    def send(self, size: int, steps: int, module: Module) -> "_Group":
        able = Counter({unit: n for unit, n in self.pool.items() if module.steps[unit] >= steps})
        gone = _Group(size, able, max(size - (self.size - self.sure), 0))
        self.size -= size
        if gone.sure == able.total():
            self.pool -= able
        self.sure = max(self.sure - min(size, able.total()), 0)
        return gone


def glimpse(state: State) -> dict[str, Glimpse]:
    stacks = ((place, stack) for place, stack in state.stacks.items() if stack.owner != REBELS)
    return {place: Glimpse(stack.owner, len(stack.units), state.top(place)) for place, stack in stacks}


def remember(turn: Turn, before: Mapping[str, Glimpse]) -> None:
    state, known = turn.state, turn.state.seen
    state.seen = _followed(turn, before, known, seen_by(turn.events, None))
    for seat, player in state.players.items():
        looks = [it for it in turn.events if isinstance(it, StackSeen | HandSeen | DeckSeen) and seat in it.to]
        player.hands_seen = {look.owner: look.cards for look in looks if isinstance(look, HandSeen)}
        player.deck_seen = next((look.cards for look in looks if isinstance(look, DeckSeen)), ())
        if player.seen or looks:
            own = _followed(turn, before, known | player.seen, seen_by(turn.events, seat))
            player.seen = {place: seen for place, seen in own.items() if seen != state.seen.get(place)}


def _followed(
    turn: Turn, before: Mapping[str, Glimpse], known: Mapping[str, Seen], events: list[Event]
) -> dict[str, Seen]:
    groups: dict[tuple[str, str], _Group] = {}
    for place, (owner, size, top) in before.items():
        seen = known.get(place, Seen({}, 0))
        groups[place, owner] = group = _Group(size, Counter(seen.units), min(seen.count, size))
        if not group.pool[top]:
            group.join(_Group(0, Counter([top]), 1))
    _follow(groups, events, turn.module)
    culled = [seat for seat in turn.acting if _may_have_disbanded(turn, seat)]
    groups = {(place, owner): group for (place, owner), group in groups.items() if owner not in culled}
    _follow(groups, (event for event in events if isinstance(event, StackSeen) and event.current), turn.module)
    return {
        place: Seen({unit: min(n, group.sure) for unit, n in sorted(group.pool.items()) if n}, group.sure)
        for place, stack in turn.state.stacks.items()
        if stack.owner != REBELS and (group := groups.get((place, stack.owner), _Group())).sure
    }


def _follow(groups: dict[tuple[str, str], _Group], events: Iterable[Event], module: Module) -> None:
    for event in events:
        if isinstance(event, Marched):
            gone = groups[event.path[0], event.seat].send(event.size, len(event.path) - 1, module)
            groups.setdefault((event.path[-1], event.seat), _Group()).join(gone)
        elif isinstance(event, CardPlayed) and event.killed and event.target and event.victim:
            groups[event.target, event.victim].lose(event.killed)
        elif isinstance(event, StackSeen):
            groups[event.place, event.owner] = _Group.of(Counter(event.units))
        elif isinstance(event, Battle):
            for side in (event.attacker, event.defender):
                groups.pop((event.place, side.owner), None)
                if place := event.place if side.owner == event.winner else event.retreat:
                    survivors = _Group.of(Counter(side.units) - Counter(side.lost))
                    groups.setdefault((place, side.owner), _Group()).join(survivors)


def _may_have_disbanded(turn: Turn, seat: str) -> bool:
    """Upkeep is secret, but anyone can count whether a realm is at its limit."""
    kept = [place for place in turn.state.places(seat) if turn.markers_before.get(place) == seat]
    return len(turn.state.units(seat)) >= turn.module.rules.upkeep * sum(turn.atlas[place].revenue for place in kept)
