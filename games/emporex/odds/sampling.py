"""A battle that is too large to reckon is fought many times, on fixed dice, so a question has only one answer.

Armies are mustered by the code that real battles use. Running totals then make a round as quick at any size.
"""

from bisect import bisect, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from hashlib import shake_128
from itertools import accumulate, count
from math import sqrt
from statistics import NormalDist
from struct import unpack
from typing import TypeAlias

from games.emporex.mustering import Foe, Post, foe_of, muster, psychic_dice
from games.emporex.odds.dice import at_least, binomial
from games.emporex.odds.line_ups import Armies, risks
from games.emporex.odds.reckoning import Chances, summed_up
from games.emporex.units import Unit

FEWEST_BATTLES, MOST_BATTLES = 30, 10_000
MOST_STEPS = 120_000  # bounds the time; a step is about a microsecond
_BELL_CURVE = 100  # tries, beyond which it stands in for the binomial
_BELL = NormalDist()

Luck: TypeAlias = Callable[[], float]  # gives a number between 0 and 1


def _fixed_luck() -> Iterator[float]:
    """In bulk, as a game's dice would take most of the time."""
    for block in count():
        yield from [(number + 0.5) / 2**32 for number in unpack("<1024I", shake_128(b"odds %d" % block).digest(4096))]


@cache
def _thresholds(tries: int, chance: float) -> tuple[tuple[int, ...], list[float]]:
    counts, chances = zip(*binomial(tries, chance), strict=True)
    return counts, list(accumulate(chances))[:-1]


def _successes(tries: int, chance: float, luck: Luck) -> int:
    if tries > _BELL_CURVE:
        return max(0, min(tries, round(tries * chance + _BELL.inv_cdf(luck()) * sqrt(tries * chance * (1 - chance)))))
    counts, thresholds = _thresholds(tries, chance)
    return counts[bisect(thresholds, luck())]


def _left(amounts: Iterable[int]) -> list[int]:
    """The total that is left after each number of deaths."""
    return list(accumulate(reversed(list(amounts)), initial=0))[::-1]


class _Column:
    """A side as it is mustered against one foe."""

    def __init__(self, armies: Armies, post: Post, foe: Foe) -> None:
        fighters = muster(armies, post, foe).fighters
        self.foe, self.armies = foe, tuple(it.unit for it in fighters)
        self.dice = [_left([it.dice * (it.first_strike == first) for it in fighters]) for first in (False, True)]
        self.psychics = [
            _left([it.psychics * (it.first_strike == first) for it in fighters]) for first in (False, True)
        ]
        self.negators, self.gasps = _left([it.negates for it in fighters]), _left([it.last_gasp for it in fighters])
        self.hits = list(accumulate(it.hits for it in fighters))
        # After so many deaths a noble must move, or the side may look different to its enemy.
        self.unled = next((dead for dead, it in enumerate(fighters) if it.led), len(fighters))
        last = {unit: dead for dead, unit in enumerate(self.armies)}
        self.faces = [foe_of([it for it in last if last[it] >= dead], post) for dead in (*sorted(last.values()), 10**9)]
        self.last_of_a_kind = sorted(last.values())


