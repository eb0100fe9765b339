"""A game's own tables: the standard ones under its house rules, refused unless they can be played."""

import re
from collections.abc import Iterable
from functools import lru_cache

from msgspec.structs import asdict

from engine.house_rules import lay_over
from engine.validation import known, refuse
from games.emporex.tables import TABLES, AddedEvent, Kind, Tables
from games.emporex.units import DAMPER, MESSIAH, MONSTER, NEUTRAL, NOBLE, NUKE, SHIP

MOST_HOUSES = 4  # the map's corners
_NAME = re.compile(r"(?=.{2,30}$)(?!\d+\b)[^\W_]+(?:(?:[ '-]|' )[^\W_]+)*")
_ORDER_WORDS = {"all", "at", "on", "in", "from", "to", "with", "vs", "against", "gift", "upgraded", "hired", "fixed"}
_ALWAYS = {"role", "cost", "dice", "plural", "aliases", "singular"}
_IN_BATTLE = {"bonus", "when", "first_strike", "home", "psychic"}
# The units that the rules know by name, and the traits that mean something for each.
_SPECIAL = {SHIP: _ALWAYS | {"capacity"}, NUKE: _ALWAYS, DAMPER: _ALWAYS, NOBLE: _ALWAYS | _IN_BATTLE}
_SPECIAL[MONSTER] = _ALWAYS | _IN_BATTLE | {"hits", "negates", "machine"}


@lru_cache(maxsize=64)
def tables_under(house_rules: str) -> Tables:
    tables = lay_over(TABLES, house_rules)
    if house_rules:
        for check in (_check_names, _check_units, _check_events, _check_sales, _check_setup):
            check(tables)
    return tables


def check_name(where: str, name: str) -> None:
    if not _NAME.fullmatch(name):
        refuse(where, f'"{name[:40]}" cannot be typed in an order; use 2 to 30 letters, with no number in front')
    if taken := _ORDER_WORDS.intersection(name.lower().split()):
        refuse(where, f'"{name}" has the word "{min(taken)}", which orders need for themselves; rename it')


def _check_names(tables: Tables) -> None:
    terrain = tables.terrain
    places = [*tables.worlds, *terrain.stations, *terrain.voids, *(gate for pair in terrain.gates for gate in pair)]
    nobles = [name for names in tables.nobles.values() for name in names]
    other_names = [it for kind in tables.units.values() for it in (*kind.aliases, kind.plural, kind.singular) if it]
    groups = {"worlds or terrain": places, "allies": tables.allies, "units": [*tables.units, *other_names]}
    for where, names in (groups | {"nobles": nobles}).items():
        for name in names:
            check_name(where, name)
    for name in (*nobles, *tables.houses):
        if not name.isalpha():
            refuse("nobles", f'the name of a noble or a House is one word of letters, and "{name}" is not')
    _check_distinct([*places, *tables.allies, *nobles, NEUTRAL])
    _check_distinct([*tables.units, *nobles])


def _check_distinct(names: Iterable[str]) -> None:
    seen: set[str] = set()
    for name in names:
        if name.casefold() in seen:
            refuse(f'The name "{name}"', "two things have it, and orders could not tell them apart; rename one")
        seen.add(name.casefold())


def _check_units(tables: Tables) -> None:
    for name in _SPECIAL:
        if name not in tables.units or tables.units[name].role != TABLES.units[name].role:
            refuse(f"units.{name}", "the rules need it, so it must stay, and keep its role")
    for name, traits in (_SPECIAL | dict.fromkeys(tables.capacities, _SPECIAL[SHIP])).items():
        plain = asdict(Kind())
        if odd := [key for key, it in asdict(tables.units[name]).items() if key not in traits and it != plain[key]]:
            refuse(f"units.{name}.{odd[0]}", "only an army can have that; leave it out")
    for name, kind in tables.units.items():
        if kind.role not in ("army", "ship") and name not in _SPECIAL:
            refuse(f"units.{name}.role", 'a new unit is an army or a ship; leave the role out, or write "ship"')
        if kind.role == "ship" and name != SHIP and not kind.cost:
            refuse(f"units.{name}", "a new ship needs a price; add one, as in cost = 15")
        if kind.capacity and kind.role != "ship":
            refuse(f"units.{name}.capacity", 'only a ship carries anything; add role = "ship"')
        if kind.self_transport and kind.defender:
            refuse(f"units.{name}", "a defender never moves, so it cannot have self_transport")
        if "at home" in (kind.when, kind.first_strike) and not kind.home:
            refuse(f"units.{name}", '"at home" needs a world; add one, as in home = "Mox"')
        if kind.bonus and kind.when == "never":
            refuse(f"units.{name}", 'its bonus needs a time; add one, as in when = "attacking"')
    if not tables.army_kinds:
        refuse("units", "there must be at least one army")


def _check_events(tables: Tables) -> None:
    for name, row in tables.events.items():
        if isinstance(row, AddedEvent):
            if not _NAME.fullmatch(name):
                refuse("events", f'"{name[:40]}" will not do for a name; use 2 to 30 letters, with no number in front')
            known(f"events.{name}.effects", row.effects, TABLES.events, "built-in event")
        elif name not in TABLES.events:
            example = f'{{ totals = {list(row)}, effects = ["Blademaster"] }}'
            refuse(f"events.{name}", f"it is new, so say what it does, as in {example}")
        if tables.event_totals[name] and MESSIAH in tables.effects_of(name) and MESSIAH not in tables.units:
            refuse(f"units.{MESSIAH}", "an event brings it; give that event's total to another, or keep the unit")


def _check_sales(tables: Tables) -> None:
    for where, kinds in tables.unit_lists.items():
        if barred := {NOBLE, MONSTER}.intersection(kinds):
            refuse(where, f"no {min(barred)} can be sold or dealt; take it out")
    for name, row in tables.worlds.items():
        if row.roots and row.roots not in tables.army_kinds - tables.self_movers:
            refuse(f"worlds.{name}.roots", "it must be an army that has no self_transport")
    for name, ally in tables.allies.items():
        if DAMPER in ally.sells:
            refuse(f"allies.{name}", f"a {DAMPER} belongs to its world, so no ally can supply one")


def _check_setup(tables: Tables) -> None:
    setup, houses = tables.setup, len(tables.houses)
    if not 2 <= houses <= MOST_HOUSES:
        refuse("nobles", f"it lists the Houses, and there must be 2 to {MOST_HOUSES}")
    if len(tables.worlds) < houses + 4:
        refuse("worlds", "there must be at least 4 besides the homeworlds")
    if len(tables.worlds) > tables.numbers.map_size**2 * 0.6:
        refuse("numbers.map_size", f"{len(tables.worlds)} worlds need a larger map")
    for house, names in tables.nobles.items():
        if len(names) <= setup.nobles:
            refuse(f"nobles.{house}", f"it needs more names than the {setup.nobles} that a House starts with")
    for key, table in (("allies", setup.allies), ("worlds_to_win", setup.worlds_to_win)):
        if not set(range(2, houses + 1)) <= set(table) <= set(TABLES.setup.allies):
            refuse(f"setup.{key}", f"it needs a figure for each number of Houses from 2 to {houses}, and no other")
    for count in range(2, houses + 1):
        if setup.allies[count] * count > len(tables.allies):
            cause = f"{count} Houses cannot have {setup.allies[count]} each of {len(tables.allies)} allies; lower it"
            refuse(f"setup.allies.{count}", cause)
        if setup.worlds_to_win[count] > len(tables.worlds):
            refuse(f"setup.worlds_to_win.{count}", f"there are only {len(tables.worlds)} worlds; lower it")
