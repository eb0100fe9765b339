"""The SET commands, NOTE and MUTE."""

from pbem.hosting.club import credentials, moving
from pbem.hosting.people import preferences
from pbem.inbound.handlers.calls import Call


def address(call: Call) -> None:
    call.receipt.done("address_asked", address=moving.ask_to_move(call.asker, *call.command.arguments))


def alias(call: Call) -> None:
    call.receipt.done("alias_asked", address=moving.ask_for_alias(call.asker, call.command.arguments[0]))


def password(call: Call) -> None:
    """Its argument is already the hash."""
    covered = credentials.choose_password(call.asker, call.command.arguments[0])
    call.receipt.done("password_set")
    call.say_where(hosted.game.name for hosted, _ in covered)


def name(call: Call) -> None:
    call.receipt.done("name_set", name=preferences.set_name(call.asker, call.command.arguments[0]))


def timezone(call: Call) -> None:
    zone, covered = preferences.set_timezone(call.asker, *call.command.arguments)
    call.say_where(hosted.game.name for hosted, _ in covered)
    call.receipt.done("timezone_set", zone=zone)


def report_format(call: Call) -> None:
    chosen, covered = preferences.set_format(call.asker, *call.command.arguments)
    call.say_where(hosted.game.name for hosted, _ in covered)
    call.receipt.done("format_set", format=chosen)


def note(call: Call) -> None:
    text = call.command.arguments[0]
    is_off = text.lower().rstrip(".!") == "off"
    call.receipt.done("noted", text=preferences.set_note(call.asker, "" if is_off else text, adding=not is_off))


def mute(call: Call) -> None:
    on = call.command.verb == "MUTE"
    call.receipt.done("muted" if on else "unmuted", name=preferences.mute(call.asker, call.command.arguments[0], on))
