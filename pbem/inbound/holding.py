"""Putting a seat's orders and commands on hold, and taking them up again at its CONFIRM."""

from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.kept_posts import POST
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.receipts import Fault, Receipt
from pbem.hosting.people.held_requests import CORRECTIONS, hold, is_pending, order_lines
from pbem.hosting.sending import press
from pbem.hosting.statuses import Status
from pbem.hosting.turns import sheets
from pbem.inbound.handlers import enrolling
from pbem.mail_commands import Command
from pbem.passwords import blank_passwords
from pbem.store.schema import Held, Seat


def put_on_hold(hosted: HostedGame, seat: Seat, receipt: Receipt, request: Request, why: str) -> None:
    """`why` is a case of the note `held`."""
    orders = request.orders
    if hosted.game.status == Status.ENDED and orders:
        receipt.refuse(orders[0], "The game has ended, so it takes no more orders.")
    elif len(orders) > sheets.MOST_ORDERS:
        receipt.refuse(orders[0], f"A sheet may have {sheets.MOST_ORDERS} orders. Send fewer.")
    else:
        commands = [[c.verb, c.arguments, str(c), press.without_secrets(seat, c.body)] for c in request.commands]
        stored = {"orders": list(map(blank_passwords, orders)), "commands": commands}
        receipt.held = hold(hosted.work, "request", hosted.address(seat) or "", stored, seat)
        _show(receipt, receipt.held, why)
        if (lines := order_lines(receipt.held)) and hosted.pace.has_sheets:
            seat.held_id = receipt.held.id
            hosted.log(f"{len(lines)} order(s) for {seat.name} are held until its player confirms them.")


def _show(receipt: Receipt, held: Held, why: str) -> None:
    orders = held.request["orders"]
    commands = held.request["commands"]
    lines = [*dict.fromkeys(text for verb, _, text, _ in commands if verb != "FOR TURN"), *orders]
    lines += [line for verb, words, text, _ in commands if verb == "FOR TURN" for line in (text, *words[1:])]
    receipt.done("held", why=why, lines=lines, has_orders=bool(orders))


def ask_again(hosted: HostedGame, receipt: Receipt, held: Held, adding: bool) -> None:
    """After a reply that neither confirmed the request nor replaced it. `adding` means that it added to the sheet."""
    if receipt.held or not is_pending(hosted.work, held) or hosted.game.status == Status.ENDED:
        return
    if held.kind == CORRECTIONS and (adding or receipt.errors):  # it has its own corrections, or has made them
        return
    receipt.held = held
    if held.kind != "request":
        if held.kind not in (POST, CORRECTIONS):
            receipt.done("confirm_again")
        return
    commands = held.request["commands"]
    if adding and held.request["orders"] and all(verb != "ADD" for verb, *_ in commands):
        held.request = held.request | {"commands": [["ADD", [], "ADD", ""], *commands]}
    if held.request["orders"] and held.seat_id and hosted.pace.has_sheets:
        HostedGame.with_seat(hosted.work, held.seat_id)[1].held_id = held.id
    _show(receipt, held, "still")


def take_up(hosted: HostedGame, seat: Seat, receipt: Receipt, held: Held | None) -> Request:
    try:
        if held is None:
            raise PbemError("There is nothing to confirm. Reply with it to the very mail that asked for it.")
        if not is_pending(hosted.work, held):
            raise PbemError("There is nothing to confirm. That has been dealt with, or has lapsed.")
        if held.kind == POST:
            raise PbemError("Send CONFIRM alone, on the first line of your reply.")
        if held.kind == "enrol":
            enrolling.enrol(hosted.work, receipt, held)
            return Request()
    except PbemError as error:
        receipt.refuse("CONFIRM", error)
        return Request()
    held.done = True
    orders, stored = held.request["orders"], held.request["commands"]
    if orders and not hosted.ruleset.prose:
        parsed = sheets.parse_sheet(hosted, seat, orders)
        receipt.errors += map(Fault.of, parsed.problems)
        orders = [order.text for order in parsed.orders]
    return Request(orders, [Command(verb, tuple(words), read_line(text), body) for verb, words, text, body in stored])
