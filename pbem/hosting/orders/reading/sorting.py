"""Sorting a player's lines into orders, commands, press, faults and chat."""

import re
from collections.abc import Sequence
from typing import Any

from engine.forms import Order, Parsed
from engine.lines import Line, read_line, read_lines, stored_lines
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.reading import as_written, drop_and_change
from pbem.hosting.orders.reading.classify import MOST_DIAGNOSED, Classifier, fits, is_emphatic
from pbem.hosting.orders.reading.messages import Message, read_message, slip_of
from pbem.hosting.orders.reading.own_lines import gather
from pbem.hosting.orders.reading.request import MOST_LINES, Context, Passage, Request
from pbem.hosting.orders.reading.unsigned import unsigned
from pbem.hosting.orders.reading.wraps import (
    Reads,
    ends_a_sentence,
    rejoin,
    rejoin_command,
    rejoin_sentence,
    rejoin_text,
    was_full,
)
from pbem.hosting.orders.receipts import Fault
from pbem.hosting.turns import sheets
from pbem.mail import signatures
from pbem.mail.letter import LARGEST
from pbem.mail.replies import Piece, Reply, Sent, Source, place
from pbem.mail_commands import COMMANDS, TAKE_AN_ORDER, Command, Trait, read_command, split_verb, with_details
from pbem.store.schema import Seat

_RESULTS = re.compile(r"(?i)/results \d{1,6}")
_STARTS_A_RESULT = re.compile(r"(?i)\s*/(?:all|to|label|out|winners?|waiting)\b")
_INNER_COMMAND = re.compile(r"\s/(\w+)")
# Such as "If Gurati attacks:". What stands under it is not plainly meant for this turn.
_CONDITION = re.compile(
    r"(?i)(?:if|unless|when|maybe|otherwise|do not|don't|(?:(?:my )?(?:plan|orders) )?(?:for )?(?:next|last) turn)\b.*:"
)
_TURN_HEADING = re.compile(r"(?i)(?:(?:my )?(?:plans?|orders) )?(?:for |in |on )?turn (\d{1,6}):?")
_YES = re.compile(  # as a mail's first line, it takes the guesses that wait
    r"(?i)(?:(?:yes|yep|yeah|correct|exactly|all (?:correct|right|good))\W*)+"
    r"(?:(?:to all|all|both|please|that's (?:right|it)|thanks|thank you)\W*)*"
)
_ALSO = re.compile(r"(?i)(?:(?:oh|and),? )*(?:also|additionally|in addition)\b")  # so it adds to the sheet


