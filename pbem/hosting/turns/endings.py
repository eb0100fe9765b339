"""Ends that the rules do not bring: a draw, the GM's word, or a practice game with no one left to practise."""

from collections.abc import Sequence

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.sending import after_restore, alerts
from pbem.hosting.sending.outbox import tell
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import deadlines, reporting, steps


def end(hosted: HostedGame, reason: str = "ended by the GM", winners: Sequence[str] = (), note: str = "") -> None:
    game, winners = hosted.game, list(dict.fromkeys(hosted.seat(name).name for name in winners))
    hosted.require(Status.FORMING, Status.CLOSED, *OPEN)
    if game.step_id:
        given = {"note": note or reason, "winners": list(winners)}
        steps.append(hosted, steps.stored_step(hosted, "end", game.turn - 1, given, *hosted.position[:2]))
        game.turn -= 1
        hosted.make_news("result")
    hosted.become(Status.ENDED)
    game.pause_reason, game.winners, game.ending = "", list(winners), reason
    for seat in hosted.players:
        seat.awaited = False
    deadlines.set_deadline(hosted, None)
    alerts.resolve(hosted.work, f"paused {game.id}")
    after_restore.looked_at(hosted)
    hosted.log(f"The game ended ({reason}).")
    for seat in hosted.audience:
        mail = tell(hosted, seat, "ended", below=[("played_by", {"names": players.played_by(hosted)})], note=note)
        if mail and game.step_id:
            reporting.attach_record(hosted, seat, mail)


def end_if_settled(hosted: HostedGame) -> None:
    """Bots have no vote, nor has a seat that the bot is minding."""
    if hosted.game.status not in OPEN:
        return
    alive = [seat for seat in hosted.players if not seat.out]
    voters = [seat for seat in alive if seat.address and not hosted.in_care(seat)]
    if voters and all(seat.draw for seat in voters):
        end(hosted, "a draw", [seat.name for seat in alive])
    elif hosted.game.practice and not any(seat.address for seat in alive):
        end(hosted, "its player is out")
