"""Public news for `[club] notify`. It is worded when it is posted, from what a spectator may know by then."""

import logging
from dataclasses import dataclass
from typing import Any

from sqlmodel import col, delete, select

from pbem.errors import PbemError
from pbem.hosting.club import seats
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending.outbox import names_for
from pbem.hosting.service import Service
from pbem.hosting.statuses import Status
from pbem.hosting.turns import deadlines
from pbem.reports import markup
from pbem.reports.pages import ending_words
from pbem.reports.picture import pictures_of
from pbem.store.schema import News, Step

log = logging.getLogger(__name__)
MOST_HEADLINES = 8
# Each chat pings, links and formats in its own way, and they share no escape. Look-alikes do nothing anywhere.
_INERT = str.maketrans("@<>*_~`|[]\\#", "＠‹›∗＿∼ˋ∣［］＼＃")


@dataclass(frozen=True)
class Post:
    title: str
    body: str
    picture: bytes | None


def _facts(hosted: HostedGame, kind: str, step: Step | None) -> dict[str, Any] | None:
    """None if there is nothing to tell, or no longer."""
    game = hosted.game
    if game.private or game.practice or (step and step.void):
        return None
    if kind == "forming":
        wanted = seats.players_wanted(hosted)
        return {"wanted": wanted} if wanted and not game.by_invitation else None
    if kind == "owing":
        silent = [seat.name for seat in deadlines.missing(hosted)]
        return {"seats": silent} if silent and step and step.id == game.step_id and hosted.deadline_for(None) else None
    blocks = markup.parse(step.public if step and hosted.pace.has_deadlines else "")
    headlines = [markup.plain(line) for block in blocks if block.kind == "highlights" for line in block.lines]
    if kind == "turn":
        return {"label": step.label, "headlines": headlines[:MOST_HEADLINES]} if step and step.turn >= 0 else None
    ending = ending_words(hosted.templates, hosted.ruleset, game.winners or [], game.ending)
    return {"ending": ending} if game.status == Status.ENDED else None


def _worded(hosted: HostedGame, news: News) -> Post | None:
    config, step = hosted.work.config, hosted.work.get(Step, news.step_id) if news.step_id else None
    if (facts := _facts(hosted, news.kind, step)) is None:
        return None
    blocks = markup.parse(hosted.templates.macro("mail/news.j2", news.kind, names_for(hosted, None), facts))
    title, *lines = [
        ("• " if block.kind == "items" else "") + markup.plain(line).translate(_INERT)
        for block in blocks
        for line in block.lines
    ]
    if config.web:
        lines.append(f"{config.web.url}/{hosted.game.name.replace('_', '%5F')}/")
    elif news.kind == "forming":
        lines.append(config.service.address)
    board = step.board if step and news.kind in ("turn", "result") else None
    return Post(title, "\n".join(lines) or title, pictures_of(board, None).shown if board else None)


def take_next(service: Service) -> Post | None:
    """Each piece is taken once: news that comes late, or twice, is worse than none."""
    while True:
        with service.read() as work:
            news = work.session.exec(select(News).order_by(col(News.id)).limit(1)).first()
            if news is None:
                return None
            number, post = news.id, None
            try:
                post = _worded(HostedGame.of(work, news.game_id), news)
            except PbemError as fault:
                log.warning("news could not be worded: %s", fault)
        with service.write() as work:
            work.session.exec(delete(News).where(col(News.id) == number))
        if post:
            return post
