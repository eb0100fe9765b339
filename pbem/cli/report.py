"""`pbem report` and `pbem archive`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option

from pbem.cli import shell
from pbem.cli.shell import AsJson, GameName, SeatName, example

app = shell.group("Read or resend a report.")
archive = shell.group("Publish the games as a web site.")
Turn = Annotated[int | None, Option(metavar="N", help="By default the latest. Report 0 is the setup.")]


class Form(StrEnum):
    text = "text"
    html = "html"
    json = "json"


@app.command(epilog=example("report show nova Lortran --turn 2"))
def show(
    context: Context,
    name: GameName,
    seat: SeatName,
    turn: Turn = None,
    form: Annotated[Form, Option("--format", case_sensitive=False)] = Form.text,
    as_json: AsJson = False,
) -> None:
    """Print a report as it was sent."""
    from pbem.hosting.turns.reporting import find_report

    with shell.reading(context, name) as hosted:
        report = find_report(hosted, hosted.seat(seat), turn, held_too=True)
        bodies = {Form.text: report.text, Form.html: report.html, Form.json: report.data}
        print(bodies[Form.json if as_json else form].rstrip("\n"))


@app.command(epilog=example("report resend nova Lortran"))
def resend(context: Context, name: GameName, seat: SeatName, turn: Turn = None) -> None:
    """Mail a report to its player again."""
    from pbem.hosting.turns import reporting

    with shell.changing(context, name) as hosted:
        chosen = hosted.seat(seat)
        report = reporting.find_report(hosted, chosen, turn)
        reporting.send_again(hosted, chosen, report)
        print(f"Report {report.turn} is on its way to {chosen.address}.")


@archive.command(epilog=example("archive build site"))
def build(context: Context, folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Write the static site, with only what may be public."""
    from pbem.publishing.site import build_site

    with shell.opened(context) as service:
        print(f"Wrote {build_site(service, folder)} pages; open {folder / 'index.html'}.")


@archive.command(epilog=example("archive rewrite"))
def rewrite(context: Context) -> None:
    """Write the private report files under the data folder again."""
    from pbem.publishing.archive import rewrite as write_again

    with shell.opened(context) as service:
        write_again(service)
        print(f"Wrote {service.data_dir / 'archive'}.")
