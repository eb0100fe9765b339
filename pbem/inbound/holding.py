"""Putting a seat's orders and commands on hold, and taking them up again at its CONFIRM."""

import re

from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.receipts import Fault, Receipt
from pbem.hosting.people.held_requests import (
    ENROL,
    GUESSES,
    LIFETIME,
    POST,
    REQUEST,
    all_lines,
    hold,
    is_pending,
    order_lines,
)
from pbem.hosting.sending import press
from pbem.hosting.statuses import Status
from pbem.hosting.turns import sheets
from pbem.mail_commands import Command
from pbem.passwords import blank_passwords
from pbem.store.schema import Held, Seat

_ADD = Command("ADD", (), read_line("ADD"))


def put_on_hold(hosted: HostedGame, seat: Seat, receipt: Receipt, request: Request, why: str) -> None:
    """`why` is a case of the note `held`."""
    orders = request.orders
    if hosted.game.status == Status.ENDED and orders:
        receipt.refuse(orders[0], "The game has ended, so it takes no more orders.")
    elif len(orders) > (most := sheets.most_lines(hosted)):
        receipt.refuse(orders[0], f"A sheet may have {most} orders. Send fewer.")
    else:
        commands = [[c.verb, c.arguments, str(c), press.without_secrets(seat, c.body)] for c in request.commands]
        guesses = receipt.guesses if hosted.pace.has_sheets else []
        stored = {"orders": list(map(blank_passwords, orders)), "commands": commands, "guesses": guesses}
        stored["files"] = blobs.as_stored(one.file for one in request.files)
        blobs.store(hosted.work, hosted.game.id, request.files, until=hosted.work.now + LIFETIME)
        receipt.held = hold(hosted.work, REQUEST, hosted.address(seat) or "", stored, seat)
        _show(receipt, receipt.held, why)
        if why != "grave" and (lines := order_lines(receipt.held)) and hosted.pace.has_sheets:
            seat.held_id = receipt.held.id
            hosted.log(f"{len(lines)} order(s) for {seat.name} are held until its player confirms them.")


def _show(receipt: Receipt, held: Held, why: str) -> None:
    receipt.done("held", why=why, lines=all_lines(held), has_orders=bool(held.request["orders"]))
    receipt.say("request_number", number=held.id)


def ask_again(hosted: HostedGame, seat: Seat, receipt: Receipt, held: Held, adding: bool) -> None:
    """After a reply that neither confirmed the request nor replaced it. `adding` means that it added to the sheet."""
    if held.kind == GUESSES or not is_pending(hosted.work, held) or hosted.game.status == Status.ENDED:
        return
    if held.kind == REQUEST and held.request["orders"]:
        commands = held.request["commands"]
        if adding and all(verb != "ADD" for verb, *_ in commands):
            held.request = held.request | {"commands": [["ADD", [], "ADD", ""], *commands]}
        if hosted.pace.has_sheets and not (receipt.held and receipt.held.kind == REQUEST):
            seat.held_id = held.id
    if receipt.held:
        return
    receipt.held = held
    if held.kind == REQUEST:
        receipt.earlier_guesses = held.request.get("guesses", [])
        _show(receipt, held, "still")
    elif held.kind == ENROL:
        receipt.done("confirm_again")


def _chosen(guesses: list[list[str]], typed: str) -> list[list[str]]:
    if typed.lower() in ("", "all", "none"):
        return [] if typed.lower() == "none" else guesses
    numbers = sorted(set(map(int, re.findall(r"\d+", typed))))
    if unknown := [number for number in numbers if not 1 <= number <= len(guesses)]:
        has = f"guesses 1 to {len(guesses)}" if guesses else "no guesses; send CONFIRM alone"
        raise PbemError(f"There is no guess {unknown[0]}, so nothing was done. That mail has {has}.")
    return [guesses[number - 1] for number in numbers]


def take_up(hosted: HostedGame, seat: Seat, receipt: Receipt, held: Held | None, typed: str) -> Request:
    """`typed` is what follows CONFIRM."""
    if held is None:
        raise PbemError("There is nothing to confirm. Reply with it to the very mail that asked for it.")
    if not is_pending(hosted.work, held):
        raise PbemError("There is nothing to confirm. That has been dealt with, or has lapsed.")
    if held.kind == POST:
        raise PbemError("Send CONFIRM alone, on the first line of your reply.")
    stored, guesses = held.request, _chosen(held.request.get("guesses", []), typed)
    replaces = stored["orders"] and all(verb != "ADD" for verb, *_ in stored["commands"])
    if not replaces:  # more than one mail may offer the same guess, and each can be answered in parts
        in_force = set(sheets.lines_in_force(hosted, seat))
        new = [guess for guess in guesses if guess in seat.guesses or not in_force.issuperset(guess[1].split("\n"))]
        if guesses and not new and held.kind == GUESSES:
            raise PbemError("There is nothing to confirm. That has been dealt with, and is on your sheet.")
        guesses = new
    held.done = held.kind != GUESSES
    orders = [*stored["orders"], *(line for _, fix in guesses for line in fix.split("\n"))]
    if orders and not hosted.ruleset.prose:
        parsed = sheets.parse_sheet(hosted, seat, orders)
        receipt.errors += map(Fault.of, parsed.problems)
        orders = [order.text for order in parsed.orders]
    commands = [
        Command(verb, tuple(words), read_line(text), body, True) for verb, words, text, body in stored["commands"]
    ]
    if typed.lower() == "none":
        receipt.done("guesses_dropped")
    files = [blobs.Upload(file, b"") for file in blobs.files_of(stored.get("files", []))]
    adds = [_ADD] if guesses and not stored["orders"] else []
    return Request(orders, [*adds, *commands], files=files, answers_guesses=bool(stored.get("guesses")))
