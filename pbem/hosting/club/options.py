"""A new game's options, with the files that the GM gives it."""

from collections.abc import Mapping
from typing import NamedTuple

from engine.ruleset import AnyRuleset, RuleError
from engine.toml_files import check_new_file
from pbem.errors import PbemError


class GivenFile(NamedTuple):
    name: str  # as a refusal calls it
    text: str


def with_files(ruleset: AnyRuleset, typed: Mapping[str, str], files: Mapping[str, GivenFile]) -> dict[str, str]:
    """Each file is tried as it is added, so that a refusal names the one at fault."""
    options = dict(typed)
    ruleset.options(options)
    for key in filter(files.__contains__, ruleset.file_options):
        options[key] = files[key].text
        try:
            if not options[key].strip():
                raise RuleError("It is empty; put something in it, or leave it out.")
            check_new_file(options[key])
            ruleset.for_game(ruleset.options(options)).seating(ruleset.options(options))
        except RuleError as error:
            raise PbemError(f"{files[key].name}: {error}") from None
    return options
