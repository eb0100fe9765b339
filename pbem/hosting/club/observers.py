"""People who get a game's public reports."""

from pbem import addresses
from pbem.errors import PbemError
from pbem.hosting.club import handover, seats
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import players
from pbem.hosting.people.access import Asker, Place
from pbem.hosting.statuses import OPEN, UNFINISHED
from pbem.hosting.turns import report_jobs
from pbem.store.schema import Seat
from pbem.trust import Need


def _seat_of(hosted: HostedGame, address: str) -> Seat | None:
    player = players.find(hosted.work, address)
    return next(
        (seat for seat in hosted.seats if seat.role == "observer" and player and seat.player_id == player.id), None
    )


def observe(asker: Asker, game: str) -> Place:
    hosted = HostedGame.named(asker.work, game)
    if hosted.game.private or hosted.game.practice:
        raise HostedGame.no_such_game(asker.work, game)
    hosted.require(*UNFINISHED)
    asker.require(Need.ENROL)
    observer = _seat_of(hosted, asker.address)
    if observer is None:
        hosted.log(f"{asker.address} observes.")
        number = max(seat.id for seat in hosted.seats)
        observer = seats.add_row(hosted, f"observer {number + len(hosted.seats)}", "observer", asker.address)
        if hosted.game.status in OPEN and not hosted.pace.is_story:
            task = report_jobs.Task(readers=[""], deadline=hosted.game.closes_at, is_news=False, only_to=observer.id)
            report_jobs.order(hosted, task)
    return Place(hosted, observer)


def observer_at(hosted: HostedGame, typed: str) -> Seat:
    address, name = addresses.checked(typed), hosted.game.name
    if seat := _seat_of(hosted, address):
        return seat
    raise PbemError(f"{address} does not observe {name}.", f"`pbem game show {name}` says who does.")


def remove_observer(hosted: HostedGame, seat: Seat) -> None:
    hosted.log(f"{seat.address} stopped observing.")
    handover.vacate(hosted, seat, None)
