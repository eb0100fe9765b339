"""After a restore nothing is sent until the GM has looked: game by game, or all at once."""

from datetime import datetime

from sqlalchemy import ColumnElement
from sqlmodel import col, select

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.service import Work
from pbem.hosting.statuses import STARTED
from pbem.store.database import set_setting, setting
from pbem.store.schema import Game, Outbox

_AT = "restored at"
_UNSEEN = "games not looked at since the restore"  # None once the outbox is free


def hold_outbox(work: Work, game_ids: list[int]) -> None:
    set_setting(work.session, _AT, work.now.isoformat())
    set_setting(work.session, _UNSEEN, game_ids)


def release_outbox(work: Work) -> None:
    set_setting(work.session, _UNSEEN, None)


def outbox_is_held(work: Work) -> bool:
    return setting(work.session, _UNSEEN) is not None


def looked_at(hosted: HostedGame) -> bool:
    """The GM has set this game going again. Says whether that is the first time since a restore."""
    unseen = setting(hosted.work.session, _UNSEEN) or []
    if hosted.game.id in unseen:
        set_setting(hosted.work.session, _UNSEEN, [game for game in unseen if game != hosted.game.id] or None)
    return hosted.game.id in unseen


def may_go(work: Work) -> ColumnElement[bool] | None:
    """Which mail is free to be sent. None if all is."""
    unseen = setting(work.session, _UNSEEN)
    if unseen is None:
        return None
    seen = select(Game.id).where(col(Game.id).not_in(unseen), col(Game.status).in_(STARTED))
    return col(Outbox.game_id).in_(seen) | (col(Outbox.kind) == "alert")


def is_older_than_restore(work: Work, arrived: datetime) -> bool:
    at = setting(work.session, _AT)
    return at is not None and arrived <= datetime.fromisoformat(at)
