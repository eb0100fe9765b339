"""The GMs' seats. Each GM has one in each game, with its own password and tokens."""

from pbem.hosting.game_table import GM, GameTable, new_salt
from pbem.store.tables import Seat


def seats_of(table: GameTable) -> list[Seat]:
    """In the config's order. Under the write lock, one is made for a GM who has none yet."""
    found = {table.address(seat): seat for seat in reversed(table.seats) if seat.role == "gm"}
    for address in table.work.config.service.gms:
        if address not in found and table.work.writes:
            name = f"{GM} {sum(seat.role == 'gm' for seat in table.seats) + 1}"
            found[address] = Seat(game_id=table.game.id, name=name, role="gm", player_name=address, salt=new_salt())
            table.work.add(found[address])
            table.seats.append(found[address])
    return [found[address] for address in table.work.config.service.gms if address in found]
