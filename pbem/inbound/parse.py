"""Stage 3: what a mail asks for. It also settles whose it is, where only its words can tell."""

import re
from dataclasses import replace

from engine.lines import read_line
from pbem import passwords
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.orders.faults import worded
from pbem.hosting.orders.kept_posts import mended
from pbem.hosting.orders.queries import MOST_QUERIES
from pbem.hosting.orders.reading.classify import Classifier, is_chat, is_emphatic
from pbem.hosting.orders.reading.messages import closes
from pbem.hosting.orders.reading.own_lines import gather_prose, latest_report
from pbem.hosting.orders.reading.press_slips import slip_in
from pbem.hosting.orders.reading.request import Context, Request
from pbem.hosting.orders.reading.sorting import read_request
from pbem.hosting.orders.reading.unsigned import unsigned
from pbem.hosting.orders.receipts import Fault, Note
from pbem.hosting.service import Work
from pbem.inbound.extract import Body
from pbem.inbound.identify import Credential, Writer
from pbem.inbound.sent_mail import once_played_here
from pbem.mail.letter import Letter
from pbem.mail.tokens import Purpose
from pbem.mail_commands import COMMANDS, Command, Trait, read_command, split_verb, with_details
from pbem.store.schema import FiledSheet, Held, Seat
from pbem.trust import Trust

MOST_COMMANDS = 40
_STRANGER = Writer(Credential.NONE)


def parse(work: Work, letter: Letter, writer: Writer, body: Body) -> tuple[Writer, Request]:
    if not writer.seat_ids:
        return writer, Request() if writer.failed_sign_on else _of_a_stranger(work, letter, writer, body)
    readings = [
        (seat_id, for_seat(*HostedGame.with_seat(work, seat_id), writer, body, letter)) for seat_id in writer.seat_ids
    ]
    if len(readings) > 1:
        return _of_several_seats(work, letter, writer, body, readings)
    request = readings[0][1]
    if writer.credential is Credential.PRESS_REPLY:
        return _of_a_press_reply(work, writer, body, request)
    if writer.credential is Credential.REPLY and request.post and not body.answers_known_mail:
        return replace(writer, doubt="unknown"), request
    if writer.credential is Credential.OTHER_ADDRESS:
        request = _from_elsewhere(work, writer, body, request)
        if not (request.asks_anything or body.limit):
            return _STRANGER, _of_a_stranger(work, letter, writer, body)
    return writer, request


def for_seat(hosted: HostedGame, seat: Seat, writer: Writer, body: Body, letter: Letter) -> Request:
    if body.limit:
        return Request(reply_starts=body.reply_starts)
    first_line = read_line(body.own_text.strip().partition("\n")[0])
    held = hosted.work.get(Held, writer.held_id) if writer.held_id and hosted.ruleset.prose else None
    if held and first_line.text.upper() == "CONFIRM":
        return mended(
            hosted,
            seat,
            held,
            Request(commands=[Command("CONFIRM", ("",), first_line)], reply_starts=body.reply_starts),
        )
    if not body.reply.sent.known:  # a mail that answers nothing may still hold a pasted report
        body = replace(body, reply=body.reply.answering(latest_report(hosted, seat)))
    shown = hosted.work.get(FiledSheet, body.sheet_id) if body.sheet_id else None
    numbered = shown.lines if shown and (shown.seat_id, shown.turn) == (seat.id, hosted.game.turn) else None
    request = read_request(
        hosted,
        seat,
        body.pieces,
        body.reply,
        body.wrapped,
        body.subject,
        Context(numbered, body.reply_starts, body.sender_name),
    )
    request = mended(hosted, seat, held, request)
    request.written_at = body.written_at
    if hosted.ruleset.is_moderated:
        request.attach(blobs.uploads(letter.attachments()), as_orders=seat.role == "player")
    if len(body.places_of("SIGNON")) > 1:
        request.errors.insert(0, Fault("SIGNON", worded(hosted.templates, "second_sign_on")))
    for command in request.commands[MOST_COMMANDS : MOST_COMMANDS + 1]:
        request.errors.append(Fault(str(command), worded(hosted.templates, "too_many_commands", most=MOST_COMMANDS)))
    commands, request.commands = request.commands[:MOST_COMMANDS], []
    for command in commands:
        try:
            request.commands.append(_hashed(hosted.work, command) if command.verb == "SET PASSWORD" else command)
        except PbemError as error:
            request.errors.append(Fault(command.verb, str(error)))
    return request


def _hashed(work: Work, command: Command) -> Command:
    hashed = passwords.hash_password(passwords.checked_password(command.arguments[0]), work.service.password_cost)
    return Command(command.verb, (hashed,), read_line(command.verb))


