"""A game's fixed facts, kept in TOML and checked as they load."""

from importlib.resources import files
from typing import TypeVar

import msgspec
from msgspec import Struct


class Table(Struct, frozen=True, forbid_unknown_fields=True):
    """Subclass this, with `frozen=True`, for the file and for each kind of row. A misspelt key is then an error."""


T = TypeVar("T", bound=Table)


def load_tables(package: str, kind: type[T]) -> T:
    """Read the package's tables.toml."""
    return msgspec.toml.decode(files(package).joinpath("tables.toml").read_bytes(), type=kind)
