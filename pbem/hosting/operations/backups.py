"""The daily backup, and restoring one."""

import shutil
import tempfile
from contextlib import closing, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from sqlalchemy import exists
from sqlalchemy.exc import DatabaseError
from sqlmodel import Session, col, func, select, update

from pbem.config import Config
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.operations import health
from pbem.hosting.sending import after_restore, alerts
from pbem.hosting.service import Service, Work, wall_clock
from pbem.hosting.statuses import STARTED, Status
from pbem.mail.transport import PLACE, READ_AGAIN, SINCE
from pbem.store.copying import is_whole, replace_contents, write_backup
from pbem.store.database import Database, set_setting, setting, sqlite_url
from pbem.store.leadership import Leadership
from pbem.store.schema import Game, Inbox, Outbox, Report
from pbem.store.upgrade import upgrade

DAILY = "daily-backups"
_DAY = timedelta(days=1)
_NAME = "%Y%m%d-%H%M%S.sqlite"


def back_up_daily(service: Service) -> None:
    """Raises if the copy cannot be verified, and then deletes no older one."""
    config, folder, now = service.config.service, service.data_dir / DAILY, service.clock()
    if not (service.database.is_sqlite if config.daily_backup is None else config.daily_backup):
        return
    kept = sorted(folder.glob("????????-??????.sqlite"))
    age = abs(now - datetime.strptime(kept[-1].name, _NAME).replace(tzinfo=UTC)) if kept else _DAY
    if age < _DAY:
        return
    with service.read() as work:
        in_transit = exists().where(col(Inbox.status) == "new") | exists().where(col(Outbox.password).is_not(None))
        # A password on its way is in clear, so the copy waits for a moment without one.
        has_games, must_wait = work.session.exec(select(exists(select(Game.id)), in_transit)).one()
    if has_games and (age >= 2 * _DAY or not must_wait):
        folder.mkdir(exist_ok=True)
        write_backup(service.database, folder / now.strftime(_NAME))
        health.note_damage(service, None)
        for old in kept[: max(0, len(kept) + 1 - config.keep_backups)]:
            old.unlink()
        with service.write() as work:
            alerts.resolve(work, "backup")


def require_whole(backup: Path) -> None:
    """Before anything is touched: even opening the service would make an emptied database a new one."""
    if not backup.is_file():
        raise PbemError(f"Cannot read {backup} (no such file); check the name.")
    if not is_whole(backup):
        raise PbemError(f"{backup} is damaged or is no backup, so nothing changed; use a file from `pbem backup`.")


def move_damaged_aside(config: Config) -> Path | None:
    """Makes way for a restore, if the SQLite database cannot be opened whole. Gives its new place."""
    folder = config.service.data_dir
    file = folder / "pbem.sqlite"
    if config.service.database or not file.exists() or not file.stat().st_size or is_whole(file):
        return None
    with closing(Database(sqlite_url(file))) as database:
        if Leadership(database, folder).is_taken():
            raise PbemError("The database is damaged, and the daemon has it open; stop that first, and restore again.")
    aside = folder / "backups" / f"{wall_clock():%Y%m%d-%H%M%S}-damaged.sqlite"
    aside.parent.mkdir(exist_ok=True)
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            Path(f"{file}{ending}").rename(f"{aside}{ending}")
    return aside


def _open_backup(path: Path, scratch: Path) -> Database:
    """A copy of it, brought to this release's schema."""
    try:
        copy = Path(shutil.copyfile(path, scratch / "backup.sqlite"))
    except OSError as error:
        raise PbemError(f"Cannot read {path} ({error.strerror}); check the name.") from None
    require_whole(path)
    backup = Database(sqlite_url(copy))
    try:
        upgrade(backup)
    except (PbemError, DatabaseError):
        backup.close()
        raise
    return backup


def restore(service: Service, path: Path) -> Path:
    """Replace everything with a backup, standing still. Gives the place of a backup of what was replaced."""
    with (
        tempfile.TemporaryDirectory(dir=service.data_dir) as scratch,
        closing(_open_backup(path, Path(scratch))) as backup,
    ):
        replaced = service.safety_backup("before-restore")
        with backup.reading() as source, service.database.writing() as target, Session(target) as session:
            replace_contents(source, target)
            _stand_still(Work(service, session, service.clock(), writes=True))
            session.flush()
    health.note_damage(service, None)
    return replaced


def _stand_still(work: Work) -> None:
    session = work.session
    playing = session.exec(select(Game).where(col(Game.status).in_(STARTED))).all()
    for game in playing:
        hosted = HostedGame(work, game)
        if game.status != Status.HELD:
            hosted.become(Status.PAUSED)
            game.pause_reason, game.due_at, game.run_asked = "restored from a backup", None, False
        hosted.log("Restored from a backup.")
    after_restore.hold_outbox(work, [game.id for game in playing])
    session.exec(update(Report).values(archived=False))
    place = dict(setting(session, PLACE) or {})
    if work.config.imap is None:
        place[READ_AGAIN] = True
    elif first_game := session.exec(select(func.min(Game.created_at))).one():
        place.setdefault(SINCE, first_game.isoformat())
    set_setting(session, PLACE, place)
