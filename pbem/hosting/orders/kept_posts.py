"""A post with a faulty line is kept, so that its writer need send only that line again, or CONFIRM the correction."""

from rapidfuzz import fuzz

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.faults import worded
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.reading.sorting import read_text
from pbem.hosting.orders.receipts import Fault, Receipt
from pbem.hosting.people.held_requests import POST, hold, is_pending
from pbem.hosting.sending import press
from pbem.store.schema import Held, Seat

_ALIKE, _AKIN = 60, 45  # per cent, for prose and for a command
_FEW_WORDS = 5


def keep(hosted: HostedGame, seat: Seat, request: Request, receipt: Receipt) -> None:
    """Unless what stopped it was no line of the post."""
    lines = press.without_secrets(seat, "\n".join(request.post)).split("\n")
    places = {text.strip(): at for at, text in reversed(list(enumerate(request.post)))}
    faults = [[places[fault.text.strip()], fault.fix] for fault in receipt.errors if fault.text.strip() in places]
    if faults and receipt.held is None and sum(map(len, lines)) <= press.LONGEST:
        receipt.held = hold(hosted.work, POST, hosted.address(seat) or "", {"lines": lines, "faults": faults}, seat)
        receipt.done("mendable", whisper=bool(request.reply_starts))


def _as_a_command(hosted: HostedGame, text: str) -> str:
    """With its slash, if that was forgotten."""
    return f"/{text}" if text.partition(" ")[0].lower() in hosted.ruleset.grammar.verbs else text


def _fits(faulty: str, text: str) -> bool:
    """Prose never takes the place of a command, which may be what kept the rest secret."""
    if text.startswith("/"):
        return fuzz.ratio(faulty.lower(), text.lower()) >= _AKIN or text.split()[0] in (*faulty.split(), "/table")
    return "/" in faulty.strip()[1:] and fuzz.ratio(faulty, text) >= _ALIKE


def _replacements(hosted: HostedGame, faulty: dict[int, str], typed: list[str]) -> dict[int, str]:
    """Empty unless the reply is mended lines, with a few words at most around them, such as "Sorry, I meant:"."""
    found: dict[int, str] = {}
    other_words = 0
    for text in typed:
        text, left = _as_a_command(hosted, text), faulty.keys() - found.keys()
        at = max(left, key=lambda at: fuzz.ratio(faulty[at], text), default=None)
        if at is not None and _fits(faulty[at], text):
            found[at] = text
        else:
            other_words += _FEW_WORDS + 1 if text.startswith("/") else len(text.split())
    return found if other_words <= _FEW_WORDS else {}


def mended(hosted: HostedGame, seat: Seat, held: Held | None, reply: Request) -> Request:
    """The kept post with the reply's lines in place of its faulty ones; or the reply itself, if it is a new post."""
    if held is None or held.kind != POST or not is_pending(hosted.work, held):
        return reply
    lines, fixes = list(held.request["lines"]), dict(held.request["faults"])
    typed = [text.strip() for text in reply.post[bool(reply.reply_starts) :] if text.strip()]
    words = " ".join(typed).lower().strip(".!").split()
    if reply.verbs == ["CONFIRM"] or words in (["yes"], ["ok"], ["confirm"]):
        replacements = fixes if all(fixes.values()) else {}
    elif typed and not reply.commands:
        replacements = _replacements(hosted, {at: lines[at] for at in fixes}, typed)
        if not replacements and (len(words) > _FEW_WORDS or any(text.startswith("/") for text in typed)):
            return reply
    else:
        return reply
    if not replacements:
        remedy = worded(hosted.templates, "post_still_kept")
        return Request(errors=[Fault(" ".join(typed) or "CONFIRM", remedy)], reply_starts=reply.reply_starts)
    request = read_text(hosted, seat, "\n".join(replacements.get(at, text) for at, text in enumerate(lines)))
    request.mends, request.reply_starts = True, reply.reply_starts
    return request
