"""Commands that need no seat: help, the rules, and enrolling, which each address confirms by reply."""

import secrets
from collections.abc import Callable, Sequence

from markupsafe import Markup
from sqlmodel import col, select

from pbem.commands.answer import Answer
from pbem.commands.identity import seats_of
from pbem.commands.syntax import COMMANDS, Command
from pbem.errors import PbemError
from pbem.hosting import games, reporting, seats, tallies
from pbem.hosting.holds import hold
from pbem.hosting.service import Work
from pbem.hosting.table import Table
from pbem.reports.rulebook import rules_source
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.store.tables import Game, Held

ENROLLING = ("JOIN", "OBSERVE", "TAKEOVER", "PRACTICE")
MOST_LISTED = 50
PRACTICE_GAMES_AT_ONCE = 3


def _help(answer: Answer, address: str, arguments: Sequence[str]) -> None:
    role = answer.seat.role if answer.seat else ""
    commands = {verb: syntax for verb, syntax in COMMANDS.items() if syntax.who in ("anyone", role or "anyone")}
    ruleset = answer.table.ruleset if answer.table and role == "player" else None
    if ruleset and ruleset.on_each_mail:
        timed = ("ADD", "UNDO", "CLEAR", "PASS", "ORDERS", "WAIT", "NOWAIT", "ABSENCE", "DRAW", "NODRAW")
        commands = {verb: syntax for verb, syntax in commands.items() if verb not in timed}
    forms = [*ruleset.grammar.reference, *(ruleset.queries.reference if ruleset.queries else ())] if ruleset else []
    answer.show("help", "help", commands=list(commands.values()), forms=forms)


def _rules(answer: Answer, address: str, arguments: Sequence[str]) -> None:
    first, _, rest = arguments[0].partition(" ")
    second, _, after = rest.partition(" ")
    if f"{first}-{second}".lower() in ruleset_names():
        first, rest = f"{first}-{second}", after
    if answer.table and first.lower() not in ruleset_names():
        ruleset, topic = answer.table.ruleset, arguments[0]
    elif first:
        ruleset, topic = load_ruleset(first), rest
    else:
        raise PbemError(f"Name the game too, as in RULES {ruleset_names()[0]}. Here are: {', '.join(ruleset_names())}.")
    answer.show("rules", "rules", text=Markup(rules_source(answer.templates, ruleset, topic)))


def _list(answer: Answer, address: str, arguments: Sequence[str]) -> None:
    work = answer.work
    current = select(Game).where(Game.status != "ended", col(Game.practice).is_(False))
    newest = current.order_by(col(Game.status) != "forming", col(Game.id).desc()).limit(MOST_LISTED)
    rows = []
    for game in work.session.exec(newest).all():
        table = Table(work, game, changes=False)
        joinable = seats.has_room(table) and (not game.invited or address in game.invited)
        free = (["any name"] if table.seating.free_names else seats.open_names(table)) if joinable else []
        abandoned = [seat.name for seat in table.players if seat.for_takeover]
        title, wanted = table.ruleset.title, seats.players_wanted(table)
        rows.append({"game": game, "title": title, "free": free, "wanted": wanted, "abandoned": abandoned})
    practice = [name for name in ruleset_names() if load_ruleset(name).has_bot] if work.config.service.practice else []
    answer.show("games", "games", rows=rows, practice=practice)


def _stop(answer: Answer, address: str, arguments: Sequence[str]) -> None:
    """From alone is enough, since the worst that a forger can do is to stop mail."""
    mine = [answer.seat] if answer.seat and answer.seat.role == "observer" else seats_of(answer.work, address)
    watched = [(Table.of(answer.work, seat.game_id), seat) for seat in mine if seat.role == "observer"]
    for table, seat in watched:
        seats.remove_observer(table, seat)
    names = [table.game.name for table, _ in watched]
    answer.say("stopped", "stopped" if names else "", games=names, plays=len(watched) < len(mine))


