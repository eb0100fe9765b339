"""The little language in which an order's form is declared once.

    BUILD|BUY [<n>] <unit> AT <world>

Capitals are keywords, the first of several being the canonical one. `[...]` is optional. `<field>` is the slot of that
name and `<field:slot>` names them apart; `<field:A|B>` is a choice of keywords. `<field>...` is a list parted by
commas, and a bare `,` is a comma that must be typed.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from engine.slots import Choice, Fault, Reading, Several, Slot, Words

_TOKEN = re.compile(r"[\[\],]|<[^>]+>(?:\.\.\.)?|[^\s\[\],<]+")


class Keyword(NamedTuple):
    canonical: str
    spellings: tuple[str, ...]  # in small letters


class Field(NamedTuple):
    name: str
    slot: Slot
    usage: str


Part: TypeAlias = Keyword | Field
Tree: TypeAlias = list["Part | Tree"]  # a nested list is optional
Path: TypeAlias = tuple[Part, ...]  # one way through the optional groups


def _tree(tokens: Iterator[str], slots: Mapping[str, Slot]) -> Tree:
    tree: Tree = []
    for token in tokens:
        if token == "]":
            break
        if token == "[":
            tree.append(_tree(tokens, slots))
        elif token[0] == "<":
            name, _, kind = token[1 : token.index(">")].partition(":")
            kind = kind or name
            slot, usage = (Choice(*kind.split("|")), kind) if kind.isupper() else (slots[kind], f"<{kind}>")
            tree.append(Field(name, Several(slot), f"{usage}, ...") if token[-1] == "." else Field(name, slot, usage))
        else:
            tree.append(Keyword(token.split("|")[0], tuple(token.lower().split("|"))))
    return tree


def _paths(tree: Tree) -> list[Path]:
    paths: list[Path] = [()]
    for node in tree:
        endings = [*_paths(node), ()] if isinstance(node, list) else [(node,)]
        paths = [path + ending for path in paths for ending in endings]
    return paths


def _usage(tree: Tree) -> str:
    return " ".join(
        f"[{_usage(node)}]" if isinstance(node, list) else node.usage if isinstance(node, Field) else node.canonical
        for node in tree
    ).replace(" ,", ",")


def _fields(tree: Tree) -> list[str]:
    return [part.name for part in _paths(tree)[0] if isinstance(part, Field)]


def _spelling_plan(tree: Tree, needs: tuple[str, ...] = ()) -> Iterator[tuple[Part, tuple[str, ...]]]:
    """Each part, with the fields of which one must be filled for it to be spelt."""
    for node in tree:
        if isinstance(node, list):
            yield from _spelling_plan(node, tuple(_fields(node)) or needs)
        else:
            yield node, needs


def _spelt(part: Part, needs: tuple[str, ...], filled: frozenset[str]) -> bool:
    return part.name in filled if isinstance(part, Field) else not needs or not filled.isdisjoint(needs)


class _Shape(NamedTuple):
    """A path's canonical spelling, with a group for each field."""

    cut: re.Pattern[str]
    fields: tuple[tuple[int, str, Callable[[str, Any], Any]], ...]  # each one's group, name and `read_back`


def _shape(parts: Sequence[Part]) -> _Shape:
    """A wrong cut does no harm: its pieces do not read back, and the line is left to the search."""
    pieces = []
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        if isinstance(part, Keyword):
            pieces.append(re.escape(part.canonical))
        elif isinstance(following, Field):
            pieces.append("([^ ]+)" if part.slot.widest == 1 else "(.+?)")
        else:
            pieces.append("(.+)")
    fields = [part for part in parts if isinstance(part, Field)]
    readers = tuple((group, field.name, field.slot.read_back) for group, field in enumerate(fields, 1))
    return _Shape(re.compile(" ".join(pieces).replace(" ,", ",")), readers)


