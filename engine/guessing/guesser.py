"""The best orders for a line, or else whether it should be an error all the same."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from heapq import heappop, heappush
from itertools import count, groupby, pairwise
from typing import Any, NamedTuple

from engine.forms import Order
from engine.guessing import mood, words
from engine.guessing.cues import NEAR, PLAIN, TOPIC, Cue, cues_of
from engine.guessing.drafts import Clause, Draft, Drafter, Slots
from engine.guessing.position import Candidate, Position, Rules
from engine.guessing.spotting import FIRM, Spotter, Thing, Word, cut
from engine.reading.frames import Frame
from engine.reading.reader import Reader

MOST_WORDS, _MOST_THINGS, _MOST_PIECES, _MOST_SETTLED = 80, 16, 8, 40
_EFFORT = 6000  # steps of search for a line: a count and not a time, so that a guess is the same on every machine
_ORDER = 2.2  # what the evidence for each order must come to
_ANYWAY = 1.8  # or this, in a line that would be an error anyway
_SURE = 6.0  # with this, and every name used, the forms whose verbs are not in the line go untried
_FURTHER = 1.0  # and more for each after the first
_CLOSE = 0.7  # the forecast decides between orders that are no further apart
# Against the whole guess, for each thing, verb and other word that it has no use for.
_LEFT_OUT, _IDLE_VERB, _STRANGE = 0.5, 0.8, 0.12
_CUTS = {*words.JOINERS, ".", "!", "?", "so", "but", "while", "whilst", "meanwhile", "then"} - {"i"}


class Guess(NamedTuple):
    orders: Sequence[Order[Any]] = ()
    swaps_a_name: bool = False  # they pass over a name in a terse line, and have another that is not in it
    is_plain: bool = False  # each has its verb or needs none, and nothing is passed over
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
    is_conditional: bool = False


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
        self.spotter = Spotter(reader.vocabulary, aliases, self.cues.keywords, self.cues.nouns)
        self.seats = {*reader.mentions.rivals, known.get(reader.seat, "")}

    def guess(self, text: str) -> Guess:
        line, self.slots.effort = cut(text)[:MOST_WORDS], _EFFORT
        things, cues = self.spotter.things(line)[:_MOST_THINGS], self.cues.find(line)
        said = [
            (verb, line[cue.at]) for verb in self.cues.listed for cue in cues.get(verb, ()) if cue.strength >= PLAIN
        ]
        for _, word in said:
            word.is_verb = True
        opens = any(cue.at == 0 and cue.strength >= NEAR for verb in self.cues.listed for cue in cues.get(verb, ()))
        if not (things or said) or (_is_a_signature(line) and not (opens and _is_strange(line[0]) and not said)):
            return Guess()
        found = mood.judge(line, self.reader.mentions.rivals)
        for thing in things:
            if (
                thing.names
                and thing.name.lower() == self.reader.seat
                and not (thing.role or _has_verb(line[: thing.start]))
            ):
                line[thing.start].weight = min(line[thing.start].weight, mood.ASIDE)  # it may be only the writer
        whole = _Line(line, [thing for thing in things if line[thing.start].weight], cues, self.cues.frames)
        verbs = {verb for verb, word in said if word.weight and not word.is_denied}
        wanting = words.WANTING | self.cues.nouns
        named = self._named(whole, bool(verbs) or any(word.small in wanting and word.weight == 1 for word in line))
        if sum(cue.strength for cue in cues.get("CANCEL", ()) if line[cue.at].weight) >= NEAR:
            named = named or sorted(verbs - {"CANCEL"})  # what is cancelled is named by its verb
        named = named or self._topic(whole, verbs)
        waiting = whole._replace(frames=list(filter(_may_wait, whole.frames)), is_conditional=True)
        chosen = self._orders(waiting if found.is_conditional else whole, bool(named))
        chosen = [one for one in chosen if not self._is_ruled_out(one.draft, line[0])]
        if found.is_doubtful or (found.is_conditional and not chosen):
            is_a_plan = not found.is_doubtful and any(thing.sureness >= 1 for thing in whole.things) and _commands(line)
            return Guess(is_doubtful=bool(is_a_plan or chosen or self._orders(whole, False)))
        if orders := [order for one in chosen for order in one.orders]:
            used = {value.thing for one in chosen for value in one.draft.values}
            is_terse = all(word.is_capital for word in line[1:] if _is_strange(word))
            spare = (word for word in line[1:] if word.thing not in used)
            passes_over = is_terse and (_left_out(whole, chosen) or any(map(_may_be_a_name, spare)))
            is_plain = (is_terse or all(one.draft.said >= NEAR for one in chosen)) and not _left_out(whole, chosen)
            return Guess(orders, bool(passes_over) and any(one.is_filled_in for one in chosen), is_plain)
        refusals = (one.refusal for one in chosen if one.refusal and _is_literal(one))
        if (named or verbs) and (refusal := next(refusals, None)):
            return Guess(refusal=refusal.message)
        frames = [frame for frame in self.cues.frames if frame.verb.keyword in verbs and frame.form.is_listed]
        hints = (self.reader.lexicon.hints.get(word.small) for word in line if word.weight)
        return Guess(named=named, frames=frames, hint=next(filter(None, hints), ""))

    def _is_ruled_out(self, draft: Draft, first: Word) -> bool:
        """By the grammar's hint for the line's first word, which names other orders than this."""
        verbs = set(filter(str.isupper, self.reader.lexicon.hints.get(first.small, "").split()))
        return bool(verbs) and draft.said < NEAR and draft.frame.verb.keyword not in verbs

    def _topic(self, whole: _Line, verbs: set[str]) -> list[str]:
        """The verbs of the orders that it has two signs of, such as a word for the verb and a name."""
        line = whole.words

        def signs(meaning: str | int, least: float) -> list[Word]:
            return [line[it.at] for it in whole.cues.get(meaning, ()) if it.strength >= least and line[it.at].weight]

        def is_about(frame: Frame) -> bool:
            if frame.form.cue:
                return bool(signs(frame.form.cue.upper(), TOPIC)) and any(it.name in self.seats for it in names)
            if frame.verb.keyword in verbs and signs(id(frame.form), TOPIC):
                return True
            near = signs(frame.verb.keyword, NEAR) if frame.form.is_listed and has_an_object else []
            return any(_may_be_meant(word) and not word.thing for word in near)

        names = [thing for thing in whole.things if thing.sureness >= FIRM and not thing.is_a_keyword]
        has_an_object = any(_may_be_meant(line[it.start]) and (it.role or it.name not in self.seats) for it in names)
        return [frame.verb.keyword for frame in whole.frames if is_about(frame)]

    def _named(self, whole: _Line, is_asked_for: bool) -> list[str]:
        """Not for a greeting to a seat, or a remark on one thing."""
        line = whole.words
        has_amount = any((thing.count or 0) > 1 and line[thing.start].weight == 1 for thing in whole.things)
        firm = [
            thing
            for thing in whole.things
            if thing.sureness >= FIRM
            and not line[thing.start].is_denied
            and (thing.name not in self.seats or thing.role or thing.is_joined or has_amount)
            and (thing.count or not (thing.name.isupper() or thing.name.islower()))
            and (thing.sureness >= 1 or thing.end - thing.start > 1 or thing.count or is_asked_for)
        ]
        return [thing.name for thing in firm] if sum(line[thing.start].weight for thing in firm) >= 1 else []

    def _orders(self, whole: _Line, is_an_error: bool) -> list[Candidate]:
        """As one order, or as several."""
        line, one = whole.words, self._best(whole, 0, len(whole.words), None, _ANYWAY if is_an_error else _ORDER)
        score, best = (max(one.score - _ORDER, 0.01), [one]) if one else (0, [])
        if (one and _may_be_several(one)) or _left_out(whole, best) or self._idle_verbs(whole, best):
            ways = (score, best), self._in_pieces(whole)
            score, best = max(
                ways, key=lambda way: way[0] - _IDLE_VERB * self._idle_verbs(whole, way[1]) * bool(way[1])
            )
        used = {at for one in best for at in one.draft.cues}
        strange = sum(_is_strange(word) and at not in used for at, word in enumerate(line))
        enough = 1 + _LEFT_OUT * min(_left_out(whole, best), 3) + _STRANGE * min(strange, 8)
        return best if is_an_error or score > enough else []

    def _in_pieces(self, whole: _Line) -> tuple[float, list[Candidate]]:
        """The best way to part the line into orders and the rest."""
        cuts = _cuts(whole.words)
        sofar: list[tuple[float, list[Candidate]]] = [(0, [])]
        for end in cuts[1:]:
            ways = [sofar[-1]]
            for (score, before), start in zip(sofar, cuts, strict=False):
                is_part = end - start < len(whole.words)
                last = self._best(whole, start, end, before[-1] if before else None) if is_part else None
                if last and not (before and _repeats(last, before[-1])):
                    ways.append((score + last.score - _ORDER - _FURTHER * bool(before), [*before, last]))
            sofar.append(max(ways, key=lambda way: way[0]))
        return sofar[-1]

    def _idle_verbs(self, whole: _Line, chosen: list[Candidate]) -> int:
        cues = {cue.at for verb in self.cues.listed for cue in whole.cues.get(verb, ()) if cue.strength >= NEAR}
        idle = (whole.words[at] for at in cues.difference(*(one.draft.cues for one in chosen)))
        return sum(word.weight == 1 and not word.thing for word in idle)

    def _best(
        self, whole: _Line, start: int, end: int, before: Candidate | None, least: float = _ORDER
    ) -> Candidate | None:
        """The likeliest order in a run of the line's words."""
        if self.slots.effort < 0:
            return None
        line = whole.words
        things = [thing for thing in whole.things if start <= thing.start < end]
        refers = not words.REFERRING.isdisjoint(word.small for word in line[start:end])
        elsewhere = [
            word.thing
            for at, word in enumerate(line)
            if word.thing and (refers or (word.weight and not start <= at < end))
        ]
        cues = {
            key: some
            for key, found in whole.cues.items()
            if (some := [it for it in found if start <= it.at < end and line[it.at].weight])
        }
        if before:
            things = _carried(line[start:end], things, before.draft)
        verb = before.draft.frame.verb.keyword if before else ""
        drafter = Drafter(Clause(line, things, cues, verb, whole.is_conditional), self.slots, self.cues)
        spoken = {verb for verb, some in cues.items() if any(it.strength >= NEAR for it in some)}
        settled: list[Candidate] = []
        for is_said in (True, False):
            frames = [frame for frame in whole.frames if (frame.verb.keyword in spoken) == is_said]
            settle = partial(self.position.settle, line=line, span=slice(start, end), elsewhere=elsewhere)
            self._search(drafter, frames, settle, settled, least)
            settled.sort(key=lambda it: -it.score)
            if (
                settled
                and settled[0].orders
                and settled[0].score > _SURE
                and not _left_out(whole._replace(things=things), settled[:1])
            ):
                break
        settled = [it for it in settled if it.score > _ORDER or it.draft.cues or it.draft.frame.is_purchase]
        close = [it for it in settled if it.score > max(least, settled[0].score - _CLOSE)]
        if len({tuple(order.text for order in it.orders) for it in close}) > 1 and self.slots.effort > 0:
            self.slots.effort -= _EFFORT // 10
            return next((it for it in close[:4] if it.orders and not self.position.would_fail(it.orders)), close[0])
        return next(iter(close), None)

    def _search(
        self,
        drafter: Drafter,
        frames: list[Frame],
        settle: Callable[[Draft], Candidate | None],
        settled: list[Candidate],
        least: float,
    ) -> None:
        """Best first. A form's drafts are made, and a draft is settled, only while it could still win."""
        bounds = ((-drafter.at_most(frame), rank, frame) for rank, frame in enumerate(frames))
        queue: list[tuple[float, int, Frame | Draft]] = sorted(bound for bound in bounds if -bound[0] > least)
        serial, tried = count(len(frames)), 0
        while queue and tried < _MOST_SETTLED and -queue[0][0] > max([least, *(it.score - _CLOSE for it in settled)]):
            _, rank, next_best = heappop(queue)
            if isinstance(next_best, Draft):
                tried += 1 if self.slots.effort > 0 else _MOST_SETTLED // 4
                self.slots.effort -= 20 * len(next_best.values)
                settled += filter(None, [settle(next_best)])
            elif self.slots.effort > 0:
                for draft in drafter.drafts(next_best):
                    draft = draft._replace(score=draft.score - rank * 1e-4)
                    heappush(queue, (-draft.score, next(serial), draft))


