"""Who sits where: adding, replacing and removing players, and their credentials."""

from typing import Any

from sqlmodel import col, delete, select, update

from engine.dice import commitment
from engine.events import seen_by
from engine.names import Names
from engine.ruleset import STEADY, RuleError
from pbem import addresses, passwords
from pbem.errors import PbemError
from pbem.hosting import gm_seats, house_rules
from pbem.hosting.hosted_game import GM, HostedGame, new_salt
from pbem.hosting.people import players
from pbem.hosting.sending import alerts
from pbem.hosting.sending.outbox import PASSWORD_PLACE, tell, tell_address, tell_all
from pbem.hosting.service import Work
from pbem.hosting.statuses import OPEN, STARTED, UNFINISHED, Status
from pbem.hosting.turns import deadlines, report_jobs, reporting, sheets, steps
from pbem.store.schema import Game, Message, Outbox, Seat

LONGEST_NAME = 20


def checked_address(hosted: HostedGame, text: str) -> str:
    address = addresses.checked(text)
    config = hosted.work.config.service
    if address == config.address and address not in config.gms:
        raise PbemError(f"{address} is the service's own address; only a GM can play from it.")
    return address


def seats_of(work: Work, address: str) -> list[Seat]:
    """Where the address plays or watches, in games that have not ended."""
    player = players.find(work, address)
    is_theirs = (col(Seat.address) == address) | (col(Seat.player_id) == (player.id if player else 0))
    mine = select(Seat).join(Game).where(is_theirs, Game.status != Status.ENDED)
    return list(work.session.exec(mine.order_by(col(Seat.id).desc())))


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
        if not (wanted.isalnum() and wanted[0].isalpha() and len(wanted) <= LONGEST_NAME):
            raise PbemError(f'"{wanted}" cannot name a seat; use one word of up to {LONGEST_NAME} letters and digits.')
        if Names([GM, *(seat.name for seat in hosted.players)]).is_whole(wanted):
            raise PbemError(f'The name "{wanted}" is taken; choose another.')
        _keep_room(hosted, free)
        return wanted[0].upper() + wanted[1:]
    if wanted is None:
        if not free or seating.free_names:
            raise PbemError(f"Give your seat a name of one word, as in JOIN {hosted.game.name} Felix.")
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
    if role == "player":
        players.take_seat(hosted, seat)
    return seat


def _require_bot(hosted: HostedGame) -> None:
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
        _require_bot(hosted)
    seat = add_row(hosted, seat_name(hosted, wanted), "player", address and checked_address(hosted, address))
    set_bot_level(hosted, seat, level)
    hosted.log(f"{seat.name} is played by {seat.address or 'the bot'}.")
    if hosted.game.step_id:
        welcome(hosted, seat)
        _record(hosted, seat, "join")
    return seat


def _record(hosted: HostedGame, seat: Seat, kind: str) -> None:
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


def _issue_password(hosted: HostedGame, seat: Seat, notice: str) -> str:
    password = passwords.new_password()
    seat.password_hash = passwords.hash_password(password, hosted.work.service.password_cost)
    seat.password_chosen = False
    if seat.role == "gm":
        seat.player_name = hosted.address(seat) or ""
    seed_hash = commitment(hosted.seed)
    facts: dict[str, Any] = {"role": seat.role, "address": hosted.work.config.service.address, "seed_hash": seed_hash}
    facts |= {"password": PASSWORD_PLACE, "sheet": sheets.lines_in_force(hosted, seat)}
    differences = house_rules.differences(hosted) if notice == "welcome" else []
    below = [("house_rules", {"differences": differences})] if differences else []
    if mail := tell(hosted, seat, notice, kind="welcome", below=below, **facts):
        mail.password = password
    return password


def welcome(hosted: HostedGame, seat: Seat) -> None:
    if seat.address:
        _issue_password(hosted, seat, "welcome")


def new_password(hosted: HostedGame, seat: Seat) -> str:
    if hosted.address(seat) is None:
        raise PbemError(f"{seat.name} has no player; give it one with `pbem seat replace`.")
    hosted.log(f"{seat.name} was issued a new password.")
    _credentials_changed(hosted, seat)
    return _issue_password(hosted, seat, "new_password")


def new_gm_passwords(hosted: HostedGame, only: str | None = None) -> dict[str, str]:
    """Each GM's own, by address."""
    chosen = [seat for seat in gm_seats.seats_of(hosted) if only in (None, hosted.address(seat))]
    if not chosen:
        raise PbemError(f"{only} is not one of the GMs; name a seat, GM, or an address from gm under [service].")
    return {hosted.address(seat) or "": new_password(hosted, seat) for seat in chosen}


def choose_password(hosted: HostedGame, seat: Seat, password_hash: str) -> None:
    seat.password_hash, seat.password_chosen = password_hash, True
    _credentials_changed(hosted, seat)
    hosted.log(f"{seat.name} chose a new password.")


def _credentials_changed(hosted: HostedGame, seat: Seat) -> None:
    # Elsewhere tokens expire at the deadline, and a player who asks for a password can still reply to the report.
    if not hosted.pace.has_deadlines or seat.role == "gm":
        seat.salt = new_salt()


def _cut_off(hosted: HostedGame, seat: Seat) -> None:
    """Void the seat's tokens, and stop what was on its way to the old address."""
    seat.salt = new_salt()
    alerts.reachable(hosted, seat)
    unsent = update(Outbox).where(col(Outbox.seat_id) == seat.id, col(Outbox.status).in_(("queued", "failed")))
    hosted.work.session.exec(unsent.values(status="cancelled", password=None))


