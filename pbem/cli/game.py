"""`pbem game`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.options import HouseRules, Many, Options, Scenario, read_options
from pbem.cli.shell import AsJson, GameName, Yes, example
from pbem.cli.showing import asking_if_earlier, print_game, where_it_stands

if TYPE_CHECKING:
    from pbem.hosting.hosted_game import HostedGame

app = shell.group("Create, watch and steer games.")

League = Annotated[str | None, Option(metavar="L", help="The league whose standings it counts for.")]
Reliability = Annotated[
    int | None, Option(min=0, max=100, metavar="80", help="To join, the per cent of turns sent in time.")
]
Grace = Annotated[str | None, Option(metavar="24h", help="A turn waits this long for a silent player.")]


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
    bot: Annotated[
        Many, Option(metavar="SEAT[:LEVEL]", help="Give a seat to the bot, steady or strong. Repeat it.")
    ] = None,
    schedule: Annotated[
        str | None, Option(metavar="S", help='"daily 21:00", "mon,thu 20:00", "manual", or by default "every 48h".')
    ] = None,
    timezone: Annotated[str, Option(metavar="Z", help="Of the schedule.")] = "UTC",
    early: Annotated[str | None, Option(metavar="30m", help="Run a turn this long after the last sheet is in.")] = None,
    option: Options = None,
    seed: Annotated[str | None, Option(metavar="TEXT", help="Fix the dice. Players are told.")] = None,
    seats: Annotated[int | None, Option(metavar="N", help="It starts by itself when this many have joined.")] = None,
    invite: Annotated[Many, Option(metavar="ADDRESS", help="Invite by mail; only the invited may join.")] = None,
    no_press: Annotated[bool, Option("--no-press", help="Players cannot write to each other.")] = False,
    no_advice: Annotated[bool, Option("--no-advice", help="Players cannot ask the bot for ADVICE.")] = False,
    anonymous: Annotated[bool, Option("--anonymous", help="Players do not see each other's names.")] = False,
    passwords_only: Annotated[
        bool, Option("--passwords-only", help="A reply is not enough; mail must sign on.")
    ] = False,
    hold_reports: Annotated[bool, Option("--hold-reports", help="Keep reports until `turn release`.")] = False,
    absence_days: Annotated[
        int | None, Option(min=0, max=999, metavar="N", help="For each player; by default 14.")
    ] = None,
    start: Annotated[bool, Option("--start", help="Start now, with the seats given.")] = False,
    as_json: AsJson = False,
    house_rules: HouseRules = None,
    scenario: Scenario = None,
    league: League = None,
    private: Annotated[bool, Option("--private", help="Keep it out of LIST, OBSERVE and the site.")] = False,
    grace: Grace = None,
    graces: Annotated[
        int | None, Option(min=0, max=99, metavar="N", help="How often each gets it; by default 2.")
    ] = None,
    min_reliability: Reliability = None,
    needs_record: Annotated[
        bool, Option("--needs-record", help="People who have not played here cannot join.")
    ] = False,
    repeat: Annotated[bool, Option("--repeat", help="When it starts, another like it opens.")] = False,
    program: Annotated[
        str | None, Option(metavar="P", help="Of the config's: it settles a moderated game's turns.")
    ] = None,
    state: Annotated[Path | None, Option(metavar="DIR", help="The files that a moderated game starts with.")] = None,
    rulebook: Annotated[Path | None, Option(metavar="FILE", help="A moderated game's rules, in Markdown.")] = None,
) -> None:
    """Create a game. Seats left open are joined by mail."""
    from pbem.hosting.club import games
    from pbem.hosting.moderation.folder import read_state

    plan = games.Plan(
        name,
        ruleset,
        [*shell.pairs(player or (), "--player", "SEAT=ADDRESS"), *((seat, None) for seat in bot or ())],
        schedule,
        timezone,
        early,
        read_options(ruleset, [*(option or ()), *[f"rulebook={rulebook}"] * bool(rulebook)], house_rules, scenario),
        seed,
        seats,
        invite or (),
        not no_press,
        anonymous,
        passwords_only,
        hold_reports,
        absence_days,
        league=league,
        private=private,
        grace=grace,
        graces=graces,
        min_reliability=min_reliability or 0,
        needs_record=needs_record,
        repeat=repeat,
        advice=not no_advice,
        program=program,
        state=read_state(state) if state else (),
    )
    with shell.opened(context) as service:
        with service.write() as work:
            hosted = games.open_game(work, plan, start)
            print_game(hosted, as_json)
            shell.warn_of_double_seats(hosted)
        shell.follow_up(service)


@app.command(epilog=example("game start nova"))
def start(context: Context, name: GameName) -> None:
    """Start a game: each player gets a welcome and report 0."""
    from pbem.hosting.club import games

    with shell.changing(context, name) as hosted:
        games.start(hosted)
        print(where_it_stands(hosted))


@app.command("list", epilog=example("game list --json"))
def list_games(context: Context, as_json: AsJson = False) -> None:
    """Every game, with its turn and deadline."""
    from pbem.hosting.club import listing
    from pbem.schedule import spell_moment

    with shell.opened(context) as service, service.read() as work:
        games = listing.all_games(work)
        if as_json:
            shell.print_json([listing.summary(game) for game in games])
            return
        rows = (
            [
                g.name,
                g.ruleset,
                g.status,
                g.label,
                spell_moment(g.closes_at, g.timezone) if g.due_at and g.closes_at else "",
            ]
            for g in games
        )
        shell.print_table(
            ["Game", "Ruleset", "Status", "Turn", "Deadline"], rows, "No games yet; see `pbem game new --help`."
        )


@app.command(epilog=example("game show nova"))
def show(context: Context, name: GameName, as_json: AsJson = False) -> None:
    """A game at a glance. Who is in, who is late, whose mail bounces, and when the turn runs."""
    with shell.reading(context, name) as hosted:
        print_game(hosted, as_json)


@app.command("set", epilog=example('game set nova --schedule "sun 18:00, wed 20:00" --early off --no-press'))
def set_game(
    context: Context,
    name: GameName,
    schedule: Annotated[str | None, Option(metavar="S")] = None,
    timezone: Annotated[str | None, Option(metavar="Z")] = None,
    early: Annotated[str | None, Option(metavar="30m|off")] = None,
    grace: Annotated[str | None, Option(metavar="24h|off")] = None,
    graces: Annotated[int | None, Option(min=0, max=99, metavar="N")] = None,
    absence_days: Annotated[int | None, Option(min=0, max=999, metavar="N")] = None,
    league: Annotated[str | None, Option(metavar="L|none")] = None,
    press: bool | None = None,
    advice: bool | None = None,
    anonymous: bool | None = None,
    passwords_only: bool | None = None,
    hold_reports: bool | None = None,
    private: Annotated[bool | None, Option("--private/--public")] = None,
    min_reliability: Reliability = None,
    needs_record: bool | None = None,
    repeat: bool | None = None,
    as_json: AsJson = False,
    yes: Yes = False,
) -> None:
    """Change a game's settings in play, and tell the table. The flags are those of `game new`."""
    from pbem.hosting.club import settings

    typed = {key: context.params[key] for key in settings.NAMES if context.params[key] is not None}

    def change(hosted: "HostedGame", sure: bool) -> None:
        if not settings.change(hosted, typed, sure):
            shell.warn("It was so already, and nothing changed.")
        print_game(hosted, as_json)

    asking_if_earlier(context, name, yes, change)


