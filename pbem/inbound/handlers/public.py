"""HELP, RULES, LIST and STOP, which need no seat."""

from markupsafe import Markup

from pbem.errors import PbemError
from pbem.hosting.club import lobby, seats, standby, standings
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.receipts import Note
from pbem.hosting.people import web_sessions
from pbem.inbound.handlers.calls import Call, SeatCall
from pbem.mail_commands import COMMANDS, Trait
from pbem.reports.rulebook import rules_source
from pbem.rulesets import load_ruleset, ruleset_names

MOST_RANKED = 100


def show_help(call: Call) -> None:
    role = call.seat.role if isinstance(call, SeatCall) else "anyone"
    commands, forms = [syntax for syntax in COMMANDS.values() if syntax.who in ("anyone", role)], []
    if isinstance(call, SeatCall) and role == "player":
        ruleset = call.hosted.ruleset
        forms = [*ruleset.grammar.reference, *(ruleset.queries.reference if ruleset.queries else ())]
    has_deadlines = not isinstance(call, SeatCall) or call.hosted.pace.has_deadlines
    commands = [syntax for syntax in commands if (Trait.STORY if has_deadlines else Trait.TIMED) not in syntax.traits]
    commands = [syntax for syntax in commands if call.work.config.web or syntax is not COMMANDS["WEB"]]
    call.receipt.show("help", commands=commands, forms=forms)


def rules(call: Call) -> None:
    first, _, rest = call.command.arguments[0].partition(" ")
    second, _, after = rest.partition(" ")
    if f"{first}-{second}".lower() in ruleset_names():
        first, rest = f"{first}-{second}", after
    templates = call.hosted.templates if isinstance(call, SeatCall) else call.work.templates()
    if isinstance(call, SeatCall) and first.lower() not in ruleset_names():
        ruleset, topic = call.hosted.ruleset, call.command.arguments[0]
    elif first:
        ruleset, topic = load_ruleset(first), rest
    else:
        raise PbemError(f"Name the game too, as in RULES {ruleset_names()[0]}. Here are: {', '.join(ruleset_names())}.")
    call.receipt.show("rules", text=Markup(rules_source(templates, ruleset, topic)))


def list_games(call: Call) -> None:
    call.receipt.show("games", rows=lobby.listing(call.work, call.address), practice=lobby.practice_rulesets(call.work))


def show_standings(call: Call) -> None:
    league = call.command.arguments[0] or None
    call.receipt.show("standings", rows=standings.standings(call.work, league)[:MOST_RANKED], league=league)


def web(call: Call) -> None:
    sent = web_sessions.send_link(call.work, call.address)
    call.receipt.done("link_sent", sent=sent)


def stop(call: Call) -> None:
    """From alone is enough, since the worst that a forger can do is to stop mail."""
    observes_here = isinstance(call, SeatCall) and call.seat.role == "observer"
    mine = [call.seat] if isinstance(call, SeatCall) and observes_here else seats.seats_of(call.work, call.address)
    watched = [(HostedGame.of(call.work, seat.game_id), seat) for seat in mine if seat.role == "observer"]
    for hosted, seat in watched:
        seats.remove_observer(hosted, seat)
    names = [hosted.game.name for hosted, _ in watched]
    stood_by = not observes_here and standby.leave(call.work, call.address)
    if stood_by:
        call.receipt.done("not_standing_by")
    if mine or not stood_by:
        call.receipt.notes.append(Note("stopped", {"games": names, "plays": len(watched) < len(mine)}, bool(names)))
