"""The service's own chores: pruning, checking the GM's templates, and restoring a backup."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from sqlalchemy.exc import DatabaseError
from sqlmodel import Session, col, delete, func, select, update

from pbem.errors import PbemError
from pbem.hosting import after_restore, confirmations, turns
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN, STARTED, Status
from pbem.hosting.service import Service, Work
from pbem.mail.transport import PLACE, READ_AGAIN, SINCE
from pbem.reports.templates import TemplateFault
from pbem.store.copying import replace_contents
from pbem.store.database import Database, set_setting, setting, sqlite_url
from pbem.store.tables import Game, Held, Inbox, Outbox, Report, Tally
from pbem.store.upgrade import upgrade


def prune(work: Work) -> None:
    """The rows stay, so that a mail is still known if it comes again."""
    session, old = work.session, work.now - timedelta(days=work.config.service.keep_mail_days)
    read = (col(Inbox.pruned).is_(False), col(Inbox.arrived_at) < old, col(Inbox.status).in_(("done", "ignored")))
    session.exec(update(Inbox).where(*read).values(raw=b"", pruned=True))
    gone = (col(Outbox.pruned).is_(False), col(Outbox.queued_at) < old, col(Outbox.status) != "queued")
    session.exec(update(Outbox).where(*gone).values(text="", html="", record=None, password=None, pruned=True))
    session.exec(delete(Tally).where(col(Tally.since) < work.now - timedelta(days=7)))
    session.exec(
        update(Held)
        .where(col(Held.at) < work.now - confirmations.LIFETIME, col(Held.done).is_(False))
        .values(done=True)
    )


def overrides_stamp(service: Service) -> str:
    """Changes when any override does."""
    folder = service.config.service.templates
    files = sorted(folder.rglob("*.j2")) if folder else []
    return " ".join(f"{path}:{path.stat().st_mtime_ns}" for path in files if path.is_file())


def check_overrides(service: Service) -> None:
    """Compile them all, and try them on a turn of each ruleset in play and of each game that has its own."""
    folder = service.config.service.templates
    if folder is None:
        return
    if not folder.is_dir():
        raise TemplateFault(f"There is no folder {folder}; make it, or remove templates from [service].")
    service.reload_templates()
    own = {path.name for path in folder.glob("games/*")}
    for name in (None, *own):
        service.templates(name).check_overrides()
    with service.read() as work:
        playing = work.session.exec(select(Game).where(col(Game.status).in_(OPEN))).all()
        for game in {(g.ruleset, g.name in own and g.name): g for g in playing}.values():
            try:
                turns.preview(GameTable(work, game))
            except TemplateFault:
                raise
            except Exception:  # a fault of the rules, which the turn itself will report
                continue


def _open_backup(path: Path, scratch: Path) -> Database:
    """A copy of it, brought to this release's schema."""
    try:
        copy = Path(shutil.copyfile(path, scratch / "backup.sqlite"))
        with closing(sqlite3.connect(copy)) as file:
            whole = file.execute("PRAGMA integrity_check").fetchone() == ("ok",)
            file.execute("SELECT version_num FROM alembic_version, game, outbox LIMIT 1")
    except OSError as error:
        raise PbemError(f"Cannot read {path} ({error.strerror}); check the name.") from None
    except sqlite3.Error:
        whole = False
    if not whole:
        raise PbemError(f"{path} is damaged or is no backup, so nothing changed; use a file from `pbem backup`.")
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
    return replaced


def _stand_still(work: Work) -> None:
    session = work.session
    playing = session.exec(select(Game).where(col(Game.status).in_(STARTED))).all()
    for game in playing:
        table = GameTable(work, game)
        if game.status != Status.HELD:
            table.become(Status.PAUSED)
            game.pause_reason, game.due_at, game.run_asked = "restored from a backup", None, False
        table.log("Restored from a backup.")
    after_restore.hold_outbox(work, [game.id for game in playing])
    session.exec(update(Report).values(archived=False))
    place = dict(setting(session, PLACE) or {})
    if work.config.imap is None:
        place[READ_AGAIN] = True
    elif first_game := session.exec(select(func.min(Game.created_at))).one():
        place.setdefault(SINCE, first_game.isoformat())
    set_setting(session, PLACE, place)
