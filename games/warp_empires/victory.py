"""Who is out, whose turn is next, and when the game ends."""

from engine.events import EVERYONE
from games.warp_empires.events import Eliminated
from games.warp_empires.state import Ending, Result
from games.warp_empires.turn import Turn


def eliminate(turn: Turn) -> None:
    """Judged after all the battles, so that their order cannot decide which of two Kings fell first."""
    state, king = turn.state, turn.module.king
    for seat in state.living:
        armies = list(turn.armies_of(seat))
        if any(king in army.units for _, army in armies) if king else armies or state.places(seat):
            continue
        player = turn.players[seat]
        for place, army in armies:
            turn.give_back(seat, army.units)
            turn.take(place, army, army.units)
        turn.give_back(seat, player.offer)
        state.deck(seat).discard(*player.hand)
        player.out, player.gold, player.king_seen = state.turn, 0, None
        player.hand, player.offer, player.discards = [], [], []
        state.markers = {place: owner for place, owner in state.markers.items() if owner != seat}
        turn.events.append(Eliminated(EVERYONE, seat))


def advance(turn: Turn) -> None:
    """End the game, or open the next turn."""
    state, living = turn.state, turn.state.living
    seats = list(state.players)
    still_to_go = [seat for seat in seats[seats.index(state.mover) + 1 :] if seat in living] if state.mover else []
    goal = turn.module.victory.revenue
    if not living:
        state.result = Result(tuple(seat for seat in seats if seat in turn.priority), "all fell together")
    elif len(living) == 1:
        state.result = Result((living[0],), "death of Kings" if turn.module.king else "conquest")
    elif still_to_go:
        state.mover = still_to_go[0]
    elif goal and max(map(state.revenue, living)) >= goal:
        state.result = _on_points(turn, "revenue")
    elif state.turn >= state.turn_limit:
        state.result = _on_points(turn, "turn limit")
    else:
        state.turn += 1
        state.mover = state.mover and living[0]


def _on_points(turn: Turn, reason: Ending) -> Result:
    """Revenue decides, then total Force, then the dice."""
    state = turn.state
    points = {seat: (state.revenue(seat), turn.module.force(state.units(seat))) for seat in state.living}
    best = [seat for seat in points if points[seat] == max(points.values())]
    return Result((turn.dice.stream("victory").choice(best),), reason)
