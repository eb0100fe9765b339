"""Ends that the rules do not bring: a draw, the GM's word, or a practice game with no one left to practise."""

from collections.abc import Sequence

from pbem.errors import PbemError
from pbem.hosting import after_restore, alerts, deadlines, reporting, steps
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN, Status
from pbem.hosting.outgoing import tell
from pbem.store.tables import Seat


def end(table: GameTable, reason: str = "ended by the GM", winners: Sequence[str] = (), note: str = "") -> None:
    game, winners = table.game, list(dict.fromkeys(table.seat(name).name for name in winners))
    table.require(Status.FORMING, *OPEN)
    if game.step_id:
        given = {"note": note or reason, "winners": list(winners)}
        steps.append(table, steps.stored_step(table, "end", game.turn - 1, given, *table.position[:2]))
        game.turn -= 1
    table.become(Status.ENDED)
    game.pause_reason, game.winners, game.ending = "", list(winners), reason
    for seat in table.players:
        seat.awaited = False
    deadlines.set_deadline(table, None)
    alerts.resolve(table.work, f"paused {game.id}")
    after_restore.looked_at(table)
    table.log(f"The game ended ({reason}).")
    for seat in table.audience:
        mail = tell(table, seat, "ended", note=note)
        if mail and game.step_id:
            reporting.attach_record(table, seat, mail)


def vote_draw(table: GameTable, seat: Seat, vote: bool) -> None:
    table.require(*OPEN)
    if seat.out:
        raise PbemError("Only a seat that is still in the game has a vote.")
    seat.draw = vote
    end_if_settled(table)


def end_if_settled(table: GameTable) -> None:
    """Bots have no vote, nor has a seat that the bot is minding."""
    if table.game.status not in OPEN:
        return
    alive = [seat for seat in table.players if not seat.out]
    voters = [seat for seat in alive if seat.address and not table.in_care(seat)]
    if voters and all(seat.draw for seat in voters):
        end(table, "a draw", [seat.name for seat in alive])
    elif table.game.practice and not any(seat.address for seat in alive):
        end(table, "its player is out")
