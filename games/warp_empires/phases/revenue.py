"""The Revenue phase."""

from games.warp_empires.turn import Turn


def revenue(turn: Turn) -> None:
    state = turn.state
    for seat in turn.acting:
        ledger = turn.ledgers[seat]
        ledger.revenue = state.revenue(seat)
        ledger.blighted = sum(turn.atlas[place].revenue for place in state.places(seat) if place in state.blighted)
        turn.players[seat].gold += ledger.revenue - ledger.blighted
    # With sequential turns, a blight lasts until its victim's own Revenue phase.
    state.blighted = [place for place in state.blighted if state.markers.get(place) not in (None, *turn.active)]
