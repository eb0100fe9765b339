"""`pbem orders`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context

from pbem.cli import shell
from pbem.cli.shell import AsJson, GameName, SeatName, example

app = shell.group("See, check or file a seat's orders.")

OrdersFile = Annotated[Path, Argument(help="One order on each line, or - for standard input.")]


@app.command(epilog=example("orders show nova Lortran"))
def show(context: Context, name: GameName, seat: SeatName, as_json: AsJson = False) -> None:
    """The sheet in force."""
    from pbem.hosting.turns import sheets

    with shell.reading(context, name) as hosted:
        chosen = hosted.seat(seat)
        lines, filed = sheets.lines_in_force(hosted, chosen), hosted.sheet(chosen) is not None
        if as_json:
            shell.print_json({"turn": hosted.game.turn, "seat": chosen.name, "filed": filed, "orders": lines})
        else:
            print(
                "\n".join(lines)
                or f"{chosen.name} has {'passed' if filed else 'filed nothing'} for turn {hosted.game.turn}."
            )


@app.command(epilog=example("orders submit nova Lortran orders.txt"))
def submit(
    context: Context,
    name: GameName,
    seat: SeatName,
    file: OrdersFile,
    as_json: AsJson = False,
) -> None:
    """File a sheet for a seat, whose player is told. Good lines are filed, and faulty ones explained."""
    from pbem.hosting.orders import filing
    from pbem.hosting.people.access import Asker
    from pbem.textfiles import read_text
    from pbem.trust import Trust

    with shell.reading(context, name) as hosted:
        request = filing.read(hosted, hosted.seat(seat), read_text(file))
    with shell.changing(context, name) as hosted:
        receipt = filing.submit(Asker.at(hosted, hosted.seat(seat), Trust.MAILBOX), request, "gm")
        filing.require_filed(receipt)
    if as_json:
        errors = [fault._asdict() | {"line": fault.text} for fault in receipt.errors]
        shell.print_json(receipt.as_json() | {"errors": errors, "ignored": receipt.chat})
        return
    print("\n".join([f"Filed for turn {receipt.turn}.", *(receipt.sheet or ())]))
    for fault in receipt.errors:
        shell.warn(shell.printable(f'Not filed: "{fault.text}". {fault.message}'))
        for line in (fault.fix or "").splitlines():
            shell.warn(shell.printable(f"  Perhaps: {line}"))
    for line in receipt.chat + receipt.strays:
        shell.warn(shell.printable(f'Ignored: "{line}"'))


@app.command(epilog=example("orders check nova Lortran orders.txt"))
def check(context: Context, name: GameName, seat: SeatName, file: OrdersFile, as_json: AsJson = False) -> None:
    """Print the receipt that a sheet would get. Nothing is filed or sent."""
    from pbem.hosting.hosted_game import HostedGame
    from pbem.hosting.moderation import checks
    from pbem.hosting.orders import filing, receipt_mail
    from pbem.textfiles import read_text

    with shell.opened(context) as service:
        with service.read() as work:
            hosted = HostedGame.named(work, name)
            chosen, has_a_check = hosted.seat(seat), receipt_mail.has_a_check(hosted)
            receipt, seat_id = filing.check(hosted, chosen, read_text(file)), chosen.id
            text = receipt_mail.as_plain_text(hosted, chosen, receipt)
        said = checks.in_words(checks.check(service, seat_id, receipt.sheet or [], [])) if has_a_check else ""
    if as_json:
        shell.print_json(receipt.as_json() | ({"check": said} if said else {}))
    else:
        print(shell.printable(f"{text}\n{said}").strip("\n"))
        shell.warn("That was a check; nothing was filed or sent.")
