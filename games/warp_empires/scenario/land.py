"""A scenario's map, and capitals for the seats that it gives none."""

from collections.abc import Sequence

from engine.toml_files import known_key
from engine.validation import refuse
from games.warp_empires.atlas import Atlas
from games.warp_empires.maps import drawn_map, fixed_map, rows_of
from games.warp_empires.module import FixedMap, Module
from games.warp_empires.modulechecks import check_drawing, check_land
from games.warp_empires.modulefile import respelt_map
from games.warp_empires.scenario.format import Land, Realm, Scenario, entries, things


def place_in(atlas: Atlas, key: str, written: str) -> str:
    place = known_key(key, written, atlas.territories, "territory")
    if not atlas[place].passable:
        refuse(key, f"{place} is {atlas[place].terrain} terrain, which no unit can enter")
    return place


def atlas_of(module: Module, land: Land, present: Atlas | None) -> Atlas:
    """A drawing, a map of the module's or the present one, with any territories given another terrain."""
    if land.rows:
        present = None
    elif land.name and (land.name in module.maps or not (present and present.name.lower() == land.name.lower())):
        present = fixed_map(module, known_key("", land.name, module.maps, "fixed map"))
    elif present is None:
        refuse("map", "it needs a name or rows, since the game's own map is random")
    ground = {place: it.terrain for place, it in present.territories.items()} if present else {}
    given: set[str] = set()
    for terrain, places in land.territories.items():
        for place in entries(places):
            place = known_key("map.territories", place, ground, "territory") if present else place
            if place in given:
                refuse("map.territories", f"{place} is given twice")
            given.add(place)
            ground[place] = known_key("map.territories", terrain, module.terrains, "terrain")
    territories = {terrain: tuple(at for at in ground if ground[at] == terrain) for terrain in module.terrains}
    plan = respelt_map(module, FixedMap(rows_of(present) if present else land.rows, territories, ()))
    check_drawing(module, "map", plan)
    atlas = drawn_map(present.name if present else land.name or "drawn", plan, module.terrains)
    if not atlas.settlements:
        refuse("map.territories", "none has any revenue")
    check_land("map", atlas, atlas.settlements[0])
    return atlas


def _own_places(module: Module, atlas: Atlas, seat: str, realm: Realm) -> list[str]:
    """Those that the file gives to the seat, the best capital first."""
    key = f"players.{seat}"
    stacks = {
        place_in(atlas, f"{key}.forces", at): things(f"{key}.forces.{at}", units, module.unit_names, "unit")
        for at, units in (realm.forces or {}).items()
    }
    places = [at for at in stacks if stacks[at]] + [place_in(atlas, f"{key}.holds", at) for at in entries(realm.holds)]
    places.sort(key=lambda at: (-atlas[at].revenue, module.king not in stacks.get(at, ())))
    return [place_in(atlas, f"{key}.capital", realm.capital), *places] if realm.capital else places


def capitals_for(
    module: Module, atlas: Atlas, scenario: Scenario, seats: Sequence[str], usual: Sequence[str]
) -> list[str]:
    """A place of the seat's own, or else one of the usual capitals, or else the rich settlement furthest from all."""
    owned = {seat: _own_places(module, atlas, seat, realm) for seat, realm in scenario.players.items()}
    capitals = {seat: places[0] for seat, places in owned.items() if places}
    taken = [place for places in owned.values() for place in places]
    taken += [place_in(atlas, "rebels", place) for place in scenario.rebels or ()]

    def merit(place: str) -> tuple[bool, bool, int, int]:
        room = min((atlas.distances(place).get(other, 0) for other in capitals.values()), default=0)
        return place in usual, atlas[place].terrain in module.recruit_in, atlas[place].revenue, room

    for seat, own in [*zip(seats, usual, strict=False), *((seat, "") for seat in seats)]:
        free = [place for place in atlas.settlements if place not in taken and own in ("", place)]
        if seat not in capitals and free:
            capitals[seat] = max(free, key=merit)
            taken.append(capitals[seat])
        elif seat not in capitals and not own:
            refuse("map", f"no free settlement is left to be the capital of {seat}")
    return [capitals[seat] for seat in seats]
