"""Making a game and starting it."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec
from sqlmodel import col, select

from engine.dice import Dice, seed_from
from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting.club import seats, settings
from pbem.hosting.hosted_game import GM, HostedGame
from pbem.hosting.people.held_requests import hold
from pbem.hosting.sending import alerts
from pbem.hosting.sending.outbox import tell_address
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.hosting.turns import deadlines, endings, running, steps
from pbem.rulesets import load_ruleset
from pbem.store.schema import Game, Seat


@dataclass(frozen=True)
class Plan:
    """A new game, as the GM typed it."""

    name: str
    ruleset: str
    players: Sequence[
        tuple[str | None, str | None]
    ] = ()  # seat and address; no address is a bot, whose seat may end in ":strong"
    schedule: str = "every 48h"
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
    absence_days: int = 14
    practice: bool = False
    league: str | None = None
    private: bool = False
    grace: str | None = None
    graces: int = 2


def create(work: Work, plan: Plan) -> HostedGame:
    name, ruleset = plan.name.lower(), load_ruleset(plan.ruleset)
    if not re.fullmatch(r"[a-z0-9](?:[a-z0-9_-]{0,28}[a-z0-9])?", name):
        raise PbemError(
            f"{plan.name!r} cannot name a game; use up to 30 letters, digits and inner hyphens, as in nova-2."
        )
    if work.session.exec(select(Game.id).where(Game.name == name)).first():
        raise PbemError(f"There is already a game called {name}; choose another name.")
    try:
        options = ruleset.options(plan.options)
        seating = ruleset.for_game(options).seating(options)
    except RuleError as error:
        raise PbemError(str(error)) from None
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
        schedule="manual",
        timezone="UTC",
        created_at=work.now,
    )
    settings.apply(game, ruleset, {name: getattr(plan, name) for name in settings.NAMES}, is_new=True)
    work.add(game)
    hosted = HostedGame.of(work, game.id)
    hosted.log(f"Created, for {ruleset.title}.")
    seats.add_row(hosted, GM, "gm", None)
    for seat, address in plan.players:
        wanted, _, level = (seat or "").partition(":") if address is None else (seat, "", "")
        seats.add_seat(hosted, wanted or None, address, level or None)
    for address in plan.invited:
        invite(hosted, address)
    return hosted


def invite(hosted: HostedGame, address: str) -> None:
    """Once anyone is invited, no one else may join."""
    address = seats.checked_address(hosted, address)
    if not seats.has_room(hosted):
        raise PbemError(f"{hosted.game.name} has no open seat to invite anyone to.")
    hosted.game.invited = list(dict.fromkeys([*hosted.game.invited, address]))
    hosted.log(f"{address} was invited.")
    held = hold(hosted.work, "enrol", address, {"verb": "JOIN", "arguments": [hosted.game.name, ""]})
    tell_address(hosted, address, "invitation", held=held, free_names=hosted.seating.free_names)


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
        raise PbemError(f"{game.name} has already started; `pbem game show` says where it stands.")
    if cause := lacking(hosted):
        raise PbemError(f"{game.name} cannot start: {cause}. Seat more players or bots first.")
    game.size = max(game.size, hosted.seating.least)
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
        seats.welcome(hosted, seat)
    running.commit(hosted, outcome)


def start_if_full(hosted: HostedGame) -> None:
    if hosted.game.status == Status.FORMING and not seats.has_room(hosted) and not lacking(hosted):
        start(hosted)


def all_with(work: Work, *statuses: Status) -> list[HostedGame]:
    """For a command on every game. Practice games are their players' own affair."""
    found = select(Game.id).where(col(Game.status).in_(statuses), ~col(Game.practice)).order_by(Game.name)
    return [HostedGame.of(work, game_id) for game_id in work.session.exec(found).all()]


def ask_to_run(hosted: HostedGame, turn: int) -> None:
    """It runs as at a deadline, once the mailbox has been read."""
    running.require_runnable(hosted, turn)
    hosted.become(Status.RUNNING)
    hosted.game.run_asked = True
    deadlines.reckon(hosted)


def resign(hosted: HostedGame, seat: Seat) -> None:
    if hosted.game.practice:
        endings.end(hosted, "resigned")
    elif hosted.game.status == Status.FORMING:
        seats.reopen(hosted, seat)
    else:
        seats.remove_player(hosted, seat)
        text = f"`pbem seat replace {hosted.game.name} {seat.name} ADDRESS` gives the seat to someone else."
        alerts.alert(hosted.work, f"resigned {seat.id} {seat.salt}", f"{seat.name} has resigned", text, hosted)
        endings.end_if_settled(hosted)