class _Side:
    def __init__(self, post: Post, luck: Luck) -> None:
        self.post, self.luck, self.steps = post, luck, 0
        self._columns: dict[tuple[Armies, Foe], _Column] = {}
        self._powers = [psychic_dice(roll + post.psychic_bonus, post.tables) for roll in range(1, 7)]
        self._negation = at_least(post.tables.numbers.negation_roll)
        self.ghosts = self.tries = 0

    def form(self, armies: Armies, foe: Foe, wounds: int = 0) -> None:
        self.steps += 2 + len(armies) // 30
        if (column := self._columns.get((armies, foe))) is None:
            self.steps += 50 + 3 * len(armies)
            column = self._columns[armies, foe] = _Column(armies, self.post, foe)
        self.column, self.taken, self.dead, self.left = column, wounds, 0, len(armies)

    @property
    def face(self) -> Foe:
        return self.column.faces[bisect(self.column.last_of_a_kind, self.dead - 1)]

    def regroup(self, foe: Foe) -> None:
        column, dead = self.column, self.dead
        if self.left and (foe != column.foe or dead > column.unled):
            self.form(column.armies[dead:], foe, self.taken - (column.hits[dead - 1] if dead else 0))
        self.tries = self.column.negators[self.dead]

    def volley(self, first_strike: bool, enemy: "_Side") -> tuple[int, int]:
        """Its dice and its hits."""
        dice = self.column.dice[first_strike][self.dead] + (0 if first_strike else self.ghosts)
        if not (dice and enemy.left):
            return 0, 0
        if psychics := self.column.psychics[first_strike][self.dead]:
            self.steps += 3 + psychics // 3
            results = sorted(filter(None, [self._powers[int(6 * self.luck())] for _ in range(psychics)]))
            for _ in range(min(enemy.tries, enemy.column.negators[enemy.dead])):
                if not results:
                    break
                enemy.tries -= 1
                if self.luck() < self._negation:
                    results.pop()
            dice += sum(results)
        return dice, _successes(dice, 1 / 6, self.luck)

    def take(self, hits: int) -> None:
        self.taken += hits
        self.dead = bisect_right(self.column.hits, self.taken)
        self.left = len(self.column.armies) - self.dead


def _line_up(ours: Armies, theirs: Armies, post: Post, luck: Luck) -> tuple[Armies, Armies]:
    for risk, change_sides in risks(post.tables):
        if ours and theirs:
            sides = Counter(ours), Counter(theirs)
            going = [
                Counter({unit: _successes(many, risk(unit, enemy), luck) for unit, many in side.items()})
                for side, enemy in zip(sides, (_telling(sides[1], post), _telling(sides[0], post)), strict=True)
            ]
            ours = tuple((sides[0] - going[0] + (going[1] if change_sides else Counter())).elements())
            theirs = tuple((sides[1] - going[1] + (going[0] if change_sides else Counter())).elements())
    return ours, theirs


def _telling(side: Counter[Unit], post: Post) -> Armies:
    """Enough of a side to judge the risks that it brings: any one army, or all of its preachers."""
    preachers = tuple(unit for unit, many in side.items() if post.tables.units[unit.kind].converts for _ in range(many))
    return preachers or (next(iter(side)),)


def _fight(attacker: _Side, defender: _Side) -> tuple[int, int]:
    attacker.ghosts = defender.ghosts = 0
    for _ in range(attacker.post.tables.numbers.longest_battle):
        faces = attacker.face, defender.face
        attacker.regroup(faces[1])
        defender.regroup(faces[0])
        before, rolled = (attacker.dead, defender.dead), 0
        for first_strike in (True, False):
            (ours, dealt), (theirs, taken) = (
                attacker.volley(first_strike, defender),
                defender.volley(first_strike, attacker),
            )
            if ours or theirs:
                rolled += 1
                attacker.take(taken)
                defender.take(dealt)
        if not rolled:
            break
        attacker.steps += 4 + 2 * rolled
        attacker.ghosts = attacker.column.gasps[before[0]] - attacker.column.gasps[attacker.dead]
        defender.ghosts = defender.column.gasps[before[1]] - defender.column.gasps[defender.dead]
    return attacker.left, defender.left


def sampled(armies: tuple[Sequence[Unit], Sequence[Unit]], posts: tuple[Post, Post]) -> tuple[Chances, int]:
    """The chances, and the number of battles fought."""
    luck, endings = _fixed_luck().__next__, Counter[tuple[int, int]]()
    attacker, defender = _Side(posts[0], luck), _Side(posts[1], luck)
    ours, theirs = everyone = tuple(armies[0]), tuple(armies[1])
    is_fickle = not posts[0].tables.fickle_kinds.isdisjoint(unit.kind for unit in ours + theirs)
    faces, battles = (foe_of(ours, posts[0]), foe_of(theirs, posts[1])), 0
    while battles < FEWEST_BATTLES or (battles < MOST_BATTLES and attacker.steps + defender.steps < MOST_STEPS):
        if is_fickle:
            attacker.steps += 100 + len(ours + theirs)
            ours, theirs = _line_up(*everyone, posts[0], luck)
        attacker.form(ours, faces[1])
        defender.form(theirs, faces[0])
        endings[_fight(attacker, defender)] += 1
        battles += 1
    return summed_up(endings), battles
