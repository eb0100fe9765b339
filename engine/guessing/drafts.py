"""Each way to put a clause's things into a form's fields, with a score for the words that speak for it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from engine import english
from engine.guessing import words
from engine.guessing.cues import HINT, NEAR, OWN, PLAIN, TOPIC, Cue, Cues
from engine.guessing.likeness import stems
from engine.guessing.spotting import FIRM, Thing, Word
from engine.reading.frames import Frame, Part
from engine.slots import Name, Several, Slot, words_of

NAMED, NUMBER, COUNT, LABEL = 3.0, 1.6, 1.0, 1.0
_WIDEST = 10  # of the drafts that are kept for one form
_MOST_NAMES = 5  # that one thing is tried as
# How well a preposition does for a field's label, where it is not that label. Any other is a conflict.
_FITS = {
    "TO": {"AT": 0.1, "AGAINST": 1, "FOR": 0.7, "": -0.2, "FROM": -9},
    "FROM": {"AT": 0.9, "BUT": 0.5, "": -0.1},
    "AT": {"FOR": 0.5, "FROM": -0.3, "TO": -1, "": -0.5},
    "ON": {"AT": 1, "AGAINST": 1, "TO": 0.5, "FOR": 0, "FROM": 0, "WITH": 0, "": -0.3},
    "AGAINST": {"AT": 0.3, "TO": 0, "FOR": 0, "": -0.5},
    "WITH": {"TO": 0, "FROM": 0, "AT": -0.3, "FOR": -0.5, "": 0},
    "FOR": {"TO": 0.3, "AGAINST": 0.5, "AT": -0.5, "WITH": -0.5, "VIA": 0, "": -0.3},
    "": {"AT": -0.2, "TO": -0.3, "WITH": 0, "FOR": -0.1, "AGAINST": -0.1, "VIA": -0.5, "FROM": -0.8, "BUT": -9},
}
_FITS["IN"] = _FITS["AT"]
_CONFLICT = -2.2
Takes = Literal["", "name", "counted"]


class Value(NamedTuple):
    thing: Thing
    name: str  # none for a number alone
    is_counted: bool
    gain: float


class Draft(NamedTuple):
    score: float
    frame: Frame
    fields: Mapping[int, tuple[Value, ...]]
    cues: tuple[int, ...] = ()  # the places of the words that speak for it
    said: float = 0  # how plainly its verb is there

    @property
    def values(self) -> list[Value]:
        return [value for values in self.fields.values() for value in values]


class Clause(NamedTuple):
    line: list[Word]
    things: list[Thing]
    cues: Mapping[str | int, list[Cue]]
    verb: str = ""  # of the order before it in the line
    is_conditional: bool = False


class Slots:
    """What each slot takes, found by asking it, so that a game's own kinds of slot need to say no more."""

    def __init__(self, view: Any) -> None:
        self.view = view
        self.effort = 0  # what is left for the line in hand
        self._known: dict[Slot, frozenset[str] | None] = {}
        self._takes: dict[tuple[Slot, str], Takes] = {}

    def reads(self, slot: Slot, text: str) -> bool:
        self.effort -= len(text)
        return slot.read(words_of(text), self.view) is not None

    def knows(self, slot: Slot, name: str) -> bool:
        if slot not in self._known:
            found = slot.vocabulary(self.view)
            self._known[slot] = None if found is None else frozenset().union(*(names.canonical for names in found))
        known = self._known[slot]
        return known is None or name in known

    def takes(self, slot: Slot, name: str) -> Takes:
        """For no name, whether it takes a number alone."""
        if (slot, name) not in self._takes:
            if not name:
                found: Takes = "counted" if self.reads(slot, "2") else ""
            elif not (self.knows(slot, name) or name[0].isdigit()):
                found = ""
            else:
                found = "counted" if self.reads(slot, f"1 {name}") else "name" if self.reads(slot, name) else ""
            self._takes[slot, name] = found
        return self._takes[slot, name]

    def values(self, part: Part, thing: Thing) -> list[Value]:
        assert part.slot
        slot, found = part.slot, []
        is_amount = not isinstance(slot, Name) and self.takes(slot, "")
        for name, sureness in thing.names.items():
            takes = self.takes(slot, name)
            is_counted = takes == "counted" or part.counted
            if takes and not (is_amount and is_counted and thing.count is None):
                found.append(
                    Value(
                        thing,
                        name,
                        is_counted,
                        NAMED * (1.7 * sureness - 0.7) + COUNT * bool(is_counted and thing.count),
                    )
                )
        if is_amount and thing.count is not None and not found:
            has_its_noun = any(self.knows(slot, name) for name in thing.names)
            found.append(Value(thing, "", True, NUMBER + HINT * has_its_noun))
        return sorted(found, key=lambda value: -value.gain)[: _MOST_NAMES * 2]

    def is_list(self, slot: Slot, values: Sequence[Value]) -> bool:
        spelt = ", ".join(f"{'1 ' * value.is_counted}{value.name}" for value in values)
        return isinstance(slot, Several) or (not isinstance(slot, Name) and len(values) < 5 and self.reads(slot, spelt))


