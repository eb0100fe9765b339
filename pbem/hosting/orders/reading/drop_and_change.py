"""DROP, CHANGE and FOR TURN, each made into a command that names orders by their text and needs no receipt at hand."""

import re
from collections.abc import Sequence

from engine.forms import Parsed
from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting.orders.reading.classify import Classifier
from pbem.mail_commands import Command

FURTHEST_TURN = 20  # ahead of the open one


def _numbered(typed: str, sheet: Sequence[str]) -> list[tuple[str, str]]:
    found = []
    for number in dict.fromkeys(map(int, re.findall(r"\d+", typed))):
        if not 1 <= number <= len(sheet):
            has = f"lines 1 to {len(sheet)}" if sheet else "no lines"
            raise PbemError(f"There is no line {number}: that sheet has {has}. ORDERS shows it with its numbers.")
        found.append((str(number), sheet[number - 1]))
    return found


def resolved(judge: Classifier, command: Command, sheet: Sequence[str]) -> list[Command]:
    """One for each line, with the arguments: its number, its text, and the orders that take its place."""
    new: list[str] = []
    if command.verb == "CHANGE":
        parsed: Parsed[object] = judge.parse(command.arguments[1])
        new = [order.text for order in parsed.orders]
        if not new:
            why = parsed.problems[0].message if parsed.problems else "Write the whole of the new order after TO."
            raise PbemError(f"{why} The line stays as it was.")
    return [command._replace(arguments=(*line, *new)) for line in _numbered(command.arguments[0], sheet)]


def dropping(order: str) -> Command:
    return Command("DROP", ("0", order), read_line(f"DROP {order}"))


def require_plannable(turn: int, open_turn: int) -> None:
    if turn < open_turn:
        raise PbemError(f"Turn {turn} has run; turn {open_turn} is open. The lines under this were not filed.")
    if turn > open_turn + FURTHEST_TURN:
        raise PbemError(f"Plan {FURTHEST_TURN} turns ahead at most. The lines under this were not filed.")
