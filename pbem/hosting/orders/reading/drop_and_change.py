"""DROP, CHANGE and FOR TURN, each made into a command that names orders by their text and needs no receipt at hand."""

import re
from collections.abc import Sequence

from engine.forms import Parsed
from engine.lines import read_line
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.faults import worded
from pbem.hosting.orders.reading.classify import Classifier
from pbem.mail_commands import Command

FURTHEST_TURN = 20  # ahead of the open one


def _numbered(judge: Classifier, typed: str, sheet: Sequence[str]) -> list[tuple[str, str]]:
    found = []
    for number in dict.fromkeys(map(int, re.findall(r"\d+", typed))):
        if not 1 <= number <= len(sheet):
            raise PbemError(judge.why("no_such_line", number=number, lines=len(sheet)))
        found.append((str(number), sheet[number - 1]))
    return found


def resolved(judge: Classifier, command: Command, sheet: Sequence[str]) -> list[Command]:
    """One for each line, with the arguments: its number, its text, and the orders that take its place."""
    new: list[str] = []
    if command.verb == "CHANGE":
        parsed: Parsed[object] = judge.parse(command.arguments[1])
        new = [order.text for order in parsed.orders]
        if not new:
            problem = next(iter(judge.explain(command.arguments[1]).problems), None)
            raise PbemError(judge.why("not_changed", why=problem and problem.message, fix=problem and problem.fix))
    return [command._replace(arguments=(*line, *new)) for line in _numbered(judge, command.arguments[0], sheet)]


def dropping(order: str) -> Command:
    return Command("DROP", ("0", order), read_line(f"DROP {order}"))


def require_plannable(hosted: HostedGame, turn: int, open_turn: int) -> None:
    if turn < open_turn:
        raise PbemError(worded(hosted.templates, "turn_has_run", turn=turn, open_turn=open_turn))
    if turn > open_turn + FURTHEST_TURN:
        raise PbemError(worded(hosted.templates, "too_far_ahead", most=FURTHEST_TURN))
