"""`pbem orders`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from pbem.cli import shell
from pbem.cli.shell import AsJson, GameName, SeatName, example

app = shell.group("See or file a seat's orders.")


@app.command(epilog=example("orders show nova Lortran"))
def show(context: Context, name: GameName, seat: SeatName, as_json: AsJson = False) -> None:
    """The sheet in force."""
    from pbem.hosting import sheets

    with shell.reading(context, name) as table:
        chosen = table.seat(seat)
        lines, filed = sheets.lines_in_force(table, chosen), table.sheet(chosen) is not None
        if as_json:
            shell.print_json({"turn": table.game.turn, "seat": chosen.name, "filed": filed, "orders": lines})
        else:
            print(
                "\n".join(lines)
                or f"{chosen.name} has {'passed' if filed else 'filed nothing'} for turn {table.game.turn}."
            )


@app.command(epilog=example("orders submit nova Lortran orders.txt"))
def submit(
    context: Context,
    name: GameName,
    seat: SeatName,
    file: Annotated[Path, Argument(help="One order on each line, or - for standard input.")],
    as_json: AsJson = False,
) -> None:
    """File a sheet for a seat, whose player is told. Good lines are filed, and faulty ones explained."""
    from pbem.commands.submission import submit as hand_in
    from pbem.textfiles import read_text

    text = read_text(file)
    with shell.changing(context, name) as table:
        turn, answer = table.game.turn, hand_in(table, table.seat(seat), text)
    if as_json:
        errors = [{"line": line, "message": message} for line, message in answer.errors]
        shell.print_json({"turn": turn, "orders": answer.sheet or [], "errors": errors, "ignored": answer.chat})
        return
    print("\n".join([f"Filed for turn {turn}.", *(answer.sheet or ())]))
    for line, message in answer.errors:
        shell.warn(shell.printable(f'Not filed: "{line}". {message}'))
    for line in answer.chat + answer.strays:
        shell.warn(shell.printable(f'Ignored: "{line}"'))
