"""Who sits where: adding, replacing and removing players, and their credentials."""

from typing import Any

from sqlmodel import col, delete, select, update

from engine.dice import commitment
from engine.events import seen_by
from engine.names import Names
from engine.ruleset import STEADY, RuleError
from pbem import addresses, passwords
from pbem.errors import PbemError
from pbem.hosting import alerts, deadlines, gms, house_rules, players, report_jobs, reporting, sheets, steps
from pbem.hosting.game_table import GM, GameTable, new_salt
from pbem.hosting.lifecycle import OPEN, STARTED, UNFINISHED, Status
from pbem.hosting.outgoing import PASSWORD_PLACE, tell, tell_address, tell_all
from pbem.hosting.service import Work
from pbem.store.tables import Game, Message, Outbox, Seat

LONGEST_NAME = 20


def checked_address(table: GameTable, text: str) -> str:
    address = addresses.checked(text)
    config = table.work.config.service
    if address == config.address and address not in config.gms:
        raise PbemError(f"{address} is the service's own address; only a GM can play from it.")
    return address


def seats_of(work: Work, address: str) -> list[Seat]:
    """Where the address plays or watches, in games that have not ended."""
    player = players.find(work, address)
    is_theirs = (col(Seat.address) == address) | (col(Seat.player_id) == (player.id if player else 0))
    mine = select(Seat).join(Game).where(is_theirs, Game.status != Status.ENDED)
    return list(work.session.exec(mine.order_by(col(Seat.id).desc())))


def open_names(table: GameTable) -> list[str]:
    taken = {seat.name for seat in table.players}
    return [name for name in table.seating.names if name not in taken]


def _room(table: GameTable) -> int:
    status = table.game.status
    joinable = status == Status.FORMING or (status in OPEN and table.seating.late_joining)
    seated = [seat for seat in table.players if seat.address or table.ruleset.has_bot]
    return (table.game.size if status == Status.FORMING else table.seating.most) - len(seated) if joinable else 0


def has_room(table: GameTable) -> bool:
    return _room(table) > 0


def players_wanted(table: GameTable) -> int:
    """How many more players would fill a game that is forming."""
    return _room(table) if table.game.status == Status.FORMING else 0


def seat_name(table: GameTable, wanted: str | None) -> str:
    """The name that a new seat would get."""
    seating, free = table.seating, open_names(table)
    if not has_room(table):
        raise PbemError(f"{table.game.name} has no open seat. It can be observed, or its GM can replace a player.")
    if seating.free_names and wanted and wanted.lower() not in map(str.lower, seating.names):
        if not (wanted.isalnum() and wanted[0].isalpha() and len(wanted) <= LONGEST_NAME):
            raise PbemError(f'"{wanted}" cannot name a seat; use one word of up to {LONGEST_NAME} letters and digits.')
        if Names([GM, *(seat.name for seat in table.players)]).is_whole(wanted):
            raise PbemError(f'The name "{wanted}" is taken; choose another.')
        _keep_room(table, free)
        return wanted[0].upper() + wanted[1:]
    if wanted is None:
        if not free or seating.free_names:
            raise PbemError(f"Give your seat a name of one word, as in JOIN {table.game.name} Felix.")
        return free[0]
    names = Names(seating.names)
    name = names.find(wanted)
    if name is None:
        raise PbemError(names.explain(wanted, "seat"))
    if name not in free:
        raise PbemError(f"{name} is taken; " + (f"choose from {', '.join(free)}." if free else "choose another name."))
    if name not in seating.required:
        _keep_room(table, free)
    return name


def _keep_room(table: GameTable, free: list[str]) -> None:
    needed = [name for name in table.seating.required if name in free]
    if needed and len(table.players) + len(needed) >= table.game.size:
        raise PbemError(f"The only seat left in {table.game.name} is that of the {needed[0]}.")


def add_row(table: GameTable, name: str, role: str, address: str | None) -> Seat:
    seats = table.seats
    seat = Seat(game_id=table.game.id, name=name, role=role, address=address, salt=new_salt())
    table.work.add(seat)
    seats.append(seat)
    if role == "player":
        players.take_seat(table, seat)
    return seat


def _require_bot(table: GameTable) -> None:
    if not table.ruleset.has_bot:
        raise PbemError(f"{table.ruleset.title} has no bot; every seat needs a player.")


def set_bot_level(table: GameTable, seat: Seat, level: str | None) -> None:
    try:
        chosen = table.ruleset.bot_level(level or STEADY)
    except RuleError as error:
        raise PbemError(str(error)) from None
    seat.bot_level, seat.bot_step_id = None if chosen == STEADY else chosen, None


