"""What all commands share: common parameters, opening the service, and printing."""

import json
import shutil
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from pbem.hosting.hosted_game import HostedGame
    from pbem.hosting.service import Service


def group(summary: str, completion: bool = False) -> typer.Typer:
    # Rich takes longer to import than all the rest of --help does to run.
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=completion,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def example(*lines: str) -> str:
    return "\b\nExample:\n" + "\n".join(f"  pbem {line}" for line in lines)


def _game_names(context: typer.Context, incomplete: str) -> list[str]:
    from sqlmodel import select

    from pbem.errors import PbemError
    from pbem.store.schema import Game

    try:
        with opened(context) as service, service.read() as work:
            return [name for name in work.session.exec(select(Game.name)) if name.startswith(incomplete)]
    except PbemError:
        return []


def ruleset_choices(incomplete: str) -> list[str]:
    from pbem.rulesets import ruleset_names

    return [name for name in ruleset_names() if name.startswith(incomplete)]


GameName = Annotated[str, typer.Argument(metavar="NAME", help="The game.", autocompletion=_game_names)]
SeatName = Annotated[str, typer.Argument(metavar="SEAT", help="The seat.")]
RulesetName = Annotated[
    str, typer.Argument(metavar="RULESET", help="See `pbem rulesets`.", autocompletion=ruleset_choices)
]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Do not ask first.")]
Note = Annotated[str, typer.Option(metavar="TEXT", help="A word to the players.")]


def config_file(context: typer.Context) -> Path:
    from pbem.config import config_path

    given = context.find_root().params.get("config")
    return config_path(Path(given) if given else None)


@contextmanager
def opened(context: typer.Context, restoring: bool = False) -> Iterator["Service"]:
    from pbem.config import load_config
    from pbem.hosting.service import Service

    with closing(Service(load_config(config_file(context)), restoring=restoring)) as service:
        yield service


@contextmanager
def reading(context: typer.Context, name: str) -> Iterator["HostedGame"]:
    from pbem.hosting.hosted_game import HostedGame

    with opened(context) as service, service.read() as work:
        yield HostedGame.named(work, name)


@contextmanager
def changing(context: typer.Context, name: str) -> Iterator["HostedGame"]:
    from pbem.hosting.hosted_game import HostedGame

    with opened(context) as service:
        with service.write() as work:
            yield HostedGame.named(work, name)
        follow_up(service)


def follow_up(service: "Service") -> None:
    """After a change: write the archive, and warn of mail that nothing will send."""
    from sqlmodel import func, select

    from pbem.hosting.sending.after_restore import outbox_is_held
    from pbem.publishing import archive, site
    from pbem.store.leadership import Leadership
    from pbem.store.schema import Outbox

    archive.write_pending(service)
    site.publish(service)
    with service.read() as work:
        queued = work.session.exec(select(func.count()).where(Outbox.status == "queued")).one()
        held = outbox_is_held(work)
    if queued and held:
        warn("Since the restore, mail goes out only for resumed games; `pbem mail release` sends the rest.")
    elif queued and not Leadership(service.database, service.data_dir).is_taken():
        warn(f"No daemon is running, so {queued} mail(s) wait; start `pbem serve`, or run `pbem serve --once`.")


def confirm(question: str, yes: bool) -> None:
    if not yes:
        typer.confirm(question, abort=True, err=True)


def confirm_on_a_terminal(question: str, yes: bool) -> None:
    """A script is not asked."""
    confirm(question, yes or not sys.stdin.isatty())


def confirm_overwrite(service: "Service", file: Path, own_kind: bytes, yes: bool) -> None:
    """An earlier file of the same kind is replaced unasked, so that cron can do it."""
    from pbem.errors import PbemError

    if not file.resolve().parent.is_dir() or file.is_dir():
        raise PbemError(f"{file} is a folder, or in one that does not exist; name a file in a folder that does.")
    if file.resolve().parent == service.data_dir.resolve() and file.name.startswith("pbem.sqlite"):
        raise PbemError(f"{file} is the database itself; name a new file.")
    if file.exists():
        with file.open("rb") as old:
            confirm(f"Overwrite {file}?", yes or old.read(len(own_kind)) in (own_kind, b""))


def warn_of_double_seats(hosted: "HostedGame") -> None:
    from pbem.hosting.people.players import seated_twice

    for warning in seated_twice(hosted):
        warn(warning)


def warn(text: str) -> None:
    print(text, file=sys.stderr)


def print_json(data: object) -> None:
    print(json.dumps(data, indent=2, ensure_ascii=False))


def printable(text: str) -> str:
    """Mail can hold escape sequences that a terminal would obey."""
    return "".join(c if c.isprintable() or c in "\n\t" else " " for c in text)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "") -> None:
    """On a terminal, long cells are folded to fit. For a pipe each row is one line, and thousands take no time."""
    cells = [[printable("" if cell is None else str(cell)).replace("\n", " ") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(headings, *cells, strict=True)]
    if not cells:
        print(empty)
    elif sys.stdout.isatty() and sum(widths) + 2 * len(widths) > shutil.get_terminal_size().columns:
        _print_folded(headings, cells)
    else:
        for row in (headings, ["-" * width for width in widths], *cells):
            print("  ".join(map(str.ljust, row, widths)).rstrip())


def _print_folded(headings: Sequence[str], cells: list[list[str]]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    columns = (Column(heading, overflow="fold") for heading in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in cells:
        table.add_row(*map(Text, row))
    Console(highlight=False).print(table)


def pairs(values: Iterable[str], flag: str, shape: str) -> list[tuple[str, str]]:
    from pbem.errors import PbemError

    split = [(value, *value.partition("=")) for value in values]
    for value, key, equals, rest in split:
        if not (key.strip() and equals and rest.strip()):
            raise PbemError(f'{flag} takes {shape}, and "{value}" is not that; give both, with "=" between.')
    return [(key.strip(), value.strip()) for _, key, _, value in split]
