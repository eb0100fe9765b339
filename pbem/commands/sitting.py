"""One mail from one seat: what its credential allows is done, and the rest is held for a CONFIRM."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import partial
from typing import Any

from engine.lines import read_line
from engine.ruleset import RuleError
from pbem import passwords
from pbem.commands import filing, public, seated
from pbem.commands.answer import Answer
from pbem.commands.request import Request
from pbem.commands.syntax import OPENS_PRESS, Command
from pbem.errors import PbemError
from pbem.hosting import deadlines, press, sheets, tallies
from pbem.hosting.holds import hold, is_pending
from pbem.hosting.table import Table
from pbem.store.tables import Held, Inbox, Seat

MOST_QUERIES = 10
MOST_COMMANDS = 40
# Answers an hour to a seat's own mail: with orders, with commands only, and with nothing that we can use.
_ANSWERS_AN_HOUR = {"orders": 1000, "commands": 100, "nothing": 20}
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


@dataclass
class Sitting:
    table: Table
    seat: Seat
    mail: Inbox
    answer: Answer
    trust: Trust
    doubt: str = ""  # why orders must be held: a case of the `held` note
    confirming: Held | None = None
    answers: dict[str, Any] = field(default_factory=dict)
    _asked: int = 0

    def conduct(self, request: Request) -> None:
        table, seat, answer = self.table, self.seat, self.answer
        address = table.address(seat) or ""
        may_answer = self._may_answer(request, address)
        if not may_answer and self.trust is Trust.FROM_ALONE:
            self.mail.note = "over the cap on mail with no credential"
            return
        answer.errors += request.errors
        answer.strays += request.strays
        answer.chat += request.chat
        orders, allowed, held = self._sort(request)
        if orders and table.ruleset.on_each_mail and table.game.status == "paused":
            self.mail.status = "waiting"
            answer.say("post_waits", "it waits for the game to resume")
            answer.send(address)
            return
        self._ask(request)
        if self.trust >= Trust.EXPIRED and table.in_care(seat):
            seat.misses, seat.for_takeover = 0, False
            deadlines.reckon(table)
            answer.say("back_in_charge")
        verbs = [command.verb for command in allowed if command.verb in filing.VERBS]
        if not table.ruleset.on_each_mail:
            filing.apply(table, seat, answer, orders, verbs, self.mail.arrived_at)
        self._hold(*held)
        for command in sorted(allowed, key=lambda command: command.verb == "RESIGN"):
            self._obey(command, address)
        if not (orders and table.ruleset.on_each_mail and filing.post(table, seat, answer, orders)):
            self._explain_silence(request)
            if may_answer:
                answer.send(address)

    def _may_answer(self, request: Request, address: str) -> bool:
        work = self.table.work
        if self.trust is Trust.FROM_ALONE:
            return tallies.may_answer_unproven(work, address)
        kind = (
            "orders"
            if request.orders or request.errors
            else "commands"
            if request.commands or request.queries
            else "nothing"
        )
        return tallies.count(work, f"answers {self.seat.id} {kind}") <= _ANSWERS_AN_HOUR[kind]

    def _sort(self, request: Request) -> tuple[list[str], list[Command], tuple[list[str], list[Command]]]:
        """The orders and commands to carry out now, and those to hold."""
        commands = self._hashed(request.commands[:MOST_COMMANDS])
        if len(request.commands) > MOST_COMMANDS:
            self.answer.errors.append(
                (
                    str(request.commands[MOST_COMMANDS]),
                    f"A mail may have {MOST_COMMANDS} commands; this and the rest were not done.",
                )
            )
        confirm = next((command for command in commands if command.verb == "CONFIRM"), None)
        commands = [command for command in commands if command.verb != "CONFIRM"]
        orders = request.orders
        confirmed: list[Command] = []
        if confirm and (found := self._confirmed()):
            waiting, confirmed = found
            orders = waiting + [order for order in orders if order not in waiting]
        self._doubt_the_moment(bool(orders))
        trust = min(self.trust, Trust.EXPIRED) if self.doubt else self.trust
        allowed = [command for command in commands if _needs(command) <= self._trust_for(command, trust)]
        held = [command for command in commands if _needs(command) > self._trust_for(command, trust)]
        if trust < Trust.REPLY:
            return [], allowed, (orders, held + confirmed)
        strays = [line for line in request.strays if not orders and not self.table.ruleset.prose]
        plain = (
            [order.text for order in sheets.parse_sheet(self.table, self.seat, strays).orders]
            if strays and self.seat.awaited and not request.errors
            else []
        )
        self.doubt = "quoted" if plain else "grave"
        return orders, allowed + confirmed, (plain, held)

    def _trust_for(self, command: Command, trust: Trust) -> Trust:
        """A password is good for anything but a sheet, whichever turn its mail was written for."""
        return trust if command.verb in filing.VERBS else self.trust

    def _doubt_the_moment(self, has_orders: bool) -> None:
        sheet, game = self.table.sheet(self.seat), self.table.game
        if self.doubt or self.table.ruleset.on_each_mail or self.seat.role != "player":
            return
        if game.status == "held" or self.mail.id <= game.mail_mark:
            self.doubt = "closed"
        elif has_orders and sheet and sheet.origin == "player" and self.mail.arrived_at < sheet.filed_at:
            self.doubt = "overtaken"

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

    def _confirmed(self) -> tuple[list[str], list[Command]] | None:
        held, answer = self.confirming, self.answer
        if held is None or self.trust is Trust.FROM_ALONE or not is_pending(self.table.work, held):
            message = (
                "That has been dealt with, or has lapsed."
                if held
                else "Reply with it to the very mail that asked for it."
            )
            answer.errors.append(("CONFIRM", f"There is nothing to confirm. {message}"))
            return None
        if held.kind == "enrol":
            try:
                public.enrol(answer, held)
            except PbemError as error:
                answer.errors.append(("CONFIRM", str(error)))
            return None
        held.done = True
        orders = held.request["orders"]
        if orders and not self.table.ruleset.prose:
            parsed = sheets.parse_sheet(self.table, self.seat, orders)
            answer.errors += [(problem.text, problem.message) for problem in parsed.problems]
            orders = [order.text for order in parsed.orders]
        commands = [
            Command(verb, tuple(args), read_line(text), body) for verb, args, text, body in held.request["commands"]
        ]
        return orders, commands

    def _hold(self, orders: list[str], commands: list[Command]) -> None:
        table, answer = self.table, self.answer
        if not (orders or commands):
            return
        lines = [*map(str, commands), *orders]
        if table.game.passwords_only and self.trust is Trust.FROM_ALONE:
            answer.say("password_needed", "nothing done", lines=lines[: sheets.MOST_ORDERS])
        elif table.game.status == "ended" and orders:
            answer.errors.append((orders[0], "The game has ended, so it takes no more orders."))
        elif len(orders) > sheets.MOST_ORDERS:
            answer.errors.append((orders[0], f"A sheet may have {sheets.MOST_ORDERS} orders. Send fewer."))
        else:
            stored = [[c.verb, c.arguments, str(c), press.without_secrets(table, self.seat, c.body)] for c in commands]
            kept = [passwords.blank_passwords(order) for order in orders]
            request = {"orders": kept, "commands": stored}
            answer.held = hold(table.work, "request", table.address(self.seat) or "", request, self.seat)
            answer.strays = [] if self.doubt == "quoted" else answer.strays
            answer.say(
                "held",
                "held, please confirm",
                why=self.doubt,
                lines=[*map(str, commands), *kept],
                has_orders=bool(orders),
            )

    def _ask(self, request: Request) -> None:
        table, ruleset, errors = self.table, self.table.ruleset, self.answer.errors
        queries = request.queries[:MOST_QUERIES]
        self._asked = len(queries)
        errors += [
            (query.text, f"A mail may have {MOST_QUERIES} queries. Send this in another.")
            for query in request.queries[MOST_QUERIES:]
        ]
        view = table.view(self.seat) if queries and table.game.status in ("running", "paused") else None
        if unanswered := {q.text: partial(ruleset.ask, view, q.action) for q in queries if q.text not in self.answers}:
            raise Unanswered(unanswered)
        for query in queries:
            found = self.answers[query.text]
            if isinstance(found, RuleError):
                errors.append((query.text, str(found)))
            else:
                text = table.templates.part(ruleset, "answer.j2", answer=found)
                self.answer.show("query", "answered", line=query.text, text=text)

    def _obey(self, command: Command, address: str) -> None:
        answer, role = self.answer, self.seat.role
        try:
            if command.verb in _COSTLY:
                self._asked += 1
                if self._asked > MOST_QUERIES:
                    raise PbemError(f"A mail may have {MOST_QUERIES} queries. Send this in another.")
            if public.is_public(command):
                public.obey(answer, address, command)
            elif command.verb not in seated.OPEN_TO.get(role, (command.verb,)):
                raise PbemError("Only a player can do that.")
            elif command.verb in seated.HANDLERS:
                seated.HANDLERS[command.verb](seated.Call(self.table, self.seat, answer, command))
            elif command.verb in filing.VERBS and self.table.ruleset.on_each_mail:
                raise PbemError("Each mail is played as it comes, so there is no sheet to change.")
        except PbemError as error:
            answer.errors.append((str(command), str(error)))

    def _explain_silence(self, request: Request) -> None:
        answer, table = self.answer, self.table
        if answer.outcomes:
            return
        answer.outcomes.append("nothing posted" if table.ruleset.on_each_mail else "nothing filed")
        if table.game.status in ("running", "paused") and self.seat.awaited and not table.ruleset.on_each_mail:
            filing.show_sheet(table, self.seat, answer)
        answer.say("nothing_filed", has_sheet=answer.sheet is not None, commented=request.commented)
