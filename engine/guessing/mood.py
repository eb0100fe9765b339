"""Which of a line's words are meant as an order, clause by clause."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import pairwise

from engine.guessing import words
from engine.guessing.spotting import FIRM, Word

ASIDE = 0.6  # the weight of a reason, or of a statement
_STOPS = (".", "!", "?")
_TURNS = ("so", "but", "therefore", "anyway")  # what follows them is the writer's own again
_BREAKS = {",", ":", "while", "though", "although", "which", "then", *_TURNS, *words.REASONS, *words.CONDITIONS}
_WRITER = ("i", "we", "i've", "we've", "i'd", "we'd")
_WISHES = {
    "time",
    "be",
    "get",
    "have",
    "want",
    "need",
    "like",
    "is",
    "are",
    "as",
}  # before "built", they make it no past
_RESOLVES = {"decided", "agreed", "opted", "need", "proceed", "got"}
_TIMES = {"turn", "round", "time", "game", "week", "year", "court", "campaign", "phase"}
_FORETELLS = {"will", "is", "has", "must", "should", "would", "can", "could", "might", "going", "gonna", "just", "to"}
_HARMLESS = {"possible", "can", "please", "afford", "ok", "okay", "allowed", "needed", "necessary", "would", "may"}


@dataclass
class Mood:
    is_plainly_not_meant: bool = False  # some of it is a question, a denial, the past or another's words
    is_doubtful: bool = False
    is_conditional: bool = False


def _parted(line: list[Word], after: Collection[str] = (), before: Collection[str] = ()) -> Iterator[list[Word]]:
    cuts = [at for at in range(1, len(line)) if line[at - 1].small in after or line[at].small in before]
    return (line[start:end] for start, end in pairwise([0, *cuts, len(line)]))


def _weigh(some: list[Word], weight: float) -> None:
    for word in some:
        word.weight = min(word.weight, weight)


class _Judge:
    def __init__(self, verbs: Collection[int], rivals: Collection[str]) -> None:
        self.verbs, self.rivals, self.mood = verbs, rivals, Mood()

    def _named(self, some: list[Word]) -> int:
        return len({word.thing for word in some if word.thing and word.thing.sureness >= FIRM})

    def _is_rival(self, word: Word) -> bool:
        return bool(word.thing and word.thing.sureness >= 1 and word.thing.name in self.rivals)

    def _has_verb(self, some: list[Word]) -> bool:
        return any(id(word) in self.verbs for word in some)

    def _scope(self, clause: list[Word], at: int) -> list[Word]:
        """An order that is whole before the word stands: "buy the Templars they were good"."""
        before = clause[:at]
        return clause[at:] if self._named(before) + self._has_verb(before) > 1 else clause

    def _silence(self, some: list[Word]) -> None:
        self.mood.is_plainly_not_meant |= bool(self._named(some)) or self._has_verb(some)
        _weigh(some, 0)

    def sentence(self, sentence: list[Word]) -> None:
        clauses = list(_parted(sentence, before=_BREAKS))
        for number, clause in enumerate(clauses):
            rest = [word for later in clauses[number:] for word in later]
            small = [word.small for word in clause if word.small[0].isalnum()]
            is_asked = rest[-1].small == "?" and (number == len(clauses) - 1 or (small[:1] and small[0] in words.ASKING))
            if not _is_a_request(small) and (is_asked or _asks(small)):
                self._silence(rest)
            elif self._is_anothers(clause):
                self._silence(next(_parted(rest, before=_TURNS)))
            elif small and _supposes(small, is_first=not number):
                is_harmless = not self._named(clause) and (number or not _HARMLESS.isdisjoint(small))
                self.mood.is_conditional |= not is_harmless
                _weigh(clause if clause is not clauses[-1] or number else [], ASIDE)
            else:
                self._clause(clause, next(_parted(rest, before=_TURNS)))
            if small and _supposes(small, is_first=not number) and any(map(self._is_rival, clause)):
                self.mood.is_doubtful = True

    def _is_anothers(self, clause: list[Word]) -> bool:
        small = [word.small for word in clause]
        for at, (word, following) in enumerate(pairwise([*small, ""])):
            is_reported = (
                (word in words.HEARSAY
                and "as" not in small[:at]
                and self._scope(clause, at)[0] is not clause[at])
                or (word in words.HEARSAY and not at)
            )
            if is_reported or (word, following) in (("wants", "me"), ("you", "should"), ("you", "must")):
                return True
            is_subject = self._is_rival(clause[at]) and not clause[at].thing.role and not self._has_verb(clause[:at])
            if is_subject and not self._named(clause[: at - 1] if at else []) and following != "to":
                doing = next((word for word in clause[at + 1 :] if word.small not in _FORETELLS), None)
                is_told = following in _FORETELLS or following.endswith("s")
                is_past = following.endswith("ed") or following in words.IRREGULAR
                if following == "has" or is_past or (doing and is_told and id(doing) in self.verbs):
                    return True
        return "your" in small and self._named(clause) > 0 and not self._has_verb(clause[: small.index("your")][2:])

    def _clause(self, clause: list[Word], rest: list[Word]) -> None:
        small = [word.small for word in clause]
        governed = clause if self._named(clause) else rest  # as "Last turn," does
        if not words.STAYING.isdisjoint(small) or not words.REASONS.isdisjoint(small[:1]):
            _weigh(clause, ASIDE)
        for at, word in enumerate(clause):
            before, after = small[at - 1] if at else "", small[at + 1] if at + 1 < len(small) else ""
            if word.thing and word.thing.sureness >= 1 and word.is_capital and at:
                continue  # a planet called Hope
            if word.small in ("last", "previous") and after in _TIMES and {"as", "like"}.isdisjoint(small):
                self._silence(
                    governed
                    if at < 3
                    else self._scope(clause, at)
                    if "to" in small[3:at] and self._named(clause) > 2
                    else clause
                )
            elif _is_past(clause, at):
                self._silence(
                    clause if at and clause[at - 1].thing and word.small not in words.PAST else self._scope(clause, at)
                )
            elif word.small in words.NEGATIONS and after not in ("", ","):
                scope = self._scope(clause, at)
                self.mood.is_plainly_not_meant |= bool(self._named(scope))
                for denied in scope:
                    denied.is_denied = True
            elif _doubts(before, word.small, after):
                is_trailing = self._scope(clause, at) is not clause and "to" in small[3:at] and self._named(clause) > 2
                self.mood.is_doubtful |= not is_trailing and bool(self._named(governed))
            elif word.small in words.STATING and after != "to" and not after.endswith(("ing", "ed")):
                _weigh(self._scope(clause, at), ASIDE)
        is_social = not words.SMALL_TALK.isdisjoint(small) or ("see", "you") in pairwise(small)
        if (
            is_social
            and self._named([word for word in clause if not self._is_rival(word)]) < 2
            and not self._has_verb([w for w in clause if not w.thing])
        ):
            _weigh(clause, ASIDE / 2)


def _is_a_request(small: list[str]) -> bool:
    opening = " ".join(word for word in small[:4] if word not in ("please", "and", "so"))
    return opening.startswith(("can you", "could you", "would you", "can we", "could we", "how about")) or (
        opening.startswith(("can i", "could i", "may i")) and not {"have", "get", "please"}.isdisjoint(small)
    )


def _asks(small: list[str]) -> bool:
    first, second, *_ = *small, "", ""
    return (first in words.QUESTIONS - {"which", "where", "who"}) or (
        first in words.ASKING and second in words.PRONOUNS and first != "do"
    )


def _supposes(small: list[str], is_first: bool) -> bool:
    return small[0] in words.CONDITIONS or (is_first and small[0] == "should") or small[:2] == ["in", "case"]


def _is_past(clause: list[Word], at: int) -> bool:
    word, earlier = clause[at], [word.small for word in clause[:at]]
    if word.small in words.PAST:
        return True
    if word.small in _RESOLVES or not (word.small.endswith("ed") or word.small in words.IRREGULAR) or not at:
        return False
    if any(subject in (*_WRITER, "he", "she", "they", "you") for subject in earlier[-3:]):
        return _WISHES.isdisjoint(earlier) or earlier[-1] == "have"
    is_all_said = not any(later.thing and later.thing.sureness >= FIRM for later in clause[at + 1 :]) and "by" not in (
        w.small for w in clause[at:]
    )
    subject = clause[at - 1].thing
    return bool(subject and not word.thing and not subject.count and is_all_said and _WISHES.isdisjoint(earlier))


def _doubts(before: str, word: str, after: str) -> bool:
    return (
        word in words.DOUBTS
        or (
            word in ("next", "later", "future", "another", "few", "couple")
            and after.removesuffix("s") in _TIMES
            and before != "for"
        )
        or (word, after) in (("one", "day"), ("wish", "i"), ("could", "have"), ("should", "have"))
        or (word in ("could", "may") and before in _WRITER)
        or (word == "would" and (before == "it" or after not in ("like", "love", "be", "you", "prefer")))
    )


def judge(line: list[Word], verbs: Collection[int], rivals: Collection[str]) -> Mood:
    """Sets each word's weight, and whether it is denied. `verbs` has the id of each word that is plainly an order's."""
    judging = _Judge(verbs, rivals)
    for sentence in _parted(line, after=_STOPS):
        judging.sentence(sentence)
    return judging.mood
