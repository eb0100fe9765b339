"""What a sheet would do, and which of its lines will fail."""

from markupsafe import Markup

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders.next_sheet import revise
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.orders.receipts import Forecast, OrderWarning, Receipt
from pbem.hosting.turns.sheets import parse_sheet
from pbem.reports.pages import caveat_words
from pbem.store.schema import Seat


def forecast(hosted: HostedGame, seat: Seat, request: Request) -> Forecast | None:
    revision = revise(hosted, seat, request, Receipt()) if hosted.pace.has_sheets else None
    return forecast_of(hosted, seat, revision.lines) if revision and revision.lines is not None else None


def in_words(hosted: HostedGame, seat: Seat, found: Forecast) -> Markup:
    if found.words is not None or found.expected is None:
        return found.words or Markup()
    facts = {"forecast": found.expected, "view": hosted.view(seat), "seat": seat.name}
    return hosted.templates.part(hosted.ruleset, "forecast.j2", **facts)


def forecast_of(hosted: HostedGame, seat: Seat, lines: list[str]) -> Forecast:
    ruleset, view, parsed = hosted.ruleset, hosted.view(seat), parse_sheet(hosted, seat, lines)
    expected = ruleset.forecast(view, parsed.orders)
    warnings = [OrderWarning(problem.line, problem.text, problem.message, True) for problem in parsed.problems]
    for caveat in ruleset.caveats(view, parsed.orders, expected):
        message = caveat_words(hosted.templates, ruleset, caveat, view, seat.name)
        warnings.append(OrderWarning(caveat.line, lines[caveat.line - 1], message, caveat.fails))
    return Forecast(lines, expected, sorted(warnings))
