"""The lines with which clients introduce a quote, known by their shape in any language."""

import re
from collections.abc import Sequence

from pbem.mail.body import BodyLine
from pbem.mail_commands import split_verb

_LABEL = re.compile(r"\W{0,3}[^\W\d][\w-]{0,19}(?: \w{1,12})?\*?\s?[:：]")
_DECORATION = r"[-_=*~#+—–─━═·•<>]"
_RULE = re.compile(rf"\s*(?:(?:{_DECORATION} ?){{8,}}|{_DECORATION}{{2,}} ?\w[^-]{{4,40}} ?{_DECORATION}{{2,}})\s*")
_TITLED_RULE = re.compile(
    rf"(?i)\s*(?:(?:{_DECORATION} ?){{2,}}.{{0,30}}(?:messag|nachricht|mensa[jg]|bericht|meddel|wiadomo|сообщен|"
    r"повідомл|邮件|郵件|メッセージ|메시지|메일|original|forwarded|quoted|üzenet|zpráva|správa|viesti|melding|mesaj|"
    rf"ileti|μήνυμα|pesan).{{0,30}}(?: ?{_DECORATION}){{2,}}|begin forwarded message:|"
    r"(?:original|forwarded) message:?)\s*"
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
_YEAR = re.compile(r"(?<!\d)(?:20\d\d|\d\d?[/.]\d\d?[/.]\d\d)(?!\d)")
_CLOCK = re.compile(r"(?<!\d)\d\d?:\d\d(?!\d)")
_ENDS_AS_A_HEADING = re.compile(
    rf"(?:[:：>]|--|(?:{_WROTE.pattern.removeprefix('(?i)')})\w{{0,4}}\W{{0,3}})$", re.IGNORECASE
)
_BARE = re.compile(rf"(?:[^\s:]+ ){{1,4}}(?:{_WROTE.pattern.removeprefix('(?i)')})\w{{0,2}} ?:?", re.IGNORECASE)
_UNSEEN = re.compile("[\u200b-\u200f\u202a-\u202e\u2060-\u2069\u061c\ufeff]")  # Windows puts these all through a date
_LONGEST = 300


def is_bare_attribution(text: str) -> bool:
    """Such as "Ann wrote:", with no date or address."""
    text = text.strip()
    return len(text) < 80 and bool(_BARE.fullmatch(text)) and not re.search(r"(?i)\b(?:i|we|you|what|as)\b", text)


def _is_a_date_with_a_name(text: str) -> bool:
    """Such as "26.12.2026, 07:00, Ann Smith". A sentence has more small words, and a command starts with its verb."""
    small_words = [word for word in text.split() if word.isalpha() and word.islower() and len(word) > 2]
    has_both = bool(_YEAR.search(text) and _CLOCK.search(text)) and text.lstrip("-=_* ")[:1] not in "/;|"
    is_named = text.endswith((":", "：")) or text[0].isdigit() or bool(re.search(r"[,(|·–-]", text))
    return has_both and is_named and len(small_words) < 2 and len(text) < 100 and not split_verb(text)


def _names_a_mail(block: Sequence[str]) -> bool:
    """Dialogue has labels too, a letter in character has From and To, and a signature has an address but no date."""
    addressed = sum(bool(_ADDRESS.search(row)) for row in block)
    dated = any(_YEAR.search(row) and (_CLOCK.search(row) or _SENT.match(row)) for row in block)
    has_from = any(map(_FROM.match, block))
    if sum(bool(_LABEL.match(row.strip())) for row in block) < 3:
        return bool(addressed) and (dated or has_from)
    return (
        dated
        or addressed > 1
        or bool(_ADDRESS.search(block[0]))
        or (has_from and (addressed > 0 or any(_SENT.match(row) or _YEAR.search(row) for row in block)))
    )


def _header_block(lines: Sequence[BodyLine], start: int) -> int | None:
    """Where a block of two or more "Label: value" lines ends. One of them may have wrapped, or be spaced out."""
    labels, end = 0, start
    for at in range(start, min(len(lines), start + 14)):
        text = lines[at].text.strip()
        if lines[at].depth or at > end + 1:
            break
        if _LABEL.match(text) and len(text) < _LONGEST:
            labels, end = labels + 1, at + 1
        elif at == start:
            return None
    return end if labels >= 2 else None


def _attribution(lines: Sequence[BodyLine], end: int, at_quote: bool) -> int | None:
    """Where an "On Monday, Ann wrote:" that ends before `end` starts. It may have wrapped twice."""
    found = None
    for start in range(end - 1, max(end - 4, -1), -1):
        if lines[start].depth or not 0 < len(lines[start].text.strip()) < _LONGEST:
            break
        text = " ".join(line.text.strip() for line in lines[start:end])
        closed = _ENDS_AS_A_HEADING.search(text) or (at_quote and bool(_ADDRESS.search(lines[end - 1].text)))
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
            belongs = (sum(signs) > 1 and (addressed or opens or wrote) and (dated or wrote)) or _is_a_date_with_a_name(
                text
            )
        found = start if belongs else found
        if found == start and (opens or (dated and addressed)):
            break
    return found


def find_headings(lines: Sequence[BodyLine], markers: set[int]) -> dict[int, tuple[int, bool]]:
    """By each heading's first line: the line after its last, and whether it is a header and not an attribution.

    `markers` are the lines at which our own mail starts.
    """
    lines = [line if line.text.isascii() else BodyLine(_UNSEEN.sub("", line.text), line.depth) for line in lines]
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
        is_over_a_quote = len(block) > 2 and (ruled or _FROM.match(block[0])) and quote_follows(block_end or end)
        is_header = True
        if block_end and (is_over_a_quote or _names_a_mail(block)):
            start, end = at, block_end
        elif _TITLED_RULE.fullmatch(line.text) or (ruled and quote_follows(end)):
            start = at
        elif quote_follows(end) or _ENDS_AS_A_HEADING.search(line.text.rstrip()):
            start, is_header = _attribution(lines, end, quote_follows(end)), False
        elif _is_a_date_with_a_name(line.text.strip()) or (
            _YEAR.search(line.text) and _WROTE.search(line.text) and _CLOCK.search(line.text)
        ):
            start, is_header = at, False
        if start is not None:
            headings[max(start, floor)], floor = (end, is_header), end
    return headings
