"""PRESS, BROADCAST and ANNOUNCE."""

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import messaging
from pbem.hosting.orders.receipts import Note, Receipt
from pbem.hosting.sending import press
from pbem.inbound.handlers.calls import Call
from pbem.store.schema import Seat


def send(call: Call) -> None:
    _acknowledge(call, messaging.send(call.asker, call.command.arguments[0], call.command.body))


def broadcast(call: Call) -> None:
    messaging.send(call.asker, None, call.command.body, anonymous=bool(call.command.arguments[0]))
    _acknowledge(call, None)


def announce(call: Call) -> None:
    press.announce(call.hosted, call.command.body)
    _acknowledge(call, None)


def say_sent(receipt: Receipt, hosted: HostedGame, recipients: list[Seat] | None) -> None:
    names = None if recipients is None else [seat.name for seat in recipients if seat.address or seat.role == "gm"]
    bots = [seat.name for seat in recipients or () if seat.name not in (names or ())]
    is_read = names != [] or bool(bots and hosted.ruleset.diplomacy)
    receipt.notes.append(Note("press_sent", {"to": names, "bots": bots}, outcome=is_read))


def _acknowledge(call: Call, recipients: list[Seat] | None) -> None:
    say_sent(call.receipt, call.hosted, recipients)
    written = call.command.body
    if changed := [line for line in press.without_secrets(call.seat, written).split("\n") if line not in written]:
        call.receipt.say("press_blanked", lines=changed[:10])
