"""Ends that the rules do not bring: a draw, the GM's word, or a practice game with no one left to practise."""

from collections.abc import Sequence

from pbem.errors import PbemError
from pbem.hosting import deadlines, reporting, restored, steps, troubles
from pbem.hosting.post import tell
from pbem.hosting.table import Table
from pbem.store.tables import Seat


def end(table: Table, reason: str = "ended by the GM", winners: Sequence[str] = (), note: str = "") -> None:
    game = table.game
    table.require("forming", "running", "paused")
    if game.step_id:
        given = {"note": note or reason, "winners": list(winners)}
        steps.append(table, steps.stored_step(table, "end", game.turn - 1, given, *table.position[:2]))
        game.turn -= 1
    game.status, game.pause_reason, game.winners, game.ending = "ended", "", list(winners), reason
    for seat in table.players:
        seat.awaited = False
    deadlines.set_deadline(table, None)
    troubles.resolve(table.work, f"paused {game.id}")
    restored.looked_at(table)
    table.log(f"The game ended ({reason}).")
    for seat in table.audience:
        mail = tell(table, seat, "ended", note=note)
        if mail and game.step_id:
            reporting.attach_record(table, seat, mail)


def vote_draw(table: Table, seat: Seat, vote: bool) -> None:
    table.require("running", "paused")
    if seat.out:
        raise PbemError("Only a seat that is still in the game has a vote.")
    seat.draw = vote
    end_if_settled(table)


def end_if_settled(table: Table) -> None:
    """Bots have no vote; a quiet player still has one."""
    if table.game.status not in ("running", "paused"):
        return
    alive = [seat for seat in table.players if not seat.out]
    voters = [seat for seat in alive if seat.address]
    if voters and all(seat.draw for seat in voters):
        end(table, "a draw", [seat.name for seat in alive])
    elif table.game.practice and not voters:
        end(table, "its player is out")
