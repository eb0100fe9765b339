"""Who defends a system, and whom each side fires on."""

from collections.abc import Collection, Iterable, Mapping

from engine.dice import Stream
from games.emporex.state import State
from games.emporex.units import MONSTER, NEUTRAL


def shared(places_by_owner: Iterable[Iterable[str]]) -> set[str]:
    """The systems that more than one owner is in."""
    once: set[str] = set()
    twice: set[str] = set()
    for places in map(set, places_by_owner):
        twice |= once & places
        once |= places
    return twice


def count_sides(state: State, owners: Collection[str]) -> int:
    """A team counts as one."""
    return len(set(map(state.options.team, owners))) if state.options.teams else len(owners)


def defender_of(state: State, place: str, sides: Collection[str]) -> str | None:
    """The world's owner or a team-mate, or neutral troops; else the side that was there before all the others."""
    owner = state.owner(place) or NEUTRAL
    for holder in (owner, *state.options.team(owner), NEUTRAL):
        if holder in sides:
            return holder
    since = {side: force.since for side, force in state.forces_at(place).items() if side in sides}
    first = [side for side in since if since[side] == min(since.values()) < state.turn]
    return first[0] if count_sides(state, first) == 1 and first[0] != MONSTER else None


def aim(state: State, owner: str, sizes: Mapping[str, int], defender: str | None, dice: Stream) -> str | None:
    """The first enemy on the owner's TARGET list, else the defender, else the largest."""
    team = state.options.team(owner)
    enemies = [enemy for enemy, size in sizes.items() if size and enemy not in team]
    if len(enemies) < 2:
        return enemies[0] if enemies else None
    listed = state.houses[owner].standing.targets if owner in state.houses else ()
    for enemy in (*listed, defender):
        if enemy in enemies:
            return enemy
    largest = max(sizes[enemy] for enemy in enemies)
    return dice.choice([enemy for enemy in enemies if sizes[enemy] == largest])