class _Sorter:
    def __init__(self, judge: Classifier, lines: list[str], wrapped: bool, context: Context) -> None:
        self.judge, self.lines, self.wrapped, self.context = judge, lines, wrapped, context
        self.numbered = (
            sheets.lines_in_force(judge.hosted, judge.seat) if context.numbered is None else context.numbered
        )
        self.request = Request(reply_starts=context.reply_starts)
        self.request.endings = [] if context.sender_name is None else signatures.endings(lines)
        self._post: list[str] = []
        self._refused: list[tuple[Fault, int, str]] = []  # each with its place among the orders, and its spelling
        self._number = 0  # of the line in hand
        self._in_sentence = False  # the line before was chat, or ended in a comment
        self._condition = ""  # that the lines in hand stand under
        self._later: int | None = None  # the place among the commands of the FOR TURN that they stand under

    def sort(self) -> Request:
        at, request = 0, self.request
        while at < len(self.lines):
            self._number = at + 1
            orders, errors = len(request.orders), len(request.errors)
            commands, queries = len(request.commands), len(request.queries)
            unread = len(request.chat) + len(request.strays)
            taken = self._take(at)
            gave = request.orders[orders:], request.errors[errors:], request.commands[commands:]
            kind = (
                len(request.queries) > queries,
                self._later is not None,
                len(request.chat) + len(request.strays) == unread,
            )
            request.passages.append(Passage(at + 1, taken, *gave, *kind))
            at += taken
        if any(map(str.strip, self._post)):
            self._read_post()
        self._judge_with_the_sheet()
        self._withhold_slips()
        self.request.commands = with_details(self.request.commands)
        return self.request

    def _withhold_slips(self) -> None:
        request = self.request
        for command in [command for command in request.commands if command.has(Trait.MESSAGE)]:
            if slip := slip_of(self.judge, command, request.orders):
                request.commands.remove(command)
                request.errors.append(Fault(command.line.text, slip, in_press=True))

    def _read_post(self) -> None:
        post, notes = unsigned(self.judge, self._post, self.context.sender_name)
        self.request.notes += notes
        if any(map(str.strip, post)):
            self.request.post, self._number = [*filter(None, [self.context.reply_starts]), *post], 0
            self._keep(self.judge.parse_lines(read_lines("\n".join(self.request.post))))

    def _judge_with_the_sheet(self) -> None:
        """A line that is refused on its own may be allowed beside the others, as when they move its slow units."""
        request = self.request
        for fault, at, order in self._refused[:MOST_DIAGNOSED][::-1]:
            others = [*(self.numbered if request.adds else ()), *request.orders][: sheets.MOST_ORDERS]
            if order in [one.text for one in self.judge.parse_lines(stored_lines([*others, order])).orders]:
                request.errors.remove(fault)
                request.orders.insert(at, order)
                for passage in (passage for passage in request.passages if fault in passage.errors):
                    passage.errors.remove(fault)
                    passage.orders.append(order)

    def _take(self, at: int) -> int:
        """Deals with what starts at that line, and says how many lines it has."""
        judge, request, text = self.judge, self.request, self.lines[at]
        line = read_line(text)
        if self.wrapped and self._in_sentence and ends_a_sentence(self.lines[at - 1], text):
            (request.strays if judge.is_order(text) else request.chat).append(line.text)
            return 1
        self._in_sentence = False
        if message := read_message(judge, self.lines, at):
            self._message(message)
            return message.length
        says_yes = judge.seat.guesses and not any(map(str.strip, self.lines[:at])) and _YES.fullmatch(line.text)
        command = judge.command(read_line("CONFIRM") if says_yes else line)
        if command and not command.has(Trait.MESSAGE):
            return self._command(at, command)
        if not self._faulty_command(line):
            return self._prose(at) if judge.prose else self._order(at, line)
        return 1

    def _message(self, message: Message) -> None:
        command, request = message.command, self.request
        body, signed = unsigned(self.judge, command.body.split("\n"), self.context.sender_name)
        request.strays += message.withheld
        if message.fault:
            request.errors.append(Fault(command.line.text, message.fault, self._number, in_press=not message.withheld))
        elif not message.is_closed:
            request.commands.append(command._replace(body="\n".join(body)))
            request.notes += signed
        elif signed and command.verb == "BROADCAST" and command.arguments[0]:
            request.errors.append(Fault(command.line.text, self.judge.why("signed"), self._number, in_press=True))
        else:
            request.commands.append(command)

    def _command(self, at: int, command: Command) -> int:
        commands = self.request.commands
        if command.verb == "NOTE" and self.wrapped:  # or the rest of it would be read as orders
            text, taken = rejoin_text(self.lines, at)
            commands.append(read_command(read_line(text)) or command)
            return taken
        try:
            if not (command.has(Trait.SHEET) and self.judge.hosted.pace.has_sheets):
                commands.append(command)
            elif command.verb == "FOR TURN":
                return self._for_turn(at, command)
            elif self._later is not None:
                if command.verb not in ("ADD", "PASS", "CLEAR"):
                    raise PbemError(self.judge.why("plan_is_amended"))
                self._plan(command.verb)
            elif command.verb in ("DROP", "CHANGE"):
                commands += drop_and_change.resolved(self.judge, command, self.numbered)
            else:
                commands.append(command)
        except PbemError as error:
            self._refuse_command(command.verb, command.line, str(error))
        return 1

    def _for_turn(self, at: int, command: Command) -> int:
        turn, open_turn = int(command.arguments[0]), self.judge.hosted.game.turn
        self._later = None
        try:
            drop_and_change.require_plannable(self.judge.hosted, turn, open_turn)
        except PbemError as error:
            self._refuse(command.line.text, str(error))
            commands = (self.judge.command(read_line(text)) for text in self.lines[at + 1 :])
            end = next((n for n, found in enumerate(commands, at + 1) if found), len(self.lines))
            return end - at
        if turn > open_turn:
            self._later = len(self.request.commands)
            self.request.commands.append(command)
        return 1

    def _plan(self, *lines: str) -> None:
        assert self._later is not None
        command = self.request.commands[self._later]
        self.request.commands[self._later] = command._replace(arguments=(*command.arguments, *lines))

    def _order(self, at: int, line: Line) -> int:
        judge, text, taken = self.judge, line.raw, 1
        if not line.text and judge.is_order(line.comment):
            self.request.commented = True
            self.request.chat.append(f"; {line.comment}")
        elif judge.reads(text) is not Reads.CHAT:
            text, taken = rejoin(self.lines, at, judge.gives)
        if self.wrapped and taken == 1 and not line.comment and judge.gives(text) is Reads.CHAT:
            whole, length = rejoin_sentence(self.lines, at, judge.gives)
            if length > 1 and judge.explain(whole).problems:
                text, taken = whole, length
        if _ALSO.match(line.text) and self.numbered and not self.request.orders and judge.reads(text) is not Reads.CHAT:
            self._command(at, Command("ADD", (), read_line("ADD")))
        if taken > 1 and self._infers_an_order(at, taken, text):
            return taken
        line = read_line(text)
        below = read_line("".join(self.lines[at + taken : at + taken + 1])).text
        if heading := self._turn_heading(line):
            return self._for_turn(at, heading)
        if self._condition and judge.is_order(text):
            doubt = judge.why("under_a_condition", above=self._condition[:60])
            self._guess(line.text, doubt, judge.parse(text).orders)
        elif judge.is_order(text) and judge.hangs_on_an_order(below):
            self._refuse(line.text, judge.why("changed_below", below=below[:60]))
            return taken + 1
        elif not self._query(line):
            following = next(filter(str.strip, self.lines[at + taken : at + taken + 3]), "")
            is_a_condition = not judge.is_order(text) and (self._is_a_condition(line) or judge.governs(text, following))
            self._keep(Parsed(chat=[line]) if is_a_condition and judge.is_order(following) else judge.explain(text))
            self._in_sentence = bool(line.comment or judge.parse(text).chat)
            is_gap = not text.strip() and not self.lines[at - 1].rstrip().endswith(":")
            self._condition = line.text if is_a_condition else "" if is_gap else self._condition
        return taken

    def _infers_an_order(self, at: int, taken: int, joined: str) -> bool:
        """Deals with a whole order and a tail that adds another, as ":+1:" does. Only a wrap or a comma joins those."""
        judge, first, tail = self.judge, self.lines[at], " ".join(self.lines[at + 1 : at + taken])
        alone, together = judge.parse(first).orders, judge.parse(joined).orders
        goes_on = first.rstrip().endswith((",", " and")) or was_full(first, self.lines[at + 1])
        if self._condition or not alone or len(together) <= len(alone) or (goes_on and judge.names_in(tail)):
            return False
        if [order.text for order in together[: len(alone)]] != [order.text for order in alone]:
            self._guess(read_line(joined).text, judge.why("may_belong_together"), together)
            return True
        self._keep(judge.parse(first))
        self._number += 1
        self._guess(tail.strip(), judge.why("may_go_on"), together[len(alone) :])
        return True

    def _guess(self, text: str, doubt: str, orders: Sequence[Order[Any]]) -> None:
        fix = "\n".join(order.text for order in orders) if self._later is None else None
        self.request.errors.append(Fault(text, doubt, self._number, fix))

    def _turn_ahead(self, line: Line) -> int | None:
        found = _TURN_HEADING.fullmatch(line.text)
        return int(found[1]) if found and int(found[1]) > self.judge.hosted.game.turn else None

    def _turn_heading(self, line: Line) -> Command | None:
        """ "Turn 5:" is FOR TURN 5, in a game whose own turns are the ones that FOR TURN counts."""
        game, turn = self.judge.hosted.game, self._turn_ahead(line)
        is_plain = turn and game.label == f"Turn {game.turn}"
        return Command("FOR TURN", (str(turn),), read_line(f"FOR TURN {turn}")) if is_plain else None

    def _is_a_condition(self, line: Line) -> bool:
        return bool(_CONDITION.fullmatch(line.text) or self._turn_ahead(line))

    def _prose(self, at: int) -> int:
        text, taken = rejoin_command(self.lines, at) if self.wrapped else (self.lines[at], 1)
        verbs = self.judge.ruleset.grammar.verbs
        inner = [verb for verb in _INNER_COMMAND.findall(text.strip()) if verb.lower() in verbs]
        bare = read_command(read_line(text)) if self.judge.is_prose(text) else None
        if bare and bare.verb in ("CONFIRM", "STRIKE") and (bare.arguments or text.isupper()):
            self._refuse(text, self.judge.why("needs_a_slash", command=bare.line.text.lower()))
            return taken
        if inner and self.judge.is_prose(text):
            self._refuse(text, self.judge.why("slash_inside", verb=inner[0]))
        if not self._query(read_line(text)):
            self._post.append(text)
        return taken

    def _refuse(self, text: str, message: str) -> None:
        self.request.errors.append(Fault(text, message, self._number))

    def _refuse_command(self, verb: str, line: Line, message: str) -> None:
        self._refuse(line.text, message)
        if verb in ("DROP", "CHANGE") and self.judge.hosted.pace.has_sheets:
            # Or this mail's orders would replace the sheet that it was meant to amend.
            self.request.commands.append(Command("ADD", (), read_line("ADD")))

    def _keep(self, parsed: Parsed[Any]) -> None:
        orders = [order.text for order in parsed.orders]
        if self._later is None:
            self.request.orders += orders
            for problem in parsed.problems:
                self.request.errors.append(Fault.of(problem, self._number or problem.line))
                if problem.refused:
                    self._refused.append((self.request.errors[-1], len(self.request.orders), problem.refused))
        else:
            # What this position forbids may be allowed by then.
            self._plan(*orders, *(problem.refused for problem in parsed.problems if problem.refused))
            for problem in parsed.problems:
                if not problem.refused:
                    self._refuse(problem.text, problem.message)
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
        syntax, order = COMMANDS[verb], rest.lstrip(": ")
        if Trait.YIELDS in syntax.traits and judge.is_rulesets_verb(line):
            return False
        if not fits(syntax, judge.hosted):
            return False
        is_a_new_word = Trait.YIELDS in syntax.traits and not syntax.traits & (Trait.SHEET | Trait.EMPHATIC)
        if is_a_new_word and not judge.prose and judge.parse(line.raw).problems:  # a faulty order is likelier
            return False
        if verb in TAKE_AN_ORDER and judge.is_order(order):
            self._with_its_order(verb, judge.parse(order))
            return True
        amends = verb in ("DROP", "CHANGE", "FOR TURN") and (order[:1].isdigit() or judge.reads(order) is Reads.FAULTY)
        if Trait.NOT_ENGLISH in syntax.traits or amends or (is_emphatic(line) and not line.text.endswith("?")):
            remedy = judge.why("faulty_command", usage=syntax.usage, help=syntax.help)
            for_gm = syntax.who == "gm" and judge.seat.role != "gm"
            self._refuse_command(verb, line, judge.why("only_the_gm") if for_gm else remedy)
            return True
        return False

    def _with_its_order(self, verb: str, parsed: Parsed[Any]) -> None:
        if verb == "DROP":
            self.request.commands += [drop_and_change.dropping(order.text) for order in parsed.orders]
        else:
            self._command(0, Command(verb, (), read_line(verb)))
            self._keep(parsed)


