"""A game at a glance, as plain data."""

from typing import Any

from sqlmodel import col, select

from engine.dice import commitment
from engine.ruleset import STEADY
from pbem.hosting import house_rules
from pbem.hosting.club import admission, seats
from pbem.hosting.club.listing import iso, summary
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import held_requests
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import sheets
from pbem.store.schema import Seat, Trouble


def for_its_player(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    """One line of a player's list of games."""
    is_asked = seat.awaited and hosted.game.status in OPEN and hosted.pace.has_sheets
    return {
        "game": hosted.game.name,
        "title": hosted.ruleset.title,
        "seat": seat.name,
        "status": hosted.game.status,
        "label": hosted.game.label,
        "deadline": hosted.deadline_for(seat),
        "orders": None if not is_asked else "held" if seat.held_id else "in" if hosted.sheet(seat) else "not in yet",
    }


def overview(hosted: HostedGame) -> dict[str, Any]:
    game = hosted.game
    of_the_service = col(Trouble.key).startswith("mailbox") | col(Trouble.key).startswith("sending")
    return summary(game) | {
        "seats": [
            {
                "name": seat.name,
                "address": seat.address,
                "bot": not seat.address and hosted.ruleset.has_bot,
                "bot_level": None if seat.address or not hosted.ruleset.has_bot else seat.bot_level or STEADY,
                "awaited": seat.awaited,
                "orders_in": hosted.sheet(seat) is not None,
                "held": len(held_requests.held_lines(hosted.work, seat)),
                "later_turns": [turn for turn, _ in sheets.waiting_sheets(seat, game.turn)],
                "missed": seat.misses,
                "caretaker": hosted.in_care(seat),
                "wait": seat.wait,
                "in_grace": seat.in_grace,
                "guesses": len(seat.guesses),
                "out": seat.out,
                "open_for_takeover": seat.for_takeover,
                "bounce": seat.bounce or None,
            }
            for seat in hosted.players
        ],
        "open_seats": seats.open_names(hosted) if seats.has_room(hosted) else [],
        "players_wanted": seats.players_wanted(hosted),
        "observers": [seat.address for seat in hosted.audience if seat.role == "observer"],
        "invited": admission.invited(hosted),
        "min_reliability": game.min_reliability,
        "needs_record": game.needs_record,
        "repeat": game.repeat,
        "program": game.program,
        "early_seconds": game.early,
        "options": house_rules.options_in_force(hosted),
        "grace_seconds": game.grace,
        "league": game.league,
        "private": game.private,
        "resumes_at": iso(game.resume_at, game.timezone),
        "press": game.press,
        "advice": game.advice,
        "anonymous": game.anonymous,
        "passwords_only": game.passwords_only,
        "hold_reports": game.hold_reports,
        "seed_hash": commitment(hosted.seed),
        "troubles": list(hosted.work.session.exec(select(Trouble.text).where(of_the_service))),
    }
