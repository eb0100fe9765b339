"""A GM's commands to a game in play."""

from sqlmodel import col, select

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.moderation import drafting
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.hosting.turns import deadlines, running
from pbem.store.schema import Game


def all_with(work: Work, *statuses: Status) -> list[HostedGame]:
    """For a command on every game. Practice games are their players' own affair."""
    found = select(Game.id).where(col(Game.status).in_(statuses), ~col(Game.practice)).order_by(Game.name)
    return [HostedGame.of(work, game_id) for game_id in work.session.exec(found).all()]


def ask_to_run(hosted: HostedGame, turn: int) -> None:
    """It runs as at a deadline, once the mailbox has been read."""
    running.require_runnable(hosted, turn)
    hosted.become(Status.RUNNING)
    hosted.game.run_asked = True
    deadlines.reckon(hosted)


def release(hosted: HostedGame, note: str = "") -> None:
    """Reports that are held, or the result that the GM has drafted."""
    if hosted.ruleset.is_moderated and hosted.game.status != Status.HELD:
        drafting.release(hosted, note)
    else:
        running.release(hosted, note)
