"""What must not travel inside press, since its writer surely meant it for the service or for someone else."""

import re
from collections.abc import Sequence
from itertools import islice

from rapidfuzz.distance import OSA

from engine.lines import fold, read_line
from engine.names import Names
from pbem.errors import PbemError
from pbem.hosting.hosted_game import GM
from pbem.hosting.orders import forecasts
from pbem.hosting.orders.reading.classify import Classifier
from pbem.hosting.sending import press
from pbem.hosting.turns import sheets

_FOR_PRESS = ("message", "msg", "mail", "letter", "note", "whisper", "pm", "dm")
_MOST_FORECAST = 200
_AS_A_RECEIPT_SHOWS = re.compile(r"(?i)^(?:ok|note|will fail|done|held|waiting|>+):? ")


def is_a_heading(judge: Classifier, text: str, readers: Sequence[str], in_press: bool = False) -> bool:
    """For a message to others than its readers, however it is misspelt or punctuated."""
    line = read_line(text).text
    if in_press and _starts_like_press(judge, text, readers):
        return True
    first, _, rest = line.removeprefix("/").partition(" ")
    word, names = first.lower().rstrip(":"), re.sub(r"(?i)^(?:to|for|too|2)\b:? ?", "", rest).partition(":")[0]
    if OSA.distance(word, "broadcast") <= 2 and word != "broadcasts":
        return not names or first.isupper()
    is_verb = OSA.distance(word, "press") <= 1 or word in ("pressto", "to") or (word in _FOR_PRESS and names != rest)
    if not (is_verb and names):
        return False
    try:
        return not {seat.name for seat in press.recipients_named(judge.hosted, names)} <= {*readers, judge.seat.name}
    except PbemError:
        return word != "to" and (
            first.isupper() or (len(names.split()) == 1 and press.is_near_a_seat(judge.hosted, names))
        )


def _starts_like_press(judge: Classifier, text: str, readers: Sequence[str]) -> bool:
    """By its first words alone, whatever stands between and after them. "Press Kadesh hard" is only advice."""
    line = re.sub(r"(?i)\b(press)(to)\b", r"\1 \2", fold(text).replace("_", " "))
    words = [word for word in re.finditer(r"[^\W\d]\w*", line) if word[0].lower() != "house"][:3]
    verb = words.pop(0)[0] if words and words[0][0].lower() != "to" else ""
    has_to = bool(words and words[0][0].lower() in ("to", "too", "for") and words.pop(0))
    if not words:
        return False
    name, is_set_off = words[0][0], re.match(r"$| ?[^\w ']| and ", line[words[0].end() :])
    others = Names({GM, *(seat.name for seat in judge.hosted.players)} - {*readers, judge.seat.name})
    if OSA.distance(verb.lower(), "press") > 1:
        return bool(has_to and is_set_off and verb.lower() in ("", *_FOR_PRESS) and others.is_whole(name))
    if has_to:
        return bool(others.matches(name) or others.is_near(name) or name.lower() in ("all", "everyone"))
    return bool(
        (is_set_off or verb.isupper() or not line[: words[0].start()].endswith(f"{verb} ")) and others.is_whole(name)
    )


def _own_orders(judge: Classifier, lines: Sequence[str], in_this_mail: Sequence[str]) -> list[str]:
    """Those on its writer's sheets, or that would work for its writer. One alone may be advice."""
    if judge.prose or judge.view is None:
        return []
    planned = (line for sheet in judge.seat.later_sheets.values() for line in sheet)
    filed = {line.lower() for line in (*sheets.lines_in_force(judge.hosted, judge.seat), *planned, *in_this_mail)}
    bare = {text: _AS_A_RECEIPT_SHOWS.sub("", read_line(text).text or read_line(text).comment) for text in lines}
    good = [text for text, line in bare.items() if line and judge.is_good(read_line(line))]
    found = {text: order for text in good for order in judge.parse(bare[text]).orders}
    on_a_sheet = [text for text in good if any(order.text.lower() in filed for order in judge.parse(bare[text]).orders)]
    if on_a_sheet := on_a_sheet or [text for text, line in bare.items() if line.lower() in filed]:
        return on_a_sheet
    found = dict(islice(found.items(), _MOST_FORECAST))
    is_personal = len(lines) > 1 and any(map(judge.ruleset.grammar.draws_on_holdings, found.values()))
    if len(found) < 2 and not is_personal:
        return []
    warnings = forecasts.forecast_of(judge.hosted, judge.seat, [order.text for order in found.values()]).warnings
    return [] if any(warning.fails for warning in warnings) else list(found)


def slip_in(
    judge: Classifier, body: str, readers: Sequence[str], in_this_mail: Sequence[str] = (), by_mail: bool = True
) -> str:
    """Why the message is not sent, with the remedy, or nothing."""
    lines = [text.strip() for text in body.split("\n") if text.strip()]
    if any(press.looks_like_a_sign_on(judge.hosted, text) for text in lines):
        return judge.why("password_in_press")
    if heading := next((text for text in lines if is_a_heading(judge, text[:300], readers, in_press=True)), None):
        return judge.why("heading_in_press", line=heading[:60], by_mail=by_mail)
    if orders := _own_orders(judge, lines, in_this_mail):
        return judge.why("order_in_press", line=orders[0][:60])
    return ""
