"""The public archive: a static site of what a spectator may see, and of everything once a game has ended."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
from markupsafe import Markup
from sqlmodel import col, select

from engine.board import Board
from engine.dice import commitment
from pbem.addresses import ANY_ADDRESS
from pbem.errors import PbemError
from pbem.hosting import steps
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import Status
from pbem.hosting.service import Service
from pbem.mail.compose import PICTURE_ID
from pbem.mail.replies import END_MARKER, MARKER
from pbem.record import SEAL_LENGTH
from pbem.reports import markup
from pbem.reports.chart import chart
from pbem.reports.pages import turn_names
from pbem.reports.picture import draw_png
from pbem.store.tables import Game, Report, Step

_MANIFEST = ".pbem-site.json"
File = tuple[str, str | bytes]


@dataclass
class Turn:
    number: int
    label: str
    body: Markup
    picture: str | None
    scores: dict[str, int]
    seal: str
    sheets: list[dict[str, Any]]  # only once they are public
    readers: list[str]  # seats whose reports are public

    @property
    def page(self) -> str:
        return f"turn-{self.number}.html"


def _game_files(table: GameTable) -> Iterator[File]:
    game, ruleset, templates, session = table.game, table.ruleset, table.templates, table.work.session
    is_open = game.status == Status.ENDED and ruleset.opens_at_end
    every = session.exec(select(Step).where(Step.game_id == game.id).order_by(col(Step.id))).all()
    told = every[:-1] if game.status == Status.HELD else every
    shown = [step for step in told if not step.void and step.kind in ("setup", "turn", "join", "leave")]
    turns: list[Turn] = []
    owners: tuple[str, ...] = tuple(seat.name for seat in table.players)
    for step in shown:
        picture = None
        if step.board:
            board = msgspec.json.decode(step.board, type=Board)
            picture, owners = f"turn-{step.turn}.png", board.owners
            yield picture, draw_png(board)
        body = templates.body(markup.parse(step.public), None, picture)
        sheets = step.given.get("sheets", []) if is_open else []
        label = step.label or "Setup"
        turns.append(Turn(step.turn, label, body, picture, step.scores, step.digest[:SEAL_LENGTH], sheets, []))

    names = {"game": game, "ruleset": ruleset, "root": "../", "seed_hash": commitment(table.seed)}
    if table.pace.is_story:
        sheets_now = turn_names(None, game.turn, table.view(None), [], [], ruleset.waiting(table.state))
        appendix = templates.body(markup.parse(templates.part(ruleset, "appendix.j2", **sheets_now)), None)
        yield "index.html", templates.render("archive/story.html.j2", turns=turns, appendix=appendix, **names)
        return

    by_number = {turn.number: turn for turn in turns}
    standing = select(Report).where(Report.game_id == game.id, col(Report.void).is_(False), Report.seat != "")
    for report in session.exec(standing.order_by(col(Report.id))) if is_open else ():
        turn, stem = by_number[report.turn], f"turn-{report.turn}-{report.seat}"
        turn.readers.append(report.seat)
        back = Markup('<a href="{}">Back to {}</a>').format(turn.page, turn.label)
        page = report.html.replace(f'src="cid:{PICTURE_ID}"', f'src="{stem}.png"').replace(MARKER, str(back))
        yield f"{stem}.html", page.replace(END_MARKER, "").replace("</head>", '<link rel="icon" href="data:,"></head>')
        if report.png:
            yield f"{stem}.png", report.png
    for place, turn in enumerate(turns):
        neighbours = {"previous": turns[place - 1] if place else None, "next": next(iter(turns[place + 1 :]), None)}
        yield turn.page, templates.render("archive/turn.html.j2", turn=turn, **neighbours, **names)
    # A note of the GM's could hold an address, and a record that was scrubbed would not verify.
    record = steps.export(table) if is_open else b""
    has_record = bool(record) and not ANY_ADDRESS.search(record.decode())
    if has_record:
        yield "record.json", record
    yield (
        "index.html",
        templates.render(
            "archive/game.html.j2",
            turns=turns,
            chart=chart([turn.scores for turn in turns], owners),
            interventions=[step for step in told if step.kind in ("edit", "rollback")],
            has_record=has_record,
            **names,
        ),
    )


def _files(service: Service) -> Iterator[File]:
    with service.read() as work:
        listed = select(Game).where(col(Game.practice).is_(False)).order_by(col(Game.id).desc())
        tables = [GameTable(work, game) for game in work.session.exec(listed)]
        for table in tables:
            if table.game.step_id:
                yield from ((f"{table.game.name}/{name}", data) for name, data in _game_files(table))
        name = service.config.service.name
        yield "index.html", work.templates().render("archive/index.html.j2", tables=tables, name=name, root="")


def build_site(service: Service, folder: Path) -> int:
    """Gives the number of pages. Files of an earlier build that are no longer public are removed."""
    manifest, written = folder / _MANIFEST, []
    earlier = json.loads(manifest.read_bytes()) if manifest.exists() else None
    if earlier is None and (folder / "index.html").exists():
        raise PbemError(f"{folder} already holds another site's index.html; choose an empty folder.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, data in _files(service):
            if isinstance(data, str):
                data = (ANY_ADDRESS.sub("(address withheld)", str(data)) if "@" in data else data).encode()
            (folder / name).parent.mkdir(exist_ok=True)
            written.append(name)
            (folder / name).write_bytes(data)
        for name in set(earlier or ()) - set(written):
            if ".." not in name:
                (folder / name.lstrip("/")).unlink(missing_ok=True)
        earlier = []
    finally:
        with suppress(OSError):
            manifest.write_text(json.dumps(sorted({*written, *(earlier or ())})))
    return sum(name.endswith(".html") for name in written)
