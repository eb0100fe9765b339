"""A person's absences, and how much of them each game honours."""

import math
from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import col, select

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.store.schema import Absence, Seat

Span = tuple[datetime, datetime]
_DAY = timedelta(days=1)


def days_in(span: Span) -> int:
    """A part of a day counts whole, but not the hour that the clocks add."""
    return max(1, math.ceil((span[1] - span[0] - timedelta(hours=1)) / _DAY))


def coming(work: Work, player_id: int) -> list[Absence]:
    theirs = select(Absence).where(Absence.player_id == player_id, Absence.last > work.now)
    return list(work.session.exec(theirs.order_by(col(Absence.first))))


def charged(hosted: HostedGame, seat: Seat, besides: Sequence[Span] = ()) -> list[Span]:
    """Its player's absences since they began to play it. Those that overlap are one."""
    work, game, tenure = hosted.work, hosted.game, players.tenure_of(hosted.work, seat)
    since = max(game.started_at or work.now, tenure.since if tenure else work.now)
    here = col(Absence.game_id).is_(None) | (col(Absence.game_id) == game.id)
    booked = work.session.exec(select(Absence.first, Absence.last).where(Absence.player_id == seat.player_id, here))
    merged: list[Span] = []
    for first, last in sorted((max(first, since), last) for first, last in [*booked, *besides] if last > since):
        if merged and first <= merged[-1][1]:
            merged[-1] = merged[-1][0], max(last, merged[-1][1])
        else:
            merged.append((first, last))
    return merged


def honoured(hosted: HostedGame) -> list[Span]:
    """The times at which no scheduled deadline falls: each player's first so many days."""
    seats = [seat for seat in hosted.players if seat.player_id and not seat.out]
    theirs = select(Absence.player_id).where(col(Absence.player_id).in_([seat.player_id for seat in seats]))
    absent, spans = set(hosted.work.session.exec(theirs)), []
    for seat in (seat for seat in seats if seat.player_id in absent):
        left = hosted.game.absence_days
        for first, last in charged(hosted, seat):
            if left > 0:
                left -= days_in((first, last))
                spans.append((first, last + _DAY * min(left, 0)))
    return sorted(spans)
