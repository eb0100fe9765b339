"""A role-playing table's story as one seat has seen it, from its events, and how far that seat has read."""

from collections.abc import Iterator
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from sqlmodel import col, func, select, update

from engine.events import EVERYONE
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.service import Work
from pbem.hosting.turns import history, striking
from pbem.store.schema import Report, Seat, Step

ON_A_PAGE = 30


class Part(NamedTuple):
    """A run of a post that has one audience."""

    source: str  # markup
    is_private: bool = False
    reply_starts: str = ""  # what an answer must start with, to reach the same seats


class Post(NamedTuple):
    id: int
    turn: int
    at: datetime
    writer: str  # nobody, for a join or the start
    parts: list[Part]
    can_strike: bool


class Page(NamedTuple):
    posts: list[Post]
    first: int
    last: int


def _parts(hosted: HostedGame, told: history.Telling) -> Iterator[Part]:
    if told.events is None:
        yield Part(told.step.public)
        return
    is_struck = striking.is_struck(hosted, told.step)
    for audience, run in groupby(told.events, lambda event: event.to):
        events = list(run)
        mailing = hosted.ruleset.mailings(told.view, events)[-1]
        names = told.names | {"events": events, "mailing": mailing}
        source = str(hosted.templates.part(hosted.ruleset, "report.j2", web=True, **names))
        if is_struck and not mailing.reply_starts:
            source = striking.without_words(hosted, source)
        yield Part(source, audience != EVERYONE, "" if audience == (told.seat,) else mailing.reply_starts)


def page(hosted: HostedGame, seat: Seat, before: int | None = None) -> Page:
    """By default the last, unless the first unread post is on an earlier one."""
    last = min(hosted.game.turn, seat.read_turn + ON_A_PAGE if before is None else before - 1)
    first = max(0, last - ON_A_PAGE)
    told = select(Step).where(Step.game_id == hosted.game.id, ~col(Step.void), col(Step.turn).between(first, last))
    posts = []
    for step in hosted.work.session.exec(told.order_by(col(Step.id))):
        if parts := list(_parts(hosted, history.retell(hosted, step, seat.name))):
            writer = striking.writer(step) if step.kind == "turn" else ""
            posts.append(Post(step.id, step.turn, step.at, writer, parts, striking.can_strike(hosted, step, seat)))
    return Page(posts, first, last)


def unread(hosted: HostedGame, seat: Seat) -> int:
    later = select(func.count(col(Report.turn).distinct())).where(Report.turn > seat.read_turn)
    return hosted.work.session.exec(later.where(*history.sent_to(hosted, seat))).one()


def mark_read(work: Work, seat_id: int, turn: int) -> None:
    """Not through the row, since reading is no change to the game."""
    behind = update(Seat).where(col(Seat.id) == seat_id, col(Seat.read_turn) < turn)
    work.session.exec(behind.values(read_turn=turn))
