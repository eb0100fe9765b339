"""JOIN, PLAY, CREATE and their like, which wait for a CONFIRM unless the mail proves whose it is."""

import re
from collections.abc import Callable

from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting.club import admission, forming, lobby, observers, seats, standby
from pbem.hosting.people import players
from pbem.hosting.people.access import NotAllowed, Place
from pbem.hosting.people.held_requests import ENROL, hold, is_pending
from pbem.hosting.statuses import Status
from pbem.inbound.handlers.calls import Call
from pbem.mail_commands import Command, Trait, read_command
from pbem.store.schema import Held

_SEATING: dict[str, Callable[..., Place]] = {
    "JOIN": lobby.join,
    "PLAY": lobby.play,
    "TAKEOVER": lobby.take_over,
    "OBSERVE": observers.observe,
    "PRACTICE": forming.practise,
}


def _wish(command: Command) -> forming.Wish:
    details: dict[str, list[tuple[str, ...]]] = {verb: [] for verb in ("SEATS", "SCHEDULE", "OPTION", "INVITE", "BOTS")}
    for detail in filter(None, (read_command(read_line(text)) for text in command.body.split("\n"))):
        details[detail.verb].append(detail.arguments)
    return forming.Wish(
        command.arguments[0],
        command.arguments[1],
        size=int(details["SEATS"][-1][0]) if details["SEATS"] else None,
        schedule=details["SCHEDULE"][-1][0] if details["SCHEDULE"] else None,
        options={key.lower().replace("-", "_"): value for key, value in details["OPTION"]},
        invited=[address for (typed,) in details["INVITE"] for address in _addresses(typed)],
        bots=[level.lower() for count, level in details["BOTS"] for _ in range(int(count))],
    )


def _addresses(typed: str) -> list[str]:
    return [word.strip("<>") for word in re.split(r"[,\s]+", typed) if "@" in word]


def _carry_out(call: Call, command: Command) -> Place | None:
    """Gives the new seat, if this receipt is the mail that can be answered for it."""
    asker, receipt = call.asker, call.receipt
    with call.work.attempt():
        if command.verb == "STANDBY":
            standby.join(asker, command.arguments[0])
            receipt.done("standing_by")
            return None
        if command.verb == "APPLY":
            receipt.done("let_in" if admission.apply(asker) else "applied")
            return None
        place = (
            forming.create(asker, _wish(command))
            if command.verb == "CREATE"
            else _SEATING[command.verb](asker, *command.arguments)
        )
    hosted, seat = place
    receipt.done("enrolled", joined=hosted.game, name=seat.name if seat.role == "player" else None)
    if hosted.game.status != Status.FORMING or seat.role != "player":
        return None
    if asker.seat:
        seats.greet(hosted, seat)
        return None
    receipt.say("waiting_room", **seats.waiting_room(hosted, seat))
    return place


def enrol(call: Call) -> None:
    command, receipt = call.command, call.receipt
    try:
        _carry_out(call, command)
    except NotAllowed:
        if receipt.held:
            raise PbemError("Only one request in a mail can wait for confirmation. Send this one by itself.") from None
        request = {"verb": command.verb, "arguments": command.arguments, "body": command.body}
        receipt.held = hold(call.work, ENROL, call.asker.address, request, call.asker.seat)
        receipt.done("confirm_enrolment", request=" ".join([command.verb, *command.arguments]))
        receipt.say("request_details", lines=command.body.splitlines())
        receipt.say("request_number", number=receipt.held.id)


def confirm(call: Call, held: Held, name: str = "") -> Place | None:
    """Whoever was invited may answer with a JOIN of their own, to choose a seat. `name` is the one in their From."""
    if not is_pending(call.work, held):
        raise PbemError("There is nothing to confirm. That has been dealt with, or has lapsed.")
    stored, is_own = held.request, call.command.has(Trait.ENROLS) and call.asker.seat is None
    asked = Command(stored["verb"], tuple(stored["arguments"]), read_line(stored["verb"]), stored.get("body", ""))
    if name:
        players.learn_name(call.work, players.ensure(call.work, held.address).id, name)
    place = _carry_out(call, call.command if is_own else asked)
    held.done = True
    return place


def invite(call: Call) -> None:
    for address in _addresses(call.command.arguments[0]):
        forming.invite(call.asker, address)
        call.receipt.done("invited", address=address)


def start(call: Call) -> None:
    call.receipt.done("game_started", name=forming.start(call.asker).game.name)


def cancel(call: Call) -> None:
    call.receipt.done("game_called_off", name=forming.cancel(call.asker))


def leave(call: Call) -> None:
    call.receipt.done("game_left", name=forming.leave(call.asker))
