"""A player's say in the course of a game: holding up a turn, a draw, striking a post, leaving, and their mail."""

from typing import NamedTuple

from pbem.errors import PbemError
from pbem.hosting.club import forming, handover, observers, standby
from pbem.hosting.people import players
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.sending import alerts, rate_limits
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import deadlines, endings, reporting, striking
from pbem.trust import Need

REPORTS_AN_HOUR = 30


class Stopped(NamedTuple):
    games: list[str]
    plays: bool  # they hold a seat whose mail goes on
    stood_by: bool


def _at_a_deadline(asker: Asker) -> Place:
    place = asker.place(Need.PLAY)
    if not place.hosted.pace.has_deadlines:
        raise PbemError("This game has no deadlines or sheets: each mail is played as it comes.")
    place.hosted.require(*OPEN)
    return place


def wait(asker: Asker, on: bool) -> None:
    """Not waiting also lets the turn run with the sheet as it is, whatever its errors and guesses."""
    hosted, seat = _at_a_deadline(asker)
    if on and hosted.game.practice:
        raise PbemError("A practice has no deadline to wait for. Its turn runs when you send orders.")
    seat.wait = on
    if not on:
        seat.sheet_faulty, seat.guesses = False, []
    deadlines.reckon(hosted)


def vote_draw(asker: Asker, on: bool) -> None:
    hosted, seat = _at_a_deadline(asker)
    if seat.out:
        raise PbemError("Only a seat that is still in the game has a vote.")
    seat.draw = on
    endings.end_if_settled(hosted)


def strike(asker: Asker, turn: int | None) -> int:
    hosted, seat = asker.place(Need.PLAY)
    return striking.strike(hosted, turn, seat)


def send_report_again(asker: Asker, turn: int | None) -> int:
    """With no turn, the latest. Gives its number."""
    hosted, seat = asker.place(Need.NOTHING)
    found = reporting.find_report(hosted, seat, turn)
    if rate_limits.count(hosted.work, f"reports {seat.id}") > REPORTS_AN_HOUR:
        raise PbemError("You have asked for too many reports within an hour. Ask again later.")
    reporting.send_again(hosted, seat, found)
    return found.turn


def resign(asker: Asker) -> None:
    hosted, seat = asker.place(Need.RESIGN)
    if hosted.game.practice:
        endings.end(hosted, "resigned")
    elif hosted.game.status == Status.FORMING:
        forming.give_up_seat(hosted, seat)
    else:
        handover.remove_player(hosted, seat)
        text = f"`pbem seat replace {hosted.game.name} {seat.name} ADDRESS` gives the seat to someone else."
        alerts.alert(hosted.work, f"resigned {seat.id} {seat.salt}", f"{seat.name} has resigned", text, hosted)


def stop(asker: Asker) -> Stopped:
    """Observing, standing by, and the mail of games that they are out of; in reply to one such game, that alone.

    From alone is enough, since the worst that a forger can do is to stop mail.
    """
    work, own = asker.work, asker.seat
    player = players.find(work, asker.address)
    is_for_one = own is not None and (own.role == "observer" or own.out or not asker.speaks_for_the_person)
    if is_for_one or player is None:
        theirs = [asker.place(Need.NOTHING)] if own else []
    else:
        theirs = [
            Place(*held) for role in ("observer", "player") for held in players.seats_held(work, player.id, role=role)
        ]
    stopped = [place for place in theirs if place.seat.role == "observer" or place.seat.out]
    for hosted, seat in stopped:
        if seat.role == "observer":
            observers.remove_observer(hosted, seat)
        else:
            seat.stopped = True
    stood_by = bool(player and not is_for_one and standby.leave(work, player.id))
    return Stopped([hosted.game.name for hosted, _ in stopped], len(stopped) < len(theirs), stood_by)
