"""What a seat has been told, to be told again from its events: its reports, and the last turn place by place."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgspec
from sqlmodel import col, select

from engine.board import Board
from engine.events import EVERYONE, Event
from engine.ruleset import GameOver, Wait
from pbem.hosting.hosted_game import HostedGame
from pbem.reports.pages import turn_names
from pbem.reports.schema import typed_events
from pbem.store.schema import Report, Seat, Step


class Telling(NamedTuple):
    """A step as one reader saw it."""

    step: Step
    seat: str | None
    view: Any
    events: Sequence[Event] | None  # None if the ruleset can no longer read them
    status: Wait | GameOver

    @property
    def sheet(self) -> dict[str, Any] | None:
        return next((sheet for sheet in self.step.given.get("sheets", ()) if sheet["seat"] == self.seat), None)

    @property
    def names(self) -> dict[str, Any]:
        """For the ruleset's templates."""
        turn, orders = self.step.turn - (self.step.kind == "edit"), self.sheet["orders"] if self.sheet else []
        return turn_names(self.seat, turn, self.view, self.events or [], orders, self.status)


class LastTurn(NamedTuple):
    latest: Telling
    events: Sequence[Event]  # since the seat last gave orders, which is several steps where seats take turns
    before: Board | None


def retell(hosted: HostedGame, step: Step, seat: str | None) -> Telling:
    state = hosted.ruleset.load(step.state, step.state_version)
    view = hosted.ruleset.view(state, seat)
    seen = [
        event for event in msgspec.json.decode(step.events) if tuple(event["to"]) == EVERYONE or seat in event["to"]
    ]
    return Telling(step, seat, view, typed_events(view, seen), hosted.ruleset.waiting(state))


def sent_to(hosted: HostedGame, seat: Seat) -> tuple[Any, ...]:
    """The conditions on its reports."""
    return Report.game_id == hosted.game.id, Report.seat == seat.name, ~col(Report.void), col(Report.draft).is_(None)


def reports_of(hosted: HostedGame, seat: Seat) -> dict[int, int]:
    """The turn of each by its id, oldest first."""
    own = select(Report.id, Report.turn).where(*sent_to(hosted, seat))
    return dict(hosted.work.session.exec(own.order_by(col(Report.id))).all())


def turn_labels(hosted: HostedGame) -> dict[int, str]:
    played = select(Step.turn, Step.label).where(Step.game_id == hosted.game.id, Step.kind == "turn", ~col(Step.void))
    return dict(hosted.work.session.exec(played).all())


def telling_of(hosted: HostedGame, report: Report) -> Telling:
    step = select(Step).where(Step.game_id == hosted.game.id, ~col(Step.void))
    if report.part.startswith("edit-"):
        step = step.where(Step.id == int(report.part.removeprefix("edit-")))
    else:
        step = step.where(Step.turn <= report.turn, col(Step.kind).in_(("setup", "turn")))
    return retell(hosted, hosted.work.session.exec(step.order_by(col(Step.id).desc()).limit(1)).one(), report.seat)


def board_of(hosted: HostedGame, report: Report) -> Board | None:
    """The map as its seat saw it."""
    if report.board:
        return msgspec.json.decode(report.board, type=Board)
    return hosted.ruleset.board(telling_of(hosted, report).view)


def last_turn(hosted: HostedGame, seat: Seat) -> LastTurn:
    """Before any turn has run, it is the setup."""
    session = hosted.work.session
    played = select(Step).where(Step.game_id == hosted.game.id, ~col(Step.void), col(Step.kind).in_(("setup", "turn")))
    tellings: list[Telling] = []
    for step in session.exec(played.order_by(col(Step.id).desc()).limit(len(hosted.players))).all():
        tellings.insert(0, retell(hosted, step, seat.name))
        if seat.out or step.before.get(seat.name, {}).get("awaited", True):
            break
    opened = session.get(Step, tellings[0].step.parent_id or 0)
    before = opened and hosted.ruleset.view(hosted.ruleset.load(opened.state, opened.state_version), seat.name)
    events = [event for telling in tellings for event in telling.events or ()]
    return LastTurn(tellings[-1], events, hosted.ruleset.board(before) if opened else None)
