"""Release 0.1.0's classes and functions that were dissolved into the stages. Each only translates, and calls those."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, NamedTuple

from markupsafe import Markup

from engine.lines import read_line
from engine.ruleset import Origin
from pbem.errors import PbemError
from pbem.hosting import orders as hosted_orders
from pbem.hosting import queries, receipt_mail, sheets, sign_ons
from pbem.hosting.game_table import GameTable
from pbem.hosting.outgoing import InReplyTo
from pbem.hosting.parsing import request as parsing
from pbem.hosting.parsing import sorting
from pbem.hosting.receipts import Fault, Note, Receipt
from pbem.hosting.service import Service, Work
from pbem.inbound import execute, held_requests, seat_mail, stranger_mail
from pbem.inbound.extract import Opened, extract, open_mail
from pbem.inbound.handlers import calls, enrolling, messages
from pbem.inbound.identify import Credential, Sender, Writer
from pbem.inbound.parse import for_seat, parse
from pbem.inbound.prepare import Prepared, stages
from pbem.inbound.sent_mail import Ticket, find_ticket
from pbem.mail.letter import Letter
from pbem.mail.replies import Piece, Reply
from pbem.mail.tokens import Claim, Purpose
from pbem.mail_commands import COMMANDS, Command, Trait, Trust, verbs_with
from pbem.reports.templates import Templates
from pbem.store.tables import Held, Inbox, Seat

BATCH, LARGEST_AHEAD = 20, 500_000
VERBS = ("ADD", "UNDO", "CLEAR", "PASS")
ENROLLING = verbs_with(Trait.ENROLS)
OPEN_TO = {
    role: tuple(verb for verb, syntax in COMMANDS.items() if role in (syntax.who, *syntax.also))
    for role in ("observer", "gm")
}
Request = parsing.Request


class Unanswered(Exception):
    """No longer raised: queries are answered before the transaction."""

    def __init__(self, work: Mapping[str, Callable[[], Any]]) -> None:
        self.work = work


class Opener:
    def expect(self, mails: Sequence[tuple[bytes, int]]) -> None:
        """The daemon's workers read ahead by themselves."""

    def open(self, letter: Letter) -> Opened:
        return open_mail(letter)

    def rest(self) -> None:
        """It holds no process."""


def _with_pairs(request: Request) -> Request:
    return replace(request, errors=[fault[:2] for fault in request.errors])  # type: ignore[misc]


def read_request(
    table: GameTable, seat: Seat, pieces: Sequence[Piece], reply: Reply, wrapped: bool, subject: str = ""
) -> Request:
    return _with_pairs(sorting.read_request(table, seat, pieces, reply, wrapped, subject))


def forecast(table: GameTable, seat: Seat) -> Markup:
    known = sheets.forecast_of(table, seat, sheets.lines_in_force(table, seat)) if table.sheet(seat) else None
    return receipt_mail.forecast_source(table, seat, Receipt(forecast=known))


@dataclass
class Answer:
    """A receipt that is worded as it grows."""

    work: Work
    reply: InReplyTo | None
    table: GameTable | None = None
    seat: Seat | None = None
    outcomes: list[str] = field(default_factory=list)
    notes: list[Markup] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    sheet: list[str] | None = None
    forecast: Markup = field(default_factory=Markup)
    sections: list[Markup] = field(default_factory=list)
    held: Held | None = None

    @property
    def templates(self) -> Templates:
        return self.table.templates if self.table else self.work.templates()

    def say(self, note: str, /, outcome: str = "", **facts: Any) -> None:
        self._take(Receipt(notes=[Note(note, facts, outcome)]))

    def show(self, section: str, /, outcome: str = "", **facts: Any) -> None:
        self._take(Receipt(notes=[Note(section, facts, outcome, below=True)]))

    def source(self, whole: bool = True) -> Markup:
        return receipt_mail.source(self.work, self._receipt(), self.table, self.seat, whole)

    def send(self, address: str) -> None:
        receipt_mail.send(self.work, self._receipt(), address, self.reply, self.table, self.seat)

    def _receipt(self) -> Receipt:
        notes = [Note("rules", {"text": ""}, outcome) for outcome in self.outcomes]  # `rules` prints its text
        notes += [Note("rules", {"text": text}) for text in self.notes]
        notes += [Note("rules", {"text": text}, below=True) for text in (self.forecast, *self.sections)]
        errors = [Fault(*error) for error in self.errors]
        return Receipt(sheet=self.sheet, notes=notes, errors=errors, strays=self.strays, chat=self.chat, held=self.held)

    def _take(self, receipt: Receipt) -> None:
        words = receipt_mail.words_of(self.work, receipt, self.table, self.seat)
        self.outcomes = list(dict.fromkeys([*self.outcomes, *words["outcomes"]]))
        self.notes += words["notes"]
        self.sections += words["sections"]
        self.errors += [(fault.text, fault.message) for fault in receipt.errors]
        self.strays += receipt.strays
        self.chat += receipt.chat
        self.held = receipt.held or self.held
        if receipt.changed or receipt.sheet is not None:
            self.sheet, self.forecast = receipt.sheet, words["forecast"]

    @contextmanager
    def _filling(self) -> Iterator[Receipt]:
        receipt = Receipt(held=self.held)
        yield receipt
        self._take(receipt)


