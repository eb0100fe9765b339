"""The corrected line that is offered for a faulty command. None is offered until it has been tried, and has passed."""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace
from rapidfuzz.distance import OSA

from engine.forms import Problem
from engine.lines import Line, fold, read_line

_MOST_SLIPS = 3  # in one line
_KEYWORDS = ("with", "using", "against", "for")
_LIST_WITH_NO_COMMA = re.compile(r"(?<=\d) (?!(?:for|and|dice|die)\b)(?=[^\W\d])", re.IGNORECASE)


def respelt(line: str, typed: str, meant: str, after_verb: bool = False) -> str:
    """The line with the first of those words replaced; nothing if it lacks them."""
    words = re.compile(rf"(?<![\w']){re.escape(typed)}(?!\w)", re.IGNORECASE)
    for text in (line, fold(line)):
        if found := words.search(text, text.find(" ", 2) + 1 if after_verb else 0):
            return text[: found.start()] + meant + text[found.end() :]
    return ""


def with_corrections(
    lines: Sequence[Line], problems: list[Problem], check: Callable[[Sequence[Line]], list[Problem]]
) -> list[Problem]:
    """The problems, each with its whole line. Those that only show once the others are mended are added."""
    typed = {line.number: line.raw.strip() for line in lines}
    first: dict[int, Problem] = {}
    mended: dict[int, str] = {}
    left = problems
    for _ in range(_MOST_SLIPS):
        tries = {one.line: fix for one in left if (fix := _attempt(one, mended.get(one.line, typed[one.line])))}
        if not tries:
            break
        first = {one.line: one for one in left if one.line in tries} | first
        mended |= tries
        left = check([read_line(mended[line.number], line.number) if line.number in mended else line for line in lines])
    fixes = {number: fix for number, fix in mended.items() if all(one.line != number for one in left)}
    told = {one.line for one in problems}
    found = [*problems, *(first[number] for number in fixes if number not in told)]
    return [
        replace(one, text=typed[one.line] if "/" in one.text[:3] else one.text, fix=fixes.get(one.line, ""))
        for one in sorted(found, key=lambda one: one.line)
    ]


def _attempt(problem: Problem, line: str) -> str:
    """A problem may be about a part of its line, such as a whisper without the words after its colon."""
    if problem.text not in line:
        return ""
    fix = problem.fix or _with_keyword_mended(problem.text)
    return line.replace(problem.text, fix, 1) if fix != problem.text else ""


def _with_keyword_mended(text: str) -> str:
    """For a fault that named no correction of its own: a slip in a keyword, or a list with no commas."""

    def mended(word: re.Match[str]) -> str:
        return next((key for key in _KEYWORDS if OSA.distance(word[0].lower(), key) == 1), word[0])

    if not text.startswith("/"):
        return text
    command, mark, remark = text.partition(";")
    return _LIST_WITH_NO_COMMA.sub(", ", re.sub(r"(?<= )[a-z]{3,}(?= )", mended, command)) + mark + remark
