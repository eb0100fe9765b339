"""Keeps Game.revision, so that no code that changes a game has to remember it."""

from sqlalchemy.orm import Session

from pbem.store.schema import Game, Seat


def count_changes(session: Session, *_: object) -> None:
    """Called before each flush."""
    changed = [*session.new, *session.deleted, *filter(session.is_modified, session.dirty)]
    games = {row.game_id if isinstance(row, Seat) else row.id for row in changed if isinstance(row, Game | Seat)}
    for game_id in games:
        if game_id and (game := session.get(Game, game_id)) and game not in session.deleted:
            game.revision += 1
