"""What stands around each of a game's pages at the desk."""

from typing import Any

from fastapi import HTTPException

from pbem.errors import PbemError
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.sending import conversations
from pbem.hosting.service import Work
from pbem.publishing.game_pages import rulebook_of
from pbem.schedule import spell_roughly
from pbem.web import seat_frame
from pbem.web.visit import stamp_of


def load(work: Work, name: str) -> HostedGame:
    try:
        return HostedGame.named(work, name)
    except PbemError as error:
        raise HTTPException(404, error.message) from None


def stamp(hosted: HostedGame) -> str:
    left = seat_frame.time_left(hosted)
    press = conversations.latest_id(hosted.work, [hosted.seat(GM, gm=True).id])
    return stamp_of(hosted.game.revision, press, left and spell_roughly(left))


def names(hosted: HostedGame, is_live: bool = True) -> dict[str, Any]:
    game = hosted.game
    return {
        "game": game,
        "ruleset": hosted.ruleset,
        "rulebook": rulebook_of(hosted, "/"),
        "path": f"/gm/{game.name}",
        "pulse": is_live and f"/gm/{game.name}/pulse",
        "stamp": stamp(hosted),
        "now": hosted.work.now,
        "unread": conversations.unread(hosted.work, hosted.seat(GM, gm=True)),
    }
