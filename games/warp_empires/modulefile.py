"""Reading a module's TOML, and house rules laid over it. A faulty file is refused with the key and the cause."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib.resources import files

from msgspec.structs import replace

from engine.house_rules import lay_over
from engine.tables import typed
from engine.toml_files import read_toml
from games.warp_empires.maps import OFF_MAP, code
from games.warp_empires.module import FixedMap, Module
from games.warp_empires.modulechecks import check_maps, check_tables


def bundled(name: str) -> Module:
    return read_module((files("games.warp_empires") / "modules" / f"{name}.toml").read_text(encoding="utf-8"))


@lru_cache(maxsize=8)
def read_module(text: str) -> Module:
    """Of any size, since a stored game's may be larger than the host now takes from a file."""
    return _checked(typed(read_toml(text, largest=len(text)), Module))


def with_house_rules(module: Module, text: str) -> Module:
    return _checked(lay_over(module, text)) if text else module


def _checked(module: Module) -> Module:
    module = _respelt(module)
    check_tables(module)
    check_maps(module)
    return module


def speller(names: Iterable[str]) -> Callable[[str], str]:
    """Gives a name in any letter case its own spelling, and leaves an unknown one for the checks."""
    spellings = {name.casefold(): name for name in names}
    return lambda name: spellings.get(" ".join(name.split()).casefold(), name)


def _respelt(module: Module) -> Module:
    terrain, unit, plan = speller(module.terrains), speller(module.units), module.random_map
    if plan:
        table, ring = tuple(map(terrain, plan.table)), tuple(map(terrain, plan.ring))
        plan = replace(plan, table=table, ring=ring, capital=terrain(plan.capital))
    return replace(
        module,
        cards={name: replace(card, terrain=terrain(card.terrain)) for name, card in module.cards.items()},
        rules=replace(module.rules, recruit_in=tuple(map(terrain, module.rules.recruit_in))),
        setup=replace(module.setup, units=tuple(map(unit, module.setup.units))),
        victory=replace(module.victory, king=unit(module.king)),
        maps={name: respelt_map(module, fixed) for name, fixed in module.maps.items()},
        random_map=plan,
    )


def respelt_map(module: Module, plan: FixedMap) -> FixedMap:
    terrain, unit = speller(module.terrains), speller(module.units)
    places = [place for group in plan.territories.values() for place in group]
    place, mark = speller(places), speller(map(code, places))
    territories: dict[str, tuple[str, ...]] = {}
    for name, group in plan.territories.items():
        territories[terrain(name)] = territories.get(terrain(name), ()) + group
    return replace(
        plan,
        rows=tuple(" ".join(map(mark, row.replace("…", OFF_MAP).split())) for row in plan.rows),
        territories=territories,
        capitals=tuple(tuple(map(place, capitals)) for capitals in plan.capitals),
        handicaps={place(capital): handicaps for capital, handicaps in plan.handicaps.items()},
        garrisons={
            place(capital): {place(at): tuple(map(unit, units)) for at, units in posts.items()}
            for capital, posts in plan.garrisons.items()
        },
    )
