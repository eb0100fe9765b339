"""The map as the host draws it."""

from collections.abc import Sequence

from engine.board import Board, Cell, Force, Icon, Move, Site, Terrain
from engine.hexes import Hex
from engine.names import either
from games.warp_empires.maps import code
from games.warp_empires.view import View


def _anchor(cells: tuple[Hex, ...]) -> Hex:
    """A name hangs below its cell, so the best one has more of its territory beneath it."""
    return next((at for at in cells if (at[0], at[1] + 1) in cells), cells[0])


def arrow(view: View, path: Sequence[str], owner: str | None) -> Move:
    return Move(tuple(_anchor(view.atlas[place].cells) for place in path), owner)


def board(view: View) -> Board:
    module, territories = view.module, view.atlas.territories
    terrains = list(module.terrains)
    richest = max(terrain.revenue for terrain in module.terrains.values())
    icons: dict[str, Icon] = {
        name: "major" if terrain.revenue == richest else "minor"
        for name, terrain in module.terrains.items()
        if terrain.revenue
    }
    revenues = {
        icon: {module.terrains[name].revenue for name in icons if icons[name] == icon} for icon in icons.values()
    }
    centre = {place: _anchor(territory.cells) for place, territory in territories.items()}
    return Board(
        owners=tuple(view.realms),
        terrains=tuple(
            Terrain(name if terrain.passable else f"{name} (no entry)", terrain.colour, terrain.glyph)
            for name, terrain in module.terrains.items()
        ),
        cells=tuple(
            Cell(at, terrains.index(territory.terrain), place)
            for place, territory in territories.items()
            for at in territory.cells
        ),
        sites=tuple(
            Site(
                centre[place], place, icons.get(it.terrain), view.markers.get(place), str(it.revenue or ""), code(place)
            )
            for place, it in territories.items()
        ),
        forces=tuple(
            Force(centre[place], stack.owner if stack.owner in view.realms else None, stack.size)
            for place, stack in view.stacks.items()
        ),
        moves=tuple(arrow(view, trail.path, trail.owner) for trail in view.trails),
        battles=tuple(centre[place] for place in view.battles),
        icons=tuple((icon, f"revenue {either(list(map(str, sorted(some))))}") for icon, some in revenues.items()),
        coordinates=False,
    )
