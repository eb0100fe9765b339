"""Putting a seat's orders and commands on hold, and taking them up again at its CONFIRM."""

from engine.lines import read_line
from pbem.commands import public
from pbem.commands.answer import Answer
from pbem.commands.syntax import Command
from pbem.errors import PbemError
from pbem.hosting import press, sheets
from pbem.hosting.holds import hold, is_pending
from pbem.hosting.table import Table
from pbem.passwords import blank_passwords
from pbem.store.tables import Held, Seat


def put_on_hold(table: Table, seat: Seat, answer: Answer, orders: list[str], commands: list[Command], why: str) -> None:
    """`why` is a case of the note `held`."""
    if table.game.status == "ended" and orders:
        answer.errors.append((orders[0], "The game has ended, so it takes no more orders."))
    elif len(orders) > sheets.MOST_ORDERS:
        answer.errors.append((orders[0], f"A sheet may have {sheets.MOST_ORDERS} orders. Send fewer."))
    else:
        orders = [blank_passwords(order) for order in orders]
        stored = [[c.verb, c.arguments, str(c), press.without_secrets(seat, c.body)] for c in commands]
        answer.held = hold(
            table.work, "request", table.address(seat) or "", {"orders": orders, "commands": stored}, seat
        )
        _show(answer, answer.held, why)


def _show(answer: Answer, held: Held, why: str) -> None:
    orders = held.request["orders"]
    lines = [*(text for _, _, text, _ in held.request["commands"]), *orders]
    answer.say("held", "held, please confirm", why=why, lines=lines, has_orders=bool(orders))


def ask_again(table: Table, answer: Answer, held: Held, adding: bool) -> None:
    """After a reply that neither confirmed the request nor replaced it. `adding` means that it added to the sheet."""
    if answer.held or not is_pending(table.work, held) or table.game.status == "ended":
        return
    answer.held = held
    if held.kind != "request":
        answer.say("confirm_again", "please confirm")
        return
    commands = held.request["commands"]
    if adding and held.request["orders"] and all(verb != "ADD" for verb, *_ in commands):
        held.request = held.request | {"commands": [["ADD", [], "ADD", ""], *commands]}
    _show(answer, held, "still")


def take_up(table: Table, seat: Seat, answer: Answer, held: Held | None) -> tuple[list[str], list[Command]]:
    try:
        if held is None:
            raise PbemError("There is nothing to confirm. Reply with it to the very mail that asked for it.")
        if not is_pending(table.work, held):
            raise PbemError("There is nothing to confirm. That has been dealt with, or has lapsed.")
        if held.kind == "enrol":
            public.enrol(answer, held)
            return [], []
    except PbemError as error:
        answer.errors.append(("CONFIRM", str(error)))
        return [], []
    held.done = True
    orders, stored = held.request["orders"], held.request["commands"]
    if orders and not table.ruleset.prose:
        parsed = sheets.parse_sheet(table, seat, orders)
        answer.errors += [(problem.text, problem.message) for problem in parsed.problems]
        orders = [order.text for order in parsed.orders]
    return orders, [Command(verb, tuple(arguments), read_line(text), body) for verb, arguments, text, body in stored]
