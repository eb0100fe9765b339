"""The GMs' seats. Each GM has one in each game, with its own password and tokens."""

from pbem.hosting.hosted_game import GM, HostedGame, new_salt
from pbem.store.schema import Seat


def seats_of(hosted: HostedGame) -> list[Seat]:
    """In the config's order. Under the write lock, one is made for a GM who has none yet."""
    found = {hosted.address(seat): seat for seat in reversed(hosted.seats) if seat.role == "gm"}
    for address in hosted.work.config.service.gms:
        if address not in found and hosted.work.writes:
            name = f"{GM} {sum(seat.role == 'gm' for seat in hosted.seats) + 1}"
            found[address] = Seat(game_id=hosted.game.id, name=name, role="gm", gm_address=address, salt=new_salt())
            hosted.work.add(found[address])
            hosted.seats.append(found[address])
    return [found[address] for address in hosted.work.config.service.gms if address in found]
