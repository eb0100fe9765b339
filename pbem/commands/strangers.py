"""Mail from someone with no seat. It is answered only for a command, and never often."""

from engine.lines import read_line
from pbem.commands import identity, public
from pbem.commands.incoming import Incoming
from pbem.commands.judging import is_chat, is_emphatic
from pbem.commands.sitting import MOST_QUERIES
from pbem.commands.syntax import COMMANDS, read_command, split_verb
from pbem.errors import PbemError
from pbem.hosting import seats, tallies
from pbem.hosting.holds import is_pending
from pbem.hosting.table import Table
from pbem.store.tables import Held, Seat


def _may_answer(incoming: Incoming) -> bool:
    if incoming.forged or not tallies.may_write_to_stranger(incoming.work, incoming.letter.sender):
        incoming.ignore("it failed DMARC" if incoming.forged else "over the cap on answers to strangers")
        return False
    return True


def send_answer(incoming: Incoming) -> None:
    if _may_answer(incoming):
        incoming.answer.send(incoming.letter.sender)


def _tries_to_sign_on(text: str) -> bool:
    line = read_line(text)
    text = line.text or line.comment
    return text.upper().startswith(("SIGNON", "#")) and (split_verb(text) or ("",))[0] == "SIGNON"


def _tries_to_enrol(text: str) -> str | None:
    """The verb of a short line that is plainly meant as such a command."""
    line = read_line(text)
    verb, rest = split_verb(line.text) or ("", "")
    return verb if verb in public.ENROLLING and (not rest or (is_emphatic(line) and len(rest.split()) < 6)) else None


def serve(incoming: Incoming) -> None:
    answer, sender, subject = incoming.answer, incoming.letter.sender, incoming.subject
    typed = [subject, *incoming.own_text.split("\n")]
    commands = list(incoming.commands.values())
    in_subject = read_command(read_line(subject))
    if not commands and in_subject and in_subject.verb != "SIGNON" and not is_chat(incoming.work, in_subject):
        commands = [in_subject]
    if any(map(_tries_to_sign_on, typed)):
        remedy = f"Write it in the body, on a line of its own and with no semicolon, as {COMMANDS['SIGNON'].usage}."
        answer.errors.append(("SIGNON", remedy))
    elif not commands:
        if verb := next(filter(None, map(_tries_to_enrol, typed)), None):
            answer.errors.append((verb, f"Write it as {COMMANDS[verb].usage}. LIST shows what there is to choose."))
        elif not incoming.ticket and identity.once_played_here(incoming.work, incoming.letter):
            answer.say("seat_has_moved", "nothing filed")
        else:
            incoming.ignore("a stranger's, with no command")
            return
    if not _may_answer(incoming):
        return
    for command in list({(c.verb, c.arguments): c for c in commands}.values())[:MOST_QUERIES]:
        try:
            if public.is_public(command):
                public.obey(answer, sender, command)
            elif COMMANDS[command.verb].who:
                raise PbemError("This needs a seat. Reply to one of your game's mails, or use SIGNON. HELP says more.")
        except PbemError as error:
            answer.errors.append((command.verb, str(error)))
    incoming.mail.note = "a stranger's command"
    answer.send(sender)


def confirm(incoming: Incoming, held: Held) -> None:
    """A reply, from the right address, to a mail that asked someone with no seat to confirm."""
    work, answer, commands = incoming.work, incoming.answer, list(incoming.commands.values())
    own = next((command for command in commands if command.verb in public.ENROLLING), None)
    if not commands and is_pending(work, held):
        answer.held = held
        answer.say("confirm_again", "please confirm")
        send_answer(incoming)
    elif not (own or any(command.verb == "CONFIRM" for command in commands)):
        serve(incoming)
    else:
        try:
            if not is_pending(work, held):
                raise PbemError("That has been dealt with, or has lapsed. Send the request again if you need to.")
            if held.kind == "address":
                _move(incoming, held)
            else:
                public.enrol(answer, held, own)
        except PbemError as error:
            answer.errors.append((str(own or "CONFIRM"), str(error)))
            answer.held = held if is_pending(work, held) else None
        if tallies.count(work, f"confirmations {held.address}") <= tallies.UNPROVEN_AN_HOUR:
            answer.send(held.address)


def _move(incoming: Incoming, held: Held) -> None:
    seat = incoming.work.session.get(Seat, held.request["seat_id"])
    if seat is None or seat.salt != held.request["salt"]:
        raise PbemError("The seat has changed hands or address since this was asked.")
    seats.change_address(Table.of(incoming.work, seat.game_id), seat, held.address, new_password=False)
    held.done = True
    incoming.answer.say("address_set", "address changed", name=seat.name)
