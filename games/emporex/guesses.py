"""What the forces that a House can only count may hold, from the view alone."""

from engine.dice import Dice, Stream
from games.emporex.actions import Posture
from games.emporex.economy import local_kinds
from games.emporex.events import SeenForce
from games.emporex.setup import starting_force
from games.emporex.state import State
from games.emporex.units import MONSTER, NEUTRAL, NUKE, SHIP, Force, Unit
from games.emporex.view import View

# Out of 20 units that have not been seen. Games between bots have about so many.
SHIPS, NUKES = 5, 1


def known_force(view: View, seen: SeenForce) -> Force | None:
    """The force, if it is in sight or has not had a turn in which to change since it was."""
    if seen.units is not None:
        return Force(list(seen.units), list(seen.nobles or ()))
    if seen.owner == MONSTER:
        return Force([Unit(MONSTER)] * seen.size)
    sighting = view.sighting(seen)
    if sighting is None or (sighting.turn < view.turn and seen.owner != NEUTRAL):
        return None
    force = Force(list(sighting.units), list(sighting.nobles))
    # What a battle did not show must be ships or nukes.
    force.units += [Unit(SHIP)] * (seen.size - force.size)
    return force if force.size == seen.size else None


def likely_armies(view: View, seen: SeenForce) -> list[Unit]:
    """Those that its owner could have there, each as often as it is likely."""
    tables = view.tables
    here = local_kinds(tables, seen.at) if seen.at in view.worlds else ()
    if seen.owner == NEUTRAL:
        kinds = list(tables.setup.spare_homeworld if seen.at in tables.houses else here)
    else:
        sources = [local_kinds(tables, name) for name, world in view.worlds.items() if world.owner == seen.owner]
        sources += [tables.allies[ally].sells for ally, patron in view.allies.items() if patron == seen.owner]
        sources += [local_kinds(tables, seen.owner)]
        kinds = [kind for source in sources for kind in source if kind not in tables.fixed_kinds] + list(here) * 3
    units = list(map(Unit, kinds))
    for sighting in view.sightings:
        if sighting.owner == seen.owner:
            movable = [unit for unit in sighting.units if not tables.is_fixed(unit)]
            units += sighting.units * 4 if sighting.at == seen.at else movable
    return [unit for unit in units if unit.kind in tables.army_kinds] or [Unit(tables.sample.army)]


def guessed_force(view: View, seen: SeenForce, dice: Stream) -> Force:
    tables = view.tables
    force = known_force(view, seen) or _as_dealt(view, seen)
    if force is None:
        armies = likely_armies(view, seen)
        rolls = dice.rolls(seen.size, 20) if seen.owner != NEUTRAL else [20] * seen.size
        force = Force([Unit(SHIP if roll <= SHIPS else NUKE) for roll in rolls if roll <= SHIPS + NUKES])
        force.units += [dice.choice(armies) for _ in range(seen.size - force.size)]
    while seen.at not in view.worlds and not tables.is_spaceworthy(force):
        force.units[force.units.index(tables.cargo(force)[0])] = Unit(SHIP)
    return force


def _as_dealt(view: View, seen: SeenForce) -> Force | None:
    if view.turn or seen.at != seen.owner:
        return None
    force = starting_force(view.tables, seen.owner, [ally for ally, it in view.allies.items() if it == seen.owner])
    return force if force.size == seen.size else None


def imagine(view: View, dice: Dice) -> State:
    stream = dice.stream("imagine")
    state = view.imagined(lambda seen: guessed_force(view, seen, stream))
    in_sight = {force.at for force in view.forces if force.units is not None}
    for house in view.queue:
        if house not in view.team:
            affairs = state.houses[house]
            affairs.treasury = sum(stream.rolls(view.tables.setup.solat_dice)) // (stream.roll(4) if view.turn else 1)
            affairs.standing.nukes = (Posture("SHIP"),)
            _seat_nobles(state, house, in_sight)
    return state


def _seat_nobles(state: State, house: str, in_sight: set[str]) -> None:
    """One noble may have been seen in two places. Those that have not been seen at all are at the capital."""
    placed: set[str] = set()
    for _, force in sorted(state.holdings(house), key=lambda it: it[0] not in in_sight):
        force.nobles = [noble for noble in force.nobles if noble not in placed]
        placed.update(force.nobles)
    first, capital = state.tables.nobles[house][: state.tables.setup.nobles], state.capital(house)
    if capital and capital not in in_sight and (unseen := [noble for noble in first if noble not in placed]):
        state.force(house, capital).nobles += unseen
