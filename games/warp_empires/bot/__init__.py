"""A player that expands, keeps its King with its largest army, and hunts the other Kings with that army."""

from engine.dice import Stream
from games.warp_empires.bot.cards import card_orders, discards
from games.warp_empires.bot.marches import Campaign
from games.warp_empires.bot.recruits import purchases
from games.warp_empires.spelling import play_order
from games.warp_empires.view import View


def write_orders(view: View, dice: Stream) -> str:
    if not view.own:
        return ""
    campaign = Campaign(view, dice)
    moves = campaign.plan()
    plays = card_orders(view, campaign)
    lines = [play_order(card, target) for card, target in plays]
    lines += moves + purchases(view, campaign) + discards(view, [card for card, _ in plays])
    return "\n".join(lines)
