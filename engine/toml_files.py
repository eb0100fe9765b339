"""TOML as people type it: configs, modules, house rules and scenarios."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from engine.names import Names, either
from engine.ruleset import RuleError
from engine.typed_quotes import tidy
from engine.validation import refuse

LARGEST = 100_000  # characters
_WIDEST = 140  # of a row that is printed on one line


def _parsed(text: str) -> dict[str, Any]:
    text = tidy(text)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RuleError(f"It is not valid TOML: {_cause(text, error)}.") from None


def _cause(text: str, error: Exception) -> str:
    lines = text.split("\n")
    if found := re.search(r"at line (\d+), column (\d+)", str(error)):
        number, rest = found[1], lines[int(found[1]) - 1][int(found[2]) - 1 :]
        if rest.startswith(("```", "~~~")):
            return f"line {number} is a code fence; take out both lines of {rest[:3]}"
        if word := re.match(r"(?i)(true|false|yes|no)\b", rest):
            return f"line {number} has {word[1]}; write true or false, in small letters"
    if re.match("Cannot (overwrite|declare)|Duplicate", str(error)):
        return f"{error}; a key or a heading may be given only once"
    if not isinstance(error, tomllib.TOMLDecodeError) and (digits := re.search(r"\d[\d_]{639,}", text)):
        line = text.count("\n", 0, digits.start()) + 1
        return f"line {line} has a number of {len(digits[0])} digits; write a smaller one"
    return f'{error}; write each line as key = "value", with quotes round a key that has a space'


def _check_size(text: str, largest: int) -> None:
    if len(text) > largest:
        raise RuleError(f"It has {len(text) // 1000} KB, and may have {largest // 1000} KB at most; shorten it.")


def read_toml(text: str, largest: int = LARGEST) -> dict[str, Any]:
    """The host puts the file's name before a refusal."""
    _check_size(text, largest)
    if not (data := _parsed(text)):
        raise RuleError("It is empty; put something in it, or leave it out.")
    return data


def check_new_file(text: str) -> None:
    """What a file must pass when it is handed in. A stored game's need not: there, the later of two like keys holds."""
    _check_size(text, LARGEST)
    try:
        data = _parsed(text)
    except RuleError:
        return  # it need not be TOML, and if it must, its ruleset will say so
    _check_once(data, "")


def _check_once(data: Any, where: str) -> None:
    for item in data if isinstance(data, list) else ():
        _check_once(item, where)
    seen: dict[str, str] = {}
    for key, value in data.items() if isinstance(data, dict) else ():
        path = f"{where}.{key}".lstrip(".")
        if (first := seen.setdefault(_plain(key), key)) != key:
            refuse(path, f'it is given twice, as "{first}" and as "{key}"; keep one')
        _check_once(value, path)


@lru_cache(maxsize=4096)
def _plain(key: str) -> str:
    return " ".join(re.sub(r"[-_]", " ", key.replace("’", "'")).casefold().split())


def same_key(key: str, known: Iterable[str]) -> str | None:
    """The known key that it is, in any letter case and with any spaces or hyphens."""
    plain = _plain(key)
    return next((other for other in known if _plain(other) == plain), None)


def known_key(where: str, key: str, known: Iterable[str], noun: str = "key") -> str:
    """The same, or a refusal that offers the nearest. `where` is the table that holds it, as in "houses.Lortran"."""
    known = list(known)
    if (found := same_key(key, known)) is not None:
        return found
    near = Names(known).matches(key) or Names(known).suggest(key)
    listed = ", ".join(known[:30]) + (f" and {len(known) - 30} more" if known[30:] else "")
    remedy = f"did you mean {either(near)}?" if near else f"choose from {listed or 'none'}."
    raise RuleError(f'There is no {noun} "{key}"{f" under {where}" if where else ""}; {remedy}')


def as_toml(data: Mapping[str, Any]) -> str:
    """Short: a row takes one line, unless it is long or has a table inside it. A value of None is left out."""
    import tomlkit

    def inline(value: Any) -> Any:
        if isinstance(value, Mapping):
            table = tomlkit.inline_table()
            table.update({str(key): inline(inner) for key, inner in value.items() if inner is not None})
            return table
        if isinstance(value, list | tuple):
            array = tomlkit.array()
            array.extend(map(inline, value))
            return array.multiline(any(isinstance(item, Mapping) for item in value) or len(array.as_string()) > _WIDEST)
        return value

    def is_large(row: Mapping[str, Any]) -> bool:
        return any(isinstance(inner, Mapping) for inner in row.values()) or len(inline(row).as_string()) > _WIDEST

    def section(table: Mapping[str, Any], depth: int) -> dict[str, Any]:
        rows = {str(key): value for key, value in table.items() if value is not None}
        nested = [key for key, value in rows.items() if isinstance(value, Mapping) and (not depth or is_large(value))]
        flat = {key: inline(value) for key, value in rows.items() if key not in nested}
        return flat | {key: section(rows[key], depth + 1) for key in nested}

    return tomlkit.dumps(section(data, 0))
