"""The public site: as files in a folder, or one file at a time for the web."""

import json
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib.resources import files
from pathlib import Path

from sqlmodel import col, func, select

from pbem.addresses import ANY_ADDRESS
from pbem.errors import PbemError
from pbem.hosting.club import standings
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.service import Service, Work
from pbem.hosting.statuses import Status
from pbem.publishing.game_pages import File, GamePages, closing_note, ending_of
from pbem.store.schema import Game, ReportJob

GAMES_ON_A_PAGE = 30
_MANIFEST = ".pbem-site.json"
_PUBLIC = select(Game).where(col(Game.practice).is_(False), col(Game.private).is_(False))


def _front_files(work: Work) -> Iterator[File]:
    names = {"name": work.config.service.name, "root": "", "web": work.config.web}

    count = work.session.exec(select(func.count()).select_from(_PUBLIC.subquery())).one()
    pages = ["index.html", *(f"index-{number + 1}.html" for number in range(1, -(-count // GAMES_ON_A_PAGE)))]

    def index(page: int) -> str:
        newest = _PUBLIC.order_by(col(Game.status) == Status.ENDED, col(Game.id).desc())
        shown = work.session.exec(newest.offset(page * GAMES_ON_A_PAGE).limit(GAMES_ON_A_PAGE))
        tables = [HostedGame(work, game) for game in shown]
        endings = {hosted.game.name: (ending_of(hosted), closing_note(hosted)) for hosted in tables}
        return work.templates().render(
            "archive/index.html.j2", tables=tables, endings=endings, older=pages[page + 1 : page + 2], **names
        )

    def tables_of_standings() -> str:
        leagues = {league: standings.standings(work, league) for league in (None, *standings.leagues(work))}
        return work.templates().render("archive/standings.html.j2", leagues=leagues, **names)

    yield from (File(name, partial(index, page)) for page, name in enumerate(pages))
    yield File("standings.html", tables_of_standings)
    for name in ("site.css", "site.js"):
        yield File(name, files("templates").joinpath("archive", name).read_bytes)


def _content(file: File) -> bytes:
    data = file.make()
    if isinstance(data, str):
        return (ANY_ADDRESS.sub("(address withheld)", str(data)) if "@" in data else data).encode()
    return data


def public_file(work: Work, path: str) -> bytes | None:
    folder, _, name = path.rpartition("/")
    game = work.session.exec(_PUBLIC.where(Game.name == folder)).first() if folder and folder.isprintable() else None
    offered = (
        GamePages(HostedGame(work, game)).files() if game and game.step_id else () if folder else _front_files(work)
    )
    return next((_content(file) or None for file in offered if file.name == name), None)


def _stamp(game: Game) -> str:
    """Changes whenever the game's pages may have."""
    return f"{game.id} {game.step_id} {game.status} {game.struck}"


def _write(path: Path, data: bytes) -> None:
    if not (path.exists() and path.read_bytes() == data):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        path.chmod(0o600 if path.name == _MANIFEST else 0o644)  # for a web server, whatever the daemon's umask
        path.parent.chmod(path.parent.stat().st_mode | 0o055)


def _write_all(folder: Path, prefix: str, offered: Iterator[File]) -> Iterator[str]:
    for file in offered:
        if data := _content(file):
            yield prefix + file.name
            _write(folder / (prefix + file.name), data)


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
            for game in work.session.exec(_PUBLIC.where(col(Game.step_id).is_not(None))).all():
                if only_changed and earlier["stamps"].get(game.name) == _stamp(game):
                    stamps[game.name] = _stamp(game)
                else:
                    due.append(game)
            written = {name for name in leftover if name.partition("/")[0] in stamps}
            for game in due:
                written.update(_write_all(folder, f"{game.name}/", GamePages(HostedGame(work, game)).files()))
                if game.id not in unwritten:
                    stamps[game.name] = _stamp(game)
            written.update(_write_all(folder, "", _front_files(work)))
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
