"""What differs between a game and the standard one."""

from contextlib import suppress
from typing import Any

import msgspec
from msgspec import structs

from engine import house_rules
from engine.house_rules import Difference
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.rulesets import load_ruleset


def differences(hosted: HostedGame) -> list[Difference]:
    """In a game with a module of its own, from that module."""
    if not getattr(hosted.options, "house_rules", ""):
        return []
    unset = {name: "" for name in ("house_rules", "scenario") if hasattr(hosted.options, name)}
    standard = load_ruleset(hosted.game.ruleset).for_game(structs.replace(hosted.options, **unset))
    return house_rules.differences(standard.tables, hosted.ruleset.tables)


def options_in_force(hosted: HostedGame) -> dict[str, Any]:
    """A GM's edit can change those that the position holds."""
    options = dict(hosted.game.options)
    held = None
    with suppress(PbemError):  # there is no position yet, or one that a newer release saved
        held = getattr(hosted.state, "options", None)
    for name in options if isinstance(held, type(hosted.options)) else ():
        if name not in hosted.ruleset.file_options:
            options[name] = msgspec.to_builtins(getattr(held, name))
    return options
