"""`pbem turn`"""

from typing import Annotated

from typer import Context, Option

from pbem.cli import shell
from pbem.cli.shell import AsJson, GameName, Note, Yes, example
from pbem.cli.showing import where_it_stands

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
            running.require_runnable(hosted, turn)
            game_id, turn, label = hosted.game.id, hosted.game.turn, hosted.game.label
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
        with service.read() as work:
            print(f"{label} ran. {where_it_stands(HostedGame.of(work, game_id))}")
        shell.follow_up(service)


@app.command(epilog=example("turn preview nova --seat Lortran"))
def preview(
    context: Context,
    name: GameName,
    seat: Annotated[str | None, Option("--seat", metavar="SEAT", help="Show this seat's report alone.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show the reports of a dry run on throwaway dice. Nothing is sent or changed."""
    from pbem.hosting.turns import running

    with shell.reading(context, name) as hosted:
        running.require_runnable(hosted)
        wanted = hosted.seat(seat).name if seat else None
        outcome, seed = running.preview(hosted), hosted.game.seed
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
    """Send the reports that a game made with --hold-reports is holding."""
    from pbem.hosting.turns import running

    with shell.changing(context, name) as hosted:
        running.release(hosted, note)
        print(where_it_stands(hosted))
