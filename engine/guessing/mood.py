"""Which of a line's words are meant as an order, clause by clause."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from engine.guessing import words
from engine.guessing.spotting import FIRM, Thing, Word

ASIDE = 0.6  # the weight of a reason, or of a statement
_STOPS = (".", "!", "?")
_RESULTS = ("so", "therefore", "hence")  # what stands before them is only a reason
_TURNS = (*_RESULTS, "but", "anyway")  # what follows them is the writer's own again
_BREAKS = {",", ":", "while", "though", "although", "which", "then", *_TURNS, *words.REASONS, *words.CONDITIONS}
_WRITER = {"i", "we", "i've", "we've", "i'd", "we'd"}
_AFRESH = {*_WRITER, "i'll", "we'll", "i'm", "we're", "let", "please", "time"}
_WISHES = {"time", "be", "get", "have", "want", "need", "like", "is", "are", "as"}  # "I want it built" is no past
_RESOLVES = {"decided", "agreed", "opted", "need", "proceed", "got"}
_TIMES = {"turn", "round", "time", "game", "week", "year", "court", "campaign", "phase", "date", "stage"}
_FORETELLS = {"will", "is", "has", "must", "should", "would", "can", "could", "might", "going", "gonna", "just", "to"}
_HARMLESS = {"possible", "can", "please", "afford", "ok", "okay", "allowed", "needed", "necessary", "would", "may"}
_EFFECTS = [[subject, verb] for subject in ("it", "that") for verb in ("might", "may", "would")]  # of an order before
_ADVICE = {("wants", "me"), ("you", "should"), ("you", "must"), ("according", "to")}


@dataclass
class Mood:
    is_doubtful: bool = False
    is_conditional: bool = False


def _parted(line: list[Word], after: Collection[str] = (), before: Collection[str] = ()) -> Iterator[list[Word]]:
    cuts = [at for at in range(1, len(line)) if line[at - 1].small in after or line[at].small in before]
    return (line[start:end] for start, end in pairwise([0, *cuts, len(line)]))


def _weigh(some: list[Word], weight: float) -> None:
    for word in some:
        word.weight = min(word.weight, weight)


def _spoken(some: list[Word]) -> list[str]:
    return [word.small for word in some if word.small[0].isalnum()]


def _things(some: list[Word]) -> set[Thing]:
    return {word.thing for word in some if word.thing and word.thing.sureness >= FIRM}


def _named(some: list[Word]) -> int:
    return sum(not thing.is_a_keyword for thing in _things(some))


def _has_verb(some: list[Word]) -> bool:
    return any(word.is_verb for word in some)


def _is_whole(some: list[Word]) -> bool:
    """Whether it has enough for an order."""
    has_verb = any(word.is_verb and not word.thing for word in some)
    return len(_things(some)) > 1 or (has_verb and any(word.thing for word in some))


def _scope(clause: list[Word], at: int) -> list[Word]:
    """An order that is whole before the word stands: "buy the Templars they were good"."""
    return clause[at:] if _is_whole(clause[:at]) else clause


class _Judge:
    def __init__(self, rivals: Collection[str]) -> None:
        self.rivals, self.mood = rivals, Mood()

    def _is_rival(self, word: Word) -> bool:
        return bool(word.thing and word.thing.sureness >= 1 and word.thing.name in self.rivals)

    def sentence(self, sentence: list[Word]) -> None:
        clauses = list(_parted(sentence, before=_BREAKS))
        for number, clause in enumerate(clauses):
            rest = [word for later in clauses[number:] for word in later]
            governed, small = next(_parted(rest, before=_TURNS)), _spoken(clause)
            is_reason = clause[0].small in words.REASONS or any(word.small in _RESULTS for word in rest[1:])
            is_asked = rest[-1].small == "?" and (clause is clauses[-1] or not words.ASKING.isdisjoint(small[:1]))
            supposes = _supposes(small, is_first=not number and clause is not clauses[-1]) and not is_asked
            is_effect = small[:2] in _EFFECTS or (small[:1] == ["so"] and not _named(clause) and _has_verb(clauses[0]))
            is_reason |= number > 0 and is_effect and _is_whole(clauses[0])
            is_requested = _is_a_request(_spoken(sentence)) or _is_a_request(small) or self._asks_of_its_own(sentence)
            if is_asked and not is_requested:
                _weigh(rest, 0)
            elif _asks(small) and not (supposes or is_requested):
                _weigh(governed if small[3:] else clause, 0)  # "why not, ..." asks nothing
            elif self._is_hearsay(clause):
                _weigh(governed, 0)
            elif supposes:
                self._condition(clause, is_first=not number, is_all=len(clauses) == 1)
            elif self._is_addressed(clauses, number):
                _weigh(clause, ASIDE / 2)
                after = _spoken(rest[len(clause) :])
                self.mood.is_doubtful |= after[:1] == ["and"] or not {"you", "your"}.isdisjoint(after)  # a threat
            elif self._is_a_rivals_doing(clause):
                _weigh(self._until_afresh(clauses[number:]), 0)
            else:
                self._clause(clause, governed, is_reason)

    def _asks_of_its_own(self, sentence: list[Word]) -> bool:
        """As "Could the ships go back to Mox?" does, where "Could Gurati reach Mox?" asks for an answer."""
        is_polite = sentence[0].small == "could" and words.PRONOUNS.isdisjoint(_spoken(sentence[1:2]))
        return is_polite and _is_whole(sentence) and not any(map(self._is_rival, sentence))

    def _condition(self, clause: list[Word], is_first: bool, is_all: bool) -> None:
        is_harmless = not _named(clause) and (not is_first or not _HARMLESS.isdisjoint(_spoken(clause)))
        self.mood.is_conditional |= not is_harmless
        self.mood.is_doubtful |= any(map(self._is_rival, clause)) or clause[0].small == "whether"
        _weigh([] if is_all else clause, ASIDE)

    def _until_afresh(self, clauses: list[list[Word]]) -> list[Word]:
        """The first, and those that go on from it."""
        found = list(clauses[0])
        for clause in clauses[1:]:
            first = next((word for word in clause if word.small[0].isalnum()), clause[0])
            is_command = first.is_verb and not first.small.endswith(("s", "ed", "ing"))
            if first.small in (*_TURNS, *_AFRESH) or is_command or (first.thing and not self._is_rival(first)):
                break
            found += clause
        return found

    def _is_addressed(self, clauses: list[list[Word]], number: int) -> bool:
        """As the rival is in "Bring it on, Gurati", and not in a list of them."""
        clause = [word for word in clauses[number] if word.small not in _STOPS]
        if not number:
            following = " ".join(word.small for later in clauses[1:2] for word in later[:2])
            return len(clause) == 1 and self._is_rival(clause[0]) and following in (", i", ", i'll", ", you")
        is_alone = len(clause) == 2 and clause[0].small == "," and self._is_rival(clause[1])
        return is_alone and not clauses[number - 1][-1].thing and not any(map(self._is_rival, clauses[number - 1]))

    def _is_hearsay(self, clause: list[Word]) -> bool:
        small = [word.small for word in clause]
        for at, pair in enumerate(pairwise([*small, ""])):
            speaker = clause[at - 1].thing if 0 < at < len(clause) else None
            is_told = pair[0] in words.HEARSAY and "as" not in small[:at] and not (speaker and speaker.count)
            if pair in _ADVICE or (is_told and (not _is_whole(clause[:at]) or self._is_rival(clause[at - 1]))):
                return True
        return small[0] == "per" and any(word.is_owner for word in clause)

    def _is_a_rivals_doing(self, clause: list[Word]) -> bool:
        if self._is_rival(clause[0]) and clause[0].is_owner and not words.STATING.isdisjoint(_spoken(clause)):
            return True
        for at, (word, following) in enumerate(pairwise(clause)):
            is_subject = self._is_rival(word) and word.thing and not word.thing.role and not word.is_owner
            if (
                not is_subject
                or _has_verb(clause[:at])
                or _things(clause[:at]) - {word.thing}
                or following.small == "to"
            ):
                continue
            doing = next((other for other in clause[at + 1 :] if other.small not in _FORETELLS), following)
            is_told = following.small in _FORETELLS or following.small.endswith("s")
            is_reported = "that" in _spoken(clause[at + 2 : at + 3])
            goes_on = following.small == "is" and doing.small.endswith("ing")
            if following.small == "has" or _is_a_past_form(following) or is_reported or goes_on:
                return True
            if is_told and doing.is_verb:
                return True
        small = [word.small for word in clause]
        theirs = clause[small.index("your") :] if "your" in small else []
        return _named(theirs[:4]) > 0 and not _has_verb(clause[2 : len(clause) - len(theirs)])

    def _clause(self, clause: list[Word], rest: list[Word], is_reason: bool) -> None:
        small = [word.small for word in clause]
        governed = clause if _named(clause) or is_reason else rest  # as "Last turn," does
        if not words.STAYING.isdisjoint(small) or small[0] in words.REASONS or (is_reason and not _has_verb(clause)):
            _weigh(clause, ASIDE)
        for at, word in enumerate(clause):
            before, after = small[at - 1] if at else "", small[at + 1] if at + 1 < len(small) else ""
            is_trailing = "to" in small[3:at] and _named(clause) > 2 and _is_whole(clause[:at])
            is_trailing &= not small[0].endswith("ing")  # "Moving them to Fah would" is one thought
            if word.thing and word.thing.sureness >= 1 and word.is_capital and at:
                continue  # a planet called Hope
            if word.small in ("last", "previous") and after in _TIMES and {"as", "like"}.isdisjoint(small):
                _weigh(governed if at < 3 else clause[at:] if is_trailing else clause, 0)
            elif _is_past(clause, at):
                _weigh(
                    clause if at and clause[at - 1].thing and word.small not in words.PAST else _scope(clause, at), 0
                )
            elif word.small in words.NEGATIONS and after not in ("", ","):
                self.mood.is_doubtful |= after in words.DECIDING and bool(_things(rest) or _has_verb(rest))
                for denied in _scope(clause, at):
                    denied.is_denied = True
            elif word.small == "would" and "please" in small[:at]:
                continue
            elif _doubts(before, word.small, after) or _is_undecided(clause, at):
                if before == "and" and _is_whole(clause[:at]):
                    _weigh(clause[at:], 0)
                elif is_reason:
                    _weigh(clause, 0)
                else:
                    self.mood.is_doubtful |= not is_trailing and _has_matter(governed, word)
            elif _states(clause, at):
                _weigh(_scope(clause, at), ASIDE)
        is_social = not words.SMALL_TALK.isdisjoint(small) or ("see", "you") in pairwise(small)
        is_about_the_game = _named([word for word in clause if not self._is_rival(word)]) > 1
        if is_social and not is_about_the_game and not _has_verb([word for word in clause if not word.thing]):
            _weigh(clause, ASIDE / 2)


def _has_matter(some: list[Word], doubt: Word) -> bool:
    return bool(_things(some) - {doubt.thing}) or _has_verb(some)


def _is_a_request(small: list[str]) -> bool:
    first, second, *rest = *(word for word in small if word not in ("and", "so")), "", ""
    first, second = (second, rest[0]) if first == "please" and rest else (first, second)
    if first not in ("can", "could", "would", "will", "may", "might"):
        return (first, second) == ("how", "about")
    if second == "i":
        return not {"have", "get", "please", "pls", "ask"}.isdisjoint(small)
    return second in ("you", "u", "we") and {"tell", "explain", "know", "think", "confirm", "check"}.isdisjoint(rest)


def _asks(small: list[str]) -> bool:
    first, second, *_ = *small, "", ""
    first = next((word for word in ("what", "should", "could", "would") if sorted(word) == sorted(first)), first)
    return first in words.QUESTIONS or (
        first in words.ASKING and (second in _WRITER or first != "do") and second in (*words.PRONOUNS, "my", "possible")
    )


def _supposes(small: list[str], is_first: bool) -> bool:
    return bool(small) and (small[0] in words.CONDITIONS or (is_first and small[0] == "should"))


def _is_a_past_form(word: Word) -> bool:
    return (word.small.endswith("ed") or word.small in words.IRREGULAR) and word.small not in _RESOLVES


def _is_past(clause: list[Word], at: int) -> bool:
    word, earlier = clause[at], [word.small for word in clause[:at]]
    if word.small in words.PAST:
        return True
    if not _is_a_past_form(word) or word.thing:
        return False
    if not at:
        return word.is_verb
    if any(subject in (*_WRITER, "he", "she", "they", "you") for subject in earlier[-3:]):
        return _WISHES.isdisjoint(earlier) or earlier[-1] == "have"
    is_all_said = not _things(clause[at + 1 :]) and "by" not in _spoken(clause[at:])
    subject = clause[at - 1].thing
    return bool(subject and not subject.count and is_all_said and _WISHES.isdisjoint(earlier))


def _doubts(before: str, word: str, after: str) -> bool:
    is_ahead = word in ("next", "later", "future", "another", "few", "couple") and after.removesuffix("s") in _TIMES
    return (
        (word in words.DOUBTS and after != "i")
        or (is_ahead and before != "for")
        or (word, after) in (("one", "day"), ("some", "day"), ("wish", "i"), ("could", "have"), ("should", "have"))
        or (word in ("could", "may") and before in _WRITER)
        or (word == "would" and (before == "it" or after not in ("like", "love", "you", "prefer", "rather", "very")))
    )


def _states(clause: list[Word], at: int) -> bool:
    """As "Mox is empty" does. "Mara is to govern" and "Mara is governing" give orders."""
    before, after = _spoken(clause[:at])[-1:], "".join(_spoken(clause[at + 1 : at + 2]))
    is_stating = clause[at].small in words.STATING or (
        clause[at].small == "have" and before in (["i"], ["we"]) and at < 3
    )
    is_stating |= clause[at].is_owner and after in words.ARTICLES
    leads_to_a_verb = any(one.small == "to" and other.is_verb for one, other in pairwise(clause[at : at + 5]))
    return is_stating and after not in ("to", "now") and not after.endswith(("ing", "ed")) and not leads_to_a_verb


def _is_undecided(clause: list[Word], at: int) -> bool:
    """As "Paris or Frisia" is, and "Paris or else Frisia" and "4 or less" are not."""
    return clause[at].small == "or" and at > 0 and _named(clause[at - 1 : at]) + _named(clause[at + 1 : at + 2]) == 2


def _follow_pronouns(line: list[Word]) -> None:
    """In "I have no use for Famine, bin it", the card is meant after all. In "Famine: never use it", it is denied."""
    start = 0
    for clause in _parted(line, after=_STOPS, before=_BREAKS):
        pronoun = next((word for word in clause if word.small in words.REFERRING and word.weight == 1), None)
        if pronoun and (clause[0].small in _RESULTS or ((_has_verb(clause) or len(clause) < 4) and not _named(clause))):
            for word in line[:start]:
                thing = word.thing if _named([word]) else None
                if word.is_denied or not word.weight:
                    word.weight = bool(thing)
                    if thing:
                        thing.role, thing.count = "", None
                word.is_denied = bool(thing) and pronoun.is_denied
        start += len(clause)


def judge(line: list[Word], rivals: Collection[str]) -> Mood:
    """Sets each word's weight, and whether it is denied."""
    judging = _Judge(rivals)
    for sentence in _parted(line, after=_STOPS):
        judging.sentence(sentence)
    _follow_pronouns(line)
    return judging.mood
