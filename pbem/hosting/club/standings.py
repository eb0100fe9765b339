"""Games, wins, rating and reliability. All is derived anew from the results, so a rollback corrects it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import ColumnElement, case
from sqlmodel import col, func, select

from engine.names import Names
from pbem.errors import PbemError
from pbem.hosting.hosted_game import MISSES_BEFORE_CARETAKER
from pbem.hosting.pace import story_rulesets
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.store.schema import Attendance, Game, Player, Seat, Step, Tenure

_NAMES_AT_ONCE = 5000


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
    """For each finished game, oldest first: each person who counts in it, or None for a bot, and whether they won.

    Whoever began in a seat and left it has lost. A stand-in counts only by winning. No one wins by a seat that the bot
    was minding for them.
    """
    finished = [col(Game.status) == Status.ENDED, col(Game.ruleset).not_in(story_rulesets(work)), *_public(league)]
    tenures = defaultdict(list)
    held = select(Tenure.game_id, Tenure.seat, Tenure.player_id, Tenure.until, Tenure.stand_in)  # type: ignore[call-overload]
    for tenure in work.session.exec(held.join(Game).where(~col(Tenure.moved), *finished)):
        tenures[tenure.game_id, tenure.seat].append(tenure)
    seats = select(Game.id, Game.winners, Seat.name, Seat.misses).join(Seat).join(Step, col(Step.id) == Game.step_id)
    results: dict[int, list[tuple[int | None, bool]]] = {}
    for game, winners, name, misses in work.session.exec(
        seats.where(Seat.role == "player", *finished).order_by(col(Step.id), col(Seat.id))
    ):
        has_won, counted = name in (winners or ()), results.setdefault(game, [])
        people = [
            (tenure.player_id, won)
            for tenure in tenures[game, name]
            if (won := has_won and not tenure.until and misses < MISSES_BEFORE_CARETAKER) or not tenure.stand_in
        ]
        counted += people or [(None, has_won)]
    return list(results.values())


def stamp(work: Work) -> tuple[Any, ...]:
    """It changes whenever `ranked` may, and costs far less."""
    games = select(func.count(), func.sum(Game.revision)).where(Game.status == Status.ENDED)
    counted = select(Game.league, func.sum(Game.id)).where(*_public(None), col(Game.step_id).is_not(None))
    turns = select(func.count(), func.sum(Attendance.player_id))
    results = select(func.sum(Tenure.player_id)).join(Game).where(Game.status == Status.ENDED)
    queries: list[Any] = [games, counted.group_by(col(Game.league)), turns, results]
    return tuple(work.session.exec(query).all() for query in queries)


def named(work: Work, rows: Sequence[tuple[int, dict[str, Any]]]) -> list[dict[str, Any]]:
    names: dict[int, str] = {}
    for start in range(0, len(rows), _NAMES_AT_ONCE):
        ids = [player for player, _ in rows[start : start + _NAMES_AT_ONCE]]
        names.update(work.session.exec(select(Player.id, Player.name).where(col(Player.id).in_(ids))).all())
    return [{"player": names.get(player) or f"Player {player}"} | row for player, row in rows]


def standings(work: Work, league: str | None = None) -> list[dict[str, Any]]:
    return named(work, ranked(work, league))


def ranked(work: Work, league: str | None = None) -> list[tuple[int, dict[str, Any]]]:
    """Each player's id and row. Best first, by OpenSkill's cautious rating.

    A bot counts as a newcomer, and a game with no winner not at all.
    """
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
    rows: dict[int, dict[str, Any]] = {
        player: {
            "games": games[player],
            "wins": wins[player],
            "rating": round(ratings[player].ordinal(), 1) if player in ratings else 0.0,
            "reliability": reliable.get(player),
        }
        for player in sorted(games.keys() | reliable.keys())
    }
    return sorted(rows.items(), key=lambda one: (bool(one[1]["games"]), one[1]["rating"], one[1]["wins"]), reverse=True)
