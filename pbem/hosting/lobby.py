"""What someone with no seat can do: see the games, join one, observe, take a seat over, or practise."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

from sqlmodel import col, select

from pbem.errors import PbemError
from pbem.hosting import games, rate_limits, seats, standby
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import UNFINISHED, Status
from pbem.hosting.service import Work
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.store.tables import Game

MOST_LISTED = 50
PRACTICE_GAMES_AT_ONCE = 3
PRACTICE_GAMES_A_DAY = 100


def listing(work: Work, address: str) -> list[dict[str, Any]]:
    current = select(Game).where(Game.status != Status.ENDED, ~col(Game.practice), ~col(Game.private))
    newest = current.order_by(col(Game.status) != Status.FORMING, col(Game.id).desc()).limit(MOST_LISTED)
    rows = []
    for game in work.session.exec(newest).all():
        table = GameTable(work, game)
        joinable = seats.has_room(table) and (not game.invited or address in game.invited)
        free = (["any name"] if table.seating.free_names else seats.open_names(table)) if joinable else []
        abandoned = [seat.name for seat in table.players if seat.for_takeover]
        title, wanted = table.ruleset.title, seats.players_wanted(table)
        rows.append({"game": game, "title": title, "free": free, "wanted": wanted, "abandoned": abandoned})
    return rows


def practice_rulesets(work: Work) -> list[str]:
    return [name for name in ruleset_names() if load_ruleset(name).has_bot] if work.config.service.practice else []


def enrolment(work: Work, verb: str, arguments: Sequence[str], address: str) -> Callable[[], GameTable | None]:
    """Checks that it can be done, and gives the means to do it."""
    if verb == "PRACTICE":
        return _practice(work, *arguments[:2], address=address)
    if verb == "STANDBY":
        ruleset = load_ruleset(arguments[0]).name if arguments[0] else ""
        return lambda: standby.join(work, address, ruleset)
    table = GameTable.named(work, arguments[0])
    game = table.game
    if game.private and verb == "OBSERVE":
        raise GameTable.no_such_game(work, arguments[0])
    table.require(*UNFINISHED)
    if verb != "OBSERVE" and any(table.is_owner(seat, address) and not seat.out for seat in table.players):
        raise PbemError(f"This address already has a seat in {game.name}.")

    def observe() -> GameTable:
        observer = seats.add_observer(table, address)
        seats.send_public_page(table, observer)
        return table

    def take_over() -> GameTable:
        seats.replace_player(table, table.seat(arguments[1]), address)
        standby.leave(work, address)
        return table

    def join() -> GameTable:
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


def _practice(work: Work, name: str, level: str = "", *, address: str) -> Callable[[], GameTable]:
    if not work.config.service.practice:
        raise PbemError("This service offers no practice games. LIST shows the games that can be joined.")
    ruleset = load_ruleset(name)
    if level and level.lower() not in ruleset.bot_levels:
        raise PbemError(f"{ruleset.title} has no {level.lower()} bot; leave that word out.")
    if not ruleset.has_bot:
        raise PbemError(f"{ruleset.title} has no bot to practise against.")
    if (
        sum(work.session.get_one(Game, seat.game_id).practice for seat in seats.seats_of(work, address))
        >= PRACTICE_GAMES_AT_ONCE
    ):
        raise PbemError(f"You have {PRACTICE_GAMES_AT_ONCE} practice games going. End one with RESIGN first.")

    def start() -> GameTable:
        if rate_limits.count(work, "practice games", rate_limits.DAY) > PRACTICE_GAMES_A_DAY:
            raise PbemError("Too many practice games have been started today. Try again tomorrow.")
        seating = ruleset.seating(ruleset.options({}))
        players = [(None, address), *[(f":{level}", None)] * (max(seating.least, min(seating.most, 4)) - 1)]
        fair = {"deal": "fair"} if "deal" in ruleset.options_type.__struct_fields__ else {}
        plan = games.Plan(
            f"practice-{secrets.token_hex(3)}", ruleset.name, players, "manual", early="0s", options=fair, practice=True
        )
        table = games.create(work, plan)
        games.start(table)
        return table

    return start
