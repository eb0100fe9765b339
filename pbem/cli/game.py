"""`pbem game`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.options import HouseRules, Many, Options, Scenario, read_options
from pbem.cli.shell import AsJson, GameName, Note, Yes, example
from pbem.hosting.lifecycle import OPEN, Status

if TYPE_CHECKING:
    from pbem.hosting.game_table import GameTable

app = shell.group("Create, watch and steer games.")


def where_it_stands(table: "GameTable") -> str:
    from pbem.hosting import games, seats
    from pbem.schedule import spell_moment

    game = table.game
    match game.status:
        case Status.FORMING:
            joining = (
                f"Players join by mailing JOIN {game.name} to {table.work.config.service.address}. "
                * seats.has_room(table)
            )
            return f"{game.name} is forming. {joining}" + (
                "" if games.lacking(table) else f"`pbem game start {game.name}` starts it now."
            )
        case Status.PAUSED:
            return (
                f"{game.name} is paused at {game.label} ({game.pause_reason}); `pbem game resume {game.name}` goes on."
            )
        case Status.HELD:
            return f"{game.name}'s reports are held; `pbem turn release {game.name}` sends them."
        case Status.ENDED:
            return f"{game.name} has ended ({game.ending}). Winners: {', '.join(game.winners or ()) or 'none'}."
    if not table.pace.has_deadlines:
        return f"{game.name} is running, and acts on each mail as it comes."
    when = f"the deadline is {table.deadline_for(None)}" if game.deadline else f"`pbem turn run {game.name}` runs it"
    if game.due_at and game.due_at <= table.work.now:
        when += ". It is due, and runs once the daemon has read the mailbox"
    elif game.due_at and game.due_at != game.deadline:
        when += f". Everyone is in, so it runs at {spell_moment(game.due_at.replace(microsecond=0), game.timezone)}"
    return f"{game.name} is at {game.label}; {when}."


def _state_of(seat: dict[str, Any], timed: bool) -> list[str]:
    waited_for = timed and seat["awaited"] and seat["address"]
    notes = {
        f"MAIL BOUNCES: {seat['bounce']}": seat["bounce"],
        f"{seat['held']} order(s) held for a CONFIRM": seat["held"],
        f"missed {seat['missed']}": seat["missed"],
        "the bot is caretaker": seat["caretaker"],
        "asked to wait": seat["wait"],
        "open for takeover": seat["open_for_takeover"],
    }
    orders = "out" if seat["out"] else "in" if seat["orders_in"] else "NOT IN" if waited_for else "-"
    return [orders, "; ".join(note for note, applies in notes.items() if applies)]


def _print(table: "GameTable", as_json: bool) -> None:
    from pbem.hosting.overview import overview

    data = overview(table)
    if as_json:
        shell.print_json(data)
        return
    print(f"{where_it_stands(table).strip()}\n{table.ruleset.title}, {data['schedule']} ({data['timezone']})\n")
    rows = [
        [
            seat["name"],
            seat["address"] or ("bot" if seat["bot"] else "no one"),
            *_state_of(seat, table.pace.has_sheets),
        ]
        for seat in data["seats"]
    ]
    shell.print_table(
        ["Seat", "Player", "Orders", "Notes"], rows + [[name, "open", "", ""] for name in data["open_seats"]]
    )
    if data["players_wanted"]:
        print(f"It has room for {data['players_wanted']} more.")
    for heading in ("observers", "invited", "troubles"):
        if data[heading]:
            print(shell.printable(f"{heading.title()}: {', '.join(data[heading])}"))


@app.command(
    epilog=example(
        'game new nova --ruleset emporex --schedule "mon,thu 20:00" --timezone Europe/Berlin',
        "game new duel --ruleset emporex --player Lortran=ann@example.org --bot Gurati --start",
    )
)
def new(
    context: Context,
    name: Annotated[str, Argument(help="Letters, digits and hyphens.")],
    ruleset: Annotated[str, Option(metavar="R", help="See `pbem rulesets`.", autocompletion=shell.ruleset_choices)],
    player: Annotated[Many, Option(metavar="SEAT=ADDRESS", help="Seat a player. Repeat it.")] = None,
    bot: Annotated[Many, Option(metavar="SEAT", help="Give a seat to the bot. Repeat it.")] = None,
    schedule: Annotated[
        str, Option(metavar="S", help='"daily 21:00", "mon,thu 20:00", "every 48h" or "manual".')
    ] = "every 48h",
    timezone: Annotated[str, Option(metavar="Z", help="Of the schedule.")] = "UTC",
    early: Annotated[str | None, Option(metavar="30m", help="Run a turn this long after the last sheet is in.")] = None,
    option: Options = None,
    seed: Annotated[str | None, Option(metavar="TEXT", help="Fix the dice. Players are told.")] = None,
    seats: Annotated[int | None, Option(metavar="N", help="It starts by itself when this many have joined.")] = None,
    invite: Annotated[Many, Option(metavar="ADDRESS", help="Invite by mail; only the invited may join.")] = None,
    no_press: Annotated[bool, Option("--no-press", help="Players cannot write to each other.")] = False,
    anonymous: Annotated[bool, Option("--anonymous", help="Players do not see each other's names.")] = False,
    passwords_only: Annotated[
        bool, Option("--passwords-only", help="A reply is not enough; mail must sign on.")
    ] = False,
    hold_reports: Annotated[bool, Option("--hold-reports", help="Keep reports until `turn release`.")] = False,
    absence_days: Annotated[int, Option(min=0, max=999, metavar="N", help="Days of absence for each player.")] = 14,
    start: Annotated[bool, Option("--start", help="Start now, with the seats given.")] = False,
    as_json: AsJson = False,
    house_rules: HouseRules = None,
    scenario: Scenario = None,
) -> None:
    """Create a game. Seats left open are joined by mail."""
    from pbem.hosting import games

    plan = games.Plan(
        name,
        ruleset,
        [*shell.pairs(player or (), "--player", "SEAT=ADDRESS"), *((seat, None) for seat in bot or ())],
        schedule,
        timezone,
        early,
        read_options(ruleset, option, house_rules, scenario),
        seed,
        seats,
        invite or (),
        not no_press,
        anonymous,
        passwords_only,
        hold_reports,
        absence_days,
    )
    with shell.opened(context) as service:
        with service.write() as work:
            table = games.create(work, plan)
            if start:
                games.start(table)
            _print(table, as_json)
        shell.follow_up(service)


@app.command(epilog=example("game start nova"))
def start(context: Context, name: GameName) -> None:
    """Start a game: each player gets a welcome and report 0."""
    from pbem.hosting import games

    with shell.changing(context, name) as table:
        games.start(table)
        print(where_it_stands(table))


@app.command("list", epilog=example("game list --json"))
def list_games(context: Context, as_json: AsJson = False) -> None:
    """Every game, with its turn and deadline."""
    from sqlmodel import select

    from pbem.hosting.game_table import GameTable
    from pbem.hosting.overview import summary
    from pbem.store.tables import Game

    with shell.opened(context) as service, service.read() as work:
        games = work.session.exec(select(Game).order_by(Game.name)).all()
        if as_json:
            shell.print_json([summary(game) for game in games])
        else:
            rows = ([g.name, g.ruleset, g.status, g.label, GameTable(work, g).deadline_for(None)] for g in games)
            shell.print_table(
                ["Game", "Ruleset", "Status", "Turn", "Deadline"], rows, "No games yet; see `pbem game new --help`."
            )


@app.command(epilog=example("game show nova"))
def show(context: Context, name: GameName, as_json: AsJson = False) -> None:
    """A game at a glance. Who is in, who is late, whose mail bounces, and when the turn runs."""
    with shell.reading(context, name) as table:
        _print(table, as_json)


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
    from pbem.hosting import deadlines
    from pbem.schedule import spell_moment

    with shell.reading(context, name) as table:
        moved = deadlines.proposed(table, when, extend)
        passed = deadlines.is_long_past(table, moved) and spell_moment(moved, table.game.timezone)
    shell.confirm(f"{passed} has passed, so the turn would run at once. Go on?", yes or not passed)
    with shell.changing(context, name) as table:
        deadlines.move_deadline(table, moved)
        if as_json:
            _print(table, as_json)
        elif table.game.status == Status.PAUSED:
            print(f"The deadline is {spell_moment(moved, table.game.timezone)}, if the game is resumed before then.")
        else:
            print(where_it_stands(table))


@app.command(epilog=example('game pause nova --note "Back on Monday"'))
def pause(context: Context, name: GameName, note: Note = "") -> None:
    """Stop the clock. Orders are still taken."""
    from pbem.hosting import games

    with shell.changing(context, name) as table:
        games.pause(table, note)
        print(where_it_stands(table))


@app.command(epilog=example("game resume nova"))
def resume(context: Context, name: GameName) -> None:
    """Start the clock again, leaving players time to write."""
    from pbem.hosting import games

    with shell.changing(context, name) as table:
        games.resume(table)
        print(where_it_stands(table))


@app.command(epilog=example("game end nova --yes"))
def end(context: Context, name: GameName, note: Note = "", yes: Yes = False) -> None:
    """End a game with no winner, and reveal its seed."""
    from pbem.hosting import endings

    with shell.reading(context, name) as table:
        table.require(Status.FORMING, *OPEN)
    shell.confirm(f"End {name} for good?", yes)
    with shell.changing(context, name) as table:
        endings.end(table, note=note)
        print(where_it_stands(table))


@app.command(epilog=example('game announce nova "No turn over the holidays."'))
def announce(context: Context, name: GameName, text: Annotated[str, Argument(help="Or - for standard input.")]) -> None:
    """Write to every player and observer."""
    from pbem.hosting import press
    from pbem.textfiles import read_text

    text = read_text(Path(text)) if text == "-" else text
    with shell.changing(context, name) as table:
        print(f"It is on its way to {len(press.announce(table, text))} reader(s).")


@app.command(epilog=example("game invite nova cy@example.org"))
def invite(context: Context, name: GameName, address: str) -> None:
    """Invite someone by mail. From then on only the invited may join."""
    from pbem.hosting import games

    with shell.changing(context, name) as table:
        games.invite(table, address)
        print(f"{address} is invited.")


@app.command(
    epilog=example("game edit nova --dump > position.json", 'game edit nova position.json --note "A lost ship"')
)
def edit(
    context: Context,
    name: GameName,
    file: Annotated[
        Path | None, Argument(help="An edited position. With neither this nor --set, $EDITOR opens.")
    ] = None,
    assignments: Annotated[Many, Option("--set", metavar="PATH=VALUE", help="Change one value. Repeat it.")] = None,
    dump: Annotated[bool, Option("--dump", "--json", help="Print the position, and change nothing.")] = False,
    note: Note = "",
    yes: Yes = False,
) -> None:
    """Edit the position. It is checked against the rules, recorded and announced."""
    from pbem.cli.editor import edited
    from pbem.errors import PbemError
    from pbem.hosting import corrections

    with shell.reading(context, name) as table:
        position, step = corrections.position(table), table.game.step_id
    if dump:
        shell.print_json(position)
        return
    if file or not assignments:
        position = edited(position, file)
    corrections.assign(position, assignments or ())
    with shell.reading(context, name) as table:
        print(shell.printable("\n".join(corrections.checked(table, position)[1])))
    shell.confirm("Put this in force, and tell the players?", yes)
    with shell.changing(context, name) as table:
        if table.game.step_id != step:
            raise PbemError("The game moved on while you were editing, so nothing changed; edit it again.")
        corrections.edit(table, position, note)
    print("The position is changed.")


@app.command(epilog=example("game log nova"))
def log(context: Context, name: GameName, as_json: AsJson = False) -> None:
    """What has happened to a game, oldest first."""
    from sqlmodel import col, select

    from pbem.hosting.overview import iso
    from pbem.store.tables import Entry

    with shell.reading(context, name) as table:
        entries = table.work.session.exec(select(Entry).where(Entry.game_id == table.game.id).order_by(col(Entry.id)))
        rows = [
            {"at": iso(entry.at.replace(microsecond=0), table.game.timezone), "text": entry.text} for entry in entries
        ]
    if as_json:
        shell.print_json(rows)
    else:
        shell.print_table(["When", "What"], (list(row.values()) for row in rows))


@app.command(epilog=example("game export nova nova.json"))
def export(context: Context, name: GameName, file: Path, yes: Yes = False) -> None:
    """Write the game's record as JSON, without its seed while it runs."""
    from pbem.files import write_whole
    from pbem.hosting import steps

    with shell.reading(context, name) as table:
        shell.confirm_overwrite(table.work.service, file, b'{"format":"pbem-record"', yes)
        write_whole(file, steps.export(table))
        running = table.game.status != Status.ENDED
    print(f"Wrote {file}." + " It holds every seat's secrets, so keep it to yourself until the game ends." * running)