def _vacate(hosted: HostedGame, seat: Seat, successor: str | None) -> None:
    _cut_off(hosted, seat)
    players.leave_seat(hosted, seat)
    hosted.work.session.exec(delete(Message).where(col(Message.seat_id) == seat.id))
    seat.address, seat.player_name, seat.password_hash, seat.bounce = successor, "", "", ""
    seat.misses, seat.wait, seat.draw, seat.for_takeover = 0, False, False, False
    seat.timezone, seat.format = None, "all"
    seat.later_sheets, seat.sheet_faulty, seat.held_id = {}, False, None
    seat.graces_used, seat.in_grace, seat.offered_to, seat.offer_at = 0, False, [], None
    players.take_seat(hosted, seat)


def _bring_up_to_date(hosted: HostedGame, seat: Seat, new_password: bool = True) -> None:
    if hosted.game.step_id:
        if new_password:
            welcome(hosted, seat)
        reporting.send_again(hosted, seat, reporting.find_report(hosted, seat))


def replace_player(hosted: HostedGame, seat: Seat, address: str) -> None:
    hosted.require(*UNFINISHED)
    old, address = seat.address, checked_address(hosted, address)
    _vacate(hosted, seat, address)
    hosted.log(f"{seat.name} passed from {old or 'no player'} to {address}.")
    if old and old != address:
        tell_address(hosted, old, "replaced", name=seat.name)
    if hosted.game.step_id and old is None and not hosted.ruleset.has_bot:
        welcome(hosted, seat)
        _record(hosted, seat, "join")
    elif hosted.game.step_id:
        _bring_up_to_date(hosted, seat)
        tell_all(hosted, "seat_changed", but=seat, name=seat.name, change="taken over")
        deadlines.reckon(hosted)


def change_address(hosted: HostedGame, seat: Seat, address: str, new_password: bool = True) -> None:
    """The same player, elsewhere. When the GM does it the password is new, as the old may have gone astray."""
    if seat.address is None:
        raise PbemError(f"{seat.name} has no player; give it one with `pbem seat replace`.")
    old, address = seat.address, checked_address(hosted, address)
    bounced = bool(seat.bounce)
    _cut_off(hosted, seat)
    seat.address = address
    players.move(hosted, seat, old)
    hosted.log(f"{seat.name} moved from {old} to {address}.")
    if old != address and not bounced:
        tell_address(hosted, old, "address_changed", name=seat.name)
    _bring_up_to_date(hosted, seat, new_password)


def hand_to_bot(hosted: HostedGame, seat: Seat, level: str | None = None) -> None:
    _require_bot(hosted)
    set_bot_level(hosted, seat, level)
    if old := seat.address:
        remove_player(hosted, seat)
        tell_address(hosted, old, "replaced", name=seat.name)
    seat.for_takeover = False


def remove_player(hosted: HostedGame, seat: Seat) -> None:
    """The bot plays on, and the seat is open for takeover; with no bot, the ruleset is told."""
    hosted.require(*UNFINISHED)
    _vacate(hosted, seat, None)
    seat.sheet_id = None
    seat.for_takeover, seat.offer_at = not seat.out and hosted.ruleset.has_bot, hosted.work.now
    hosted.log(f"{seat.name}'s player left.")
    if hosted.game.step_id:
        if hosted.ruleset.has_bot:
            tell_all(hosted, "seat_changed", name=seat.name, change="bot")
        else:
            _record(hosted, seat, "leave")
        deadlines.reckon(hosted)


def reopen(hosted: HostedGame, seat: Seat) -> None:
    """Before the start, a seat that is given up is simply open again."""
    _vacate(hosted, seat, None)
    hosted.log(f"{seat.name} is open again.")
    hosted.seats.remove(seat)
    hosted.work.session.exec(delete(Message).where(col(Message.seat_id) == seat.id))
    hosted.work.session.delete(seat)


def offer(hosted: HostedGame, seat: Seat, is_open: bool = True) -> None:
    """Its player, if it has one, is told and loses it."""
    old = seat.address
    if is_open and hosted.game.status == Status.FORMING:
        reopen(hosted, seat)
    else:
        _offer(hosted, seat, is_open)
    if is_open and old:
        tell_address(hosted, old, "seat_opened", name=seat.name)


def _offer(hosted: HostedGame, seat: Seat, is_open: bool) -> None:
    hosted.require(*STARTED)
    if seat.out and is_open:
        raise PbemError(f"{seat.name} is out of the game, so there is nothing to take over.")
    if is_open and seat.address:
        remove_player(hosted, seat)
    seat.for_takeover, seat.offer_at = is_open, hosted.work.now
    hosted.log(f"{seat.name} is {'open' if is_open else 'closed'} for takeover.")


def add_observer(hosted: HostedGame, address: str) -> Seat:
    known = next((seat for seat in hosted.seats if seat.role == "observer" and seat.address == address), None)
    if known is None:
        hosted.log(f"{address} observes.")
    return known or add_row(hosted, f"observer {len(hosted.seats)}", "observer", address)


def send_public_page(hosted: HostedGame, observer: Seat) -> None:
    """Bring a new observer up to date."""
    if hosted.game.status in OPEN and not hosted.pace.is_story:
        task = report_jobs.Task(readers=[""], deadline=hosted.game.deadline, is_news=False, only_to=observer.id)
        report_jobs.order(hosted, task)


def observer_at(hosted: HostedGame, typed: str) -> Seat:
    address = addresses.checked(typed)
    for seat in hosted.audience:
        if seat.role == "observer" and seat.address == address:
            return seat
    raise PbemError(
        f"{address} does not observe {hosted.game.name}; `pbem game show {hosted.game.name}` says who does."
    )


def remove_observer(hosted: HostedGame, seat: Seat) -> None:
    hosted.log(f"{seat.address} stopped observing.")
    _vacate(hosted, seat, None)
