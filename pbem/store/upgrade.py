"""Bringing a database to this release's schema."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from pbem.errors import PbemError
from pbem.store.database import Database

# Named here so that an up-to-date database is opened without importing Alembic, which is slow.
HEAD = "0003"
MIGRATIONS = Path(__file__).with_name("migrations")


def _version(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(text("SELECT version_num FROM alembic_version"))  # type: ignore[no-any-return]


def is_blank(database: Database) -> bool:
    with database.reading() as connection:
        return _version(connection) is None


def upgrade(database: Database, back_up: Callable[[str], object] | None = None) -> None:
    """`back_up` is called with the old version before anything changes."""
    with database.reading() as connection:
        version = _version(connection)
    if version == HEAD:
        return

    from alembic import command
    from alembic.config import Config
    from alembic.script import ScriptDirectory

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    if version is not None:
        if version not in {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}:
            raise PbemError(f"This data was written by a newer pbem (schema {version}); upgrade pbem to open it.")
        if back_up:
            back_up(version)
    if database.is_sqlite:
        # SQLite alters a table by copying it, which foreign keys would veto or cascade from.
        with database.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
    try:
        with database.writing() as connection:
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    finally:
        database.close()
