"""The settings that a game is made with, and that can change in play."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.pace import pace_of
from pbem.hosting.sending.outbox import tell
from pbem.hosting.statuses import OPEN, UNFINISHED, Status
from pbem.hosting.turns import deadlines
from pbem.schedule import Schedule, parse_duration, parse_zone, spell_duration
from pbem.store.schema import Game

_OFF = (None, "", "off", "none", "no")
_NEED_DEADLINES = ("schedule", "early", "grace", "graces", "absence_days")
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


def _up_to(most: int) -> Callable[[int | str], int]:
    def read(typed: int | str) -> int:
        if not (re.fullmatch(r"[0-9]{1,3}", str(typed).strip()) and int(typed) <= most):
            raise PbemError(f'"{typed}" is not a whole number from 0 to {most}.')
        return int(typed)

    return read


_READERS: dict[str, Any] = {
    "schedule": _schedule,
    "timezone": parse_zone,
    "early": _seconds,
    "grace": _seconds,
    "league": _league,
}
FLAGS = ("press", "advice", "anonymous", "passwords_only", "hold_reports", "private", "needs_record", "repeat")
_READERS |= dict.fromkeys(FLAGS, bool)
_READERS |= {"absence_days": _up_to(999), "graces": _up_to(99), "min_reliability": _up_to(100)}
NAMES = tuple(_READERS)


def as_typed(game: Game, ruleset: AnyRuleset) -> dict[str, Any]:
    """Those that can still change, each as `change` takes it."""
    fixed = {"repeat"} if game.step_id else set()
    fixed |= set() if pace_of(ruleset).has_deadlines else {*_NEED_DEADLINES, "hold_reports"}
    names = _OF_THE_CLUB if game.status == Status.ENDED else [name for name in NAMES if name not in fixed]
    values = {name: getattr(game, name) for name in names}
    spans = {name: spell_duration(values[name]) for name in ("early", "grace") if values.get(name) is not None}
    return {name: "" if value is None else value for name, value in values.items()} | spans


def apply(game: Game, ruleset: AnyRuleset, typed: Mapping[str, Any]) -> dict[str, Any]:
    """Gives those that changed."""
    values = {name: _READERS[name](value) for name, value in typed.items()}
    if not pace_of(ruleset).has_deadlines:
        if values.get("hold_reports"):
            raise PbemError(f"{ruleset.title} answers each mail at once, so its reports cannot be held.")
        for name in _NEED_DEADLINES:
            if name in values and values[name] not in (None, "manual"):
                cause = f"{ruleset.title} acts on each mail as it comes, so it has no deadlines to set"
                raise PbemError(f"{cause}; leave out its {name.replace('_', ' ')}.")
    if values.get("repeat") and game.step_id:
        raise PbemError(f"{game.name} has started, so it is too late for another to open when it does.")
    changed = {name: value for name, value in values.items() if getattr(game, name) != value}
    for name, value in changed.items():
        setattr(game, name, value)
    return changed


def change(hosted: HostedGame, typed: Mapping[str, Any], sure: bool = False) -> dict[str, Any]:
    """A new schedule or zone moves the open turn's deadline, unless the GM has set that."""
    game, was = hosted.game, hosted.game.closes_at
    if not typed:
        raise PbemError("Nothing was given to change.", "`pbem game set --help` lists the flags.")
    if typed.keys() - _OF_THE_CLUB:
        hosted.require(*UNFINISHED)
    changed = apply(game, hosted.ruleset, typed)
    if not changed:
        return changed
    moves = "schedule" in changed or ("timezone" in changed and not Schedule.parse(game.schedule).every)
    if moves and game.status in OPEN and not game.deadline_fixed and hosted.pace.has_deadlines:
        game.deadline = None
        deadlines.set_deadline(hosted, deadlines.next_deadline(hosted))
    if "absence_days" in changed:
        deadlines.follow_absences(hosted)
    deadlines.reckon(hosted)
    hosted.log(f"The GM set {', '.join(f'{name} to {value}' for name, value in changed.items())}.")
    is_earlier = was and game.closes_at and game.closes_at < was
    if was and game.closes_at and is_earlier and not sure:
        raise deadlines.Earlier(hosted, was, game.closes_at)
    for seat in hosted.audience if game.status != Status.ENDED else ():
        tell(
            hosted,
            seat,
            "settings_changed",
            changed=changed,
            was=hosted.spell(was, seat) if was and is_earlier else None,
        )
    return changed
