"""A ruleset's tables as TOML, with a comment on each key.

The comments come from keys.toml, beside the module that declares the tables. It has a section for each table, in which
`about` describes the table itself, and `like` may name another section whose keys it shares.
"""

import textwrap
import tomllib
from importlib.resources import files

from msgspec import Struct, structs

from engine.house_rules import printable
from engine.toml_files import as_toml


def meanings(tables: Struct) -> dict[str, dict[str, str]]:
    """Empty for a ruleset that has no keys.toml."""
    package = type(tables).__module__.rpartition(".")[0]
    if not (package and (file := files(package).joinpath("keys.toml")).is_file()):
        return {}
    return tomllib.loads(file.read_text(encoding="utf-8"))


def _comment(section: dict[str, str]) -> str:
    lines = textwrap.wrap(section.get("about", ""), 100)
    for key, meaning in section.items():
        if key == "like":
            lines.append(f"The keys are those of {meaning}.")
        elif key != "about":
            lines += textwrap.wrap(f"{key}: {meaning}", 100, initial_indent="  ", subsequent_indent="      ")
    return "".join(f"# {line}\n" for line in lines)


def explained(tables: Struct) -> str:
    data, sections = printable(tables), meanings(tables)
    names = [field.encode_name for field in structs.fields(tables)]
    names.sort(key=lambda name: isinstance(data.get(name), dict))  # in TOML, plain keys come before any heading
    parts = (_comment(sections.get(name, {})) + as_toml({name: data.get(name)}) for name in names)
    return "\n".join(filter(None, parts))
