"""The fixed facts of tables.toml, and a campaign's own under its house rules."""

import re
from functools import lru_cache
from itertools import cycle
from typing import Annotated

from msgspec import Meta

from engine.house_rules import lay_over
from engine.tables import Table, load_tables


class ChartRow(Table, frozen=True):
    least: int
    most: int
    victory_points: Annotated[int, Meta(ge=0, le=30)]
    bonus_dice: Annotated[int, Meta(ge=0, le=30)]
    accomplishment: Annotated[str, Meta(min_length=1, max_length=40)]


class Weapon(Table, frozen=True):
    dice: int
    traits: tuple[str, str]  # rolled when an attack names none


class Limits(Table, frozen=True):
    """The lower bounds leave room for the rulebook's examples."""

    players: Annotated[int, Meta(ge=1, le=20)]
    cast: Annotated[int, Meta(ge=1, le=200)]
    entries: Annotated[int, Meta(ge=15, le=200)]
    calls: Annotated[int, Meta(ge=1, le=20)]
    level: Annotated[int, Meta(ge=12, le=99)]
    damage_dice: Annotated[int, Meta(ge=8, le=100)]
    plain_dice: Annotated[int, Meta(ge=3, le=200)]
    sides: Annotated[int, Meta(ge=20, le=10_000)]
    commands: Annotated[int, Meta(ge=10, le=200)]
    rolls: Annotated[int, Meta(ge=2, le=50)]
    letters: Annotated[int, Meta(ge=1000, le=50_000)]
    lines: Annotated[int, Meta(ge=20, le=1000)]


class Tables(Table, frozen=True):
    characteristics: Annotated[tuple[str, ...], Meta(min_length=1, max_length=30)]
    chart: tuple[ChartRow, ...]
    weapons: Annotated[dict[str, Weapon], Meta(min_length=1, max_length=200)]
    limits: Limits
    damage_goal: Annotated[int, Meta(ge=1, le=20)] = 13

    def row(self, roll: int) -> ChartRow:
        return next(row for row in self.chart if row.least <= roll <= row.most)

    def example(self, text: str) -> str:
        """An example written for the standard tables, with a stand-in for each name that these lack."""
        for standard, here in (TABLES.characteristics, self.characteristics), (TABLES.weapons, self.weapons):
            added = [name for name in here if name not in standard]
            for gone, stand_in in zip([name for name in standard if name not in here], cycle([*added, *here])):
                text = stand_in.join(re.split(rf"\b{gone}\b", text))
        return text


TABLES = load_tables(__package__, Tables)


@lru_cache(maxsize=64)
def tables_of(house_rules: str) -> Tables:
    return lay_over(TABLES, house_rules)
