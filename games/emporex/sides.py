"""Who defends a system, and whom each side fires on."""

from collections.abc import Collection, Iterable, Mapping

from engine.dice import Stream
from games.emporex.state import State
from games.emporex.tables import MONSTER, NEUTRAL


def shared(places_by_owner: Iterable[Iterable[str]]) -> set[str]:
    """The systems that more than one owner is in."""
    once: set[str] = set()
    twice: set[str] = set()
    for places in map(set, places_by_owner):
        twice |= once & places
        once |= places
    return twice


def defender_of(state: State, place: str, sides: Collection[str]) -> str | None:
    """The world's owner or its neutral troops; else the side that was there before all the others."""
    for holder in (state.owner(place), NEUTRAL):
        if holder in sides:
            return holder
    since = {owner: force.since for owner, force in state.forces_at(place).items() if owner in sides}
    first = [owner for owner in since if since[owner] == min(since.values()) < state.turn]
    return first[0] if len(first) == 1 and first[0] != MONSTER else None


def aim(state: State, owner: str, sizes: Mapping[str, int], defender: str | None, dice: Stream) -> str | None:
    """The first enemy on the owner's TARGET list, else the defender, else the largest."""
    enemies = [enemy for enemy, size in sizes.items() if size and enemy != owner]
    if len(enemies) < 2:
        return enemies[0] if enemies else None
    listed = state.houses[owner].standing.targets if owner in state.houses else ()
    for enemy in (*listed, defender):
        if enemy in enemies:
            return enemy
    largest = max(sizes[enemy] for enemy in enemies)
    return dice.choice([enemy for enemy in enemies if sizes[enemy] == largest])