class Pattern(Slot):
    """Keywords and slots, read as `make(**fields)`. It is a slot itself, so patterns nest.

    A field that is left out takes its value from `defaults`, and is then spelt out; otherwise it is None.
    """

    def __init__(
        self,
        pattern: str,
        make: Callable[..., Any],
        slots: Mapping[str, Slot],
        defaults: Mapping[str, Any] | None = None,
    ) -> None:
        tree = _tree(iter(_TOKEN.findall(pattern)), slots)
        self.make = make
        self.usage = _usage(tree)
        self.paths = _paths(tree)
        self._plan = list(_spelling_plan(tree))
        self._blank: dict[str, Reading] = dict.fromkeys(_fields(tree), (None, ""))
        self._blank |= {name: (value, str(value)) for name, value in (defaults or {}).items()}
        self._unfilled = {name: value for name, (value, _) in self._blank.items()}

    def read(self, words: Words, view: Any) -> Reading | None:
        return self.read_along(self.paths, words, [word.lower() for word in words], view)

    @cached_property
    def _shapes(self) -> list[_Shape]:
        defaulted = {name for name, (_, spelling) in self._blank.items() if spelling}
        shapes = []
        for filled in dict.fromkeys(frozenset(_fields(list(path))) for path in self.paths):
            if defaulted <= filled:  # a default is always spelt out
                shapes.append(_shape([part for part, needs in self._plan if _spelt(part, needs, filled)]))
        return shapes

    def read_back(self, spelling: str, view: Any) -> Any:
        for cut, fields in self._shapes:
            if found := cut.fullmatch(spelling):
                values = self._unfilled.copy()
                for group, name, read_back in fields:
                    values[name] = value = read_back(found[group], view)
                    if value is None:
                        break
                else:
                    return self.make(**values)
        return None

    def read_along(self, paths: Sequence[Path], words: Words, small: list[str], view: Any) -> Reading | None:
        for path in paths:
            found: dict[str, Reading] = {}
            if len(path) <= len(words) and _match(path, 0, words, small, 0, view, found):
                found = self._blank | found
                spelt = [
                    found[part.name][1] if isinstance(part, Field) else part.canonical
                    for part, needs in self._plan
                    if not needs or any(found[name][1] for name in needs)
                ]
                value = self.make(**{name: reading[0] for name, reading in found.items()})
                return value, " ".join(filter(None, spelt)).replace(" ,", ",")
        return None

    def fault(self, words: Words, view: Any) -> Fault:
        return self.best_fault(words, view)[1]

    def best_fault(self, words: Words, view: Any) -> tuple[tuple[int, ...], Fault]:
        """The fault on the path that fits best, with a rank to compare it with other patterns'."""
        small = [word.lower() for word in words]
        known = {word for part in self.paths[0] if isinstance(part, Keyword) for word in part.spellings}
        best = (0, 0, 0, 0, len(known.intersection(small))), Fault(0, f"Write it as: {self.usage}")
        for path in self.paths:
            keywords = sum(isinstance(part, Keyword) for part in path)
            for start, end, slot in _misfits(path, 0, words, small, 0, view):
                fault = slot.fault(words[start:end], view)
                rank = (1, keywords, fault.sureness > 1, start, fault.sureness, end)
                if rank > best[0]:
                    best = rank, fault  # type: ignore[assignment]
        return best


def _ends(path: Path, index: int, slot: Slot, small: list[str], start: int) -> Sequence[int]:
    """Where the slot at `index` could end, longest first."""
    if index + 1 == len(path):
        return (len(small),) if start < len(small) else ()
    last = len(small) - (len(path) - index - 1)
    following = path[index + 1]
    if isinstance(following, Keyword):
        return [end for end in range(last, start, -1) if small[end] in following.spellings][-4:]
    return range(min(last, start + slot.widest, start + 12), start, -1)


def _match(
    path: Path, index: int, words: Words, small: list[str], at: int, view: Any, found: dict[str, Reading]
) -> bool:
    while index < len(path):
        part = path[index]
        if isinstance(part, Field):
            for end in _ends(path, index, part.slot, small, at):
                reading = part.slot.read(words[at:end], view)
                if reading and _match(path, index + 1, words, small, end, view, found):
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


def _misfits(
    path: Path, index: int, words: Words, small: list[str], at: int, view: Any
) -> Iterator[tuple[int, int, Slot]]:
    """Each first slot that cannot be read, over every way in which the keywords are in place."""
    if index == len(path) or not _fits(path, index, small, at):
        return
    part = path[index]
    if isinstance(part, Keyword):
        yield from _misfits(path, index + 1, words, small, at + 1, view)
        return
    for end in _ends(path, index, part.slot, small, at):
        if part.slot.read(words[at:end], view):
            yield from _misfits(path, index + 1, words, small, end, view)
        elif _fits(path, index + 1, small, end):
            yield at, end, part.slot
