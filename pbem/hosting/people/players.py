"""People: their addresses, and the seats that they hold and have held."""

from typing import Any

from sqlalchemy import bindparam
from sqlmodel import col, delete, select, update

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame, new_salt
from pbem.hosting.service import Work
from pbem.hosting.statuses import Status
from pbem.store.schema import (
    Absence,
    Attendance,
    Game,
    Held,
    Invitation,
    Login,
    Player,
    PlayerAddress,
    Seat,
    Standby,
    Tenure,
)

_ENDINGS_KEPT = 40
_BY_KEY = select(Player).join(PlayerAddress).where(PlayerAddress.key == bindparam("key"))


def find(work: Work, address: str) -> Player | None:
    return work.session.scalar(_BY_KEY, {"key": addresses.key_of(address)})


def named(work: Work, typed: str) -> Player:
    address = addresses.checked(typed)
    if player := find(work, address):
        return player
    raise PbemError(f"No player has the address {address}.", "`pbem player list` shows those that do.")


def addresses_of(work: Work, player_id: int) -> list[str]:
    theirs = select(PlayerAddress.address).where(PlayerAddress.player_id == player_id)
    return list(work.session.exec(theirs.order_by(col(PlayerAddress.id))))


def main_address(work: Work, player_id: int) -> str:
    """For mail that is about none of their seats."""
    return addresses_of(work, player_id)[0]


def seats_held(
    work: Work, player_id: int | None, ended: bool = False, role: str = "player"
) -> list[tuple[HostedGame, Seat]]:
    """In the games that have not ended, or in those that have."""
    status = Game.status == Status.ENDED if ended else Game.status != Status.ENDED
    mine = select(Seat).join(Game).where(Seat.player_id == (player_id or 0), Seat.role == role, status)
    return [(HostedGame.of(work, seat.game_id), seat) for seat in work.session.exec(mine.order_by(col(Seat.id))).all()]


def has_sat_in(hosted: HostedGame, player_id: int, but: str = "") -> list[str]:
    """The seats of this game whose secrets they know."""
    theirs = select(Tenure.seat).where(Tenure.game_id == hosted.game.id, Tenure.player_id == player_id)
    return list(hosted.work.session.exec(theirs.where(Tenure.seat != but).distinct()))


def _add_address(work: Work, player_id: int, address: str) -> None:
    work.add(PlayerAddress(key=addresses.key_of(address), address=address, player_id=player_id))


def ensure(work: Work, address: str) -> Player:
    """Someone who is new here becomes a player."""
    player = find(work, address)
    if player is None:
        work.add(player := Player())
        _add_address(work, player.id, address)
    return player


def take_seat(hosted: HostedGame, seat: Seat, stand_in: bool = False) -> None:
    """For whoever has the seat's address."""
    work = hosted.work
    if seat.address is None:
        return
    player = ensure(work, seat.address)
    seat.player_id, seat.timezone, seat.format = player.id, player.timezone, player.format
    if seat.role == "player":
        player.member |= not hosted.game.practice
        work.add(Tenure(player_id=player.id, game_id=seat.game_id, seat=seat.name, since=work.now, stand_in=stand_in))


def tenure_of(work: Work, seat: Seat) -> Tenure | None:
    theirs = Tenure.game_id == seat.game_id, Tenure.seat == seat.name, col(Tenure.until).is_(None)
    return work.session.exec(select(Tenure).where(*theirs)).first()


def leave_seat(hosted: HostedGame, seat: Seat) -> None:
    """Before the start there is no secret to know, and no result to bear."""
    if tenure := tenure_of(hosted.work, seat):
        tenure.until = hosted.work.now
        if not hosted.game.step_id:
            hosted.work.session.delete(tenure)
    seat.player_id = None


def move(hosted: HostedGame, seat: Seat, old: str, as_the_person: bool) -> None:
    """The seat has a new address. Unless the person is known to have moved, that address gets the seat and no more."""
    work, new = hosted.work, seat.address or ""
    player, other = work.session.get_one(Player, seat.player_id), find(work, new)
    if other is not player and (other or not as_the_person):
        _hand_on(hosted, seat, player, ensure(work, new))
        return
    row = work.session.exec(select(PlayerAddress).where(PlayerAddress.key == addresses.key_of(old))).one()
    if row.key == addresses.key_of(new):
        return
    seat.barred = [address for address in seat.barred if addresses.key_of(address) != addresses.key_of(new)]
    if any(addresses.key_of(held.address or "") == row.key for _, held in seats_held(work, player.id)):
        seat.barred = [*seat.barred, row.address]
        if other is None:
            _add_address(work, player.id, new)
    else:
        replace_address(work, player, old, new)


