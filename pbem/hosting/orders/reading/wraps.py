"""Undoing the line breaks that a mail client put into long orders and sentences."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from itertools import takewhile

from engine.english import FUNCTION_WORDS
from engine.lines import read_line

NARROWEST = 64  # no client wraps at fewer columns
WIDEST = 82
MOST_BREAKS = 8


class Reads(Enum):
    ORDER = auto()
    FAULTY = auto()
    COMMAND = auto()
    CHAT = auto()


def was_full(line: str, following: str) -> bool:
    return len(line) <= WIDEST and len(line) + 1 + len(following.split()[0]) > NARROWEST


def rejoin(lines: Sequence[str], at: int, reads: Callable[[str], Reads]) -> tuple[str, int]:
    """The order that starts at `lines[at]`, and how many lines it takes."""
    best, taken = lines[at], 1
    parses = reads(best) is Reads.ORDER
    text = best
    for count, following in enumerate(lines[at + 1 : at + 1 + MOST_BREAKS], 2):
        if not read_line(following).text or (parses and reads(following) in (Reads.ORDER, Reads.COMMAND)):
            break
        before, text = text, f"{text.rstrip()} {following.strip()}"
        if ";" in before or "//" in before:
            break
        if reads(text) is Reads.ORDER:
            best, taken, parses = text, count, True
        elif parses and taken == count - 1 and was_full(lines[at + count - 2], following):
            # The rest of this order is faulty. Filing its first half alone would be another order.
            word = following.split()[0].rstrip(",")
            goes_on = following.lstrip().startswith(",") or word.upper() in ("AT", "TO", "WITH", "AGAINST", "AND")
            if goes_on or reads(f"{before} {word}") is Reads.ORDER:
                best, taken, parses = text, count, False
        elif reads(following) is Reads.ORDER:
            break
    return best, taken


def continues_an_order(above: Sequence[str], rest: Sequence[str], reads: Callable[[str], Reads]) -> bool:
    """Whether the first of `rest` belongs to an order that starts in the lines above it."""
    for back, start in enumerate(takewhile(str.strip, reversed(above[-MOST_BREAKS:])), 1):
        if reads(start) is not Reads.CHAT and rejoin([*above[-back:], *rest], 0, reads)[1] > back:
            return True
    return False


def rejoin_text(lines: Sequence[str], at: int) -> tuple[str, int]:
    """A line of free text, with all that overflowed from it."""
    end = at + 1
    while end < len(lines) and lines[end].strip()[:1] not in ("", "/") and was_full(lines[end - 1], lines[end]):
        end += 1
    return " ".join([lines[at], *map(str.strip, lines[at + 1 : end])]), end - at


def rejoin_sentence(lines: Sequence[str], at: int, reads: Callable[[str], Reads]) -> tuple[str, int]:
    """A line that gives no order, with what overflowed from it, so that a guess is made from all of it."""
    end = at + 1
    while end < min(len(lines), at + MOST_BREAKS) and _overflows(lines[end - 1].rstrip(), lines[end].strip(), reads):
        end += 1
    return " ".join(map(str.strip, lines[at:end])), end - at


def _overflows(line: str, following: str, reads: Callable[[str], Reads]) -> bool:
    if not (line and following[:1].isalnum()) or line[-1] in ".!?:" or not was_full(line, following):
        return False
    is_cut_short = line.endswith(",") or line.split()[-1] in FUNCTION_WORDS or len(following.split()) < 3
    return (following[0].islower() or is_cut_short) and reads(following) is Reads.CHAT


def rejoin_command(lines: Sequence[str], at: int) -> tuple[str, int]:
    """In prose, the overflow of a secret command would otherwise be posted for all to read."""
    return rejoin_text(lines, at) if lines[at].lstrip().startswith("/") else (lines[at], 1)


def ends_a_sentence(previous: str, line: str) -> bool:
    """Whether a line is the tail of the wrapped chat above it, as in "...so I will not / abandon Mox."."""
    previous = previous.rstrip()
    return bool(previous) and line[:1].islower() and previous[-1] not in ".!?:)" and was_full(previous, line)
