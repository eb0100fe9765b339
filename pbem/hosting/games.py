"""A game's life: created, started, paused, resumed and ended."""

import re
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

import msgspec
from sqlmodel import col, select

from engine.dice import Dice, seed_from
from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting import after_restore, alerts, deadlines, endings, seats, settings, steps, turns
from pbem.hosting.confirmations import hold
from pbem.hosting.game_table import GM, GameTable
from pbem.hosting.lifecycle import OPEN, Status
from pbem.hosting.outgoing import tell, tell_address, tell_all
from pbem.hosting.receipts import Receipt
from pbem.hosting.service import Work
from pbem.rulesets import load_ruleset
from pbem.store.tables import Game, Seat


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


def create(work: Work, plan: Plan) -> GameTable:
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
    table = GameTable.of(work, game.id)
    table.log(f"Created, for {ruleset.title}.")
    seats.add_row(table, GM, "gm", None)
    for seat, address in plan.players:
        wanted, _, level = (seat or "").partition(":") if address is None else (seat, "", "")
        seats.add_seat(table, wanted or None, address, level or None)
    for address in plan.invited:
        invite(table, address)
    return table


def invite(table: GameTable, address: str) -> None:
    """Once anyone is invited, no one else may join."""
    address = seats.checked_address(table, address)
    if not seats.has_room(table):
        raise PbemError(f"{table.game.name} has no open seat to invite anyone to.")
    table.game.invited = list(dict.fromkeys([*table.game.invited, address]))
    table.log(f"{address} was invited.")
    held = hold(table.work, "enrol", address, {"verb": "JOIN", "arguments": [table.game.name, ""]})
    tell_address(table, address, "invitation", held=held, free_names=table.seating.free_names)


def lacking(table: GameTable) -> str | None:
    """Why the game cannot start, if it cannot."""
    seating, names = table.seating, [seat.name for seat in table.players]
    if absent := [name for name in seating.required if name not in names]:
        return f"it needs a player as {absent[0]}"
    if len(names) < seating.least and not seating.bots_fill:
        return f"it has {len(names)} of the {seating.least} seats that it needs"
    return None


def start(table: GameTable) -> None:
    game, ruleset = table.game, table.ruleset
    if game.status != Status.FORMING:
        raise PbemError(f"{game.name} has already started; `pbem game show` says where it stands.")
    if cause := lacking(table):
        raise PbemError(f"{game.name} cannot start: {cause}. Seat more players or bots first.")
    game.size = max(game.size, table.seating.least)
    while len(table.players) < table.seating.least:
        seats.add_seat(table, None, None)
    order = {name: place for place, name in enumerate(table.seating.names)}
    names = sorted((seat.name for seat in table.players), key=lambda name: order.get(name, len(order)))
    try:
        state, events = ruleset.setup(names, table.options, Dice(table.seed, 0))
    except RuleError as error:
        raise PbemError(str(error)) from None
    step = steps.new_step(
        table, "setup", ruleset.first_turn(state) - 1, {"seats": names, "options": game.options}, state, events
    )
    outcome = turns.conclude(table, step, state, events)
    table.become(Status.RUNNING)
    game.deadline = outcome.deadline
    steps.await_seats(table, outcome.status)
    for seat in table.players:
        seats.welcome(table, seat)
    turns.commit(table, outcome)


def start_if_full(table: GameTable) -> None:
    if table.game.status == Status.FORMING and not seats.has_room(table) and not lacking(table):
        start(table)


def pause(table: GameTable, reason: str = "", until: datetime | None = None) -> None:
    """With `until` it resumes by itself, and may be paused already."""
    if table.game.status == Status.PAUSED and until is None:
        raise PbemError(f"{table.game.name} is already paused.")
    if until and until <= table.work.now:
        raise PbemError(f"{table.spell(until, None)} has passed; give a later time, or leave --until out.")
    table.require(*OPEN)
    table.game.resume_at = until
    table.become(Status.PAUSED)
    table.game.pause_reason, table.game.run_asked = reason or "by the GM", False
    deadlines.reckon(table)
    table.log(f"Paused by the GM. {reason}".strip())
    for seat in table.audience:
        below = [("paused_until", {"until": table.spell(until, seat)})] if until else []
        tell(table, seat, "paused", below=below, reason=reason, fault=False)


def resume(table: GameTable, but: Seat | None = None) -> None:
    game, work = table.game, table.work
    table.require(Status.PAUSED)
    table.become(Status.RUNNING)
    game.pause_reason, game.all_in_at = "", None
    if game.deadline_fixed and game.deadline and game.deadline > work.now:
        deadlines.set_deadline(table, game.deadline, fixed=True)
    else:
        fair = deadlines.next_deadline(game, work.now)
        deadlines.set_deadline(table, fair and max(fair, game.deadline or fair))
    alerts.resolve(work, f"paused {game.id}")
    steps.wake_waiting_mail(table)
    table.log("Resumed.")
    tell_all(table, "resumed", but=but, restored=after_restore.looked_at(table))


def welcome_back(table: GameTable, seat: Seat, receipt: Receipt) -> None:
    """Its player has been heard from, so the bot stops minding the seat, and a game that fell silent goes on."""
    if table.in_care(seat):
        seat.misses, seat.for_takeover = 0, False
        deadlines.reckon(table)
        receipt.say("back_in_charge")
    if table.game.pause_reason == turns.ALL_SILENT and seat.role == "player":
        seat.misses = 0
        resume(table, but=seat)


def all_with(work: Work, *statuses: Status) -> list[GameTable]:
    """For a command on every game. Practice games are their players' own affair."""
    found = select(Game.id).where(col(Game.status).in_(statuses), ~col(Game.practice)).order_by(Game.name)
    return [GameTable.of(work, game_id) for game_id in work.session.exec(found).all()]


def ask_to_run(table: GameTable, turn: int) -> None:
    """It runs as at a deadline, once the mailbox has been read."""
    turns.require_runnable(table, turn)
    table.become(Status.RUNNING)
    table.game.run_asked = True
    deadlines.reckon(table)


def resign(table: GameTable, seat: Seat) -> None:
    if table.game.practice:
        endings.end(table, "resigned")
    elif table.game.status == Status.FORMING:
        seats.reopen(table, seat)
    else:
        seats.remove_player(table, seat)
        text = f"`pbem seat replace {table.game.name} {seat.name} ADDRESS` gives the seat to someone else."
        alerts.alert(table.work, f"resigned {seat.id} {seat.salt}", f"{seat.name} has resigned", text, table)
        endings.end_if_settled(table)
