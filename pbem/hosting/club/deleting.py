"""Deleting a game."""

import shutil

from sqlmodel import col, delete, select, update

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending.outbox import tell_address
from pbem.hosting.service import Service
from pbem.hosting.statuses import Status
from pbem.store import schema
from pbem.store.schema import Inbox, Outbox, Report, Seat, Step


def require_deletable(hosted: HostedGame) -> None:
    if hosted.game.status not in (Status.FORMING, Status.ENDED):
        raise PbemError(
            f"{hosted.game.name} is under way, so it is not deleted; end it first.", "`pbem game end` does."
        )


def delete_game(hosted: HostedGame, notice: str = "cancelled") -> None:
    """With its reports, its record and its part in the standings."""
    require_deletable(hosted)
    work, game, session = hosted.work, hosted.game, hosted.work.session
    if (
        game.status == Status.ENDED
        and session.exec(select(Outbox.id).where(Outbox.game_id == game.id, Outbox.status == "queued")).first()
    ):
        raise PbemError(
            f"{game.name}'s last mail has not gone out yet; wait for that.", "`pbem serve --once` sends it."
        )
    session.exec(delete(Outbox).where(col(Outbox.game_id) == game.id))
    for seat in hosted.audience if game.status == Status.FORMING else ():
        tell_address(hosted, seat.address or "", notice)
    session.flush()
    for mail in (Inbox, Outbox):
        session.exec(update(mail).where(col(mail.game_id) == game.id).values(game_id=None))
    seat_ids = [seat.id for seat in hosted.seats]
    for of_seat in (schema.FiledSheet, schema.Message, schema.Held):
        session.exec(delete(of_seat).where(col(of_seat.seat_id).in_(seat_ids)))
    for of_game in (
        schema.ReportJob,
        Report,
        Step,
        schema.Entry,
        schema.Tenure,
        schema.Attendance,
        schema.Invitation,
        schema.Absence,
        schema.Blob,
        schema.News,
        Seat,
    ):
        session.exec(delete(of_game).where(col(of_game.game_id) == game.id))
    keys = [f"{kind} {game.id}" for kind in ("paused", "held")] + [f"bounce {seat}" for seat in seat_ids]
    session.exec(delete(schema.Trouble).where(col(schema.Trouble.key).in_(keys)))
    name = game.name
    session.delete(game)
    session.flush()
    work.forget()

    def remove_files(service: Service) -> None:
        shutil.rmtree(service.data_dir / "archive" / name, ignore_errors=True)

    work.after_commit.append(remove_files)
