"""The commands that need no config."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from pbem.cli import shell
from pbem.cli.options import HouseRules, Many, Options, Scenario, read_options
from pbem.cli.shell import AsJson, RulesetName, example

if TYPE_CHECKING:
    from engine.ruleset import AnyRuleset

app = shell.group("")


def _under(name: str, option: Many, house_rules: Path | None) -> "AnyRuleset":
    from pbem.rulesets import load_ruleset

    ruleset = load_ruleset(name)
    return ruleset.for_game(ruleset.options(read_options(name, option, house_rules)))


@app.command(epilog=example("rulesets --json"))
def rulesets(as_json: AsJson = False) -> None:
    """The games that can be hosted."""
    from pbem.errors import PbemError
    from pbem.reports.rulebook import options_of
    from pbem.rulesets import load_ruleset, ruleset_names

    rows = []
    for name in ruleset_names():
        try:
            ruleset = load_ruleset(name)
        except PbemError as error:
            shell.warn(str(error))
            continue
        seating = ruleset.seating(ruleset.options({}))
        facts = {
            "name": name,
            "title": ruleset.title,
            "summary": ruleset.summary,
            "rules_version": ruleset.rules_version,
        }
        seats = {"seats": list(seating.names), "least": seating.least, "most": seating.most, "bot": ruleset.has_bot}
        rows.append(facts | seats | {"options": [option._asdict() for option in options_of(ruleset)]})
    if as_json:
        shell.print_json(rows)
    else:
        cells = ([r["name"], f"{r['least']}-{r['most']}", ", ".join(r["seats"]), r["summary"]] for r in rows)  # type: ignore[arg-type]
        shell.print_table(["Ruleset", "Players", "Seats", "What it is"], cells)


@app.command(epilog=example("rules emporex", "rules emporex battle"))
def rules(
    name: RulesetName,
    topic: Annotated[str, Argument(help="One section alone.")] = "",
    markdown: Annotated[bool, Option("--markdown", help="Print Markdown.")] = False,
    as_json: AsJson = False,
    tables: Annotated[bool, Option("--tables", help="Print its tables as TOML, to copy house rules from.")] = False,
    house_rules: HouseRules = None,
    option: Options = None,
) -> None:
    """A rulebook."""
    from engine.explained_tables import explained
    from pbem.errors import PbemError
    from pbem.reports.rulebook import rulebook

    ruleset = _under(name, option, house_rules)
    if tables and "house_rules" not in ruleset.file_options:
        raise PbemError(f"{ruleset.title} takes no house rules, so it has no tables to print.")
    text = explained(ruleset.tables) if tables else rulebook(ruleset, "markdown" if markdown else "text", topic)
    if as_json:
        shell.print_json({"ruleset": ruleset.name, "text": text})
    else:
        print(text, end="")


@app.command(epilog=example("schema emporex"))
def schema(name: RulesetName, as_json: AsJson = True) -> None:
    """The JSON Schema of the view and events in a ruleset's reports."""
    from pbem.reports.schema import report_schema
    from pbem.rulesets import load_ruleset

    shell.print_json(report_schema(load_ruleset(name)))


@app.command(epilog=example('ask emporex "ODDS 2 House Troops VS 1 House Troops"'))
def ask(
    name: RulesetName, query: str, as_json: AsJson = False, house_rules: HouseRules = None, option: Options = None
) -> None:
    """Put a query to a ruleset, such as the odds of a battle."""
    import msgspec

    from pbem.reports import preview

    ruleset = _under(name, option, house_rules)
    if as_json:
        shell.print_json(msgspec.to_builtins(preview.ask(ruleset, None, query)))
    else:
        print(preview.answer_text(ruleset, None, query), end="")


@app.command(epilog=example("simulate emporex --games 100 --seats 3"))
def simulate(
    name: RulesetName,
    games: Annotated[int, Option(min=1, metavar="N")] = 20,
    seats: Annotated[int | None, Option(metavar="N", help="By default four, or the nearest that it allows.")] = None,
    seed: Annotated[str, Option(metavar="TEXT")] = "simulate",
    option: Options = None,
    as_json: AsJson = False,
    bot: Annotated[Many, Option(metavar="SEAT=LEVEL", help="steady, the default, or strong. Repeat it.")] = None,
    rotate: Annotated[bool, Option("--rotate", help="Play each deal with those bots in every seat.")] = False,
    replays: Annotated[int, Option(min=1, metavar="N", help="Play each deal so often, on other dice.")] = 1,
    house_rules: HouseRules = None,
    scenario: Scenario = None,
) -> None:
    """Let bots play whole games, and sum them up."""
    import msgspec
    from rich.console import Console
    from rich.progress import track

    from engine import simulation
    from pbem.process_pool import play_all
    from pbem.rulesets import load_ruleset

    options, levels = read_options(name, option, house_rules, scenario), shell.pairs(bot or (), "--bot", "SEAT=LEVEL")
    matches = simulation.matches(load_ruleset(name), games, seats, seed, options, dict(levels), rotate, replays)
    console = Console(stderr=True)
    results = track(
        play_all(name, matches), "Playing", games, console=console, transient=True, disable=not console.is_terminal
    )
    result = simulation.summary(list(zip(matches, results, strict=True)))
    if as_json:
        shell.print_json(msgspec.to_builtins(result))
        return
    print(
        f"{result.finished} of {games} games finished, in a median of {result.median_turns:g} turns; "
        f"{result.refused_orders} orders were refused."
    )
    print(f"Endings: {', '.join(f'{reason} {count}' for reason, count in result.endings.items())}\n")
    shell.print_table(
        ["Seat", "Wins", "Share"], ([seat, won, f"{won / games:.0%}"] for seat, won in result.wins.items())
    )
    for level, won in result.wins_by_level.items():
        print(f"The {level} bot won {won}, or {won / games:.0%}.")
    if result.favoured_wins is not None:
        print(f"The side that each deal favoured won {result.favoured_wins / games:.0%}.")


