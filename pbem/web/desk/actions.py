"""What the desk can do to a game. Each action gives the facts that its words in web/desk_outcomes.html.j2 need."""

from collections.abc import Callable
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from pbem.errors import PbemError
from pbem.hosting.club import (
    admission,
    credentials,
    deleting,
    games,
    handover,
    moving,
    observers,
    seats,
    settings,
    steering,
)
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.sending import press
from pbem.hosting.statuses import OPEN, Status
from pbem.hosting.turns import deadlines, endings, pausing, reporting, rollback, running, striking
from pbem.schedule import parse_day_or_moment
from pbem.web.visit import Question, Visit

Facts = dict[str, Any] | None
_LONGEST_NOTE = 5000


def _note(visit: Visit) -> str:
    if len(visit["note"]) > _LONGEST_NOTE:
        raise PbemError(f"A note may have {_LONGEST_NOTE} characters. Shorten it.")
    return visit["note"]


def _move(hosted: HostedGame, visit: Visit, moment: datetime) -> Facts:
    try:
        deadlines.move_deadline(hosted, moment, sure=bool(visit["sure"]))
    except deadlines.Earlier as earlier:
        raise Question("moving_earlier", words=earlier.message) from None
    return {"when": hosted.spell(moment, None)}


def extend(hosted: HostedGame, visit: Visit) -> Facts:
    return _move(hosted, visit, deadlines.proposed(hosted, "+" + visit["by"].lstrip("+"), extend=True))


def deadline(hosted: HostedGame, visit: Visit) -> Facts:
    return _move(hosted, visit, deadlines.proposed(hosted, visit["when"]))


def pause(hosted: HostedGame, visit: Visit) -> Facts:
    zone = ZoneInfo(hosted.game.timezone)
    until = parse_day_or_moment(visit["until"], hosted.work.now, zone) if visit["until"] else None
    pausing.pause(hosted, _note(visit), until)
    return {"until": until and hosted.spell(until, None)}


def resume(hosted: HostedGame, visit: Visit) -> Facts:
    if hosted.game.status == Status.CLOSED:
        visit.ask("reopening", game=hosted.game.name, label=hosted.game.label)
    pausing.resume(hosted)
    return {"when": hosted.deadline_for(None)}


def run(hosted: HostedGame, visit: Visit) -> Facts:
    game, turn = hosted.game, visit.number("turn") or 0
    running.require_runnable(hosted, turn)
    closes = hosted.ruleset.is_moderated and not game.program
    facts = {"label": game.label, "resumes": game.status == Status.PAUSED, "closes": closes}
    visit.ask("running", game=game.name, missing=[seat.name for seat in deadlines.missing(hosted)], **facts)
    steering.ask_to_run(hosted, turn)
    return facts


def release(hosted: HostedGame, visit: Visit) -> Facts:
    hosted.require(Status.HELD)
    visit.ask("releasing", game=hosted.game.name)
    running.release(hosted, _note(visit))
    return None


def roll_back(hosted: HostedGame, visit: Visit) -> Facts:
    last = rollback.last_turn(hosted)
    if visit.number("turn") not in (None, last.turn):
        raise PbemError(f"The last turn is now {last.label}, so nothing was rolled back. Look again.")
    visit.ask("rolling_back", game=hosted.game.name, label=last.label, has_ended=hosted.game.status == Status.ENDED)
    rollback.roll_back(hosted, _note(visit))
    return {"label": last.label}


def end(hosted: HostedGame, visit: Visit) -> Facts:
    hosted.require(Status.FORMING, Status.CLOSED, *OPEN)
    winners = [seat.name for seat in hosted.players if visit[f"winner-{seat.name}"]]
    visit.ask("ending", game=hosted.game.name, winners=winners)
    endings.end(hosted, winners=winners, note=_note(visit))
    return None


def delete(hosted: HostedGame, visit: Visit) -> Facts:
    deleting.require_deletable(hosted)
    visit.ask("deleting", game=hosted.game.name)
    deleting.delete_game(hosted)
    return None


def start(hosted: HostedGame, visit: Visit) -> Facts:
    if hosted.game.status == Status.FORMING and seats.has_room(hosted) and not games.lacking(hosted):
        visit.ask("starting", game=hosted.game.name, seated=len(hosted.players), wanted=seats.players_wanted(hosted))
    games.start(hosted)
    return None


