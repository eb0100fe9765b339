"""Strangers' mail with no command in it, passed on to the GM once a day at most."""

from sqlmodel import col, select, update

from pbem.hosting.sending import rate_limits
from pbem.hosting.sending.outbox import queue
from pbem.hosting.service import Service
from pbem.reports.guard import Guard
from pbem.reports.pages import lay_out
from pbem.reports.templates import built_in_templates
from pbem.store.schema import Inbox

MOST_SHOWN = 20
LONGEST = 400  # characters of each
_WAITING = col(Inbox.for_digest).is_not(None)


def send(service: Service) -> None:
    with service.read() as work:
        if not work.session.exec(select(Inbox.id).where(_WAITING).limit(1)).first() or rate_limits.so_far(
            work, "digests", rate_limits.DAY
        ):
            return
    with service.write() as work:
        rate_limits.count(work, "digests", rate_limits.DAY)
        shown = select(Inbox.id, Inbox.sender, Inbox.subject, Inbox.for_digest).where(_WAITING).order_by(col(Inbox.id))
        mails = work.session.exec(shown.limit(MOST_SHOWN)).all()
        count = work.session.exec(update(Inbox).where(_WAITING).values(for_digest=None)).rowcount
        templates = built_in_templates()
        page = lay_out(templates, templates.render("mail/digest.j2", mails=mails, count=count), Guard())
        for gm in work.config.service.gms:
            queue(work, "alert", gm, page)
