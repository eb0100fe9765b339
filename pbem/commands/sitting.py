"""One mail from one seat: what its credential allows is done, and the rest is held for a CONFIRM."""

from collections.abc import Callable, Mapping
from enum import IntEnum
from functools import partial
from typing import Any

from engine.lines import read_line
from engine.ruleset import RuleError
from pbem import passwords
from pbem.commands import filing, holding, public, seated
from pbem.commands.incoming import MOST_LINES, Incoming
from pbem.commands.request import Request
from pbem.commands.syntax import COMMANDS, OPENS_PRESS, Command
from pbem.errors import PbemError
from pbem.hosting import deadlines, restored, sheets, tallies, troubles
from pbem.hosting.table import Table
from pbem.mail.letter import LARGEST, MOST_PARTS
from pbem.store.tables import Seat

MOST_QUERIES = 10
MOST_COMMANDS = 40
RECEIPTS_AN_HOUR = 1000  # for mail that files orders
ANSWERS_AN_HOUR = 200
SAME_ANSWERS_A_DAY = 30
EMPTY_ANSWERS_A_DAY = 20
_QUESTIONS = ("ORDERS", "STATUS", "REPORT")
_COSTLY = ("REPORT", "RULES", "HELP", "LIST")


class Trust(IntEnum):
    FROM_ALONE = 0
    EXPIRED = 1  # a reply to a turn that has closed
    REPLY = 2
    PASSWORD = 3
    CONFIRMED = 4


def _needs(command: Command) -> Trust:
    if public.is_public(command) or command.verb in (*_QUESTIONS, "ENDPRESS", "SIGNOFF"):
        return Trust.FROM_ALONE
    if command.verb in OPENS_PRESS:
        return Trust.EXPIRED
    special = {"SET ADDRESS": Trust.PASSWORD, "SET PASSWORD": Trust.PASSWORD, "RESIGN": Trust.CONFIRMED}
    return special.get(command.verb, Trust.REPLY)


class Unanswered(Exception):
    """Queries can take seconds, so they are worked out with no transaction open, and the mail is then read again."""

    def __init__(self, work: Mapping[str, Callable[[], Any]]) -> None:
        self.work = work


