"""A seat's conversations. The desk shows the GM's in the same way."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from fastapi import APIRouter, Response

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import messaging
from pbem.hosting.people import preferences
from pbem.hosting.sending import conversations
from pbem.hosting.sending.conversations import ALL
from pbem.hosting.service import Work
from pbem.store.schema import Seat
from pbem.web import seat_frame
from pbem.web.access import MySeat, Number, Seated
from pbem.web.visit import Done, Member, Visit, address_of

router = APIRouter(prefix="/play/{game}/{seat}")
Load = Callable[[Work], tuple[HostedGame, Seat]]


def conversation(visit: Visit, load: Load, to: str | None, before: int | None) -> dict[str, Any]:
    """By default the one that has waited longest. What it shows is marked as read."""
    service = visit.host.service
    with service.read() as work:
        hosted, seat = load(work)
        partners, unread = conversations.partners(hosted, seat), conversations.unread(work, seat)
        partners += [name for name in unread if name not in partners]  # one who left before the start
        partner = to if to in partners else ALL if to else next(iter(unread), ALL)
        shown = conversations.page(work, seat, partner, before)
        messages = [(it, hosted.spell(it.at.replace(second=0), seat)) for it in shown.messages]
        names = {
            "partners": partners,
            "partner": partner,
            "messages": messages,
            "earlier": shown.has_earlier and shown.messages[0].id,
            "is_latest": before is None,
            "opens_at": next((it.id for it in shown.messages if not it.is_read), messages and shown.messages[-1].id),
            "own_name": seat.name,
            "muted": seat.muted,
            "people": {other.name: hosted.player_name(other) for other in hosted.players if other.address},
            "has_press": hosted.game.press,
        }
    if new := [message.id for message in shown.messages if not message.is_read]:
        with service.write() as work:
            conversations.mark_read(work, load(work)[1], partner, new[0], new[-1])
    return names


def _page(visit: Visit, seated: Seated, to: str | None, before: int | None = None, **more: Any) -> Response:
    with visit.host.service.read() as work:
        stamp = seat_frame.stamp(*seated.load(work))  # first, so that nothing can come between unnoticed
    names = conversation(visit, seated.load, to, before)
    with visit.host.service.read() as work:
        names |= seat_frame.frame(*seated.load(work)) | {"stamp": stamp}
    return visit.page("press", address_of(f"{seated.path}/press", to=names["partner"], before=before), **names | more)


@router.get("/press")
def show(seated: MySeat, visit: Member, to: str | None = None, before: Number | None = None) -> Response:
    return _page(visit, seated, to, before)


def _checked(work: Work, seated: Seated, to: str | None, text: str) -> Iterator[bool]:
    messaging.check(*seated.load(work), to, text)
    yield True


@router.post("/press")
def act(seated: MySeat, visit: Member, to: str = ALL) -> Response:
    to = visit["to"] or to
    reader, text, back = (
        None if to == ALL else to,
        visit.form.get("text", ""),
        address_of(f"{seated.path}/press", to=to),
    )

    def do(work: Work) -> Done:
        asker, verb = seated.asker(work), visit["verb"]
        if verb in ("mute", "unmute"):
            return Done(
                back, "muted", {"name": preferences.mute(asker, visit["name"], verb == "mute"), "on": verb == "mute"}
            )
        if verb == "read":
            conversations.mark_read(work, seated.load(work)[1], to, 0, visit.number("last") or 0)
        else:
            messaging.send(asker, reader, text, bool(visit["anonymous"]))
        return Done(back)

    def checked() -> Response:
        if text:
            visit.host.costly(seated.seat_id, _checked, seated, reader, text)
        return visit.commit(do)

    return visit.attempt(checked, partial(_page, visit, seated, to), back)
