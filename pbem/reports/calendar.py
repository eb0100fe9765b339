"""A deadline as an iCalendar event (RFC 5545)."""

from datetime import UTC, datetime
from functools import lru_cache

from icalendar import Calendar, Event


@lru_cache(maxsize=1)  # a turn's reports all have the same
def deadline_event(uid: str, summary: str, deadline: datetime, now: datetime, sequence: int) -> str:
    """A later event with the same `uid` and a higher `sequence` replaces this one in the player's calendar.

    It names no METHOD. That would make it a scheduling message, for which RFC 5546 demands an organizer.
    """
    event = Event(uid=uid, sequence=sequence, summary=summary, transp="TRANSPARENT")
    event.add("dtstamp", now.astimezone(UTC))
    event.add("dtstart", deadline.astimezone(UTC))
    calendar = Calendar(version="2.0", prodid="-//pbem//deadline//EN")
    calendar.add_component(event)
    return str(calendar.to_ical().decode())
