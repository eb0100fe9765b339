"""Stopping a game's clock, and starting it again."""

from datetime import datetime

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import after_restore, alerts
from pbem.hosting.sending.outbox import tell, tell_all
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import deadlines, running, steps
from pbem.store.schema import Seat


def pause(hosted: HostedGame, reason: str = "", until: datetime | None = None) -> None:
    """With `until` it resumes by itself, and may be paused already."""
    if hosted.game.status == Status.PAUSED and until is None:
        raise PbemError(f"{hosted.game.name} is already paused.")
    if until and until <= hosted.work.now:
        raise PbemError(f"{hosted.spell(until, None)} has passed; give a later time, or none.")
    hosted.require(*OPEN)
    hosted.game.resume_at = until
    hosted.become(Status.PAUSED)
    hosted.game.pause_reason, hosted.game.run_asked = reason or "by the GM", False
    deadlines.reckon(hosted)
    hosted.log(f"Paused by the GM. {reason}".strip())
    for seat in hosted.audience:
        below = [("paused_until", {"until": hosted.spell(until, seat)})] if until else []
        tell(hosted, seat, "paused", below=below, reason=reason, fault=False)


def resume(hosted: HostedGame, but: Seat | None = None) -> None:
    game, work = hosted.game, hosted.work
    hosted.require(Status.PAUSED, Status.CLOSED)
    game.released = False
    hosted.become(Status.RUNNING)
    game.pause_reason, game.all_in_at = "", None
    if game.deadline_fixed and game.deadline and game.deadline > work.now:
        deadlines.set_deadline(hosted, game.deadline, fixed=True)
    else:
        fair = deadlines.next_deadline(hosted)
        deadlines.set_deadline(hosted, fair and max(fair, game.closes_at or fair))
    alerts.resolve(work, f"paused {game.id}")
    steps.wake_waiting_mail(hosted)
    hosted.log("Resumed.")
    tell_all(hosted, "resumed", but=but, restored=after_restore.looked_at(hosted))


def welcome_back(hosted: HostedGame, seat: Seat) -> bool:
    """Its player has been heard from, so a game that fell silent goes on. Says whether the bot had been minding it."""
    if was_in_care := hosted.in_care(seat) and hosted.game.status != Status.ENDED:
        seat.misses, seat.for_takeover = 0, False
        deadlines.reckon(hosted)
    if hosted.game.pause_reason == running.ALL_SILENT and seat.role == "player":
        seat.misses = 0
        resume(hosted, but=seat)
    return was_in_care
