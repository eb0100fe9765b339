"""A running installation: its config, database, clock and templates, and one transaction's worth of work on them."""

import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from sqlalchemy import CursorResult, Executable, bindparam
from sqlmodel import Session, col, select

from pbem.config import Config
from pbem.errors import PbemError
from pbem.store.copying import write_backup
from pbem.store.database import Database, parse_url, set_setting, setting, sqlite_url
from pbem.store.schema import Row
from pbem.store.upgrade import is_blank, upgrade

if TYPE_CHECKING:
    from pbem.reports.templates import Templates

R = TypeVar("R", bound=Row)
PASSWORD_COST = 14  # scrypt's N as a power of two: 16 MB and some 50 ms
Clock = Callable[[], datetime]


def wall_clock() -> datetime:
    return datetime.now(UTC)


@cache
def _by_id(table: type[Row]) -> Executable:
    return select(table).where(table.id == bindparam("id"))


@cache
def _by_ids(table: type[Row]) -> Executable:
    return select(table).where(col(table.id).in_(bindparam("ids")))


class Service:
    def __init__(
        self, config: Config, clock: Clock = wall_clock, password_cost: int = PASSWORD_COST, restoring: bool = False
    ) -> None:
        """Unless `restoring`, a database that has lost its games is refused."""
        self.config = config
        self.clock = clock
        self.password_cost = password_cost
        self.data_dir = config.service.data_dir
        try:
            self.data_dir.mkdir(parents=True, exist_ok=True)
            self.data_dir.chmod(0o700)
        except OSError as error:
            raise PbemError(
                f"Cannot use {self.data_dir} ({error.strerror}); set data_dir to a folder you own."
            ) from None
        if config.service.database:
            url = parse_url(config.service.database)
        else:
            file = self.data_dir / "pbem.sqlite"
            if not file.exists():
                file.touch(mode=0o600)
            url = sqlite_url(file)
        self.database = Database(url)
        if not restoring and self._has_had_games() and is_blank(self.database):
            raise PbemError(
                f"The database is empty or missing, though {self.data_dir / 'archive'} has games; use `pbem restore` "
                "with a backup, such as one in daily-backups, or move that folder away to start afresh."
            )
        upgrade(self.database, lambda version: self.safety_backup(f"before-upgrade-from-{version}"))
        self._templates: dict[Path | None, Templates] = {}
        self._overrides_stamp = ""
        if not self.secret():
            with self.write() as work:
                if not setting(work.session, "secret"):
                    set_setting(work.session, "secret", secrets.token_hex(32))

    def _has_had_games(self) -> bool:
        return any((self.data_dir / "archive").glob("*"))

    def secret(self) -> str:
        with self.read() as work:
            return work.secret

    def safety_backup(self, reason: str) -> Path:
        path = self.data_dir / "backups" / f"{self.clock():%Y%m%d-%H%M%S}-{reason}.sqlite"
        path.parent.mkdir(exist_ok=True)
        write_backup(self.database, path)
        return path

    @contextmanager
    def read(self) -> Iterator["Work"]:
        with self.database.session(write=False) as session:
            yield Work(self, session, self.clock(), writes=False)

    @contextmanager
    def write(self, overrides: bool = True) -> Iterator["Work"]:
        with self.database.session(write=True) as session:
            work = Work(self, session, self.clock(), writes=True, overrides=overrides)
            yield work
        for follow_up in work.after_commit:
            follow_up(self)

    def templates(self, game: str | None = None) -> "Templates":
        from pbem.reports.templates import Templates, built_in_templates  # slow, and not needed for a list

        shared = self.config.service.templates
        own = shared / "games" / game if shared and game and (shared / "games" / game).is_dir() else None
        if own not in self._templates:
            cache = self.data_dir / "cache"
            with suppress(OSError):
                cache.mkdir(exist_ok=True)
            folders = [folder for folder in (own, shared) if folder]
            self._templates[own] = Templates(folders, cache) if folders else built_in_templates(cache.resolve())
        return self._templates[own]

    def reload_templates(self) -> None:
        self._templates = {}

    def follow_overrides(self) -> str:
        """Reload the templates if any override has changed. Gives a stamp that changes when one does."""
        folder = self.config.service.templates
        files = sorted(folder.rglob("*.j2")) if folder else []
        stamp = " ".join(f"{path}:{path.stat().st_mtime_ns}" for path in files if path.is_file())
        if stamp != self._overrides_stamp:
            self._overrides_stamp = stamp
            self.reload_templates()
        return stamp

    def close(self) -> None:
        self.database.close()


@dataclass
class Work:
    service: Service
    session: Session
    now: datetime
    writes: bool
    overrides: bool = True  # whether the GM's templates are used
    unasked: bool = False  # no credential asked for the mail that it queues
    after_commit: list[Callable[[Service], object]] = field(default_factory=list)  # run with the write lock let go
    loaded: dict[int, Any] = field(default_factory=dict)  # the games, by id
    _rows: dict[tuple[type, int], Any] = field(default_factory=dict)

    @property
    def config(self) -> Config:
        return self.service.config

    @cached_property
    def secret(self) -> str:
        """Read anew in each transaction, because a restore may replace it."""
        return str(setting(self.session, "secret") or "")

    def templates(self, game: str | None = None) -> "Templates":
        from pbem.reports.templates import built_in_templates

        return self.service.templates(game) if self.overrides else built_in_templates()

    def get(self, table: type[R], number: int) -> R | None:
        """A row by its id. Unlike a query it needs no flush first, which is slow."""
        if (table, number) not in self._rows:
            with self.session.no_autoflush:
                self._rows[table, number] = self.session.scalar(_by_id(table), {"id": number})
        return self._rows[table, number]  # type: ignore[no-any-return]

    def fetch(self, table: type[Row], numbers: Iterable[int | None]) -> None:
        """In one query, the rows that `get` is about to be asked for."""
        if ids := [number for number in numbers if number and (table, number) not in self._rows]:
            with self.session.no_autoflush:
                self._rows |= {(table, row.id): row for row in self.session.scalars(_by_ids(table), {"ids": ids})}

    def add(self, row: Row) -> None:
        """Adds a row and gives it its id."""
        self.session.add(row)
        self.session.flush()
        self._rows[type(row), row.id] = row

    def forget(self) -> None:
        """All that is loaded, after rows were deleted or a savepoint was rolled back."""
        self.loaded.clear()
        self._rows.clear()

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """All of what is done inside, or none of it if it raises."""
        follow_ups, loaded = list(self.after_commit), dict(self.loaded)
        try:
            with self.session.begin_nested():
                yield
        except PbemError:
            self.forget()
            self.after_commit[:] = follow_ups
            for hosted in loaded.values():
                hosted.reload()
            self.loaded.update(loaded)
            raise

    def run(self, statement: Executable, /, **values: object) -> CursorResult[*tuple[Any, ...]]:
        """For statements that are built once. Much faster than the session, but blind to changes not yet flushed."""
        return self.session.connection().execute(statement, values)
