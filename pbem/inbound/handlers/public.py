"""HELP, RULES, LIST and STOP, which need no seat."""

from markupsafe import Markup

from pbem.errors import PbemError
from pbem.hosting.club import admission, forming, lobby, playing, standings
from pbem.hosting.orders.reading.classify import fits
from pbem.hosting.orders.receipts import Note, Receipt
from pbem.hosting.people import players, web_sessions
from pbem.hosting.people.access import Asker
from pbem.inbound.handlers.calls import Call
from pbem.mail_commands import COMMANDS, Trait
from pbem.reports.rulebook import rules_source
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.trust import Trust

MOST_RANKED = 100


def show_help(call: Call) -> None:
    role = call.seat.role if call.asker.seat else "anyone"
    commands, forms = [syntax for syntax in COMMANDS.values() if syntax.who in ("anyone", role)], []
    if call.asker.seat and role == "player":
        ruleset = call.hosted.ruleset
        forms = [*ruleset.grammar.reference, *(ruleset.queries.reference if ruleset.queries else ())]
    has_deadlines = not call.asker.seat or call.hosted.pace.has_deadlines
    commands = [syntax for syntax in commands if (Trait.STORY if has_deadlines else Trait.TIMED) not in syntax.traits]
    commands = [syntax for syntax in commands if not call.asker.seat or fits(syntax, call.hosted)]
    commands = [syntax for syntax in commands if call.work.config.web or syntax is not COMMANDS["WEB"]]
    if call.work.config.club.about:
        call.receipt.notes.append(Note("about", {"text": call.work.config.club.about}, below=True))
    call.receipt.show("help", commands=commands, forms=forms)


def rules(call: Call) -> None:
    first, _, rest = call.command.arguments[0].partition(" ")
    second, _, after = rest.partition(" ")
    if f"{first}-{second}".lower() in ruleset_names():
        first, rest = f"{first}-{second}", after
    templates = call.hosted.templates if call.asker.seat else call.work.templates()
    if call.asker.seat and first.lower() not in ruleset_names():
        ruleset, topic = call.hosted.ruleset, call.command.arguments[0]
    elif first:
        ruleset, topic = load_ruleset(first), rest
    else:
        raise PbemError(f"Name the game too, as in RULES {ruleset_names()[0]}. Here are: {', '.join(ruleset_names())}.")
    call.receipt.show("rules", text=Markup(rules_source(templates, ruleset, topic)))


def list_games(call: Call) -> None:
    work, address = call.work, call.asker.address
    rows, is_let_in = lobby.listing(work, address), admission.is_let_in(work, players.find(work, address))
    call.receipt.show("games", rows=rows, practice=forming.practice_rulesets(work), is_let_in=is_let_in)


def show_standings(call: Call) -> None:
    league = call.command.arguments[0] or None
    call.receipt.show("standings", rows=standings.standings(call.work, league)[:MOST_RANKED], league=league)


def web(call: Call) -> None:
    sent = web_sessions.send_link(call.work, call.asker.address, call.asker.trust > Trust.FROM_ALONE)
    call.receipt.done("link_sent", sent=sent)


def stop(call: Call) -> None:
    games, plays, stood_by = playing.stop(call.asker)
    if stood_by:
        call.receipt.done("not_standing_by")
    if games or plays or not stood_by:
        call.receipt.notes.append(Note("stopped", {"games": games, "plays": plays}, bool(games)))


def how_to_start(asker: Asker, receipt: Receipt) -> None:
    work, web = asker.work, asker.work.config.web
    is_let_in = admission.is_let_in(work, players.find(work, asker.address))
    facts = {"club": work.config.service.name, "about": work.config.club.about, "url": web and web.url}
    rulesets = [ruleset for ruleset in map(load_ruleset, ruleset_names()) if ruleset.has_bot]
    receipt.done("how_to_start", **facts, is_let_in=is_let_in, rulesets=rulesets, practice=work.config.service.practice)
