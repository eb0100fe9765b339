"""Making a game and starting it."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any

import msgspec
from sqlmodel import col, select

from engine.dice import Dice, seed_from
from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.club import admission, credentials, seats, settings
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.pace import pace_of
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.hosting.turns import running, steps
from pbem.rulesets import load_ruleset
from pbem.store.schema import Game, Invitation, Seat

DEFAULT_SCHEDULE = "every 48h"
RESERVED = ("api", "gm", "healthz", "play", "signin", "signout")  # the web's own addresses


@dataclass(frozen=True)
class Plan:
    """A new game, as the GM typed it."""

    name: str
    ruleset: str
    players: Sequence[
        tuple[str | None, str | None]
    ] = ()  # seat and address; no address is a bot, whose seat may end in ":strong"
    schedule: str | None = None  # by default DEFAULT_SCHEDULE, in a game that has deadlines
    timezone: str = "UTC"
    early: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    seed: str | None = None
    size: int | None = None
    invited: Sequence[str] = ()
    press: bool = True
    anonymous: bool = False
    passwords_only: bool = False
    hold_reports: bool = False
    absence_days: int | None = None
    practice: bool = False
    league: str | None = None
    private: bool = False
    grace: str | None = None
    graces: int | None = None
    min_reliability: int = 0
    needs_record: bool = False
    repeat: bool = False
    advice: bool = True
    program: str | None = None
    state: Sequence[blobs.Upload] = ()  # what a moderated game's opening finds in state/


def drafted(work: Work, plan: Plan) -> Game:
    """Checked, and not yet stored."""
    name, ruleset = plan.name.lower(), load_ruleset(plan.ruleset)
    if not re.fullmatch(r"[a-z0-9](?:[a-z0-9_-]{0,28}[a-z0-9])?", name):
        raise PbemError(
            f"{plan.name!r} cannot name a game; use up to 30 letters, digits and inner hyphens, as in nova-2."
        )
    if name in RESERVED or work.session.exec(select(Game.id).where(Game.name == name)).first():
        raise PbemError(f"There is already a game called {name}; choose another name.")
    try:
        options = ruleset.options(plan.options)
        seating = ruleset.for_game(options).seating(options)
    except RuleError as error:
        raise PbemError(str(error)) from None
    if (plan.program or plan.state) and not ruleset.is_moderated:
        raise PbemError(f"{ruleset.title} settles its own turns, so it takes no program or state; leave that out.")
    if plan.program and plan.program not in work.config.programs:
        raise PbemError(
            f'There is no program "{plan.program}"; name it in the config, under [programs.{plan.program}].'
        )
    size = seating.most if plan.size is None else plan.size
    if not (1 if seating.bots_fill else seating.least) <= size <= seating.most or len(plan.players) > size:
        most = min(size, seating.most) if size >= seating.least else seating.most
        raise PbemError(
            f"This game of {ruleset.title} takes from {seating.least} to {most} seats; change their number."
        )
    game = Game(
        name=name,
        ruleset=ruleset.name,
        options=msgspec.json.decode(msgspec.json.encode(options)),
        seed=(secrets.token_bytes(32) if plan.seed is None else seed_from(plan.seed)).hex(),
        seed_typed=plan.seed is not None,
        size=size,
        practice=plan.practice,
        program=plan.program,
        first_state=blobs.as_stored(one.file for one in plan.state),
        schedule=DEFAULT_SCHEDULE if pace_of(ruleset).has_deadlines else "manual",
        timezone="UTC",
        created_at=work.now,
    )
    typed = {name: value for name in settings.NAMES if (value := getattr(plan, name)) is not None}
    settings.apply(game, ruleset, typed)
    return game


def create(work: Work, plan: Plan) -> HostedGame:
    work.add(game := drafted(work, plan))
    hosted = HostedGame.of(work, game.id)
    blobs.store(work, game.id, plan.state, in_result=True)
    hosted.log(f"Created, for {hosted.ruleset.title}.")
    seats.add_row(hosted, GM, "gm", None)
    for seat, address in plan.players:
        wanted, _, level = (seat or "").partition(":") if address is None else (seat, "", "")
        seats.add_seat(hosted, wanted or None, address, level or None)
    for address in plan.invited:
        admission.invite(hosted, address)
    hosted.make_news("forming")
    return hosted


def open_game(work: Work, plan: Plan, starts: bool = False) -> HostedGame:
    """By a GM. Those who are seated hear of it at once."""
    hosted = create(work, plan)
    if starts:
        start(hosted)
    for seat in hosted.players:
        seats.greet(hosted, seat)
    return hosted


def free_name(work: Work, stem: str, first: int = 1) -> str:
    stem = re.sub(r"-\d+$", "", stem)[:24].rstrip("-_")
    taken = set(work.session.exec(select(Game.name).where(col(Game.name).startswith(f"{stem}-", autoescape=True))))
    return next(name for number in count(first) if (name := f"{stem}-{number}") not in taken)


def _open_another(hosted: HostedGame, bots: Sequence[Seat]) -> None:
    """With the same settings, bots and invitations, and dice of its own."""
    work, game = hosted.work, hosted.game
    players = [(f"{seat.name}:{seat.bot_level or ''}", None) for seat in bots]
    state = [
        blobs.upload(file.name, blobs.content(work, game.id, file), file.executable)
        for file in blobs.files_of(game.first_state)
    ]
    other = create(
        work,
        Plan(
            free_name(work, game.name, 2),
            game.ruleset,
            players,
            options=game.options,
            size=game.size,
            program=game.program,
            state=state,
        ),
    )
    for name in (*settings.NAMES, "by_invitation"):
        setattr(other.game, name, getattr(game, name))
    for player_id in work.session.exec(select(Invitation.player_id).where(Invitation.game_id == game.id)).all():
        work.add(Invitation(game_id=other.game.id, player_id=player_id))
    game.repeat = False


def lacking(hosted: HostedGame) -> str | None:
    """Why the game cannot start, if it cannot."""
    seating, names = hosted.seating, [seat.name for seat in hosted.players]
    if absent := [name for name in seating.required if name not in names]:
        return f"it needs a player as {absent[0]}"
    if len(names) < seating.least and not seating.bots_fill:
        return f"it has {len(names)} of the {seating.least} seats that it needs"
    return None


def start(hosted: HostedGame) -> None:
    game, ruleset = hosted.game, hosted.ruleset
    if game.status != Status.FORMING:
        raise PbemError(f"{game.name} has already started.", "`pbem game show` says where it stands.")
    if cause := lacking(hosted):
        raise PbemError(f"{game.name} cannot start: {cause}. Seat more players or bots first.")
    if game.repeat:
        _open_another(hosted, [seat for seat in hosted.players if not seat.address][: game.size - 1])
    game.size, game.started_at, game.lobby_due_at = max(game.size, hosted.seating.least), hosted.work.now, None
    while len(hosted.players) < hosted.seating.least:
        seats.add_seat(hosted, None, None)
    order = {name: place for place, name in enumerate(hosted.seating.names)}
    names = sorted((seat.name for seat in hosted.players), key=lambda name: order.get(name, len(order)))
    try:
        state, events = ruleset.setup(names, hosted.options, Dice(hosted.seed, 0))
    except RuleError as error:
        raise PbemError(str(error)) from None
    step = steps.new_step(
        hosted, "setup", ruleset.first_turn(state) - 1, {"seats": names, "options": game.options}, state, events
    )
    outcome = running.conclude(hosted, step, state, events)
    hosted.become(Status.RUNNING)
    game.deadline = outcome.deadline
    steps.await_seats(hosted, outcome.status)
    for seat in hosted.players:
        credentials.welcome(hosted, seat)
    running.commit(hosted, outcome)


def start_if_full(hosted: HostedGame) -> None:
    if hosted.game.status == Status.FORMING and not seats.has_room(hosted) and not lacking(hosted):
        start(hosted)
