"""A guess as the problem that offers it."""

from msgspec.structs import replace

from engine.forms import Problem
from engine.guessing.guesser import Guess
from engine.lines import Line
from engine.reading.diagnosis import conditional


def offered(guess: Guess, line: Line, fault: Problem | None) -> Problem | None:
    """`fault` is what the reader made of the line. Its remedy is kept only where it cannot contradict the guess."""
    if guess.orders and not (fault and guess.swaps_a_name):
        fix = "\n".join(order.text for order in guess.orders)
        if fault and (_agrees(fault, fix) if fault.misspelt else fault.is_sure):
            return replace(fault, fix=fix)
        return Problem(line.number, line.text, f"It may mean: {fix}", fix, kind="guessed")
    if fault and (fault.is_sure or fault.misspelt):
        return fault
    if guess.is_doubtful:
        return conditional(line)
    if guess.refusal:
        return Problem(line.number, line.text, guess.refusal)
    if fault or not guess.named:
        return fault
    if guess.hint:
        return Problem(line.number, line.text, guess.hint)
    usages = tuple(dict.fromkeys(frame.usage for frame in guess.frames))[:3]
    return Problem(line.number, line.text, "No order was found in it.", kind="unread", usages=usages)


def _agrees(fault: Problem, fix: str) -> bool:
    """Whether the word that it ends by suggesting is in the guess."""
    return fault.message.rstrip("?.").rpartition(" ")[2] in fix.replace(",", " ").split()
