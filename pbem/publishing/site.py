"""The public site: as files in a folder, or one file at a time for the web."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from sqlmodel import col, func, select

from pbem.addresses import ANY_ADDRESS
from pbem.config import Config
from pbem.errors import PbemError
from pbem.hosting.club import directory
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.service import Service, Work
from pbem.publishing.club_pages import ClubPages
from pbem.publishing.frame import Viewer
from pbem.publishing.game_pages import GamePages
from pbem.store.schema import Game, ReportJob

_MANIFEST = ".pbem-site.json"
_LAYOUT = 2  # raised when pages that are already published must be written again


def as_published(config: Config, data: str | bytes) -> bytes:
    """With no address but the club's own, and those that the GM has put on the front page."""
    if isinstance(data, bytes):
        return data
    meant = {config.service.address, *(found[0] for found in ANY_ADDRESS.finditer(config.club.about))}
    text = str(data)
    return (
        ANY_ADDRESS.sub(lambda it: it[0] if it[0] in meant else "(address withheld)", text) if "@" in text else text
    ).encode()


def game_file(work: Work, game: str, name: str, viewer: Viewer) -> bytes:
    """Nothing, if there is no such file."""
    row = directory.public_game(work, game)
    if row and not row.hosted.game.step_id and name == "index.html":
        return as_published(work.config, ClubPages(work, viewer).lobby(row))
    offered = GamePages(row.hosted, viewer).files() if row else ()
    return next((as_published(work.config, file.make()) for file in offered if file.name == name), b"")


def _stamp(game: Game) -> str:
    """Changes whenever the game's pages may have."""
    return f"{_LAYOUT} {game.id} {game.step_id} {game.status} {game.struck}"


def _write(path: Path, data: bytes) -> None:
    if not (path.exists() and path.read_bytes() == data):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o600 if path.name == _MANIFEST else 0o644)  # for a web server, whatever the daemon's umask
        path.parent.chmod(path.parent.stat().st_mode | 0o055)


def _write_all(config: Config, folder: Path, offered: Iterable[tuple[str, str | bytes]]) -> Iterator[str]:
    for name, data in offered:
        if data:
            yield name
            _write(folder / name, as_published(config, data))


def build_site(service: Service, folder: Path, only_changed: bool = False) -> int:
    """Gives the number of pages. A file that is as it was is not touched, and one that is no longer public is removed.

    With `only_changed`, games that have not changed since the last build are not even looked at.
    """
    manifest = folder / _MANIFEST
    earlier = json.loads(manifest.read_bytes()) if manifest.exists() else None
    if earlier is None and (folder / "index.html").exists():
        raise PbemError(f"{folder} already holds another site's index.html; choose an empty folder.")
    earlier = earlier if isinstance(earlier, dict) else {"files": earlier or [], "stamps": {}}
    written, stamps, leftover = set[str](), {}, set(earlier["files"])
    try:
        with service.read() as work:
            due, unwritten = [], set(work.session.exec(select(ReportJob.game_id)))
            for game in work.session.exec(select(Game).where(*directory.PUBLIC, col(Game.step_id).is_not(None))).all():
                if only_changed and earlier["stamps"].get(game.name) == _stamp(game):
                    stamps[game.name] = _stamp(game)
                else:
                    due.append(game)
            written = {name for name in leftover if name.partition("/")[0] in stamps}
            for game in due:
                pages = (
                    (f"{game.name}/{file.name}", file.make()) for file in GamePages(HostedGame(work, game)).files()
                )
                written.update(_write_all(work.config, folder, pages))
                if game.id not in unwritten:
                    stamps[game.name] = _stamp(game)
            written.update(_write_all(work.config, folder, ClubPages(work).files()))
        for name in leftover - written:
            if ".." not in name:
                (folder / name.lstrip("/")).unlink(missing_ok=True)
        leftover = set()
    finally:
        with suppress(OSError):
            _write(manifest, json.dumps({"files": sorted(written | leftover), "stamps": stamps}).encode())
    return sum(name.endswith(".html") for name in written)


def publish(service: Service, known: str = "") -> str:
    """Bring `publish_dir` up to date, unless all is as it was when this last gave `known`."""
    folder = service.config.service.publish_dir
    if folder is None:
        return known
    with service.read() as work:
        games = work.session.exec(select(func.count(), func.sum(Game.revision))).one()
        state = f"{games} {work.session.exec(select(func.count(col(ReportJob.id)))).one()}"
    if state != known:
        build_site(service, folder, only_changed=True)
    return state
