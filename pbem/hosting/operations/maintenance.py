"""The service's own chores: pruning, and checking the GM's templates."""

from collections.abc import Iterator
from datetime import timedelta

from sqlmodel import col, delete, select, update

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.operations import encrypted_mail
from pbem.hosting.people import held_requests
from pbem.hosting.service import Service, Work
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import running
from pbem.reports.guard import Guard
from pbem.reports.templates import TemplateFault
from pbem.store.schema import Blob, Game, Held, Inbox, Outbox, Tally


def prune(work: Work) -> None:
    """The rows stay, so that a mail is still known if it comes again."""
    session, old = work.session, work.now - timedelta(days=work.config.service.keep_mail_days)
    read = (col(Inbox.pruned).is_(False), col(Inbox.arrived_at) < old, col(Inbox.status).in_(("done", "ignored")))
    session.exec(update(Inbox).where(*read).values(raw=b"", pruned=True))
    gone = (
        col(Outbox.pruned).is_(False),
        col(Outbox.queued_at) < old,
        col(Outbox.status).not_in(("queued", "checking")),
    )
    session.exec(update(Outbox).where(*gone).values(text="", html="", record=None, password=None, pruned=True))
    for mail in session.exec(select(Inbox).where(Inbox.status == "aside", col(Inbox.encrypted).is_(None))).all():
        encrypted_mail.encrypt(work, mail)  # 0.1.0 kept these in clear
    session.exec(delete(Blob).where(col(Blob.until) < work.now))
    session.exec(delete(Tally).where(col(Tally.since) < work.now - timedelta(days=7)))
    session.exec(
        update(Held)
        .where(col(Held.at) < work.now - held_requests.LIFETIME, col(Held.done).is_(False))
        .values(done=True)
    )


def check_overrides(service: Service) -> list[str]:
    """Compile them all, and try them on a turn of each ruleset in play and of each game that has its own.

    Gives the lines of those reports that would read as orders, if a mail app handed them back unmarked.
    """
    folder = service.config.service.templates
    if folder is None:
        return []
    if not folder.is_dir():
        raise TemplateFault(f"There is no folder {folder}; make it, or remove templates from [service].")
    service.reload_templates()
    own = {path.name for path in folder.glob("games/*")}
    for name in (None, *own):
        service.templates(name).check_overrides()
    like_orders: list[str] = []
    with service.read() as work:
        playing = work.session.exec(select(Game).where(col(Game.status).in_(OPEN))).all()
        for game in {(g.ruleset, g.name in own and g.name): g for g in playing}.values():
            try:
                like_orders += _lines_like_orders(HostedGame(work, game))
            except TemplateFault:
                raise
            except Exception:  # a fault of the rules, which the turn itself will report
                continue
    return like_orders


def _lines_like_orders(hosted: HostedGame) -> Iterator[str]:
    outcome = running.preview(hosted)
    for report in outcome.reports:
        guard = Guard(hosted.ruleset, hosted.ruleset.view(outcome.state, report.seat) if report.seat else None)
        yield from filter(guard.is_order, report.text.split("\n"))
