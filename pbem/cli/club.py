"""`pbem status`, `pbem standings` and `pbem player`"""

from typing import Annotated, Any

import typer
from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.shell import AsJson, Yes, example

app = shell.group("")
player = shell.group("The people who play here.")

Address = Annotated[str, Argument(help="Any of the player's addresses.")]


def _share(reliability: float | None) -> str:
    return "-" if reliability is None else f"{reliability:.0%}"


@app.command(epilog=example("status"))
def status(context: Context, as_json: AsJson = False) -> None:
    """Whether mail is read and sent and turns run, and who owes orders. It fails if the service is not healthy."""
    from datetime import datetime

    from pbem.hosting.operations import health
    from pbem.schedule import spell_moment

    with shell.opened(context) as service, service.read() as work:
        found = health.status(work)
    if as_json:
        shell.print_json(found)
    else:
        lines = [f"PROBLEM: {problem}" for problem in found["problems"]] or [
            "Mail is read and sent, and no turn is overdue."
        ]
        mail = found["mail"]
        allowed = f" of {mail['per_day']}" if mail["per_day"] else ""
        unasked = f"{mail['unasked']} of {mail['unasked_per_day']} for requests with no credential"
        lines.append(f"Mail sent in the last 24 hours: {mail['sent']}{allowed}; {unasked}.")
        lines += [f"Note: {note}" for note in found["notes"]]
        for game in found["games"]:
            due = game["runs_at"] and datetime.fromisoformat(game["runs_at"]).replace(microsecond=0)
            when = f"runs {spell_moment(due, game['timezone'])}" if due else game["status"]
            lines += ["", f"{game['name']}: {', '.join(filter(None, [game['label'], when]))}"]
            lines += [
                f"  {what}: {', '.join(game[key])}"
                for key, what in (("owing", "No orders yet"), ("held", "Held for a CONFIRM"))
                if game[key]
            ]
        print(shell.printable("\n".join(lines)))
    if not found["healthy"]:
        raise typer.Exit(1)


@app.command(epilog=example("standings", "standings --league winter"))
def standings(
    context: Context, league: Annotated[str | None, Option(metavar="L")] = None, as_json: AsJson = False
) -> None:
    """Games, wins, rating and reliability, best first."""
    from pbem.hosting.club.standings import standings as ranked

    with shell.opened(context) as service, service.read() as work:
        rows = ranked(work, league)
    if as_json:
        shell.print_json(rows)
    else:
        cells = ([r["player"], r["games"], r["wins"], r["rating"], _share(r["reliability"])] for r in rows)
        shell.print_table(["Player", "Games", "Wins", "Rating", "Reliability"], cells, "No game has been played yet.")


def _print(context: Context, address: str | None, as_json: bool) -> list[dict[str, Any]]:
    from pbem.hosting.club.standings import reliabilities
    from pbem.hosting.people import players

    with shell.opened(context) as service, service.read() as work:
        people, reliable = (
            players.described(work, players.named(work, address) if address else None),
            reliabilities(work),
        )
        rows: list[dict[str, Any]] = [facts | {"reliability": reliable.get(number)} for number, facts in people.items()]
    if as_json:
        shell.print_json(rows)
        return []
    cells = (
        [
            r["name"],
            ", ".join(r["addresses"]),
            ", ".join(s["game"] for s in r["seats"] if not s["until"]),
            _share(r["reliability"]),
        ]
        for r in rows
    )
    shell.print_table(["Name", "Addresses", "Games", "Reliability"], cells, "No one has had a seat yet.")
    return rows


@player.command("list", epilog=example("player list"))
def list_players(context: Context, as_json: AsJson = False) -> None:
    """Everyone who is known here."""
    _print(context, None, as_json)


