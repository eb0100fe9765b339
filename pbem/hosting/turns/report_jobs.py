"""Reports on a step that was taken under the write lock: a start, a post, a join or a release.

The step commits with a job, and the job is done straight after, from a snapshot. One that a crash left is done by the
daemon. A turn with a deadline needs none, since it is played and reported on before it takes the lock.
"""

from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import partial

import msgspec
from msgspec import Struct
from sqlmodel import col, select

from engine.events import Event
from pbem.errors import describe
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import alerts
from pbem.hosting.sending.outbox import InReplyTo
from pbem.hosting.service import Service
from pbem.hosting.turns import reporting, steps
from pbem.hosting.turns.reporting import Outcome
from pbem.record import replay
from pbem.reports.templates import TemplateFault
from pbem.store.leadership import PASSING
from pbem.store.schema import Held, Report, ReportJob, Seat, Step

_JOBS = select(ReportJob.id, ReportJob.game_id).order_by(col(ReportJob.id))


class Answer(Struct):
    """The report of whoever wrote a post is also the answer to that mail."""

    seat: str
    text: str  # markup
    in_reply_to: str | None = None
    held_id: int | None = None


class Task(Struct, kw_only=True):
    readers: list[str] = []  # seats' names, and "" for the observers
    deadline: datetime | None = None
    is_news: bool = True  # the step has just been taken: its events are told, and its public page is written
    releases: bool = False  # the reports are those that were held
    note: str = ""
    only_to: int | None = None  # the one seat that is mailed
    answer: Answer | None = None


def order(hosted: HostedGame, task: Task, events: Sequence[Event] = ()) -> None:
    """For the step in force."""
    job = ReportJob(game_id=hosted.game.id, step_id=hosted.game.step_id or 0, task=msgspec.to_builtins(task))
    hosted.work.add(job)
    hosted.work.after_commit.append(partial(do_all, events={job.id: events}))


def names_of(readers: Sequence[Seat | None]) -> list[str]:
    return [seat.name if seat else "" for seat in readers]


def _replayed_events(hosted: HostedGame, step: Step) -> list[Event]:
    """For a job of another process. Stored events have lost their classes, so the step is played again."""
    if step.kind == "edit":
        return []
    before = steps.as_recorded(hosted.work.session.get_one(Step, step.parent_id)) if step.parent_id else None
    return list(replay(hosted.ruleset, hosted.seed, steps.as_recorded(step), before)[1])


def _answering(reports: list[Report], answer: Answer) -> Report:
    """The most private of the writer's own, so that a reply to the answer is never more public than meant."""
    own = [report for report in reports if report.seat == answer.seat]
    return next((report for report in reversed(own) if report.reply_starts), own[0])


def _write(hosted: HostedGame, step: Step, task: Task, events: Sequence[Event] | None) -> list[Report]:
    ruleset = hosted.ruleset
    if events is None:
        events = _replayed_events(hosted, step) if task.is_news else []
    state = ruleset.load(step.state, step.state_version)
    outcome = Outcome(step, state, events, ruleset.waiting(state), task.deadline)
    if task.is_news:
        reporting.describe_in_public(hosted, outcome)
    if task.releases:
        reports = reporting.held_reports(hosted)
    else:
        reports = [
            report
            for name in task.readers
            for report in reporting.reports_for(hosted, outcome, hosted.seat(name) if name else None)
        ]
    for report in reports:
        answer = task.answer.text if task.answer and report is _answering(reports, task.answer) else ""
        if task.releases or answer:
            seat, view = hosted.seat(report.seat) if report.seat else None, ruleset.view(state, report.seat or None)
            reporting.finish_report(hosted, report, seat, view, outcome.status, task.deadline, task.note, answer)
    return reports


def _send(hosted: HostedGame, reports: list[Report], task: Task) -> None:
    work, answer = hosted.work, task.answer
    if task.only_to:
        (report,) = reports
        report.turn, report.draft = hosted.game.turn - 1, None
        work.add(report)
        if (seat := work.get(Seat, task.only_to)) and seat.address:
            reporting.send_report(hosted, seat, report)
        return
    writer = hosted.seat(answer.seat) if answer else None
    reporting.publish(hosted, reports, but=writer)
    if answer and writer and writer.address:
        own = _answering(reports, answer)
        for report in reports:
            if report.seat == writer.name and report is not own:
                reporting.send_report(hosted, writer, report)
        reply = None if answer.in_reply_to is None else InReplyTo(answer.in_reply_to)
        held = work.get(Held, answer.held_id) if answer.held_id else None
        reporting.send_report(hosted, writer, own, "receipt", reply, held)


def _do(service: Service, job_id: int, events: Sequence[Event] | None, broken: TemplateFault | None = None) -> None:
    with service.read() as work:
        job = work.get(ReportJob, job_id)
        if job is None:
            return
        work.overrides = broken is None
        task, step = msgspec.convert(job.task, Task), work.session.get_one(Step, job.step_id)
        reports = _write(HostedGame.of(work, job.game_id), step, task, events)
    with service.write() as work:
        job = work.get(ReportJob, job_id)
        if job is None or job.step_id != step.id:  # another process has done it, or it was rolled back
            return
        work.session.delete(job)
        if broken:
            alerts.broken_template(work, broken)
        if task.is_news:
            stored = work.session.get_one(Step, step.id)
            stored.public, stored.scores, stored.board = step.public, step.scores, step.board
        _send(HostedGame.of(work, job.game_id), [work.session.merge(report) for report in reports], task)


def are_owed(hosted: HostedGame) -> bool:
    return any(game_id == hosted.game.id for _, game_id in hosted.work.run(_JOBS).all())


def do_all(service: Service, events: Mapping[int, Sequence[Event]] = {}) -> None:
    """`events` are those of the jobs that this process has just ordered."""
    with service.read() as work:
        jobs = work.run(_JOBS).all()
    for job_id, game_id in jobs:
        try:
            try:
                _do(service, job_id, events.get(job_id))
            except TemplateFault as fault:
                _do(service, job_id, events.get(job_id), fault)
        except PASSING:
            raise
        except Exception as error:  # one game's fault must not stop the others' reports
            text = f"{describe(error)} They are tried again as the daemon runs, and the next turn waits for them."
            with service.write() as work:
                hosted = HostedGame.of(work, game_id)
                alerts.alert(work, f"reports {job_id}", "Reports cannot be written", text, hosted)
