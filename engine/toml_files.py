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
_SLIPS = (  # each a pattern for the faulty line, with ‸ where TOML gave up, and its remedy
    (r"(?i)‸(true|false|yes|no) *(?:$|[,}\]#])", "has {}; write true or false, in small letters"),
    (r"‸ *//", "has a comment after //; start it with # instead"),
    (r"\d(?:‸,|,‸)\d{3}\b|= *\d+,\d{3} *‸|\b0‸\d", "has a number that TOML cannot read; write it as in 5 or 1000"),
    (r"\\.?‸", "has a backslash; put that value in 'single quotes'"),
    (r"{[^}]*‸ *(?:$|#)", "leaves a brace open; write all that is in braces on one line"),
    (r"[\"\d] +‸[\"\d]", "lacks a comma between two values"),
    (r"= *‸[^\W\d]", 'has words with no quotes round them; write it as key = "words"'),
)


class UnknownKey(RuleError):
    def __init__(self, message: str, where: str = "", key: str = "") -> None:
        """Unpickling gives it the message alone, and sets the rest afterwards."""
        super().__init__(message)
        self.where, self.key = where, key


def _parsed(text: str) -> dict[str, Any]:
    text = tidy(text) + "\n"  # so that a fault at the very end has a line, too
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise RuleError(f"It is not valid TOML: {_cause(text, error)}.") from None


def _cause(text: str, error: Exception) -> str:
    def line_of(found: re.Match[str]) -> int:
        return text.count("\n", 0, found.start()) + 1

    if fence := re.search(r"(?m)^ *(```|~~~)", re.split("\"{3}|'{3}", text)[0]):
        return f"line {line_of(fence)} is a code fence; take out both lines of {fence[1]}, and all outside them"
    if re.match("Cannot (overwrite|declare)|Duplicate", str(error)):
        return f"{error}; a key or a heading may be given only once"
    if not isinstance(error, tomllib.TOMLDecodeError) and (digits := re.search(r"\d[\d_]{639,}", text)):
        return f"line {line_of(digits)} has a number of {len(digits[0])} digits; write a smaller one"
    if place := re.search(r"at line (\d+), column (\d+)", str(error)):
        line, at = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
        for pattern, remedy in _SLIPS:
            if slip := re.search(pattern, f"{line[max(0, at - 200) : at]}‸{line[at : at + 200]}"):
                return f"line {place[1]} {remedy.format(*slip.groups())}"
    return f'{error}; write each line as key = "value", with quotes round a key that has a space'


def _check_size(text: str, largest: int) -> None:
    if len(text) > largest:
        raise RuleError(f"It has {len(text) // 1000} KB, and may have {largest // 1000} KB at most; shorten it.")


def read_toml(text: str, largest: int = LARGEST) -> dict[str, Any]:
    """The host puts the file's name before a refusal."""
    _check_size(text, largest)
    if not (data := _parsed(text)):
        raise RuleError("It is empty; put something in it.")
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
    shown = key if len(key) < 80 else f"{key[:40]}..."
    refusal = f'There is no {noun} "{shown}"{f" under {where}" if where else ""}'
    raise UnknownKey(f"{refusal}; {remedy}", where, key) if noun == "key" else RuleError(f"{refusal}; {remedy}")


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
