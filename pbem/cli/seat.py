"""`pbem seat`"""

from typing import Annotated

from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.shell import AsJson, GameName, SeatName, Yes, example

app = shell.group("Change who plays a seat.")
Address = Annotated[str, Argument(help="The player's mail address.")]


@app.command(epilog=example("seat add nova Kadesh cy@example.org"))
def add(context: Context, name: GameName, seat: SeatName, address: Address) -> None:
    """Give an open seat to a player."""
    from pbem.hosting import seats

    with shell.changing(context, name) as table:
        added = seats.add_seat(table, seat, address)
        print(f"{added.name} is played by {added.address}.")
        shell.warn_of_double_seats(table)


@app.command(epilog=example("seat replace nova Kadesh di@example.org --yes"))
def replace(context: Context, name: GameName, seat: SeatName, address: Address, yes: Yes = False) -> None:
    """Give a seat to another player. The old player's credentials stop working."""
    from pbem.hosting import seats

    with shell.reading(context, name) as table:
        question = f"Give {table.seat(seat).name} to {seats.checked_address(table, address)}?"
    shell.confirm(question, yes)
    with shell.changing(context, name) as table:
        seats.replace_player(table, table.seat(seat), address)
        print(f"{table.seat(seat).name} is played by {table.seat(seat).address}.")
        shell.warn_of_double_seats(table)


@app.command(epilog=example("seat bot nova Nitrix --yes"))
def bot(
    context: Context,
    name: GameName,
    seat: SeatName,
    yes: Yes = False,
    level: Annotated[str | None, Option(metavar="steady|strong")] = None,
) -> None:
    """Give a seat, open or taken, to the bot."""
    from engine.names import Names
    from pbem.hosting import seats

    with shell.reading(context, name) as table:
        is_open = table.game.status == "forming" and Names(seats.open_names(table)).find(seat)
        player = None if is_open else table.seat(seat).address
    shell.confirm(f"Take the seat from {player}?", yes or not player)
    with shell.changing(context, name) as table:
        chosen = seats.add_seat(table, seat, None) if is_open else table.seat(seat)
        seats.hand_to_bot(table, chosen, level)
        print(f"{chosen.name} is played by the bot.")


@app.command(epilog=example("seat address nova Kadesh cy@example.net"))
def address(context: Context, name: GameName, seat: SeatName, address: Address, yes: Yes = False) -> None:
    """Move a player to another address, with a new password and the latest report."""
    from pbem.hosting import seats

    with shell.changing(context, name) as table:
        seats.change_address(table, table.seat(seat), address)
        print(f"{table.seat(seat).name} now plays from {table.seat(seat).address}.")
        shell.warn_of_double_seats(table)


@app.command("open", epilog=example("seat open nova Kadesh"))
def open_seat(
    context: Context,
    name: GameName,
    seat: SeatName,
    close: Annotated[bool, Option("--close", help="Withdraw the offer.")] = False,
    yes: Yes = False,
) -> None:
    """Take a seat from its player, who is told. Anyone can then take it over, or join it before the start."""
    from pbem.hosting import seats

    with shell.reading(context, name) as table:
        holder = table.seat(seat).address
    if holder and not close:
        shell.confirm_on_a_terminal(f"Take that seat from {holder}?", yes)
    with shell.changing(context, name) as table:
        chosen = table.seat(seat)
        seats.offer(table, chosen, not close)
        verb = "TAKEOVER" if table.game.step_id else "JOIN"
        print("The offer is withdrawn." if close else f"Anyone can now mail {verb} {table.game.name} {chosen.name}.")


@app.command(epilog=example("seat remove nova Kadesh", "seat remove nova watcher@example.org"))
def remove(
    context: Context, name: GameName, who: Annotated[str, Argument(metavar="SEAT|ADDRESS")], yes: Yes = False
) -> None:
    """Free a seat before the start, or remove an observer."""
    from pbem.errors import PbemError
    from pbem.hosting import seats

    with shell.changing(context, name) as table:
        if "@" in who:
            seats.remove_observer(table, seats.observer_at(table, who))
        elif table.game.step_id:
            raise PbemError(
                f"{table.game.name} has started, so its seats stay; `pbem seat open` takes one from its player."
            )
        else:
            seats.offer(table, table.seat(who))
    print(f"{who} is removed.")


@app.command(epilog=example("seat password nova Kadesh", "seat password nova GM"))
def password(context: Context, name: GameName, seat: SeatName, as_json: AsJson = False, yes: Yes = False) -> None:
    """Issue and mail a new password. For the seat GM each GM gets one, to steer by mail; or name a GM's address."""
    from pbem.hosting import seats

    with shell.changing(context, name) as table:
        chosen = None if "@" in seat else table.seat(seat, gm=True)
        if chosen and chosen.role == "player":
            issued = {chosen.address or "": seats.new_password(table, chosen)}
        else:
            issued = seats.new_gm_passwords(table, None if chosen else seat.lower())
    if as_json:
        shell.print_json({"password": next(iter(issued.values())), "passwords": issued})
    else:
        for address, word in issued.items():
            print(f"The new password, which is on its way to {address}: {word}")
