"""Booking and cancelling an absence."""

from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from pbem.errors import PbemError
from pbem.hosting.people import absences, players
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.statuses import Status
from pbem.hosting.turns import deadlines
from pbem.schedule import parse_date
from pbem.store.schema import Absence
from pbem.trust import Need

MOST_BOOKINGS = 20


class Booked(NamedTuple):
    first: date
    last: date
    games: list[str]  # that honour all of it
    too_long: dict[str, str]  # why each of the others honours only a part


def _covered(asker: Asker, game: str) -> tuple[int, list[Place], bool]:
    """The player, their seats, and whether it is for the first of those alone."""
    places, is_one_game = asker.places(Need.PLAY, game), bool(game) or not asker.speaks_for_the_person
    player_id = players.ensure(asker.work, asker.address).id
    return (
        player_id,
        places if is_one_game else list(map(Place._make, players.seats_held(asker.work, player_id))),
        is_one_game,
    )


def _too_long(place: Place, span: absences.Span) -> str:
    allowed = place.hosted.game.absence_days
    before, after = (sum(map(absences.days_in, absences.charged(*place, more))) for more in ((), [span]))
    if after <= allowed:
        return ""
    return f"That is {after - before} more days, and you have {max(0, allowed - before)} left of this game's {allowed}."


def book(asker: Asker, start: str, end: str, game: str = "") -> Booked:
    """With no game named, it holds in games that start later too, as far as each allows."""
    work, (player_id, places, is_one_game) = asker.work, _covered(asker, game)
    own = asker.places(Need.PLAY, game)[:1]
    zones = [*(name for hosted, seat in own for name in (seat.timezone, hosted.game.timezone))]
    zone = ZoneInfo(next(filter(None, zones), players.ensure(work, asker.address).timezone or "UTC"))
    today = work.now.astimezone(zone).date()
    first = parse_date(start, today)
    first, last = max(first, today), parse_date(end, first)
    if not first <= last <= today + timedelta(days=730):
        raise PbemError("An absence must end today or within two years, and not before it starts.")
    since, until = (
        datetime.combine(day, at, zone).astimezone(UTC) for day, at in ((first, time.min), (last, time.max))
    )
    timed = [
        place for place in places if place.hosted.game.schedule != "manual" and place.hosted.game.status != Status.ENDED
    ]
    if places and not timed:
        raise PbemError("This game has no schedule to move. Tell the GM instead.", mail="Use PRESS TO GM.")
    too_long = {place.hosted.game.name: why for place in timed if (why := _too_long(place, (since, until)))}
    if timed and len(too_long) == len({place.hosted.game.name for place in timed}):
        raise PbemError(f"{next(iter(too_long.values()))} Ask the GM.")
    if len(absences.coming(work, player_id)) >= MOST_BOOKINGS:
        raise PbemError(f"You have {MOST_BOOKINGS} absences booked. Cancel them, and book those that you need.")
    work.add(
        Absence(player_id=player_id, game_id=places[0].seat.game_id if is_one_game else None, first=since, last=until)
    )
    for hosted, seat in timed:
        hosted.log(f"{seat.name} is absent from {first} to {last}.")
        deadlines.follow_absences(hosted, but=seat)
    return Booked(first, last, [name for hosted, _ in timed if (name := hosted.game.name) not in too_long], too_long)


def cancel(asker: Asker, game: str = "") -> None:
    """The days that have passed stay charged."""
    work, (player_id, places, is_one_game) = asker.work, _covered(asker, game)
    booked = absences.coming(work, player_id)
    chosen = [absence for absence in booked if not is_one_game or absence.game_id == places[0].seat.game_id]
    if not chosen:
        everywhere = "To cancel one for all your games, name no game and do not sign on." * bool(booked)
        raise PbemError(f"You have no absence booked{' for this game alone' if booked else ''}.", mail=everywhere)
    for absence in chosen:
        absence.last = work.now - timedelta(seconds=1)
        if absence.first >= absence.last:
            work.session.delete(absence)
    for hosted, seat in places:
        hosted.log(f"{seat.name} cancelled its absence.")
        deadlines.follow_absences(hosted, but=seat)
