"""The geometry of the archive's chart of the standings."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pbem.reports.picture import owner_colour

WIDTH, HEIGHT = 520, 280
_LEFT, _RIGHT, _TOP, _BOTTOM = 38, 410, 14, 250
_DASHES = ("", "8 4", "2 4", "12 4 2 4", "5 5", "14 6", "2 8", "8 3 2 3 2 3")
_LABEL_HEIGHT = 17


class Series(NamedTuple):
    name: str
    colour: str
    dashes: str
    points: str
    last: int
    label_y: float


class Chart(NamedTuple):
    series: list[Series]
    across: list[tuple[float, int | str]]  # ticks: place and value
    up: list[tuple[float, int]]
    width: int = WIDTH
    height: int = HEIGHT
    left: int = _LEFT
    right: int = _RIGHT


def chart(scores: Sequence[Mapping[str, int]], owners: tuple[str, ...], labels: Sequence[str] = ()) -> Chart | None:
    values = [value for turn in scores for value in turn.values()]
    if len(scores) < 2 or not values:
        return None
    low, high = min(0, *values), max(1, *values)

    def x(turn: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * turn / (len(scores) - 1), 1)

    def y(value: int) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - low) / (high - low), 1)

    series, floor = [], float(_BOTTOM + _LABEL_HEIGHT)
    names = list(dict.fromkeys(name for turn in scores for name in turn))
    for name in sorted(names, key=lambda name: scores[-1].get(name, 0)):
        last = scores[-1].get(name, 0)
        floor = min(y(last), floor - _LABEL_HEIGHT)  # labels of seats that are level must not overlap
        points = " ".join(f"{x(n)},{y(turn.get(name, 0))}" for n, turn in enumerate(scores))
        dashes = _DASHES[names.index(name) % len(_DASHES)]
        series.append(Series(name, owner_colour(owners, name), dashes, points, last, floor))
    lift = max(0.0, _TOP - floor)
    most = max(1, (_RIGHT - _LEFT) // (8 * max(map(len, labels), default=3) + 14))
    across = [(x(n), labels[n] if labels else n) for n in range(0, len(scores), -(-len(scores) // most))]
    up = [(y(value), value) for value in range(low, high + 1, -(-(high - low) // 5))]
    return Chart([line._replace(label_y=line.label_y + lift) for line in series], across, up)
