"""`pbem mail`"""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.shell import AsJson, Yes, example

app = shell.group("The inbox, the outbox and mail set aside.")
Id = Annotated[str, Argument(metavar="ID", help="From `pbem mail list`.")]
Status = StrEnum("Status", "new done ignored aside waiting checking queued sent failed cancelled")


@app.command("list", epilog=example("mail list --status aside"))
def list_mail(
    context: Context,
    status: Status | None = None,
    limit: Annotated[int, Option(min=1, max=10**9, metavar="N", help="The latest N of each box.")] = 50,
    as_json: AsJson = False,
) -> None:
    """The latest mail in and out, with all that is set aside or has failed."""
    from pbem.hosting.operations import stored_mail

    with shell.opened(context) as service, service.read() as work:
        rows = stored_mail.listing(work, status, limit)
    if as_json:
        shell.print_json(rows)
    else:
        cells = (
            [r["id"], r["at"][5:16].replace("T", " "), r["status"], r["address"], r["subject"], r["note"]] for r in rows
        )
        shell.print_table(["Id", "UTC", "Status", "From or to", "Subject", "Note"], cells, "There is no such mail.")


@app.command(epilog=example("mail show 17", "mail show out-40"))
def show(context: Context, name: Id, as_json: AsJson = False) -> None:
    """One mail's text, without passwords or tokens."""
    from pbem.hosting.operations import stored_mail

    with shell.opened(context) as service, service.read() as work:
        details = stored_mail.details(work, stored_mail.find(work, name))
    if as_json:
        shell.print_json(details)
    else:
        text = details.pop("text")
        print(
            shell.printable(
                "".join(f"{key.title()}: {value}\n" for key, value in details.items() if value) + f"\n{text}"
            )
        )


@app.command(epilog=example("mail retry 17"))
def retry(context: Context, name: Id) -> None:
    """Deal with a mail that was set aside or ignored, or send one that failed, once more."""
    from pbem.hosting.operations import stored_mail

    with shell.opened(context) as service:
        with service.write() as work:
            stored_mail.retry(work, stored_mail.find(work, name))
        print("The daemon will try it again.")
        shell.follow_up(service)


@app.command(epilog=example("mail release", "mail release --drop --yes"))
def release(
    context: Context,
    drop: Annotated[bool, Option("--drop", help="Cancel what is queued, as it went out before the restore.")] = False,
    yes: Yes = False,
) -> None:
    """Let the outbox send again after a restore."""
    from pbem.hosting.operations import stored_mail

    shell.confirm("Cancel every mail that is queued?", yes or not drop)
    with shell.opened(context) as service:
        with service.write() as work:
            stored_mail.release(work, drop)
        print("The outbox is no longer held.")
        shell.follow_up(service)
