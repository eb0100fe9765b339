"""When a turn is over: what each House has learnt of the forces that it can otherwise only count."""

from msgspec.structs import replace

from games.emporex.events import Battle, Units
from games.emporex.sides import shared
from games.emporex.state import PUBLIC, Sighting
from games.emporex.turn import Turn


def remembering(turn: Turn) -> None:
    """A sighting is kept until there is a newer one, or its owner has left the system."""
    state, fresh = turn.state, _fresh(turn)
    for witness in dict.fromkeys([*state.sightings, *fresh]):
        newest = {(it.owner, it.at): it for it in (*state.sightings.get(witness, ()), *fresh.get(witness, ()))}
        state.sightings[witness] = [
            sighting
            for (owner, at), sighting in newest.items()
            if at in state.forces[owner] and state.forces[owner][at].size
        ]


def _paid_off(armies: Units) -> Units:
    return tuple([replace(unit, pay="") if unit.pay else unit for unit in armies])


def _fresh(turn: Turn) -> dict[str, list[Sighting]]:
    state = turn.state
    fresh = {
        PUBLIC: [
            Sighting(battle.at, side.owner, state.turn, _paid_off(side.survivors), side.nobles)
            for battle in turn.events
            if type(battle) is Battle
            for side in battle.sides
            if side.survivors
        ]
    }
    seen = [(house, rival, at) for house, rival in turn.spies for at in sorted(state.forces[rival])]
    for at in sorted(shared(state.forces.values())):
        present = state.forces_at(at)
        seen += [
            (house, owner, at) for house in present if house in state.houses for owner in present if owner != house
        ]
    for house, owner, at in seen:
        force = state.forces[owner][at]
        fresh.setdefault(house, []).append(Sighting(at, owner, state.turn, tuple(force.units), tuple(force.nobles)))
    return fresh
