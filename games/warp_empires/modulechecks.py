"""Whether a module's tables and maps make a game that can be played."""

import re
from collections.abc import Collection, Iterable

from engine import hexes
from engine.validation import known, refuse
from games.warp_empires.atlas import Atlas
from games.warp_empires.maps import MOST_COLUMNS, OFF_MAP, RANDOM, code, fixed_map
from games.warp_empires.module import REBELS, FixedMap, Module, RandomMap

_WITH_AMOUNT = ("move", "rebels", "gold", "foresee", "battle_unit", "battle_force", "battle_force_each")
_WITH_TERRAIN = ("rebels", "blight")
_RESERVED = ("against", "all", "and", "at", "but", "cards", "from", "on", "to", "via", "vs", "with", REBELS.lower())
_NAME = re.compile(r"(?=.{2,24}\Z)[A-Za-z]{2,}(?:[ '-][A-Za-z]+){0,4}")
_ONE_WORD = re.compile(r"[A-Za-z]{3,12}")
TERRITORIES_PER_PLAYER = 10


def _check_names(key: str, names: Iterable[str], one_word: bool = False) -> None:
    """Every name must be one that an order can hold."""
    seen: set[str] = set()
    for name in names:
        if one_word and not _ONE_WORD.fullmatch(name):
            refuse(key, f'"{name}" must be one word of 3 to 12 letters, A to Z')
        if not _NAME.fullmatch(name):
            refuse(key, f'"{name}" must be 2 to 24 characters: letters from A to Z, spaces, hyphens, apostrophes')
        if taken := [word for word in name.lower().split() if word in _RESERVED]:
            refuse(key, f'"{name}" holds the word {taken[0].upper()}, which orders use')
        if name.lower() in seen:
            refuse(key, f'"{name}" is given twice')
        seen.add(name.lower())


def check_tables(module: Module) -> None:
    """All but the maps: the part of a module that a running game keeps."""
    _check_names("seats.names", module.seats.names, one_word=True)
    if module.seats.least > len(module.seats.names):
        refuse("seats.least", f"only {len(module.seats.names)} seats are named")
    _check_names("terrains", module.terrains)
    for name, terrain in module.terrains.items():
        if terrain.revenue and not terrain.passable:
            refuse(f"terrains.{name}.revenue", "no unit could enter it to take control")
    paying = [name for name, terrain in module.terrains.items() if terrain.revenue]
    known("rules.recruit_in", module.rules.recruit_in, paying, "terrain with revenue called")
    _check_units(module)
    _check_cards(module, paying)


def _check_units(module: Module) -> None:
    _check_names("units", [spelling for name, unit in module.units.items() for spelling in (name, *unit.aliases)])
    for name, unit in module.units.items():
        if unit.fort != (unit.speed == "none"):
            refuse(f"units.{name}.speed", 'fortifications, and only they, have the speed "none"')
    if not any(unit.count for unit in module.units.values()):
        refuse("units", "no kind has a count above 0, so the chit pile is empty")
    known("setup.units", module.setup.units, module.units, "unit")
    if king := module.king:
        known("victory.king", [king], module.units, "unit")
        if module.units[king].count:
            refuse(f"units.{king}.count", "it must be 0, since a King cannot be recruited")
        if module.setup.units.count(king) != 1:
            refuse("setup.units", f'it must hold "{king}" once, as victory.king names that unit')


def _check_cards(module: Module, paying: Collection[str]) -> None:
    _check_names("cards", [spelling for name, card in module.cards.items() for spelling in (name, *card.aliases)])
    for name, card in module.cards.items():
        for key, value, takers in (("amount", card.amount, _WITH_AMOUNT), ("terrain", card.terrain, _WITH_TERRAIN)):
            if bool(value) != (card.effect in takers):
                refuse(f"cards.{name}.{key}", f'the effect "{card.effect}" {"takes none" if value else "needs one"}')
        if card.terrain:
            known(f"cards.{name}.terrain", [card.terrain], paying, "terrain with revenue called")
        if card.side != "either" and not card.battle:
            refuse(f"cards.{name}.side", "only a battle card has a side")
        if card.intrigue and (card.battle or card.effect in ("move", "negate_move")):
            refuse(f"cards.{name}.intrigue", "intrigue is played before anything moves")
        if card.spell and card.effect == "move":
            refuse(f"cards.{name}.spell", "a Move card cannot be a spell")
    if not any(card.effect == "move" for card in module.cards.values()):
        refuse("cards", 'none has the effect "move", so no unit could ever move')


def check_maps(module: Module) -> None:
    if not module.maps and not module.random_map:
        refuse("maps", "there must be a fixed map, or a random_map")
    if RANDOM in module.maps:
        refuse(f"maps.{RANDOM}", "that name is kept for the random map")
    for name, plan in module.maps.items():
        check_drawing(module, f"maps.{name}", plan)
        _check_geography(module, name, plan)
    if module.random_map:
        _check_random_map(module, module.random_map)


