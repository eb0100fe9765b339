"""A deadline as an iCalendar event (RFC 5545)."""

import re
from datetime import UTC, datetime


def _folded(line: str) -> str:
    # 18 characters are at most 72 bytes, and a line may have 75.
    width = 72 if line.isascii() else 18
    return "\r\n ".join(line[start : start + width] for start in range(0, len(line), width))


def deadline_event(uid: str, summary: str, deadline: datetime, now: datetime, sequence: int) -> str:
    """A later event with the same `uid` and a higher `sequence` replaces this one in the player's calendar."""
    stamp, start = (f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}" for moment in (now, deadline))
    summary = re.sub(r"([\\;,])", r"\\\1", " ".join(summary.split()))
    lines = [
        "BEGIN:VCALENDAR",
        "VERSION:2.0",
        "PRODID:-//pbem//deadline//EN",
        "METHOD:PUBLISH",
        "BEGIN:VEVENT",
        f"UID:{uid}",
        f"SEQUENCE:{sequence}",
        f"DTSTAMP:{stamp}",
        f"DTSTART:{start}",
        f"SUMMARY:{summary}",
        "TRANSP:TRANSPARENT",
        "END:VEVENT",
        "END:VCALENDAR",
    ]
    return "".join(f"{_folded(line)}\r\n" for line in lines)
