"""The Control phase, and the loss of markers that comes before it."""

from engine.events import EVERYONE
from games.warp_empires.events import ControlChanged
from games.warp_empires.turn import Turn


def lift_markers(turn: Turn) -> None:
    """A territory that an enemy holds after the battles is lost at once, so this turn it pays nobody."""
    turn.state.markers = {place: seat for place, seat in turn.state.markers.items() if not turn.enemy(place, seat)}


def control(turn: Turn) -> None:
    markers = turn.state.markers
    for seat in turn.acting:
        markers.update((place, seat) for place, _ in turn.armies_of(seat) if turn.atlas[place].revenue)
    for place in turn.atlas.settlements:
        if markers.get(place) != turn.markers_before.get(place):
            turn.events.append(ControlChanged(EVERYONE, place, markers.get(place), turn.markers_before.get(place)))
