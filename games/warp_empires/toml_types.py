"""From a file that a person typed to a typed table: keys in any letter case, and faults named by their key."""

import re
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect

from engine.names import Names, either
from engine.toml_files import same_key
from engine.validation import refuse

T = TypeVar("T", bound=Struct)


def typed(data: dict[str, Any], kind: type[T], owner: str = "") -> T:
    """`owner` stands before the key in a refusal, as in "The module's "."""
    table: T = _read(data, inspect.type_info(kind), owner, "")
    return table


def _read(data: Any, kind: inspect.Type, owner: str, key: str) -> Any:
    """Inner tables are converted first, since msgspec does not name a mapping's key in its errors."""
    match kind:
        case inspect.Metadata():
            return _read(data, kind.type, owner, key)
        case inspect.UnionType():
            for option in kind.types:
                data = _read(data, option, owner, key)
        case inspect.LiteralType() if isinstance(data, str):
            choices = list(map(str, kind.values))
            if (choice := same_key(data, choices)) is None:
                refuse(owner + key, f"{data!r} is not one of the choices; choose from {', '.join(choices)}")
            return choice
        case inspect.CollectionType() if isinstance(data, list):
            return [_read(item, kind.item_type, owner, key) for item in data]
        case inspect.DictType() if isinstance(data, dict):
            return {
                " ".join(name.split()): _read(it, kind.value_type, owner, f"{key}.{name}") for name, it in data.items()
            }
        case inspect.StructType() if isinstance(data, dict):
            return _table(data, kind, owner, key)
    return data


def _table(data: dict[str, Any], kind: inspect.StructType, owner: str, key: str) -> Any:
    fields, table = {field.name: field.type for field in kind.fields}, {}
    for written, value in data.items():
        inner = f"{key}.{written}".lstrip(".")
        if (name := same_key(written, fields)) is None:
            refuse(owner + inner, f"there is no such key; {_remedy(written, list(fields))}")
        if name in table:
            refuse(owner + inner, "it is given twice")
        table[name] = _read(value, fields[name], owner, inner)
    try:
        return msgspec.convert(table, kind.cls)
    except msgspec.ValidationError as error:
        cause, _, path = str(error).partition(" - at `$")
        key += path.rstrip("`").replace("[...]", "")
        if missing := re.fullmatch(r"Object missing required field `(.*)`", cause):
            key, cause = f"{key}.{missing[1]}", "it is missing"
        refuse(owner + key.lstrip("."), cause[0].lower() + cause[1:])


def _remedy(written: str, choices: list[str]) -> str:
    near = Names(choices).suggest(written)
    return f"did you mean {either(near)}?" if near else f"choose from {', '.join(choices)}"
