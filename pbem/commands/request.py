"""Sorting a player's lines into orders, commands, press, faults and chat."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from sqlmodel import select

from engine.grammar import Order, Parsed, Problem
from engine.lines import Line, read_line, read_lines
from engine.names import Names
from pbem.commands.syntax import COMMANDS, OPENS_PRESS, Command, read_command, split_verb
from pbem.commands.wraps import Reads, ends_a_sentence, rejoin, rejoin_command
from pbem.errors import PbemError
from pbem.hosting import press
from pbem.hosting.service import Work
from pbem.hosting.table import Table
from pbem.mail.replies import Origin, Piece, Reply
from pbem.reports.guard import Guard
from pbem.reports.rulebook import rules_source
from pbem.rulesets import ruleset_names
from pbem.store.tables import Game, Seat

MOST_QUOTED_ORDERS = 600
_NO_ENGLISH = ("SET ADDRESS", "SET PASSWORD", "SET TIMEZONE", "SET FORMAT", "ABSENCE")


@dataclass
class Request:
    orders: list[str] = field(default_factory=list)  # in canonical spelling
    commands: list[Command] = field(default_factory=list)
    queries: list[Order[Any]] = field(default_factory=list)
    errors: list[tuple[str, str]] = field(default_factory=list)  # the line, and what is wrong with it
    chat: list[str] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)  # like orders, but in a quote or signature
    commented: bool = False  # a line of the order form still has its ";"


def is_chat(work: Work, command: Command, table: Table | None = None) -> bool:
    """Whether a line that fits a command is only English: "Join me", "Rules are rules"."""
    text, first = command.line.text, (command.arguments or ("",))[0]
    if text.startswith(("/", "#")) or text.split()[0].isupper():
        return False
    if command.verb in ("JOIN", "OBSERVE", "TAKEOVER", "PRACTICE") or text[:5].lower() == "sign ":
        names = Names(ruleset_names() if command.verb == "PRACTICE" else work.session.exec(select(Game.name)).all())
        return not (names.matches(first) or names.suggest(first))
    try:
        if command.verb == "RULES" and first and not Names(ruleset_names()).find(first.split()[0]):
            return table is None or not rules_source(table.templates, table.ruleset, first)
    except PbemError:
        return True
    return False


class _Reader:
    def __init__(self, table: Table, seat: Seat) -> None:
        self.table, self.seat, self.ruleset = table, seat, table.ruleset
        self.view = table.view(seat) if table.game.step_id and seat.role == "player" else None
        self.request = Request()
        self.parse = cache(self._parse)

    def _parse(self, text: str) -> Parsed[Any]:
        line = read_line(text)
        return Parsed(chat=[line]) if self.view is None else self.ruleset.parse(self.view, [line])

    def command(self, line: Line) -> Command | None:
        framing = line.text.upper() in ("ENDPRESS", "SIGNOFF")
        if self.ruleset.prose and self.seat.role == "player" and not (line.raw.lstrip().startswith("/") or framing):
            return None
        command = read_command(line)
        if command and COMMANDS[command.verb].who == "gm" and self.seat.role != "gm":
            return None
        return None if command is None or is_chat(self.table.work, command, self.table) else command

    def query(self, line: Line) -> Order[Any] | Problem | None:
        if self.ruleset.queries is None or (self.ruleset.prose and not line.raw.lstrip().startswith("/")):
            return None
        found = self.ruleset.queries.read(self.view, read_line(line.text.removeprefix("/").rstrip("?")))
        is_ours = line.text.removeprefix("/").partition(" ")[0].lower() in self.ruleset.queries.verbs
        return found if is_ours else None

    def reads(self, text: str) -> Reads:
        line = read_line(text)
        query = self.query(line)
        if self.parse(text).orders or isinstance(query, Order):
            return Reads.ORDER
        return (
            Reads.COMMAND if self.command(line) else Reads.FAULTY if query or self.parse(text).problems else Reads.CHAT
        )

    def is_order(self, text: str) -> bool:
        """In prose, only a command counts."""
        return (not self.ruleset.prose or text.lstrip().startswith("/")) and bool(self.parse(text).orders)

    def gather(self, pieces: Sequence[Piece], reply: Reply) -> list[str]:
        """The lines to act on. Whatever else looks like an order is named as a stray."""
        lines, guard, looked_at = [], Guard(self.ruleset, self.view), 0
        for at, piece in enumerate(pieces):
            if piece.origin is Origin.OWN:
                lines.append(piece.text)
                continue
            if lines and lines[-1]:
                lines.append("")
            if looked_at > MOST_QUOTED_ORDERS or not guard.could_be_order(piece.text):
                continue
            looked_at += 1
            typed = reply.typed(piece) if piece.origin in (Origin.INSIDE, Origin.QUOTED) else True
            if typed is False:
                continue
            following = [p.text for p in pieces[at : at + 9] if p.origin is piece.origin]
            text = piece.text if self.ruleset.prose else rejoin(following, 0, self.reads)[0]
            is_order, is_command = self.is_order(text), bool(self.command(read_line(text)))
            is_command &= not (piece.origin is Origin.SIGNATURE and text[:1].islower())  # the tail of a disclaimer
            plain = piece.origin is Origin.TAIL or (piece.origin is Origin.INSIDE and typed and not self.ruleset.prose)
            if plain and (is_order or (is_command and piece.origin is Origin.TAIL)):
                lines.append(text)
            elif is_order or (typed and (is_command or (plain and self.reads(text) is Reads.FAULTY))):
                self.request.strays.append(text.strip())
        return lines

    def read(self, lines: list[str], wrapped: bool) -> Request:
        request, prose, at, after_chat = self.request, [], 0, False
        while at < len(lines):
            text, taken = lines[at], 1
            line = read_line(text)
            command, is_tail = self.command(line), wrapped and after_chat and ends_a_sentence(lines[at - 1], text)
            after_chat = False
            if is_tail and not self.ruleset.prose:
                after_chat = True
                (request.strays if self.is_order(text) else request.chat).append(line.text)
            elif command and command.verb in OPENS_PRESS:
                taken += self._press(command, lines[at + 1 :])
            elif command:
                request.commands.append(command)
            elif self._faulty_command(line):
                pass
            elif self.ruleset.prose:
                text, taken = rejoin_command(lines, at) if wrapped else (text, 1)
                prose += [] if self._query(read_line(text)) else [text]
            elif not line.text:
                request.commented |= bool(line.comment) and self.is_order(line.comment)
            else:
                text, taken = (text, 1) if self.reads(text) is Reads.CHAT else rejoin(lines, at, self.reads)
                if not self._query(read_line(text)):
                    after_chat = self._take(self.parse(text))
            at += taken
        if any(map(str.strip, prose)):
            post = read_lines("\n".join(prose))
            self._take(Parsed(chat=post) if self.view is None else self.ruleset.parse(self.view, post))
        return request

    def _take(self, parsed: Parsed[Any]) -> bool:
        self.request.orders += [order.text for order in parsed.orders]
        self.request.errors += [(problem.text, problem.message) for problem in parsed.problems]
        self.request.chat += [line.text for line in parsed.chat if any(map(str.isalnum, line.text))]
        return bool(parsed.chat)

    def _query(self, line: Line) -> bool:
        query = self.query(line)
        if isinstance(query, Order):
            self.request.queries.append(query)
        elif query:
            self.request.errors.append((line.text, query.message))
        return query is not None

    def _faulty_command(self, line: Line) -> bool:
        """Deals with a line that starts as a command and is plainly meant as one."""
        verb, rest = split_verb(line.text) or ("", "")
        slashed = line.raw.lstrip().startswith("/")
        if not verb or (self.ruleset.prose and not slashed):
            return False
        if verb == "ADD" and not self.ruleset.prose and self.parse(rest.lstrip(": ")).orders:
            self.request.commands.append(Command(verb, (), read_line(verb)))
            self._take(self.parse(rest.lstrip(": ")))
        elif slashed or verb in _NO_ENGLISH or (line.text.split()[0].isupper() and not line.text.endswith("?")):
            syntax = COMMANDS[verb]
            for_gm = syntax.who == "gm" and self.seat.role != "gm"
            self.request.errors.append(
                (
                    line.text,
                    "Only the GM may do that." if for_gm else f"Write it on a line of its own, as: {syntax.usage}",
                )
            )
        else:
            return False
        return True

    def _press(self, command: Command, below: list[str]) -> int:
        """Takes a message, and says how many of the lines below it were its own."""
        commands = (self.command(read_line(text)) if split_verb(read_line(text).text) else None for text in below)
        ends = (
            (n, found.verb) for n, found in enumerate(commands) if found and found.verb in ("ENDPRESS", *OPENS_PRESS)
        )
        length, closer = next(ends, (len(below), ""))
        body, closed = below[:length], closer == "ENDPRESS"
        if command.verb == "PRESS":
            names, colon, _ = command.arguments[0].partition(":")
            body = [command.line.raw.partition(names)[2].partition(":")[2].strip(), *body] if colon else body
            command = command._replace(arguments=(names,), line=read_line(f"PRESS TO {names}"))
            try:
                press.recipients_named(self.table, names)
            except PbemError as error:
                if not closed and "Did you mean" not in str(error):  # as in "Press to win": what follows is no message
                    self.request.errors.append((command.line.text, str(error)))
                    return 0
        risky = [] if closed else [text.strip() for text in body if self._gives_away(text)]
        if risky:
            message = (
                "There is no ENDPRESS, and orders follow, so nothing was sent. Send it again with ENDPRESS under it."
            )
            self.request.errors.append((command.line.text, message))
            self.request.strays += risky
        else:
            self.request.commands.append(command._replace(body="\n".join(body)))
        return length + closed

    def _gives_away(self, text: str) -> bool:
        verb = read_line(text).text.partition(" ")[0]
        meant = verb.isupper() and verb.lower() in self.ruleset.grammar.verbs
        misspelt = not self.ruleset.prose and any("Did you mean" in p.message for p in self.parse(text).problems)
        return self.is_order(text) or meant or (misspelt and verb.lower() in self.ruleset.grammar.verbs)


def read_request(table: Table, seat: Seat, pieces: Sequence[Piece], reply: Reply, wrapped: bool) -> Request:
    reader = _Reader(table, seat)
    return reader.read(reader.gather(pieces, reply), wrapped)
