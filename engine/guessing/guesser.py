"""The best orders for a line, or else whether it should be an error all the same."""

from collections.abc import Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count
from typing import Any, NamedTuple

from engine.forms import Order
from engine.guessing import mood, words
from engine.guessing.cues import PLAIN, Cue, cues_of
from engine.guessing.drafts import Clause, Draft, Drafter, Slots
from engine.guessing.position import Candidate, Position, Rules
from engine.guessing.spotting import FIRM, Spotter, Thing, Word, cut
from engine.reading.frames import Frame
from engine.reading.reader import Reader

MOST_WORDS, _MOST_THINGS, _MOST_PIECES, _MOST_SETTLED = 120, 24, 8, 40
_ORDER = 2.2  # what the evidence for each order must come to
_CLOSE = 0.7  # the forecast decides between orders that are no further apart
_LEFT_OUT, _STRANGE = 0.5, 0.12  # against the whole guess, for each thing and each word that it has no use for
_CUTS = {*words.JOINERS, ".", "!", "?", "so", "but", "while", "whilst", "meanwhile", "then"} - {"i"}


class Guess(NamedTuple):
    orders: Sequence[Order[Any]] = ()
    refusal: str = ""  # why the likeliest order is not allowed
    is_doubtful: bool = False  # there is an order in it, but under a condition or a doubt
    named: Sequence[str] = ()  # the game's things in it, if it should not pass for chat
    frames: Sequence[Frame] = ()  # of its verb
    hint: str = ""  # the grammar's, for a word in it


class _Line(NamedTuple):
    words: list[Word]
    things: list[Thing]
    cues: dict[str | int, list[Cue]]
    frames: list[Frame]


