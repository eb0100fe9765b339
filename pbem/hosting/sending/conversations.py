"""A seat's press, to be read again: a conversation with each other seat, and one with all. The GM has them too."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, String, bindparam, cast
from sqlmodel import col, func, select, update

from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.service import Work
from pbem.store.schema import Game, Message, Seat

ALL = "*"  # which can be no seat's name
ON_A_PAGE = 50
_TO = cast(col(Message.to), String)
_IS_TO_ALL = (_TO == "null") | col(Message.to).is_(None) | col(Message.sender).is_(None)
_UNREAD = (
    select(Message.sender, _IS_TO_ALL.label("to_all"), func.count())
    .where(Message.seat_id == bindparam("seat"), ~col(Message.is_read))
    .group_by(col(Message.sender), "to_all")
    .order_by(func.min(Message.id))
)


class Page(NamedTuple):
    messages: Sequence[Message]  # oldest first
    has_earlier: bool


def partners(hosted: HostedGame, seat: Seat) -> list[str]:
    others = [other.name for other in hosted.players if other is not seat]
    return [ALL, *others] if seat.role == "gm" else [ALL, *others, GM]


def _with(seat: Seat, partner: str) -> ColumnElement[bool]:
    """A message to several stands in its writer's conversation with each."""
    sent = (col(Message.sender) == seat.name) & _TO.contains(json.dumps(partner), autoescape=True)
    theirs = _IS_TO_ALL if partner == ALL else ~_IS_TO_ALL & (sent | (col(Message.sender) == partner))
    return (col(Message.seat_id) == seat.id) & theirs


def page(work: Work, seat: Seat, partner: str, before: int | None = None) -> Page:
    latest = select(Message).where(_with(seat, partner)).order_by(col(Message.id).desc()).limit(ON_A_PAGE + 1)
    found = work.session.exec(latest if before is None else latest.where(Message.id < before)).all()
    return Page(found[:ON_A_PAGE][::-1], len(found) > ON_A_PAGE)


def unread(work: Work, seat: Seat) -> Counter[str]:
    """By partner, the one who has waited longest first."""
    found = Counter[str]()
    for sender, is_to_all, count in work.session.exec(_UNREAD, params={"seat": seat.id}):
        found[ALL if is_to_all or sender is None else sender] += count
    return found


def mark_read(work: Work, seat: Seat, partner: str, first: int, last: int) -> None:
    shown = update(Message).where(_with(seat, partner), col(Message.id).between(first, last))
    work.session.exec(shown.values(is_read=True).execution_options(synchronize_session=False))


def latest_id(work: Work, seat_ids: Sequence[int]) -> int:
    return work.session.exec(select(func.max(Message.id)).where(col(Message.seat_id).in_(seat_ids))).one() or 0


def unread_by_the_gm(work: Work, most: int) -> Sequence[tuple[str, str | None, int]]:
    """Each game and writer, with the number of their messages."""
    waiting = select(Game.name, Message.sender, func.count()).select_from(Message).join(Seat).join(Game)
    at_the_desk = waiting.where(Seat.name == GM, ~col(Message.is_read)).group_by(Game.name, col(Message.sender))
    return work.session.exec(at_the_desk.order_by(func.min(Message.id)).limit(most)).all()
