"""A game's seats: their names, the room for them, and filling them."""

import re
from typing import Any

from engine.events import seen_by
from engine.names import Names
from engine.ruleset import STEADY, RuleError
from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.club.credentials import (
    welcome,
)
from pbem.hosting.hosted_game import GM, HostedGame, new_salt
from pbem.hosting.people import players
from pbem.hosting.sending.outbox import tell
from pbem.hosting.service import Work
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import report_jobs, steps
from pbem.store.schema import Seat

LONGEST_NAME = 20


def checked_address(work: Work, text: str) -> str:
    address, config = addresses.checked(text), work.config.service
    if address == config.address and address not in config.gms:
        raise PbemError(f"{address} is the service's own address; only a GM can play from it.")
    return address


def open_names(hosted: HostedGame) -> list[str]:
    taken = {seat.name for seat in hosted.players}
    return [name for name in hosted.seating.names if name not in taken]


def _room(hosted: HostedGame) -> int:
    status = hosted.game.status
    joinable = status == Status.FORMING or (status in OPEN and hosted.seating.late_joining)
    seated = [seat for seat in hosted.players if seat.address or hosted.ruleset.has_bot]
    return (hosted.game.size if status == Status.FORMING else hosted.seating.most) - len(seated) if joinable else 0


def has_room(hosted: HostedGame) -> bool:
    return _room(hosted) > 0


def players_wanted(hosted: HostedGame) -> int:
    """How many more players would fill a game that is forming."""
    return _room(hosted) if hosted.game.status == Status.FORMING else 0


def seat_name(hosted: HostedGame, wanted: str | None) -> str:
    """The name that a new seat would get."""
    seating, free = hosted.seating, open_names(hosted)
    if not has_room(hosted):
        raise PbemError(f"{hosted.game.name} has no open seat. It can be observed, or its GM can replace a player.")
    if seating.free_names and wanted and wanted.lower() not in map(str.lower, seating.names):
        as_typed = hosted.ruleset.is_moderated  # since its program knows the seat by that very name
        if not re.fullmatch(r"[^\W_][\w-]*" if as_typed else r"[^\W\d_][^\W_]*", wanted) or len(wanted) > LONGEST_NAME:
            raise PbemError(f'"{wanted}" cannot name a seat; use one word of up to {LONGEST_NAME} letters and digits.')
        if wanted.lower() in ("all", "next") or Names([GM, *(seat.name for seat in hosted.players)]).is_whole(wanted):
            raise PbemError(f'The name "{wanted}" is taken; choose another.')
        _keep_room(hosted, free)
        return wanted if as_typed else wanted[0].upper() + wanted[1:]
    if wanted is None:
        if not free or seating.free_names:
            raise PbemError("Give your seat a name of one word.", mail=f"Write it as in JOIN {hosted.game.name} Felix.")
        return free[0]
    names = Names(seating.names)
    name = names.find(wanted)
    if name is None:
        raise PbemError(names.explain(wanted, "seat"))
    if name not in free:
        raise PbemError(f"{name} is taken; " + (f"choose from {', '.join(free)}." if free else "choose another name."))
    if name not in seating.required:
        _keep_room(hosted, free)
    return name


def _keep_room(hosted: HostedGame, free: list[str]) -> None:
    needed = [name for name in hosted.seating.required if name in free]
    if needed and len(hosted.players) + len(needed) >= hosted.game.size:
        raise PbemError(f"The only seat left in {hosted.game.name} is that of the {needed[0]}.")


def add_row(hosted: HostedGame, name: str, role: str, address: str | None) -> Seat:
    seats = hosted.seats
    seat = Seat(game_id=hosted.game.id, name=name, role=role, address=address, salt=new_salt())
    hosted.work.add(seat)
    seats.append(seat)
    players.take_seat(hosted, seat)
    return seat


def require_bot(hosted: HostedGame) -> None:
    if not hosted.ruleset.has_bot:
        raise PbemError(f"{hosted.ruleset.title} has no bot; every seat needs a player.")


def set_bot_level(hosted: HostedGame, seat: Seat, level: str | None) -> None:
    try:
        chosen = hosted.ruleset.bot_level(level or STEADY)
    except RuleError as error:
        raise PbemError(str(error)) from None
    seat.bot_level, seat.bot_step_id = None if chosen == STEADY else chosen, None


def add_seat(hosted: HostedGame, wanted: str | None, address: str | None, level: str | None = None) -> Seat:
    """With no address, for a bot."""
    if address is None:
        require_bot(hosted)
    seat = add_row(hosted, seat_name(hosted, wanted), "player", address and checked_address(hosted.work, address))
    set_bot_level(hosted, seat, level)
    hosted.log(f"{seat.name} is played by {seat.address or 'the bot'}.")
    if hosted.game.step_id:
        welcome(hosted, seat)
        record(hosted, seat, "join")
    return seat


def record(hosted: HostedGame, seat: Seat, kind: str) -> None:
    """A join or a leave, in a ruleset that is told of them."""
    ruleset = hosted.ruleset
    try:
        state, events = (ruleset.join if kind == "join" else ruleset.leave)(hosted.load_state(), seat.name)
    except RuleError as error:
        raise PbemError(str(error)) from None
    step = steps.new_step(hosted, kind, hosted.game.turn - 1, {"seat": seat.name}, state, events)
    steps.append(hosted, step)
    steps.await_seats(hosted, ruleset.waiting(state))
    readers = [
        other.name for other in hosted.players if other.address and (other is seat or seen_by(events, other.name))
    ]
    report_jobs.order(hosted, report_jobs.Task(readers=readers, deadline=hosted.game.deadline), events)


def greet(hosted: HostedGame, seat: Seat) -> None:
    """Someone who is seated before the start hears of it at once, in a mail that they can answer."""
    if hosted.game.status == Status.FORMING:
        tell(hosted, seat, "seated", **waiting_room(hosted, seat))


def waiting_room(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    game = hosted.game
    starts = game.origin == "play" and game.lobby_due_at and hosted.spell(game.lobby_due_at.replace(second=0), seat)
    return {"wanted": players_wanted(hosted), "is_maker": game.maker_id == seat.player_id, "starts": starts}
