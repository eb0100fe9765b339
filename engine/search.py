"""The search behind every strong bot: sample what is hidden, try plans against likely replies, judge what follows.

It sees only a seat's view. Its budget is a count of trials, so a seed gives the same sheet on any machine.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from engine.dice import Dice
from engine.lines import read_lines
from engine.ruleset import AnyRuleset, Sheet, Wait

Policy: TypeAlias = Callable[[Any, Dice], str]  # from a view to order text, as `Ruleset.bot`


class Plan(NamedTuple):
    name: str  # its kind, such as "expand"
    text: str  # this turn's orders
    then: Policy  # how the seat plays on in a trial


class Strategy(NamedTuple):
    """A game's share of the search."""

    plans: Callable[[Any, Dice], Sequence[Plan]]  # from a view; the first wins a tie
    judge: Callable[[Any, str], float]  # how good a whole state, perhaps a finished one, is for a seat
    replies: Sequence[Policy]  # how rivals may play; samples take them in turn
    trials: int  # the budget
    depth: int  # turns played in a trial


def _trial(ruleset: AnyRuleset, state: Any, seat: str, plan: Plan, reply: Policy, depth: int, dice: Dice) -> Any:
    for turn in range(depth):
        waiting = ruleset.waiting(state)
        if not isinstance(waiting, Wait):
            break
        sheets = []
        for other in waiting.seats:
            view, own_dice = ruleset.view(state, other), dice.aside(f"{other} {turn}")
            policy = plan.then if other == seat else reply
            text = plan.text if other == seat and not turn else policy(view, own_dice)
            sheets.append(Sheet(other, ruleset.parse(view, read_lines(text)).orders, "bot"))
        state, _ = ruleset.resolve(state, sheets, dice.aside(f"turn {turn}"))
    return state


def search(ruleset: AnyRuleset, strategy: Strategy, view: Any, seat: str, dice: Dice) -> str:
    """The best plan's orders. All plans meet the same samples and dice, and each round drops the worse half."""
    distinct: dict[str, Plan] = {}
    for plan in strategy.plans(view, dice.aside("plans")):
        distinct.setdefault(plan.text, plan)
    plans, totals, sampled = list(distinct.values()), dict.fromkeys(distinct, 0.0), 0
    rounds = math.ceil(math.log2(len(plans)))
    while len(plans) > 1:
        for _ in range(max(1, strategy.trials // (rounds * len(plans)))):
            sample_dice, reply = dice.aside(f"sample {sampled}"), strategy.replies[sampled % len(strategy.replies)]
            saved = ruleset.dump(ruleset.imagine(view, sample_dice))
            for plan in plans:
                state = _trial(ruleset, ruleset.load(saved), seat, plan, reply, strategy.depth, sample_dice)
                totals[plan.text] += strategy.judge(state, seat)
            sampled += 1
        plans = sorted(plans, key=lambda plan: -totals[plan.text])[: (len(plans) + 1) // 2]
    return plans[0].text
