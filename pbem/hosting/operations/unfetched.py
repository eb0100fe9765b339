"""Mail that the IMAP server lists but will not hand over. It may hold orders, so turns wait a while for it."""

from datetime import datetime, timedelta

from pbem.hosting.sending import alerts
from pbem.hosting.service import Work
from pbem.mail.transport import PLACE, UNFETCHED, Place
from pbem.store.database import setting

TURNS_WAIT = timedelta(minutes=30)


def _listed(place: Place) -> dict[str, datetime]:
    return {
        f"UID {uid} in {folder}": datetime.fromisoformat(since)
        for folder, mails in place.get(UNFETCHED, {}).items()
        for uid, since in mails.items()
    }


def holds_turns(work: Work) -> bool:
    return any(abs(work.now - since) < TURNS_WAIT for since in _listed(setting(work.session, PLACE) or {}).values())


def tell_the_gm(work: Work, old: Place, new: Place) -> None:
    before, now = _listed(old), _listed(new)
    for name in before.keys() - now.keys():
        alerts.resolve(work, f"unfetched {name}")
    for name in sorted(now.keys() - before.keys())[:5]:
        text = (
            f"The IMAP server would not hand over the mail with {name}, which it listed at {now[name]:%Y-%m-%d %H:%M} "
            f"UTC. It is tried again for a week, and turns wait {TURNS_WAIT.seconds // 60} minutes for it. Look at it "
            "in your mail client: if it holds orders, give them to `pbem orders submit`."
        )
        alerts.alert(work, f"unfetched {name}", "A mail cannot be fetched", text)
