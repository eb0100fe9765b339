"""The lines with which clients introduce a quote, known by their shape in any language."""

import re
from collections.abc import Sequence

from pbem.mail.body import BodyLine

_LABEL = re.compile(r"\W{0,3}[^\W\d][\w-]{0,19}(?: \w{1,12})?\*?\s?[:：]")
_RULE = re.compile(r"\s*(?:[_=-]{8,}|-{2,} ?\w[^-]{4,40} ?-{2,})\s*")
_TITLED_RULE = re.compile(
    r"(?i)\s*(?:-{2,}.{0,30}(?:messag|nachricht|mensa[jg]|bericht|meddel|wiadomo|сообщен|邮件|メッセージ).{0,30}-{2,}|"
    r"begin forwarded message:)\s*"
)
_FROM = re.compile(r"(?i)\W{0,3}(?:from|von|de|da|van|från|fra|od|от|від|lähettäjä|kimden|差出人|发件人)\*?\s?[:：]")
_SENT = re.compile(
    r"(?i)\W{0,3}(?:sent|dat\w{1,2}|gesendet|envoyé|enviad[oa]\w*(?: \w+)?|verzonden|inviato)\*?\s?:.*\d"
)
_ADDRESS = re.compile(r"\w@\w")
_DATE = re.compile(r"(?<!\d)(?:20\d\d(?!\d)|\d\d?[:.]\d\d(?!\d)|\d\d?/\d\d?/\d\d)")
_TIME = re.compile(r"20\d\d.{0,20}\d:\d\d.{2,}")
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
        dated, addressed, wrote = signs
        opens = bool(_OPENER.match(text))
        if found is not None:
            belongs = opens or bool(_DATE.search(lines[start].text) or _ADDRESS.search(lines[start].text))
        elif at_quote:
            belongs = addressed or (wrote and (dated or opens or len(text.split()) < 6)) or bool(_TIME.search(text))
        else:
            belongs = sum(signs) > 1 and (addressed or opens)
        found = start if belongs else found
        if found == start and (opens or (dated and addressed)):
            break
    return found


def find_headings(lines: Sequence[BodyLine], markers: set[int]) -> dict[int, tuple[int, bool]]:
    """By each heading's first line: the line after its last, and whether it is a header and not an attribution.

    `markers` are the lines at which our own mail starts.
    """
    following, next_text = len(lines), [0] * len(lines)
    for at in range(len(lines) - 1, -1, -1):
        next_text[at] = following = at if lines[at].text.strip() or lines[at].depth else following

    def quote_follows(end: int) -> bool:
        at = next_text[end] if end < len(lines) else end
        return at < len(lines) and (lines[at].depth > 0 or at in markers)

    headings: dict[int, tuple[int, bool]] = {}
    floor = 0
    for at, line in enumerate(lines):
        if line.depth or at < floor or not 0 < len(line.text.strip()) < _LONGEST:
            continue
        start: int | None = None
        end = at + 1
        ruled = bool(_RULE.fullmatch(line.text))
        first = next_text[end] if ruled and end < len(lines) else at
        block_end = _header_block(lines, first) if first < len(lines) else None
        block = [row.text for row in lines[first:block_end]] if block_end else [""]
        # Dialogue has labels too, and a letter in character has From and To, but neither has an address or a date.
        known = _FROM.match(block[0]) and (quote_follows(block_end or end) or any(map(_SENT.match, block)))
        is_header = True
        if block_end and (known or _ADDRESS.search(block[0]) or (ruled and quote_follows(block_end))):
            start, end = at, block_end
        elif _TITLED_RULE.fullmatch(line.text) or (ruled and quote_follows(end)):
            start = at
        elif quote_follows(end) or line.text.rstrip().endswith((":", "：", "--")):
            start, is_header = _attribution(lines, end, quote_follows(end)), False
        if start is not None:
            headings[max(start, floor)], floor = (end, is_header), end
    return headings
