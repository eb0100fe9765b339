"""A signature that has no "-- " above it: known by its shape in any language, or by its having ended earlier mail."""

import hashlib
import re
from collections.abc import Collection, Sequence

_LONGEST = 10  # lines
_CONTACT = re.compile(
    r"(?i)\w@[\w-]+\.\w|https?://|www\.|(?<![\w+-])(?:\+|\(?0)\d[\d ()./-]{6,}\d|\b\d{3}\)?[ .-]\d{3}[ .-]\d{4}\b|"
    r"\b(?:tel|phone|mob|mobile|cell|fax|тел|電話|[tmp])\b\W{0,3}\d[\d ().-]{4,}|"
    r"\b(?:ltd|inc|llc|llp|plc|gmbh|corp|sarl|s\.a|b\.v|ооо)\b"
)
_DEVICE = re.compile(r"iPhone|iPad|Android|Outlook|Galaxy")  # a phone's own footer, in any language
_SENTENCE = re.compile(r"""[.!?…。]["'”’»)]*$|^["“«*]""")
_ABBREVIATED = re.compile(r"(?:\b[A-Z]\w{0,3}|\.\w)\.$")


def _is_short(line: str) -> bool:
    """Like a name, a title or a closing, and unlike a sentence or a command."""
    is_sentence = _SENTENCE.search(line) and not _ABBREVIATED.search(line)
    return not line.startswith("/") and (
        (bool(_CONTACT.search(line)) and len(line) < 120 and not _is_prose(line))
        or (len(line.split()) <= 8 and not is_sentence)
    )


def _is_prose(line: str) -> bool:
    return bool(_SENTENCE.search(line)) and sum(word.isalpha() and word.islower() for word in line.split()) > 2


def _is_closing(line: str) -> bool:
    return line.endswith((",", "、", "，")) and len(line.split()) <= 5


def _is_a_name(line: str) -> bool:
    return len(line.split()) <= 4 and line.istitle() and line[-1].isalpha()


def _has_its_shape(tail: Sequence[str], name: str, is_apart: bool) -> bool:
    first_name = name.lower().partition(" ")[0]
    is_short = all(map(_is_short, tail[1:])) and (_is_short(tail[0]) or len(tail[0].split()) <= 3)
    if _is_closing(tail[0]) and tail[1:] and _is_a_name(tail[1]):
        return is_short or " " in tail[1]  # under a full name there may be a long disclaimer
    if not is_short:
        return False
    has_name = " " in name and name.lower() in map(str.lower, tail)
    is_signed = len(" ".join(tail).split()) <= 5 and tail[-1].lower().split()[-1] == first_name
    has_contact = bool(tail[1:]) and any(map(_CONTACT.search, tail))
    if has_name and tail[0].lower() == name.lower():
        return True
    return (is_apart and (has_name or has_contact or is_signed)) or bool(_DEVICE.search(tail[0]) and not tail[1:])


def _digest(lines: Sequence[str]) -> str:
    return hashlib.sha256(" ".join(" ".join(lines).split()).encode(errors="replace")).hexdigest()[:12]


def _tails(lines: Sequence[str]) -> list[int]:
    """Where a signature could start: under some other words, and with no command in it. The longest comes first."""
    written = [at for at, line in enumerate(lines) if line.strip()]
    last_command = max((at for at in written if lines[at].lstrip().startswith("/")), default=-1)
    return [at for at in written[1:][-_LONGEST:] if at > last_command]


def endings(lines: Sequence[str]) -> list[str]:
    """To remember of a mail, and to give `find` with the next."""
    return [_digest(lines[at:]) for at in _tails(lines)]


def find(lines: Sequence[str], name: str, earlier: Collection[str]) -> int:
    """The line at which the signature starts, or their number. `name` is the one in From."""
    for start in _tails(lines):
        tail = [line.strip() for line in lines[start:] if line.strip()]
        is_apart = not lines[start - 1].strip() or _is_closing(tail[0]) or set(tail[0]) <= set("-_=*~")
        if _has_its_shape(tail, name, is_apart):
            return start
        if _digest(tail) in earlier and is_apart and (tail[1:] or _is_short(tail[0])):
            return start
    return len(lines)
