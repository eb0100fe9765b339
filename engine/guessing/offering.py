"""A guess as the problem that offers it."""

from msgspec.structs import replace

from engine.forms import Problem
from engine.guessing.guesser import Guesser
from engine.lines import Line


def with_a_guess(guesser: Guesser, line: Line, problem: Problem | None) -> Problem | None:
    if problem and problem.refused:
        return problem
    guess = guesser.guess(line.text)
    if guess.orders:
        return Problem(line.number, line.text, "guess", "\n".join(order.text for order in guess.orders))
    if guess.refusal or guess.is_doubtful or guess.named:
        return Problem(line.number, line.text, "x")
    return problem and replace(problem, fix="")
