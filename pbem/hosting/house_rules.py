"""What differs between a game and the standard one."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import structs

from engine import house_rules
from engine.house_rules import Difference
from pbem.errors import PbemError
from pbem.hosting.game_table import GameTable
from pbem.rulesets import load_ruleset


def differences(table: GameTable) -> list[Difference]:
    """In a game with a module of its own, from that module."""
    if not getattr(table.options, "house_rules", ""):
        return []
    unset = {name: "" for name in ("house_rules", "scenario") if hasattr(table.options, name)}
    standard = load_ruleset(table.game.ruleset).for_game(structs.replace(table.options, **unset))
    return house_rules.differences(standard.tables, table.ruleset.tables)


def options_in_force(table: GameTable) -> dict[str, Any]:
    """A GM's edit can change those that the position holds."""
    options = dict(table.game.options)
    held = None
    with suppress(PbemError):  # there is no position yet, or one that a newer release saved
        held = getattr(table.state, "options", None)
    for name in options if isinstance(held, type(table.options)) else ():
        if name not in table.ruleset.file_options:
            options[name] = msgspec.to_builtins(getattr(held, name))
    return options
