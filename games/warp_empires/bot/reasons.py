"""Why each line of the bot's sheet is there, in facts that the seat can check. reason.j2 words them."""

from collections.abc import Sequence

from engine.advice import Reason, because
from engine.forms import Order
from games.warp_empires.actions import Action, Buy, Discard, Extra, Move, Play, Rank
from games.warp_empires.bot.outlook import Outlook
from games.warp_empires.forecast import Forecast, forecast
from games.warp_empires.view import View


def reasons(view: View, orders: Sequence[Order[Action]]) -> list[Reason]:
    foreseen, outlook = forecast(view, orders), Outlook(view)
    return [_for(outlook, order, foreseen) for order in orders]


def _for(outlook: Outlook, order: Order[Action], foreseen: Forecast) -> Reason:
    view = outlook.view
    match order.action:
        case Move(stops=stops):
            return _for_a_move(outlook, stops[0], stops[-1], foreseen)
        case Play(card):
            return because("card", name=card)
        case Buy(units, place):
            return because("buy", force=view.module.force(units), place=place, with_king=place == foreseen.king_at)
        case Extra():
            return because("extra")
        case Discard(cards):
            return because("discard", unusable=view.module.cards[cards[0]].spell and not view.has_wizard)
        case Rank("KEEP"):
            return because("keep")
    raise NotImplementedError(f"The bot writes no such order: {order.text}")


def _for_a_move(outlook: Outlook, start: str, end: str, foreseen: Forecast) -> Reason:
    """The first that is true of it, from the plainest gain to the faintest."""
    view, atlas, king = outlook.view, outlook.atlas, foreseen.king_at
    for clash in foreseen.clashes:
        if clash.place == end and clash.guess is not None:
            return because("attack", force=clash.force, guess=clash.guess, enemy=clash.enemy, lair=end in outlook.lairs)
    if end in foreseen.gains:
        return because("take", place=end, revenue=atlas[end].revenue, owner=view.markers.get(end))
    before, after = atlas.distances(start), atlas.distances(end)
    nearer = [place for place in after if after[place] < before.get(place, 0)]
    if start != view.king_at and king and king in nearer:
        return because("rally", place=king, steps=after[king])
    if start == view.king_at and end == king:
        if outlook.danger(end, foreseen.king_guard) < outlook.danger(start, foreseen.king_guard) - 0.05:
            return because("withdraw")
        if end in view.mine or end in view.musters:
            return because("gather", place=end, recruits=end in view.musters)
        if lairs := [place for place in nearer if place in outlook.lairs]:
            return because("hunt", place=lairs[0], enemy=view.stacks[lairs[0]].owner, steps=after[lairs[0]])
    prizes = [at for at in nearer if atlas[at].revenue and view.holder(at) != view.seat and at not in foreseen.gains]
    if goal := min(prizes, key=lambda at: (at in view.theirs, after[at], -atlas[at].revenue), default=None):
        return because("approach", place=goal, revenue=atlas[goal].revenue, steps=after[goal])
    return because("regroup", place=end, threatened=outlook.threat(end) > 0)
