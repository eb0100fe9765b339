"""Copying a whole database. A backup is an SQLite file, whichever database it came from."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, func, select, text, types
from sqlmodel import SQLModel

from pbem.errors import PbemError
from pbem.store.database import Database, sqlite_url

_BATCH = 100


class Damaged(PbemError):
    def __init__(self) -> None:
        super().__init__("The database is damaged, so no backup was written over a good one; use `pbem restore`.")


def is_whole(path: Path) -> bool:
    """Whether the file is a database of ours with every page sound."""
    try:
        with closing(sqlite3.connect(path)) as file:
            file.execute("SELECT version_num FROM alembic_version, game, outbox LIMIT 1")
            seedless = file.execute("SELECT 1 FROM game WHERE length(seed) != 64").fetchone()
            return not seedless and file.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    except sqlite3.Error:
        return False


def _copy_rows(source: Connection, target: Connection, tables: list[Table]) -> None:
    for table in tables:
        for rows in source.execute(select(table), execution_options={"yield_per": _BATCH}).mappings().partitions():
            target.execute(table.insert(), [dict(row) for row in rows])


def _reflect(source: Connection) -> MetaData:
    """The schema as it stands, which before an upgrade is not that of the models."""
    found = MetaData()
    found.reflect(source, only=lambda name, _: name == "alembic_version" or name in SQLModel.metadata.tables)
    for table in found.tables.values():
        for column in table.columns:
            column.server_default = None
            column.type = column.type.as_generic()
            if isinstance(column.type, types.JSON):
                column.type = types.JSON(none_as_null=bool(column.nullable))
    return found


def write_backup(database: Database, path: Path) -> None:
    """A consistent copy, even while others write. It takes the place of an older file only once it is verified."""
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    partial.touch(mode=0o600)
    try:
        with database.reading() as source:
            if database.is_sqlite:
                with closing(sqlite3.connect(partial)) as file:
                    live = source.connection.driver_connection
                    assert live is not None
                    live.backup(file)
            else:
                source.exec_driver_sql("SET LOCAL TIME ZONE 'UTC'")
                schema = _reflect(source)
                with closing(Database(sqlite_url(partial))) as copy, copy.writing() as target:
                    schema.create_all(target)
                    _copy_rows(source, target, schema.sorted_tables)
        if not is_whole(partial):
            raise Damaged
        with closing(sqlite3.connect(partial)) as file:
            file.execute("PRAGMA journal_mode=DELETE")
        with partial.open("rb") as written:
            os.fsync(written.fileno())
        partial.replace(path)
    except sqlite3.DatabaseError as error:
        if isinstance(error, sqlite3.OperationalError):
            raise PbemError(f"No backup was written ({error}); check the disk space and permissions.") from None
        raise Damaged from None
    finally:
        partial.unlink(missing_ok=True)


def replace_contents(source: Connection, target: Connection) -> None:
    """Both must have this release's schema."""
    tables = SQLModel.metadata.sorted_tables
    for table in reversed(tables):
        target.execute(table.delete())
    _copy_rows(source, target, tables)
    if target.dialect.name == "postgresql":
        for table in tables:
            if "id" in table.columns:
                highest = target.scalar(select(func.max(table.c.id))) or 0
                sequence = "SELECT setval(pg_get_serial_sequence(:table, 'id'), :next, false)"
                target.execute(text(sequence), {"table": table.name, "next": highest + 1})