def change_settings(hosted: HostedGame, visit: Visit) -> Facts:
    """`was-NAME` is what the form showed, so that a setting which was left alone undoes no one else's change."""
    shown = (name for name in settings.NAMES if f"was-{name}" in visit.form)
    typed = {name: visit[name] for name in shown if visit[name] != visit[f"was-{name}"]}
    try:
        return {"changed": list(settings.change(hosted, typed, bool(visit["sure"]))) if typed else []}
    except deadlines.Earlier as earlier:
        raise Question("moving_earlier", words=earlier.message) from None


def announce(hosted: HostedGame, visit: Visit) -> Facts:
    press.announce(hosted, visit.form.get("text", ""))
    return None


def invite(hosted: HostedGame, visit: Visit) -> Facts:
    admission.invite(hosted, visit["address"])
    return {"address": visit["address"]}


def add_seat(hosted: HostedGame, visit: Visit) -> Facts:
    if bool(visit["address"]) == bool(visit["level"]):
        raise PbemError("Give the seat either a player's address or a bot.")
    seat = seats.add_seat(hosted, visit["seat"] or None, visit["address"] or None, visit["level"] or None)
    seats.greet(hosted, seat)
    return {"seat": seat.name, "warnings": players.seated_twice(hosted)}


def replace(hosted: HostedGame, visit: Visit) -> Facts:
    seat = hosted.seat(visit["seat"])
    address, warning = handover.checked_successor(hosted, seat, visit["address"])
    visit.ask("replacing", seat=seat.name, address=address, is_held=bool(seat.address), warning=warning)
    handover.replace_player(hosted, seat, address)
    return {"seat": seat.name, "warnings": [warning] * bool(warning)}


def move_player(hosted: HostedGame, visit: Visit) -> Facts:
    seat = hosted.seat(visit["seat"])
    visit.ask("moving_player", seat=seat.name, address=seats.checked_address(hosted.work, visit["address"]))
    moving.change_address(hosted, seat, visit["address"])
    return {"seat": seat.name, "warnings": players.seated_twice(hosted)}


def give_to_bot(hosted: HostedGame, visit: Visit) -> Facts:
    seat = hosted.seat(visit["seat"])
    if seat.address:
        visit.ask("unseating", seat=seat.name, to_bot=True)
    handover.hand_to_bot(hosted, seat, visit["level"] or None)
    return {"seat": seat.name}


def offer(hosted: HostedGame, visit: Visit) -> Facts:
    seat, is_open = hosted.seat(visit["seat"]), visit["open"] != "no"
    if seat.address and is_open:
        visit.ask("unseating", seat=seat.name, to_bot=False)
    handover.offer(hosted, seat, is_open)
    return {"seat": seat.name, "is_open": is_open}


def new_password(hosted: HostedGame, visit: Visit) -> Facts:
    seat = hosted.seat(visit["seat"])
    visit.ask("new_password", seat=seat.name)
    credentials.new_password(hosted, seat)
    return {"seat": seat.name}


def resend(hosted: HostedGame, visit: Visit) -> Facts:
    seat = hosted.seat(visit["seat"])
    reporting.send_again(hosted, seat, reporting.find_report(hosted, seat))
    return {"seat": seat.name}


def remove_observer(hosted: HostedGame, visit: Visit) -> Facts:
    observers.remove_observer(hosted, observers.observer_at(hosted, visit["address"]))
    return None


def strike(hosted: HostedGame, visit: Visit) -> Facts:
    turn = visit.number("turn") or 0
    visit.ask("striking", turn=turn)
    return {"turn": striking.strike(hosted, turn)}


ACTIONS: dict[str, Callable[[HostedGame, Visit], Facts]] = {
    "extend": extend,
    "deadline": deadline,
    "pause": pause,
    "resume": resume,
    "run": run,
    "release": release,
    "rollback": roll_back,
    "end": end,
    "delete": delete,
    "start": start,
    "settings": change_settings,
    "announce": announce,
    "invite": invite,
    "add": add_seat,
    "replace": replace,
    "move": move_player,
    "bot": give_to_bot,
    "open": offer,
    "password": new_password,
    "resend": resend,
    "unobserve": remove_observer,
    "strike": strike,
}
