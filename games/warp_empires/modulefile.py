"""Reading a module's TOML, and refusing a faulty one with the key and the cause."""

import re
import tomllib
from functools import lru_cache
from importlib.resources import files
from typing import Any

import msgspec

from engine.ruleset import RuleError
from games.warp_empires.module import Card, FixedMap, Module, Terrain, Unit
from games.warp_empires.modulechecks import check_maps, check_tables, refuse_key

_SECTIONS: dict[str, type] = {"terrains": Terrain, "units": Unit, "cards": Card, "maps": FixedMap}


def bundled(name: str) -> Module:
    return read_module((files("games.warp_empires") / "modules" / f"{name}.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=8)
def read_module(text: str) -> Module:
    try:
        table = tomllib.loads(text.removeprefix("\ufeff"))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise RuleError(f"The module is not valid TOML: {error}.") from None
    # msgspec does not name a mapping's key in its errors, so each entry is tried alone first.
    for section, kind in _SECTIONS.items():
        if isinstance(table.get(section), dict):
            for name, entry in table[section].items():
                _convert(entry, kind, f"{section}.{name}")
    module: Module = _convert(table, Module, "")
    check_tables(module)
    check_maps(module)
    return module


def _convert(table: object, kind: type, key: str) -> Any:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        key += path.rstrip("`").replace("[...]", "")
        if field := re.fullmatch(r"Object (contains unknown|missing required) field `(.*)`", cause, re.DOTALL):
            key += f".{field[2]}"
            cause = "there is no such key" if field[1] == "contains unknown" else "it is missing"
        elif cause.startswith("Invalid enum value"):
            cause = f"{cause.removeprefix('Invalid enum value ')} is not one of the choices in docs/modules.md"
        refuse_key(key.lstrip("."), cause[0].lower() + cause[1:])
