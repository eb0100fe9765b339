"""What a request would make of a seat's sheet. It changes nothing, so checking and filing agree."""

from collections import Counter
from typing import NamedTuple

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.faults import worded
from pbem.hosting.orders.reading.drop_and_change import require_plannable
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.receipts import MOST_ECHOED, Note, Receipt
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import sheets
from pbem.mail_commands import Command
from pbem.store.schema import Seat

WHOLESALE = ("UNDO", "CLEAR", "PASS")


class Revision(NamedTuple):
    lines: list[str] | None  # None withdraws the sheet
    undoes: bool = False


def revise(hosted: HostedGame, seat: Seat, request: Request, receipt: Receipt) -> Revision | None:
    """None if the sheet stays as it is. The receipt is told why, and what is dropped."""
    wholesale = [verb for verb in request.verbs if verb in WHOLESALE]
    amendments = [command for command in request.commands if command.verb in ("DROP", "CHANGE")]
    lines = [*request.orders, *map(str, amendments)]
    if wholesale and (lines or len(wholesale) > 1):
        for verb in wholesale:
            receipt.refuse(verb, worded(hosted.templates, "not_alone", beside_orders=bool(lines)))
        wholesale = []
    if not (lines or wholesale):
        return None
    try:
        sheets.require_open(hosted, seat)
        if wholesale:
            return _wholesale(hosted, seat, wholesale[0], receipt)
        return _with_orders(hosted, seat, request, amendments, receipt)
    except PbemError as error:
        receipt.refuse((wholesale or lines)[0], error)
        if lines[1:]:
            receipt.say("nor_these", lines=lines[1 : MOST_ECHOED + 1])
        return None


def _wholesale(hosted: HostedGame, seat: Seat, verb: str, receipt: Receipt) -> Revision:
    if verb == "UNDO":
        previous = sheets.previous(hosted, seat)
        receipt.say("undone")
        return Revision(previous.lines if previous else None, undoes=True)
    receipt.say(
        "passed" if verb == "PASS" else "cleared", dropped=sheets.lines_in_force(hosted, seat)[: sheets.MOST_ORDERS]
    )
    return Revision([] if verb == "PASS" else None)


def _amended(hosted: HostedGame, before: list[str], amendments: list[Command], receipt: Receipt) -> list[str]:
    """A line is looked for at its number, and by its text if the sheet has changed since that receipt."""
    replaced: dict[int, tuple[str, ...]] = {}
    for command in amendments:
        number, old, *new = command.arguments
        places = [at for at, line in enumerate(before) if line == old and at not in replaced]
        if places:
            replaced[int(number) - 1 if int(number) - 1 in places else places[-1]] = tuple(new)
        else:
            receipt.refuse(str(command), worded(hosted.templates, "not_on_the_sheet", order=old))
    if replaced:
        receipt.say("amended", dropped=[before[at] for at in sorted(replaced)])
    return [line for at, old in enumerate(before) for line in replaced.get(at, (old,))]


def _with_orders(
    hosted: HostedGame, seat: Seat, request: Request, amendments: list[Command], receipt: Receipt
) -> Revision | None:
    before, sheet = sheets.lines_in_force(hosted, seat), hosted.sheet(seat)
    lines = _amended(hosted, before, amendments, receipt) + request.orders if request.adds else request.orders
    sheets.require_room(hosted, lines)
    if lines == before and not request.orders:
        return None
    if hosted.ruleset.is_moderated:
        receipt.notes += [Note("replaced_as_written", {})] if sheet and not request.adds else []
    elif not request.adds and (dropped := list((Counter(before) - Counter(lines)).elements())):
        receipt.say("replaced", dropped=dropped)
        if sheet and sheet.written_at and request.written_at and request.written_at < sheet.written_at:
            receipt.done("older_mail", dated=hosted.spell(request.written_at, seat))
    return Revision(lines)


def plans(hosted: HostedGame, seat: Seat, request: Request, receipt: Receipt) -> dict[str, list[str]]:
    """The seat's sheets for later turns, as its FOR TURN sections leave them."""
    later = dict(seat.later_sheets)
    for command in request.commands:
        if command.verb != "FOR TURN":
            continue
        turn, *lines = command.arguments
        turn, orders = str(int(turn)), [line for line in lines if line not in ("ADD", "PASS", "CLEAR")]
        try:
            hosted.require(*OPEN)
            require_plannable(hosted, int(turn), hosted.game.turn + 1)
            if orders or "PASS" in lines:
                sheet = later.get(turn, []) + orders if "ADD" in lines else orders
                sheets.require_room(hosted, sheet)
                later[turn] = sheet
            elif "CLEAR" in lines:
                later.pop(turn, None)
            else:
                raise PbemError(worded(hosted.templates, "plan_is_empty"))
        except PbemError as error:
            receipt.refuse(str(command), error)
        else:
            receipt.later[turn] = later.get(turn)
            receipt.show("planned", turn=turn, lines=later.get(turn))
    return later