def _hand_on(hosted: HostedGame, seat: Seat, player: Player, other: Player) -> None:
    work, session = hosted.work, hosted.work.session
    if tenure := tenure_of(work, seat):
        work.add(
            Tenure(
                player_id=player.id,
                game_id=seat.game_id,
                seat=seat.name,
                since=tenure.since,
                until=work.now,
                moved=True,
            )
        )
        tenure.player_id = other.id
    for rows in (Attendance, Absence):
        theirs = col(rows.player_id) == player.id, col(rows.game_id) == seat.game_id
        session.exec(update(rows).where(*theirs).values(player_id=other.id))
    seat.player_id, seat.barred, other.member = other.id, [], other.member or player.member


def replace_address(work: Work, player: Player, old: str, new: str) -> None:
    """Whatever came to the old one comes to the new, which takes its place among their addresses."""
    session, key = work.session, addresses.key_of(old)
    session.exec(delete(PlayerAddress).where(col(PlayerAddress.key) == addresses.key_of(new)))
    row = session.exec(select(PlayerAddress).where(PlayerAddress.key == key)).one()
    for rows in (Login, Held):
        session.exec(delete(rows).where(col(rows.address) == row.address))
    player.former_addresses = [*player.former_addresses, row.address]
    row.key, row.address = addresses.key_of(new), new
    for seat in session.exec(select(Seat).where(Seat.player_id == player.id)).all():
        if addresses.key_of(seat.address or "") == key:
            seat.address, seat.salt = new, new_salt()


def alias(work: Work, player: Player, address: str) -> None:
    """If the address is another player's, the two were one person, and become one."""
    other = find(work, address)
    if other is None:
        _add_address(work, player.id, address)
    elif other.id != player.id:
        for rows in (PlayerAddress, Seat, Tenure, Attendance, Absence, Invitation, Standby):
            work.session.exec(update(rows).where(col(rows.player_id) == other.id).values(player_id=player.id))
        player.name, player.timezone = player.name or other.name, player.timezone or other.timezone
        player.member, player.former_addresses = (
            player.member or other.member,
            player.former_addresses + other.former_addresses,
        )
        work.session.exec(update(Game).where(col(Game.maker_id) == other.id).values(maker_id=player.id))
        work.session.delete(other)
    for _, seat in seats_held(work, player.id):
        seat.barred = [barred for barred in seat.barred if addresses.key_of(barred) != addresses.key_of(address)]


def split_off(work: Work, player: Player, address: str) -> None:
    """Undoes `alias`. The address becomes a player of its own, with the seats whose mail goes to it."""
    session, key = work.session, addresses.key_of(address)
    if len(addresses_of(work, player.id)) < 2:
        raise PbemError(f"{address} is its player's only address, so there is nothing to split off.")
    work.add(other := Player(member=player.member))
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


def learn_name(work: Work, player_id: int | None, name: str) -> None:
    """From the From of a mail that is surely theirs."""
    if name and player_id and (player := work.get(Player, player_id)) and not player.name_chosen:
        player.name = name


def remember_endings(work: Work, seat: Seat, endings: list[str]) -> None:
    """A signature is known by its repeating."""
    if endings and seat.player_id and (player := work.get(Player, seat.player_id)):
        player.endings = list(dict.fromkeys([*endings, *player.endings]))[:_ENDINGS_KEPT]


def seated_twice(hosted: HostedGame) -> list[str]:
    """A warning for each person who has, or has had, another seat besides."""
    seated = {seat.player_id: seat for seat in hosted.players if seat.player_id}
    return [
        f"Warning: one person ({seat.address}) plays {seat.name} and has sat as {' and '.join(others)}, "
        "and so knows the secrets of each."
        for player_id, seat in seated.items()
        if (others := has_sat_in(hosted, player_id, but=seat.name))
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


def played_by(hosted: HostedGame) -> dict[str, list[str]]:
    """The names of those who held each seat, to be told once the game is over, unless it is anonymous."""
    held = (
        select(Tenure.seat, Player.id, Player.name)
        .join(Player)
        .where(Tenure.game_id == hosted.game.id, ~col(Tenure.moved))
    )
    names: dict[str, list[str]] = {}
    for seat, number, name in () if hosted.game.anonymous else hosted.work.session.exec(held.order_by(col(Tenure.id))):
        names.setdefault(seat, []).append(name or f"Player {number}")
    return names
