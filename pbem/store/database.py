"""Connections and transactions. Writers take turns, in SQLite and PostgreSQL alike, so no update is ever lost."""

import fcntl
import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, bindparam, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError, InterfaceError, OperationalError
from sqlmodel import Session, select

from pbem.errors import PbemError
from pbem.store.revisions import count_changes
from pbem.store.schema import Setting

# The machine's fault, not the mail's or the game's: the work is left to be tried again.
STORAGE_ERRORS = (OperationalError, InterfaceError)
_WRITE_LOCK = 0x7062656D01
_SETTING = select(Setting.value).where(Setting.key == bindparam("key"))


class CountingSession(Session):
    """A session that keeps each game's revision."""


event.listen(CountingSession, "before_flush", count_changes)


def storage_trouble(error: DBAPIError) -> str:
    cause = " ".join(str(error.orig).split()).rstrip(".")
    if "malformed" in cause or "not a database" in cause:
        return f"The database is damaged ({cause}); use `pbem restore` with a backup, such as one in daily-backups."
    return f"The database cannot be used ({cause}); check its disk space, permissions and server."


def sqlite_url(path: Path) -> URL:
    return URL.create("sqlite", database=str(path))


def parse_url(text: str) -> URL:
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise PbemError(
            "[service] database must look like postgresql://user:password@host/name; leave it out for SQLite."
        )
    return url.set(drivername="postgresql+psycopg")


def _sqlite(url: URL) -> Engine:
    engine = create_engine(url, connect_args={"timeout": 60}, hide_parameters=True)

    @event.listens_for(engine, "connect")
    def configure(connection: Any, record: Any) -> None:
        connection.isolation_level = None  # transactions are begun below, not by the driver
        # secure_delete, because passwords are blanked in stored mail.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _postgres(url: URL) -> Engine:
    patience = {"connect_timeout": 10, "keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3}
    try:
        engine = create_engine(url, pool_pre_ping=True, hide_parameters=True, connect_args=patience)
    except ImportError:
        raise PbemError("PostgreSQL needs its driver; install pbem with the extra [postgres].") from None

    @event.listens_for(engine, "connect")
    def configure(connection: Any, record: Any) -> None:
        # A machine that freezes while it writes must not hold the write lock against its standby.
        connection.execute("SET idle_in_transaction_session_timeout = '30s'")
        connection.commit()

    return engine


class Database:
    def __init__(self, url: URL) -> None:
        self.url = url
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite(url) if self.is_sqlite else _postgres(url)
        self.fence: Callable[[Connection], None] | None = None  # raises if this daemon no longer leads
        self._writing = threading.Lock()

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Before 3.51.3, SQLite can lose a commit that one process makes while another checkpoints (its "WAL-reset
        bug"). Its own checkpoints come after a commit has let its lock go, so ours is held around both.
        """
        with self._writing, ExitStack() as held:
            if self.is_sqlite:
                folder = os.open(Path(str(self.url.database)).parent, os.O_RDONLY)
                held.callback(os.close, folder)
                fcntl.flock(folder, fcntl.LOCK_EX)
            yield

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        """One consistent snapshot, which blocks no writer."""
        with self.engine.connect() as connection:
            begin = "BEGIN" if self.is_sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"
            connection.exec_driver_sql(begin)
            yield connection

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """Commits at the end, or not at all. Never await inside it."""
        with self._alone(), self.engine.connect() as connection:
            begin = "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
            connection.exec_driver_sql(begin)
            if self.fence:
                self.fence(connection)
            yield connection
            connection.commit()

    @contextmanager
    def session(self, write: bool) -> Iterator[Session]:
        transaction = self.writing() if write else self.reading()
        with transaction as connection, CountingSession(connection, autoflush=write) as session:
            yield session
            if write:
                session.flush()

    def forget_old_pages(self) -> None:
        """Empty SQLite's log, which still holds passwords that have since been blanked. A reader defers it."""
        if self.is_sqlite:
            with (
                self._alone(),
                closing(sqlite3.connect(str(self.url.database), timeout=0)) as file,
                suppress(sqlite3.Error),
            ):
                file.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()


def setting(session: Session, key: str) -> Any:
    return session.connection().scalar(_SETTING, {"key": key})


def set_setting(session: Session, key: str, value: Any) -> None:
    session.merge(Setting(key=key, value=value))
    session.flush()