def _commands(line: list[Word]) -> bool:
    """Whether an everyday verb of doing stands outside its condition."""
    return any(word.weight == 1 and not word.is_denied and (word.is_verb or word.small in words.VAGUE) for word in line)


def _has_verb(some: list[Word]) -> bool:
    return any(word.is_verb for word in some)


def _may_be_meant(word: Word) -> bool:
    return word.weight >= mood.ASIDE and not word.is_denied


def _is_strange(word: Word) -> bool:
    return word.small.isalpha() and word.small not in words.COMMON and not word.thing


def _may_be_a_name(word: Word) -> bool:
    return word.is_capital and not word.is_verb and word.small not in words.COMMON


def _is_literal(one: Candidate) -> bool:
    """Whether it takes each thing for what that is most like. If not, its refusal would only puzzle."""
    return all(value.thing.names.get(value.name, 1) >= value.thing.sureness for value in one.draft.values)


def _may_be_several(one: Candidate) -> bool:
    """Whether one of its lists is broken up by another field, as in "King to Paris, Captain to Kent"."""
    places = sorted((value.thing.start, at) for at, values in one.draft.fields.items() for value in values)
    return bool(one.orders[1:]) or len(list(groupby(at for _, at in places))) > len(one.draft.fields)


def _left_out(whole: _Line, chosen: list[Candidate]) -> int:
    used = {value.thing.start for one in chosen for value in one.draft.values}
    used.update(*(one.draft.cues for one in chosen))
    return sum(
        (thing.sureness >= FIRM and not thing.name.islower()) or thing.count is not None
        for thing in whole.things
        if thing.start not in used and not whole.words[thing.start].is_denied
    )


