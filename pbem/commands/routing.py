"""Deciding whose a mail is: a signed-on seat's, a replying seat's, a known address's, or a stranger's."""

import re

from engine.lines import read_line
from pbem.commands import identity, public, strangers
from pbem.commands.gathering import gather_prose
from pbem.commands.identity import Ticket
from pbem.commands.incoming import Incoming
from pbem.commands.messages import closes
from pbem.commands.request import Request
from pbem.commands.sitting import Sitting, Trust
from pbem.commands.syntax import Command
from pbem.hosting.table import Table
from pbem.mail.replies import Origin, Piece
from pbem.mail.tokens import Purpose
from pbem.store.tables import Seat

_MOST_SEATS_TRIED = 20


def route(incoming: Incoming) -> None:
    ticket = incoming.ticket
    sign_ons = [at for at, command in incoming.commands.items() if command.verb == "SIGNON"]
    if sign_ons:
        _signed_on(incoming, *sign_ons[:2])
    elif ticket and ticket.seat:
        _replied(incoming, ticket, ticket.seat)
    elif ticket and ticket.held and ticket.held.address == incoming.letter.sender and not incoming.forged:
        strangers.confirm(incoming, ticket.held)
    elif incoming.mail.junk:
        incoming.ignore("in Junk, with no credential")
    elif not _known_address(incoming):
        strangers.serve(incoming)


def _sit(
    incoming: Incoming, table: Table, seat: Seat, trust: Trust, doubt: str = "", request: Request | None = None
) -> None:
    Sitting(incoming, table, seat, trust, doubt).conduct(request or incoming.read_for(table, seat))


def _ticket_of(incoming: Incoming, seat: Seat) -> Ticket | None:
    return incoming.ticket if incoming.ticket and incoming.ticket.seat is seat else None


def _is_proven(incoming: Incoming, table: Table, seat: Seat) -> bool:
    """Whether it is a reply to this seat's mail, from the seat's registered address."""
    return bool(_ticket_of(incoming, seat)) and incoming.letter.sender == table.address(seat) and not incoming.forged


def _signed_on(incoming: Incoming, start: int, second: int | None = None) -> None:
    command, answer = incoming.commands[start], incoming.answer
    signed = identity.sign_on(incoming.work, command, incoming.letter.sender, incoming.ticket)
    table, seat = signed.table, signed.seat
    if second:  # its lines are another seat's secrets, so they are not even named
        answer.errors.append(
            ("SIGNON", "A mail can sign on once. Nothing under the second was read; send it by itself.")
        )
        del incoming.pieces[second:]
    ends = (
        at for at, other in incoming.commands.items() if start < at < len(incoming.pieces) and other.verb == "SIGNOFF"
    )
    end = next(ends, len(incoming.pieces))
    incoming.keep_only(start, end)
    for at in {start, end} - {len(incoming.pieces)}:
        incoming.pieces[at] = Piece("", Origin.OWN)

    ticket = _ticket_of(incoming, seat) if seat else None
    if table and seat and signed.accepted:
        if turn := command.arguments[3]:
            late = int(turn) != table.game.turn
        else:
            late = ticket.claim.round != seat.round if ticket else incoming.mail.id <= table.game.mail_mark
        _sit(incoming, table, seat, Trust.PASSWORD, "closed" if late and not table.ruleset.on_each_mail else "")
        return
    answer.say("sign_on_failed", "sign-on failed", slowed=signed.slowed)
    if table and seat and ticket and ticket.claim.purpose is not Purpose.PRESS and _is_proven(incoming, table, seat):
        _replied(incoming, ticket, seat)
    elif incoming.mail.junk:
        incoming.ignore("in Junk, with a wrong password")
    elif table and seat and incoming.letter.sender == table.address(seat):
        _sit(incoming, table, seat, Trust.FROM_ALONE, "password")
    else:
        strangers.send_answer(incoming)


