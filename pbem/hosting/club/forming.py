"""Games that players make, and their time as a lobby: filling, starting, being called off, and lapsing."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import timedelta

from engine.playtest import default_seats
from engine.ruleset import AnyRuleset, RuleError
from pbem.errors import PbemError
from pbem.hosting.club import admission, deleting, games, handover, seats
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.pace import pace_of
from pbem.hosting.people import players
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.sending import allowance, rate_limits
from pbem.hosting.sending.outbox import tell
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.rulesets import load_ruleset, ruleset_names
from pbem.schedule import Schedule
from pbem.store.schema import Seat
from pbem.trust import Need

STARTS_AFTER = timedelta(days=2)  # a game that PLAY opened, if it has two people
LAPSES_AFTER = timedelta(days=14)
SHORTEST_TURN = timedelta(minutes=10)
EARLY = "10m"
MADE_A_DAY = 10
INVITED_A_DAY = 20
PRACTICE_GAMES_AT_ONCE = 3
PRACTICE_GAMES_A_DAY = 100
_LEAVING = "You can give up your seat with LEAVE GAME."


@dataclass(frozen=True)
class Wish:
    """A game as a player asks for it."""

    name: str
    ruleset: str
    size: int | None = None
    schedule: str | None = None
    timezone: str | None = None
    options: Mapping[str, str] = field(default_factory=dict)
    invited: Sequence[str] = ()
    bots: Sequence[str] = ()  # the level of each
    seat: str | None = None  # the maker's own


def usual_size(ruleset: AnyRuleset, options: Mapping[str, str]) -> int:
    try:
        return len(default_seats(ruleset, ruleset.options(options), None))
    except RuleError as error:
        raise PbemError(str(error)) from None


def _plan(work: Work, wish: Wish, address: str) -> games.Plan:
    ruleset, player = load_ruleset(wish.ruleset), players.find(work, address)
    if ruleset.is_moderated:
        raise PbemError("A moderated game needs a GM to settle its turns, so only the GM can make one.")
    if files := [key for key in wish.options if key in ruleset.file_options]:
        raise PbemError(f"Only the GM can give a game its {files[0].replace('_', ' ')}; leave that out.")
    options, timed = {**ruleset.casual_options, **wish.options}, pace_of(ruleset).has_deadlines
    if wish.schedule:
        schedule = Schedule.parse(wish.schedule)
        if schedule == Schedule() or (schedule.every or SHORTEST_TURN) < SHORTEST_TURN:
            raise PbemError('Give the game a schedule of 10 minutes or more, such as "daily 21:00" or "every 48h".')
    size = wish.size or max(usual_size(ruleset, options), 1 + len(wish.bots))
    own = wish.seat or next(iter(ruleset.seating(ruleset.options(options)).required), None)
    return games.Plan(
        wish.name,
        ruleset.name,
        [(own, address), *((f":{level}", None) for level in wish.bots)],
        wish.schedule or (work.config.club.schedule if timed else None),
        wish.timezone or (player and player.timezone) or "UTC",
        EARLY if timed else None,
        options,
        size=size,
    )


def create(asker: Asker, wish: Wish, origin: str = "create") -> Place:
    """Its maker sits in it, and sees no more than any other seat."""
    work, player = asker.work, players.find(asker.work, asker.address)
    if not admission.is_let_in(work, player):
        raise admission.refusal()
    admission.require_room_for_a_game(work, player, opens_one=True)
    plan, invited = _plan(work, wish, asker.address), [seats.checked_address(work, typed) for typed in wish.invited]
    games.drafted(work, plan)
    if invited and len(plan.players) >= (plan.size or 0):
        raise PbemError("No seat is left for those whom you invite. Ask for more seats, or fewer bots.")
    player = asker.player(Need.ENROL)
    if rate_limits.count(work, f"made {player.id}", rate_limits.DAY) > MADE_A_DAY:
        raise PbemError(f"You have opened {MADE_A_DAY} games within a day. Try again tomorrow.")
    hosted = games.create(work, plan)
    game = hosted.game
    game.origin, game.maker_id = origin, player.id
    game.lobby_due_at = work.now + (STARTS_AFTER if origin == "play" else LAPSES_AFTER)
    for address in invited:
        _invite(hosted, address)
    games.start_if_full(hosted)
    return Place(hosted, hosted.players[0])


def _invite(hosted: HostedGame, typed: str) -> None:
    work, address = hosted.work, seats.checked_address(hosted.work, typed)
    if rate_limits.count(work, f"invited {hosted.game.maker_id}", rate_limits.DAY) > INVITED_A_DAY:
        raise PbemError(f"You can invite {INVITED_A_DAY} people in a day. Invite the rest tomorrow.")
    if not allowance.may_write_to(work, address):
        raise PbemError(f"{address} has had too much mail from here. Try again in a day.")
    admission.invite(hosted, address)


def _lobby(asker: Asker, need: Need = Need.PLAY, as_maker: bool = True) -> Place:
    """The one that the request came for, or else the asker's only one."""
    found = [place for place in asker.places(need) if place.hosted.game.status == Status.FORMING]
    if not found or (found[1:] and found[0].seat is not asker.seat):
        raise PbemError(
            "That is only for a game that has not started.",
            mail="Send it in reply to a mail about one. To leave any other, send RESIGN.",
        )
    hosted, seat = found[0]
    if as_maker and hosted.game.maker_id != seat.player_id:
        raise PbemError(f"Only whoever made {hosted.game.name} can do that.", mail=_LEAVING)
    return found[0]


