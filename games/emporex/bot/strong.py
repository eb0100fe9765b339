"""The strong bot's share of engine.search: plans of several kinds, the replies that it expects, and its judgement."""

from functools import partial

from engine.dice import Dice
from engine.search import Plan, Strategy
from games.emporex.bot import bot_orders
from games.emporex.bot.judgement import chance_to_win
from games.emporex.bot.style import Style
from games.emporex.view import View

USUAL = Style(
    good_odds=0.58,
    wariness=0.8,
    ships_per_army=0.45,
    stockpile=0.5,
    fortify=0.7,
    rich=28,
    intrigue=True,
    remembers=True,
)
STYLES = {
    "usual": USUAL,
    "expand": USUAL._replace(good_odds=0.4, safe_odds=0.6, thrift=1.2, home_guards=0, home_worth=5, spite=0),
    "concentrate": USUAL._replace(good_odds=0.8, safe_odds=0.96, thrift=0.3, wariness=1.1, contest=0.15),
    "defend": USUAL._replace(guards=2, home_guards=6, fortify=1),
    "strike a homeworld": USUAL._replace(home_worth=120, thrift=0.2, good_odds=0.5),
    "raid": USUAL._replace(spite=12, income_worth=1.5, home_guards=0),
    "go nuclear": USUAL._replace(nukes=4, wariness=0.7),
    "build up": USUAL._replace(rich=4, ships_per_army=0.8, stockpile=1),
}
WHIMS = 8  # more plans, which differ only in the prizes that they fancy


def plans(view: View, dice: Dice) -> list[Plan]:
    styles = list(STYLES.items())
    styles += [(name, style._replace(whim=80)) for name, style in (styles[:3] * WHIMS)[:WHIMS]]
    play_on = partial(bot_orders, style=USUAL)
    return [
        Plan(name, bot_orders(view, dice.aside(str(at)), style), play_on) for at, (name, style) in enumerate(styles)
    ]


STRATEGY = Strategy(
    plans, chance_to_win, (bot_orders, bot_orders, partial(bot_orders, style=USUAL)), trials=160, depth=1
)
