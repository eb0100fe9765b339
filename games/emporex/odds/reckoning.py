"""Follow a battle's chances through every position that it can reach.

Armies are mustered and hit by the code that real battles use; only the dice are replaced by their distributions. A
battle can only shrink, so positions are visited once each, from the largest down.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum
from typing import NamedTuple, TypeAlias

from engine.ruleset import RuleError
from games.emporex.mustering import Foe, Line, Post, foe_of, muster
from games.emporex.odds.dice import NEGLIGIBLE, binomial, extra_dice
from games.emporex.odds.line_ups import Armies, line_ups
from games.emporex.units import Unit

MOST_STEPS = 2_000_000  # bounds the time that one question can take
FAINT = 2e-8  # a branch with less chance than this is not followed
MOST_UNFOLLOWED = 0.009  # so much chance may go astray in all, and the answer still be within 0.01

Hits: TypeAlias = list[tuple[int, int, float]]  # (hits, enemy negators yet to try, chance), likeliest first


class TooTangled(RuleError):
    def __init__(self) -> None:
        super().__init__("That battle can go too many ways to reckon; sample it.")


class Chances(NamedTuple):
    attacker: float
    defender: float
    neither: float
    attackers_left: float
    defenders_left: float


class _Remnant:
    """One side between rounds."""

    def __init__(self, armies: Armies, ghosts: int, wounds: int, post: Post) -> None:
        self.armies, self.ghosts, self.wounds = armies, ghosts, wounds
        self.life = sum(post.tables.units[unit.kind].hits for unit in armies) - wounds
        self.as_foe = foe_of(armies, post)
        self.mustered: dict[Foe, _Rank] = {}


class _Rank:
    """One side within a round."""

    def __init__(self, line: Line, remnant: _Remnant) -> None:
        self.line, self.remnant = line, remnant  # `remnant` is what it would be if the round ended now
        self.volleys = {first_strike: line.volley(first_strike) for first_strike in (True, False)}
        self.negators = line.negators
        self.after: dict[int, _Rank] = {}  # by the hits that it takes


class _Side:
    """Makes each of a side's remnants and ranks only once, so that they can be told apart by identity."""

    def __init__(self, post: Post, reckoning: "_Reckoning") -> None:
        self.post, self._spend = post, reckoning.spend
        self._remnants: dict[tuple[Armies, int, int], _Remnant] = {}
        self._ranks: dict[Line, _Rank] = {}
        self._hits: dict[tuple[int, int, int, bool, int], Hits] = {}
        self._psychic: dict[tuple[int, int], dict[tuple[int, int], float]] = {}

    def remnant(self, armies: Armies, ghosts: int = 0, wounds: int = 0) -> _Remnant:
        if (armies, ghosts, wounds) not in self._remnants:
            self._spend(3 * len(armies))
            self._remnants[armies, ghosts, wounds] = _Remnant(armies, ghosts, wounds, self.post)
        return self._remnants[armies, ghosts, wounds]

    def _rank(self, line: Line) -> _Rank:
        self._spend(20 + 2 * len(line.fighters))
        if (rank := self._ranks.get(line)) is None:
            self._spend(40 + 8 * len(line.fighters))
            rank = self._ranks[line] = _Rank(line, self.remnant(tuple(sorted(line.armies)), line.fallen, line.wounds))
        return rank

    def mustered(self, remnant: _Remnant, foe: Foe) -> _Rank:
        if foe not in remnant.mustered:
            self._spend(100 + len(remnant.armies) * (10 + 3 * len(self.post.leads)))
            remnant.mustered[foe] = self._rank(muster(remnant.armies, self.post, foe, remnant.ghosts, remnant.wounds))
        return remnant.mustered[foe]

    def struck(self, rank: _Rank, hits: int) -> _Rank:
        if hits not in rank.after:
            rank.after[hits] = self._rank(rank.line.hit(hits))
        return rank.after[hits]

    def hits(self, rank: _Rank, first_strike: bool, negators: int, life: int) -> Hits:
        """What a volley may do to an enemy that can take `life` hits."""
        dice, psychics = rank.volleys[first_strike] if life and rank.volleys[first_strike][0] else (0, 0)
        later = first_strike and rank.volleys[False][1] > 0  # whether negators that wait will have work
        negators *= bool(psychics or later)
        key = dice, psychics, negators, later, life
        if key not in self._hits:
            found: defaultdict[tuple[int, int], float] = defaultdict(float)
            for (more, untried), chance in self._psychic_hits(psychics, negators).items():
                spread = binomial(dice, 1 / 6)
                self._spend(3 * len(spread))
                for hits, then in spread:
                    found[min(hits + more, life), untried if later else 0] += chance * then
            self._hits[key] = sorted(((*it, chance) for it, chance in found.items()), key=lambda it: -it[2])
        return self._hits[key]

    def _psychic_hits(self, psychics: int, negators: int) -> dict[tuple[int, int], float]:
        """The chance of each (hits from extra dice, negators yet to try)."""
        if (psychics, negators) not in self._psychic:
            extras, steps = extra_dice(psychics, self.post.psychic_bonus, negators, self.post.tables)
            found: defaultdict[tuple[int, int], float] = defaultdict(float)
            for (extra, untried), chance in extras.items():
                for hits, then in binomial(extra, 1 / 6) if chance > NEGLIGIBLE else ():
                    found[hits, untried] += chance * then
            self._spend(2 * steps + 20 * len(extras))
            self._psychic[psychics, negators] = {it: chance for it, chance in found.items() if chance > NEGLIGIBLE}
        return self._psychic[psychics, negators]


