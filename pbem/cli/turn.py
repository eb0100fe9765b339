"""`pbem turn`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.shell import AsJson, GameName, Note, Yes, example
from pbem.cli.showing import where_it_stands

if TYPE_CHECKING:
    from pbem.hosting.service import Service

Folder = Annotated[Path, Argument(metavar="DIR")]
app = shell.group("Run, preview, release or roll back a turn.")


@app.command(epilog=example("turn run nova --turn 3 --yes"))
def run(
    context: Context,
    name: GameName,
    turn: Annotated[int | None, Option(metavar="N", help="Refuse unless this is the open turn.")] = None,
    force: Annotated[bool, Option("--force", help="Run it even if the mailbox cannot be read.")] = False,
    yes: Yes = False,
) -> None:
    """Read the mailbox, then run the open turn now. A paused game goes on from there."""
    import asyncio

    from pbem.daemon.loop import Daemon
    from pbem.errors import PbemError
    from pbem.hosting.hosted_game import HostedGame
    from pbem.hosting.operations import unfetched
    from pbem.hosting.statuses import Status
    from pbem.hosting.turns import deadlines, running
    from pbem.hosting.workers import Workers

    async def catch_up(daemon: Daemon) -> None:
        try:
            await daemon.catch_up()
        except PbemError as fault:
            if not force:
                raise PbemError(
                    f"{fault} The turn was not run, since orders may be waiting; --force runs it."
                ) from None
            await daemon.drain()
        finally:
            await daemon.close()

    with shell.opened(context) as service:
        with service.read() as work:
            hosted = HostedGame.named(work, name)
            is_closed = hosted.game.status == Status.CLOSED and turn in (None, hosted.game.turn)
            if not is_closed:
                running.require_runnable(hosted, turn)
            game_id, turn, label = hosted.game.id, hosted.game.turn, hosted.game.label
        if is_closed:
            _settle(service, game_id, label)
            return
        asyncio.run(catch_up(Daemon(service, workers=Workers(service))))
        with service.read() as work:
            if unfetched.holds_turns(work) and not force:
                raise PbemError(
                    "A mail cannot be fetched, and may hold orders, so the turn was not run; --force runs it."
                )
            missing = ", ".join(seat.name for seat in deadlines.missing(HostedGame.of(work, game_id)))
        shell.confirm(f"Run {label} now{f', with no orders from {missing}' if missing else ''}?", yes)
        if not yes:
            asyncio.run(catch_up(Daemon(service, workers=Workers(service))))  # mail may have come while the GM thought
        if not running.run_turn(service, game_id, turn):
            raise PbemError(f"{label} is no longer open, so nothing was run; see `pbem game show {name}`.")
        _settle(service, game_id, label)


def _settle(service: "Service", game_id: int, label: str) -> None:
    """A moderated turn whose result can be had, and then say where the game stands."""
    from pbem.errors import PbemError
    from pbem.hosting.hosted_game import HostedGame
    from pbem.hosting.moderation import settling
    from pbem.hosting.statuses import Status

    if fault := settling.settle(service, game_id):
        raise PbemError(shell.printable(fault))
    with service.read() as work:
        hosted = HostedGame.of(work, game_id)
        print(f"{label} ran. " * (hosted.game.status != Status.CLOSED) + where_it_stands(hosted))
    shell.follow_up(service)


@app.command(epilog=example("turn preview nova --seat Lortran"))
def preview(
    context: Context,
    name: GameName,
    seat: Annotated[str | None, Option("--seat", metavar="SEAT", help="Show this seat's report alone.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the reports of a dry run on throwaway dice. Nothing is sent or changed."""
    from pbem.hosting.hosted_game import HostedGame
    from pbem.hosting.moderation import settling
    from pbem.hosting.statuses import Status
    from pbem.hosting.turns import running

    with shell.opened(context) as service:
        with service.read() as work:
            hosted = HostedGame.named(work, name)
            if hosted.game.status != Status.CLOSED:
                running.require_runnable(hosted)
            wanted, seed, game_id = hosted.seat(seat).name if seat else None, hosted.game.seed, hosted.game.id
            outcome = None if hosted.ruleset.is_moderated else running.preview(hosted)
        outcome = outcome or settling.preview(service, game_id)
        # A preview that happens to end the game must not give away the real seed.
        texts = {
            r.seat: r.text.replace(seed, "(secret)") for r in outcome.reports if r.seat and wanted in (None, r.seat)
        }
    if as_json:
        shell.print_json({"turn": outcome.step.turn, "reports": texts})
    else:
        print("\n".join(texts.values()))
        shell.warn("That was a preview on throwaway dice; nothing was sent or changed.")