def _as_written(judge: Classifier, pieces: Sequence[Piece], reply: Reply, context: Context) -> Request | None:
    """A player's orders in a moderated game, or its GM's result."""
    lines, notes = as_written.own_lines(pieces, reply, judge.hosted.work.config.service.address)
    if judge.prose:
        orders, commands = as_written.parted(judge, lines)
        request = _Sorter(judge, commands, False, context).sort()
        for command in [command for command in request.commands if command.verb in ("DROP", "CHANGE", "FOR TURN")]:
            request.commands.remove(command)
            request.errors.append(Fault(str(command), judge.why("kept_as_written")))
        request.orders, request.post, request.notes = orders, [], request.notes + (notes if orders else [])
        request.notes += as_written.missing_slash(orders)
        return request
    heading = next((text for text in (context.reply_starts, *lines) if _RESULTS.fullmatch(text.strip())), None)
    start = next((at for at, text in enumerate(lines) if _STARTS_A_RESULT.match(text)), len(lines))
    if judge.seat.role != "gm" or heading is None:
        return None
    request = _Sorter(judge, [text for text in lines[:start] if text != heading], False, context).sort()
    if lines[start:]:
        request.commands.append(
            Command("RESULTS", (heading.split()[1],), read_line("RESULTS"), "\n".join(lines[start:]))
        )
        request.commands = [command for command in request.commands if command.verb != "RELEASE"]
    request.notes += notes if any(note.facts["lines"] for note in notes) else []
    return request


