"""A form's pattern, regrouped into parts that may be written in any order."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple, TypeAlias

from engine import english
from engine.forms import Form
from engine.paths import Field, Keyword, Path
from engine.patterns import Pattern, Patterned
from engine.slots import Name, Number, Slot, Text, Words

Spellings: TypeAlias = Mapping[Words, int]  # each way to write a keyword, and how far-fetched it is


class Part(NamedTuple):
    kind: Literal["verb", "word", "title", "field"]  # a title, such as ALLY, stands before whoever acts
    keyword: str = ""  # canonical; for a field, its label
    spellings: Spellings = {}  # noqa: RUF012
    name: str = ""  # of the field
    slot: Slot | None = None
    counted: bool = False  # the pattern has a number before it


class Frame(NamedTuple):
    form: Form
    usage: str
    parts: tuple[Part, ...]
    verb: Part
    first_field: int | None
    has_actor: bool  # its first field is whoever acts, and comes before the verb

    @property
    def is_move(self) -> bool:
        return self.verb.keyword == "MOVE"

    @property
    def remedy(self) -> str:
        return f" Write it as: {self.usage}" if self.form.is_listed else ""

    @property
    def is_purchase(self) -> bool:
        return self.verb.keyword in ("BUILD", "BUY")

    @property
    def may_be_a_setting(self) -> bool:
        return not (self.has_actor or self.is_move or self.is_purchase)


def spellings_of(keyword: Keyword, synonyms: Mapping[str, str], is_verb: bool = False) -> Spellings:
    listed = f"{english.SYNONYMS.get(keyword.canonical, '')}, {synonyms.get(keyword.canonical, '')}"
    found = {phrase: int(len(phrase) == 1) for phrase in english.phrases(listed)}  # a whole phrase is no accident
    found |= {(word,): 1 for word in english.PREPOSITIONS.get(keyword.canonical, ())}
    if is_verb and keyword.canonical == "MOVE":
        found |= dict.fromkeys(english.phrases(english.AIMED), 1)
    found |= {(word,): 0 for word in keyword.spellings}
    if not is_verb:
        return found
    inflected = {(form, *rest): cost for (first, *rest), cost in found.items() for form in english.present_forms(first)}
    return inflected | found


def _flat(path: Path) -> Iterator[tuple[Path, bool]]:
    """With each nested pattern spelt out, and whether the third part at the latest came from one."""
    choices: list[Sequence[Path]] = [
        [inner for pattern in part.slot.patterns_inside() for inner in pattern.paths]
        if isinstance(part, Field) and isinstance(part.slot, Patterned)
        else [(part,)]
        for part in path
    ]
    for chosen in product(*choices):
        nested = [at for at, inner in enumerate(chosen) if inner[0] is not path[at] and isinstance(inner[0], Keyword)]
        yield tuple(part for inner in chosen for part in inner), nested[:1] == [2] and isinstance(path[1], Field)


def _parts(path: Path, verb_at: int, synonyms: Mapping[str, str]) -> Iterator[Part]:
    label: Keyword | None = None
    counted = False
    for at, (part, following) in enumerate(zip(path, [*path[1:], None], strict=True)):
        if isinstance(part, Field):
            if isinstance(part.slot, Number) and isinstance(following, Field) and isinstance(following.slot, Name):
                counted = True
                continue
            spellings = spellings_of(label, synonyms) if label else {}
            yield Part("field", label.canonical if label else "", spellings, part.name, part.slot, counted)
            label, counted = None, False
        elif at == verb_at:
            yield Part("verb", part.canonical, spellings_of(part, synonyms, is_verb=True))
        elif at < verb_at:
            yield Part("title", part.canonical, spellings_of(part, synonyms))
        elif isinstance(following, Field):
            label = part
        else:
            yield Part("word", part.canonical, spellings_of(part, synonyms))


def frames_of(form: Form, pattern: Pattern, synonyms: Mapping[str, str]) -> Iterator[Frame]:
    """A path with free text in it has none, since any words at all would fit it."""
    frames = []
    for written in pattern.paths:
        for path, titled in _flat(written):
            verb_at = 2 if titled else next((at for at, part in enumerate(path) if isinstance(part, Keyword)), None)
            if verb_at is None or any(isinstance(part, Field) and isinstance(part.slot, Text) for part in path):
                continue
            parts = tuple(_parts(path, verb_at, synonyms))
            verb = next(part for part in parts if part.kind == "verb")
            first = next((at for at, part in enumerate(parts) if part.slot), None)
            frames.append(Frame(form, pattern.usage, parts, verb, first, has_actor=verb_at > 0))
    # A count may be left out anyway, so the path without one adds nothing.
    counted = {part.name for frame in frames for part in frame.parts if part.counted}
    return (frame for frame in frames if all(part.counted or part.name not in counted for part in frame.parts))