def add_seat(table: GameTable, wanted: str | None, address: str | None, level: str | None = None) -> Seat:
    """With no address, for a bot."""
    if address is None:
        _require_bot(table)
    seat = add_row(table, seat_name(table, wanted), "player", address and checked_address(table, address))
    set_bot_level(table, seat, level)
    table.log(f"{seat.name} is played by {seat.address or 'the bot'}.")
    if table.game.step_id:
        welcome(table, seat)
        _record(table, seat, "join")
    return seat


def _record(table: GameTable, seat: Seat, kind: str) -> None:
    """A join or a leave, in a ruleset that is told of them."""
    ruleset = table.ruleset
    try:
        state, events = (ruleset.join if kind == "join" else ruleset.leave)(table.load_state(), seat.name)
    except RuleError as error:
        raise PbemError(str(error)) from None
    step = steps.new_step(table, kind, table.game.turn - 1, {"seat": seat.name}, state, events)
    steps.append(table, step)
    steps.await_seats(table, ruleset.waiting(state))
    readers = [
        other.name for other in table.players if other.address and (other is seat or seen_by(events, other.name))
    ]
    report_jobs.order(table, report_jobs.Task(readers=readers, deadline=table.game.deadline), events)


def _issue_password(table: GameTable, seat: Seat, notice: str) -> str:
    password = passwords.new_password()
    seat.password_hash = passwords.hash_password(password, table.work.service.password_cost)
    seat.password_chosen = False
    if seat.role == "gm":
        seat.player_name = table.address(seat) or ""
    seed_hash = commitment(table.seed)
    facts: dict[str, Any] = {"role": seat.role, "address": table.work.config.service.address, "seed_hash": seed_hash}
    facts |= {"password": PASSWORD_PLACE, "sheet": sheets.lines_in_force(table, seat)}
    differences = house_rules.differences(table) if notice == "welcome" else []
    below = [("house_rules", {"differences": differences})] if differences else []
    if mail := tell(table, seat, notice, kind="welcome", below=below, **facts):
        mail.password = password
    return password


def welcome(table: GameTable, seat: Seat) -> None:
    if seat.address:
        _issue_password(table, seat, "welcome")


def new_password(table: GameTable, seat: Seat) -> str:
    if table.address(seat) is None:
        raise PbemError(f"{seat.name} has no player; give it one with `pbem seat replace`.")
    table.log(f"{seat.name} was issued a new password.")
    _credentials_changed(table, seat)
    return _issue_password(table, seat, "new_password")


def new_gm_passwords(table: GameTable, only: str | None = None) -> dict[str, str]:
    """Each GM's own, by address."""
    chosen = [seat for seat in gms.seats_of(table) if only in (None, table.address(seat))]
    if not chosen:
        raise PbemError(f"{only} is not one of the GMs; name a seat, GM, or an address from gm under [service].")
    return {table.address(seat) or "": new_password(table, seat) for seat in chosen}


def choose_password(table: GameTable, seat: Seat, password_hash: str) -> None:
    seat.password_hash, seat.password_chosen = password_hash, True
    _credentials_changed(table, seat)
    table.log(f"{seat.name} chose a new password.")


def _credentials_changed(table: GameTable, seat: Seat) -> None:
    # Elsewhere tokens expire at the deadline, and a player who asks for a password can still reply to the report.
    if not table.pace.has_deadlines or seat.role == "gm":
        seat.salt = new_salt()


def _cut_off(table: GameTable, seat: Seat) -> None:
    """Void the seat's tokens, and stop what was on its way to the old address."""
    seat.salt = new_salt()
    alerts.reachable(table, seat)
    unsent = update(Outbox).where(col(Outbox.seat_id) == seat.id, col(Outbox.status).in_(("queued", "failed")))
    table.work.session.exec(unsent.values(status="cancelled", password=None))


def _vacate(table: GameTable, seat: Seat, successor: str | None) -> None:
    _cut_off(table, seat)
    players.leave_seat(table, seat)
    table.work.session.exec(delete(Message).where(col(Message.seat_id) == seat.id))
    seat.address, seat.player_name, seat.password_hash, seat.bounce = successor, "", "", ""
    seat.misses, seat.wait, seat.draw, seat.for_takeover = 0, False, False, False
    seat.timezone, seat.format = None, "all"
    seat.later_sheets, seat.sheet_faulty, seat.held_id = {}, False, None
    seat.graces_used, seat.in_grace, seat.offered_to, seat.offer_at = 0, False, [], None
    players.take_seat(table, seat)