def _of_several_seats(
    work: Work, letter: Letter, writer: Writer, body: Body, readings: list[tuple[int, Request]]
) -> tuple[Writer, Request]:
    """The seat for which it holds most orders."""

    def score(seat_id: int, request: Request) -> float:
        # Any text at all is a post, so a game in prose is the likeliest only when no other finds an order.
        prose = HostedGame.with_seat(work, seat_id)[0].ruleset.prose
        return min(0.5, len(request.orders)) if prose else len(request.orders)

    commanding = [reading for reading in readings if reading[1].commands and not reading[1].orders]
    if commanding and not any(score(*reading) >= 1 for reading in readings):
        readings = commanding  # a game in prose would take a command with no slash for a post
    best = max(score(*reading) for reading in readings)
    likeliest = [reading for reading in readings if score(*reading) == best]
    seat_id, request = likeliest[0]
    is_for_all = (
        request.commands
        and all(c.has(Trait.ALL_GAMES) for c in request.commands)
        and not (request.orders or request.errors)
    )
    if is_for_all:  # any of the games can take it, and one that does not demand a password can hold it
        seat_id, request = min(
            likeliest, key=lambda reading: HostedGame.with_seat(work, reading[0])[0].game.passwords_only
        )
    if is_for_all or len(likeliest) == 1:
        return replace(writer, seat_ids=(seat_id,)), request
    if request.orders or request.errors or not all(command.is_public for command in request.commands):
        seats = [HostedGame.with_seat(work, seat_id) for seat_id, _ in likeliest]
        facts = {"choices": [f"{hosted.game.name} ({seat.name})" for hosted, seat in seats], "lines": request.orders}
        return _STRANGER, Request(notes=[Note("which_game", facts, outcome=True)])
    return _STRANGER, _of_a_stranger(work, letter, writer, body)


def _from_elsewhere(work: Work, writer: Writer, body: Body, read: Request) -> Request:
    """Most often it is the player's other address, so the seat's owner is asked."""
    if writer.claim and writer.claim.purpose is Purpose.PRESS and body.own_text.strip():
        cause = worded(work.templates(), "reply_from_elsewhere")
        return Request(errors=[Fault("your reply to press", cause)])
    return Request(
        read.orders,
        [command for command in read.commands if not command.is_public],
        errors=read.errors,
        files=read.files,
        reply_starts=read.reply_starts,
    )


def _of_a_press_reply(work: Work, writer: Writer, body: Body, read: Request) -> tuple[Writer, Request]:
    hosted, own = HostedGame.with_seat(work, writer.seat_ids[0])
    like_orders = bool(read.commands or (read.orders and not hosted.ruleset.prose))
    is_reply = writer.threaded or re.search(r"(?i)press from|announcement from", body.subject)
    if body.limit or (not is_reply and (like_orders or read.errors)):
        # A new mail, to a press address that the client's address book offered.
        return replace(writer, trust=Trust.FROM_ALONE, doubt="unproven"), read
    sender = next((seat for seat in hosted.seats if writer.claim and seat.id == writer.claim.subject), None)
    if sender and sender.role == "gm":
        sender = hosted.seat(GM, gm=True)
    if sender is None:
        cause = worded(hosted.templates, "reply_to_anonymous")
        return writer, Request(errors=[Fault("your reply", cause)])
    lines, strays = gather_prose(body.pieces, body.reply)
    judge, end = Classifier(hosted, own), next((at for at, line in enumerate(lines) if closes(line)), None)
    below, notes = unsigned(judge, lines[end or 0 :], body.sender_name)
    text = "\n".join(line for line in [*lines[: end or 0], *below] if not closes(line))
    if slip := slip_in(judge, text, [sender.name]):
        return writer, Request(errors=[Fault("your reply to press", slip)])
    press = Command("PRESS", (sender.name,), read_line(f"PRESS TO {sender.name}"), text)
    return writer, Request(
        commands=[press],
        strays=strays,
        notes=[Note("press_not_orders", {}), *notes] if like_orders else notes,
        endings=read.endings,
    )


def _tries_to_sign_on(text: str) -> bool:
    line = read_line(text)
    text = line.text or line.comment
    return text.upper().startswith(("SIGNON", "#")) and (split_verb(text) or ("",))[0] == "SIGNON"


def _tries_to_enrol(text: str) -> str | None:
    """The verb of a short line that is plainly meant as such a command."""
    line = read_line(text)
    verb, rest = split_verb(line.text) or ("", "")
    plain = not rest or (is_emphatic(line) and len(rest.split()) < 6)
    return verb if verb and Trait.ENROLS in COMMANDS[verb].traits and plain else None


def _of_a_stranger(work: Work, letter: Letter, writer: Writer, body: Body) -> Request:
    typed, commands = [body.subject, *body.own_text.split("\n")], with_details(body.commands.values())
    in_subject = read_command(read_line(body.subject))
    if not commands and in_subject and in_subject.verb != "SIGNON" and not is_chat(work, in_subject):
        commands = [in_subject]
    request = Request(commands=list({(c.verb, c.arguments): c for c in commands}.values())[:MOST_QUERIES])
    if any(map(_tries_to_sign_on, typed)):
        remedy = worded(work.templates(), "faulty_sign_on", usage=COMMANDS["SIGNON"].usage)
        request.errors.append(Fault("SIGNON", remedy))
    elif any(command.is_public for command in commands):
        return request
    elif not writer.claim and once_played_here(work, letter):
        return Request(notes=[Note("seat_has_moved", {}, outcome=True)])
    elif commands:
        return request
    elif verb := next(filter(None, map(_tries_to_enrol, typed)), None):
        request.errors.append(Fault(verb, worded(work.templates(), "faulty_enrolment", usage=COMMANDS[verb].usage)))
    return request