def _replied(incoming: Incoming, ticket: Ticket, seat: Seat) -> None:
    table = Table.of(incoming.work, seat.game_id)
    is_press = ticket.claim.purpose is Purpose.PRESS and seat.role != "observer"
    confirms = [at for at, command in incoming.commands.items() if command.verb == "CONFIRM" and ticket.held]
    if not _is_proven(incoming, table, seat):
        _replied_unproven(incoming, table, seat, is_press)
    elif is_press:
        _press_reply(incoming, table, seat, ticket)
    elif table.game.passwords_only and seat.role != "observer" and not confirms:
        _sit(incoming, table, seat, Trust.FROM_ALONE, "unproven")
    elif ticket.claim.round > seat.round:
        incoming.mail.status, incoming.mail.game_id = "waiting", table.game.id
        incoming.mail.note = "for a turn that has not come again since the restore"
    else:
        if table.game.passwords_only and confirms:  # a reply may confirm what was asked with the password, no more
            incoming.keep_only(confirms[0], confirms[0] + 1)
        late = ticket.claim.round < seat.round
        _sit(incoming, table, seat, Trust.EXPIRED if late else Trust.REPLY, "closed" if late else "")


def _replied_unproven(incoming: Incoming, table: Table, seat: Seat, is_press: bool) -> None:
    """Most often it is the player's other address, so the seat's owner is asked."""
    read = incoming.read_for(table, seat)
    request = Request(read.orders, [c for c in read.commands if not public.is_public(c)], errors=read.errors)
    if is_press and incoming.own_text.strip():
        cause = "It did not come from your registered address, or failed DMARC, so it was not passed on."
        request = Request(errors=[("your reply to press", cause)])
    if request.orders or request.errors or request.commands or incoming.limit:
        incoming.answer.reply = None
        _sit(incoming, table, seat, Trust.FROM_ALONE, "forged" if incoming.forged else "elsewhere", request)
    elif incoming.mail.junk:
        incoming.ignore("in Junk, with no credential")
    else:
        strangers.serve(incoming)


def _press_reply(incoming: Incoming, table: Table, seat: Seat, ticket: Ticket) -> None:
    sender = next((other for other in table.seats if other.id == ticket.claim.subject), None)
    read = incoming.read_for(table, seat)
    like_orders = bool(read.commands or (read.orders and not table.ruleset.prose))
    is_reply = ticket.threaded or re.search(r"(?i)press from|announcement from", incoming.letter.subject)
    if incoming.limit or (not is_reply and (like_orders or read.errors)):
        # A new mail, to a press address that the client's address book offered.
        _sit(incoming, table, seat, Trust.FROM_ALONE, "unproven", read)
    elif sender is None:
        cause = "That message was anonymous, so a reply cannot reach its writer. BROADCAST writes to everyone."
        _sit(incoming, table, seat, Trust.EXPIRED, request=Request(errors=[("your reply", cause)]))
    else:
        lines, strays = gather_prose(incoming.pieces, incoming.reply)
        text = "\n".join(line for line in lines if not closes(line))
        if like_orders:
            incoming.answer.say("press_not_orders")
        request = Request(
            commands=[Command("PRESS", (sender.name,), read_line(f"PRESS TO {sender.name}"), text)], strays=strays
        )
        _sit(incoming, table, seat, Trust.FROM_ALONE if table.game.passwords_only else Trust.EXPIRED, request=request)


def _known_address(incoming: Incoming) -> bool:
    """From a registered address, with no credential. Says whether it was that."""
    work, letter, commands = incoming.work, incoming.letter, incoming.commands.values()
    if commands and all(command.verb in ("LIST", "STOP", *public.ENROLLING) for command in commands):
        return False
    playing = [seat for seat in identity.seats_of(work, letter.sender) if seat.role == "player"][:_MOST_SEATS_TRIED]
    mine = [(Table.of(work, seat.game_id), seat) for seat in playing]
    words = re.findall(r"[\w-]+", letter.subject.lower())
    named = [(table, seat) for table, seat in mine if table.game.name in words]
    readings = [(table, seat, incoming.read_for(table, seat)) for table, seat in named or mine]
    # Any text at all is a post, so a game in prose is the likeliest only when no other finds an order.
    scores = [min(0.5, len(r.orders)) if table.ruleset.prose else len(r.orders) for table, _, r in readings]
    likeliest = [reading for reading, score in zip(readings, scores, strict=True) if score == max(scores)]
    if not likeliest:
        return False
    table, seat, request = likeliest[0]
    if len(likeliest) == 1:
        _sit(incoming, table, seat, Trust.FROM_ALONE, "unproven", request)
    elif request.orders or request.errors or not all(map(public.is_public, request.commands)):
        choices = [f"{table.game.name} ({seat.name})" for table, seat, _ in likeliest]
        incoming.answer.say("which_game", "which game?", choices=choices, lines=request.orders)
        strangers.send_answer(incoming)
    else:
        return False
    return True
