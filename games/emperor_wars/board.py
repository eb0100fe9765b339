"""The holdings as a picture: a row of planets for each holder, and the votes as bars."""

from engine.board import Bar, Board, Cell, Force, Site, Terrain
from engine.hexes import Hex
from games.emperor_wars.tables import BYZANTIUM, HOUSES, PLANET_TYPES, REBELS, STIGMATA, SYMBIOTS
from games.emperor_wars.view import View

_PLANETS_IN_A_ROW = 8
_COLOURS = {
    "Temperate": "#24506e",
    "Barren": "#3d3d45",
    "Desert": "#6b5426",
    "Jungle": "#27552f",
    "Frozen": "#53687a",
    "Megacity": "#5b3570",
}
_TERRAINS = (Terrain("", "#14161f", " "), *(Terrain(name, _COLOURS[name], name[0]) for name in PLANET_TYPES))
_TERRAIN_OF = {terrain.name: index for index, terrain in enumerate(_TERRAINS)}


def board(view: View) -> Board:
    realm = view.realm
    cells, sites, forces = [], [], []
    places: dict[str, Hex] = {}
    row = 1
    for holder in (*realm.living, REBELS, SYMBIOTS, None):
        planets = realm.richest_first(realm.planets_of(holder))
        if not planets:
            continue
        owner = holder if holder in HOUSES else None
        industry = realm.houses[owner].industry if owner else 0
        cells.append(Cell((1, row)))
        sites.append(Site((1, row), holder or "Vacant", None, owner))
        if owner and realm.fleets_of(owner):
            forces.append(Force((1, row), owner, realm.fleets_of(owner)))
        for place, name in enumerate(planets):
            planet = realm.planets[name]
            places[name] = at = 2 + place % _PLANETS_IN_A_ROW, row + place // _PLANETS_IN_A_ROW
            cells.append(Cell(at, _TERRAIN_OF[planet.type]))
            imperial = name in (BYZANTIUM, STIGMATA)
            sites.append(Site(at, name, "major" if imperial else "minor", owner, str(planet.production + industry)))
        row = places[planets[-1]][1] + 1
    return Board(
        owners=tuple(HOUSES),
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
