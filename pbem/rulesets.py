"""The installed rulesets, found through the entry-point group `pbem.rulesets`."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points

from engine.names import Names
from engine.ruleset import AnyRuleset, Ruleset
from pbem.errors import PbemError, describe


@cache
def _entries() -> dict[str, EntryPoint]:
    return {entry.name: entry for entry in entry_points(group="pbem.rulesets")}


def ruleset_names() -> list[str]:
    return sorted(_entries())


def ruleset_modules() -> list[str]:
    return [entry.module for entry in _entries().values()]


@cache
def load_ruleset(name: str) -> AnyRuleset:
    entry = _entries().get(name.lower())
    if entry is None:
        names = Names(ruleset_names())
        if found := names.find(name):
            return load_ruleset(found)
        raise PbemError(names.explain(name, "ruleset"))
    try:
        ruleset = entry.load()
    except Exception as error:
        raise PbemError(f"The ruleset {name} does not load ({describe(error)}); reinstall its package.") from error
    if not isinstance(ruleset, Ruleset) or ruleset.name != entry.name:
        raise PbemError(f"The entry point {entry.value} must be an instance of Ruleset whose name is {entry.name}.")
    return ruleset


def flagship() -> AnyRuleset:
    """The ruleset that the demo plays unless told otherwise, named by the entry point `pbem.demo`."""
    return load_ruleset(next(iter(entry_points(group="pbem.demo"))).name)
