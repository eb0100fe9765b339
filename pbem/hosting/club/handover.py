"""A seat that changes hands: to another person, to the bot, or to whoever asks for it."""

from contextlib import suppress

from sqlmodel import col, delete, update

from pbem.errors import PbemError
from pbem.hosting.club import credentials, seats
from pbem.hosting.hosted_game import HostedGame, new_salt
from pbem.hosting.people import players
from pbem.hosting.sending import alerts
from pbem.hosting.sending.outbox import tell_address, tell_all
from pbem.hosting.statuses import STARTED, UNFINISHED, Status
from pbem.hosting.turns import deadlines, endings, reporting
from pbem.store.schema import Message, Outbox, Seat


def cut_off(hosted: HostedGame, seat: Seat) -> None:
    """Void the seat's tokens, and stop what was on its way to the old address."""
    seat.salt = new_salt()
    alerts.reachable(hosted, seat)
    unsent = update(Outbox).where(
        col(Outbox.seat_id) == seat.id, col(Outbox.status).in_(("queued", "checking", "failed"))
    )
    hosted.work.session.exec(unsent.values(status="cancelled", password=None))


def vacate(hosted: HostedGame, seat: Seat, successor: str | None) -> None:
    cut_off(hosted, seat)
    players.leave_seat(hosted, seat)
    hosted.work.session.exec(delete(Message).where(col(Message.seat_id) == seat.id))
    seat.address, seat.password_hash, seat.bounce, seat.barred = successor, "", "", []
    seat.misses, seat.wait, seat.draw, seat.for_takeover = 0, False, False, False
    seat.timezone, seat.format, seat.note, seat.muted, seat.stopped = None, "all", "", [], False
    seat.later_sheets, seat.sheet_faulty, seat.held_id, seat.guesses = {}, False, None, []
    seat.graces_used, seat.in_grace, seat.offered_to, seat.offer_at, seat.read_turn = 0, False, [], None, 0
    players.take_seat(hosted, seat, stand_in=bool(hosted.game.step_id))


def send_latest_report(hosted: HostedGame, seat: Seat) -> None:
    with suppress(PbemError):  # a moderated game has none until its opening is settled
        reporting.send_again(hosted, seat, reporting.find_report(hosted, seat))


def checked_successor(hosted: HostedGame, seat: Seat, typed: str) -> tuple[str, str]:
    """Their address, and a warning for the GM if they know another seat's secrets."""
    hosted.require(*UNFINISHED)
    address = seats.checked_address(hosted.work, typed)
    player = players.find(hosted.work, address)
    if player and player.id == seat.player_id:
        remedy = "`pbem seat address` moves a player, and `pbem seat password` issues a new password."
        raise PbemError(f"{address} plays {seat.name} already, so nothing changed.", remedy)
    others = " and ".join(players.has_sat_in(hosted, player.id, but=seat.name)) if player else ""
    return address, others and f"Warning: {address} has sat as {others} in this game, and knows that seat's secrets."


def replace_player(hosted: HostedGame, seat: Seat, typed: str) -> None:
    old, (address, _) = seat.address, checked_successor(hosted, seat, typed)
    vacate(hosted, seat, address)
    hosted.log(f"{seat.name} passed from {old or 'no player'} to {address}.")
    if old:
        tell_address(hosted, old, "replaced", name=seat.name)
    if not hosted.game.step_id:
        seats.greet(hosted, seat)
    elif old is None and hosted.seating.late_joining and not hosted.ruleset.has_bot:
        credentials.welcome(hosted, seat)
        seats.record(hosted, seat, "join")
    else:
        deadlines.allow_for_a_newcomer(hosted, seat)
        credentials.welcome(hosted, seat)
        send_latest_report(hosted, seat)
        tell_all(hosted, "seat_changed", but=seat, name=seat.name, change="taken over")


def hand_to_bot(hosted: HostedGame, seat: Seat, level: str | None = None) -> None:
    seats.require_bot(hosted)
    seats.set_bot_level(hosted, seat, level)
    if old := seat.address:
        remove_player(hosted, seat)
        tell_address(hosted, old, "replaced", name=seat.name)
    seat.for_takeover = False


def remove_player(hosted: HostedGame, seat: Seat) -> None:
    """The bot plays on, and the seat is open for takeover; where players come and go, the ruleset is told."""
    hosted.require(*UNFINISHED)
    stays = hosted.ruleset.has_bot or not hosted.seating.late_joining
    vacate(hosted, seat, None)
    seat.sheet_id, seat.for_takeover, seat.offer_at = None, stays and not seat.out, hosted.work.now
    hosted.log(f"{seat.name}'s player left.")
    if hosted.game.step_id:
        if stays:
            tell_all(hosted, "seat_changed", name=seat.name, change="bot" if hosted.ruleset.has_bot else "left")
        else:
            seats.record(hosted, seat, "leave")
        deadlines.follow_absences(hosted)
        deadlines.reckon(hosted)
        endings.end_if_settled(hosted)


def reopen(hosted: HostedGame, seat: Seat) -> None:
    """Before the start, a seat that is given up is simply open again."""
    vacate(hosted, seat, None)
    hosted.log(f"{seat.name} is open again.")
    hosted.seats.remove(seat)
    hosted.work.session.delete(seat)
    hosted.work.session.flush()


def offer(hosted: HostedGame, seat: Seat, is_open: bool = True) -> None:
    """Its player, if it has one, is told and loses it."""
    old = seat.address
    if is_open and hosted.game.status == Status.FORMING:
        reopen(hosted, seat)
    else:
        hosted.require(*STARTED)
        if seat.out and is_open:
            raise PbemError(f"{seat.name} is out of the game, so there is nothing to take over.")
        if is_open and seat.address:
            remove_player(hosted, seat)
        seat.for_takeover, seat.offer_at = is_open, hosted.work.now
        hosted.log(f"{seat.name} is {'open' if is_open else 'closed'} for takeover.")
    if is_open and old:
        tell_address(hosted, old, "seat_opened", name=seat.name)
