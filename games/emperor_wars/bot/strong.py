"""The strong bot's share of the search: plans that differ in kind, and the trade that it always offers."""

from engine.dice import Dice
from engine.search import Plan, Strategy
from games.emperor_wars.bot import bot
from games.emperor_wars.bot.cards import near_victory
from games.emperor_wars.bot.judge import judge
from games.emperor_wars.bot.plan_campaign import plan_campaign
from games.emperor_wars.bot.plan_court import plan_court
from games.emperor_wars.bot.style import NEVER, USUAL, Style
from games.emperor_wars.view import View

CAMPAIGN_STYLES = {
    "usual": USUAL,
    "arm": USUAL._replace(fleets=99, war_tech=0, bid=0),
    "lie low": USUAL._replace(odds=101),
    "save for Court": USUAL._replace(purse=0.8),
}
COURT_STYLES = {
    "usual": USUAL._replace(dare=NEVER),
    "thrift": USUAL._replace(favor="none", dare=NEVER),
    "buy the throne": USUAL._replace(favor="all", dare=NEVER),
    "coup": USUAL._replace(dare=0),
}
_CAMPAIGN_TRIALS, _COURT_TRIALS = 32, 64


def planned(view: View, style: Style) -> str:
    return "\n".join((plan_campaign if view.realm.round == "Campaign" else plan_court)(view, style))


def _as_usual(view: View, dice: Dice) -> str:
    return planned(view, USUAL)


def _plans(view: View, dice: Dice) -> list[Plan]:
    realm = view.realm
    styles = CAMPAIGN_STYLES if realm.round == "Campaign" else dict(COURT_STYLES)
    if realm.round == "Court" and not near_victory(realm):
        # A weak Regent keeps a strong House from its coup, but none is helped to a third term.
        kingmaking = [name for name in realm.rivals(view.house) if realm.eligible(name)]
        kingmaking = [name for name in kingmaking if name != realm.regent or realm.terms == 1]
        styles |= {f"back {name}": COURT_STYLES["thrift"]._replace(backs=name) for name in kingmaking}
    return [Plan(name, planned(view, style), _as_usual) for name, style in styles.items()]


def strategy(view: View) -> Strategy:
    """Each trial runs to the end of the game turn, which is where the judge was fitted."""
    if view.realm.round == "Campaign":
        return Strategy(_plans, judge, (bot,), _CAMPAIGN_TRIALS, depth=2)
    return Strategy(_plans, judge, (bot,), _COURT_TRIALS, depth=1)


def offers(view: View) -> list[str]:
    """The rulebook publishes this trade, so that a player can match it without press."""
    realm, price = view.realm, view.tables.scepter_price
    if realm.round != "Court" or realm.rogue or near_victory(realm) or realm.budget(view.house) < price:
        return []
    sellers = (name for name in realm.rivals(view.house) if realm.houses[name].scepters)
    return [f"TRADE {price} FB FOR 1 SCEPTER WITH {name}" for name in sellers]
