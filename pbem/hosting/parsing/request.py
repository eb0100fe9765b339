"""Sorting a player's lines into orders, commands, press, faults and chat."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.grammar import Order, Parsed
from engine.lines import Line, read_line, read_lines
from pbem.errors import PbemError
from pbem.hosting.game_table import GameTable
from pbem.hosting.parsing.classify import Classifier, is_emphatic
from pbem.hosting.parsing.own_lines import gather
from pbem.hosting.parsing.press import read_message
from pbem.hosting.parsing.wraps import Reads, ends_a_sentence, rejoin, rejoin_command
from pbem.hosting.receipts import Fault, Forecast, Note
from pbem.mail.letter import LARGEST
from pbem.mail.replies import Piece, Reply, Sent, Source, place
from pbem.mail_commands import COMMANDS, OPENS_PRESS, Command, Trait, split_verb
from pbem.store.tables import Seat

MOST_LINES = 5000
_INNER_COMMAND = re.compile(r"\s/(\w+)")


@dataclass
class Request:
    orders: list[str] = field(default_factory=list)  # in canonical spelling
    commands: list[Command] = field(default_factory=list)
    queries: list[Order[Any]] = field(default_factory=list)
    errors: list[Fault] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # like orders, but in a quote or signature
    commented: bool = False  # a line of the order form still has its ";"
    notes: list[Note] = field(default_factory=list)  # for the receipt
    forecast: Forecast | None = None  # of the sheet that it would leave, where that was worked out ahead

    @property
    def verbs(self) -> list[str]:
        return list(dict.fromkeys(command.verb for command in self.commands))

    @property
    def asks_anything(self) -> bool:
        return bool(self.orders or self.errors or self.commands or self.queries)


class _Sorter:
    def __init__(self, judge: Classifier, lines: list[str], wrapped: bool) -> None:
        self.judge, self.lines, self.wrapped = judge, lines, wrapped
        self.request = Request()
        self._post: list[str] = []
        self._number = 0  # of the line in hand
        self._in_sentence = False  # the line before was chat, or ended in a comment

    def sort(self) -> Request:
        at = 0
        while at < len(self.lines):
            self._number = at + 1
            at += self._take(at)
        if any(map(str.strip, self._post)):
            self._number = 0
            self._keep(self.judge.parse_lines(read_lines("\n".join(self._post))))
        return self.request

    def _take(self, at: int) -> int:
        """Deals with what starts at that line, and says how many lines it has."""
        judge, request, text = self.judge, self.request, self.lines[at]
        line = read_line(text)
        if self.wrapped and self._in_sentence and ends_a_sentence(self.lines[at - 1], text):
            (request.strays if judge.is_order(text) else request.chat).append(line.text)
            return 1
        self._in_sentence = False
        if message := read_message(judge, self.lines, at):
            if message.fault:
                self._refuse(message.command.line.text, message.fault)
            else:
                request.commands.append(message.command)
            request.strays += message.withheld
            return message.length
        command = judge.command(line)
        if command and command.verb not in OPENS_PRESS:
            request.commands.append(command)
        elif not self._faulty_command(line):
            return self._prose(at) if judge.prose else self._order(at, line)
        return 1

    def _order(self, at: int, line: Line) -> int:
        judge, text, taken = self.judge, line.raw, 1
        if not line.text and judge.is_order(line.comment):
            self.request.commented = True
            self.request.chat.append(f"; {line.comment}")
        elif judge.reads(text) is not Reads.CHAT:
            text, taken = rejoin(self.lines, at, judge.reads)
        line = read_line(text)
        if not self._query(line):
            self._keep(judge.parse(text))
            self._in_sentence = bool(line.comment or judge.parse(text).chat)
        return taken

    def _prose(self, at: int) -> int:
        text, taken = rejoin_command(self.lines, at) if self.wrapped else (self.lines[at], 1)
        inner = [
            verb for verb in _INNER_COMMAND.findall(text.strip()) if verb.lower() in self.judge.ruleset.grammar.verbs
        ]
        if inner and self.judge.is_prose(text):
            self._refuse(text, f"Put /{inner[0]} at the start of a line of its own, or drop its slash.")
        elif not self._query(read_line(text)):
            self._post.append(text)
        return taken

    def _refuse(self, text: str, message: str) -> None:
        self.request.errors.append(Fault(text, message, self._number))

    def _keep(self, parsed: Parsed[Any]) -> None:
        self.request.orders += [order.text for order in parsed.orders]
        self.request.errors += [Fault.of(problem, self._number or problem.line) for problem in parsed.problems]
        for line in parsed.chat:
            if any(map(str.isalnum, line.text)):
                (self.request.strays if self.judge.ends_in_order(line.text) else self.request.chat).append(line.text)

    def _query(self, line: Line) -> bool:
        query = self.judge.query(line)
        if isinstance(query, Order):
            self.request.queries.append(query)
        elif query:
            self._refuse(line.text, query.message)
        return query is not None

    def _faulty_command(self, line: Line) -> bool:
        """Deals with a line that starts as a command and is plainly meant as one."""
        judge = self.judge
        verb, rest = split_verb(line.text) or ("", "")
        if not verb or judge.is_prose(line.raw):
            return False
        if verb == "ADD" and judge.is_order(order := rest.lstrip(": ")):
            self.request.commands.append(Command(verb, (), read_line(verb)))
            self._keep(judge.parse(order))
        elif Trait.NOT_ENGLISH in COMMANDS[verb].traits or (is_emphatic(line) and not line.text.endswith("?")):
            syntax = COMMANDS[verb]
            remedy = f"Write it on a line of its own, as {syntax.usage} ({syntax.help})."
            for_gm = syntax.who == "gm" and judge.seat.role != "gm"
            self._refuse(line.text, "Only the GM may do that." if for_gm else remedy)
        else:
            return False
        return True


def read_request(
    table: GameTable, seat: Seat, pieces: Sequence[Piece], reply: Reply, wrapped: bool, subject: str = ""
) -> Request:
    judge = Classifier(table, seat)
    lines, strays = gather(judge, pieces, reply)
    request = _Sorter(judge, lines, wrapped).sort()
    for text in strays:
        if judge.prose and text.startswith("/"):  # it may be what was to keep the rest secret
            request.errors.append(Fault(text, "This stands inside the quote. Type it at the top of your reply."))
        else:
            request.strays.append(text)
    if judge.is_order(subject) and not judge.prose and judge.parse(subject).orders[0].text not in request.orders:
        request.strays.append(subject)
    return request


def read_text(table: GameTable, seat: Seat, text: str) -> Request:
    """Text that is all the writer's own, with no quote or signature."""
    if text.count("\n") > MOST_LINES or len(text) > LARGEST:
        raise PbemError(f"Orders may have {MOST_LINES} lines and {LARGEST >> 20} MB at most; send fewer.")
    pieces = [Piece(line, Source.OWN) for line in text.split("\n")]
    return read_request(table, seat, pieces, Reply(place([]), Sent(lambda: ("", ""))), wrapped=False)