@app.command(epilog=example("game delete nova --yes"))
def delete(context: Context, name: GameName, yes: Yes = False) -> None:
    """Delete a game that has not started or has ended, with its reports, its record and its result."""
    from pbem.hosting.club import deleting

    with shell.reading(context, name) as hosted:
        deleting.require_deletable(hosted)
    shell.confirm(f"Delete {name} for good, with its reports and its result?", yes)
    with shell.changing(context, name) as hosted:
        deleting.delete_game(hosted)
    print(f"{name} is deleted.")


@app.command(epilog=example("game invite nova cy@example.org"))
def invite(context: Context, name: GameName, address: str) -> None:
    """Invite someone by mail. From then on only the invited may join."""
    from pbem.hosting.club import admission

    with shell.changing(context, name) as hosted:
        admission.invite(hosted, address)
        print(f"{address} is invited.")


@app.command(epilog=example("game log nova"))
def log(context: Context, name: GameName, as_json: AsJson = False) -> None:
    """What has happened to a game, oldest first."""
    from sqlmodel import col, select

    from pbem.hosting.club.listing import iso
    from pbem.store.schema import Entry

    with shell.reading(context, name) as hosted:
        entries = hosted.work.session.exec(select(Entry).where(Entry.game_id == hosted.game.id).order_by(col(Entry.id)))
        rows = [
            {"at": iso(entry.at.replace(microsecond=0), hosted.game.timezone), "text": entry.text} for entry in entries
        ]
    if as_json:
        shell.print_json(rows)
    else:
        shell.print_table(["When", "What"], (list(row.values()) for row in rows))


@app.command(epilog=example("game export nova nova.json"))
def export(context: Context, name: GameName, file: Path, yes: Yes = False) -> None:
    """Write the game's record as JSON, without its seed while it runs."""
    from pbem.files import write_whole
    from pbem.hosting.statuses import Status
    from pbem.hosting.turns import steps

    with shell.reading(context, name) as hosted:
        shell.confirm_overwrite(hosted.work.service, file, b'{"format":"pbem-record"', yes)
        write_whole(file, steps.export(hosted))
        running = hosted.game.status != Status.ENDED
    print(f"Wrote {file}." + " It holds every seat's secrets, so keep it to yourself until the game ends." * running)
