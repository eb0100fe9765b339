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
    from pbem.hosting.club import seats

    with shell.changing(context, name) as hosted:
        added = seats.add_seat(hosted, seat, address)
        seats.greet(hosted, added)
        print(f"{added.name} is played by {added.address}.")
        shell.warn_of_double_seats(hosted)


@app.command(epilog=example("seat replace nova Kadesh di@example.org --yes"))
def replace(context: Context, name: GameName, seat: SeatName, address: Address, yes: Yes = False) -> None:
    """Give a seat to another player. The old player's credentials stop working."""
    from pbem.hosting.club import handover

    with shell.reading(context, name) as hosted:
        address, warning = handover.checked_successor(hosted, hosted.seat(seat), address)
        question = f"{warning} Give {hosted.seat(seat).name} to {address}?".strip()
    shell.confirm(question, yes)
    with shell.changing(context, name) as hosted:
        handover.replace_player(hosted, hosted.seat(seat), address)
        print(f"{hosted.seat(seat).name} is played by {hosted.seat(seat).address}.")
        shell.warn_of_double_seats(hosted)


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
    from pbem.hosting.club import handover, seats

    with shell.reading(context, name) as hosted:
        is_open = hosted.game.status == "forming" and Names(seats.open_names(hosted)).find(seat)
        player = None if is_open else hosted.seat(seat).address
    shell.confirm(f"Take the seat from {player}?", yes or not player)
    with shell.changing(context, name) as hosted:
        chosen = seats.add_seat(hosted, seat, None) if is_open else hosted.seat(seat)
        handover.hand_to_bot(hosted, chosen, level)
        print(f"{chosen.name} is played by the bot.")


@app.command(epilog=example("seat address nova Kadesh cy@example.net"))
def address(context: Context, name: GameName, seat: SeatName, address: Address, yes: Yes = False) -> None:
    """Move a player to another address, with a new password and the latest report."""
    from pbem.hosting.club import moving

    with shell.changing(context, name) as hosted:
        moving.change_address(hosted, hosted.seat(seat), address)
        print(f"{hosted.seat(seat).name} now plays from {hosted.seat(seat).address}.")
        shell.warn_of_double_seats(hosted)


@app.command("open", epilog=example("seat open nova Kadesh"))
def open_seat(
    context: Context,
    name: GameName,
    seat: SeatName,
    close: Annotated[bool, Option("--close", help="Withdraw the offer.")] = False,
    yes: Yes = False,
) -> None:
    """Take a seat from its player, who is told. Anyone can then take it over, or join it before the start."""
    from pbem.hosting.club import handover

    with shell.reading(context, name) as hosted:
        holder = hosted.seat(seat).address
    if holder and not close:
        shell.confirm_on_a_terminal(f"Take that seat from {holder}?", yes)
    with shell.changing(context, name) as hosted:
        chosen = hosted.seat(seat)
        handover.offer(hosted, chosen, not close)
        verb = "TAKEOVER" if hosted.game.step_id else "JOIN"
        print("The offer is withdrawn." if close else f"Anyone can now mail {verb} {hosted.game.name} {chosen.name}.")


@app.command(epilog=example("seat remove nova Kadesh", "seat remove nova watcher@example.org"))
def remove(
    context: Context, name: GameName, who: Annotated[str, Argument(metavar="SEAT|ADDRESS")], yes: Yes = False
) -> None:
    """Free a seat before the start, or remove an observer."""
    from pbem.errors import PbemError
    from pbem.hosting.club import handover, observers

    with shell.changing(context, name) as hosted:
        if "@" in who:
            observers.remove_observer(hosted, observers.observer_at(hosted, who))
        elif hosted.game.step_id:
            raise PbemError(
                f"{hosted.game.name} has started, so its seats stay; `pbem seat open` takes one from its player."
            )
        else:
            handover.offer(hosted, hosted.seat(who))
    print(f"{who} is removed.")


@app.command(epilog=example("seat password nova Kadesh", "seat password nova GM"))
def password(context: Context, name: GameName, seat: SeatName, as_json: AsJson = False, yes: Yes = False) -> None:
    """Issue and mail a new password. For the seat GM each GM gets one, to steer by mail; or name a GM's address."""
    from pbem.hosting.club import credentials

    with shell.changing(context, name) as hosted:
        chosen = None if "@" in seat else hosted.seat(seat, gm=True)
        if chosen and chosen.role == "player":
            issued = {chosen.address or "": credentials.new_password(hosted, chosen)}
        else:
            issued = credentials.new_gm_passwords(hosted, None if chosen else seat.lower())
    if as_json:
        shell.print_json({"password": next(iter(issued.values())), "passwords": issued})
    else:
        for address, word in issued.items():
            print(f"The new password, which is on its way to {address}: {word}")