def apply(
    table: GameTable,
    seat: Seat,
    answer: Answer,
    orders: list[str],
    verbs: Sequence[str],
    arrived: datetime,
    origin: Origin = "player",
) -> None:
    request = Request(orders, [Command(verb, (), read_line(verb)) for verb in verbs])
    with answer._filling() as receipt:
        hosted_orders.change_sheet(table, seat, request, receipt, arrived, origin)


def post(table: GameTable, seat: Seat, answer: Answer, orders: list[str], origin: Origin = "player") -> bool:
    receipt = answer._receipt()
    hosted_orders.post(table, seat, orders, receipt, answer.reply, origin)
    answer.errors = [(fault.text, fault.message) for fault in receipt.errors]
    return receipt.changed


def show_sheet(table: GameTable, seat: Seat, answer: Answer) -> None:
    answer.sheet = sheets.lines_in_force(table, seat) if table.sheet(seat) else None


def submit(table: GameTable, seat: Seat, text: str) -> Answer:
    answer, receipt = Answer(table.work, None, table, seat), hosted_orders.file(table, seat, text, "gm")
    hosted_orders.require_filed(receipt)
    answer._take(receipt)
    return answer


def put_on_hold(
    table: GameTable, seat: Seat, answer: Answer, orders: list[str], commands: list[Command], why: str
) -> None:
    with answer._filling() as receipt:
        held_requests.put_on_hold(table, seat, receipt, Request(orders, commands), why)


def ask_again(table: GameTable, answer: Answer, held: Held, adding: bool) -> None:
    with answer._filling() as receipt:
        held_requests.ask_again(table, receipt, held, adding)


def take_up(table: GameTable, seat: Seat, answer: Answer, held: Held | None) -> tuple[list[str], list[Command]]:
    with answer._filling() as receipt:
        request = held_requests.take_up(table, seat, receipt, held)
    return request.orders, request.commands


def enrol(answer: Answer, held: Held, command: Command | None = None) -> None:
    with answer._filling() as receipt:
        enrolling.enrol(answer.work, receipt, held, command)


def obey(answer: Answer, address: str, command: Command) -> None:
    with answer._filling() as receipt:
        given = answer.work, address, receipt, command
        call = calls.SeatCall(*given, answer.table, answer.seat) if answer.table and answer.seat else calls.Call(*given)
        calls.handler_of(command.syntax)(call)


def is_public(command: Command) -> bool:
    return command.is_public


def say_sent(answer: Answer, table: GameTable, recipients: list[Seat] | None) -> None:
    with answer._filling() as receipt:
        messages.say_sent(receipt, table, recipients)


class Call(NamedTuple):
    table: GameTable
    seat: Seat
    answer: Answer
    command: Command


def _handle(call: Call) -> None:
    call.answer.table, call.answer.seat = call.table, call.seat
    obey(call.answer, call.table.address(call.seat) or "", call.command)


HANDLERS = {verb: _handle for verb, syntax in COMMANDS.items() if syntax.handler and syntax.who != "anyone"}


