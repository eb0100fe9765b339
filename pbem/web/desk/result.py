"""Settling a moderated turn at the desk: its orders, its result's draft, the dice, each seat's mail, and release."""

from functools import partial
from typing import Any

from fastapi import APIRouter, Response
from markupsafe import Markup
from msgspec.structs import replace
from selectolax.lexbor import LexborHTMLParser

from engine.results import File, Result, Text
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.moderation import drafting, folder, results, settling
from pbem.hosting.operations import desk
from pbem.hosting.sending.conversations import ALL
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.hosting.turns import deadlines
from pbem.reports.results import for_a_page, served_name
from pbem.web.access import GM_ONLY
from pbem.web.desk import frame
from pbem.web.downloads import download
from pbem.web.host import TheHost
from pbem.web.visit import Done, Member, Visit, address_of, stamp_of

router = APIRouter(prefix="/gm", dependencies=[GM_ONLY])


def _sealed(visit: Visit, hosted: HostedGame, asked: str, more: dict[str, Any]) -> Response | None:
    """The page to show, if there is no result to write, or the orders are not to be seen unasked."""
    why_not, plays = "", desk.plays_in(hosted, visit.viewer.address)
    try:
        drafting.require_by_hand(hosted)
    except PbemError as error:
        why_not = error.message
    why_not = why_not or "Its result is released, and is being sent." * hosted.game.released
    if not why_not and (asked or not (plays or hosted.game.status == Status.PAUSED)):
        return None
    names = frame.names(hosted) | {"why_not": why_not, "plays": plays} | more
    return visit.page("desk_sealed", f"/gm/{hosted.game.name}/result", **names)


def _seat_of(hosted: HostedGame, reader: str) -> str:
    """Nothing stands for everyone."""
    return "" if reader == ALL else results.exact_seat(hosted, reader)


def _with_addresses(hosted: HostedGame, files: list[File] | tuple[File, ...]) -> list[tuple[File, str]]:
    return [(file, f"/gm/{hosted.game.name}/files/{served_name(file)}") for file in files]


def _fates(hosted: HostedGame, result: Result) -> dict[str, str]:
    def fate(name: str) -> str:
        rests = result.waiting is not None and name not in result.waiting
        return "wins" if name in result.winners else "out" if name in result.out else "rests" if rests else "plays"

    return {seat.name: fate(seat.name) for seat in hosted.players if not seat.out}


def _words_stamp(part: Text) -> str:
    return stamp_of(part.text.replace("\r\n", "\n"), part.fixed)


def _page(visit: Visit, name: str, reader: str, asked: str, **more: Any) -> Response:
    with visit.host.service.read() as work:
        hosted = frame.load(work, name)
        if sealed := _sealed(visit, hosted, asked, more):
            return sealed
        result, seat = drafting.current(hosted), _seat_of(hosted, reader)
        part, fates = drafting.part_for(result, seat), _fates(hosted, result)
        filed = [(other.name, sheet) for other in hosted.players if (sheet := hosted.sheet(other))]
        names = frame.names(hosted, is_live=False) | {
            "sheets": [
                (who, "\n".join(sheet.lines or ()), _with_addresses(hosted, blobs.files_of(sheet.files)))
                for who, sheet in filed
            ],
            "silent": [other.name for other in deadlines.missing(hosted)],
            "draws": drafting.draws(hosted),
            "seats": [other.name for other in hosted.players],
            "written": [*result.private, *[ALL] * (result.public != Text())],
            "reader": seat or ALL,
            "asked": asked or None,
            "result": result,
            "part": part,
            "part_files": _with_addresses(hosted, part.files),
            "fates": fates,
            "was": _words_stamp(part),
            "was_course": visit["was_course"] or stamp_of(result.label, fates),
        }
        if visit["was"] not in ("", names["was"]):
            names["theirs"] = part.text
        return visit.page("desk_result", address_of(f"{names['path']}/result", to=reader, asked=asked), **names | more)


@router.get("/{game}/result")
def show(visit: Member, game: str, to: str = ALL, asked: str = "") -> Response:
    return _page(visit, game, to, asked)


def _save_part(hosted: HostedGame, visit: Visit, turn: int, uploads: list[blobs.Upload]) -> None:
    """Words that were left as they were shown undo nothing that was written elsewhere since."""
    seat, typed = _seat_of(hosted, visit["to"]), Text(visit.form.get("text", ""), bool(visit["fixed"]))
    stored = drafting.part_for(drafting.current(hosted), seat)
    if _words_stamp(typed) == visit["was"]:
        typed = stored
    elif _words_stamp(stored) not in (visit["was"], _words_stamp(typed)):
        raise PbemError("This part was changed elsewhere while you wrote, so yours is not saved yet. Save it again.")
    dropped = [file.name for file in stored.files if visit[f"drop-{file.name}"]]
    drafting.save_part(hosted, turn, seat, typed if typed.text.strip() else Text(), uploads, dropped)


