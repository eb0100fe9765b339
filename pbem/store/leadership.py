"""Only one daemon works at a time: by a lock file with SQLite, by an advisory lock with PostgreSQL."""

import threading
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout
from sqlalchemy import Connection, text
from sqlalchemy.exc import SQLAlchemyError

from pbem.store.database import STORAGE_ERRORS, Database

_KEY = 0x7062656D
_HOLDER = text(
    f"SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND classid = 0 AND objid = {_KEY} AND granted"
    " AND database = (SELECT oid FROM pg_database WHERE datname = current_database())"
)
PULSE_SECONDS = 5
SILENCE_SECONDS = 30  # after which the server drops a frozen or unreachable leader, and its lock


class LeadLost(Exception):
    pass


PASSING = (*STORAGE_ERRORS, LeadLost)  # faults that are no game's and no mail's


class Leadership:
    def __init__(self, database: Database, data_dir: Path) -> None:
        self._database = database
        self._file = FileLock(data_dir / "daemon.lock", mode=0o600, thread_local=False)
        self._pulse: threading.Thread | None = None
        self._released = threading.Event()
        self.lost = threading.Event()

    def is_taken(self) -> bool:
        if not self._database.is_sqlite:
            with self._database.reading() as connection:
                return connection.scalar(_HOLDER) is not None
        try:
            with self._file.acquire(timeout=0):
                return False
        except Timeout:
            return True

    def take(self) -> bool:
        if self._database.is_sqlite:
            with suppress(Timeout):
                self._file.acquire(timeout=1)  # long enough to outlast another process's `is_taken`
            return self._file.is_locked
        connection = self._database.engine.connect().execution_options(isolation_level="AUTOCOMMIT")
        if not connection.scalar(text(f"SELECT pg_try_advisory_lock({_KEY})")):
            connection.close()
            return False
        connection.exec_driver_sql(f"SET idle_session_timeout = '{SILENCE_SECONDS}s'")
        backend = connection.scalar(text("SELECT pg_backend_pid()"))

        def fence(writer: Connection) -> None:
            if writer.scalar(_HOLDER) != backend:
                self.lost.set()
                raise LeadLost

        self.lost.clear()
        self._released.clear()
        self._database.fence = fence
        self._pulse = threading.Thread(target=self._keep, args=(connection,), daemon=True)
        self._pulse.start()
        return True

    def _keep(self, connection: Connection) -> None:
        try:
            while not self._released.wait(PULSE_SECONDS):
                connection.exec_driver_sql("SELECT 1")
        except SQLAlchemyError:
            self.lost.set()
        finally:
            connection.invalidate()
            connection.close()

    def release(self) -> None:
        self._file.release(force=True)
        if self._pulse:
            self._released.set()
            self._pulse.join()
            self._pulse = None
