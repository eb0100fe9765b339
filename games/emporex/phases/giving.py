"""Between upkeep and building: team-mates hand each other Solats."""

from games.emporex.actions import Give
from games.emporex.economy import Entry
from games.emporex.events import Gave, Snag
from games.emporex.turn import Turn


def giving(turn: Turn) -> None:
    """All gifts leave before any arrives, so initiative does not matter and a forecast is sure."""
    gifts = []
    for house, order in turn.all_orders(Give):
        amount, taker, treasury = order.action.n, order.action.house, turn.state.houses[house].treasury
        if taker not in turn.state.queue:
            turn.settle(house, order, Snag("house is out", taker))
        elif amount > treasury:
            turn.settle(house, order, Snag("no money", need=amount, have=treasury))
        else:
            turn.book(house, Entry("ally", -amount, name=taker))
            turn.settle(house, order)
            gifts.append(Gave((house, taker), house, taker, amount))
    for gift in gifts:
        turn.book(gift.taker, Entry("ally", gift.amount, name=gift.giver))
    turn.events += gifts
