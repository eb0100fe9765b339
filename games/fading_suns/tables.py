"""The fixed facts of tables.toml."""

from importlib.resources import files

import msgspec
from msgspec import Struct


class _Table(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class ChartRow(_Table, frozen=True):
    least: int
    most: int
    victory_points: int
    bonus_dice: int
    accomplishment: str


class Weapon(_Table, frozen=True):
    dice: int
    traits: tuple[str, str]  # rolled when an attack names none


class Limits(_Table, frozen=True):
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


class Tables(_Table, frozen=True):
    characteristics: tuple[str, ...]
    chart: tuple[ChartRow, ...]
    weapons: dict[str, Weapon]
    limits: Limits


TABLES = msgspec.toml.decode(files(__package__).joinpath("tables.toml").read_bytes(), type=Tables)
LIMITS = TABLES.limits
