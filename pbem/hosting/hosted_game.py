"""One game with its seats and position, loaded for a transaction."""

import re
import secrets
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, insert, select

from engine.names import Names
from engine.ruleset import AnyRuleset, Options, RuleError, Seating
from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.pace import Pace, pace_of
from pbem.hosting.service import Work
from pbem.hosting.statuses import COMMANDS, EXPLANATIONS, TRANSITIONS, Status
from pbem.reports.templates import Templates
from pbem.rulesets import load_ruleset
from pbem.schedule import spell_moment
from pbem.store.schema import Entry, FiledSheet, Game, News, Player, PlayerAddress, Seat, Step

GM = "GM"
MISSES_BEFORE_CARETAKER = 2
LONGEST_CLOSED = timedelta(seconds=30)  # should the process die before it opens the game again
_POSITION = select(Step.state, Step.state_version, Step.digest).where(Step.id == bindparam("id"))
_NAMED = select(Game).where(Game.name == bindparam("name"))
_SEATS = select(Seat).where(Seat.game_id == bindparam("game")).order_by(col(Seat.id))
_LOG = insert(Entry)


def new_salt() -> str:
    return secrets.token_hex(8)


class HostedGame:
    def __init__(self, work: Work, game: Game) -> None:
        self.work = work
        self.game = game
        self._views: dict[str | None, Any] = {}
        self.packed_record: bytes | None = None  # up to the step in force, once some mail has needed it

    @classmethod
    def named(cls, work: Work, name: str) -> "HostedGame":
        game = work.session.scalar(_NAMED, {"name": name.lower()}) if name.isprintable() else None
        if game is None:
            raise cls.no_such_game(work, name)
        return work.loaded.setdefault(game.id, cls(work, game))  # type: ignore[no-any-return]

    @staticmethod
    def no_such_game(work: Work, name: str) -> PbemError:
        near = Names(work.session.exec(select(Game.name).where(~col(Game.private))).all()).suggest(name)
        if near:
            return PbemError(f'There is no game "{name}"; did you mean {near[0]}?')
        return PbemError(f'There is no game "{name}".', "So does `pbem game list`.", "LIST, by mail, shows the games.")

    @classmethod
    def of(cls, work: Work, game_id: int) -> "HostedGame":
        """The same one throughout a transaction, so that its position is loaded once."""
        if game_id not in work.loaded:
            work.loaded[game_id] = cls(work, work.get(Game, game_id) or work.session.get_one(Game, game_id))
        hosted: HostedGame = work.loaded[game_id]
        return hosted

    @classmethod
    def with_seat(cls, work: Work, seat_id: int) -> tuple["HostedGame", Seat]:
        seat = work.get(Seat, seat_id) or work.session.get_one(Seat, seat_id)
        return cls.of(work, seat.game_id), seat

    @cached_property
    def ruleset(self) -> AnyRuleset:
        """With this game's own tables."""
        return load_ruleset(self.game.ruleset).for_game(self.options)

    @property
    def seed(self) -> bytes:
        if not re.fullmatch("[0-9a-f]{64}", self.game.seed or ""):
            raise PbemError(
                f"{self.game.name} has lost its seed, so the database is damaged.", "Use `pbem restore` with a backup."
            )
        return bytes.fromhex(self.game.seed)

    @property
    def pace(self) -> Pace:
        return pace_of(self.ruleset)

    @property
    def templates(self) -> Templates:
        return self.work.templates(self.game.name)

    @cached_property
    def options(self) -> Options:
        return load_ruleset(self.game.ruleset).options(self.game.options)

    @cached_property
    def seating(self) -> Seating:
        return self.ruleset.seating(self.options)

    @cached_property
    def seats(self) -> list[Seat]:
        """Players, observers and the GM."""
        return list(self.work.session.scalars(_SEATS, {"game": self.game.id}))

    @property
    def players(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.role == "player"]

    @property
    def audience(self) -> list[Seat]:
        """The players and observers who get mail."""
        return [seat for seat in self.seats if seat.address and seat.role != "gm" and not seat.stopped]

    def seat(self, name: str, gm: bool = False) -> Seat:
        seats = {seat.name: seat for seat in self.seats if seat.role == "player" or (gm and seat.name == GM)}
        names = Names(seats)
        found = names.find(name)
        if found is None:
            raise PbemError(names.explain(name, "seat"))
        return seats[found]

    def address(self, seat: Seat) -> str | None:
        """A GM's is the config's, so one who has been taken off the list has none."""
        if seat.role != "gm":
            return seat.address
        gms = self.work.config.service.gms
        return gms[0] if not seat.gm_address else seat.gm_address if seat.gm_address in gms else None

    def is_owner(self, seat: Seat, address: str) -> bool:
        """Whether the address is that of whoever holds the seat, and not one that the seat was moved away from."""
        if address and addresses.may_write_as(self.address(seat) or "", address):
            return True
        known = select(PlayerAddress.address).where(PlayerAddress.player_id == seat.player_id)
        return bool(address and seat.player_id) and any(
            addresses.may_write_as(own, address) and own not in seat.barred for own in self.work.session.exec(known)
        )

    def player_name(self, seat: Seat) -> str:
        """As the other players may know it."""
        player = self.work.get(Player, seat.player_id) if seat.player_id and not self.game.anonymous else None
        return player.name if player else ""

    def in_care(self, seat: Seat) -> bool:
        """Whether the bot plays for a player who has gone quiet."""
        return bool(seat.address) and seat.misses >= MISSES_BEFORE_CARETAKER and self.ruleset.has_bot

    def sheet(self, seat: Seat) -> FiledSheet | None:
        """The sheet in force."""
        sheet = self.work.get(FiledSheet, seat.sheet_id) if seat.sheet_id else None
        return sheet if sheet and sheet.lines is not None else None

    @cached_property
    def position(self) -> tuple[str, int, str]:
        """The stored state, its version, and the digest of the record so far."""
        if self.game.step_id is None:
            raise PbemError(f"{self.game.name} has not started yet.", COMMANDS[Status.FORMING])
        state, version, digest = self.work.run(_POSITION, id=self.game.step_id).one()
        return state, version, digest

    def load_state(self) -> Any:
        """A copy of the state that may be changed."""
        try:
            return self.ruleset.load(*self.position[:2])
        except RuleError as error:
            raise PbemError(str(error)) from None

    @cached_property
    def state(self) -> Any:
        return self.load_state()

    def view(self, seat: Seat | None) -> Any:
        name = seat.name if seat and seat.role == "player" else None
        if name not in self._views:
            self._views[name] = self.ruleset.view(self.state, name)
        return self._views[name]

    def move_to(self, step: Step) -> None:
        self.game.step_id = step.id
        self.position = step.state, step.state_version, step.digest
        self.__dict__.pop("state", None)
        self._views, self.packed_record = {}, None

    def reload(self) -> None:
        for name in ("seats", "position", "state"):
            self.__dict__.pop(name, None)
        self._views, self.packed_record = {}, None

    def spell(self, moment: datetime, seat: Seat | None) -> str:
        """In words, in the seat's own time zone."""
        return spell_moment(moment, (seat and seat.timezone) or self.game.timezone)

    def deadline_for(self, seat: Seat | None) -> str | None:
        closes_at = self.game.closes_at
        return self.spell(closes_at, seat) if closes_at and self.game.status == Status.RUNNING else None

    def early_run_for(self, seat: Seat | None) -> str | None:
        """When the turn runs, if everyone is in and that is before its deadline."""
        game = self.game
        if game.status != Status.RUNNING or not (game.all_in_at and game.due_at) or game.due_at == game.closes_at:
            return None
        return self.spell(game.due_at, seat)

    def require(self, *statuses: str) -> None:
        if self.game.status not in statuses:
            status = Status(self.game.status)
            raise PbemError(f"{self.game.name} {EXPLANATIONS[status]}", COMMANDS.get(status, ""))

    @property
    def is_closed(self) -> bool:
        """Whether its turn is being played, so that its sheets must stay as they are."""
        until, now = self.game.closed_until, self.work.now
        return until is not None and now < until <= now + LONGEST_CLOSED

    def become(self, status: Status) -> None:
        """The only way in which a game's status changes."""
        self.require(status, *(before for before, after in TRANSITIONS.items() if status in after))
        self.game.status = status.value
        if status != Status.PAUSED:
            self.game.resume_at = None

    def make_news(self, kind: str) -> None:
        """For `hosting.operations.news`, which decides whether it is public."""
        if self.work.config.club.notify:
            self.work.session.add(News(game_id=self.game.id, kind=kind, step_id=self.game.step_id))

    def log(self, text: str) -> None:
        self.work.run(_LOG, game_id=self.game.id, at=self.work.now, text=text)