def _player_counts(module: Module) -> range:
    return range(module.seats.least, len(module.seats.names) + 1)


def _check_places(module: Module, key: str, places: Collection[str]) -> None:
    _check_names(key, [*module.seats.names, *places], one_word=True)
    by_code: dict[str, str] = {}
    for place in places:
        if by_code.setdefault(code(place), place) != place:
            refuse(key, f'"{by_code[code(place)]}" and "{place}" must differ in their first three letters')


def check_drawing(module: Module, key: str, plan: FixedMap) -> None:
    known(f"{key}.territories", plan.territories, module.terrains, "terrain")
    places = [place for group in plan.territories.values() for place in group]
    _check_places(module, f"{key}.territories", places)
    codes = [OFF_MAP, *map(code, places)]
    for number, row in enumerate(plan.rows):
        known(f"{key}.rows[{number}]", row.split(), codes, "territory that starts with")
        if len(row.split()) > MOST_COLUMNS:
            refuse(f"{key}.rows[{number}]", f"a row has {MOST_COLUMNS} cells at most")
    drawn = set(" ".join(plan.rows).split())
    for place in places:
        if code(place) not in drawn:
            refuse(f"{key}.rows", f'{place} has no cell; write "{code(place)}" where it lies')


def _check_geography(module: Module, name: str, plan: FixedMap) -> None:
    key, atlas = f"maps.{name}", fixed_map(module, name)
    counts = _player_counts(module)
    if [len(capitals) for capitals in plan.capitals] != list(counts):
        refuse(f"{key}.capitals", f"it needs one list for each number of players, from {counts[0]} to {counts[-1]}")
    for capitals in plan.capitals:
        _check_names(f"{key}.capitals", capitals)
        known(f"{key}.capitals", capitals, atlas.settlements, "territory with revenue called")
    check_land(key, atlas, plan.capitals[0][0])
    reached = atlas.distances(plan.capitals[0][0])
    every_capital = [capital for capitals in plan.capitals for capital in capitals]
    known(f"{key}.handicaps", plan.handicaps, every_capital, "capital")
    for capital, handicaps in plan.handicaps.items():
        if len(handicaps) != len(counts):
            cause = f"it needs a number for each number of players, from {counts[0]} to {counts[-1]}"
            refuse(f"{key}.handicaps.{capital}", cause)
    known(f"{key}.garrisons", plan.garrisons, every_capital, "capital")
    holders = {capital: capital for capital in every_capital}
    for capital, garrisons in plan.garrisons.items():
        known(f"{key}.garrisons.{capital}", garrisons, reached, "territory that units can reach called")
        for place, units in garrisons.items():
            at = f"{key}.garrisons.{capital}.{place}"
            known(at, units, module.units, "unit")
            if module.king in units:
                refuse(at, "a King starts in the capital, through setup.units")
            if holders.setdefault(place, capital) != capital:
                refuse(at, f"whoever starts at {holders[place]} has that territory")


def check_land(key: str, atlas: Atlas, start: str) -> None:
    for place, territory in atlas.territories.items():
        if not _in_one_piece(territory.cells):
            refuse(f"{key}.rows", f"the cells of {place} do not all touch")
    for place in atlas.settlements:
        if place not in atlas.distances(start):
            refuse(f"{key}.rows", f"no unit could get from {start} to {place}")


def _in_one_piece(cells: tuple[hexes.Hex, ...]) -> bool:
    joined = hexes.distances(cells[0], lambda at: (other for other in hexes.neighbours(at) if other in cells))
    return len(joined) == len(cells)


def _check_random_map(module: Module, plan: RandomMap) -> None:
    paying = [name for name, terrain in module.terrains.items() if terrain.revenue]
    known("random_map.table", plan.table, module.terrains, "terrain")
    known("random_map.capital", [plan.capital], paying, "terrain with revenue called")
    known("random_map.ring", plan.ring, paying, "terrain with revenue called")
    if not any(module.terrains[name].passable and name not in paying for name in plan.table):
        refuse("random_map.table", "it needs a passable terrain with no revenue, to lay round the capitals")
    counts = _player_counts(module)
    if len(plan.sizes) != len(counts):
        refuse("random_map.sizes", f"it needs one size for each number of players, from {counts[0]} to {counts[-1]}")
    for players, size in zip(counts, plan.sizes, strict=True):
        if size < players * TERRITORIES_PER_PLAYER:
            refuse("random_map.sizes", f"{players} players need {players * TERRITORIES_PER_PLAYER} territories")
    _check_places(module, "random_map.names", plan.names)
    if len(plan.names) < max(plan.sizes):
        refuse("random_map.names", f"the largest map needs {max(plan.sizes)} names, and there are {len(plan.names)}")
