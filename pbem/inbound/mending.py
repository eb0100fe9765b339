"""A post with a faulty line is kept, so that its writer need send only that line again, or CONFIRM the correction."""

from rapidfuzz import fuzz

from pbem.hosting import press
from pbem.hosting.confirmations import hold, is_pending
from pbem.hosting.game_table import GameTable
from pbem.hosting.parsing.request import Request
from pbem.hosting.parsing.sorting import read_text
from pbem.hosting.receipts import Fault, Receipt
from pbem.store.tables import Held, Seat

POST = "post"  # the kind of such a held request
_ALIKE = 60  # per cent


def keep(table: GameTable, seat: Seat, request: Request, receipt: Receipt) -> None:
    """Unless what stopped it was no line of the post."""
    lines = press.without_secrets(seat, "\n".join(request.post)).split("\n")
    places = {text.strip(): at for at, text in reversed(list(enumerate(request.post)))}
    faults = [[places[fault.text.strip()], fault.fix] for fault in receipt.errors if fault.text.strip() in places]
    if faults and receipt.held is None and sum(map(len, lines)) <= press.LONGEST:
        receipt.held = hold(table.work, POST, table.address(seat) or "", {"lines": lines, "faults": faults}, seat)
        receipt.done("mendable", whisper=bool(request.reply_starts))


def mended(table: GameTable, seat: Seat, held: Held | None, reply: Request) -> Request:
    """The kept post with the reply's lines in place of its faulty ones; or the reply itself, if it is anything else."""
    if held is None or held.kind != POST or not is_pending(table.work, held):
        return reply
    lines, faults = list(held.request["lines"]), dict(held.request["faults"])
    typed = [text for text in reply.post[bool(reply.reply_starts) :] if text.strip()]
    if reply.verbs == ["CONFIRM"]:
        if not all(faults.values()):
            return Request(
                errors=[Fault("CONFIRM", "Not every faulty line has a correction. Reply with those lines, put right.")],
                reply_starts=reply.reply_starts,
            )
        replacements = faults
    elif 0 < len(typed) <= len(faults) and not reply.commands:
        replacements = {}
        for text in typed:
            at = max(faults.keys() - replacements.keys(), key=lambda at: fuzz.ratio(lines[at], text))
            if not (text.lstrip().startswith("/") or fuzz.ratio(lines[at], text) >= _ALIKE):
                return reply
            replacements[at] = text
    else:
        return reply
    request = read_text(table, seat, "\n".join(replacements.get(at, text) for at, text in enumerate(lines)))
    request.mends, request.reply_starts = True, reply.reply_starts
    return request