def _bring_up_to_date(table: GameTable, seat: Seat, new_password: bool = True) -> None:
    if table.game.step_id:
        if new_password:
            welcome(table, seat)
        reporting.send_again(table, seat, reporting.find_report(table, seat))


def replace_player(table: GameTable, seat: Seat, address: str) -> None:
    table.require(*UNFINISHED)
    old, address = seat.address, checked_address(table, address)
    _vacate(table, seat, address)
    table.log(f"{seat.name} passed from {old or 'no player'} to {address}.")
    if old and old != address:
        tell_address(table, old, "replaced", name=seat.name)
    if table.game.step_id and old is None and not table.ruleset.has_bot:
        welcome(table, seat)
        _record(table, seat, "join")
    elif table.game.step_id:
        _bring_up_to_date(table, seat)
        tell_all(table, "seat_changed", but=seat, name=seat.name, change="taken over")
        deadlines.reckon(table)


def change_address(table: GameTable, seat: Seat, address: str, new_password: bool = True) -> None:
    """The same player, elsewhere. When the GM does it the password is new, as the old may have gone astray."""
    if seat.address is None:
        raise PbemError(f"{seat.name} has no player; give it one with `pbem seat replace`.")
    old, address = seat.address, checked_address(table, address)
    bounced = bool(seat.bounce)
    _cut_off(table, seat)
    seat.address = address
    players.move(table, seat, old)
    table.log(f"{seat.name} moved from {old} to {address}.")
    if old != address and not bounced:
        tell_address(table, old, "address_changed", name=seat.name)
    _bring_up_to_date(table, seat, new_password)


def hand_to_bot(table: GameTable, seat: Seat, level: str | None = None) -> None:
    _require_bot(table)
    set_bot_level(table, seat, level)
    if old := seat.address:
        remove_player(table, seat)
        tell_address(table, old, "replaced", name=seat.name)
    seat.for_takeover = False


def remove_player(table: GameTable, seat: Seat) -> None:
    """The bot plays on, and the seat is open for takeover; with no bot, the ruleset is told."""
    table.require(*UNFINISHED)
    _vacate(table, seat, None)
    seat.sheet_id = None
    seat.for_takeover, seat.offer_at = not seat.out and table.ruleset.has_bot, table.work.now
    table.log(f"{seat.name}'s player left.")
    if table.game.step_id:
        if table.ruleset.has_bot:
            tell_all(table, "seat_changed", name=seat.name, change="bot")
        else:
            _record(table, seat, "leave")
        deadlines.reckon(table)


def reopen(table: GameTable, seat: Seat) -> None:
    """Before the start, a seat that is given up is simply open again."""
    _vacate(table, seat, None)
    table.log(f"{seat.name} is open again.")
    table.seats.remove(seat)
    table.work.session.exec(delete(Message).where(col(Message.seat_id) == seat.id))
    table.work.session.delete(seat)


def offer(table: GameTable, seat: Seat, is_open: bool = True) -> None:
    """Its player, if it has one, is told and loses it."""
    old = seat.address
    if is_open and table.game.status == Status.FORMING:
        reopen(table, seat)
    else:
        _offer(table, seat, is_open)
    if is_open and old:
        tell_address(table, old, "seat_opened", name=seat.name)


def _offer(table: GameTable, seat: Seat, is_open: bool) -> None:
    table.require(*STARTED)
    if seat.out and is_open:
        raise PbemError(f"{seat.name} is out of the game, so there is nothing to take over.")
    if is_open and seat.address:
        remove_player(table, seat)
    seat.for_takeover, seat.offer_at = is_open, table.work.now
    table.log(f"{seat.name} is {'open' if is_open else 'closed'} for takeover.")


def add_observer(table: GameTable, address: str) -> Seat:
    known = next((seat for seat in table.seats if seat.role == "observer" and seat.address == address), None)
    if known is None:
        table.log(f"{address} observes.")
    return known or add_row(table, f"observer {len(table.seats)}", "observer", address)


def send_public_page(table: GameTable, observer: Seat) -> None:
    """Bring a new observer up to date."""
    if table.game.status in OPEN and not table.pace.is_story:
        task = report_jobs.Task(readers=[""], deadline=table.game.deadline, is_news=False, only_to=observer.id)
        report_jobs.order(table, task)


def observer_at(table: GameTable, typed: str) -> Seat:
    address = addresses.checked(typed)
    for seat in table.audience:
        if seat.role == "observer" and seat.address == address:
            return seat
    raise PbemError(f"{address} does not observe {table.game.name}; `pbem game show {table.game.name}` says who does.")


def remove_observer(table: GameTable, seat: Seat) -> None:
    table.log(f"{seat.address} stopped observing.")
    _vacate(table, seat, None)
