"""The deal: a map, and each House's start."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from engine.dice import Dice
from engine.ruleset import RuleError
from games.emporex.fair_deal import matched_allies, symmetrical_map
from games.emporex.map_drawing import BLANK, Sketch, fair_map
from games.emporex.options import EmporexOptions
from games.emporex.state import House, State, World
from games.emporex.tables import Tables
from games.emporex.units import NEUTRAL, Force, Unit, units_of


def new_game(
    seats: Sequence[str],
    options: EmporexOptions,
    dice: Dice,
    sketch: Sketch = BLANK,
    patrons: Mapping[str | None, Sequence[str]] | None = None,
) -> State:
    """A scenario may have sketched the map, and given some Houses their allies."""
    tables = options.tables
    houses = [house for house in tables.houses if house in seats]
    if len(houses) != len(seats) or len(houses) < 2:
        raise RuleError(f"Emporex takes two to four of these seats: {', '.join(tables.houses)}.")
    spare = [house for house in tables.houses if house not in houses]
    given = {ally: patron for patron, allies in (patrons or {}).items() for ally in allies}
    takers, each = [house for house in houses if house not in (patrons or {})], tables.setup.allies[len(houses)]
    is_fair_deal = options.deal == "fair"
    starmap = symmetrical_map(houses, options, dice.stream("map")) if is_fair_deal and sketch == BLANK else None
    starmap = starmap or fair_map(houses + spare, options, dice.stream("map"), sketch)
    purses = [sum(dice.stream(f"solats {house}").rolls(tables.setup.solat_dice)) for house in houses]
    if is_fair_deal:
        dealt = given | matched_allies(starmap, tables, given, takers, each, dice.stream("allies"))
        purses = purses[:1] * len(houses)
    else:
        deck = dice.stream("allies").shuffled(ally for ally in tables.allies if ally not in given)
        dealt = given | dict(zip(deck, takers * each, strict=False))
    state = State(
        options=replace(options, scenario=""),  # it holds secrets, and has done its work
        map=starmap,
        houses=dict(zip(houses, map(House, purses), strict=True)),
        queue=list(houses),
        worlds={name: World(name if name in houses else None, row.income) for name, row in tables.worlds.items()},
        allies={ally: dealt[ally] for ally in sorted(dealt)},
        forces={},
    )
    for house in houses:
        state.forces[house] = {house: starting_force(tables, house, state.allies_of(house))}
    state.forces[NEUTRAL] = {home: Force(units_of(tables.setup.spare_homeworld)) for home in spare}
    state.tidy()
    return state


def starting_force(tables: Tables, house: str, allies: Sequence[str]) -> Force:
    units = units_of(tables.setup.units) + default_start(house, tables)
    for ally in allies:
        units += [Unit(unit.kind, ally=ally, gift=True) for unit in units_of(tables.allies[ally].gift)]
    return Force(units, list(tables.nobles[house][: tables.setup.nobles]))


def default_start(house: str, tables: Tables) -> list[Unit]:
    """One army of each of the homeworld's own kinds, or two of its only kind."""
    kinds = tables.own_armies(house)
    return list(map(Unit, kinds[:1] + kinds[-1:]))