def read_request(
    hosted: HostedGame,
    seat: Seat,
    pieces: Sequence[Piece],
    reply: Reply,
    wrapped: bool,
    subject: str = "",
    context: Context | None = None,
) -> Request:
    judge = Classifier(hosted, seat)
    if hosted.ruleset.is_moderated and (request := _as_written(judge, pieces, reply, context or Context())):
        return request
    lines, strays = gather(judge, pieces, reply)
    request = _Sorter(judge, lines, wrapped, context or Context()).sort()
    for text in strays:
        if judge.prose and text.startswith("/"):  # it may be what was to keep the rest secret
            request.errors.append(Fault(text, judge.why("inside_the_quote")))
        else:
            request.strays.append(text)
    may_be_an_order = judge.view and not judge.prose and judge.is_good(read_line(subject))
    if may_be_an_order and any(order.text not in request.orders for order in judge.parse(subject).orders):
        request.strays.append(subject)
    return request


def read_text(hosted: HostedGame, seat: Seat, text: str) -> Request:
    """Text that is all the writer's own, with no quote or signature."""
    most = max(sheets.most_lines(hosted), MOST_LINES)
    if text.count("\n") > most or len(text) > LARGEST:
        raise PbemError(f"Orders may have {most} lines and {LARGEST >> 20} MB at most; send fewer.")
    pieces = [Piece(line, Source.OWN) for line in text.split("\n")]
    return read_request(hosted, seat, pieces, Reply(place([]), Sent(lambda: ("", ""))), wrapped=False)
