"""A moderated game's table: the latest result, and a box and an upload for orders that are kept as written."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.orders import drafts, filing, receipt_mail
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.service import Work
from pbem.hosting.turns import history, sheets
from pbem.reports.results import served_name
from pbem.web import reports, seat_frame
from pbem.web.access import MySeat, Seated
from pbem.web.downloads import download
from pbem.web.host import TheHost
from pbem.web.visit import Done, Member, Visit

router = APIRouter(prefix="/play/{game}/{seat}/orders")


def _shown(work: Work, seated: Seated) -> Iterator[dict[str, Any]]:
    hosted, seat = seated.load(work)
    sheet, latest = hosted.sheet(seat), max(history.reports_of(hosted, seat), default=None)
    names = seat_frame.frame(hosted, seat) | seat_frame.filing_facts(hosted, seat)
    yield names | {
        "basis": drafts.basis_of(hosted, seat),
        "in_force": "\n".join(sheets.lines_in_force(hosted, seat)),
        "files": [(file, served_name(file)) for file in blobs.files_of(sheet.files if sheet else [])],
        "checked": sheet and sheet.checked,
        "awaits_check": bool(sheet and sheet.lines and not sheet.checked and receipt_mail.has_a_check(hosted)),
        "has_failed": seat.sheet_faulty,
        "result": latest and reports.told(hosted, seat, latest),
    }


def page(visit: Visit, seated: Seated, /, before: int | None = None, **more: Any) -> Response:
    names = visit.host.costly(seated.seat_id, _shown, seated)
    begun = drafts.Basis(visit.number("turn"), visit.number("version")) if "text" in visit.form else names["basis"]
    return visit.page("moderated", seated.path, begun=begun, **names | more)


def _read(work: Work, seated: Seated, basis: drafts.Basis, *written: Any) -> Iterator[Request]:
    hosted, seat = seated.load(work)
    drafts.require_current(hosted, seat, basis)
    if not hosted.ruleset.is_moderated:
        raise PbemError("This game takes no files.")
    yield drafts.read_as_written(hosted, seat, *written)


@router.post("")
def submit(seated: MySeat, visit: Member) -> Response:
    basis = drafts.Basis(visit.number("turn", 0), visit.number("version", 0))
    kept = [name.removeprefix("keep-") for name in visit.form if name.startswith("keep-")]
    attached = [(upload.name, upload.content) for upload in visit.uploads]

    def file(request: Request, work: Work) -> Done:
        if not request.orders:
            visit.ask("table_words:sending_nothing")
        filing.require_filed(drafts.file(seated.asker(work), request, basis))
        return Done(seated.path)

    def act() -> Response:
        request = visit.host.costly(seated.seat_id, _read, seated, basis, visit.form.get("text", ""), kept, attached)
        return visit.commit(partial(file, request))

    return visit.attempt(act, partial(page, visit, seated), seated.path)


@router.get("/{name}")
def own_file(host: TheHost, seated: MySeat, name: str) -> Response:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        sheet = hosted.sheet(seat)
        return download(hosted, blobs.files_of(sheet.files if sheet else []), name)
