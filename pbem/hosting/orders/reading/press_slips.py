"""What must not travel inside press, since its writer surely meant it for the service or for someone else."""

import re
from collections.abc import Sequence

from rapidfuzz.distance import OSA

from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting.orders import forecasts
from pbem.hosting.orders.reading.classify import Classifier
from pbem.hosting.orders.reading.wraps import Reads
from pbem.hosting.sending import press
from pbem.hosting.turns import sheets

_FOR_PRESS = ("message", "msg", "mail", "letter", "note", "whisper", "pm", "dm")
_MOST_LOOKED_AT = 200


def is_a_heading(judge: Classifier, text: str, readers: Sequence[str]) -> bool:
    """For a message to others than its readers, however it is misspelt."""
    line = read_line(text).text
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


def _own_orders(judge: Classifier, lines: Sequence[str]) -> list[str]:
    """Those on its writer's sheet, or that would work for its writer. One alone may be advice, or the whole message."""
    if judge.prose or judge.view is None:
        return []
    found = {text: order for text in lines if judge.reads(text) is Reads.ORDER for order in judge.parse(text).orders}
    in_force = sheets.lines_in_force(judge.hosted, judge.seat)
    if on_the_sheet := [text for text, order in found.items() if order.text in in_force]:
        return on_the_sheet
    is_personal = len(lines) > 1 and any(map(judge.ruleset.grammar.draws_on_holdings, found.values()))
    if len(found) < 2 and not is_personal:
        return []
    warnings = forecasts.forecast_of(judge.hosted, judge.seat, [order.text for order in found.values()]).warnings
    return [] if any(warning.fails for warning in warnings) else list(found)


def slip_in(judge: Classifier, body: str, readers: Sequence[str]) -> str:
    """Why the message is not sent, with the remedy, or nothing."""
    lines = [text.strip() for text in body.split("\n") if text.strip()]
    if any(press.looks_like_a_sign_on(judge.hosted, text) for text in lines):
        return "A line looks like a sign-on or a password, so nothing was sent. Send it again without that line."
    if heading := next((text for text in lines if len(text) < 300 and is_a_heading(judge, text, readers)), None):
        return (
            f'The line "{heading[:60]}" looks like the start of another message, so nothing was sent. '
            "End each message with ENDPRESS, and start the next with PRESS TO and a seat."
        )
    if orders := _own_orders(judge, lines[:_MOST_LOOKED_AT]):
        return (
            f'The line "{orders[0][:60]}" looks like one of your own orders, so nothing was sent or filed. '
            'To share an order on purpose, put a word such as "Plan:" before it.'
        )
    return ""
