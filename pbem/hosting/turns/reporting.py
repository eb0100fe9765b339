"""From a step to each seat's report, and from reports to the outbox."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import msgspec
from markupsafe import Markup
from sqlalchemy import bindparam
from sqlmodel import col, select

from engine.events import Event, seen_by
from engine.forms import Problem
from engine.lines import stored_lines
from engine.results import Told
from engine.ruleset import GameOver, Mailing, Wait
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import held_requests, players
from pbem.hosting.sending.outbox import InReplyTo, names_for, queue
from pbem.hosting.statuses import Status
from pbem.hosting.turns import sheets
from pbem.hosting.turns.steps import record_to_attach
from pbem.record import SEAL_LENGTH
from pbem.reports import markup
from pbem.reports.calendar import deadline_event
from pbem.reports.guard import Guard
from pbem.reports.pages import ending_words, lay_out, ruleset_parts, sentence, turn_names
from pbem.reports.picture import Pictures, pictures_of
from pbem.reports.text import as_text
from pbem.reports.warnings import without_old_warnings
from pbem.store.schema import Held, Outbox, Report, Seat, Step

SCHEMA = "pbem-report"
SCHEMA_VERSION = 1
_NO_EXTRAS: dict[str, Any] = {
    "held": [],
    "guesses": [],
    "later": [],
    "old_warnings": "",
    "pauses": False,
    "after_edit": False,
    "subject": "",
    "is_post": False,
}  # which a draft of an earlier release lacks
_TEXTS = select(Report.text).where(
    Report.game_id == bindparam("game"),
    Report.seat == bindparam("seat"),
    col(Report.turn).between(bindparam("first"), bindparam("last")),
    ~col(Report.void),
)


@dataclass
class Outcome:
    """A step that has been played, and is yet to be told."""

    step: Step
    state: Any
    events: Sequence[Event]
    status: Wait | GameOver
    deadline: datetime | None
    replaces: bool = False
    pauses: bool = False  # since no one has written for some turns
    faults: dict[str, list[Problem]] = field(default_factory=dict)  # filed lines that no longer parsed
    reports: list[Report] = field(default_factory=list)


def describe_in_public(hosted: HostedGame, outcome: Outcome) -> None:
    """Keep what a spectator sees with the step, so that the archive never has to run old rules."""
    ruleset, step = hosted.ruleset, outcome.step
    view = ruleset.view(outcome.state, None)
    names = turn_names(None, step.turn - (step.kind == "edit"), view, seen_by(outcome.events, None), [], outcome.status)
    step.public = "\n\n".join(ruleset_parts(hosted.templates, ruleset, names).values())
    if step.kind in ("join", "leave") and not names["events"]:
        step.public = ""
    step.scores = dict(ruleset.scores(view))
    board = ruleset.board(view)
    step.board = msgspec.json.encode(board).decode() if board else None


def _later_sheets(hosted: HostedGame, seat: Seat, turn: int, view: Any) -> list[dict[str, Any]]:
    """What the seat has sent ahead. The sheet for the turn that opens now is tried on the new position."""
    found = []
    for number, lines in sheets.waiting_sheets(seat, turn):
        problems = hosted.ruleset.parse(view, stored_lines(lines)).problems if number == turn + 1 else []
        faults = {problem.line: problem.message for problem in problems}
        found.append({"turn": number, "lines": [(line, faults.get(at, "")) for at, line in enumerate(lines, 1)]})
    return found


def _last_texts(hosted: HostedGame, seat: str | None, turn: int) -> Sequence[str]:
    """Of two reports, since a game may have two kinds of round, each with its own warnings."""
    return hosted.work.run(_TEXTS, game=hosted.game.id, seat=seat or "", first=turn - 2, last=turn - 1).scalars().all()


def reports_for(hosted: HostedGame, outcome: Outcome, seat: Seat | None) -> list[Report]:
    """One, unless the ruleset parts a post into several mails."""
    if not hosted.pace.is_story:
        return [write_report(hosted, outcome, seat)]
    name = seat.name if seat else None
    events = seen_by(outcome.events, name)
    mailings = hosted.ruleset.mailings(hosted.ruleset.view(outcome.state, name), events) or [Mailing(events)]
    reports = [write_report(hosted, outcome, seat, mailing) for mailing in mailings]
    for number, report in enumerate(reports[1:], 2):
        report.part = str(number)
    return reports


def write_report(hosted: HostedGame, outcome: Outcome, seat: Seat | None, mailing: Mailing | None = None) -> Report:
    """With no seat, the observers' copy."""
    step, name, ruleset = outcome.step, seat.name if seat else None, hosted.ruleset
    mailing = mailing or Mailing(seen_by(outcome.events, name))
    view, turn = ruleset.view(outcome.state, name), step.turn - (step.kind == "edit")
    sheet = next((sheet for sheet in step.given.get("sheets", ()) if sheet["seat"] == name), None)
    names = turn_names(name, turn, view, mailing.events, sheet["orders"] if sheet else [], outcome.status)
    names["mailing"] = mailing
    parts = ruleset_parts(hosted.templates, ruleset, names)
    parts["headlines"], old = without_old_warnings(parts["headlines"], lambda: _last_texts(hosted, name, turn))
    draft = {
        "parts": parts | {"old_warnings": " ".join(old)},
        "subject": sentence(hosted.templates.part(ruleset, "subject.j2", **names)),
        "label": step.label,
        "seal": step.digest[:SEAL_LENGTH],
        "replaces": outcome.replaces,
        "after_edit": step.kind == "edit",
        "is_post": step.kind == "turn",
        "origin": sheet["origin"] if sheet else None,
        "silent": bool(seat and seat.awaited and step.kind == "turn" and not sheet and hosted.pace.has_deadlines),
        "orders": names["sheet"],
        "faults": msgspec.to_builtins(outcome.faults.get(name or "", [])),
        "events": msgspec.to_builtins(mailing.events),
        "pauses": outcome.pauses,
        "held": held_requests.held_lines(hosted.work, seat) if seat and step.kind == "turn" else [],
        "guesses": seat.guesses if seat and step.kind == "turn" else [],
        "later": _later_sheets(hosted, seat, turn, view) if seat else [],
    }
    report = Report(game_id=hosted.game.id, seat=name or "", turn=turn, subject="", text="", html="", data="")
    report.draft, report.thread, report.reply_starts = draft, mailing.thread, mailing.reply_starts
    report.files = blobs.as_stored(
        file for told in mailing.events if isinstance(told, Told) for file in told.text.files
    )
    report.part = f"edit-{step.id}" if step.kind == "edit" else ""
    finish_report(hosted, report, seat, view, outcome.status, outcome.deadline)
    return report


