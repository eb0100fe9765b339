"""The fair deal's map: settlements are founded near the capitals that have too few within their reach."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from games.warp_empires.atlas import Atlas
from games.warp_empires.module import Terrain

FALL_OFF = 0.75  # what is left of a settlement's worth for each step from a capital
HEAD_START = 3.0  # how much likelier a capital is to get a settlement for each step that it is nearer than a rival's
MOST_FOUNDED = 3  # for each capital


def shares(atlas: Atlas, capitals: Sequence[str], place: str) -> list[float]:
    """What a point of revenue here is worth to each capital."""
    steps = [atlas.distances(capital).get(place, 99) for capital in capitals]
    claims = [HEAD_START**-away for away in steps]
    return [FALL_OFF**away * claim / sum(claims) for away, claim in zip(steps, claims, strict=True)]


def hinterlands(atlas: Atlas, capitals: Sequence[str]) -> list[float]:
    worths = [[atlas[at].revenue * share for share in shares(atlas, capitals, at)] for at in atlas.settlements]
    return [sum(column) for column in zip(*worths, strict=True)]


def evened(atlas: Atlas, capitals: Sequence[str], terrains: Mapping[str, Terrain]) -> Atlas:
    """Found whichever settlement narrows the gaps most, while one does. A capital's own ring is left as it is."""
    capitals = sorted(capitals)
    worths, territories = hinterlands(atlas, capitals), dict(atlas.territories)
    sites = {
        place: shares(atlas, capitals, place)
        for place, territory in territories.items()
        if not territory.revenue and all(atlas.distances(capital).get(place, 0) > 1 for capital in capitals)
    }
    kinds = [name for name, terrain in terrains.items() if terrain.revenue]

    def after(founding: tuple[str, str]) -> list[float]:
        place, kind = founding
        return [worth + terrains[kind].revenue * share for worth, share in zip(worths, sites[place], strict=True)]

    for _ in range(MOST_FOUNDED * len(capitals)):
        best = min(((place, kind) for place in sites for kind in kinds), key=lambda it: _gaps(after(it)), default=None)
        if best is None or _gaps(after(best)) > 0.9 * _gaps(worths) - 0.01:
            break
        worths, (place, kind) = after(best), best
        territories[place] = replace(territories[place], terrain=kind, revenue=terrains[kind].revenue)
        del sites[place]
    return Atlas(atlas.name, territories)


def _gaps(worths: Sequence[float]) -> float:
    """Rounded, so that no machine's arithmetic can tip a choice."""
    mean = sum(worths) / len(worths)
    return round(sum((worth - mean) ** 2 for worth in worths), 6)
