"""The holdings as a picture: a column of planets for each holder, and the votes as bars."""

from collections.abc import Sequence
from itertools import count
from math import ceil

from engine.board import Bar, Board, Cell, Force, Move, Site, Terrain
from engine.forms import Order
from engine.hexes import Hex
from games.emperor_wars.actions import Action, Attack, Purge
from games.emperor_wars.tables import BYZANTIUM, REBELS, STIGMATA, SYMBIOTS
from games.emperor_wars.view import View

_MOST_COLUMNS, _LEAST_DEPTH = 9, 5
_TERRAINS = (Terrain("", "#232838", " "), Terrain("", "#4a2c2c", " "), Terrain("", "#33421f", " "))
_TERRAIN_OF: dict[str | None, int] = {REBELS: 1, SYMBIOTS: 2}


def _depth(holdings: list[list[str]]) -> int:
    """The fewest planets to a column that keep the picture narrow enough for its names."""
    most = max(_MOST_COLUMNS, len(holdings))
    return next(n for n in count(_LEAST_DEPTH) if sum(ceil(len(held) / n) for held in holdings) <= most)


def label_of(holder: str | None) -> str:
    """The name of the site at the head of a holder's column."""
    return (holder or "Vacant").upper()


def arrows(view: View, orders: Sequence[Order[Action]]) -> list[Move]:
    """Fleets have no place, so each attack is drawn from the head of its House's column."""
    places = {site.name: site.at for site in board(view).sites}
    aims = dict.fromkeys(order.action.planet for order in orders if isinstance(order.action, Attack | Purge))
    return [Move((places[label_of(view.seat)], places[aim]), view.seat) for aim in aims if aim and aim in places]


def board(view: View) -> Board:
    realm = view.realm
    holders = (*realm.living, REBELS, SYMBIOTS, None)
    holdings = {holder: realm.richest_first(held) for holder in holders if (held := realm.planets_of(holder))}
    depth = _depth(list(holdings.values()))
    cells, sites, forces = [], [], []
    places: dict[str, Hex] = {}
    column = 1
    for holder, planets in holdings.items():
        owner, label = holder if holder in view.realm.houses else None, label_of(holder)
        sites.append(Site((column, 1), label, None, owner))
        if owner and realm.fleets_of(owner):
            forces.append(Force((column, 1), owner, realm.fleets_of(owner)))
        for place, name in enumerate(planets):
            places[name] = column + place // depth, 2 + place % depth
            income = realm.planets[name].production + (realm.houses[owner].industry if owner else 0)
            sites.append(
                Site(places[name], name, "major" if name in (BYZANTIUM, STIGMATA) else "minor", owner, str(income))
            )
        cells += [
            Cell(at, _TERRAIN_OF.get(holder, 0), label) for at in [(column, 1), *map(places.__getitem__, planets)]
        ]
        column += ceil(len(planets) / depth)
    return Board(
        owners=tuple(view.tables.house),
        terrains=_TERRAINS,
        cells=tuple(cells),
        sites=tuple(sites),
        forces=tuple(forces),
        battles=tuple(dict.fromkeys(places[name] for name in realm.battlefields)),
        icons=(("minor", "planet, with its income"), ("major", "imperial planet")),
        force_label="fleets",
        bars=tuple(Bar(house, view.summaries[house].votes, house) for house in view.ranking),
        bars_title="Votes: scepters and favors",
        coordinates=False,
    )
