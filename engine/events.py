"""Facts that a turn produced. Rules emit them; templates word them."""

from collections.abc import Iterable
from typing import TypeAlias

from msgspec import Struct

Audience: TypeAlias = tuple[str, ...]
EVERYONE: Audience = ("*",)


class Event(Struct, tag=True, tag_field="event"):
    """Subclass this for each kind of fact. `to` is EVERYONE (spectators too) or the seats that may know all of it."""

    to: Audience


class Refusal(Event):
    """Subclass this for an order that its seat could have known to be illegal. A bot must never earn one."""

    order: str


def seen_by(events: Iterable[Event], seat: str | None) -> list[Event]:
    """The one filter between a turn and its reader. No seat means a spectator."""
    return [event for event in events if event.to == EVERYONE or seat in event.to]
