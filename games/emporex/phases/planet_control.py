"""Phase 10: armies take the worlds that they hold alone, and Houses give up those they do not want."""

from games.emporex.actions import Abandon
from games.emporex.events import Snag, WorldTaken
from games.emporex.sides import count_sides
from games.emporex.turn import Turn
from games.emporex.units import DAMPER, MONSTER, NEUTRAL, Force


def planet_control(turn: Turn) -> None:
    state = turn.state
    visited = set()  # by any but their owners
    for owner, forces in state.forces.items():
        visited.update([place for place in forces if place in state.worlds and state.worlds[place].owner != owner])
    for name in [name for name in state.worlds if name in visited]:
        world = state.worlds[name]
        armies = {owner: len(turn.tables.armies(force)) for owner, force in state.forces_at(name).items()}
        holders = [owner for owner in (*state.queue, NEUTRAL, MONSTER) if armies.get(owner)]
        if count_sides(state, holders) != 1:
            continue
        holder = max(holders, key=armies.__getitem__)  # of team-mates, the one with most armies
        if holder in state.houses:
            if world.owner not in state.options.team(holder):
                turn.give_world(name, holder, "armies")
        elif world.owner and (holder == NEUTRAL or not turn.pax):
            turn.give_world(name, None, "monster" if holder == MONSTER else "revolt")
    for house, order in turn.all_orders(Abandon):
        name = order.action.world
        if state.owner(name) == house:
            _abandon(turn, house, order.action)
            turn.settle(house, order)
        elif _could_have_held(turn, house, name):
            turn.foil(house, order, Snag("not your world", name))
        else:
            turn.settle(house, order, Snag("not your world", name))


def _could_have_held(turn: Turn, house: str, world: str) -> bool:
    """Whether the House lost the world in this turn, or tried to take it."""
    changes = [event for event in turn.events if isinstance(event, WorldTaken) and event.world == world]
    lost = any(change.former == house and change.how != "abandoned" for change in changes)
    return lost or any((convoy.owner, convoy.to) == (house, world) for convoy in turn.convoys)


def _abandon(turn: Turn, house: str, order: Abandon) -> None:
    force = turn.state.force(house, order.world)
    armies = turn.tables.armies(force)
    if order.troops == "DISBAND":
        turn.lose(house, order.world, force, "abandoned", armies + force.of(DAMPER))
    else:
        turn.hand_over(house, order.world, NEUTRAL, "abandoned", armies)
    turn.give_world(order.world, None, "abandoned")
    if armies and order.troops == "NEUTRAL":
        expel(turn, house, order.world)


def expel(turn: Turn, house: str, place: str) -> None:
    """All that can move flees, with or without ships."""
    force = turn.state.force(house, place)
    leaving = Force([unit for unit in force.units if not turn.tables.is_fixed(unit)], list(force.nobles))
    force.remove(leaving.units, leaving.nobles)
    turn.flee(house, place, leaving)
