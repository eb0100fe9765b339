"""What the GM's desk lists: games with whoever keeps each waiting, and people. It never holds a sheet or a report."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from sqlalchemy import String, case, cast
from sqlmodel import col, func, select

from pbem.hosting.hosted_game import GM, MISSES_BEFORE_CARETAKER, HostedGame
from pbem.hosting.people import players
from pbem.hosting.service import Work
from pbem.hosting.statuses import OPEN, SETTLING, Status
from pbem.store.schema import Entry, FiledSheet, Game, Message, Outbox, Player, PlayerAddress, Seat, Tenure


class SeatRow(NamedTuple):
    name: str
    player_id: int | None
    player: str  # their name; nothing for the bot, or where the GM plays in an anonymous game
    owes: bool
    has_filed: bool
    in_grace: bool
    misses: int
    is_minded: bool  # the bot plays for its player
    holds_turn: bool  # by asking it to wait, or by lines that were not understood
    is_held: bool  # its orders wait for a CONFIRM
    bounces: bool
    is_out: bool
    is_vacant: bool


class GameRow(NamedTuple):
    hosted: HostedGame
    seats: list[SeatRow]


def rows_of(work: Work, games: Sequence[Game], gm: str) -> list[GameRow]:
    rows, own = {game.id: GameRow(HostedGame(work, game), []) for game in games}, players.find(work, gm)
    has_sheet = func.coalesce(cast(col(FiledSheet.lines), String), "null") != "null"
    holds = col(Seat.wait) | col(Seat.sheet_faulty) | (cast(col(Seat.guesses), String) != "[]")
    columns: list[Any] = [Seat.game_id, Seat.name, Seat.player_id, Player.name, Seat.awaited, has_sheet, Seat.in_grace]
    columns += [Seat.misses, holds & col(Game.early).is_not(None), col(Seat.held_id).is_not(None)]
    columns += [col(Seat.bounce) != "", Seat.out, Seat.for_takeover]
    seats = select(*columns).select_from(Seat).join(Game).outerjoin(Player, col(Player.id) == Seat.player_id)
    seats = seats.outerjoin(FiledSheet, col(FiledSheet.id) == Seat.sheet_id).order_by(col(Seat.id))
    found = work.session.exec(seats.where(col(Seat.game_id).in_(rows), Seat.role == "player")).all()
    own_games = {game_id for game_id, _, person, *_ in found if own and person == own.id}
    for game_id, name, person, called, awaited, filed, in_grace, misses, *flags in found:
        hosted = rows[game_id].hosted
        is_hidden = hosted.game.anonymous and game_id in own_games and hosted.game.status != Status.ENDED
        called = "" if is_hidden or not person else called or f"Player {person}"
        is_asked = bool(person and awaited) and hosted.game.status in OPEN and hosted.pace.has_sheets
        orders = is_asked and not filed, is_asked and filed, is_asked and not filed and in_grace
        is_minded = bool(person) and misses >= MISSES_BEFORE_CARETAKER and hosted.ruleset.has_bot
        rows[game_id].seats.append(SeatRow(name, person, called, *orders, misses, is_minded, *flags))
    return list(rows.values())


def games(work: Work, gm: str, search: str, start: int, most: int) -> list[GameRow]:
    """Those that need the GM first, and those that have ended last. Practice games are found by name alone."""
    silent = select(Seat.game_id).where((col(Seat.misses) > 0) | (col(Seat.bounce) != ""))
    is_ended = col(Game.status) == Status.ENDED
    needs_the_gm = col(Game.status).in_((*SETTLING, Status.PAUSED)) | col(Game.grace_until).is_not(None)
    order = is_ended, ~needs_the_gm, ~col(Game.id).in_(silent), col(Game.due_at).is_(None), col(Game.due_at)
    chosen = col(Game.name).contains(search.lower(), autoescape=True) if search else ~col(Game.practice)
    found = select(Game.id).where(chosen).order_by(*order, col(Game.id).desc()).offset(start).limit(most)
    ids = work.session.exec(found).all()
    by_id = {game.id: game for game in work.session.exec(select(Game).where(col(Game.id).in_(ids)))}
    return rows_of(work, [by_id[number] for number in ids], gm)


def plays_in(hosted: HostedGame, gm: str) -> bool:
    return hosted.game.status != Status.ENDED and any(hosted.is_owner(seat, gm) for seat in hosted.players)


def log(hosted: HostedGame, start: int, most: int) -> Sequence[Entry]:
    """The newest first."""
    entries = select(Entry).where(Entry.game_id == hosted.game.id).order_by(col(Entry.id).desc())
    return hosted.work.session.exec(entries.offset(start).limit(most)).all()


def last_writer(hosted: HostedGame) -> str | None:
    """The seat whose press to the GM has waited longest, or else the one that wrote last."""
    to_the_gm = select(Message.sender).where(Message.seat_id == hosted.seat(GM, gm=True).id, Message.sender != GM)
    order = col(Message.is_read), case((col(Message.is_read), -col(Message.id)), else_=col(Message.id))
    return hosted.work.session.exec(to_the_gm.order_by(*order).limit(1)).first()


def seats_of(work: Work, player: Player, gm: str, most: int) -> list[tuple[str, str, bool]]:
    """Their latest, each with its game and whether they have left it. None is of an anonymous game the GM is in."""
    own = players.find(work, gm)
    played = select(Seat.game_id).where(Seat.player_id == (own.id if own else 0), Seat.role == "player")
    is_hidden = col(Game.anonymous) & (col(Game.status) != Status.ENDED) & col(Game.id).in_(played)
    held = select(Game.name, Tenure.seat, col(Tenure.until).is_not(None)).select_from(Tenure).join(Game)
    held = held.where(Tenure.player_id == player.id, ~is_hidden).order_by(col(Tenure.id).desc())
    return list(work.session.exec(held.limit(most)))


def people(work: Work, search: str, start: int, most: int) -> list[tuple[int, str, bool, str]]:
    """The newest first, each with their id, name, whether they are a member, and an address."""
    known = select(Player.id, Player.name, Player.member, PlayerAddress.address).join(PlayerAddress)
    if search:
        is_named = col(Player.name).icontains(search, autoescape=True)
        known = known.where(is_named | col(PlayerAddress.address).icontains(search, autoescape=True))
    return list(work.session.exec(known.order_by(col(PlayerAddress.id).desc()).offset(start).limit(most)))


def with_addresses(work: Work, some: Sequence[Player]) -> list[tuple[Player, str]]:
    return [(player, players.main_address(work, player.id)) for player in some]


def last_mail(work: Work) -> int:
    return work.session.exec(select(func.max(Outbox.id))).one() or 0


def told_since(work: Work, mail: int) -> int:
    """How many people have had mail queued since that one."""
    return work.session.exec(select(func.count(col(Outbox.recipient).distinct())).where(Outbox.id > mail)).one()
