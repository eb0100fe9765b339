"""An ally changes its patron."""

from engine.events import EVERYONE
from games.emporex.events import AllyTurned
from games.emporex.turn import Turn


def turn_ally(turn: Turn, ally: str, patron: str | None) -> None:
    """What is left of its setup gift follows it to a new patron. Units that were bought stay."""
    state, former = turn.state, turn.state.allies[ally]
    state.allies[ally] = patron
    turn.events.append(AllyTurned(EVERYONE, ally, former, patron))
    if former:
        state.houses[former].standing.forget(ally)
    haven = patron and state.haven(patron)
    if not patron or not haven:
        return
    followers = []
    for holder in state.queue:
        for place, force in state.holdings(holder) if holder != patron else ():
            if gifts := [unit for unit in force.units if unit.gift and unit.ally == ally]:
                turn.lose(holder, place, force, "followed ally", gifts)
                turn.jettison(holder, place)
                followers += gifts
    turn.gain(patron, haven, "followed ally", followers)