def _not_run(draft: dict[str, Any]) -> list[str]:
    """Lines that were sent for the turn, and were never confirmed or no longer made sense."""
    return [*(line for line, _ in draft["guesses"]), *draft["held"], *(fault["text"] for fault in draft["faults"])]


def finish_report(
    hosted: HostedGame,
    report: Report,
    seat: Seat | None,
    view: Any,
    status: Wait | GameOver,
    deadline: datetime | None,
    note: str = "",
    answer: str = "",
) -> None:
    """Put the host's part around the draft. A held report goes through this again when it is released."""
    game, ruleset, draft = hosted.game, hosted.ruleset, report.draft or {}
    waiting, over = (status, None) if isinstance(status, Wait) else (None, status)
    asked = bool(waiting and seat and seat.name in waiting.seats)
    names = names_for(hosted, seat) | _NO_EXTRAS | draft | {part: Markup(text) for part, text in draft["parts"].items()}
    names |= {"turn": report.turn, "waiting": waiting, "over": over, "asked": asked, "note": note}
    names["ending"] = over and ending_words(hosted.templates, ruleset, over.winners, over.reason)
    names["played_by"] = players.played_by(hosted) if over else {}
    names["answer"] = Markup(answer)
    names["deadline"] = deadline and hosted.spell(deadline, seat)
    source = hosted.templates.render("mail/report.j2", **names)
    guard = Guard(ruleset, view if seat else None, english=False)
    page = lay_out(hosted.templates, source, guard, ruleset.board(view), report.seat or None)
    report.subject, report.text, report.html = page.subject, page.text, page.html
    report.board = msgspec.json.encode(page.board).decode() if page.board else None
    report.calendar = None
    if waiting and asked and deadline:
        uid = f"{game.name}-{game.created_at:%Y%m%d%H%M%S}-{report.turn + 1}.pbem"
        summary = f"{game.name}: orders due for {waiting.label}"
        report.calendar = deadline_event(uid, summary, deadline, hosted.work.now, game.revision)
    data = {
        "schema": SCHEMA,
        "schema_version": SCHEMA_VERSION,
        "game": game.name,
        "ruleset": ruleset.name,
        "rules_version": ruleset.rules_version,
        "seat": report.seat or None,
        "turn": report.turn,
        "seal": draft["seal"],
        "replaces_earlier": draft["replaces"],
        "note": note or None,
        "next": waiting and {"turn": report.turn + 1, "label": waiting.label, "orders_wanted": asked},
        "deadline": deadline and deadline.isoformat(),
        "over": over and {"winners": over.winners, "reason": over.reason, "seed": game.seed},
        "orders": draft["orders"],
        "not_run": _not_run(_NO_EXTRAS | draft),
        "events": draft["events"],
        "view": view,
    }
    report.data = msgspec.json.encode(data).decode()


