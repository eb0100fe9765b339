"""Standing orders take effect before either round, and last until changed."""

from games.emperor_wars.actions import Appoint, Cancel, Instruct
from games.emperor_wars.round import Round
from games.emperor_wars.state import Standing
from games.emperor_wars.tables import HOUSES


def standing_orders(now: Round) -> None:
    for house in HOUSES:
        standing = now.standing(house)
        for order in now.orders(house, Instruct, Appoint, Cancel):
            match order.action:
                case Instruct(verb, value):
                    setattr(standing, verb, value)
                case Appoint(houses, ministry):
                    standing.appoint[ministry] = houses
                case Cancel(verb):
                    setattr(standing, verb, getattr(Standing(), verb))
            now.settle(house, order, "standing")
