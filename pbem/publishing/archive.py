"""Every report as files under the data folder. They derive from the database, and can be written again."""

from pathlib import Path

from sqlmodel import col, select, update

from pbem.files import write_whole
from pbem.hosting import blobs
from pbem.hosting.service import Service, Work
from pbem.hosting.turns.reporting import pictures
from pbem.mail.compose import PICTURE_ID
from pbem.reports.results import picture_id
from pbem.store.schema import Game, Report

_BATCH = 20
_ENDINGS = (".txt", ".html", ".json", ".png")


def _write(work: Work, folder: Path, report: Report) -> None:
    name = "-".join(filter(None, [report.seat or "_observers", report.part]))
    folder = folder / f"turn-{report.turn:03}"
    if report.void:
        folder /= "rolled-back"
        for ending in (*_ENDINGS, "-whole.png"):
            (folder.parent / f"{name}{ending}").unlink(missing_ok=True)
        name += f"-{report.id}"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    html = report.html.replace(f'src="cid:{PICTURE_ID}"', f'src="{name}.png"')
    for file in blobs.files_of(report.files):
        own = f"{name}-{file.digest[:8]}-{file.name}"
        html = html.replace(f"cid:{picture_id(file)}", own)
        write_whole(folder / own, blobs.content(work, report.game_id, file))
    picture, whole_map = pictures(report)
    bodies = report.text.encode(), html.encode(), report.data.encode(), picture
    if whole_map and not report.void:
        write_whole(folder / f"{name}-whole.png", whole_map)
    for ending, data in zip(_ENDINGS, bodies, strict=True):
        if data:
            write_whole(folder / f"{name}{ending}", data)


def write_pending(service: Service, game_id: int | None = None) -> None:
    pending = select(Report, Game.name).join(Game).where(col(Report.archived).is_(False), col(Report.draft).is_(None))
    pending = pending.where(Report.game_id == game_id) if game_id else pending
    while True:
        with service.read() as work:
            found = work.session.exec(pending.order_by(col(Report.id)).limit(_BATCH)).all()
            for report, game in found:
                _write(work, service.data_dir / "archive" / game, report)
            written = {void: [report.id for report, _ in found if report.void is void] for void in (False, True)}
        if found:
            with service.write() as work:
                for void, ids in written.items():
                    if ids:  # one that was rolled back meanwhile is written again
                        unchanged = update(Report).where(col(Report.id).in_(ids), col(Report.void).is_(void))
                        work.session.exec(unchanged.values(archived=True))
        if len(found) < _BATCH:
            return


def rewrite(service: Service) -> None:
    with service.write() as work:
        work.session.exec(update(Report).values(archived=False))
    write_pending(service)
