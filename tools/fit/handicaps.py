"""Prints the handicaps for the map europe that gave steady bots the most even revenues in their first turns.

python -m tools.fit.handicaps PLAYERS
"""

import sys
from collections import Counter
from itertools import islice

from engine.playtest import Playtest
from games.warp_empires import DARK_SUN
from games.warp_empires.modulefile import bundled

MODULE = bundled("dark_sun")
CAPITALS = MODULE.maps["europe"].capitals
GAMES, TURNS, TRIES = 40, 12, 16
STEP = 0.3  # of handicap for each point of revenue above the mean


def leads(handicaps):
    """Each capital's mean revenue, less the table's."""
    rows = [f"{capital} = {[handicap] * len(CAPITALS)}" for capital, handicap in handicaps.items()]
    options = {"deal": "fair", "house_rules": "\n".join(["[maps.europe.handicaps]", *rows])}
    revenues = Counter()
    for number in range(GAMES):
        game = Playtest(DARK_SUN, MODULE.seats.names[: len(handicaps)], f"handicaps {number}", options)
        for _ in islice(game.turns(), TURNS):
            for realm in game.view(None).realms.values():
                revenues[realm.capital] += realm.revenue / GAMES / TURNS
    return {capital: round(revenues[capital] - revenues.total() / len(handicaps), 1) for capital in handicaps}


if __name__ == "__main__":
    fitted, tried = dict.fromkeys(CAPITALS[int(sys.argv[1]) - MODULE.seats.least], 0.0), []
    for _ in range(TRIES):
        handicaps = {capital: round(value) for capital, value in fitted.items()}
        found = leads(handicaps)
        tried.append((round(sum(lead**2 for lead in found.values())), list(handicaps.items()), list(found.values())))
        fitted = {capital: value + STEP * found[capital] for capital, value in fitted.items()}
    print(*sorted(tried)[:4], tried[0], sep="\n")
