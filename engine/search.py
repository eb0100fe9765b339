"""The search behind every strong bot: sample what is hidden, try plans against likely replies, judge what follows.

It sees only a seat's view. Its budget is a count of trials, so a seed gives the same sheet on any machine.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

from engine.dice import Dice
from engine.lines import stored_lines
from engine.ruleset import AnyRuleset, Sheet, Wait

Side = TypeVar("Side")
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


def weigh(weights: Mapping[str, float], features: Mapping[str, float]) -> float:
    """A side's score: the log of its odds. A feature that is left out is 0."""
    return sum(weights[name] * value for name, value in features.items())


def chances(scores: Mapping[Side, float]) -> dict[Side, float]:
    """Each side's chance of winning, for a judge to give."""
    best = max(scores.values())
    odds = {side: math.exp(score - best) for side, score in scores.items()}
    total = sum(odds.values())
    return {side: share / total for side, share in odds.items()}


class _Sample:
    """One guess at what is hidden, with its rivals and its dice, for every plan to be tried on."""

    def __init__(self, ruleset: AnyRuleset, view: Any, seat: str, reply: Policy, dice: Dice) -> None:
        self.ruleset, self.seat, self.reply, self.dice = ruleset, seat, reply, dice
        self._saved = ruleset.dump(ruleset.imagine(view, dice))
        self._first_replies: dict[str, Sheet[Any]] = {}  # no rival can see the plan, so they are the same for all

    def trial(self, plan: Plan, depth: int) -> Any:
        ruleset, state = self.ruleset, self.ruleset.load(self._saved)
        for turn in range(depth):
            waiting = ruleset.waiting(state)
            if not isinstance(waiting, Wait):
                break
            sheets = [self._sheet(state, seat, plan, turn) for seat in waiting.seats]
            state, _ = ruleset.resolve(state, sheets, self.dice.aside(f"turn {turn}"))
        return state

    def _sheet(self, state: Any, seat: str, plan: Plan, turn: int) -> Sheet[Any]:
        if not turn and seat in self._first_replies:
            return self._first_replies[seat]
        view, is_own = self.ruleset.view(state, seat), seat == self.seat
        policy = plan.then if is_own else self.reply
        text = plan.text if is_own and not turn else policy(view, self.dice.aside(f"{seat} {turn}"))
        sheet = Sheet(seat, self.ruleset.parse(view, stored_lines([text])).orders, "bot")
        if not turn and not is_own:
            self._first_replies[seat] = sheet
        return sheet


def search(ruleset: AnyRuleset, strategy: Strategy, view: Any, seat: str, dice: Dice) -> str:
    """The best plan's orders. All plans meet the same samples and dice, and each round drops the worse half."""
    distinct: dict[str, Plan] = {}
    for plan in strategy.plans(view, dice.aside("plans")):
        distinct.setdefault(plan.text, plan)
    plans, totals, sampled = list(distinct.values()), dict.fromkeys(distinct, 0.0), 0
    rounds = math.ceil(math.log2(len(plans)))
    while len(plans) > 1:
        for _ in range(max(1, strategy.trials // (rounds * len(plans)))):
            reply = strategy.replies[sampled % len(strategy.replies)]
            sample = _Sample(ruleset, view, seat, reply, dice.aside(f"sample {sampled}"))
            for plan in plans:
                totals[plan.text] += strategy.judge(sample.trial(plan, strategy.depth), seat)
            sampled += 1
        plans = sorted(plans, key=lambda plan: -totals[plan.text])[: (len(plans) + 1) // 2]
    return plans[0].text
