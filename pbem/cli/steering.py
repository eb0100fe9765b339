"""The commands of `pbem game` that steer one in play."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.options import Many
from pbem.cli.shell import AsJson, GameName, Note, Yes, example
from pbem.cli.showing import asking_if_earlier, print_game, where_it_stands

if TYPE_CHECKING:
    from pbem.hosting.hosted_game import HostedGame

app = shell.group("")

OneGame = Annotated[str | None, Argument(metavar="[NAME]", help="The game, unless --all is given.")]
All = Annotated[bool, Option("--all", help="Every game that it applies to.")]


@contextmanager
def _changing(context: Context, name: str | None, every: bool, *statuses: str) -> Iterator[list["HostedGame"]]:
    from pbem.errors import PbemError
    from pbem.hosting.club import steering
    from pbem.hosting.hosted_game import HostedGame
    from pbem.hosting.statuses import Status

    if bool(name) == every:
        raise PbemError("Name one game, or give --all.")
    with shell.opened(context) as service:
        with service.write() as work:
            chosen = [HostedGame.named(work, name)] if name else steering.all_with(work, *map(Status, statuses))
            if not chosen:
                shell.warn(f"No game is {' or '.join(statuses)}.")
            yield chosen
        shell.follow_up(service)


@app.command(epilog=example('game deadline nova "2027-01-09 21:00"', "game deadline nova +2d --extend"))
def deadline(
    context: Context,
    name: GameName,
    when: Annotated[str, Argument(help="An ISO time, a date and time in the game's zone, or +2d from now.")],
    extend: Annotated[bool, Option("--extend", help="Count +2d from the present deadline.")] = False,
    yes: Yes = False,
    as_json: AsJson = False,
) -> None:
    """Move the open turn's deadline, and tell the table."""
    from pbem.hosting.statuses import Status
    from pbem.hosting.turns import deadlines

    def move(hosted: "HostedGame", sure: bool) -> None:
        moved = deadlines.proposed(
            hosted, f"+{when}" if extend and when[:1].isdigit() and len(when) < 8 else when, extend
        )
        deadlines.move_deadline(hosted, moved, sure)
        if as_json:
            print_game(hosted, as_json)
        elif hosted.game.status == Status.PAUSED:
            print(f"The deadline is {hosted.spell(moved, None)}, if the game is resumed before then.")
        else:
            print(where_it_stands(hosted))

    asking_if_earlier(context, name, yes, move)


@app.command(epilog=example('game pause nova --note "Back on Monday"', 'game pause --all --until "2027-01-04 09:00"'))
def pause(
    context: Context,
    name: OneGame = None,
    note: Note = "",
    every: All = False,
    until: Annotated[str | None, Option(metavar="WHEN", help="Resume then: a day, a day and a time, or +14d.")] = None,
) -> None:
    """Stop the clock. Orders are still taken."""
    from zoneinfo import ZoneInfo

    from pbem.hosting.turns import pausing
    from pbem.schedule import parse_day_or_moment

    with _changing(context, name, every, "running") as chosen:
        for hosted in chosen:
            pausing.pause(
                hosted,
                note,
                parse_day_or_moment(until, hosted.work.now, ZoneInfo(hosted.game.timezone)) if until else None,
            )
        for hosted in chosen:
            print(where_it_stands(hosted))


@app.command(epilog=example("game resume nova", "game resume --all"))
def resume(context: Context, name: OneGame = None, every: All = False) -> None:
    """Start the clock again, leaving players time to write."""
    from pbem.hosting.turns import pausing

    with _changing(context, name, every, "paused") as chosen:
        for hosted in chosen:
            pausing.resume(hosted)
            print(where_it_stands(hosted))


@app.command(epilog=example("game end nova --winner Lortran --yes"))
def end(
    context: Context,
    name: GameName,
    note: Note = "",
    yes: Yes = False,
    winner: Annotated[Many, Option(metavar="SEAT", help="Repeat it for a shared win.")] = None,
) -> None:
    """End a game, and reveal its seed. It has no winner unless you name one."""
    from pbem.hosting.statuses import OPEN, Status
    from pbem.hosting.turns import endings

    with shell.reading(context, name) as hosted:
        hosted.require(Status.FORMING, Status.CLOSED, *OPEN)
        winners = [hosted.seat(seat).name for seat in winner or ()]
    shell.confirm(f"End {name} for good?", yes)
    with shell.changing(context, name) as hosted:
        endings.end(hosted, winners=winners, note=note)
        print(where_it_stands(hosted))


@app.command(
    epilog=example('game announce nova "No turn over the holidays."', 'game announce --all "We meet on Friday."')
)
def announce(
    context: Context,
    name: OneGame = None,
    text: Annotated[str | None, Argument(help="Or - for standard input.")] = None,
    every: All = False,
) -> None:
    """Write to every player and observer."""
    from pbem.errors import PbemError
    from pbem.hosting.sending import press
    from pbem.textfiles import read_text

    name, text = (None, name) if every and text is None else (name, text)
    if text is None:
        raise PbemError("Give the game and then the text, or --all and the text.")
    text = read_text(Path(text)) if text == "-" else text
    with _changing(context, name, every, "forming", "running", "paused", "closed", "held") as chosen:
        print(f"It is on its way to {sum(len(press.announce(hosted, text)) for hosted in chosen)} reader(s).")


@app.command(epilog=example("game strike saga 12"))
def strike(
    context: Context,
    name: GameName,
    turn: Annotated[int, Argument(help="The post's number.", max=10**9)],
    yes: Yes = False,
) -> None:
    """Take a post's words out of the story and the site. Its rolls stand."""
    from pbem.hosting.turns import striking

    with shell.changing(context, name) as hosted:
        print(f"The words of post {striking.strike(hosted, turn)} are struck.")


@app.command(
    epilog=example("game edit nova --dump > position.json", 'game edit nova position.json --note "A lost ship"')
)
def edit(
    context: Context,
    name: GameName,
    file: Annotated[
        Path | None, Argument(help="JSON from --dump, or a scenario. With neither this nor --set, $EDITOR opens.")
    ] = None,
    assignments: Annotated[Many, Option("--set", metavar="PATH=VALUE", help="Change one value. Repeat it.")] = None,
    dump: Annotated[bool, Option("--dump", "--json", help="Print the position, and change nothing.")] = False,
    note: Note = "",
    yes: Yes = False,
) -> None:
    """Edit the position. It is checked against the rules, recorded and announced."""
    from pbem.cli.editor import as_position, edited
    from pbem.errors import PbemError
    from pbem.hosting.turns import editing
    from pbem.textfiles import read_text

    with shell.reading(context, name) as hosted:
        position, step = editing.position(hosted), hosted.game.step_id
    if dump:
        shell.print_json(position)
        return
    text = read_text(file) if file else None
    is_scenario = text is not None and not text.lstrip().startswith("{")
    if not is_scenario and (file or not assignments):
        position = edited(position, None) if text is None else as_position(text)
    with shell.reading(context, name) as hosted:
        try:
            position = editing.with_scenario(hosted, position, text or "") if is_scenario else position
        except PbemError as error:
            raise PbemError(f"{file}: {error}") from None
        position = editing.with_assignments(hosted, position, assignments or ())
        print(shell.printable("\n".join(editing.checked(hosted, position)[1])))
    shell.confirm("Put this in force, and tell the players?", yes)
    with shell.changing(context, name) as hosted:
        if hosted.game.step_id != step:
            raise PbemError("The game moved on while you were editing, so nothing changed; edit it again.")
        editing.edit(hosted, position, note)
    print("The position is changed.")
