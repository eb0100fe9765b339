"""Closing a moderated turn. Unless a program settles it, the GMs are mailed its sheets, and reminded that it waits."""

from datetime import timedelta
from typing import Any

from msgspec.structs import replace

from pbem.hosting import blobs, gm_seats
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import alerts
from pbem.hosting.sending.outbox import tell
from pbem.hosting.statuses import Status
from pbem.hosting.turns import deadlines

FIRST_REMINDER, LATER_REMINDERS = timedelta(days=1), timedelta(days=3)
LONGEST_SHOWN = 100_000  # characters of all the sheets together
MOST_ATTACHED = 15_000_000
RESULTS = "/results"  # with the turn's number: what a reply to such a mail is taken to start with


def close(hosted: HostedGame) -> None:
    game, work = hosted.game, hosted.work
    hosted.become(Status.CLOSED)
    game.pause_reason, game.due_at, game.run_asked, game.released = "", None, False, False
    game.remind_at = None if game.program else work.now + FIRST_REMINDER
    alerts.resolve(work, f"paused {game.id}")
    hosted.log(f"{game.label} closed.")
    if game.program is None:
        _mail_the_sheets(hosted)


def _tell_the_gms(hosted: HostedGame, notice: str, kind: str, files: list[Any], **facts: Any) -> None:
    web = hosted.work.config.web
    facts |= {
        "seats": [seat.name for seat in hosted.players if not seat.out],
        "desk": web and f"{web.url}/gm/{hosted.game.name}",
    }
    gms = gm_seats.seats_of(hosted)
    impartial = [gm for gm in gms if not any(hosted.is_owner(seat, gm.gm_address or "") for seat in hosted.players)]
    for seat in impartial or gms:
        if mail := tell(hosted, seat, notice, kind=kind, **facts):
            mail.reply_starts, mail.files = f"{RESULTS} {hosted.game.turn}", files


def _mail_the_sheets(hosted: HostedGame) -> None:
    filed = {seat.name: sheet for seat in hosted.players if (sheet := hosted.sheet(seat))}
    texts = {name: "\n".join(sheet.lines or ()) for name, sheet in filed.items()}
    files = [
        replace(file, name=f"{name}-{file.name}")
        for name, sheet in filed.items()
        for file in blobs.files_of(sheet.files)
    ]
    room = LONGEST_SHOWN // max(1, len(texts))
    long = [blobs.upload(f"{name}.txt", text.encode()) for name, text in texts.items() if len(text) > room]
    blobs.store(hosted.work, hosted.game.id, long)
    files += [one.file for one in long]
    fits = sum(file.size for file in files) <= MOST_ATTACHED
    shown = [
        (name, text[:room], len(text) > room, [file["name"] for file in filed[name].files])
        for name, text in texts.items()
    ]
    silent = [seat.name for seat in deadlines.missing(hosted)]
    draft = hosted.game.draft or {}
    has_draft = bool(draft.get("private") or draft.get("public", {}).get("text"))
    facts = {"sheets": shown, "silent": silent, "fits": fits, "has_draft": has_draft}
    _tell_the_gms(hosted, "sheets_closed", "alert", blobs.as_stored(files) if fits else [], **facts)


def remind_the_gms(hosted: HostedGame) -> None:
    hosted.game.remind_at = hosted.work.now + LATER_REMINDERS
    _tell_the_gms(hosted, "result_owed", "reminder", [])
