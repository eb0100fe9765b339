"""Parting a reader's events into mails, so that a reply reaches only those who read what it answers."""

from collections.abc import Sequence

from engine.events import EVERYONE, Audience, Event
from engine.ruleset import Mailing
from games.fading_suns.events import Healed, Nudged, Said, SheetChanged, Wounded
from games.fading_suns.state import NARRATOR, NARRATOR_ONLY, circle
from games.fading_suns.view import TableView


def mailings(view: TableView, events: Sequence[Event]) -> list[Mailing]:
    """The table's mail comes first, and then one for each circle of whisperers."""
    parted: dict[Audience, list[Event]] = {}
    audience = next(filter(None, map(_audience, events)), EVERYONE)
    for event in events:
        audience = _audience(event) or audience
        parted.setdefault(audience, []).append(event)
    table = [Mailing(parted.pop(EVERYONE), f"scene {view.scene}")] if EVERYONE in parted else []
    return table + [Mailing(told, f"whisper {' '.join(to)}", _whisper_to(to, view.seat)) for to, told in parted.items()]


def _audience(event: Event) -> Audience | None:
    """Whom a reply should reach. None for an entry on a closed sheet, which travels with whatever led to it."""
    if event.to == NARRATOR_ONLY and isinstance(event, SheetChanged | Wounded | Healed):
        return None
    is_table_talk = isinstance(event, Nudged) or (isinstance(event, Said) and event.ooc == "table")
    return EVERYONE if event.to == EVERYONE or is_table_talk else circle(*event.to)


def _whisper_to(audience: Audience, reader: str | None) -> str:
    others = [seat for seat in audience if seat not in (NARRATOR, reader)]
    return f"/whisper {', '.join(others or [NARRATOR])}"
