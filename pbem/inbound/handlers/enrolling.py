"""JOIN, OBSERVE, TAKEOVER and PRACTICE, each of which its address confirms by reply."""

from pbem.errors import PbemError
from pbem.hosting.club import lobby
from pbem.hosting.orders.receipts import Receipt
from pbem.hosting.people.held_requests import hold
from pbem.hosting.service import Work
from pbem.inbound.handlers.calls import Call
from pbem.mail_commands import Command
from pbem.store.schema import Held


def ask(call: Call) -> None:
    verb, arguments, receipt = call.command.verb, call.command.arguments, call.receipt
    if receipt.held:
        raise PbemError("Only one request in a mail can wait for confirmation. Send this one by itself.")
    lobby.enrolment(call.work, verb, arguments, call.address)
    receipt.held = hold(call.work, "enrol", call.address, {"verb": verb, "arguments": arguments})
    receipt.done("confirm_enrolment", request=" ".join([verb, *arguments]))


def enrol(work: Work, receipt: Receipt, held: Held, command: Command | None = None) -> None:
    """Carry out a confirmed request. Whoever was invited may answer with a JOIN of their own, to choose a seat."""
    verb, arguments = command[:2] if command else (held.request["verb"], held.request["arguments"])
    hosted = lobby.enrolment(work, verb, arguments, held.address)()
    held.done = True
    if hosted is None:
        receipt.done("standing_by")
        return
    seat = next(seat for seat in reversed(hosted.seats) if seat.address == held.address)
    receipt.done("enrolled", joined=hosted.game, name=seat.name if verb != "OBSERVE" else None)
