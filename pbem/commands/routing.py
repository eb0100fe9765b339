"""Deciding whose a mail is: a signed-on seat's, a replying seat's, a known address's, or a stranger's."""

import re
from dataclasses import dataclass, field
from typing import Any

from engine.lines import read_line
from pbem.commands import identity, public
from pbem.commands.answer import Answer
from pbem.commands.identity import Ticket
from pbem.commands.request import Request, is_chat, read_request
from pbem.commands.sitting import MOST_QUERIES, Sitting, Trust
from pbem.commands.syntax import COMMANDS, Command, read_command, split_verb
from pbem.errors import PbemError
from pbem.hosting import post, seats, tallies, troubles
from pbem.hosting.holds import is_pending
from pbem.hosting.service import Work
from pbem.hosting.table import Table
from pbem.mail.letter import LARGEST, MOST_PARTS, Letter
from pbem.mail.replies import Origin, Piece, Reply, Sent
from pbem.mail.tokens import Purpose
from pbem.store.tables import Held, Inbox, Seat

MOST_LINES = 5000
_SUBJECT_PREFIX = re.compile(r"(?:\w{1,4}: ?)*")


@dataclass
class Routing:
    work: Work
    mail: Inbox
    letter: Letter
    answers: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        work, letter = self.work, self.letter
        self.forged = letter.dmarc_failed(work.config.service.authserv_id)
        self.ticket: Ticket | None = identity.find_ticket(work, letter)
        self.reply = Reply(letter.content.lines, Sent(lambda: identity.answered_bodies(work, letter)))
        self.pieces = list(self.reply.pieces)
        typed = self._own_text().split()
        for text in letter.content.files:
            if text.split() != typed:  # the same orders, both pasted and attached, count once
                self.pieces += [Piece(line, Origin.OWN) for line in ["", *text.split("\n")]]
        self.limit = letter.over_limit
        if sum(piece.origin is Origin.OWN and bool(piece.text.strip()) for piece in self.pieces) > MOST_LINES:
            self.limit, self.pieces = "lines", self.pieces[:100]
        self.commands = {
            at: command
            for at, piece in enumerate(self.pieces)
            if piece.origin in (Origin.OWN, Origin.TAIL)
            and (command := read_command(read_line(piece.text)))
            and not is_chat(work, command)
        }
        self.answer = Answer(work, post.Reply(letter.message_id))

    def _own_text(self) -> str:
        return "\n".join(piece.text.rstrip() for piece in self.pieces if piece.origin is Origin.OWN)

    def route(self) -> None:
        sign_on = next((at for at, command in self.commands.items() if command.verb == "SIGNON"), None)
        if sign_on is not None:
            self._signed_on(sign_on)
        elif self.ticket and self.ticket.seat:
            self._replied(self.ticket, self.ticket.seat)
        elif self.ticket and self.ticket.held and self.ticket.held.address == self.letter.sender and not self.forged:
            self._enrolling(self.ticket.held)
        elif self.mail.junk:
            self._ignore("in Junk, with no credential")
        elif not self._known_address():
            self._stranger()

    def _ignore(self, why: str) -> None:
        self.mail.status, self.mail.note = "ignored", why

    def _read(self, table: Table, seat: Seat) -> Request:
        if self.limit:
            return Request()
        request = read_request(table, seat, self.pieces, self.reply, self.letter.content.wrapped)
        if (
            table.ruleset.prose
            and self.ticket
            and self.ticket.held
            and self._own_text().lower().split()[:1] in (["confirm"], ["confirm."])
        ):
            return Request(commands=[Command("CONFIRM", (), read_line("CONFIRM"))])
        return request

    def _sit(self, table: Table, seat: Seat, trust: Trust, doubt: str = "", request: Request | None = None) -> None:
        answer, ticket = self.answer, self.ticket
        answer.table, answer.seat, self.mail.game_id = table, seat, table.game.id
        self.mail.note = f"for {table.game.name}, {seat.name}"
        request = request or self._read(table, seat)
        if self.limit:
            answer.say(
                "over_limit", "not read", limit=self.limit, megabytes=LARGEST >> 20, parts=MOST_PARTS, lines=MOST_LINES
            )
        elif self.letter.content.unread and not request.orders:
            answer.say("unread_files", names=self.letter.content.unread[:5])
        if trust > Trust.FROM_ALONE and self.letter.sender == table.address(seat):
            troubles.reachable(table, seat)
            seat.player_name = self.letter.sender_name or seat.player_name
        confirming = ticket.held if ticket and ticket.seat is seat else None
        Sitting(table, seat, self.mail, answer, trust, doubt, confirming, self.answers).conduct(request)

    def _is_proven(self, table: Table, seat: Seat) -> bool:
        """Whether the mail is a reply to this seat's mail, from its registered address."""
        replied = self.ticket is not None and self.ticket.seat is seat
        return replied and self.letter.sender == table.address(seat) and not self.forged

    def _is_late(self, seat: Seat) -> bool:
        return self.ticket is not None and self.ticket.seat is seat and self.ticket.claim.round != seat.round

    def _signed_on(self, start: int) -> None:
        command = self.commands[start]
        signed = identity.sign_on(self.work, command, self.letter.sender, self.ticket)
        table, seat = signed.table, signed.seat
        ends = (at for at, other in self.commands.items() if at > start and other.verb in ("SIGNOFF", "SIGNON"))
        end = next(ends, len(self.pieces))
        others = [at for at, other in self.commands.items() if at > start and other.verb == "SIGNON"]
        if others:
            self.answer.errors.append(
                ("SIGNON", "A mail can sign on once. Nothing under this line was read; send it by itself.")
            )
        self.pieces = [
            piece if start < at < end or piece.origin is not Origin.OWN else piece._replace(origin=Origin.SIGNATURE)
            for at, piece in enumerate(self.pieces[: others[0] if others else None])
            if at not in (start, end)
        ]
        if table and seat and signed.accepted:
            turn = command.arguments[3]
            late = int(turn) != table.game.turn if turn else self._is_late(seat)
            self._sit(table, seat, Trust.PASSWORD, "closed" if late and not table.ruleset.on_each_mail else "")
            return
        self.answer.say("sign_on_failed", "sign-on failed", slowed=signed.slowed)
        if (
            table
            and seat
            and self._is_proven(table, seat)
            and self.ticket
            and self.ticket.claim.purpose != Purpose.PRESS
        ):
            self._replied(self.ticket, seat)
        elif self.mail.junk:
            self._ignore("in Junk, with a wrong password")
        elif table and seat and self.letter.sender == table.address(seat):
            self._sit(table, seat, Trust.FROM_ALONE, "password")
        else:
            self._answer_stranger()

    def _replied(self, ticket: Ticket, seat: Seat) -> None:
        table = Table.of(self.work, seat.game_id)
        is_press = ticket.claim.purpose is Purpose.PRESS
        if not self._is_proven(table, seat):
            self._replied_unproven(table, seat, is_press)
        elif is_press and seat.role != "observer" and not self._is_misdirected(table, seat, ticket):
            self._press_reply(table, seat, ticket)
        elif (is_press and seat.role != "observer") or (
            table.game.passwords_only and seat.role != "observer" and not (ticket.held and self._only_confirms())
        ):
            self._sit(table, seat, Trust.FROM_ALONE, "unproven")
        else:
            late = self._is_late(seat)
            self._sit(table, seat, Trust.EXPIRED if late else Trust.REPLY, "closed" if late else "")

    def _only_confirms(self) -> bool:
        """Where passwords are demanded, a reply can confirm what was asked with one, and do nothing else."""
        confirming = [self.pieces[at] for at, command in self.commands.items() if command.verb == "CONFIRM"]
        self.pieces = (
            [
                p if p in confirming or p.origin is not Origin.OWN else p._replace(origin=Origin.SIGNATURE)
                for p in self.pieces
            ]
            if confirming
            else self.pieces
        )
        return bool(confirming)

    def _replied_unproven(self, table: Table, seat: Seat, is_press: bool) -> None:
        """Most often the player's other address, so the seat's owner is asked."""
        request = self._read(table, seat)
        private = [command for command in request.commands if not public.is_public(command)]
        if is_press and self._own_text().strip() and seat.role == "player":
            request = Request(
                errors=[
                    (
                        "your reply to press",
                        "It did not come from your registered address, or failed DMARC, so it was not passed on.",
                    )
                ]
            )
        elif not (request.orders or request.errors or private or self.limit):
            return self._ignore("in Junk, with no credential") if self.mail.junk else self._stranger()
        request.commands, request.chat, request.queries = [c for c in request.commands if c in private], [], []
        self.answer.reply = None
        return self._sit(table, seat, Trust.FROM_ALONE, "forged" if self.forged else "elsewhere", request)

    def _is_misdirected(self, table: Table, seat: Seat, ticket: Ticket) -> bool:
        """Orders in a new mail, to a press address that the client's address book offered."""
        is_reply = ticket.threaded or "press" in self.letter.subject.lower() or self.letter.subject[2:3] == ":"
        return not is_reply and not table.ruleset.prose and bool(self._read(table, seat).orders)

    def _press_reply(self, table: Table, seat: Seat, ticket: Ticket) -> None:
        sender = next((other for other in table.seats if other.id == ticket.claim.subject), None)
        if self.limit:
            return self._sit(table, seat, Trust.EXPIRED)
        if sender is None:
            message = "That message was anonymous, so a reply cannot reach its writer. BROADCAST writes to everyone."
            return self._sit(table, seat, Trust.EXPIRED, request=Request(errors=[("your reply", message)]))
        lines = [line for line in self._own_text().split("\n") if read_line(line).text.upper() != "ENDPRESS"]
        command = Command("PRESS", (sender.name,), read_line(f"PRESS TO {sender.name}"), "\n".join(lines))
        read = self._read(table, seat)
        if (read.orders and not table.ruleset.prose) or read.commands:
            self.answer.table, self.answer.seat = table, seat
            self.answer.say("press_not_orders")
        trust = Trust.FROM_ALONE if table.game.passwords_only else Trust.EXPIRED
        return self._sit(table, seat, trust, request=Request(commands=[command]))

    def _enrolling(self, held: Held) -> None:
        """A reply to a mail that asked someone with no seat to confirm."""
        commands = list(self.commands.values())
        own = next((command for command in commands if command.verb in public.ENROLLING), None)
        if not (own or any(command.verb == "CONFIRM" for command in commands)):
            if not commands and is_pending(self.work, held):
                self.answer.held = held
                self.answer.say("confirm_again", "please confirm")
                return self._answer_stranger()
            return self._stranger()
        try:
            if not is_pending(self.work, held):
                raise PbemError("That has been dealt with, or has lapsed. Send the request again if you need to.")
            if held.kind == "address":
                self._move(held)
            else:
                public.enrol(self.answer, held, own)
        except PbemError as error:
            self.answer.errors.append((str(own or "CONFIRM"), str(error)))
            self.answer.held = held if is_pending(self.work, held) else None
        if tallies.count(self.work, f"confirmations {held.address}") <= tallies.UNPROVEN_AN_HOUR:
            self.answer.send(held.address)
        return None

    def _move(self, held: Held) -> None:
        seat = self.work.session.get_one(Seat, held.request["seat_id"])
        if seat.salt != held.request["salt"]:
            raise PbemError("The seat has changed hands or address since this was asked.")
        seats.change_address(Table.of(self.work, seat.game_id), seat, held.address, new_password=False)
        held.done = True
        self.answer.say("address_set", "address changed", name=seat.name)

    def _known_address(self) -> bool:
        """From a registered address, with no credential. Says whether it was that."""
        work, letter = self.work, self.letter
        mine = [(Table.of(work, seat.game_id), seat) for seat in identity.seats_of(work, letter.sender)[:20]]
        words = set(re.findall(r"[\w-]+", letter.subject.lower()))
        named = [(table, seat) for table, seat in mine if table.game.name in words]
        playing = [(table, seat) for table, seat in named or mine if seat.role == "player"]
        if not playing or (
            self.commands and all(c.verb in ("LIST", "STOP", *public.ENROLLING) for c in self.commands.values())
        ):
            return False
        readings = [(table, seat, self._read(table, seat)) for table, seat in playing]
        most = max(len(request.orders) for table, _, request in readings)
        likeliest = [reading for reading in readings if len(reading[2].orders) == most]
        table, seat, request = likeliest[0]
        if len(likeliest) == 1:
            self._sit(table, seat, Trust.FROM_ALONE, "unproven", request)
        elif most or request.errors or any(not public.is_public(command) for command in request.commands):
            choices = [f"{table.game.name} ({seat.name})" for table, seat, _ in likeliest]
            self.answer.say("which_game", "which game?", choices=choices, lines=request.orders)
            self._answer_stranger()
        else:
            return False
        return True

    def _stranger(self) -> None:
        subject = self.letter.subject[len(_SUBJECT_PREFIX.match(self.letter.subject).group()) :]  # type: ignore[union-attr]
        in_subject = read_command(read_line(subject))
        commands = list(self.commands.values())
        if not commands and in_subject and in_subject.verb != "SIGNON" and not is_chat(self.work, in_subject):
            commands = [in_subject]
        own = (read_line(piece.text).text for piece in self.pieces if piece.origin is Origin.OWN)
        if any(
            text.upper().startswith(("SIGNON", "#")) and (split_verb(text) or ("",))[0] == "SIGNON"
            for text in (subject, *own)
        ):
            self.answer.errors.append(
                ("SIGNON", f"Write it in the body, on a line of its own: {COMMANDS['SIGNON'].usage}")
            )
        elif not commands:
            return self._ignore("a stranger's, with no command")
        if self.forged or not tallies.may_write_to_stranger(self.work, self.letter.sender):
            return self._ignore("it failed DMARC" if self.forged else "over the cap on answers to strangers")
        for command in list({(c.verb, c.arguments): c for c in commands}.values())[:MOST_QUERIES]:
            try:
                if public.is_public(command):
                    public.obey(self.answer, self.letter.sender, command)
                elif COMMANDS[command.verb].who:
                    raise PbemError(
                        "This needs a seat. Reply to one of your game's mails, or use SIGNON. HELP says more."
                    )
            except PbemError as error:
                self.answer.errors.append((command.verb, str(error)))
        self.mail.note = "a stranger's command"
        return self.answer.send(self.letter.sender)

    def _answer_stranger(self) -> None:
        if self.forged or not tallies.may_write_to_stranger(self.work, self.letter.sender):
            self._ignore("it failed DMARC" if self.forged else "over the cap on answers to strangers")
        else:
            self.answer.send(self.letter.sender)
