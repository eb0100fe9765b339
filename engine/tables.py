"""TOML read into typed tables: the config, a game's fixed facts, house rules, modules and scenarios alike.

Keys and choices may be in any letter case, and a number may be in quotes. A refusal names the one key at fault.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.resources import files
from types import UnionType
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, Union, get_args, get_origin

import msgspec
from msgspec import Struct, structs

from engine.names import either
from engine.ruleset import RuleError
from engine.toml_files import UnknownKey, known_key, read_toml, same_key
from engine.validation import refuse

S = TypeVar("S", bound=Struct)
Respell: TypeAlias = Callable[[str, Any, str], Any]  # a field's name, its value as typed and its path: the value meant

_JARGON = {
    "int": "a whole number",
    "str": "words in quotes",
    "bool": "true or false",
    "float": "a number with a point",
    "array": "a list in square brackets",
    "object": "keys in braces",
}
_UNPRINTABLE = 10**4000  # Python refuses to put a longer number into words, so no later check could name it
_ANSWERS = {"yes": True, "on": True, "no": False, "off": False}
_fields = cache(structs.fields)


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this, with `frozen=True`, for the file and for each kind of row."""


def load_tables(package: str, kind: type[S]) -> S:
    """Read the package's tables.toml."""
    text = files(package).joinpath("tables.toml").read_text(encoding="utf-8")
    return typed(read_toml(text, largest=len(text)), kind)


@contextmanager
def naming_misplaced_keys(kind: type[Struct]) -> Iterator[None]:
    """For a file of that kind. A line that is added at its end falls under the last heading, which is easily missed."""
    try:
        yield
    except UnknownKey as unknown:
        homes = {field.encode_name: _alternatives(field.type)[0] for field in _fields(kind)}
        plain = [key for key, hint in homes.items() if not (_is_table(hint) or get_origin(hint) is dict)]
        places = {"at the top, above every heading": plain} | {
            f"under the heading [{key}]": [field.encode_name for field in _fields(hint)]
            for key, hint in homes.items()
            if _is_table(hint)
        }
        if found := [place for place, keys in places.items() if same_key(unknown.key, keys)]:
            stands = f" stands under {unknown.where}, but" if unknown.where else ""
            raise RuleError(f'"{unknown.key}"{stands} belongs {either(found)}; move its line there.') from None
        raise


def typed(data: dict[str, Any], kind: type[S], respell: Respell | None = None) -> S:
    with naming_misplaced_keys(kind):
        return _table(data, kind, "", respell)


def _is_table(hint: Any) -> bool:
    return isinstance(hint, type) and issubclass(hint, Struct)


def _table(data: dict[str, Any], kind: type[S], where: str, respell: Respell | None) -> S:
    """Rows are converted one by one, since msgspec does not name a mapping's key in its errors."""
    fields, row = {field.encode_name: field for field in _fields(kind)}, {}
    for written, value in data.items():
        key = known_key(where, written, fields)
        path = f"{where}.{key}".lstrip(".")
        row[key] = _read(respell(key, value, path) if respell else value, fields[key].type, path, respell)
    if missing := [key for key, field in fields.items() if field.required and key not in row]:
        raise RuleError(f"{where}.{missing[0]} is missing; add it.".lstrip("."))
    table: S = _converted(row, kind, where)
    return table


def _alternatives(hint: Any) -> list[Any]:
    """Without their bounds."""
    if get_origin(hint) is Annotated:
        return _alternatives(get_args(hint)[0])
    if get_origin(hint) in (Union, UnionType):
        return [one for inner in get_args(hint) for one in _alternatives(inner)]
    return [hint]


def _bounds(hint: Any) -> list[msgspec.Meta]:
    inner = get_args(hint) if get_origin(hint) in (Annotated, Union, UnionType) else ()
    return [hint] if isinstance(hint, msgspec.Meta) else [bound for one in inner for bound in _bounds(one)]


def _words(text: str, hint: Any, where: str) -> Any:
    kinds = _alternatives(hint)
    if bool in kinds and str not in kinds:
        return _ANSWERS.get(text.lower(), text)
    for bound in _bounds(hint):
        if bound.pattern and bound.description and not re.search(bound.pattern, text):
            refuse(where, f"write {bound.description}")
    choices = [it for kind in kinds if get_origin(kind) is Literal for it in get_args(kind) if isinstance(it, str)]
    if choices and int in kinds and same_key(text, choices) is None:
        return int(text) if re.fullmatch(r"\d{1,9}", text) else refuse(where, f"write a number, or {either(choices)}")
    return known_key(where, text, choices, "choice") if choices else text


def _read(data: Any, hint: Any, where: str, respell: Respell | None) -> Any:
    if isinstance(data, int) and abs(data) > _UNPRINTABLE:
        refuse(where, "the number has thousands of digits; write a smaller one")
    kinds = _alternatives(hint)
    if isinstance(data, str):
        return _words(data, hint, where)
    for kind in kinds:
        origin, inner = get_origin(kind), get_args(kind)
        if isinstance(data, dict) and origin is dict:
            rows = {}
            for name, value in data.items():
                path = f"{where}.{name}"
                rows[" ".join(name.split())] = _converted(_read(value, inner[1], path, respell), inner[1], path)
            return rows
        if isinstance(data, dict) and _is_table(kind):
            return _table(data, kind, where, respell)
        if isinstance(data, list) and (origin is list or inner[1:] == (...,)):
            return [_read(item, inner[0], _path_of(item, where, at), respell) for at, item in enumerate(data)]
    return data


def _path_of(item: Any, where: str, at: int) -> str:
    return f"{where}.{item['name']}" if isinstance(item, dict) and "name" in item else f"{where}[item {at + 1}]"


def _converted(data: Any, hint: Any, where: str) -> Any:
    try:
        return msgspec.convert(data, hint, strict=False, str_keys=True)
    except msgspec.ValidationError as error:
        cause, _, path = re.sub(" - at `key` in ", " for a key - at ", str(error)).partition(" - at `$")
        cause = re.sub(r"`([a-z |]+)`", _in_words, cause).replace(">=", "of at least").replace("<=", "of at most")
        cause = cause.replace("length of at", "length at")
        path = re.sub(r"\[(\d+)\]", lambda at: f"[item {int(at[1]) + 1}]", path)
        refuse((where + path.rstrip("`")).lstrip(".") or "It", cause[0].lower() + cause[1:])


def _in_words(types: re.Match[str]) -> str:
    return " or ".join(_JARGON.get(name, name) for name in types[1].split(" | ") if name != "null")
