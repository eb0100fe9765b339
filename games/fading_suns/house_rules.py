"""Whether a GM's house rules make tables that can be played with."""

from functools import lru_cache

from engine.forms import Order
from engine.lines import read_line
from engine.validation import known, refuse
from games.fading_suns.actions import Entry, SetWeapons
from games.fading_suns.chart import HIGHEST_GOAL
from games.fading_suns.orders import grammar_of
from games.fading_suns.post import same_name
from games.fading_suns.slots import LONGEST_NAME, is_trait_name
from games.fading_suns.tables import Tables, tables_of

_NAMING = f"a name has up to {LONGEST_NAME} letters, spaces and hyphens"


@lru_cache(maxsize=64)
def checked_tables(house_rules: str) -> Tables:
    tables = tables_of(house_rules)
    if house_rules:
        _check_characteristics(tables)
        _check_chart(tables)
        _check_weapons(tables, house_rules)
    return tables


def _check_characteristics(tables: Tables) -> None:
    for place, name in enumerate(tables.characteristics):
        if not is_trait_name(name):
            refuse("characteristics", f'"{name}" cannot be typed in a roll; {_NAMING}')
        if same_name(name, tables.characteristics[:place]):
            refuse("characteristics", f'it has "{name}" twice; take one out')


def _check_chart(tables: Tables) -> None:
    remedy = f"give the whole chart, with one row for each number from 1 to {HIGHEST_GOAL}"
    for row in tables.chart:
        if not 1 <= row.least <= row.most <= HIGHEST_GOAL:
            refuse("chart", f"a row runs from {row.least} to {row.most}; {remedy}")
    for roll in range(1, HIGHEST_GOAL + 1):
        if (rows := sum(row.least <= roll <= row.most for row in tables.chart)) != 1:
            refuse("chart", f"a roll of {roll} is in {rows} rows; {remedy}")


def _check_weapons(tables: Tables, house_rules: str) -> None:
    most = tables.limits.damage_dice
    for name, weapon in tables.weapons.items():
        if not 1 <= weapon.dice <= most:
            refuse(f"weapons.{name}.dice", f"it must be from 1 to {most}, which is limits.damage_dice")
        read = is_trait_name(name) and grammar_of(house_rules).read(None, read_line(f"weapons {name}"))
        if not isinstance(read, Order) or read.action != SetWeapons((Entry(name, weapon.dice),), None):
            refuse(f"weapons.{name}", f'it cannot be typed after "/weapons"; {_NAMING}')
        inborn, skill = weapon.traits
        known(
            f"weapons.{name}.traits",
            [same_name(inborn, tables.characteristics) or inborn],
            tables.characteristics,
            "characteristic",
        )
        if not is_trait_name(skill) or same_name(skill, tables.characteristics):
            refuse(f"weapons.{name}.traits", f'"{skill}" cannot be a skill; give a characteristic and then a skill')