def _cuts(line: list[Word]) -> list[int]:
    """Where an order may end: before a joining word or a verb, with something named since the last cut."""
    cuts = [0]
    for at, word in enumerate(line):
        is_inside = word.thing and word.thing.start < at
        has_matter = any(other.thing or other.is_verb for other in line[cuts[-1] : at])
        is_next_actor = word.thing and at > 1 and line[at - 1].is_verb and _has_verb(line[at + 1 : at + 2])
        if (
            (word.small in _CUTS or word.is_verb or is_next_actor)
            and has_matter
            and not is_inside
            and line[at - 1].small not in words.DETERMINERS
        ):
            cuts.append(at)
    return [*cuts[:_MOST_PIECES], len(line)]


def _is_a_signature(line: list[Word]) -> bool:
    """As "Lady Mara of Lortran" and "Trade Marketing Manager" are, and "Templars York Kent" is not."""
    spoken = [word for word in line if word.small[0].isalnum() and word.small not in ("of", "the", "and")]
    others = [word for word in spoken if not word.thing and not word.is_verb]
    if not all(word.is_capital and word.small not in words.ROLES for word in spoken):
        return False
    if _has_verb(line):
        return len(others) > 1 and not any(it.thing and it.thing.sureness >= 1 and not it.is_verb for it in line)
    is_a_name = len(line) == 1
    return bool(others) or is_a_name or any(word.small in ("of", "the") and not word.thing for word in line)


