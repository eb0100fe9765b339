"""Counting and drawing unit chits, which are known by their kind alone."""

from collections.abc import Iterable

from engine.dice import Stream


def without(items: Iterable[str], taken: Iterable[str]) -> list[str]:
    """What is left when one item is removed for each one taken, where there is one to remove."""
    if not taken:
        return list(items)
    owed: dict[str, int] = {}  # not a Counter, which takes longer to make than most of these lists take to go through
    for item in taken:
        owed[item] = owed.get(item, 0) + 1
    left = []
    for item in items:
        if owed.get(item):
            owed[item] -= 1
        else:
            left.append(item)
    return left


def draw(pile: list[str], count: int, dice: Stream, among: Iterable[str] | None = None) -> list[str]:
    """Take chits at random from the pile, or from those `among` it, and fewer if they run out."""
    choices = list(pile if among is None else among)
    drawn = [choices.pop(dice.below(len(choices))) for _ in range(min(count, len(choices)))]
    for chit in drawn:
        pile.remove(chit)
    return drawn
