"""Phase 2: income from worlds, Miners and allies."""

from games.emporex.economy import Entry, revenue
from games.emporex.turn import Turn


def production(turn: Turn) -> None:
    for house in turn.state.queue:
        for entry in revenue(turn.state, house):
            turn.book(house, entry)
        if (treasury := turn.state.houses[house].treasury) < 0:
            turn.book(house, Entry("written off", -treasury))
