"""Games, wins, rating and reliability. All is derived anew from the results, so a rollback corrects it."""

from collections import Counter
from itertools import groupby
from typing import Any

from sqlalchemy import ColumnElement, case
from sqlmodel import col, func, select

from engine.names import Names
from pbem.errors import PbemError
from pbem.hosting.pace import story_rulesets
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.store.schema import Attendance, Game, Player, Seat, Step, Tenure


def _public(league: str | None) -> list[ColumnElement[bool]]:
    is_told = ~col(Game.anonymous) | (col(Game.status) == Status.ENDED)
    return [~col(Game.practice), ~col(Game.private), is_told, *([col(Game.league) == league] if league else [])]


def leagues(work: Work) -> list[str]:
    return sorted(filter(None, work.session.exec(select(Game.league).where(*_public(None)).distinct())))


def reliabilities(work: Work, *games: ColumnElement[bool]) -> dict[int, float]:
    """For each player, the share of turns for which their orders came in time."""
    counts = select(Attendance.player_id, func.sum(case((col(Attendance.in_time), 1), else_=0)), func.count()).join(
        Game
    )
    found = work.session.exec(counts.where(~col(Game.practice), *games).group_by(col(Attendance.player_id)))
    return {player: round(in_time / asked, 3) for player, in_time, asked in found}


def _results(work: Work, league: str | None) -> list[list[tuple[int | None, bool]]]:
    """For each finished game, oldest first: each seat's player, or None for a bot, and whether that player won.

    A seat counts for the last person who held it. One who left it to the bot has lost.
    """
    finished = [col(Game.status) == Status.ENDED, col(Game.ruleset).not_in(story_rulesets(work)), *_public(league)]
    tenures = work.session.exec(select(Tenure).join(Game).where(*finished).order_by(col(Tenure.id)))
    last = {(tenure.game_id, tenure.seat): tenure for tenure in tenures}
    seats = select(Game.id, Game.winners, Seat.name).join(Seat).join(Step, col(Step.id) == Game.step_id)
    rows = work.session.exec(seats.where(Seat.role == "player", *finished).order_by(col(Step.id), col(Seat.id)))
    return [
        [
            (held.player_id if held else None, name in (winners or ()) and not (held and held.until))
            for game, winners, name in of_game
            for held in [last.get((game, name))]
        ]
        for _, of_game in groupby(rows, lambda row: row[0])
    ]


def standings(work: Work, league: str | None = None) -> list[dict[str, Any]]:
    """Best first, by OpenSkill's cautious rating. A bot counts as a newcomer, and a game with no winner not at all."""
    from openskill.models import PlackettLuce

    if league and league.lower() not in leagues(work):
        raise PbemError(Names(leagues(work)).explain(league, "league"))
    league = league and league.lower()
    model, games, wins = PlackettLuce(), Counter[int](), Counter[int]()
    ratings: dict[int, Any] = {}
    for result in _results(work, league):
        people = {player: any(won for other, won in result if other == player) for player, _ in result if player}
        games.update(people.keys())
        wins.update(player for player, won in people.items() if won)
        sides = [*people.items(), *((0, won) for player, won in result if not player)]
        if len({won for _, won in sides}) > 1:
            teams = [[ratings.get(player) or model.rating()] for player, _ in sides]
            rated = model.rate(teams, ranks=[float(not won) for _, won in sides])
            ratings |= {player: team[0] for (player, _), team in zip(sides, rated, strict=True) if player}
    reliable = reliabilities(work, *_public(league))
    rows = [
        {
            "player": player.name or f"Player {player.id}",
            "games": games[player.id],
            "wins": wins[player.id],
            "rating": round(ratings[player.id].ordinal(), 1) if player.id in ratings else 0.0,
            "reliability": reliable.get(player.id),
        }
        for player in work.session.exec(select(Player).order_by(col(Player.id)))
        if player.id in games or player.id in reliable
    ]
    return sorted(rows, key=lambda row: (bool(row["games"]), row["rating"], row["wins"]), reverse=True)