@dataclass(frozen=True)
class SignOn:
    table: GameTable | None
    seat: Seat | None
    accepted: bool
    slowed: bool = False


def sign_on(work: Work, command: Command, sender: str, ticket: Ticket | None) -> SignOn:
    game, name, password, _ = command.arguments
    try:
        table = GameTable.named(work, game)
        seat = table.seat(name, gm=True)
    except PbemError:
        return SignOn(None, None, False)
    attempt = sign_ons.attempt(table, seat, password, sender, bool(ticket and ticket.seat is seat))
    if not attempt.accepted:
        sign_ons.count_failure(table, seat, sender)
    return SignOn(table, seat, *attempt)


class Incoming:
    def __init__(self, work: Work, mail: Inbox, letter: Letter, opened: Opened, answers: dict[str, Any]) -> None:
        self.work, self.mail, self.letter, self.opened, self.answers = work, mail, letter, opened, answers
        self.forged, self.ticket = Sender.of(work, letter).forged, find_ticket(work, letter)
        self.answer = Answer(work, InReplyTo(letter.message_id))
        self._body = extract(work, letter, opened)
        self.pieces, self.reply = self._body.pieces, self._body.reply
        self.commands, self.limit = self._body.commands, self._body.limit

    @property
    def subject(self) -> str:
        return self._body.subject

    @property
    def own_text(self) -> str:
        return self._body.own_text

    def fingerprint(self, loose: bool = False) -> str:
        return self._body.fingerprint(loose)

    def keep_only(self, start: int, end: int) -> None:
        self._body = self._body.only(start, end)
        self.pieces = self._body.pieces

    def read_for(self, table: GameTable, seat: Seat) -> Request:
        return _with_pairs(for_seat(table, seat, self._writer(Credential.REPLY), self._body))

    def ignore(self, why: str) -> None:
        self.mail.status, self.mail.note = "ignored", why

    def _writer(self, credential: Credential) -> Writer:
        return Writer(credential, claim=self.ticket.claim if self.ticket else None)

    def _prepared(self) -> Prepared:
        prepared = Prepared(Sender.of(self.work, self.letter), self.letter.message_id, None, None, self.opened.unread)
        return replace(prepared, limit=self.limit, loose_fingerprint=self.fingerprint(loose=True))

    def _as_a_stranger(self, writer: Writer) -> None:
        parsed = parse(self.work, self.letter, writer, self._body)
        stranger_mail.execute(self.work, self.mail, self._prepared(), *parsed)


def route(incoming: Incoming) -> None:
    *_, prepared = stages(incoming.work, incoming.mail, incoming.letter, incoming.opened)
    execute.execute(incoming.work, incoming.mail, prepared)


def serve(incoming: Incoming) -> None:
    incoming._as_a_stranger(Writer(Credential.NONE))


def confirm(incoming: Incoming, held: Held) -> None:
    incoming._as_a_stranger(Writer(Credential.CONFIRMATION, claim=Claim(Purpose.CONFIRM, subject=held.id)))


def send_answer(incoming: Incoming) -> None:
    if why := stranger_mail.why_not_to_answer(incoming.work, Sender.of(incoming.work, incoming.letter)):
        incoming.ignore(why)
    else:
        incoming.answer.send(incoming.letter.sender)


class Sitting:
    def __init__(self, incoming: Incoming, table: GameTable, seat: Seat, trust: Trust, doubt: str = "") -> None:
        self.incoming, self.table, self.seat, self.trust, self.doubt = incoming, table, seat, trust, doubt
        self.mail, self.answer, self.address = incoming.mail, incoming.answer, table.address(seat) or ""

    def conduct(self, request: Request) -> None:
        request = replace(request, errors=[Fault(*error) for error in request.errors])
        prepared = replace(self.incoming._prepared(), answers=list(queries.answers(self.table, self.seat, request)))
        writer = replace(self.incoming._writer(Credential.REPLY), trust=self.trust, doubt=self.doubt)
        seat_mail.execute(self.table, self.seat, self.mail, prepared, writer, request)


def overrides_stamp(service: Service) -> str:
    return service.follow_overrides()
