"""What someone with no seat can do: see the games, join one, observe, take a seat over, or practise."""

import secrets
from collections.abc import Callable, Sequence
from typing import Any

from sqlmodel import col, select

from pbem.errors import PbemError
from pbem.hosting.club import games, seats, standby
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.sending import rate_limits
from pbem.hosting.service import Work
from pbem.hosting.statuses import UNFINISHED, Status
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.store.schema import Game

MOST_LISTED = 50
PRACTICE_GAMES_AT_ONCE = 3
PRACTICE_GAMES_A_DAY = 100


def listing(work: Work, address: str) -> list[dict[str, Any]]:
    current = select(Game).where(Game.status != Status.ENDED, ~col(Game.practice), ~col(Game.private))
    newest = current.order_by(col(Game.status) != Status.FORMING, col(Game.id).desc()).limit(MOST_LISTED)
    rows = []
    for game in work.session.exec(newest).all():
        hosted = HostedGame(work, game)
        joinable = seats.has_room(hosted) and (not game.invited or address in game.invited)
        free = (["any name"] if hosted.seating.free_names else seats.open_names(hosted)) if joinable else []
        abandoned = [seat.name for seat in hosted.players if seat.for_takeover]
        title, wanted = hosted.ruleset.title, seats.players_wanted(hosted)
        rows.append({"game": game, "title": title, "free": free, "wanted": wanted, "abandoned": abandoned})
    return rows


def practice_rulesets(work: Work) -> list[str]:
    return [name for name in ruleset_names() if load_ruleset(name).has_bot] if work.config.service.practice else []


def enrolment(work: Work, verb: str, arguments: Sequence[str], address: str) -> Callable[[], HostedGame | None]:
    """Checks that it can be done, and gives the means to do it."""
    if verb == "PRACTICE":
        return _practice(work, *arguments[:2], address=address)
    if verb == "STANDBY":
        ruleset = load_ruleset(arguments[0]).name if arguments[0] else ""
        return lambda: standby.join(work, address, ruleset)
    hosted = HostedGame.named(work, arguments[0])
    game = hosted.game
    if game.private and verb == "OBSERVE":
        raise HostedGame.no_such_game(work, arguments[0])
    hosted.require(*UNFINISHED)
    if verb != "OBSERVE" and any(hosted.is_owner(seat, address) and not seat.out for seat in hosted.players):
        raise PbemError(f"This address already has a seat in {game.name}.")

    def observe() -> HostedGame:
        observer = seats.add_observer(hosted, address)
        seats.send_public_page(hosted, observer)
        return hosted

    def take_over() -> HostedGame:
        seats.replace_player(hosted, hosted.seat(arguments[1]), address)
        standby.leave(work, address)
        return hosted

    def join() -> HostedGame:
        seats.add_seat(hosted, arguments[1] or None, address)
        games.start_if_full(hosted)
        return hosted

    if verb == "OBSERVE":
        return observe
    if verb == "TAKEOVER":
        if not hosted.seat(arguments[1]).for_takeover:
            raise PbemError("That seat is not open for takeover. LIST shows those that are.")
        return take_over
    if game.invited and address not in game.invited:
        raise PbemError(f"{game.name} is by invitation, and this address has none. Ask its GM.")
    seats.seat_name(hosted, arguments[1] or None)
    return join


def _practice(work: Work, name: str, level: str = "", *, address: str) -> Callable[[], HostedGame]:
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

    def start() -> HostedGame:
        if rate_limits.count(work, "practice games", rate_limits.DAY) > PRACTICE_GAMES_A_DAY:
            raise PbemError("Too many practice games have been started today. Try again tomorrow.")
        seating = ruleset.seating(ruleset.options({}))
        players = [(None, address), *[(f":{level}", None)] * (max(seating.least, min(seating.most, 4)) - 1)]
        fair = {"deal": "fair"} if "deal" in ruleset.options_type.__struct_fields__ else {}
        plan = games.Plan(
            f"practice-{secrets.token_hex(3)}", ruleset.name, players, "manual", early="0s", options=fair, practice=True
        )
        hosted = games.create(work, plan)
        games.start(hosted)
        return hosted

    return start
