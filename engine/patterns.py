"""The little language in which an order's form is declared once.

    BUILD|BUY [<n>] <unit> AT <world>

Capitals are keywords, the first of several being the canonical one. `[...]` is optional. `<field>` is the slot of that
name and `<field:slot>` names them apart; `<field:A|B>` is a choice of keywords. `<field>...` is a list parted by
commas, and a bare `,` is a comma that must be typed.
"""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeAlias

from engine.names import Names, names_of
from engine.paths import Field, Keyword, Part, Path, Shape, match, misfits, shape_of
from engine.slots import Choice, Fault, Reading, Several, Slot, Words, vocabulary_of

_TOKEN = re.compile(r"[\[\],]|<[^>]+>(?:\.\.\.)?|[^\s\[\],<]+")


Tree: TypeAlias = list["Part | Tree"]  # a nested list is optional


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


class Patterned(Slot):
    """A slot that is a choice of patterns, so that their parts too can be written in any order."""

    @abstractmethod
    def patterns_inside(self) -> Sequence["Pattern"]: ...


class Pattern(Patterned):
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

    def vocabulary(self, view: Any) -> Sequence[Names] | None:
        inner = vocabulary_of((part.slot for part in self.paths[0] if isinstance(part, Field)), view)
        keywords = tuple(word for part in self.paths[0] if isinstance(part, Keyword) for word in part.spellings)
        return None if inner is None else [*inner, names_of(keywords)]

    def patterns_inside(self) -> Sequence["Pattern"]:
        return (self,)

    @cached_property
    def _shapes(self) -> list[Shape]:
        defaulted = {name for name, (_, spelling) in self._blank.items() if spelling}
        shapes = []
        for filled in dict.fromkeys(frozenset(_fields(list(path))) for path in self.paths):
            if defaulted <= filled:  # a default is always spelt out
                shapes.append(shape_of([part for part, needs in self._plan if _spelt(part, needs, filled)]))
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
            if len(path) <= len(words) and match(path, 0, words, small, 0, view, found):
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
            for start, end, slot in misfits(path, 0, words, small, 0, view):
                fault = slot.fault(words[start:end], view)
                rank = (1, keywords, fault.sureness > 1, start, fault.sureness, end)
                if rank > best[0]:
                    best = rank, fault  # type: ignore[assignment]
        return best