@app.command(epilog=example("scenario emporex --seats 2 > duel.toml", "scenario emporex --game nova"))
def scenario(
    context: typer.Context,
    name: RulesetName,
    seats: Annotated[int | None, Option(metavar="N", help="By default four, or the nearest that it allows.")] = None,
    seed: Annotated[str, Option(metavar="TEXT")] = "scenario",
    game: Annotated[str | None, Option(metavar="NAME", help="A hosted game's position, secrets and all.")] = None,
    option: Options = None,
    house_rules: HouseRules = None,
) -> None:
    """Print a position as a short file to edit, for `game new --scenario` or `game edit`."""
    from engine.playtest import Playtest, default_seats
    from engine.toml_files import as_toml
    from pbem.errors import PbemError
    from pbem.rulesets import load_ruleset

    ruleset, options = load_ruleset(name), read_options(name, option, house_rules)
    if game:
        with shell.reading(context, game) as hosted:
            if hosted.game.ruleset != ruleset.name:
                raise PbemError(f"{hosted.game.name} is a game of {hosted.game.ruleset}; name that ruleset.")
            state = hosted.state
    else:
        state = Playtest(ruleset, default_seats(ruleset, ruleset.options(options), seats), seed, options).state
    print(as_toml(ruleset.scenario(state)), end="")


@app.command(epilog=example('schedule "mon,thu 20:00" --timezone Europe/Berlin'))
def schedule(
    text: Annotated[str, Argument(metavar="SCHEDULE")],
    timezone: Annotated[str, Option(metavar="Z")] = "UTC",
    after: Annotated[str | None, Option(metavar="TIME", help="By default now.")] = None,
    count: Annotated[int, Option(min=1, max=5000, metavar="N")] = 5,
    as_json: AsJson = False,
) -> None:
    """The coming deadlines of a schedule."""
    from datetime import UTC, datetime
    from itertools import islice
    from zoneinfo import ZoneInfo

    from pbem.schedule import Schedule, parse_moment, parse_zone, spell_moment

    zone, now = ZoneInfo(parse_zone(timezone)), datetime.now(UTC).replace(microsecond=0)
    coming = list(islice(Schedule.parse(text).after(parse_moment(after, now, zone) if after else now, zone), count))
    if as_json:
        shell.print_json([moment.astimezone(zone).isoformat() for moment in coming])
    else:
        print("\n".join(spell_moment(moment, zone.key) for moment in coming) or "None: the GM runs each turn.")


@app.command(epilog=example("verify nova-record.json"))
def verify(file: Path, as_json: AsJson = False) -> None:
    """Replay a game's record, and name the first turn that differs."""
    import msgspec

    from pbem import record

    verdict = record.verify(record.read_record(file))
    if as_json:
        shell.print_json(msgspec.to_builtins(verdict))
    elif verdict.ok:
        lines = [
            f"{verdict.turns_replayed} turn(s) of {verdict.game}, with any rolled back, replay exactly as recorded."
        ]
        if verdict.other_rules:
            turns = ", ".join(map(str, verdict.other_rules))
            lines.append(f"These turns ran under another version of the rules, and were taken as recorded: {turns}.")
        if verdict.results_given:
            lines.append(
                "Their results came from the GM or a program, and were taken as given; the GM's rolls are true."
            )
        lines += [f"By the GM or by vote: {step}" for step in verdict.interventions]
        lines.append(f"Compare with your welcome mail: the seed's hash is {verdict.seed_hash}.")
        lines += [f"Compare with report {turn}: its seal is {seal}." for turn, seal in verdict.seals[-2:]]
        print(shell.printable("\n".join(lines)))
    if not verdict.ok:
        shell.warn(f"The record first differs at turn {verdict.first_difference}: {verdict.cause}.")
        raise typer.Exit(1)
