"""Setting up, running and backing up the service."""

from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Context, Option

from pbem.cli import shell
from pbem.cli.shell import AsJson, Yes, example

app = shell.group("")
Provider = StrEnum("Provider", "gmail fastmail microsoft other maildir")
Maybe = str | None


@app.command(epilog=example("demo", "demo --play", "demo --web"))
def demo(
    ruleset: Annotated[
        str, Option(metavar="R", autocompletion=shell.ruleset_choices, help="By default the main game.")
    ] = "",
    play: Annotated[bool, Option("--play", help="Keep a seat for you and your own mail client.")] = False,
    web: Annotated[bool, Option("--web", help="Play against bots in your browser.")] = False,
) -> None:
    """Play a game over real SMTP and IMAP, with no set-up."""
    import asyncio

    from pbem.demo.show import run_demo
    from pbem.demo.web import WebDemo
    from pbem.rulesets import flagship, load_ruleset

    chosen = load_ruleset(ruleset) if ruleset else flagship()
    asyncio.run(WebDemo(chosen).run() if web else run_demo(chosen, play))


@app.command(epilog=example("init", "init --address me+pbem@gmail.com --gm me@gmail.com --password-env PBEM_PASSWORD"))
def init(
    context: Context,
    address: Annotated[Maybe, Option(help="The address that players write to.")] = None,
    gm: Annotated[Maybe, Option(help="Who hears of trouble.")] = None,
    provider: Annotated[Provider | None, Option(help="By default guessed from the address.")] = None,
    imap_host: Annotated[Maybe, Option(metavar="HOST[:PORT]", help="For another provider.")] = None,
    smtp_host: Annotated[Maybe, Option(metavar="HOST[:PORT]", help="For another provider.")] = None,
    user: Annotated[Maybe, Option(help="The login, if it is not the address.")] = None,
    password_env: Annotated[Maybe, Option(metavar="NAME", help="Read the password from this variable.")] = None,
    client_id: Annotated[Maybe, Option(help="Sign in with OAuth2, as this registered app.")] = None,
    force: Annotated[bool, Option("--force", "--yes", help="Overwrite a config that is there.")] = False,
    tenant: Annotated[Maybe, Option(help="Your Microsoft tenant, for an app registered for it alone.")] = None,
    relay: Annotated[Maybe, Option(metavar="HOST[:PORT]", help="Send through this, with no TLS or login.")] = None,
    is_open: Annotated[bool | None, Option("--open/--closed", help="Whether strangers may start games.")] = None,
) -> None:
    """Write a commented config. It asks for what the flags do not say."""
    from pbem.onboarding.wizard import Answers, write_config

    answers = Answers(
        address, gm, provider, imap_host, smtp_host, user, password_env, client_id, tenant, relay, is_open
    )
    print(write_config(shell.config_file(context), answers, force))


@app.command(epilog=example("login", "login --paste"))
def login(
    context: Context,
    paste: Annotated[bool, Option("--paste", help="The browser is on another machine.")] = False,
) -> None:
    """Sign in to the mailbox with OAuth2."""
    from pbem.errors import PbemError
    from pbem.mail.oauth import OAuth

    def show(url: str) -> None:
        print(f"Open this in a browser, and sign in as the game's mailbox:\n\n{url}\n", flush=True)

    def ask() -> str:
        return str(typer.prompt("The browser ends on a page that does not load. Paste its address"))

    with shell.opened(context) as service:
        if service.config.oauth2 is None:
            raise PbemError("The config has no [oauth2] section; `pbem init --client-id ID` writes one.")
        OAuth(service.config.oauth2, service.data_dir).sign_in(show, ask if paste else None)
    print("Signed in. `pbem doctor` tests it.")


@app.command(epilog=example("doctor"))
def doctor(
    context: Context,
    wait: Annotated[float, Option(min=0, metavar="SECONDS", help="For the test mail to arrive.")] = 45,
    as_json: AsJson = False,
) -> None:
    """Check the set-up. It tests the config, logins, clock, database and templates, and mails itself."""
    import asyncio

    from pbem.onboarding.doctor import examine

    with shell.opened(context) as service:
        findings = asyncio.run(examine(service, wait))
    failed = [finding for finding in findings if finding.verdict == "FAIL"]
    if as_json:
        shell.print_json({"ok": not failed, "checks": [finding._asdict() for finding in findings]})
    else:
        shell.print_table(["Check", "", "Finding"], findings)
    if failed:
        shell.warn(shell.printable(failed[0].finding))
        raise typer.Exit(1)


@app.command(epilog=example("serve", "serve --once"))
def serve(
    context: Context,
    once: Annotated[bool, Option("--once", help="Read, answer, run what is due, send, and exit.")] = False,
) -> None:
    """Run the daemon, until SIGTERM or Ctrl-C."""
    import asyncio
    import logging
    import os

    from pbem.config import load_config
    from pbem.fork_server import start_fork_server

    os.umask(0o077)
    if not once:
        start_fork_server(bool(load_config(shell.config_file(context)).web))  # its imports then run beside these
    from pbem.daemon import process

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%dT%H:%M:%S%z")
    logging.getLogger("pbem").setLevel(logging.DEBUG if os.environ.get("PBEM_DEBUG") else logging.INFO)
    with shell.opened(context) as service, ExitStack() as beside:
        if service.config.web and not once:
            from pbem.web.server import serving

            beside.enter_context(serving(service))
        asyncio.run(process.serve(service, once))


@app.command(epilog=example("backup pbem-backup.sqlite"))
def backup(context: Context, file: Path, yes: Yes = False) -> None:
    """Copy the whole database to one file, even while the daemon runs."""
    from pbem.store.copying import write_backup

    with shell.opened(context) as service:
        shell.confirm_overwrite(service, file, b"SQLite format 3", yes)
        write_backup(service.database, file)
    print(f"Wrote {file}. It holds every game's secrets, so keep it private.")


@app.command(epilog=example("restore pbem-backup.sqlite --yes"))
def restore(context: Context, file: Path, yes: Yes = False) -> None:
    """Replace everything with a backup. Games are paused and the outbox is held until you have looked."""
    from pbem.config import load_config
    from pbem.hosting.operations import backups, encrypted_mail

    config = load_config(shell.config_file(context))
    shell.confirm(f"Replace every game with those in {file}?", yes)
    backups.require_whole(file)
    damaged = backups.move_damaged_aside(config)
    with shell.opened(context, restoring=True) as service:
        replaced = backups.restore(service, file)
        print(
            f"Restored; what was there before is in {damaged or replaced}.\n"
            "Every game is paused, and mail since the backup will be read again. Check `pbem game show` and\n"
            "`pbem mail list`. `pbem game resume` lets a game and its mail go on; `pbem mail release --drop`\n"
            "first cancels mail that players have had already."
        )
        with service.read() as work:
            for mail in encrypted_mail.unreadable(work):
                shell.warn(
                    shell.printable(f"Mail {mail.id}, from {mail.sender}, cannot be read. {encrypted_mail.NO_KEY}")
                )
