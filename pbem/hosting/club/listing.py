"""The games in brief. It loads no ruleset, so that `pbem game list` starts quickly."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import select

from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.store.schema import Game


def iso(moment: datetime | None, zone: str = "UTC") -> str | None:
    return moment.astimezone(ZoneInfo(zone)).isoformat() if moment else None


def summary(game: Game) -> dict[str, Any]:
    running = game.status == Status.RUNNING
    return {
        "name": game.name,
        "ruleset": game.ruleset,
        "status": game.status,
        "turn": game.turn,
        "label": game.label,
        "deadline": iso(game.closes_at if running or game.deadline_fixed else None, game.timezone),
        "runs_at": iso(game.due_at, game.timezone),
        "schedule": game.schedule,
        "timezone": game.timezone,
        "pause_reason": game.pause_reason or None,
        "winners": game.winners,
        "ending": game.ending or None,
    }


def all_games(work: Work) -> list[Game]:
    return list(work.session.exec(select(Game).order_by(Game.name)))
