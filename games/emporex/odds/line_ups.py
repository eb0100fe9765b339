"""The armies that each side may have left once Prisoners, Transhumans and Technomessiahs have been rolled for."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from math import prod
from typing import TypeAlias

from games.emporex.combat import can_be_converted
from games.emporex.odds.dice import NEGLIGIBLE, at_least, binomial
from games.emporex.tables import Tables
from games.emporex.units import MONSTER, Unit

Armies: TypeAlias = tuple[Unit, ...]  # sorted
LineUp: TypeAlias = tuple[Armies, Armies]
Risk: TypeAlias = Callable[[Unit, Armies], float]  # that a unit leaves its side, given the enemy


def risks(tables: Tables) -> tuple[tuple[Risk, bool], ...]:
    """In the order in which they are rolled, each with whether those who leave join the enemy."""
    kinds = tables.units

    def escaping(unit: Unit, enemy: Armies) -> float:
        return at_least(kinds[unit.kind].escapes or 7)

    def defecting(unit: Unit, enemy: Armies) -> float:
        return 0 if enemy[0].kind == MONSTER else at_least(kinds[unit.kind].defects or 7)

    def converting(unit: Unit, enemy: Armies) -> float:
        needs = [roll for it in enemy if (roll := kinds[it.kind].converts)]
        return can_be_converted(unit, tables) * (1 - prod(1 - at_least(roll) for roll in needs))

    return (escaping, False), (defecting, True), (converting, True)


def line_ups(
    attackers: Sequence[Unit], defenders: Sequence[Unit], spend: Callable[[int], None], tables: Tables
) -> dict[LineUp, float]:
    found = {(tuple(sorted(attackers)), tuple(sorted(defenders))): 1.0}
    for risk, change_sides in risks(tables):
        before, found = found, defaultdict(float)
        for (ours, theirs), chance in before.items():
            if not (ours and theirs):
                found[ours, theirs] += chance
                continue
            partings = list(_partings(ours, theirs, risk, spend)), list(_partings(theirs, ours, risk, spend))
            spend(len(partings[0]) * len(partings[1]))
            for (stay, go, first), (hold, come, second) in product(*partings):
                if chance * first * second > NEGLIGIBLE:
                    spend(2 * len(ours + theirs))
                    sides = sorted(stay + come * change_sides), sorted(hold + go * change_sides)
                    found[tuple(sides[0]), tuple(sides[1])] += chance * first * second
    return found


def _partings(
    armies: Armies, enemy: Armies, risk: Risk, spend: Callable[[int], None]
) -> Iterator[tuple[list[Unit], list[Unit], float]]:
    """Each way to part a side into those that stay and those that go."""
    counts = Counter(armies)
    for choice in product(*(binomial(count, risk(unit, enemy)) for unit, count in counts.items())):
        spend(20 + 10 * len(counts))
        going = Counter({unit: count for unit, (count, _) in zip(counts, choice, strict=True)})
        yield list((counts - going).elements()), list(going.elements()), prod(chance for _, chance in choice)