class Drafter:
    def __init__(self, clause: Clause, slots: Slots, cues: Cues) -> None:
        self.clause, self.slots, self.line, self.cues = clause, slots, clause.line, cues
        self._values: dict[tuple[Slot | None, bool], list[list[Value]]] = {}

    def _options(self, part: Part) -> list[list[Value]]:
        """For each thing, what it may be in this field."""
        key = part.slot, part.counted
        if key not in self._values:
            self._values[key] = [self.slots.values(part, thing) for thing in self.clause.things]
        return self._values[key]

    def at_most(self, frame: Frame) -> float:
        """No draft of it scores more. It is 0 if there can be none."""
        if not (frame.verb.keyword in self.clause.cues or frame.form.is_listed or frame.is_move):
            return 0
        fields, missing = [], 0.0
        for part in frame.parts:
            if not part.slot:
                continue
            if any(options := self._options(part)):
                fields.append(options)
            elif (missing := missing + self._cost_of_lacking(frame, part)) >= 2:
                return 0
        self.slots.effort -= len(self.clause.things)
        gains = (
            max((values[0].gain + LABEL for values in each if values), default=0) for each in zip(*fields, strict=True)
        )
        return sum(gains) + self._evidence(frame, (), None)[0] - missing

    def drafts(self, frame: Frame) -> Iterator[Draft]:
        fields = [(index, part, self._options(part)) for index, part in enumerate(frame.parts) if part.slot]
        may_deny = any(value.name in words.DENIALS for _, _, options in fields for some in options for value in some)
        beam = [Draft(0, frame, {})]
        for at, thing in enumerate(self.clause.things):
            if (self.line[thing.start].is_denied and not may_deny) or self.slots.effort < 0:
                continue
            self.slots.effort -= len(beam) * sum(len(options[at]) for _, _, options in fields)
            beam += [
                Draft(draft.score + gain, frame, {**draft.fields, index: (*draft.fields.get(index, ()), value)})
                for draft in beam
                for index, part, options in fields
                for value in options[at]
                if (gain := self._gain(draft, index, part, value)) > 0
            ]
            beam = sorted(beam, key=lambda draft: -draft.score)[: _WIDEST * len(fields) or 1]
        self.slots.effort -= 3 * len(beam)
        for draft in beam:
            values = draft.values
            denies = any(value.name in words.DENIALS for value in values)
            denied = {self.line[value.thing.start].is_denied for value in values}
            missing = sum(self._cost_of_lacking(frame, part) for index, part, _ in fields if index not in draft.fields)
            if missing < 2 and (denies or True not in denied):
                gain, cues, said = self._evidence(frame, [value.thing for value in values if value.name], denies)
                if said < HINT and frame.verb.keyword not in words.GO_UNSAID:  # a long list is then no evidence
                    gain -= PLAIN * max(len(values) - len(draft.fields), len(values) - 2, 0)
                    gain -= NAMED * all(self.line[value.thing.start].weight < 1 for value in values)
                yield Draft(draft.score + gain - missing - 3 * (len(denied) > 1), frame, draft.fields, cues, said)

    def _cost_of_lacking(self, frame: Frame, part: Part) -> float:
        if frame.form.supply and part.name == frame.form.supply.place:
            return 0.4
        is_a_name = isinstance(part.slot.item if isinstance(part.slot, Several) else part.slot, Name)
        is_needed = (id(frame.form), frame.verb.keyword, part.name) not in self.cues.optional and not part.counted
        return 1.2 if is_a_name and is_needed else 9

    def _gain(self, draft: Draft, index: int, part: Part, value: Value) -> float:
        assert part.slot
        thing, others, frame = value.thing, draft.fields.get(index, ()), draft.frame
        weight, fit = self.line[thing.start].weight, self._fit(draft, part, thing)
        if not (frame.form.is_listed or fit > 0 or not part.keyword):
            return 0
        is_spare = fit < LABEL and (id(frame.form), frame.verb.keyword, part.name) in self.cues.optional
        gain = value.gain * weight + fit - 0.8 * is_spare - 0.1 * any(other > index for other in draft.fields)
        if not others:
            return gain
        last = others[-1].thing
        if (
            not value.name
            or any(other.name == value.name for other in others)
            or (weight != self.line[last.start].weight and not thing.is_joined)
        ):
            return 0
        between = [
            other for other in self.clause.things if last.end <= other.start < thing.start and other.sureness >= FIRM
        ]
        if self.slots.is_list(part.slot, (*others, value)):
            apart = (not thing.is_joined) + 1.2 * bool(between) + 1.5 * (thing.role == "FOR" != last.role)
            return gain - apart * (thing.role != "WITH")
        makes_orders = all(
            len(values) == 1 or isinstance(frame.parts[other].slot, Several)
            for other, values in draft.fields.items()
            if other != index
        )
        return gain - 0.7 if makes_orders and thing.is_joined and not between and not value.name.isupper() else 0

    def _fit(self, draft: Draft, part: Part, thing: Thing) -> float:
        label, role = part.keyword, thing.role
        if label == role:
            return LABEL * bool(label)
        before = tuple(word.small for word in self.line[max(thing.start - 3, 0) : thing.start])
        if label not in _FITS and any(before[at:] in part.spellings for at in range(3)):
            return LABEL
        if label in ("FROM", "TO") and not role and self.line[thing.end - 1].is_owner:
            return LABEL if label == "FROM" else -1
        if label == "TO" and not role and before and not words.AIMED.isdisjoint(stems(before[-1])):
            return 0.5  # "retake Fah"
        if label == "VIA" and role == "TO":  # "York-Kent-Frisia"
            following = next(
                (other for other in self.clause.things if other.start >= thing.end and other.sureness >= FIRM), None
            )
            return 0.5 if following and following.role == "TO" and following.start - thing.end < 4 else -9
        if label == "BUT" and not role:
            return LABEL if any(word.small in words.STAYING for word in self.line[thing.end : thing.end + 3]) else -9
        if label in ("VIA", "BUT"):
            return -9
        if label not in _FITS:
            return 0 if label in ("AND", ",") else _CONFLICT
        return _FITS[label].get(role, _CONFLICT)

    def _evidence(
        self, frame: Frame, used: Sequence[Thing], denies: bool | None
    ) -> tuple[float, tuple[int, ...], float]:
        """From its verb, its other keywords and its help, where those words are not the names in its fields."""
        taken: list[int] = []

        def best(*meanings: str | int) -> float:
            found = (
                (cue.strength * word.weight, cue.at)
                for meaning in meanings
                for cue in self.clause.cues.get(meaning, ())
                if (word := self.line[cue.at]).thing not in used
                and cue.at not in taken
                and (denies is not False or not word.is_denied)
            )
            strength, at = max(found, default=(0, 0))
            taken.extend([at] * bool(strength))
            return strength

        verb, is_listed = frame.verb.keyword, frame.form.is_listed
        score = said = best(verb)
        for part in (
            part for part in frame.parts if part.kind == "word" and part.keyword.lower() not in english.INDEFINITE
        ):
            strength = best(part.keyword)
            may_lack = is_listed and not any(other.keyword == "BUT" for other in frame.parts)
            is_a_route = any(thing.role == "TO" and not thing.is_joined for thing in used[1:])
            may_lack &= denies is None or said >= NEAR or (is_a_route if part.keyword == "ALL" else said > 0)
            score += min(strength, PLAIN) if strength else -9 if not may_lack else -1 if part.keyword == "ALL" else -2
        if frame.form.supply and denies is not None and (strength := best("ALL")) > PLAIN:
            score -= 0 if any(part.keyword == "ALL" for part in frame.parts) else strength
        hints = best(verb, id(frame.form)), best(verb, id(frame.form))
        score += sum(
            min(hint, TOPIC) * share for hint, share in zip(hints, (0.6, 0.4) if said else (1, 0.6), strict=True)
        )
        score += self._nouns(frame, used, taken)
        is_expected = verb == self.clause.verb or len(self.cues.listed) == 1
        score += HINT * bool(self.clause.is_conditional and said + hints[0])
        if denies is None:
            score += NEAR * is_expected
        elif said < NEAR:
            rival = self._strongest(self.cues.listed, used, taken)
            if (rival == OWN and self._opens_with_another(frame)) or (rival >= PLAIN and self.clause.is_conditional):
                score -= 9
            elif rival >= NEAR:
                score -= rival if rival == OWN else rival / 2
            elif is_expected:
                score, said = score + NEAR - said, NEAR
            score -= self._cost_unsaid(frame, said, hints[0], denies)
        elif self._strongest(["CANCEL"], used, taken) == OWN:
            score -= 9  # "cancel the move to Eden"
        return score - 0.5 * (not is_listed), tuple(taken), said

    def _cost_unsaid(self, frame: Frame, said: float, hint: float, denies: bool) -> float:
        verb = frame.verb.keyword
        needs_its_verb = denies or verb in words.DRASTIC or not (frame.form.is_listed or frame.is_move)
        if needs_its_verb and said < (NEAR if verb in words.DRASTIC else HINT):
            return 9
        return 1.8 if said + hint < 1 and verb not in words.GO_UNSAID else 0

    def _opens_with_another(self, frame: Frame) -> bool:
        """As a faulty MOVE does, which is then no BUILD."""
        verbs = self.cues.listed - {part.keyword for part in frame.parts}
        return any(
            cue == (0, OWN) and not self.line[0].thing for verb in verbs for cue in self.clause.cues.get(verb, ())
        )

    def _strongest(self, verbs: Iterable[str], used: Sequence[Thing], taken: Sequence[int]) -> float:
        """Of the words for these verbs that a draft leaves unexplained."""
        cues = (cue for verb in verbs for cue in self.clause.cues.get(verb, ()))
        return max((cue.strength for cue in cues if self._speaks(cue, used, taken)), default=0)

    def _speaks(self, cue: Cue, used: Sequence[Thing], taken: Sequence[int]) -> bool:
        word = self.line[cue.at]
        is_a_noun = cue.at > 0 and self.line[cue.at - 1].small == "the"
        return word.weight == 1 and not (word.is_denied or is_a_noun or word.thing in used or cue.at in taken)

    def _nouns(self, frame: Frame, used: Sequence[Thing], taken: list[int]) -> float:
        """A slot for an amount may take other words around it, as in "6 FB to the Church"."""
        amounts = [
            part.slot
            for part in frame.parts
            if part.slot and not isinstance(part.slot, Name) and self.slots.takes(part.slot, "")
        ]
        for thing in self.clause.things if amounts else ():
            if thing not in used and any(
                self.slots.knows(slot, name) for slot in amounts for name in thing.names if thing.names[name] >= FIRM
            ):
                taken.append(thing.start)
                return PLAIN if thing.count is None else 0
        return 0
