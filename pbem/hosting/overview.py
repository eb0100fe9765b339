"""A game at a glance, as plain data."""

from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from sqlmodel import col, select

from engine.dice import commitment
from engine.ruleset import STEADY
from pbem.hosting import confirmations, house_rules, seats, sheets
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN, Status
from pbem.store.tables import Game, Seat, Trouble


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


def for_its_player(table: GameTable, seat: Seat) -> dict[str, Any]:
    """One line of a player's list of games."""
    is_asked = seat.awaited and table.game.status in OPEN and table.pace.has_sheets
    return {
        "game": table.game.name,
        "title": table.ruleset.title,
        "seat": seat.name,
        "status": table.game.status,
        "label": table.game.label,
        "deadline": table.deadline_for(seat),
        "orders": None if not is_asked else "held" if seat.held_id else "in" if table.sheet(seat) else "not in yet",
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
                "bot_level": None if seat.address or not table.ruleset.has_bot else seat.bot_level or STEADY,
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
        "options": house_rules.options_in_force(table),
        "grace_seconds": game.grace,
        "league": game.league,
        "private": game.private,
        "resumes_at": iso(game.resume_at, game.timezone),
        "press": game.press,
        "anonymous": game.anonymous,
        "passwords_only": game.passwords_only,
        "hold_reports": game.hold_reports,
        "seed_hash": commitment(table.seed),
        "troubles": list(table.work.session.exec(select(Trouble.text).where(of_the_service))),
    }
