"""The strong bot's share of the search: plans of different kinds, and how rivals may reply."""

from collections.abc import Iterator

from engine.dice import Dice
from engine.search import Plan, Policy, Strategy
from games.warp_empires.bot import write_orders
from games.warp_empires.bot.advice import advice
from games.warp_empires.bot.cards import keep_order
from games.warp_empires.bot.judgement import judge
from games.warp_empires.bot.outlook import Outlook
from games.warp_empires.bot.planner import Planner, Step, Style
from games.warp_empires.means import means
from games.warp_empires.view import View

STYLES = {
    "balance": Style(),
    "expand": Style(grab=7, gather=0.3, hunt=2, raid=0.65),
    "gather": Style(grab=1.5, gather=1.2, hunt=4, daring=1),
    "hunt": Style(gather=0.8, hunt=35, daring=0.8),
}
SHEETS = 150  # the budget: how many sheets, its own and its rivals', are resolved in all its trials


def _sheet(planner: Planner, lead: Step) -> str:
    return "\n".join([*advice(planner, lead).lines, *keep_order(planner.view)])


def policy(style: Style) -> Policy:
    def orders(view: View, dice: Dice) -> str:
        planner = Planner(Outlook(view), means(view), style)
        return _sheet(planner, planner.host_steps()[0])

    return orders


def steady(view: View, dice: Dice) -> str:
    return write_orders(view, dice.stream("bot"))


def _plans(view: View) -> Iterator[Plan]:
    outlook, left, then = Outlook(view), means(view), policy(Style())
    for name, style in STYLES.items():
        planner = Planner(outlook, left, style)
        yield Plan(name, _sheet(planner, planner.host_steps()[0]), then)
    planner = Planner(outlook, left, Style(daring=0.4))
    steps = planner.host_steps()
    peaceful = [step for step in steps if step.path[-1] not in view.theirs]
    force = outlook.strength(left.stacks.get(planner.host, []), attacking=False)
    kinds = {
        "strike": [step for step in steps if step.path[-1] in outlook.lairs],
        "hold": [step for step in steps if not step.units],
        "sidestep": peaceful[1:],
        "flee": sorted(peaceful, key=lambda step: outlook.danger(step.path[-1], force)) if planner.host else [],
    }
    for name, leads in kinds.items():
        if leads:
            yield Plan(name, _sheet(planner, leads[0]), then)


def strategy(view: View) -> Strategy:
    """One turn deep, since the judgement allows for the next turn's strikes."""
    replies = [steady, policy(Style())]
    return Strategy(lambda seen, dice: list(_plans(seen)), judge, replies, SHEETS // (len(view.rivals) + 1), depth=1)
