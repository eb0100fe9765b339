"""Stage 5: what a seat's credential allows is done now, and the rest is held for a CONFIRM or refused."""

from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.sending import after_restore
from pbem.hosting.statuses import SETTLING
from pbem.hosting.turns import sheets
from pbem.inbound.identify import Writer
from pbem.mail_commands import Command, Trait
from pbem.store.schema import Seat
from pbem.trust import Need, Verdict, verdict


class Decision(NamedTuple):
    now: Request  # with what is refused, since the action itself says why
    later: Request
    why: str  # that is held, as a case of the note `held`
    may_play: bool


def authorise(
    hosted: HostedGame, seat: Seat, writer: Writer, request: Request, confirmed: Request, arrived: datetime
) -> Decision:
    """`confirmed` is what was held before, and what this mail's CONFIRM has taken up."""
    orders = confirmed.orders + [order for order in request.orders if order not in confirmed.orders]
    doubt = writer.doubt or _doubt_of_the_moment(hosted, seat, bool(orders), arrived)
    sure = verdict(writer.trust, Need.PLAY) is Verdict.DO and not doubt

    def must_wait(command: Command) -> bool:
        is_untimely = not sure and (command.has(Trait.SHEET) or command.syntax.who == "gm")
        return is_untimely or verdict(writer.trust, command.syntax.needs, command.confirmed) is Verdict.HOLD

    commands = [command for command in confirmed.commands + request.commands if command.verb != "CONFIRM"]
    now = replace(request, orders=orders if sure else [], commands=[c for c in commands if not must_wait(c)])
    now.files = confirmed.files or request.files
    now.answers_guesses = confirmed.answers_guesses
    later = Request([] if sure else orders, list(filter(must_wait, commands)), files=now.files)
    has_nothing_else = not (orders or request.errors or {"DROP", "CHANGE"} & {*request.verbs} or hosted.ruleset.prose)
    if sure and has_nothing_else and seat.awaited:
        # Orders in a quote or signature, and nowhere else, are probably meant.
        for line in request.strays:
            if found := sheets.parse_sheet(hosted, seat, [line]).orders:
                later.orders += [order.text for order in found]
                now.strays = [other for other in now.strays if other != line]
        doubt = "quoted" if later.orders else ""
    return Decision(now, later, doubt or "grave", sure)


def _doubt_of_the_moment(hosted: HostedGame, seat: Seat, has_orders: bool, arrived: datetime) -> str:
    if seat.role == "gm":
        return "restored" if after_restore.is_older_than_restore(hosted.work, arrived) else ""
    if hosted.game.status in SETTLING:
        return "closed"
    sheet = hosted.sheet(seat)
    return "overtaken" if has_orders and sheet and sheet.origin == "player" and arrived < sheet.filed_at else ""
