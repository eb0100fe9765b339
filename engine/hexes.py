"""Flat-topped hexes at (column, row), counted from 1, with even columns half a hex lower."""

from collections.abc import Callable, Hashable, Iterable
from typing import TypeAlias, TypeVar

Hex: TypeAlias = tuple[int, int]
Node = TypeVar("Node", bound=Hashable)


def grid(columns: int, rows: int) -> list[Hex]:
    return [(column, row) for column in range(1, columns + 1) for row in range(1, rows + 1)]


def neighbours(at: Hex) -> tuple[Hex, ...]:
    """All six, clockwise from the north, whether or not they are on the map."""
    column, row = at
    upper = row - column % 2
    return (
        (column, row - 1),
        (column + 1, upper),
        (column + 1, upper + 1),
        (column, row + 1),
        (column - 1, upper + 1),
        (column - 1, upper),
    )


def distance(a: Hex, b: Hex) -> int:
    across = a[0] - b[0]
    along = (a[1] - (a[0] - 1) // 2) - (b[1] - (b[0] - 1) // 2)
    return max(abs(across), abs(along), abs(across + along))


def distances(start: Node, steps: Callable[[Node], Iterable[Node]], most: int | None = None) -> dict[Node, int]:
    """How many steps away each node of any graph is, nearest first, up to `most` steps."""
    found = {start: 0}
    edge = [start]
    while edge and (most is None or found[edge[0]] < most):
        beyond = []
        for node in edge:
            for other in steps(node):
                if other not in found:
                    found[other] = found[node] + 1
                    beyond.append(other)
        edge = beyond
    return found
