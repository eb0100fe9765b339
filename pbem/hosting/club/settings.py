"""The settings that a game is made with, and that can change in play."""

import re
from collections.abc import Mapping
from typing import Any

from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.pace import pace_of
from pbem.hosting.sending.outbox import tell
from pbem.hosting.statuses import OPEN, UNFINISHED, Status
from pbem.hosting.turns import deadlines
from pbem.schedule import Schedule, parse_duration, parse_zone
from pbem.store.schema import Game

_OFF = (None, "off", "none", "no")
_NEED_DEADLINES = ("schedule", "early", "grace", "hold_reports")
_OF_THE_CLUB = ("league", "private")  # these can change after the end too


def _schedule(text: str) -> str:
    Schedule.parse(text)
    return " ".join(text.lower().split())


def _seconds(text: str | None) -> int | None:
    return None if text is None or text.lower() in _OFF else int(parse_duration(text).total_seconds())


def _league(text: str | None) -> str | None:
    if text is None or text.lower() in _OFF:
        return None
    if not re.fullmatch(r"\w[\w -]{0,39}", text.strip()):
        raise PbemError(f"{text!r} cannot name a league; use up to 40 letters, digits, spaces and hyphens.")
    return text.strip().lower()


_READERS: dict[str, Any] = {
    "schedule": _schedule,
    "timezone": parse_zone,
    "early": _seconds,
    "grace": _seconds,
    "league": _league,
}
_READERS |= dict.fromkeys(("press", "anonymous", "passwords_only", "hold_reports", "private"), bool)
_READERS |= dict.fromkeys(("absence_days", "graces"), int)
NAMES = tuple(_READERS)


def apply(game: Game, ruleset: AnyRuleset, typed: Mapping[str, Any], is_new: bool = False) -> dict[str, Any]:
    """Gives those that changed."""
    values = {name: _READERS[name](value) for name, value in typed.items()}
    if not pace_of(ruleset).has_deadlines:
        if values.get("hold_reports"):
            raise PbemError(f"{ruleset.title} answers each mail at once, so its reports cannot be held.")
        if not is_new and values.keys() & _NEED_DEADLINES:
            raise PbemError(f"{ruleset.title} acts on each mail as it comes, so it has no deadlines to set.")
        values = {name: value for name, value in values.items() if name not in _NEED_DEADLINES}
    changed = {name: value for name, value in values.items() if getattr(game, name) != value}
    for name, value in changed.items():
        setattr(game, name, value)
    return changed


def change(hosted: HostedGame, typed: Mapping[str, Any]) -> dict[str, Any]:
    """A new schedule or zone moves the open turn's deadline, unless the GM has set that."""
    game, was = hosted.game, hosted.game.deadline
    if not typed:
        raise PbemError("Nothing was given to change; `pbem game set --help` lists the flags.")
    if typed.keys() - _OF_THE_CLUB:
        hosted.require(*UNFINISHED)
    changed = apply(game, hosted.ruleset, typed)
    if not changed:
        return changed
    moves = "schedule" in changed or ("timezone" in changed and not Schedule.parse(game.schedule).every)
    if moves and game.status in OPEN and not game.deadline_fixed and hosted.pace.has_deadlines:
        game.deadline = None
        deadlines.set_deadline(hosted, deadlines.next_deadline(game, hosted.work.now))
    deadlines.reckon(hosted)
    hosted.log(f"The GM set {', '.join(f'{name} to {value}' for name, value in changed.items())}.")
    is_earlier = was and game.deadline and game.deadline < was
    for seat in hosted.audience if game.status != Status.ENDED else ():
        tell(
            hosted,
            seat,
            "settings_changed",
            changed=changed,
            was=hosted.spell(was, seat) if was and is_earlier else None,
        )
    return changed
