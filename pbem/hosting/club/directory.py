"""The club's games in lists, a few at a time, so that no page costs more in a large club."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import case
from sqlmodel import col, func, select

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.hosting.statuses import STARTED, Status
from pbem.store.schema import Game, Invitation, Seat, Tenure

PUBLIC = ~col(Game.practice), ~col(Game.private)
_STAGES = {"forming": (Status.FORMING,), "running": STARTED, "ended": (Status.ENDED,)}
_STAGE = case((col(Game.status) == Status.FORMING, 0), (col(Game.status) == Status.ENDED, 2), else_=1)


class Ties(NamedTuple):
    """What one person has to do with some games, by their ids."""

    seats: dict[int, str]  # that they hold
    has_sat: set[int]
    invited: set[int]


class Listed(NamedTuple):
    hosted: HostedGame
    taken: list[str]  # the seats of a game that is forming
    vacant: list[str]  # those that are open for takeover

    @property
    def wanted(self) -> int:
        return self.hosted.game.size - len(self.taken) if self.hosted.game.status == Status.FORMING else 0


def counts(work: Work) -> dict[str, int]:
    """Of the public games that are forming, running and ended."""
    found = dict(work.session.exec(select(Game.status, func.count()).where(*PUBLIC).group_by(Game.status)).all())
    return {stage: sum(found.get(status, 0) for status in statuses) for stage, statuses in _STAGES.items()}


def _listed(work: Work, games: Sequence[Game]) -> list[Listed]:
    rows = {game.id: Listed(HostedGame(work, game), [], []) for game in games}
    seats = select(Seat.game_id, Seat.name, Seat.for_takeover).where(col(Seat.game_id).in_(rows), Seat.role == "player")
    for game_id, name, is_vacant in work.session.exec(seats.order_by(col(Seat.id))):
        rows[game_id].taken.append(name)
        rows[game_id].vacant.extend([name] * (is_vacant and rows[game_id].hosted.game.status in STARTED))
    return list(rows.values())


def newest(work: Work, most: dict[str, int]) -> list[Listed]:
    """So many of each stage. A running game that wants a stand-in comes before the others."""
    ids: list[int] = []
    for stage, statuses in _STAGES.items():
        found = select(Game.id).where(*PUBLIC, col(Game.status).in_(statuses))
        wants = col(Game.id).in_(select(Seat.game_id).where(col(Seat.for_takeover)))
        order: list[Any] = [*[wants.desc()] * (stage == "running"), col(Game.id).desc()]
        ids += work.session.exec(found.order_by(*order).limit(most[stage]))
    return _by_ids(work, ids)


def _by_ids(work: Work, ids: Sequence[int]) -> list[Listed]:
    games = {game.id: game for game in work.session.exec(select(Game).where(col(Game.id).in_(ids)))}
    return _listed(work, [games[number] for number in ids])


def page(work: Work, start: int, most: int) -> list[Listed]:
    found = select(Game.id).where(*PUBLIC).order_by(_STAGE, col(Game.id).desc())
    return _by_ids(work, work.session.exec(found.offset(start).limit(most)).all())


def public_game(work: Work, name: str) -> Listed | None:
    games = work.session.exec(select(Game).where(*PUBLIC, Game.name == name)).all() if name.isprintable() else []
    return _listed(work, games)[0] if games else None


def invitations(work: Work, player_id: int, most: int = 20) -> list[Listed]:
    """To games that are forming, in which they have no seat yet."""
    sat = select(Tenure.game_id).where(Tenure.player_id == player_id)
    asked = select(Game.id).join(Invitation).where(Invitation.player_id == player_id, Game.status == Status.FORMING)
    ids = work.session.exec(asked.where(col(Game.id).not_in(sat)).distinct().limit(most)).all()
    return _by_ids(work, ids) if ids else []


def seats_ended(work: Work, player_id: int, start: int, most: int) -> list[tuple[HostedGame, Seat]]:
    """A person's seats in games that have ended, the newest first."""
    theirs = (
        select(Seat).join(Game).where(Seat.player_id == player_id, Seat.role == "player", Game.status == Status.ENDED)
    )
    found = work.session.exec(theirs.order_by(col(Game.step_id).desc()).offset(start).limit(most)).all()
    return [(HostedGame.of(work, seat.game_id), seat) for seat in found]


def ties(work: Work, address: str, rows: Sequence[Listed]) -> Ties:
    player, ids = players.find(work, address) if address else None, [row.hosted.game.id for row in rows]
    if player is None:
        return Ties({}, set(), set())
    sat = select(Tenure.game_id, Tenure.seat, Tenure.until).where(Tenure.player_id == player.id)
    tenures = work.session.exec(sat.where(col(Tenure.game_id).in_(ids))).all()
    invited = select(Invitation.game_id).where(Invitation.player_id == player.id, col(Invitation.game_id).in_(ids))
    held = {game_id: seat for game_id, seat, until in tenures if until is None}
    return Ties(held, {game_id for game_id, _, _ in tenures}, set(work.session.exec(invited)))
