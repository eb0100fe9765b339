"""A ruleset's wording with no host around it: for its author, its tests and `pbem ask`."""

from typing import Any

from engine.forms import Order
from engine.lines import read_line, read_lines
from engine.playtest import Playtest
from engine.ruleset import AnyRuleset
from pbem.errors import PbemError
from pbem.reports import markup
from pbem.reports.guard import Guard
from pbem.reports.pages import Page, answer_source, caveat_words, lay_out, ruleset_parts, turn_names
from pbem.reports.templates import built_in_templates
from pbem.reports.text import as_text


def preview(game: Playtest, seat: str | None) -> Page:
    """The report of the last turn played; with no seat, the public page."""
    view = game.view(seat)
    sheet = [order.text for sheet in game.sheets if sheet.seat == seat for order in sheet.orders]
    names = turn_names(seat, game.turn, view, game.seen_by(seat), sheet, game.waiting)
    source = "\n\n".join(ruleset_parts(built_in_templates(), game.ruleset, names).values())
    return lay_out(
        built_in_templates(),
        source,
        Guard(game.ruleset, view if seat else None, english=False),
        game.ruleset.board(view),
        seat,
    )


def forecast_text(ruleset: AnyRuleset, view: Any, seat: str, orders: str) -> str:
    """What a receipt would say of the sheet: its caveats, and then the forecast."""
    templates, parsed = built_in_templates(), ruleset.parse(view, read_lines(orders)).orders
    forecast, texts = ruleset.forecast(view, parsed), {order.line: order.text for order in parsed}
    caveats = [
        (caveat.line, texts[caveat.line], caveat.fails, caveat_words(templates, ruleset, caveat, view, seat))
        for caveat in ruleset.caveats(view, parsed, forecast)
    ]
    source = templates.render("mail/caveats.j2", caveats=caveats)
    source += templates.part(ruleset, "forecast.j2", forecast=forecast, view=view, seat=seat)
    return as_text(markup.parse(source), Guard(ruleset, view))


def read_query(ruleset: AnyRuleset, view: Any, query: str) -> Order[Any]:
    if ruleset.queries is None:
        raise PbemError(f"{ruleset.title} answers no queries.")
    read = ruleset.queries.read(view, read_line(query.strip().removeprefix("/")))
    if isinstance(read, Order):
        return read
    examples = " or ".join(f'"{form.example}"' for form in ruleset.queries.reference)
    raise PbemError(read.message if read else f"{ruleset.title} has no such query; try {examples}.")


def ask(ruleset: AnyRuleset, view: Any, query: str) -> Any:
    return ruleset.ask(view, read_query(ruleset, view, query).action)


def answer_text(ruleset: AnyRuleset, view: Any, query: str) -> str:
    source = answer_source(built_in_templates(), ruleset, ask(ruleset, view, query))
    return as_text(markup.parse(source), Guard())
