"""JSON, for a player's own program."""

from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
from fastapi import APIRouter, HTTPException, Response

from pbem.errors import PbemError
from pbem.hosting.orders import drafts, filing
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.service import Work
from pbem.hosting.turns import reporting, sheets
from pbem.web.access import Body, Number, ProgramSeat, Seated
from pbem.web.host import TheHost

T = TypeVar("T")
router = APIRouter(prefix="/api/games/{game}/seats/{seat}")


class Text(msgspec.Struct):
    text: str


class Filing(Text):
    turn: int
    version: int | None = None


def _decoded(body: bytes, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        example = '{"turn": 3, "text": "PASS"}' if kind is Filing else '{"text": "PASS"}'
        raise HTTPException(422, f"{error}; send JSON like {example}.") from None


def _check(work: Work, seated: Seated, text: str) -> Iterator[dict[str, Any]]:
    hosted, seat = seated.load_open(work)
    yield filing.check(hosted, seat, drafts.read(hosted, seat, text)).as_json()


def _read(work: Work, seated: Seated, text: str, basis: drafts.Basis) -> Iterator[Request]:
    hosted, seat = seated.load(work)
    drafts.require_current(hosted, seat, basis)
    yield drafts.read(hosted, seat, text)


@router.get("/report")
def report(host: TheHost, seated: ProgramSeat, turn: Number | None = None) -> Response:
    with host.service.read() as work:
        try:
            return Response(reporting.find_report(*seated.load(work), turn).data, media_type="application/json")
        except PbemError as error:
            raise HTTPException(404, str(error)) from None


@router.post("/check")
def check(host: TheHost, seated: ProgramSeat, body: Body) -> dict[str, Any]:
    return host.costly(seated.seat_id, _check, seated, _decoded(body, Text).text)


@router.get("/sheet")
def sheet(host: TheHost, seated: ProgramSeat) -> dict[str, Any]:
    with host.service.read() as work:
        hosted, seat = seated.load(work)
        lines = sheets.lines_in_force(hosted, seat)
        facts = {"orders": lines, "text": "\n".join(lines), "filed": hosted.sheet(seat) is not None}
        return drafts.basis_of(hosted, seat)._asdict() | facts | {"open": not drafts.why_closed(hosted, seat)}


@router.put("/sheet")
def file_sheet(host: TheHost, seated: ProgramSeat, body: Body) -> dict[str, Any]:
    """Read under the budget, and filed under the write lock."""
    filing = _decoded(body, Filing)
    basis = drafts.Basis(filing.turn, filing.version)
    request = host.costly(seated.seat_id, _read, seated, filing.text.replace("\0", ""), basis)
    with host.service.write() as work:
        receipt = drafts.file(seated.asker(work), request, basis)
    return receipt.as_json() | {"filed": receipt.changed}
