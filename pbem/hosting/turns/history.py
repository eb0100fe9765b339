"""What a seat has been told, to be read again: its reports, its press, and a story as it saw it."""

from typing import Any, NamedTuple

import msgspec
from sqlalchemy.orm import defer
from sqlmodel import col, select

from engine.board import Board
from engine.events import EVERYONE
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.turns import striking
from pbem.store.schema import Message, Report, Seat, Step

ALL = "All"
POSTS_ON_A_PAGE = 40
MESSAGES_SHOWN = 1000


class Post(NamedTuple):
    turn: int
    public: str  # as markup
    private: list[Report]  # the seat's mails of it that hold more than that
    can_strike: bool


def _sent(hosted: HostedGame, seat: Seat) -> tuple[Any, ...]:
    return Report.game_id == hosted.game.id, Report.seat == seat.name, ~col(Report.void), col(Report.draft).is_(None)


def reports_of(hosted: HostedGame, seat: Seat) -> dict[int, str]:
    """The title of each by its id, oldest first."""
    return dict(
        hosted.work.session.exec(
            select(Report.id, Report.subject).where(*_sent(hosted, seat)).order_by(col(Report.id))
        ).all()
    )


def board_of(hosted: HostedGame, report: Report) -> Board | None:
    """The map as its seat saw it."""
    if report.board:
        return msgspec.json.decode(report.board, type=Board)
    step = select(Step).where(Step.game_id == hosted.game.id, ~col(Step.void))
    if report.part.startswith("edit-"):
        step = step.where(Step.id == int(report.part.removeprefix("edit-")))
    else:
        step = step.where(Step.turn <= report.turn, Step.kind != "edit")
    found, ruleset = hosted.work.session.exec(step.order_by(col(Step.id).desc()).limit(1)).one(), hosted.ruleset
    return ruleset.board(ruleset.view(ruleset.load(found.state, found.state_version), report.seat))


def conversations(hosted: HostedGame, seat: Seat) -> dict[str, list[Message]]:
    """With each seat, and with all. A message to several stands in the conversation with each."""
    others = [other.name for other in hosted.players if other is not seat and hosted.game.press]
    found: dict[str, list[Message]] = {name: [] for name in (ALL, *others, GM)}
    latest = select(Message).where(Message.seat_id == seat.id).order_by(col(Message.id).desc()).limit(MESSAGES_SHOWN)
    for message in reversed(hosted.work.session.exec(latest).all()):
        partners = (
            [ALL] if message.to is None else message.to if message.sender == seat.name else [message.sender or ALL]
        )
        for partner in partners:
            found.setdefault(partner, []).append(message)
    return found


def has_press_to_answer(hosted: HostedGame, seat: Seat) -> bool:
    """Whether the last word was another's."""
    latest = select(Message).where(Message.seat_id == seat.id).order_by(col(Message.id).desc()).limit(1)
    message = hosted.work.session.exec(latest).first()
    return message is not None and message.sender != seat.name


def _holds_a_secret(report: Report) -> bool:
    return any(tuple(event["to"]) != EVERYONE for event in msgspec.json.decode(report.data)["events"])


def story(hosted: HostedGame, seat: Seat, before: int | None = None) -> list[Post]:
    """A page of it, oldest first."""
    session, last = hosted.work.session, hosted.game.turn if before is None else min(before - 1, hosted.game.turn)
    first = last - POSTS_ON_A_PAGE
    private: dict[int, list[Report]] = {}
    for report in session.exec(select(Report).where(*_sent(hosted, seat), col(Report.turn).between(first, last))):
        if _holds_a_secret(report):
            private.setdefault(report.turn, []).append(report)
    told = select(Step).where(Step.game_id == hosted.game.id, ~col(Step.void), col(Step.turn).between(first, last))
    posts = []
    for step in session.exec(told.where(Step.kind != "edit").options(defer(Step.state)).order_by(col(Step.id))):  # type: ignore[arg-type]
        mails = [
            mail for mail in private.pop(step.turn, []) if mail.reply_starts or not striking.is_struck(hosted, step)
        ]
        is_in_a_mail = any(not mail.reply_starts for mail in mails)
        posts.append(
            Post(step.turn, "" if is_in_a_mail else step.public, mails, striking.can_strike(hosted, step, seat))
        )
    return posts