@player.command(epilog=example("player show ann@example.org"))
def show(context: Context, address: Address, as_json: AsJson = False) -> None:
    """One player, with the seats that they have held."""
    for row in _print(context, address, as_json):
        print(f"\nTime zone: {row['timezone'] or 'each game’s own'}. Format: {row['format']}.\n")
        cells = ([seat["game"], seat["seat"], seat["since"][:10], (seat["until"] or "")[:10]] for seat in row["seats"])
        shell.print_table(["Game", "Seat", "From", "Until"], cells)


@player.command(epilog=example("player alias ann@example.org ann@work.example"))
def alias(
    context: Context, address: Address, other: Annotated[str, Argument(help="The address to add.")], yes: Yes = False
) -> None:
    """Let a player reply from another address too. If that is a player's already, the two become one."""
    from pbem import addresses
    from pbem.hosting.club import moving
    from pbem.hosting.people import players

    with shell.opened(context) as service, service.read() as work:
        both = players.named(work, address), players.find(work, addresses.checked(other))
        people = [players.in_words(work, one) for one in both if one] if both[0] is not both[1] else []
    if people[1:]:
        shell.confirm_on_a_terminal(f"Are {' and '.join(people)} one person?", yes)
    with shell.opened(context) as service, service.write() as work:
        person = players.named(work, address)
        moving.add_alias(work, person, addresses.checked(other))
        print(f"This player can reply from {', '.join(players.addresses_of(work, person.id))}.")
        for hosted in dict.fromkeys(hosted for hosted, _ in players.seats_held(work, person.id)):
            shell.warn_of_double_seats(hosted)


@player.command(epilog=example("player split ann@work.example"))
def split(context: Context, address: Annotated[str, Argument(help="One of a player's addresses.")]) -> None:
    """Undo an alias. The address becomes a player of its own, with the seats whose mail goes to it."""
    from pbem import addresses
    from pbem.hosting.people import players

    with shell.opened(context) as service, service.write() as work:
        players.split_off(work, players.named(work, address), addresses.checked(address))
        print(f"{address} is now {players.in_words(work, players.named(work, address))}.")


@player.command("sign-out", epilog=example("player sign-out ann@example.org"))
def sign_out(context: Context, address: Address, yes: Yes = False) -> None:
    """Withdraw a person's browser sessions, sign-in links and reply tokens. `seat password` replaces a password."""
    from pbem.hosting.club import credentials

    with shell.opened(context) as service:
        with service.write() as work:
            credentials.sign_out(work, address)
        print(f"{address} is signed out everywhere, and is told so. Their passwords still work.")
        shell.follow_up(service)


@player.command(epilog=example("player admit ann@example.org"))
def admit(context: Context, address: Address) -> None:
    """Let someone into a closed club, so that they can start games."""
    from pbem.hosting.club import admission

    with shell.opened(context) as service:
        with service.write() as work:
            admission.admit(work, address)
        print(f"{address} is a member.")
        shell.follow_up(service)


@player.command(epilog=example("player erase ann@example.org --yes"))
def erase(context: Context, address: Address, yes: Yes = False) -> None:
    """Forget a person's addresses, name and mail. The bot takes any seat that they hold."""
    from pbem import addresses
    from pbem.hosting.operations import erasing
    from pbem.hosting.people import players

    with shell.opened(context) as service:
        with service.read() as work:
            person = players.find(work, addresses.checked(address))
            who = players.in_words(work, person) if person else address
        shell.confirm(f"Erase {who} for good? Backups and the mailbox will still hold their mail.", yes)
        with service.write() as work:
            sealed = erasing.erase(work, address)
        print(
            "Their addresses, name and mail are gone from the database and the archive. This cannot reach backups "
            f"(those in {service.data_dir} too), the mailbox, the daemon's log, mail that others were sent, or what "
            "they wrote into a story; `pbem game strike` takes a post off the site."
        )
        if sealed:
            print(
                f"The sealed record of {', '.join(sealed)} still holds their address, in a note, an order or a result."
            )
        shell.follow_up(service)
