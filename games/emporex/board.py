"""The map as data, for the host to draw."""

from collections.abc import Sequence

from engine.board import Board, Cell, Force, Icon, Move, Site, Terrain
from engine.forms import Order
from engine.hexes import Hex, distance
from games.emporex.actions import Action
from games.emporex.rehearsal import Rehearsal
from games.emporex.starmap import Chart
from games.emporex.view import View

_SPACE = Terrain("", "#1d2542")
_OBSTACLES = (
    ("#4a2f6b", "~"),
    ("#000000", "@"),
    ("#7a3b16", "%"),
    ("#1f5a4a", "^"),
    ("#5a5a1f", "="),
    ("#5c1f3d", "&"),
)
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


def arrows(view: View, orders: Sequence[Order[Action]]) -> list[Move]:
    """Those of the sheet's moves that would work."""
    convoys = Rehearsal(view, orders).turn.convoys
    return [Move(_course(view.map.chart, convoy.origin, convoy.to), view.seat) for convoy in convoys]


def board_of(view: View) -> Board:
    chart = view.map.chart
    kinds = view.tables.terrain.obstacles
    blocked = {obstacle.at: 1 + kinds.index(obstacle.type) for obstacle in view.map.obstacles}
    sites = []
    for system in view.map.systems:
        icon = _ICONS["homeworld" if system.name in view.tables.houses else system.type]
        world = view.worlds.get(system.name)
        sites.append(
            Site(system.at, system.name, icon, world.owner if world else None, str(world.income) if world else "")
        )
    return Board(
        owners=view.houses,
        terrains=(_SPACE, *(Terrain(kind, *looks) for kind, looks in zip(kinds, _OBSTACLES, strict=False))),
        cells=tuple(Cell(at, blocked.get(at, 0)) for at in chart.hexes),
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