Start: TypeAlias = tuple[_Remnant, _Remnant]
Midway: TypeAlias = tuple[_Rank, _Rank, int, int]  # after the first strike, with each side's negators yet to try


class _Reckoning:
    def __init__(self, posts: tuple[Post, Post]) -> None:
        self._steps = 0
        self.attacker, self.defender = _Side(posts[0], self), _Side(posts[1], self)
        # Both by the hits that the two sides can still take.
        self.starts: defaultdict[int, defaultdict[Start, float]] = defaultdict(lambda: defaultdict(float))
        self.midways: defaultdict[int, defaultdict[Midway, float]] = defaultdict(lambda: defaultdict(float))
        self.endings: defaultdict[tuple[int, int], float] = defaultdict(float)  # by the armies left on each side

    def spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > MOST_STEPS:
            raise TooTangled

    def run(self) -> None:
        for life in range(max(self.starts), -1, -1):
            for midway, chance in self.midways.pop(life, {}).items():
                self._second_volley(midway, chance)
            # A round in which the dead fire may lead to one of the same size without them, but never the reverse.
            for haunted in (True, False):
                for start, chance in list(self.starts[life].items()):
                    if bool(start[0].ghosts or start[1].ghosts) == haunted:
                        self._round(start, chance, haunted)
            del self.starts[life]

    def _round(self, start: Start, chance: float, haunted: bool) -> None:
        self.spend(30)
        ours, theirs = start
        if not ((ours.armies and theirs.armies) or (ours.ghosts and theirs.armies) or (theirs.ghosts and ours.armies)):
            self.endings[len(ours.armies), len(theirs.armies)] += chance
            return
        attack, defence = self.attacker.mustered(ours, theirs.as_foe), self.defender.mustered(theirs, ours.as_foe)
        if attack.line.harmless and defence.line.harmless:
            self.endings[len(ours.armies), len(theirs.armies)] += chance
            return
        dealt = self.attacker.hits(attack, True, defence.negators, theirs.life)
        taken = self.defender.hits(defence, True, attack.negators, ours.life)
        bloodless = [
            ((attack, defence, left, right), first * second)
            for hits, right, first in dealt
            if not hits
            for losses, left, second in taken
            if not losses
        ]
        if not haunted:  # a round with no hit begins again, as often as it takes
            chance /= 1 - sum(then * self._all_miss(midway) for midway, then in bloodless)
        for midway, then in bloodless:
            self._second_volley(midway, chance * then)
        for hits, right, first in dealt:
            for losses, left, second in taken:
                if chance * first * second < FAINT:
                    break
                if hits or losses:
                    self.spend(4)
                    ranks = self.attacker.struck(attack, losses), self.defender.struck(defence, hits)
                    self.midways[ours.life + theirs.life - hits - losses][*ranks, left, right] += (
                        chance * first * second
                    )

    def _second_hits(self, midway: Midway) -> tuple[Hits, Hits]:
        attack, defence, left, right = midway
        return (
            self.attacker.hits(attack, False, min(right, defence.negators), defence.remnant.life),
            self.defender.hits(defence, False, min(left, attack.negators), attack.remnant.life),
        )

    def _all_miss(self, midway: Midway) -> float:
        dealt, taken = (sum(it[2] for it in hits if not it[0]) for hits in self._second_hits(midway))
        return dealt * taken

    def _second_volley(self, midway: Midway, chance: float) -> None:
        dealt, taken = self._second_hits(midway)
        attack, defence = midway[:2]
        survivors = [
            (self.attacker.struck(attack, losses).remnant, second)
            for losses, _, second in taken
            if chance * second >= FAINT
        ]
        steps = 20 + len(survivors)
        for hits, _, first in dealt:
            if (reached := chance * first) < FAINT:
                break
            theirs = self.defender.struck(defence, hits).remnant
            for ours, second in survivors:
                if reached * second < FAINT:
                    break
                steps += 2
                self.starts[ours.life + theirs.life][ours, theirs] += reached * second
        self.spend(steps)


def chances(armies: tuple[Sequence[Unit], Sequence[Unit]], posts: tuple[Post, Post]) -> Chances:
    """For an attacker and a defender. A battle in which no die can be rolled is the defender's."""
    reckoning = _Reckoning(posts)
    for (ours, theirs), chance in line_ups(*armies, reckoning.spend, posts[0].tables).items():
        start = reckoning.attacker.remnant(ours), reckoning.defender.remnant(theirs)
        reckoning.starts[start[0].life + start[1].life][start] += chance
    reckoning.run()
    if sum(reckoning.endings.values()) < 1 - MOST_UNFOLLOWED:
        raise TooTangled
    return summed_up(reckoning.endings)


def summed_up(endings: Mapping[tuple[int, int], float]) -> Chances:
    """From the weight of each ending, by the armies left on each side."""
    followed = sum(endings.values())
    won = [(ours, chance / followed) for (ours, theirs), chance in endings.items() if ours and not theirs]
    held = [(theirs, chance / followed) for (_, theirs), chance in endings.items() if theirs]
    attacker, defender = fsum(chance for _, chance in won), fsum(chance for _, chance in held)
    return Chances(
        attacker,
        defender,
        endings.get((0, 0), 0) / followed,
        sum(left * chance for left, chance in won) / (attacker or 1),
        sum(left * chance for left, chance in held) / (defender or 1),
    )