def _repeats(later: Candidate, earlier: Candidate) -> bool:
    """As "send 3 fleets" does after "Midian is ripe": it is the same order, and took its name from there."""
    if not any(value.name for value in later.draft.values) and not later.draft.cues:
        return True  # a number alone is no second order
    frame = later.draft.frame
    if frame.form.is_standing and frame.verb == earlier.draft.frame.verb and len(later.draft.fields) == 1:
        return True  # it would take the place of the first
    return any(order.text.startswith(other.text) for order in later.orders for other in earlier.orders)


def _carried(said: list[Word], things: list[Thing], before: Draft) -> list[Thing]:
    """In "2 ships to Mox and 1 to Eden", and in "send them to Mox", the things are those of the order before."""
    counted = [value for value in before.values if value.is_counted and value.name]
    if not counted:
        return things
    objects = {word.small for earlier, word in pairwise(said) if earlier.small != "with"}
    if {"them", "it"} & objects and not any(thing.count for thing in things):
        return [*(replace(value.thing, role="") for value in counted), *things]
    return [thing if thing.names else replace(thing, names={counted[-1].name: FIRM}) for thing in things]


def _may_wait(frame: Frame) -> bool:
    """Whether a condition is in its nature."""
    return frame.form.is_standing or (frame.form.is_listed and not any(part.slot for part in frame.parts))
