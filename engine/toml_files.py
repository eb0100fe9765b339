"""TOML as people type it: configs, modules, house rules and scenarios."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from typing import Any

from engine.names import Names, either
from engine.ruleset import RuleError

LARGEST = 100_000  # characters
_WIDEST = 140  # of a row that is printed on one line
_ODD_SPACE = re.compile(r"[^\S\n\t ]|[\u200b-\u200d\u2060\ufeff]")
_PIECE = re.compile(
    r"""(?P<kept>\"\"\"[\s\S]*?\"\"\"|\'\'\'[\s\S]*?\'\'\'|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|\#.*)"""
    r"""|[“”„"](?P<double>[^“”„"\n]*)[“”"]|[‘’](?P<single>(?:[^‘’\n]|(?<=\w)’(?=\w))*)[‘’]|[^"'#“”„‘’]+"""
)


def _straight(piece: re.Match[str]) -> str:
    if piece["kept"]:
        return piece["kept"]
    inside = piece["double"] if piece["single"] is None else piece["single"]
    return _ODD_SPACE.sub(" ", piece.group()) if inside is None else f'"{inside}"'


def tidy(text: str) -> str:
    """Undo what word processors and web pages do to quotes and spaces, leaving the inside of strings alone."""
    return _PIECE.sub(_straight, text.replace("\r\n", "\n"))


def check_size(text: str, largest: int = LARGEST) -> None:
    if len(text) > largest:
        raise RuleError(f"It has {len(text) // 1000} KB, and may have {largest // 1000} KB at most; shorten it.")


def read_toml(text: str, largest: int = LARGEST) -> dict[str, Any]:
    """The host puts the file's name before a refusal."""
    check_size(text, largest)
    try:
        data = tomllib.loads(tidy(text))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        remedy = 'write each line as key = "value", with quotes round a key that has a space'
        raise RuleError(f"It is not valid TOML: {error}; {remedy}.") from None
    if not data:
        raise RuleError("It is empty; put something in it, or leave it out.")
    return data


def _plain(key: str) -> str:
    return " ".join(re.sub(r"[-_]", " ", key.replace("’", "'")).casefold().split())


def same_key(key: str, known: Iterable[str]) -> str | None:
    """The known key that it is, in any letter case and with any spaces or hyphens."""
    return next((other for other in known if _plain(other) == _plain(key)), None)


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