def pictures(report: Report) -> Pictures:
    return pictures_of(report.board, report.seat or None) if report.board else Pictures(report.png, report.whole_png)


def send_report(
    hosted: HostedGame,
    seat: Seat,
    report: Report,
    kind: str = "report",
    reply: InReplyTo | None = None,
    held: Held | None = None,
) -> Outbox:
    address = hosted.address(seat)
    if address is None:
        raise PbemError(f"{seat.name} has no player to send to.", "`pbem report show` prints its report.")
    mail = queue(hosted.work, kind, address, report, hosted=hosted, seat=seat, reply=reply, held=held)
    if seat.note:
        _put_above(hosted, seat, mail, "own_note", text=seat.note)
    if hosted.game.status == Status.ENDED and report.turn == hosted.game.turn:
        attach_record(hosted, seat, mail)
    return mail


def send_again(hosted: HostedGame, seat: Seat, report: Report) -> None:
    """An old report names an old deadline, so the present one is put above it."""
    mail, deadline = send_report(hosted, seat, report), hosted.deadline_for(seat)
    if (
        hosted.game.status != Status.ENDED
        and report.calendar
        and (deadline or "?") not in " ".join(report.text.split())
    ):
        _put_above(hosted, seat, mail, "sent_again")


def _put_above(hosted: HostedGame, seat: Seat, mail: Outbox, note: str, /, **facts: Any) -> None:
    """In this one mail of a report, and not in the stored one, which others may come to read."""
    blocks, guard = markup.parse(hosted.templates.macro("mail/notes.j2", note, names_for(hosted, seat), facts)), Guard()
    mail.text, mail.html = (
        f"{as_text(blocks, guard)}\n{mail.text}",
        f"{hosted.templates.body(blocks, guard)}{mail.html}",
    )


def held_reports(hosted: HostedGame) -> list[Report]:
    held = select(Report).where(Report.game_id == hosted.game.id, col(Report.draft).is_not(None))
    return list(hosted.work.session.exec(held.where(col(Report.void).is_(False))))


def attach_record(hosted: HostedGame, seat: Seat, mail: Outbox) -> None:
    """Where secrets outlast the game, only the seats that know them all get the record."""
    if hosted.ruleset.opens_at_end or seat.name in hosted.seating.required or seat.role == "gm":
        mail.record = record_to_attach(hosted)


def publish(hosted: HostedGame, reports: Sequence[Report], but: Seat | None = None) -> None:
    for report in reports:
        report.draft = None
    hosted.work.session.add_all(reports)
    hosted.work.session.flush()
    for seat in hosted.audience:
        for report in reports if seat is not but else ():
            if report.seat == (seat.name if seat.role == "player" else ""):
                send_report(hosted, seat, report)


def find_report(hosted: HostedGame, seat: Seat, turn: int | None = None, held_too: bool = False) -> Report:
    name = seat.name if seat.role == "player" else ""
    query = select(Report).where(Report.game_id == hosted.game.id, Report.seat == name, col(Report.void).is_(False))
    if not held_too:
        query = query.where(col(Report.draft).is_(None))
    latest = hosted.work.session.exec(query.order_by(col(Report.turn).desc(), col(Report.id).desc()).limit(1)).first()
    if latest is None:
        raise PbemError(
            f"{seat.name if name else 'An observer'} has no report yet; the first comes with the next turn."
        )
    if turn is None:
        return latest
    of_turn = query.where(Report.turn == turn).order_by(col(Report.part), col(Report.id).desc())
    found = hosted.work.session.exec(of_turn).first() if 0 <= turn <= latest.turn else None
    if found is None:
        raise PbemError(f"There is no report {turn} for you; the latest is report {latest.turn}.")
    return found
