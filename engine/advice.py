"""ADVICE: the best bot's sheet for a seat, with a reason for each line."""

from typing import Any

from msgspec import Struct

from engine.dice import Dice
from engine.envoy import Envoy
from engine.forms import Form
from engine.lines import read_lines
from engine.ruleset import AnyRuleset, RuleError
from engine.truces import AcceptTruce

ACCEPTS_A_TRUCE = "truce"  # the one reason that the host words


class AskAdvice(Struct, frozen=True):
    pass


class Reason(Struct, frozen=True):
    """Why a line is there. The ruleset's reason.j2 words it, from `name` and the facts, which are `it`."""

    name: str
    facts: dict[str, Any] = {}


class Advised(Struct, frozen=True):
    order: str
    reason: Reason


class Advice(Struct, frozen=True):
    lines: list[Advised]


ADVICE = Form(
    "ADVICE",
    AskAdvice,
    "The strong bot's sheet for your seat, with a reason for each line. It sees what you see, and nothing is filed.",
    "ADVICE",
)


def because(name: str, /, **facts: Any) -> Reason:
    return Reason(name, facts)


def gives_advice(ruleset: AnyRuleset) -> bool:
    return bool(ruleset.queries and "advice" in ruleset.queries.verbs)


def advise(ruleset: AnyRuleset, view: Any) -> Advice:
    """On dice of its own, so that it tells nothing of the game's, and is the same each time."""
    if view is None:
        raise RuleError("ADVICE needs a seat in a running game. Ask by mail, in reply to a report.")
    dice, level = Dice(b"advice"), ruleset.bot_levels[-1]
    if ruleset.diplomacy:
        envoy = Envoy(ruleset, view)
        answers = [answer for answer in envoy.answers(envoy.with_standing(())) if answer.verdict == "agreed"]
        text = envoy.sheet(answers, lambda bound: ruleset.bot_at(level, bound, dice), (), dice)
    else:
        text = ruleset.bot_at(level, view, dice)
    orders = ruleset.parse(view, read_lines(text)).orders
    own = [order for order in orders if not isinstance(order.action, AcceptTruce)]
    lines = [Advised(order.text, reason) for order, reason in zip(own, ruleset.reasons(view, own), strict=True)]
    return Advice(
        lines + [Advised(it.text, because(ACCEPTS_A_TRUCE, other=it.action.other)) for it in orders[len(own) :]]
    )
