"""What a line names: each thing, with its number and the preposition before it."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from engine import english
from engine.guessing import words
from engine.guessing.likeness import Spellings, resembles
from engine.names import Names, plain_words, singular

_REWRITTEN = [
    (re.compile(pattern, re.IGNORECASE), replacement)
    for pattern, replacement in (
        (r"\b[0-9a-f]{12,}\b|\bhttps?://\S+|@\w+(?:\.\w+)+", " "),
        (rf"\b(?:{'|'.join(english.NUMBER_WORDS)}) \((\d+)\)", r"\1"),
        (r"\b(to|from|at|on|with)(?=(?-i:[A-Z][a-z]))", r"\1 "),
        (r"^(?:word|rumou?r) (?:is|has it)\b", "heard"),
        (r"<[-=]*>|↔|\bin (?:exchange for|return for|consideration of)\b", " swap for "),
        (r"<[-=]+|←", " from "),
        (r"[-=]*>+|[→⇒⟶]", " to "),
        (r"@|\bover on\b", " at "),
        (r"\bw/o\b|\b(?:apart|aside) from\b|\bexcept for\b|\bother than\b|\bbut not\b", " except "),
        (r"\bw/|\bw\b", " with "),
        (r"\bout of\b", "from"),
        (r"\b(?:accompanied|escorted|led|commanded) by\b", "with"),
        (r"\bfollowed by\b|\bafter that\b", " , "),
        (r"\b(?:just )?in case\b(?! of)|\bso (?:that|as to)\b|\bso (?=(?:i|we) (?:can|could)\b)", "because "),
        (r"_|(?<=[a-z])=", " "),
        (r"\bin (?:the )?(?:event|case) (?:of|that)\b|\bas long as\b", "if"),
        (r"\ball the best\b", "regards"),
        (r"\bfirst,? (?:and )?then\b", "first and"),
        (r"-(?=(?:turn|round)s?\b)|\bas (?:a |my )?(?:backup|fallback)\b|\b(?:second|next) choice\b", " "),
        (r"^next time (?=(?:i|we)\b)", "when "),
        (r"\br ?& ?d\b", "research"),
        (r"(?<![(\d])\b\d\) ", ", "),
        (r"\bd'(?=\w)", "de "),
        (r"\bl'(?=\w)", "le "),
        (r"(?:^|(?<=, ))falls\b", "wenn"),
        (r"^were(?= \w+ing\b)", "we're"),
        (
            r"\bbe (?:so )?(?:kind|good) (?:as|enough) to\b|\b(?:see|wonder(?:ing)?) if (?:you|he|she|they) c\w+|"
            r"(?:\b(?:i|it) (?:would|should)|\bi'd) (?:be (?:\w+ ){1,2}?|appreciate (?:it )?)if\b|"
            r"\bhad (?:better|best)\b|\bwould be (?:lovely|nice|great|good|grand|ideal|welcome)\b",
            "please",
        ),
        (r"\b(?:ok|okay)\?$", " "),
        (r"\bby way of\b|\bpass?an(?:do|t) p[aeo]r\b", "via"),
        (
            r"\b(?:don'?t|do not) forget\b|\b(?:nearly|almost) forgot\b|\bno matter\b",
            " ",
        ),
        (
            r"\b(?:may|might) as well\b|\bfull stop\b|\bperiod$",
            " ",
        ),
        (r"(?<=\w) - (?=(?-i:[A-Z])\w+(?: - |$))", "-"),
        (r"\bcomma\b|\s-+\s|[()\[\]|…]|\.{2,}", " , "),
        (r"\b(?:no|oops|er|wait),? (?:wait|sorry|no|actually)\b", " ~ "),
        (r"\b(?:no,? )?(?:i mean|make that|correction|or rather)\b", " ~ "),
        (r"\b\w+n't\b|\b(?:do|wo|ca|is|did|should)nt\b|\bcannot\b|\b(?:instead of|rather than)\b", "not"),
        (
            r"\bhold off\b|\byeah,? right\b|\bas if\b|\b(?:stop|cease|quit)(?= \w+ing\b)|\b(?:refuse|decline) to\b",
            "not",
        ),
    )
]
_LATIN = "a-zß-öø-ɏ"
_TOKEN = re.compile(
    rf"\d\d?,\d\d?\b|\d+(?:st|nd|rd|th)\b|\d+|[{_LATIN}]+(?:'[a-z]+)?|[^\W\d_{_LATIN}]+|\S", re.IGNORECASE
)
_INSIDE_A_NAME = ("-", "of", "the", "and")
_ALL = frozenset(words.NEAR["ALL"].split())
_LOOKS_BACK = 4
FIRM = 0.8  # below this, a match may be an accident


@dataclass(slots=True)
class Word:
    small: str
    is_capital: bool = False
    is_owner: bool = False  # it had "'s"
    is_verb: bool = False  # plainly that of an order
    weight: float = 1  # as evidence: less in an aside, and none where it is not meant
    is_denied: bool = False
    thing: "Thing | None" = None


@dataclass(slots=True, eq=False)
class Thing:
    start: int
    end: int
    names: Mapping[str, float]  # what it may be, and how nearly; none for a bare number
    count: int | None = None
    role: str = ""  # a value of words.ROLES
    is_joined: bool = False  # to the thing before it, as in a list

    @property
    def sureness(self) -> float:
        return max(self.names.values(), default=0)

    @property
    def name(self) -> str:
        return max(self.names, key=self.names.__getitem__, default="")

    @property
    def is_a_keyword(self) -> bool:
        """As SAFE and "card" are, though some slot takes them."""
        return all(name.isupper() or name.islower() for name, sureness in self.names.items() if sureness >= FIRM)


def cut(text: str) -> list[Word]:
    is_shouted = text.isupper() and text.count(" ") > 2  # its capitals then mark no names
    for pattern, replacement in _REWRITTEN:
        text = pattern.sub(replacement, text)
    found = []
    for token in _TOKEN.findall(text):
        bare = token.removesuffix("'s").removesuffix("'S")
        small = bare.lower() if bare.isascii() else "".join(plain_words(bare)) or bare
        found.append(Word(small, token[0].isupper() and not is_shouted, bare != token))
    return found


_Hit = tuple[str, int, int]  # a name, which word of one of its spellings this is, and how many that has


class _Index:
    def __init__(self, names: Names) -> None:
        self.hits: dict[str, list[_Hit]] = defaultdict(list)
        self.initials: dict[str, list[_Hit]] = defaultdict(list)
        self.following: dict[_Hit, str] = {}
        for spelling, name in names.spellings.items():
            parts = [singular(word) for word in plain_words(spelling) if word not in _INSIDE_A_NAME]
            for at, part in enumerate(parts):
                self.hits[part].append((name, at, len(parts)))
                self.following[name, at - 1, len(parts)] = part
            if parts[1:]:
                self.hits["".join(parts)].append((name, 0, 1))
                self.initials["".join(part[0] for part in parts)].append((name, 0, 1))
        self.spellings = Spellings(self.hits)


_index_of = lru_cache(maxsize=512)(_Index)


class Spotter:
    """`aliases` are whole phrases for a name, such as "home". `verbs`, each with its keywords, are no slips."""

    def __init__(
        self,
        vocabulary: Sequence[Names],
        aliases: Mapping[str, Sequence[str]],
        verbs: Mapping[str, Collection[str]],
        nouns: Collection[str],
    ) -> None:
        self._nouns = nouns  # of the fields, which are no short names in "tech: Wetware"
        self._indexes, self._aliases, self._verbs = list(map(_index_of, vocabulary)), aliases, verbs

    def _exactly(self, small: str) -> dict[_Hit, float]:
        word = singular(small)
        return {hit: 1 for index in self._indexes for hit in index.hits.get(word, ())}

    def _hits(self, word: Word) -> dict[_Hit, float]:
        small, found = word.small, self._exactly(word.small)
        if small in words.COMMON or not small.isalpha():
            return found
        if found or small in self._verbs:
            longer = (it.lower() for it in self._verbs.get(small, ()) if it.lower().startswith(small[:4]))  # "mercs"
            return found or {hit: 0.9 for keyword in longer for hit in self._exactly(keyword)}
        benefit = 0.1 * word.is_capital
        for index in self._indexes:
            for known, likeness in index.spellings.near(small).items():
                found |= {hit: max(round(likeness + benefit, 2), found.get(hit, 0)) for hit in index.hits[known]}
            for hit in index.initials.get(small, ()) or index.initials.get(small.removesuffix("s"), ()):
                found[hit] = 0.8 + benefit
        return found

    def _going_on(self, hit: _Hit, word: Word, hits: dict[_Hit, float]) -> dict[_Hit, float]:
        """How the word may go on with a name that has begun. It need be less like it than on its own."""
        name, place, size = hit
        if found := {it: hits[it] for it in hits if it[0] == name and it[2] == size and it[1] > place}:
            return found
        expected = (index.following.get(hit) for index in self._indexes)
        is_like = word.small not in words.COMMON and any(it and resembles(singular(word.small), it) for it in expected)
        return {(name, place + 1, size): 0.7} if is_like else {}

    def _at(self, line: list[Word], hits: list[dict[_Hit, float]], start: int) -> Thing | None:
        """The longest run of words from here that are all of one name."""
        first, end = line[start].small, start + 1
        names: dict[str, float] = {}
        runs = {hit: [likeness] for hit, likeness in hits[start].items()}
        found = runs
        for at in range(start + 1, len(line)):
            if runs and line[at].small in _INSIDE_A_NAME:
                continue
            runs = {
                hit: [*sofar, likeness]
                for last, sofar in runs.items()
                for hit, likeness in self._going_on(last, line[at], hits[at]).items()
            }
            if not runs or (line[at - 1].small in ("and", "the") and len(next(iter(runs.values()))) < 3):
                break
            found, end = runs, at + 1
        is_a_label = first in self._nouns and any(hits[start + 1 : start + 2 + (_small(line, start + 1) == ":")])
        for (name, place, size), each in found.items():
            share = 1 if len(each) == size else 0.9 if place == size - 1 else 0.8
            is_hidden = share < 0.9 and any(hit[2] == 1 and sofar == [1] for hit, sofar in found.items())
            if first in words.DOUBTS and not start and not each[1:]:
                share = 0.7  # "Hope you are well" has its capital anyway
            if size == 1 or each[1:] or not (first in words.COMMON or is_a_label or first.isdecimal() or is_hidden):
                names[name] = max(names.get(name, 0), share * max(each) + 0.12 * (len(each) - 1))
        for length in (3, 2, 1):
            run = [word.small for word in line[start : start + length]]
            whole = dict.fromkeys(self._aliases.get(" ".join(run), ()), 0.75 if length == 1 else 1)
            whole |= self._glued(run, hits[start : start + 2]) if length == 2 else {}
            if whole and len(run) == length and start + length >= end:
                return Thing(start, start + length, whole | (names if start + length == end else {}))
        return Thing(start, end, names) if names else None

    def _glued(self, run: list[str], hits: list[dict[_Hit, float]]) -> dict[str, float]:
        """One word that dictation or autocorrect has made two: "jump ship", "see dean"."""
        glued = "".join(run)
        if len(run) < 2 or len(glued) < 5 or not glued.isalpha() or words.JOINERS & {*run}:
            return {}
        found = {name: 1.0 for name, _, size in self._exactly(glued) if size == 1}
        if found or any(1 in some.values() for some in hits) or not words.ROLES.keys().isdisjoint(run):
            return found
        near = ((index, known) for index in self._indexes for known in index.spellings.near(glued))
        whole = (index.hits[known] for index, known in near if abs(len(known) - len(glued)) < 2 < len(known) - 3)
        return {name: 0.65 for some in whole for name, _, size in some if size == 1}

    def things(self, line: list[Word]) -> list[Thing]:
        hits, found, at = list(map(self._hits, line)), [], 0
        while at < len(line):
            thing = self._at(line, hits, at) or _number(line, at)
            if thing:
                found.append(thing)
                for word in line[at : thing.end]:
                    word.thing = thing
            at = thing.end if thing else at + 1
        found = _counted(line, found)
        _give_roles(line, found)
        return _corrected(line, found)


def _small(line: list[Word], at: int) -> str:
    return line[at].small if 0 <= at < len(line) else ""


def _gap(line: list[Word], first: Thing, second: Thing) -> list[str]:
    return [word.small for word in line[first.end : second.start]]


def _number(line: list[Word], at: int) -> Thing | None:
    small, before, after = line[at].small, _small(line, at - 1), _small(line, at + 1)
    if "," in small[1:]:
        return Thing(at, at + 1, {small: 1})  # a column and a row
    count = int(small) if small.isdecimal() and len(small) < 5 else words.NUMBERS.get(small)
    is_no_count = before in words.NO_COUNT_AFTER or after in words.NO_COUNT_BEFORE
    if count is None or is_no_count or (small == "one" and before in ("this", "that", "which")):
        return None
    if (units := words.NUMBERS.get(_small(line, at + 1 + (after == "-")), 10)) < 10 and small.endswith("ty"):
        return Thing(at, at + 2 + (after == "-"), {}, count + units)
    return Thing(at, at + 1, {}, count)


def _counted(line: list[Word], things: list[Thing]) -> list[Thing]:
    """A number goes to the thing after it, or else to the one before: "2 of my best ships", "ships x2"."""
    kept = []
    for at, thing in enumerate(things):
        if thing.names:
            kept.append(thing)
            continue
        later = [other for other in things[at + 1 : at + 3] if other.start - thing.end < _LOOKS_BACK]
        later = [other for other in later if line[other.start].small not in words.NEGATIONS]
        later = later[:1] if any(word.small in words.ROLES for word in line[thing.end + 1 : thing.end + 3]) else later
        likely = (it for it in later if it.sureness >= FIRM or not it.names or it.end - it.start > 1)
        after = next(likely, next(iter(later), None))
        gap = _gap(line, thing, after) if after else ["."]
        is_near = all(word.isalpha() and word not in words.ROLES and word not in words.JOINERS for word in gap)
        behind = _gap(line, kept[-1], thing) if kept and kept[-1].names else ["."]
        if behind[-1:] in (["x"], ["×"]) and len(behind) < 3 and kept[-1].count is None:
            kept[-1].count = thing.count
        elif after and after.names and (is_near or gap in (["×"], ["de"], ["nos", "."])):
            after.count = thing.count
        elif (
            behind in ([], [":"], [","])
            and kept[-1].count is None
            and not (behind and _small(line, thing.end).isalpha())
        ):
            kept[-1].count = thing.count
        else:
            kept.append(thing)
    for measure, thing in pairwise(kept):  # "one unit of Miners"
        if measure.is_a_keyword and thing.count is None and _gap(line, measure, thing) == ["of"]:
            thing.count, measure.count = measure.count, None
    for thing in kept:
        if thing.count is None and words.ARTICLES & {
            word.small for word in line[max(thing.start - 2, 0) : thing.start]
        }:
            thing.count = 1
    return kept


def _give_roles(line: list[Word], things: list[Thing]) -> None:
    before: Thing | None = None
    for thing in things:
        start = before.end if before else 0
        gap = [word.small for word in line[start : thing.start]]
        if gap[-3:-2] == ["to"] and gap[-1] in english.DEFINITE:  # "to see the king"
            gap = gap[-2:]
        gap = [word for word in gap if word not in words.DETERMINERS]
        gap = [
            word for word in gap if not word.isdecimal() and word not in words.NUMBERS and word not in words.ARTICLES
        ]
        for word in reversed(gap[-_LOOKS_BACK + 1 :]):
            if word in words.ROLES or word in ("-", "too") or not word.isalpha() or word in words.JOINERS:
                thing.role = words.ROLES.get(word, "TO" if word in ("-", "too") and before else "")
                break
        if thing.role == "BUT" and (thing.start < 2 or ("but" in gap and not _has_said_all(line[: thing.start]))):
            thing.role = ""  # "save Famine", "it is dear, but Famine it is"
        if before and before.role == "FROM" and _gap(line, before, thing) == ["a"]:
            thing.role = "TO"  # "de Oran a Cadiz"
        thing.is_joined = bool(before and gap and words.LISTING.issuperset(gap))
        if before and thing.is_joined and not thing.role:
            thing.role = before.role
        before = thing


def _has_said_all(some: list[Word]) -> bool:
    return any(word.small in _ALL or word.small.startswith("every") for word in some)


def _corrected(line: list[Word], things: list[Thing]) -> list[Thing]:
    """After "no wait" or "I mean", a thing takes the place of the last one."""
    for at in (at for at, word in enumerate(line) if word.small == "~"):
        wrong = next((thing for thing in reversed(things) if thing.end <= at), None)
        right = next((thing for thing in things if thing.start > at), None)
        if wrong and right and (right.names or not wrong.names):
            right.role, right.count = right.role or wrong.role, right.count or wrong.count
            things.remove(wrong)
        elif wrong and right:
            wrong.count = right.count
            things.remove(right)
    return things
