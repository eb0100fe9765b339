"""Refusing a position or a file that a GM has edited, in one sentence that says where and why."""

from collections.abc import Collection, Iterable
from typing import NoReturn

from engine.names import Names
from engine.ruleset import RuleError


def require(holds: object, message: str) -> None:
    if not holds:
        raise RuleError(message)


def refuse(where: str, cause: str) -> NoReturn:
    raise RuleError(f"{where} is wrong: {cause.rstrip('.')}{'' if cause.endswith('?') else '.'}")


def known(where: str, names: Iterable[str | None], among: Collection[str | None], noun: str) -> None:
    """Refuse the first name that is not among the others, and offer the nearest that is."""
    for name in names:
        if name is None and name not in among:
            refuse(where, "it cannot be null")
        if name is not None and name not in among:
            near = Names(filter(None, among)).suggest(name)
            refuse(where, f'there is no {noun} "{name}"' + (f' (the nearest is "{near[0]}")' if near else ""))
