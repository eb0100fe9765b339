"""The forecast of a request's sheet, and the answers to its queries."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from markupsafe import Markup

from engine.ruleset import RuleError
from pbem.hosting import sheets
from pbem.hosting.game_table import GameTable
from pbem.hosting.lifecycle import OPEN
from pbem.hosting.parsing.request import Request
from pbem.hosting.receipts import Forecast, Receipt
from pbem.hosting.revising import revise
from pbem.hosting.sheets import forecast_of
from pbem.reports.templates import TemplateFault, built_in_templates
from pbem.store.tables import Seat

MOST_QUERIES = 10
TOO_MANY = f"A mail may have {MOST_QUERIES} queries. Send this in another."


class Answered(NamedTuple):
    text: str
    answer: Any = None
    refusal: str = ""


def forecast(table: GameTable, seat: Seat, request: Request) -> Forecast | None:
    revision = revise(table, seat, request, Receipt()) if table.pace.has_sheets else None
    return forecast_of(table, seat, revision.lines) if revision and revision.lines is not None else None


def answers(table: GameTable, seat: Seat, request: Request) -> Iterator[Answered]:
    view = table.view(seat) if request.queries and table.game.status in OPEN else None
    for query in request.queries[:MOST_QUERIES]:
        try:
            if view is not None and getattr(query.action, "uses_sheet", False):
                lines = request.forecast.lines if request.forecast else sheets.lines_in_force(table, seat)
                orders = sheets.parse_sheet(table, seat, lines).orders
                yield Answered(query.text, table.ruleset.ask_with_sheet(view, query.action, orders))
            else:
                yield Answered(query.text, table.ruleset.ask(view, query.action))
        except RuleError as error:
            yield Answered(query.text, refusal=str(error))


def worded(table: GameTable, answer: Any) -> Markup:
    """A GM's override of answer.j2 may be older than the kind of query, and then the built-in one serves."""
    try:
        return table.templates.part(table.ruleset, "answer.j2", answer=answer)
    except TemplateFault:
        return built_in_templates().part(table.ruleset, "answer.j2", answer=answer)