def invite(asker: Asker, typed: str) -> None:
    hosted, _ = _lobby(asker)
    if hosted.game.origin == "play":
        raise PbemError(f"{hosted.game.name} is open to all.", mail=f"They can simply send JOIN {hosted.game.name}.")
    _invite(hosted, typed)


def start(asker: Asker) -> HostedGame:
    """With bots in the empty seats."""
    hosted, _ = _lobby(asker)
    while hosted.ruleset.has_bot and seats.has_room(hosted):
        seats.add_seat(hosted, None, None)
    games.start(hosted)
    return hosted


def cancel(asker: Asker) -> str:
    """Gives the game's name."""
    hosted, seat = _lobby(asker)
    if hosted.game.origin == "play" and len(_people(hosted)) > 1:
        raise PbemError("Others are waiting to play this game.", mail=_LEAVING)
    handover.reopen(hosted, seat)
    deleting.delete_game(hosted, "called_off")
    return hosted.game.name


def leave(asker: Asker) -> str:
    """Gives the game's name."""
    hosted, seat = _lobby(asker, as_maker=False)
    give_up_seat(hosted, seat)
    return hosted.game.name


def _people(hosted: HostedGame) -> list[Seat]:
    return [seat for seat in hosted.players if seat.address]


def give_up_seat(hosted: HostedGame, seat: Seat) -> None:
    """A player's game goes to whoever has waited longest, and ends with its last person."""
    game, was_maker = hosted.game, hosted.game.maker_id == seat.player_id
    handover.reopen(hosted, seat)
    if was_maker and (left := _people(hosted)):
        game.maker_id = left[0].player_id
        seats.greet(hosted, left[0])
    elif was_maker:
        deleting.delete_game(hosted, "called_off")


def joined(hosted: HostedGame) -> None:
    """Someone has taken a seat."""
    if hosted.game.origin == "play" and hosted.work.now - hosted.game.created_at >= STARTS_AFTER:
        has_waited(hosted)
    games.start_if_full(hosted)


def has_waited(hosted: HostedGame) -> None:
    """At `lobby_due_at`."""
    game, people = hosted.game, _people(hosted)
    lapses, game.lobby_due_at = game.created_at + LAPSES_AFTER, None
    if game.status != Status.FORMING:
        return
    if game.origin == "play" and people[1:]:
        while len(hosted.players) < hosted.seating.least:
            seats.add_seat(hosted, None, None)
        games.start(hosted)
    elif hosted.work.now < lapses and people:
        game.lobby_due_at = lapses
        tell(hosted, people[0], "alone", lapses=hosted.spell(lapses.replace(second=0), people[0]))
    else:
        deleting.delete_game(hosted, "lapsed")


def practice_rulesets(work: Work) -> list[str]:
    return [name for name in ruleset_names() if load_ruleset(name).has_bot] if work.config.service.practice else []


def practise(asker: Asker, name: str, level: str = "") -> Place:
    """Against bots, with a turn for each sheet."""
    work, player = asker.work, players.find(asker.work, asker.address)
    if not work.config.service.practice:
        raise PbemError("This service offers no practice games.", mail="LIST shows the games that can be joined.")
    ruleset = load_ruleset(name)
    if not ruleset.has_bot:
        raise PbemError(f"{ruleset.title} has no bot to practise against.")
    if level and level.lower() not in ruleset.bot_levels:
        raise PbemError(f"{ruleset.title} has no {level.lower()} bot; leave that word out.")
    if player and sum(held.game.practice for held, _ in players.seats_held(work, player.id)) >= PRACTICE_GAMES_AT_ONCE:
        raise PbemError(
            f"You have {PRACTICE_GAMES_AT_ONCE} practice games going. End one first.", mail="RESIGN does that."
        )
    asker.require(Need.ENROL)
    if rate_limits.count(work, "practice games", rate_limits.DAY) > PRACTICE_GAMES_A_DAY:
        raise PbemError("Too many practice games have been started today. Try again tomorrow.")
    options = ruleset.casual_options
    seated = [(None, asker.address), *[(f":{level}", None)] * (usual_size(ruleset, options) - 1)]
    plan = games.Plan(
        f"practice-{secrets.token_hex(3)}", ruleset.name, seated, "manual", early="0s", options=options, practice=True
    )
    hosted = games.open_game(work, plan, starts=True)
    return Place(hosted, hosted.players[0])
