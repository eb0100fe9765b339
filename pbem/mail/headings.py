"""The lines with which clients introduce a quote, known by their shape in any language."""

import re
from collections.abc import Sequence

from pbem.mail.body import BodyLine

_LABEL = re.compile(r"\W{0,3}[^\W\d][\w-]{0,19}(?: \w{1,12})?\*?\s?[:：]")
_RULE = re.compile(r"\s*(?:[_=-]{8,}|-{2,} ?\w[^-]{4,40} ?-{2,})\s*")
_TITLED_RULE = re.compile(r"(?i)\s*-{2,}.{0,30}(?:origin|urspr|forward|weitergel|oorspr|исходн|原始).{0,30}-{2,}\s*")
_ADDRESS = re.compile(r"\w@\w")
_DATE = re.compile(r"(?<!\d)(?:20\d\d(?!\d)|\d\d?[:.]\d\d(?!\d)|\d\d?/\d\d?/\d\d)")
_OPENER = re.compile(r"\W{0,5}(?:On|Am|Le|El|Em|Il|In data|Op|Den|Dnia|W dniu) ")
_WROTE = re.compile(
    r"(?i)wrote|writes|schrieb|écrit|escrib|escrev|scritto|schreef|skrev|kirjoitti|napisa|писал|пише|写道"
)
_LONGEST = 300


def _header_block(lines: Sequence[BodyLine], start: int) -> int | None:
    """Where a block of three or more "Label: value" lines ends. One of them may have wrapped, or be spaced out."""
    labels, end = 0, start
    for at in range(start, min(len(lines), start + 14)):
        text = lines[at].text.strip()
        if lines[at].depth or at > end + 1:
            break
        if _LABEL.match(text) and len(text) < _LONGEST:
            labels, end = labels + 1, at + 1
        elif at == start:
            return None
    return end if labels >= 3 else None


def _attribution(lines: Sequence[BodyLine], end: int, at_quote: bool) -> int | None:
    """Where an "On Monday, Ann wrote:" that ends before `end` starts. It may have wrapped twice."""
    found = None
    for start in range(end - 1, max(end - 4, -1), -1):
        if lines[start].depth or not 0 < len(lines[start].text.strip()) < _LONGEST:
            break
        text = " ".join(line.text.strip() for line in lines[start:end])
        closed = text.endswith((":", "：", "--")) or (at_quote and bool(_ADDRESS.search(lines[end - 1].text)))
        signs = bool(_DATE.search(text)), bool(_ADDRESS.search(text)), bool(_WROTE.search(text))
        if not closed:
            break
        if (found is None and sum(signs) >= (1 if at_quote else 2) and (at_quote or signs[1])) or (
            found is not None
            and (_OPENER.match(text) or _DATE.search(lines[start].text) or _ADDRESS.search(lines[start].text))
        ):
            found = start
        if found == start and (_OPENER.match(text) or (signs[0] and signs[1])):
            break
    return found


def find_headings(lines: Sequence[BodyLine], markers: set[int]) -> dict[int, int]:
    """Each heading's first line, and the line after its last. `markers` are the lines at which our own mail starts."""
    following, next_text = len(lines), [0] * len(lines)
    for at in range(len(lines) - 1, -1, -1):
        next_text[at] = following = at if lines[at].text.strip() or lines[at].depth else following

    def quote_follows(end: int) -> bool:
        at = next_text[end] if end < len(lines) else end
        return at < len(lines) and (lines[at].depth > 0 or at in markers)

    headings: dict[int, int] = {}
    floor = 0
    for at, line in enumerate(lines):
        if line.depth or at < floor or not 0 < len(line.text.strip()) < _LONGEST:
            continue
        start: int | None = None
        end = at + 1
        ruled = bool(_RULE.fullmatch(line.text))
        first = next_text[end] if ruled and end < len(lines) else at
        block_end = _header_block(lines, first) if first < len(lines) else None
        # A letter in character may start with From and To as well, but has no address and no quote under it.
        if block_end and (
            quote_follows(block_end)
            or any(_ADDRESS.search(row.text) for row in lines[first:block_end])
            or (ruled and len(line.text) > 20)
        ):
            start, end = at, block_end
        elif _TITLED_RULE.fullmatch(line.text) or (ruled and quote_follows(end)):
            start = at
        elif quote_follows(end) or line.text.rstrip().endswith((":", "：", "--")):
            start = _attribution(lines, end, quote_follows(end))
        if start is not None:
            headings[max(start, floor)] = floor = end
    return headings
