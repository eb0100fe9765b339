"""Orders and lists of units, in their canonical spelling."""

from collections.abc import Iterable
from itertools import chain

from games.warp_empires.module import Module
from games.warp_empires.view import View

Groups = tuple[tuple[str, ...], ...]  # a list as it is read: each entry's name, as often as its number says


def flat(groups: Groups | None) -> tuple[str, ...]:
    return tuple(chain.from_iterable(groups or ()))


def unit_list(module: Module, units: Iterable[str]) -> str:
    return ", ".join(f"{count} {unit}" for unit, count in module.tally(units).items())


def whole_stack(view: View, start: str, steps: int) -> str:
    """What to write after MOVE for all in a stack that can go so far."""
    module, units = view.module, view.mine[start]
    slow = [unit for unit in module.mobile(units) if module.steps[unit] < steps]
    return f"ALL BUT {unit_list(module, slow)}" if slow else "ALL"


def buy_order(module: Module, units: Iterable[str], place: str) -> str:
    return f"BUY {unit_list(module, units)} AT {place}"


def play_order(card: str, target: str | None) -> str:
    return f"PLAY {card} ON {target}" if target else f"PLAY {card}"
