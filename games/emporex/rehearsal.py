"""A sheet tried on what its House can see, as far as the phases go in which no die matters."""

from collections.abc import Sequence

from engine.dice import Dice
from engine.forms import Order
from engine.ruleset import Sheet
from games.emporex.actions import Action
from games.emporex.economy import slots
from games.emporex.events import Bought
from games.emporex.phases.giving import giving
from games.emporex.phases.movement import movement
from games.emporex.phases.preparation import standing_orders, starting_armies
from games.emporex.phases.production import production
from games.emporex.phases.recruit_troops import recruit_troops
from games.emporex.phases.upkeep import upkeep
from games.emporex.turn import Turn
from games.emporex.view import View

_AMPLE = 10**9  # a rival's treasury is secret, so none of its units is assumed to go for want of upkeep


class Rehearsal:
    """In `state` the sheet's fleets have landed, and no rival has stirred."""

    def __init__(self, view: View, orders: Sequence[Order[Action]]) -> None:
        self.view, self.seat, self.state = view, view.seat or "", view.imagined()
        state, seat = self.state, self.seat
        for rival in state.rivals(seat):
            state.houses[rival].treasury = _AMPLE
        self.turn = turn = Turn(state, [Sheet(seat, orders)], Dice(b"forecast"))
        for phase in (standing_orders, starting_armies, production, upkeep):
            phase(turn)
        self.budget = state.houses[seat].treasury
        self.free_slots = {world: slots(state, seat, world) for world in state.worlds_of(seat)}
        for phase in (giving, recruit_troops, movement):
            phase(turn)
        for event in turn.events:
            if isinstance(event, Bought) and event.slots:
                self.free_slots[event.world] = event.slots - event.slots_used
        self.unmoved = {place: force.copy() for place, force in state.forces[seat].items()}
        for convoy in turn.convoys:
            state.force(seat, convoy.to).add(convoy.force)
