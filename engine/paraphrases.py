"""Forms that no help lists: other ways to put an order, and things that players ask for and a game does not have."""

from collections.abc import Callable
from typing import Any

from engine.forms import Form, OrderError, Redundant, Supply


def paraphrase(pattern: str, order: Callable[..., str], supply: Supply | None = None) -> Form:
    """`order` gets the view and the pattern's fields. It spells the lines that are meant, or raises OrderError."""

    def check(fields: dict[str, Any], view: Any) -> None:
        meant = order(view, **fields)
        raise Redundant(f"Write it as: {meant}", meant)

    return Form(pattern, dict, "", "", check=check, supply=supply)


def misconception(pattern: str, remedy: str, supply: Supply | None = None) -> Form:
    """A line of this shape is an error with this remedy, which may name the pattern's fields in braces."""

    def refuse(view: Any, **fields: object) -> str:
        raise OrderError(remedy.format(**fields))

    return paraphrase(pattern, refuse, supply)