def _save_course(hosted: HostedGame, visit: Visit, turn: int) -> None:
    result = drafting.current(hosted)
    fates = {name: visit[f"fate-{name}"] or fate for name, fate in _fates(hosted, result).items()}
    if stamp_of(visit["label"], fates) == visit["was_course"]:
        return
    having = {fate: [name for name in fates if fates[name] == fate] for fate in ("plays", "rests", "out", "wins")}
    waiting = having["plays"] if having["rests"] else None
    course = replace(result, label=visit["label"], waiting=waiting, out=having["out"], winners=having["wins"])
    drafting.save(hosted, turn, course)


@router.post("/{game}/result")
def write(visit: Member, game: str) -> Response:
    uploads = blobs.uploads((upload.name, upload.content) for upload in visit.uploads)

    def do(work: Work) -> Done:
        hosted, turn, drawn = frame.load(work, game), visit.number("turn") or 0, None
        drafting.require_by_hand(hosted, turn)
        before = drafting.stamp(drafting.current(hosted))
        _save_part(hosted, visit, turn, uploads)
        _save_course(hosted, visit, turn)
        has_changed = drafting.stamp(drafting.current(hosted)) != before
        if visit["verb"] == "roll" and (dice := visit["dice"]):
            request = dice if dice.lower().startswith(("roll ", "shuffle ")) else f"roll {dice}"
            drawn = request, drafting.roll(hosted, request)
        reader, page = visit["go"] or visit["to"], "result"
        if visit["verb"] == "preview":
            results.require_something(drafting.current(hosted))
            reader, page = hosted.players[0].name if reader == ALL else reader, "preview"
        location = address_of(f"/gm/{hosted.game.name}/{page}", to=reader, asked=visit["asked"])
        is_news = has_changed or drawn or visit["verb"] == "save"
        return Done(location, "desk_outcomes:drafted" if is_news else "", {"drawn": drawn})

    return visit.act(do, partial(_page, visit, game, visit["to"] or ALL, visit["asked"]), f"/gm/{game}")


def _seen(hosted: HostedGame) -> str:
    return f"{folder.stamp(hosted)} {drafting.stamp(drafting.current(hosted))}"


def _letter(html: str) -> Markup:
    """A mail's body, without the styles that no page may have."""
    body = LexborHTMLParser(html).body
    assert body
    for node in body.css("[style]"):
        del node.attrs["style"]
    return Markup("".join(node.html or "" for node in body.iter()))


def _preview(visit: Visit, name: str, reader: str, asked: str, **more: Any) -> Response:
    with visit.host.service.read() as work:
        hosted = frame.load(work, name)
        if sealed := _sealed(visit, hosted, asked, more):
            return sealed
        seat, names = _seat_of(hosted, reader), frame.names(hosted, is_live=False) | {"seen": _seen(hosted)}
        report = settling.preview_mail(hosted, hosted.seat(seat) if seat else None)
        html = for_a_page(report.html, blobs.files_of(report.files), f"{names['path']}/files/")
        names |= {"seats": [other.name for other in hosted.players], "reader": seat or ALL, "asked": asked or None}
        names |= {"subject": report.subject, "letter": _letter(html)}
        here = address_of(f"{names['path']}/preview", to=reader, asked=asked)
        return visit.page("desk_preview", here, **names | more)


@router.get("/{game}/preview")
def preview(visit: Member, game: str, to: str = ALL, asked: str = "") -> Response:
    return _preview(visit, game, to, asked)


@router.post("/{game}/preview")
def release(visit: Member, game: str) -> Response:
    reader, asked = visit["to"] or ALL, visit["asked"]

    def do(work: Work) -> Done:
        hosted = frame.load(work, game)
        drafting.require_by_hand(hosted, visit.number("turn") or 0)
        if visit["seen"] != _seen(hosted):
            raise PbemError("The draft or the orders have changed since your preview, so nothing was sent. Look again.")
        result, label = drafting.current(hosted), hosted.game.label
        results.require_something(result)
        untold = [seat.name for seat in hosted.players if not seat.out and seat.name not in result.private]
        visit.ask("releasing_result", game=hosted.game.name, label=label, result=result, untold=untold)
        drafting.release(hosted)
        facts = {"label": label, "is_held": hosted.game.hold_reports}
        return Done(f"/gm/{hosted.game.name}", "desk_outcomes:released", facts)

    back = address_of(f"/gm/{game}/preview", to=reader, asked=asked)
    return visit.act(do, partial(_preview, visit, game, reader, asked), back)


@router.get("/{game}/files/{name}")
def file(host: TheHost, game: str, name: str) -> Response:
    """Of the orders that are closed, or of the draft."""
    with host.service.read() as work:
        hosted = frame.load(work, game)
        drafting.require_closed(hosted)
        result, sheets = drafting.current(hosted), filter(None, map(hosted.sheet, hosted.players))
        drafted = [file for part in (result.public, *result.private.values()) for file in part.files]
        return download(hosted, [*drafted, *(file for sheet in sheets for file in blobs.files_of(sheet.files))], name)
