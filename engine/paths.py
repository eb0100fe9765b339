"""One way through a pattern, and how a line is fitted to it."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias

from engine.slots import Reading, Slot, Words


class Keyword(NamedTuple):
    canonical: str
    spellings: tuple[str, ...]  # in small letters


class Field(NamedTuple):
    name: str
    slot: Slot
    usage: str


Part: TypeAlias = Keyword | Field
Path: TypeAlias = tuple[Part, ...]  # one way through the optional groups


class Shape(NamedTuple):
    """A path's canonical spelling, with a group for each field."""

    cut: re.Pattern[str]
    fields: tuple[tuple[int, str, Callable[[str, Any], Any]], ...]  # each one's group, name and `read_back`


def shape_of(parts: Sequence[Part]) -> Shape:
    """A wrong cut does no harm: its pieces do not read back, and the line is left to the search."""
    pieces = []
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if isinstance(part, Keyword):
            pieces.append(re.escape(part.canonical))
        else:
            pieces.append(f"({part.slot.outline or ('.+?' if isinstance(following, Field) else '.+')})")
    fields = [part for part in parts if isinstance(part, Field)]
    readers = tuple((group, field.name, field.slot.read_back) for group, field in enumerate(fields, 1))
    return Shape(re.compile(" ".join(pieces).replace(" ,", ",")), readers)


def _ends(path: Path, index: int, slot: Slot, small: list[str], start: int) -> Sequence[int]:
    """Where the slot at `index` could end, longest first."""
    if index + 1 == len(path):
        return (len(small),) if start < len(small) else ()
    last = len(small) - (len(path) - index - 1)
    following = path[index + 1]
    if isinstance(following, Keyword):
        return [end for end in range(last, start, -1) if small[end] in following.spellings][-4:]
    return range(min(last, start + slot.widest, start + 12), start, -1)


def match(
    path: Path, index: int, words: Words, small: list[str], at: int, view: Any, found: dict[str, Reading]
) -> bool:
    while index < len(path):
        part = path[index]
        if isinstance(part, Field):
            for end in _ends(path, index, part.slot, small, at):
                reading = part.slot.read(words[at:end], view)
                if reading and match(path, index + 1, words, small, end, view, found):
                    found[part.name] = reading
                    return True
            return False
        if at == len(small) or small[at] not in part.spellings:
            return False
        index += 1
        at += 1
    return at == len(small)


def _fits(path: Path, index: int, small: list[str], at: int) -> bool:
    """Whether the keywords are in place, whatever the slots hold."""
    if index == len(path):
        return at == len(small)
    part = path[index]
    if isinstance(part, Field):
        return any(_fits(path, index + 1, small, end) for end in _ends(path, index, part.slot, small, at))
    return at < len(small) and small[at] in part.spellings and _fits(path, index + 1, small, at + 1)


def misfits(
    path: Path, index: int, words: Words, small: list[str], at: int, view: Any
) -> Iterator[tuple[int, int, Slot]]:
    """Each first slot that cannot be read, over every way in which the keywords are in place."""
    if index == len(path) or not _fits(path, index, small, at):
        return
    part = path[index]
    if isinstance(part, Keyword):
        yield from misfits(path, index + 1, words, small, at + 1, view)
        return
    for end in _ends(path, index, part.slot, small, at):
        if part.slot.read(words[at:end], view):
            yield from misfits(path, index + 1, words, small, end, view)
        elif _fits(path, index + 1, small, end):
            yield at, end, part.slot
