"""The fair deal's map: settlements are founded and razed until each capital has as much in reach, near and far."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from games.warp_empires.atlas import Atlas
from games.warp_empires.module import Terrain

FALL_OFFS = (0.5, 0.75, 1)  # what is left of a settlement's worth after each step, for a short game and longer ones
HEAD_START = 1.6  # how much likelier a capital is to get a settlement for each step that it is nearer than a rival's
MOST_CHANGES = 3  # for each capital
LEAST_GAIN = 0.05  # the share of the gaps that a change must close


def _shares(atlas: Atlas, capitals: Sequence[str], place: str) -> list[float]:
    """How far above the capitals' mean a point of revenue here puts each of them, by each fall-off."""
    steps = [atlas.distances(capital).get(place, 99) for capital in capitals]
    claims = [HEAD_START**-away for away in steps]
    shares = []
    for fall_off in FALL_OFFS:
        worths = [fall_off ** (away - 3) * claim / sum(claims) for away, claim in zip(steps, claims, strict=True)]
        shares += [worth - sum(worths) / len(worths) for worth in worths]
    return shares


def _gaps(leads: Sequence[float]) -> float:
    """Rounded, so that no machine's arithmetic can tip a choice."""
    return round(sum(lead * lead for lead in leads), 6)


def evened(atlas: Atlas, handicaps: Mapping[str, int], terrains: Mapping[str, Terrain]) -> Atlas:
    """Make whichever change narrows the gaps most, while one does. A capital and its ring are left as they are.

    Each capital's handicap is the revenue that it should have less than the others, to pay for a safer place.
    """
    capitals, territories = sorted(handicaps), dict(atlas.territories)
    shares = {place: _shares(atlas, capitals, place) for place in atlas.distances(capitals[0])}
    leads = [
        handicaps[capital] + sum(atlas[at].revenue * share[n] for at, share in shares.items())
        for n, capital in enumerate(capitals * len(FALL_OFFS))
    ]
    sites = [at for at in sorted(shares) if all(atlas.distances(capital).get(at, 0) > 1 for capital in capitals)]
    kinds = {terrain.revenue: name for name, terrain in reversed([*terrains.items()]) if terrain.passable}

    def after(change: tuple[str, int]) -> list[float]:
        place, revenue = change
        return [
            lead + (revenue - atlas[place].revenue) * share for lead, share in zip(leads, shares[place], strict=True)
        ]

    for _ in range(MOST_CHANGES * len(capitals)):
        best = min(((at, revenue) for at in sites for revenue in kinds), key=lambda it: _gaps(after(it)), default=None)
        if best is None or _gaps(after(best)) >= (1 - LEAST_GAIN) * _gaps(leads) - 0.1:
            break
        leads, (place, revenue) = after(best), best
        territories[place] = replace(territories[place], terrain=kinds[revenue], revenue=revenue)
        sites.remove(place)
    return Atlas(atlas.name, territories)
