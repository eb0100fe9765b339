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
    from pbem.errors import PbemError
    from pbem.hosting.club.options import GivenFile, with_files
    from pbem.rulesets import load_ruleset
    from pbem.textfiles import read_text

    rules = load_ruleset(ruleset)
    typed = {key.lower().replace("-", "_"): value for key, value in shell.pairs(given or (), "--option", "KEY=VALUE")}
    for key, path, noun in (("house_rules", house_rules, "house rules"), ("scenario", scenario, "scenarios")):
        if path and key not in rules.file_options:
            raise PbemError(f"{rules.title} takes no {noun}; leave the flag out.")
        typed |= {key: str(path)} if path else {}
    named = filter(typed.__contains__, rules.file_options)
    files = {key: GivenFile(typed[key], read_text(Path(typed[key]).expanduser())) for key in named}
    return with_files(rules, {key: value for key, value in typed.items() if key not in files}, files)
