"""Stage 5: what a seat's credential allows is done now, and the rest is held for a CONFIRM."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.sending import after_restore
from pbem.hosting.statuses import Status
from pbem.hosting.turns import sheets
from pbem.inbound.identify import Writer
from pbem.mail_commands import Command, Trait, Trust
from pbem.store.schema import Seat


class Decision(NamedTuple):
    now: Request
    later: Request
    why: str  # that is held, as a case of the note `held`


def authorise(
    hosted: HostedGame, seat: Seat, writer: Writer, request: Request, confirmed: Request, arrived: datetime
) -> Decision:
    """`confirmed` is what was held before, and what this mail's CONFIRM has taken up."""
    orders = confirmed.orders + [order for order in request.orders if order not in confirmed.orders]
    doubt = writer.doubt or _doubt_of_the_moment(hosted, seat, bool(orders), arrived)
    sure = writer.trust >= Trust.REPLY and not doubt

    def is_allowed(command: Command) -> bool:
        timely = sure or not (command.has(Trait.SHEET) or command.syntax.who == "gm")
        return timely and command.syntax.needs <= writer.trust

    commands = [command for command in request.commands if command.verb != "CONFIRM"]
    now = replace(request, orders=[], commands=list(filter(is_allowed, commands)))
    later = Request(commands=[command for command in commands if not is_allowed(command)])
    target = now if sure else later
    target.orders, target.commands = orders, confirmed.commands + target.commands
    if (
        sure
        and not (orders or request.errors or {"DROP", "CHANGE"} & {*request.verbs} or hosted.ruleset.prose)
        and seat.awaited
    ):
        # Orders in a quote or signature, and nowhere else, are probably meant.
        for line in request.strays:
            if found := sheets.parse_sheet(hosted, seat, [line]).orders:
                later.orders += [order.text for order in found]
                now.strays = [other for other in now.strays if other != line]
        return Decision(now, later, "quoted" if later.orders else "grave")
    return Decision(now, later, doubt or "grave")


def _doubt_of_the_moment(hosted: HostedGame, seat: Seat, has_orders: bool, arrived: datetime) -> str:
    if seat.role == "gm":
        return "restored" if after_restore.is_older_than_restore(hosted.work, arrived) else ""
    if hosted.game.status == Status.HELD:
        return "closed"
    sheet = hosted.sheet(seat)
    return "overtaken" if has_orders and sheet and sheet.origin == "player" and arrived < sheet.filed_at else ""
