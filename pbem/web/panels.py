"""The parts of the table that cost time to work out. Each is a task for `Host.costly`, and gives HTML."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from markupsafe import Markup

from engine.ruleset import GameOver, RuleError
from engine.toml_files import as_toml
from pbem.hosting import drafts, receipt_mail
from pbem.hosting.game_table import GameTable
from pbem.hosting.queries import Answered, worded
from pbem.hosting.service import Work
from pbem.reports.pages import ending_words, turn_names
from pbem.reports.svg import draw_arrows, draw_svg
from pbem.reports.web_html import as_web_html
from pbem.web.access import Seated


def part(table: GameTable, name: str, /, **names: Any) -> Markup:
    """One of the ruleset's templates."""
    return as_web_html(table.templates, table.templates.part(table.ruleset, name, **names))


def board(work: Work, seated: Seated) -> Iterator[dict[str, Any]]:
    """The map, what the seat knows of each place, and its position as a report gives it."""
    table, seat = seated.load(work)
    view = table.view(seat)
    drawn = table.ruleset.board(view)
    names = sorted({site.name for site in drawn.sites if site.name}) if drawn else []
    places = {name: part(table, "place.j2", place=name, view=view, seat=seat.name) for name in names}
    status = table.ruleset.waiting(table.state)
    position = part(table, "report.j2", **turn_names(seat.name, table.game.turn - 1, view, [], [], status))
    yield {"map": drawn and draw_svg(drawn, with_buttons=True), "places": places, "position": position}


def outlook(work: Work, seated: Seated, text: str) -> Iterator[dict[str, Any]]:
    """All that follows each change of the sheet."""
    table, seat = seated.load_open(work)
    receipt, choices, arrows = drafts.outlook(table, seat, text)
    forecast = as_web_html(table.templates, receipt_mail.forecast_source(table, seat, receipt))
    drawn = table.ruleset.board(table.view(seat)) if arrows else None
    faults = receipt.errors[: receipt_mail.MOST_ECHOED]
    yield drafts.basis_of(table, seat)._asdict() | {
        "receipt": table.templates.render("web/receipt.html.j2", receipt=receipt, faults=faults, forecast=forecast),
        "arrows": draw_arrows(drawn, arrows) if drawn else "",
        "choices": msgspec.to_builtins(choices),
    }


def _worded(table: GameTable, answered: Answered) -> Markup:
    if answered.refusal:
        raise RuleError(answered.refusal)
    return Markup("<h3>{}</h3>").format(answered.text) + as_web_html(table.templates, worded(table, answered.answer))


def odds(work: Work, seated: Seated, text: str) -> Iterator[Markup]:
    table, seat = seated.load_open(work)
    yield Markup().join(_worded(table, answered) for answered in drafts.odds(table, seat, text))


def answer(work: Work, seated: Seated, text: str, question: str) -> Iterator[Markup]:
    table, seat = seated.load_open(work)
    yield _worded(table, drafts.answer(table, seat, text, question))


def _in_words(table: GameTable, state: Any) -> str:
    try:
        return as_toml(table.ruleset.scenario(state))
    except RuleError:  # it has no scenarios
        return ""


def trial(work: Work, seated: Seated, text: str, rivals: Mapping[str, str | None], roll: int) -> Iterator[Markup]:
    table, seat = seated.load_open(work)
    given = drafts.orders_in(table, seat, text)
    tried = drafts.try_out(table, seat, given, rivals, roll)
    names = turn_names(seat.name, table.game.turn, tried.view, tried.events, [one.text for one in given], tried.status)
    drawn, over = table.ruleset.board(tried.view), tried.status if isinstance(tried.status, GameOver) else None
    yield table.templates.render(
        "web/trial.html.j2",
        ending=over and ending_words(table.templates, table.ruleset, over.winners, over.reason),
        map=drawn and draw_svg(drawn),
        rivals=tried.rivals,
        guessed=_in_words(table, tried.guessed),
        **{name: part(table, f"{name}.j2", **names) for name in ("headlines", "report", "details")},
    )
