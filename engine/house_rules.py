"""House rules: a short TOML file laid over a ruleset's tables, key by key.

A named row is changed by naming it, added by giving it whole, and removed with `Name = "remove"`.
"""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, inspect, structs
from rapidfuzz.distance import OSA

from engine.names import either
from engine.ruleset import RuleError
from engine.tables import naming_misplaced_keys, typed
from engine.toml_files import known_key, read_toml, same_key
from engine.validation import refuse

T = TypeVar("T", bound=Struct)
REMOVE = "remove"


class Difference(Struct, frozen=True):
    path: tuple[str, ...]  # such as ("units", "House Troops", "cost")
    standard: Any  # None if it was added
    here: Any  # None if it was removed


def _bare(kind: inspect.Type) -> inspect.Type:
    if isinstance(kind, inspect.Metadata):
        return _bare(kind.type)
    if isinstance(kind, inspect.UnionType):
        some = [inner for inner in kind.types if not isinstance(inner, inspect.NoneType)]
        return _bare(some[0]) if len(some) == 1 else kind
    return kind


def _by_name(value: Any) -> Any:
    """A list of named rows as a table, so that it can be changed key by key."""
    is_named = isinstance(value, list) and value and all(isinstance(row, dict) and "name" in row for row in value)
    if is_named and len({row["name"] for row in value}) == len(value):
        return {row["name"]: {key: cell for key, cell in row.items() if key != "name"} for row in value}
    return value


def _heading_of(key: str, tables: dict[str, Any]) -> str | None:
    """For a key that stands above every heading, and is no table's name."""
    inside = (name for name, table in tables.items() if isinstance(table, dict) and same_key(key, table))
    return None if same_key(key, tables) else next(inside, None)


def _merged(old: Any, given: Any, kind: inspect.Type, where: str) -> Any:
    kind = _bare(kind)
    if isinstance(kind, inspect.StructType) and isinstance(given, dict):
        fields, merged = {field.encode_name: field.type for field in kind.fields}, dict(old or {})
        for written, value in given.items():
            if not where and (heading := _heading_of(written, merged)):
                raise RuleError(f'"{written}" belongs under the heading [{heading}]; put that line above it.')
            key = known_key(where, written, fields)
            merged[key] = _merged(merged.get(key), value, fields[key], f"{where}.{key}".lstrip("."))
        needed = [field.encode_name for field in kind.fields if field.required and field.encode_name != "name"]
        if lacking := [key for key in needed if key not in merged]:
            raise RuleError(f"{where} is wrong: it is new, so it needs {either(lacking, 'and')} too.")
        return merged
    if isinstance(kind, inspect.DictType) and isinstance(given, dict):
        return _merged_rows(old or {}, given, kind.value_type, where)
    if isinstance(kind, inspect.CollectionType) and isinstance(rows := _by_name(old), dict):
        given = _by_name(given)
        if isinstance(given, dict):
            return [{"name": name} | row for name, row in _merged_rows(rows, given, kind.item_type, where).items()]
    return given


def _merged_rows(old: dict[str, Any], given: dict[str, Any], kind: inspect.Type, where: str) -> dict[str, Any]:
    merged = dict(old)
    for written, value in given.items():
        written = " ".join(written.split())
        is_new = isinstance(value, dict) and value.pop(same_key("new", value), False)
        if isinstance(value, str) and value.lower() == REMOVE:
            del merged[known_key(where, written, merged, "entry")]
            continue
        if isinstance(row := _bare(kind), inspect.StructType) and not isinstance(value, dict):
            keys = ", ".join(field.encode_name for field in row.fields if field.encode_name != "name")
            refuse(f"{where}.{written}", f'give "{REMOVE}", or in braces some of its keys: {keys}')
        key = same_key(written, merged)
        slips = 0 if is_new or len(written) < 3 else 1 if len(written) < 6 else 2
        near = [name for name in old if OSA.distance(name.lower(), written.lower()) <= slips] if key is None else []
        if near:
            remedy = " To add it as another, put new = true in it." if isinstance(value, dict) else ""
            raise RuleError(f'There is no entry "{written}" under {where}; did you mean {near[0]}?{remedy}')
        merged[key or written] = _merged(merged.get(key or written), value, kind, f"{where}.{key or written}")
    return merged


def _data(tables: Struct) -> Any:
    return msgspec.json.decode(msgspec.json.encode(tables))


def _strings(data: Any) -> Iterator[str]:
    if isinstance(data, dict | list):
        for inner in [*data, *data.values()] if isinstance(data, dict) else data:
            yield from _strings(inner)
    elif isinstance(data, str):
        yield data


def _respelt(given: Any, names: dict[str, str]) -> Any:
    """A value that names something, in whatever letter case, gets that name's own spelling."""
    if isinstance(given, dict):
        return {key: _respelt(value, names) for key, value in given.items()}
    if isinstance(given, list):
        return [_respelt(value, names) for value in given]
    return names.get(" ".join(given.split()).casefold(), given) if isinstance(given, str) else given


def lay_over(standard: T, text: str) -> T:
    """The tables under these house rules. The ruleset must still check that they make a game."""
    if not text:
        return standard
    data, given = _data(standard), read_toml(text)
    spellings: dict[str, set[str]] = {}
    for name in _strings(data):
        spellings.setdefault(name.casefold(), set()).add(name)
    names = {key.casefold(): key for table in given.values() if isinstance(table, dict) for key in table}
    names = {small: name for small, name in names.items() if small not in spellings}
    names |= {small: next(iter(found)) for small, found in spellings.items() if len(found) == 1}
    with naming_misplaced_keys(type(standard)):
        merged = _merged(data, _respelt(given, names), inspect.type_info(type(standard)), "")
    return typed(merged, type(standard))


def _differences(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[Difference]:
    old, new = _by_name(old), _by_name(new)
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), (*path, key))
    elif old != new:
        yield Difference(path, old, new)


def differences(standard: Struct, here: Struct) -> list[Difference]:
    return list(_differences(_data(standard), _data(here), ()))


def printable(tables: Struct) -> dict[str, Any]:
    """For `as_toml`, in the shape that house rules take. A row leaves out what is as the default."""

    def trimmed(value: Any, depth: int) -> Any:
        if isinstance(value, Struct):
            given = ((field, getattr(value, field.name)) for field in structs.fields(value))
            value = {field.encode_name: it for field, it in given if depth < 2 or it != field.default}
        if isinstance(value, dict):
            cells = ((key, trimmed(it, depth + 1)) for key, it in value.items())
            return {str(key): it for key, it in cells if it not in (None, "", [], {})}
        return _by_name([trimmed(it, depth + 1) for it in value]) if isinstance(value, list | tuple) else value

    printed: dict[str, Any] = trimmed(tables, 0)
    return printed