class Guesser:
    def __init__(self, reader: Reader, rules: Rules | None) -> None:
        self.reader, self.cues, self.slots = reader, cues_of(reader.lexicon), Slots(reader.view)
        self.position = Position(reader, self.slots, rules)
        known = {name.lower(): name for names in reader.vocabulary for name in names.names}
        aliases = {
            phrase: found
            for phrase, keywords in self.cues.settings.items()
            if (found := [it for it in keywords if it.lower() in known])
        }
        aliases |= {
            nickname: [known[name.lower()]] for nickname, name in reader.nicknames.items() if name.lower() in known
        }
        self.spotter = Spotter(reader.vocabulary, aliases, self.cues.known)
        self.seats = {*reader.mentions.rivals, known.get(reader.seat, "")}

    def guess(self, text: str) -> Guess:
        line = cut(text)[:MOST_WORDS]
        things, cues = self.spotter.things(line)[:_MOST_THINGS], self.cues.find(line)
        verbs = {id(line[cue.at]) for verb in self.cues.listed for cue in cues.get(verb, ()) if cue.strength >= PLAIN}
        if not (things or verbs) or (not verbs and _is_a_signature(line)):
            return Guess()
        found = mood.judge(line, verbs, self.reader.mentions.rivals)
        for thing in things:
            is_writer = (
                thing.name.lower() == self.reader.seat
                and not thing.role
                and not any(id(word) in verbs for word in line[: thing.start])
            )
            line[thing.start].weight = min(line[thing.start].weight, mood.ASIDE if is_writer else 1)
        whole = _Line(line, [thing for thing in things if line[thing.start].weight], cues, self.cues.frames)
        said = {
            verb
            for verb in self.cues.listed
            for cue in cues.get(verb, ())
            if id(line[cue.at]) in verbs and cue.strength >= PLAIN
        }
        named = [] if found.is_plainly_not_meant else self._named(whole, bool(said))
        chosen = self._orders(
            whole._replace(frames=list(filter(_may_wait, whole.frames))) if found.is_conditional else whole,
            verbs,
            bool(named),
        )
        if (found.is_doubtful and chosen) or (found.is_conditional and not chosen):
            return Guess(is_doubtful=bool(chosen or self._orders(whole, verbs, False)))
        if refusal := next((one.refusal for one in chosen if one.refusal), None):
            if not any(one.orders for one in chosen):
                return Guess(refusal=refusal.args[0])
        if chosen:
            return Guess([order for one in chosen for order in one.orders])
        frames = [frame for frame in self.cues.frames if frame.verb.keyword in said and frame.form.is_listed]
        hints = (self.reader.lexicon.hints.get(word.small) for word in line if word.weight)
        return Guess(named=named, frames=frames, hint=next(filter(None, hints), ""))

    def _named(self, whole: _Line, has_verb: bool) -> list[str]:
        """Not for a signature, a greeting to a seat, or a remark on one thing."""
        line = whole.words
        firm = [
            thing
            for thing in whole.things
            if thing.sureness >= FIRM
            and (thing.name not in self.seats or thing.role)
            and not thing.name.islower()
            and (thing.count or not thing.name.isupper())
            and (thing.sureness >= 1 or thing.count or has_verb)
        ]
        weights = [line[thing.start].weight for thing in firm]
        return [thing.name for thing in firm] if sum(weights) >= 1 else []

    def _orders(self, whole: _Line, verbs: set[int], is_an_error: bool) -> list[Candidate]:
        """The best way to part the line into orders and the rest."""
        line = whole.words
        one = self._best(whole, 0, len(line), None)
        best: tuple[float, list[Candidate]] = (one.score - _ORDER, [one]) if one else (0, [])
        if (
            self._left_out(whole, best[1])
            or any(
                id(word) in verbs and at not in one.draft.cues for at, word in enumerate(line) if one and not word.thing
            )
            or (one and any(values[1:] for values in one.draft.fields.values()) and len(one.draft.fields) > 1)
        ):
            cuts = self._cuts(whole, verbs)
            sofar: list[tuple[float, list[Candidate]]] = [(0, [])]
            for end in cuts[1:]:
                ways = [sofar[-1]]
                for (score, before), start in zip(sofar, cuts, strict=False):
                    if (
                        (start, end) != (0, len(line))
                        and (last := self._best(whole, start, end, before[-1] if before else None))
                        and not (before and _repeats(last, before[-1]))
                    ):
                        ways.append((score + last.score - _ORDER - 1.6 * bool(before), [*before, last]))
                sofar.append(max(ways, key=lambda way: way[0]))
            best = max(best, sofar[-1], key=lambda way: way[0])
        used = {at for one in best[1] for at in one.draft.cues}
        strange = sum(
            word.small.isalpha() and word.small not in words.COMMON and not word.thing and at not in used
            for at, word in enumerate(line)
        )
        return (
            best[1]
            if is_an_error
            or best[0] > 1 + _LEFT_OUT * min(self._left_out(whole, best[1]), 3) + _STRANGE * min(strange, 8)
            else []
        )

    def _left_out(self, whole: _Line, chosen: list[Candidate]) -> int:
        used = {value.thing.start for one in chosen for value in one.draft.values} | {
            at for one in chosen for at in one.draft.cues
        }
        return sum(
            thing.start not in used
            and ((thing.sureness >= FIRM and not thing.name.islower()) or thing.count is not None)
            and not whole.words[thing.start].is_denied
            for thing in whole.things
        )

    def _cuts(self, whole: _Line, verbs: set[int]) -> list[int]:
        """Where an order may end: before a joining word or a verb, with something named since the last cut."""
        line, cuts = whole.words, [0]
        for at, word in enumerate(line):
            is_inside = word.thing and word.thing.start < at
            has_matter = any(other.thing or id(other) in verbs for other in line[cuts[-1] : at])
            if (word.small in _CUTS or id(word) in verbs) and has_matter and not is_inside:
                cuts.append(at)
        return [*cuts[:_MOST_PIECES], len(line)]

    def _best(self, whole: _Line, start: int, end: int, before: Candidate | None) -> Candidate | None:
        """Best first. A form's drafts are made, and a draft is settled, only while it could still win."""
        things = [thing for thing in whole.things if start <= thing.start < end]
        refers = not words.REFERRING.isdisjoint(word.small for word in whole.words[start:end])
        elsewhere = [
            word.thing
            for at, word in enumerate(whole.words)
            if word.thing and (refers or (word.weight and not start <= at < end))
        ]
        cues = {
            key: some
            for key, found in whole.cues.items()
            if (some := [it for it in found if start <= it.at < end and whole.words[it.at].weight])
        }
        if before:
            things = _carried(whole.words[start:end], things, before.draft)
        drafter = Drafter(
            Clause(whole.words, things, cues, before.draft.frame.verb.keyword if before else ""), self.slots, self.cues
        )
        queue: list[tuple[float, int, Frame | Draft]] = []
        serial, settled, tried = count(), [], 0
        for rank, frame in enumerate(whole.frames):
            if (most := drafter.at_most(frame)) > _ORDER:
                heappush(queue, (-most, rank, frame))
        while queue and tried < _MOST_SETTLED and -queue[0][0] > max([_ORDER, *(it.score - _CLOSE for it in settled)]):
            _, rank, next_best = heappop(queue)
            if isinstance(next_best, Draft):
                tried += 1
                settled += filter(None, [self.position.settle(next_best, whole.words, elsewhere)])
                continue
            for draft in drafter.drafts(next_best):
                draft = draft._replace(score=draft.score - rank * 1e-4)
                heappush(queue, (-draft.score, 1000 + next(serial), draft))
        settled.sort(key=lambda it: -it.score)
        close = [it for it in settled if it.score > max(_ORDER, settled[0].score - _CLOSE)]
        if len({tuple(order.text for order in it.orders) for it in close}) > 1:
            return next((it for it in close[:4] if it.orders and not self.position.would_fail(it.orders)), close[0])
        return next(iter(close), None)


def _is_a_signature(line: list[Word]) -> bool:
    """As "Lady Mara of Lortran" is, and "Templars York Kent" is not."""
    others = [word for word in line if word.small.isalpha() and not word.thing]
    return (
        bool(others)
        and all(word.is_capital or word.small in ("of", "the", "and") for word in others)
        and not any(word.small in words.ROLES for word in others)
        and any(word.small != "and" for word in others)
        and all(word.is_capital for word in line if word.thing and word.thing.names and word.small not in ("of", "the"))
    )


def _repeats(later: Candidate, earlier: Candidate) -> bool:
    """As "send 3 fleets" does after "Midian is ripe": it is the same order, and took its name from there."""
    return any(order.text.startswith(other.text) for order in later.orders for other in earlier.orders)


def _carried(said: list[Word], things: list[Thing], before: Draft) -> list[Thing]:
    """In "2 ships to Mox and 1 to Eden", and in "send them to Mox", the things are those of the order before."""
    counted = [value for value in before.values if value.is_counted and value.name]
    if not counted:
        return things
    if {"them", "it"} & {word.small for word in said} and not any(thing.count for thing in things):
        return [*(replace(value.thing, role="") for value in counted), *things]
    return [thing if thing.names else replace(thing, names={counted[-1].name: FIRM}) for thing in things]


def _may_wait(frame: Frame) -> bool:
    """Whether a condition is in its nature."""
    return frame.form.is_standing or (frame.form.is_listed and not any(part.slot for part in frame.parts))