class Sitting:
    def __init__(self, incoming: Incoming, table: Table, seat: Seat, trust: Trust, doubt: str = "") -> None:
        """`doubt` says why orders must be held, as a case of the note `held`."""
        self.incoming, self.table, self.seat, self.trust, self.doubt = incoming, table, seat, trust, doubt
        self.mail, self.answer, self.address = incoming.mail, incoming.answer, table.address(seat) or ""
        self.answer.table, self.answer.seat = table, seat
        self.mail.game_id, self.mail.note = table.game.id, f"for {table.game.name}, {seat.name}"
        self._asked = 0

    def conduct(self, request: Request) -> None:
        table, seat, answer = self.table, self.seat, self.answer
        may_answer = self._may_answer(request)
        if not may_answer and self.trust is Trust.FROM_ALONE:
            self.incoming.ignore("over the cap on mail with no credential")
            return
        self._acknowledge(request)
        orders, commands = self._sort(request)
        posts = bool(orders) and table.ruleset.on_each_mail
        if posts and table.game.status == "paused":
            self.mail.status = "waiting"
            answer.say("post_waits", "it waits for the game to resume")
            answer.send(self.address)
            return
        self._ask(request)
        if not table.ruleset.on_each_mail:
            verbs = [command.verb for command in commands if command.verb in filing.VERBS]
            filing.apply(table, seat, answer, orders, verbs, self.mail.arrived_at)
        for command in sorted(commands, key=lambda command: command.verb == "RESIGN"):
            self._obey(command)
        if not (posts and filing.post(table, seat, answer, orders)):
            self._explain_silence(request)
            self._recall_held(request)
            if may_answer:
                answer.send(self.address)

    def _may_answer(self, request: Request) -> bool:
        """The caps that end a loop with a robot. A seat's own mail is acted on even when it is not answered."""
        work, seat = self.table.work, self.seat
        if self.trust is Trust.FROM_ALONE:
            return tallies.may_answer_unproven(work, self.address)
        if request.orders and not self.table.ruleset.prose:
            return tallies.count(work, f"receipts {seat.id}") <= RECEIPTS_AN_HOUR
        same = tallies.count(work, f"same {seat.id} {self.incoming.fingerprint(loose=True)}", tallies.DAY)
        if request.orders or request.errors or request.commands or request.queries:
            return same <= SAME_ANSWERS_A_DAY and tallies.count(work, f"answers {seat.id}") <= ANSWERS_AN_HOUR
        return tallies.count(work, f"empty {seat.id}", tallies.DAY) <= EMPTY_ANSWERS_A_DAY

    def _acknowledge(self, request: Request) -> None:
        table, seat, answer, incoming = self.table, self.seat, self.answer, self.incoming
        answer.errors += request.errors
        answer.strays += request.strays
        answer.chat += request.chat
        if incoming.limit:
            limits = {"size": f"{LARGEST >> 20} MB", "parts": f"{MOST_PARTS} parts", "lines": f"{MOST_LINES} lines"}
            answer.say("over_limit", "not read", limit=limits[incoming.limit])
        elif incoming.opened.unread:
            answer.say("unread_files", names=incoming.opened.unread[:5])
        if self.trust is Trust.FROM_ALONE:
            return
        if incoming.letter.sender == self.address:
            troubles.reachable(table, seat)
            seat.player_name = incoming.letter.sender_name or seat.player_name
        if table.in_care(seat):
            seat.misses, seat.for_takeover = 0, False
            deadlines.reckon(table)
            answer.say("back_in_charge")

    def _sort(self, request: Request) -> tuple[list[str], list[Command]]:
        """The orders and commands to carry out now. The others are held."""
        table, seat, answer, ticket = self.table, self.seat, self.answer, self.incoming.ticket
        for command in request.commands[MOST_COMMANDS : MOST_COMMANDS + 1]:
            answer.errors.append((str(command), f"A mail may have {MOST_COMMANDS} commands. From here none was done."))
        commands = self._hashed(request.commands[:MOST_COMMANDS])
        orders, confirmed = request.orders, list[Command]()
        if any(command.verb == "CONFIRM" for command in commands):
            asked = ticket.held if ticket and ticket.seat is seat and self.trust > Trust.FROM_ALONE else None
            waiting, confirmed = holding.take_up(table, seat, answer, asked)
            orders = waiting + [order for order in orders if order not in waiting]
            commands = [command for command in commands if command.verb != "CONFIRM"]

        self.doubt = self.doubt or self._doubt_of_the_moment(bool(orders))
        sure = self.trust >= Trust.REPLY and not self.doubt
        now, later = (confirmed, []) if sure else ([], confirmed)
        for command in commands:
            timely = sure or not (command.verb in filing.VERBS or COMMANDS[command.verb].who == "gm")
            (now if timely and _needs(command) <= self.trust else later).append(command)
        if sure and not (orders or request.errors or table.ruleset.prose) and request.strays and seat.awaited:
            found = [order.text for order in sheets.parse_sheet(table, seat, request.strays).orders]
            answer.strays = [line for line in answer.strays if not sheets.parse_sheet(table, seat, [line]).orders]
            self._hold(found, later, "quoted" if found else "grave")
        else:
            self._hold([] if sure else orders, later, self.doubt or "grave")
        return orders if sure else [], now

    def _doubt_of_the_moment(self, has_orders: bool) -> str:
        table, sheet = self.table, self.table.sheet(self.seat)
        if self.seat.role == "gm":
            return "restored" if restored.is_older_than_restore(table.work, self.mail.arrived_at) else ""
        if table.game.status == "held":
            return "closed"
        is_older = has_orders and sheet and sheet.origin == "player" and self.mail.arrived_at < sheet.filed_at
        return "overtaken" if is_older else ""

    def _hold(self, orders: list[str], commands: list[Command], why: str) -> None:
        if not (orders or commands):
            return
        if self.table.game.passwords_only and self.trust is Trust.FROM_ALONE:
            lines = [*map(str, commands), *orders][: sheets.MOST_ORDERS]
            self.answer.say("password_needed", "nothing done", lines=lines)
        else:
            holding.put_on_hold(self.table, self.seat, self.answer, orders, commands, why)

    def _hashed(self, commands: list[Command]) -> list[Command]:
        kept = []
        for command in commands:
            if command.verb == "SET PASSWORD":
                try:
                    chosen = passwords.checked_password(command.arguments[0])
                except PbemError as error:
                    self.answer.errors.append((command.verb, str(error)))
                    continue
                hashed = passwords.hash_password(chosen, self.table.work.service.password_cost)
                command = Command(command.verb, (hashed,), read_line(command.verb))
            kept.append(command)
        return kept

    def _ask(self, request: Request) -> None:
        table, ruleset, errors = self.table, self.table.ruleset, self.answer.errors
        queries = request.queries[:MOST_QUERIES]
        self._asked = len(queries)
        errors += [
            (query.text, f"A mail may have {MOST_QUERIES} queries. Send this in another.")
            for query in request.queries[MOST_QUERIES:]
        ]
        view = table.view(self.seat) if queries and table.game.status in ("running", "paused") else None
        if unanswered := {
            q.text: partial(ruleset.ask, view, q.action) for q in queries if q.text not in self.incoming.answers
        }:
            raise Unanswered(unanswered)
        for query in queries:
            found = self.incoming.answers[query.text]
            if isinstance(found, RuleError):
                errors.append((query.text, str(found)))
            else:
                text = table.templates.part(ruleset, "answer.j2", answer=found)
                self.answer.show("query", "answered", line=query.text, text=text)

    def _obey(self, command: Command) -> None:
        answer, role = self.answer, self.seat.role
        try:
            if command.verb in _COSTLY:
                self._asked += 1
                if self._asked > MOST_QUERIES:
                    raise PbemError(f"A mail may have {MOST_QUERIES} queries. Send this in another.")
            if public.is_public(command):
                public.obey(answer, self.address, command)
            elif command.verb not in seated.OPEN_TO.get(role, (command.verb,)):
                raise PbemError("Only a player can do that.")
            elif command.verb in seated.HANDLERS:
                seated.HANDLERS[command.verb](seated.Call(self.table, self.seat, answer, command))
            elif command.verb in filing.VERBS and self.table.ruleset.on_each_mail:
                raise PbemError("Each mail is played as it comes, so there is no sheet to change.")
        except PbemError as error:
            answer.errors.append((str(command), str(error)))

    def _recall_held(self, request: Request) -> None:
        ticket, verbs = self.incoming.ticket, {command.verb for command in request.commands}
        replaces = bool(verbs & {"UNDO", "CLEAR", "PASS"} or (request.orders and "ADD" not in verbs))
        if ticket and ticket.held and ticket.seat is self.seat and not replaces and "CONFIRM" not in verbs:
            holding.ask_again(self.table, self.answer, ticket.held, adding=bool(request.orders))

    def _explain_silence(self, request: Request) -> None:
        answer, table = self.answer, self.table
        if answer.outcomes or (request.commands and not request.orders):
            return
        if self.seat.role != "player" and answer.errors:
            return
        answer.outcomes.append("nothing posted" if table.ruleset.on_each_mail else "nothing filed")
        if table.game.status in ("running", "paused") and self.seat.awaited and not table.ruleset.on_each_mail:
            filing.show_sheet(table, self.seat, answer)
        answer.say("nothing_filed", has_sheet=answer.sheet is not None, commented=request.commented)
