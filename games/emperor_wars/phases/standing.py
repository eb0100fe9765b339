"""Standing orders take effect before either round, and last until changed."""

from games.emperor_wars.actions import Appoint, Cancel, Instruct
from games.emperor_wars.round import Round
from games.emperor_wars.state import Standing


def _subject(action: object) -> object:
    """What a line decides. Only the last line on each subject counts."""
    return action.verb if isinstance(action, Instruct) else action.ministry if isinstance(action, Appoint) else action


def standing_orders(now: Round) -> None:
    for house in now.tables.house:
        standing = now.standing(house)
        orders = now.orders(house, Instruct, Appoint, Cancel)
        last = {_subject(order.action): order for order in orders}
        for order in orders:
            if last[_subject(order.action)] is not order:
                now.settle(house, order, "unused", "replaced")
                continue
            match order.action:
                case Instruct(verb, value):
                    setattr(standing, verb, value)
                case Appoint(houses, ministry):
                    standing.appoint[ministry] = houses
                case Cancel(verb):
                    setattr(standing, verb, getattr(Standing.under(now.tables), verb))
            now.settle(house, order, "standing")
