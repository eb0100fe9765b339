"""The chances of what one volley does."""

from collections import defaultdict
from functools import lru_cache
from math import comb
from typing import TypeAlias

from games.emporex.mustering import psychic_dice
from games.emporex.tables import Tables

Spread: TypeAlias = tuple[tuple[int, float], ...]  # each count with its chance
NEGLIGIBLE = 1e-9


def at_least(roll: int) -> float:
    return (7 - roll) / 6


@lru_cache(maxsize=2048)
def binomial(tries: int, chance: float) -> Spread:
    spread = ((n, comb(tries, n) * chance**n * (1 - chance) ** (tries - n)) for n in range(tries + 1))
    return tuple(entry for entry in spread if entry[1] > NEGLIGIBLE)


@lru_cache(maxsize=8192)
def _psychic_sum(results: int, cancelled: int, faces: tuple[int, ...]) -> Spread:
    """The dice from so many results, each one of `faces` (largest first), less the largest few."""
    if cancelled >= results:
        return ((0, 1.0),)
    total: defaultdict[int, float] = defaultdict(float)
    for largest, chance in binomial(results, 1 / len(faces)):
        kept = faces[0] * max(0, largest - cancelled)
        for rest, then in _psychic_sum(results - largest, max(0, cancelled - largest), faces[1:]):
            total[kept + rest] += chance * then
    return tuple(entry for entry in total.items() if entry[1] > NEGLIGIBLE)


def extra_dice(psychics: int, bonus: int, negators: int, tables: Tables) -> tuple[dict[tuple[int, int], float], int]:
    """The chance of each (extra dice, negators that have not tried), and the steps that it took to find."""
    faces = tuple(sorted(filter(None, (psychic_dice(roll + bonus, tables) for roll in range(1, 7))), reverse=True))
    negates = at_least(tables.numbers.negation_roll)
    found: defaultdict[tuple[int, int], float] = defaultdict(float)
    steps = 0
    for results, chance in binomial(psychics, len(faces) / 6):
        if not results:
            found[0, negators] += chance
            continue
        for tries in range(results, negators + 1):  # the last result is cancelled at this try
            ways = comb(tries - 1, results - 1)
            found[0, negators - tries] += chance * ways * negates**results * (1 - negates) ** (tries - results)
        for cancelled, then in binomial(negators, negates):
            if cancelled < results and chance * then > NEGLIGIBLE:
                spread = _psychic_sum(results, cancelled, faces)
                steps += len(spread)
                for dice, last in spread:
                    found[dice, 0] += chance * then * last
    return found, steps
