"""The chances of a battle between two sides: reckoned where that is quick, and otherwise sampled."""

from collections.abc import Sequence
from contextlib import suppress

from games.emporex.mustering import Post
from games.emporex.odds.reckoning import Chances, TooTangled, chances
from games.emporex.odds.sampling import sampled
from games.emporex.units import Unit

# The most armies a side that are worth trying to reckon; and where psychics, ghosts or turncoats multiply the ways.
LARGEST_SIDE, LARGEST_TANGLED_SIDE = 50, 16
_NOBLES_BURDEN = 15  # each of the first few makes as much work as so many armies


def estimate(armies: tuple[Sequence[Unit], Sequence[Unit]], posts: tuple[Post, Post]) -> tuple[Chances, int]:
    """With the number of battles sampled, or 0 if it is reckoned."""
    kinds = [posts[0].tables.units[kind] for kind in {unit.kind for side in armies for unit in side}]
    is_tangled = any(kind.psychic or kind.lingers or kind.escapes or kind.defects or kind.converts for kind in kinds)
    sizes, nobles = [len(side) for side in armies], sum(len(post.leads) for post in posts)
    most = 2 * LARGEST_TANGLED_SIDE if is_tangled else 2 * LARGEST_SIDE - _NOBLES_BURDEN * min(4, nobles)
    if max(sizes) <= LARGEST_SIDE and sum(sizes) <= most:
        with suppress(TooTangled):
            return chances(armies, posts), 0
    return sampled(armies, posts)