@app.command("rollback", epilog=example('turn rollback nova --note "Gurati\'s mail was delayed" --yes'))
def roll_back(context: Context, name: GameName, note: Note = "", yes: Yes = False) -> None:
    """Reopen the last turn with its sheets, and pause the game."""
    from pbem.hosting.turns import rollback

    with shell.reading(context, name) as hosted:
        label = rollback.last_turn(hosted).label
    shell.confirm(f"Roll back {label}, voiding its reports and every order and edit since?", yes)
    with shell.changing(context, name) as hosted:
        rollback.roll_back(hosted, note)
        print(f"{where_it_stands(hosted)} `pbem turn run {hosted.game.name}` runs it again.")


@app.command(epilog=example('turn release nova --note "The Emperor is watching."'))
def release(context: Context, name: GameName, note: Note = "") -> None:
    """Send the reports that --hold-reports is holding, or the result that you have drafted for a moderated turn."""
    from pbem.hosting.club import steering
    from pbem.hosting.hosted_game import HostedGame

    with shell.opened(context) as service:
        with service.write() as work:
            steering.release(hosted := HostedGame.named(work, name), note)
            game_id = hosted.game.id
        _settle(service, game_id, "The turn")


@app.command(epilog=example("turn export coup turn-3"))
def export(context: Context, name: GameName, folder: Folder) -> None:
    """Write a closed moderated turn's orders and state to a new folder. Write its results there, and import it."""
    from pbem.hosting.moderation.folder import export as write_folder

    with shell.reading(context, name) as hosted:
        write_folder(hosted, folder)
    print(f"Write all.md and SEAT.md in {folder / 'results'}. Then `pbem turn import {name} {folder}` sends them.")


@app.command("import", epilog=example("turn import coup turn-3 --yes"))
def import_folder(context: Context, name: GameName, folder: Folder, yes: Yes = False) -> None:
    """Take a moderated turn's results and state from its folder, send the reports, and open the next turn."""
    from pbem.errors import PbemError
    from pbem.hosting.hosted_game import HostedGame
    from pbem.hosting.moderation import folder as folders
    from pbem.hosting.moderation import results, settling

    with shell.opened(context) as service:
        with service.read() as work:
            hosted = HostedGame.named(work, name)
            folders.require_current(hosted, folder)
            stamp, game_id, label = folders.stamp(hosted), hosted.game.id, hosted.game.label
            found = folders.read(folder)
            result = results.checked(hosted, found.result)
        readers = ", ".join(["everyone"] * bool(result.public.text or result.public.files) + list(result.private))
        ends = f" It ends the game, won by {', '.join(result.winners)}." if result.winners else ""
        shell.confirm(f"It has results for {readers}.{ends} Send them?", yes)
        if not settling.commit(service, game_id, stamp, found):
            raise PbemError("The game moved on meanwhile, so nothing was sent; export the turn again.")
        _settle(service, game_id, label)


@app.command(epilog=example("turn roll coup 3d6+1", 'turn roll coup "north, south, east" --shuffle'))
def roll(
    context: Context,
    name: GameName,
    dice: Annotated[str, Argument(help="Such as 3d6+1, with any words to say what for.")],
    shuffle: Annotated[bool, Option("--shuffle", help="Put a list in a random order instead.")] = False,
) -> None:
    """Roll from a moderated game's own dice. Every roll goes into its record."""
    from pbem.hosting.moderation import drafting

    with shell.changing(context, name) as hosted:
        outcome = drafting.roll(hosted, f"{'shuffle' if shuffle else 'roll'} {dice}")
    print(shell.printable(outcome))
