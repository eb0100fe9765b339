"""The map as data, for the host to draw."""

from engine.board import Board, Cell, Force, Icon, Move, Site, Terrain
from engine.hexes import Hex, distance
from games.emporex.starmap import HEXES, Chart
from games.emporex.tables import HOUSES
from games.emporex.view import View

_TERRAINS = (
    Terrain("", "#1d2542"),
    Terrain("nebula", "#4a2f6b", "~"),
    Terrain("black hole", "#000000", "@"),
    Terrain("supernova", "#7a3b16", "%"),
)
_TERRAIN_INDEX = {terrain.name: index for index, terrain in enumerate(_TERRAINS)}
_ICONS: dict[str, Icon] = {
    "homeworld": "major",
    "world": "minor",
    "station": "ring",
    "stargate": "gate",
    "empty system": "spark",
}
_LEGEND = {icon: meaning for meaning, icon in _ICONS.items()} | {_ICONS["world"]: "world, with its income"}


def _course(chart: Chart, origin: str, to: str) -> tuple[Hex, ...]:
    """A straight line, unless the way went round an obstacle or through a stargate."""
    ends = chart.systems[origin].at, chart.systems[to].at
    return ends if distance(*ends) == chart.distance(origin, to) else chart.path(origin, to)


def board_of(view: View) -> Board:
    chart = view.map.chart
    blocked = {obstacle.at: _TERRAIN_INDEX[obstacle.type] for obstacle in view.map.obstacles}
    sites = []
    for system in view.map.systems:
        icon = _ICONS["homeworld" if system.name in HOUSES else system.type]
        world = view.worlds.get(system.name)
        sites.append(
            Site(system.at, system.name, icon, world.owner if world else None, str(world.income) if world else "")
        )
    return Board(
        owners=view.houses,
        terrains=_TERRAINS,
        cells=tuple(Cell(at, blocked.get(at, 0)) for at in HEXES),
        sites=tuple(sites),
        forces=tuple(
            Force(chart.systems[force.at].at, force.owner if force.owner in view.houses else None, force.size)
            for force in view.forces
            if force.size
        ),
        moves=tuple(Move(_course(chart, *move), view.seat) for move in (view.house.last_moves if view.house else ())),
        battles=tuple(chart.systems[place].at for place in view.last_battles),
        icons=tuple((icon, meaning) for icon, meaning in _LEGEND.items() if any(site.icon == icon for site in sites)),
    )
