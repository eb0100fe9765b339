"""The fixed facts of tables.toml."""

from engine.tables import Table, load_tables


class ChartRow(Table, frozen=True):
    least: int
    most: int
    victory_points: int
    bonus_dice: int
    accomplishment: str


class Weapon(Table, frozen=True):
    dice: int
    traits: tuple[str, str]  # rolled when an attack names none


class Limits(Table, frozen=True):
    players: int
    cast: int
    entries: int
    calls: int
    level: int
    damage_dice: int
    plain_dice: int
    sides: int
    commands: int
    rolls: int
    letters: int
    lines: int


class Tables(Table, frozen=True):
    characteristics: tuple[str, ...]
    chart: tuple[ChartRow, ...]
    weapons: dict[str, Weapon]
    limits: Limits


TABLES = load_tables(__package__, Tables)
LIMITS = TABLES.limits
