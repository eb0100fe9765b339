"""A ruleset's options from the command line, with the files that they name."""

from pathlib import Path
from typing import Annotated

from typer import Option

from pbem.cli import shell

Many = list[str] | None
Options = Annotated[Many, Option("--option", metavar="K=V", help="One of the ruleset's options. Repeat it.")]
HouseRules = Annotated[
    Path | None, Option(metavar="FILE", help="TOML laid over the tables of `pbem rules R --tables`.")
]
Scenario = Annotated[Path | None, Option(metavar="FILE", help="Start from a position, as `pbem scenario` prints it.")]


def read_options(
    ruleset: str, given: Many, house_rules: Path | None = None, scenario: Path | None = None
) -> dict[str, str]:
    """Each file is tried as it is added, so that a refusal names the one at fault."""
    from engine.ruleset import RuleError
    from engine.toml_files import check_new_file
    from pbem.errors import PbemError
    from pbem.rulesets import load_ruleset
    from pbem.textfiles import read_text

    rules = load_ruleset(ruleset)
    typed = {key.lower().replace("-", "_"): value for key, value in shell.pairs(given or (), "--option", "KEY=VALUE")}
    for key, path, noun in (("house_rules", house_rules, "house rules"), ("scenario", scenario, "scenarios")):
        if path and key not in rules.file_options:
            raise PbemError(f"{rules.title} takes no {noun}; leave the flag out.")
        typed |= {key: str(path)} if path else {}
    options = {key: value for key, value in typed.items() if key not in rules.file_options}
    rules.options(options)
    for key in filter(typed.__contains__, rules.file_options):
        options[key] = read_text(Path(typed[key]).expanduser())
        try:
            if not options[key].strip():
                raise RuleError("It is empty; put something in it, or leave it out.")
            check_new_file(options[key])
            rules.for_game(rules.options(options)).seating(rules.options(options))
        except RuleError as error:
            raise PbemError(f"{typed[key]}: {error}") from None
    return options
