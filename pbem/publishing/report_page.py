"""A seat's report for a page. It is told anew from its events, since the stored one is written for mail."""

import msgspec
from markupsafe import Markup

from engine.ruleset import GameOver
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.turns import history
from pbem.reports.pages import ending_words
from pbem.reports.results import for_a_page
from pbem.reports.web_html import Terms, as_web_html, mailed_body
from pbem.store.schema import Report


def map_frame(hosted: HostedGame, address: str) -> Markup:
    return hosted.templates.macro("archive/frame.html.j2", "map_picture", {}, {"address": address})


def report_html(hosted: HostedGame, report: Report, picture: str | None, terms: Terms, folder: str = "") -> Markup:
    """`picture` is the address of its map, and `folder` that of its files."""
    told, templates, ruleset = history.telling_of(hosted, report), hosted.templates, hosted.ruleset
    drawn, board = map_frame(hosted, picture) if picture else None, ruleset.board(told.view)
    files = blobs.files_of(report.files)
    if told.events is None:
        return for_a_page(mailed_body(report.html, drawn), files, folder)
    terms = terms.besides(site.name for site in (board.sites if board else ()))
    data, over = msgspec.json.decode(report.data), told.status if isinstance(told.status, GameOver) else None
    parts = {
        name: as_web_html(templates, templates.part(ruleset, f"{name}.j2", web=True, **told.names), drawn, terms)
        for name in ("headlines", "report", "details")
    }
    page = templates.render(
        "archive/told.html.j2",
        **parts,
        ending=over and ending_words(templates, ruleset, over.winners, over.reason),
        origin=told.sheet and told.sheet["origin"],
        was_silent=not told.sheet and told.step.before.get(report.seat, {}).get("awaited", False),
        after_edit=told.step.kind == "edit",
        replaces=data["replaces_earlier"],
        note=data["note"],
        not_run=data.get("not_run", []),
        seal=data["seal"],
        has_standing_orders=not ruleset.is_moderated,
    )
    return for_a_page(page, files, folder)
