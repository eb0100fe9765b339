"""A file of orders that the GM hands in for a seat. It is read exactly as a mail would be."""

from pbem.commands import filing
from pbem.commands.answer import Answer
from pbem.commands.request import read_request
from pbem.errors import PbemError
from pbem.hosting import sheets
from pbem.hosting.table import Table
from pbem.mail.replies import Origin, Piece, Reply, Sent, place
from pbem.store.tables import Seat


def submit(table: Table, seat: Seat, text: str) -> Answer:
    sheets.require_open(table, seat)
    pieces = [Piece(line, Origin.OWN) for line in text.split("\n")]
    request = read_request(table, seat, pieces, Reply(place([]), Sent(lambda: ("", ""))), wrapped=False)
    answer = Answer(table.work, None, table, seat, errors=request.errors, strays=request.strays, chat=request.chat)
    verbs = [command.verb for command in request.commands if command.verb in filing.VERBS]
    framing = (*filing.VERBS, "SIGNON", "SIGNOFF", "ORDERS")
    others = [str(c) for c in request.commands if c.verb not in framing] + [query.text for query in request.queries]
    answer.errors += [(line, "Only orders can be submitted; this works by mail.") for line in others]
    answer.say("filed_by_gm")
    if table.ruleset.on_each_mail:
        table.require("running")
        filed = bool(request.orders) and filing.post(table, seat, answer, request.orders, "gm")
    else:
        filing.apply(table, seat, answer, request.orders, verbs, table.work.now, "gm")
        filed = bool(answer.outcomes)
        if filed and seat.address:
            answer.send(seat.address)
    if not filed:
        cause = (
            '"{}": {}'.format(*answer.errors[0])
            if answer.errors
            else "it holds no order; write one on each line, or PASS."
        )
        raise PbemError(f"Nothing was filed, because {'of ' * bool(answer.errors)}{cause}")
    return answer