def _enrolment(work: Work, verb: str, arguments: Sequence[str], address: str) -> Callable[[], Table]:
    """Checks that it can be done, and gives the means to do it."""
    if verb == "PRACTICE":
        return _practice(work, arguments[0], address)
    table = Table.named(work, arguments[0])
    game = table.game
    table.require("forming", "running", "paused", "held")
    if verb != "OBSERVE" and any(seat.address == address and not seat.out for seat in table.players):
        raise PbemError(f"This address already has a seat in {game.name}.")

    def observe() -> Table:
        observer = seats.add_observer(table, address)
        reporting.send_public_page(table, observer)
        return table

    def take_over() -> Table:
        seats.replace_player(table, table.seat(arguments[1]), address)
        return table

    def join() -> Table:
        seats.add_seat(table, arguments[1] or None, address)
        games.start_if_full(table)
        return table

    if verb == "OBSERVE":
        return observe
    if verb == "TAKEOVER":
        if not table.seat(arguments[1]).for_takeover:
            raise PbemError("That seat is not open for takeover. LIST shows those that are.")
        return take_over
    if game.invited and address not in game.invited:
        raise PbemError(f"{game.name} is by invitation, and this address has none. Ask its GM.")
    seats.seat_name(table, arguments[1] or None)
    return join


def _practice(work: Work, name: str, address: str) -> Callable[[], Table]:
    if not work.config.service.practice:
        raise PbemError("This service offers no practice games. LIST shows the games that can be joined.")
    ruleset = load_ruleset(name)
    if not ruleset.has_bot:
        raise PbemError(f"{ruleset.title} has no bot to practise against.")
    if (
        sum(work.session.get_one(Game, seat.game_id).practice for seat in seats_of(work, address))
        >= PRACTICE_GAMES_AT_ONCE
    ):
        raise PbemError(f"You have {PRACTICE_GAMES_AT_ONCE} practice games going. End one with RESIGN first.")

    def start() -> Table:
        if tallies.count(work, "practice games", tallies.DAY) > 100:
            raise PbemError("Too many practice games have been started today. Try again tomorrow.")
        seating = ruleset.seating(ruleset.options({}))
        players = [(None, address), *[(None, None)] * (max(seating.least, min(seating.most, 4)) - 1)]
        plan = games.Plan(
            f"practice-{secrets.token_hex(3)}", ruleset.name, players, "manual", early="0s", practice=True
        )
        table = games.create(work, plan)
        games.start(table)
        return table

    return start


def enrol(answer: Answer, held: Held, command: Command | None = None) -> None:
    """Carry out a confirmed request. Whoever was invited may answer with a JOIN of their own, to choose a seat."""
    verb, arguments = (
        (command.verb, command.arguments) if command else (held.request["verb"], held.request["arguments"])
    )
    table = _enrolment(answer.work, verb, arguments, held.address)()
    held.done = True
    seat = next(seat for seat in reversed(table.seats) if seat.address == held.address)
    name = seat.name if verb != "OBSERVE" else None
    answer.say("enrolled", f"you are in {table.game.name}", joined=table.game, name=name)


_AT_ONCE = {"HELP": _help, "RULES": _rules, "LIST": _list, "STOP": _stop}


def obey(answer: Answer, address: str, command: Command) -> None:
    if command.verb in _AT_ONCE:
        _AT_ONCE[command.verb](answer, address, command.arguments)
    elif answer.held:
        raise PbemError("Only one request in a mail can wait for confirmation. Send this one by itself.")
    else:
        _enrolment(answer.work, command.verb, command.arguments, address)
        answer.held = hold(answer.work, "enrol", address, {"verb": command.verb, "arguments": command.arguments})
        answer.say("confirm_enrolment", "please confirm", request=" ".join([command.verb, *command.arguments]))


def is_public(command: Command) -> bool:
    return command.verb in _AT_ONCE or command.verb in ENROLLING
