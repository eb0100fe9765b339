"""The GM's command line. Commands import what they need as they run, so that `--help` is instant."""

import gc
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli import club, game, mail, orders, report, rules, seat, service, steering, turn
from pbem.cli.shell import group

app = group(
    "A play-by-email game master. Try `pbem demo`, then `pbem init`. Each command's --help has an example.",
    completion=True,
)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pbem {version('pbem')}")
        raise typer.Exit


@app.callback()
def _options(
    context: typer.Context,
    config: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default $PBEM_CONFIG, or ./config.toml.")
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    context.obj = config


app.add_typer(service.app)
app.add_typer(club.app)
app.add_typer(rules.app)
game.app.add_typer(steering.app)
for _name, _commands in (
    ("game", game.app),
    ("seat", seat.app),
    ("player", club.player),
    ("orders", orders.app),
    ("turn", turn.app),
    ("report", report.app),
    ("archive", report.archive),
    ("mail", mail.app),
):
    app.add_typer(_commands, name=_name)


def _sentence(error: Exception) -> str:
    from sqlalchemy.exc import DBAPIError

    from engine.ruleset import RuleError
    from pbem.errors import PbemError, describe
    from pbem.store.database import storage_trouble

    if isinstance(error, PbemError):
        return describe(error)
    if isinstance(error, RuleError):
        return " ".join(str(error).split())
    if isinstance(error, DBAPIError):
        return storage_trouble(error)
    if isinstance(error, OSError):
        return (
            f"Cannot use {error.filename or 'a file'} ({error.strerror}); check its name, permissions and disk space."
        )
    return f"pbem failed unexpectedly ({describe(error)}); run it again with PBEM_DEBUG=1 to see where."


@cache
def _command() -> Callable[..., int | None]:
    return typer.main.get_command(app)


def run(arguments: list[str]) -> int:
    """Gives the exit status."""
    try:
        return int(_command()(arguments, prog_name="pbem", standalone_mode=False) or 0)
    except typer.Abort:
        message, status = "Nothing was done; answer the question, or give --yes.", 1
    except BrokenPipeError:
        return 0
    except Exception as error:
        if usage := getattr(error, "format_message", None):
            where = getattr(getattr(error, "ctx", None), "command_path", "pbem")
            message = (
                usage()
                if "\n" in usage()
                else f"{usage().rstrip('.')}{'' if usage().endswith('?') else ';'} see `{where} --help`."
            )
            status = 2
        elif os.environ.get("PBEM_DEBUG"):
            raise
        else:
            message, status = _sentence(error), 1
    print(message, file=sys.stderr)
    return status


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="replace")  # type: ignore[union-attr]
    gc.set_threshold(50_000)  # most of a short command is imports, which leave little garbage to look for
    status = run(sys.argv[1:])
    gc.freeze()  # or the exit would search all of it once more
    sys.exit(status)
