"""People: their addresses, and the seats that they hold and have held."""

from typing import Any

from sqlmodel import col, delete, select, update

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.store.schema import Attendance, Game, Player, PlayerAddress, Seat, Tenure

_ENDINGS_KEPT = 40


def find(work: Work, address: str) -> Player | None:
    known = select(Player).join(PlayerAddress).where(PlayerAddress.key == addresses.key_of(address))
    return work.session.exec(known).first()


def named(work: Work, typed: str) -> Player:
    address = addresses.checked(typed)
    if player := find(work, address):
        return player
    raise PbemError(f"No player has the address {address}; `pbem player list` shows those that do.")


def addresses_of(work: Work, player_id: int) -> list[str]:
    theirs = select(PlayerAddress.address).where(PlayerAddress.player_id == player_id)
    return list(work.session.exec(theirs.order_by(col(PlayerAddress.id))))


def seats_held(work: Work, player_id: int | None, ended: bool = False) -> list[tuple[HostedGame, Seat]]:
    """In the games that have not ended, or in those that have."""
    status = Game.status == Status.ENDED if ended else Game.status != Status.ENDED
    mine = select(Seat).join(Game).where(Seat.player_id == (player_id or 0), status)
    return [(HostedGame.of(work, seat.game_id), seat) for seat in work.session.exec(mine.order_by(col(Seat.id))).all()]


def _add_address(work: Work, player_id: int, address: str) -> None:
    work.add(PlayerAddress(key=addresses.key_of(address), address=address, player_id=player_id))


def take_seat(hosted: HostedGame, seat: Seat) -> None:
    """For whoever has the seat's address. One who is new here becomes a player."""
    work = hosted.work
    if seat.address is None:
        return
    player = find(work, seat.address)
    if player is None:
        work.add(player := Player())
        _add_address(work, player.id, seat.address)
    seat.player_id, seat.player_name, seat.timezone, seat.format = (
        player.id,
        player.name,
        player.timezone,
        player.format,
    )
    work.add(Tenure(player_id=player.id, game_id=seat.game_id, seat=seat.name, since=work.now))


def leave_seat(hosted: HostedGame, seat: Seat) -> None:
    theirs = col(Tenure.game_id) == seat.game_id, col(Tenure.seat) == seat.name, col(Tenure.until).is_(None)
    hosted.work.session.exec(update(Tenure).where(*theirs).values(until=hosted.work.now))
    seat.player_id = None


def move(hosted: HostedGame, seat: Seat, old: str) -> None:
    """The seat has a new address. The old one is forgotten, unless another of the player's games still uses it."""
    work, player_id, other = hosted.work, seat.player_id, find(hosted.work, seat.address or "")
    if player_id is None or (other and other.id != player_id):
        leave_seat(hosted, seat)
        take_seat(hosted, seat)
        return
    if other is None:
        _add_address(work, player_id, seat.address or "")
    if all(addresses.key_of(held.address or "") != addresses.key_of(old) for _, held in seats_held(work, player_id)):
        work.session.exec(delete(PlayerAddress).where(col(PlayerAddress.key) == addresses.key_of(old)))


def alias(work: Work, player: Player, address: str) -> None:
    """If the address is another player's, the two were one person, and become one."""
    other = find(work, address)
    if other is None:
        _add_address(work, player.id, address)
    elif other.id != player.id:
        for rows in (PlayerAddress, Seat, Tenure, Attendance):
            work.session.exec(update(rows).where(col(rows.player_id) == other.id).values(player_id=player.id))
        player.name, player.timezone = player.name or other.name, player.timezone or other.timezone
        work.session.delete(other)


def split_off(work: Work, player: Player, address: str) -> None:
    """Undoes `alias`. The address becomes a player of its own, with the seats whose mail goes to it."""
    session, key = work.session, addresses.key_of(address)
    if len(addresses_of(work, player.id)) < 2:
        raise PbemError(f"{address} is its player's only address, so there is nothing to split off.")
    work.add(other := Player())
    session.exec(update(PlayerAddress).where(col(PlayerAddress.key) == key).values(player_id=other.id))
    held = session.exec(select(Seat).where(Seat.player_id == player.id)).all()
    moved = [seat for seat in held if addresses.key_of(seat.address or "") == key]
    for seat in moved:
        seat.player_id = other.id
        tenure = col(Tenure.player_id) == player.id, col(Tenure.game_id) == seat.game_id, col(Tenure.seat) == seat.name
        session.exec(update(Tenure).where(*tenure).values(player_id=other.id))
    games = {seat.game_id for seat in moved} - {seat.game_id for seat in held if seat not in moved}
    turns = col(Attendance.player_id) == player.id, col(Attendance.game_id).in_(games)
    session.exec(update(Attendance).where(*turns).values(player_id=other.id))


def in_words(work: Work, player: Player) -> str:
    """So that the GM can see whom a command is about."""
    seats = ", ".join(f"{seat.name} in {hosted.game.name}" for hosted, seat in seats_held(work, player.id))
    return f"{player.name or 'the player'} ({', '.join(addresses_of(work, player.id))}; {seats or 'no seat'})"


def learn_name(work: Work, seat: Seat, name: str) -> None:
    """From the From of a mail that is surely theirs."""
    if name and name != seat.player_name and seat.player_id and (player := work.get(Player, seat.player_id)):
        seat.player_name = player.name = name


def remember_endings(work: Work, seat: Seat, endings: list[str]) -> None:
    """A signature is known by its repeating."""
    if endings and seat.player_id and (player := work.get(Player, seat.player_id)):
        player.endings = list(dict.fromkeys([*endings, *player.endings]))[:_ENDINGS_KEPT]


def seated_twice(hosted: HostedGame) -> list[str]:
    """A warning for each person who has more than one seat."""
    by_player: dict[int, list[Seat]] = {}
    for seat in hosted.players:
        if seat.player_id:
            by_player.setdefault(seat.player_id, []).append(seat)
    return [
        f"Warning: one person ({seats[0].address}) plays {' and '.join(seat.name for seat in seats)}, "
        "and sees the secrets of each."
        for seats in by_player.values()
        if len(seats) > 1
    ]


def described(work: Work, only: Player | None = None) -> dict[int, dict[str, Any]]:
    """Everyone who has an address here, by id, with the seats that they have held."""
    known = select(Player, PlayerAddress.address).join(PlayerAddress).order_by(col(Player.id), col(PlayerAddress.id))
    held = select(Tenure.player_id, Game.name, Tenure.seat, Tenure.since, Tenure.until).join(Game)  # type: ignore[call-overload]
    if only:
        known, held = known.where(Player.id == only.id), held.where(Tenure.player_id == only.id)
    people: dict[int, dict[str, Any]] = {}
    for player, address in work.session.exec(known):
        facts: dict[str, Any] = {
            "name": player.name,
            "addresses": [],
            "timezone": player.timezone,
            "format": player.format,
            "seats": [],
        }
        people.setdefault(player.id, facts)["addresses"].append(address)
    for player_id, game, seat, since, until in work.session.exec(held.order_by(col(Tenure.id))):
        if player_id in people:
            span = {"since": since.isoformat(), "until": until and until.isoformat()}
            people[player_id]["seats"].append({"game": game, "seat": seat} | span)
    return people
