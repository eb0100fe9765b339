"""A House that plays itself, from its view alone: it buys, then sends its fleets, then sets its nobles to work."""

from engine.dice import Dice
from games.emporex.bot.appraisal import Appraisal
from games.emporex.bot.buying import purchases, start
from games.emporex.bot.campaign import Campaign
from games.emporex.bot.court import duties, gifts, standing_orders
from games.emporex.bot.style import STEADY, Style
from games.emporex.view import View


def bot_orders(view: View, dice: Dice, style: Style = STEADY) -> str:
    appraisal = Appraisal(view, dice.stream("whim"), style=style)
    lines = start(appraisal) + purchases(appraisal)
    campaign = Campaign(appraisal)
    lines += campaign.orders()
    lines += duties(appraisal, campaign) + standing_orders(appraisal, campaign.strikes())
    return "\n".join(lines + gifts(appraisal))
