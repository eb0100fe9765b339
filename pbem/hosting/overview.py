"""A game at a glance, as plain data."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import col, select

from engine.dice import commitment
from pbem.hosting import confirmations, seats, sheets
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import Status
from pbem.store.tables import Game, Trouble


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
        "deadline": iso(game.deadline if running or game.deadline_fixed else None, game.timezone),
        "runs_at": iso(game.due_at, game.timezone),
        "schedule": game.schedule,
        "timezone": game.timezone,
        "pause_reason": game.pause_reason or None,
        "winners": game.winners,
        "ending": game.ending or None,
    }


def overview(table: GameTable) -> dict[str, Any]:
    game = table.game
    of_the_service = col(Trouble.key).startswith("mailbox") | col(Trouble.key).startswith("sending")
    return summary(game) | {
        "seats": [
            {
                "name": seat.name,
                "address": seat.address,
                "bot": not seat.address and table.ruleset.has_bot,
                "awaited": seat.awaited,
                "orders_in": table.sheet(seat) is not None,
                "held": len(confirmations.held_lines(table.work, seat)),
                "later_turns": [turn for turn, _ in sheets.waiting_sheets(seat, game.turn)],
                "missed": seat.misses,
                "caretaker": table.in_care(seat),
                "wait": seat.wait,
                "out": seat.out,
                "open_for_takeover": seat.for_takeover,
                "bounce": seat.bounce or None,
            }
            for seat in table.players
        ],
        "open_seats": seats.open_names(table) if seats.has_room(table) else [],
        "players_wanted": seats.players_wanted(table),
        "observers": [seat.address for seat in table.audience if seat.role == "observer"],
        "invited": game.invited,
        "early_seconds": game.early,
        "options": game.options,
        "seed_hash": commitment(table.seed),
        "troubles": list(table.work.session.exec(select(Trouble.text).where(of_the_service))),
    }
