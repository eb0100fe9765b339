"""The answers to a request's queries, such as ODDS."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from markupsafe import Markup

from engine.advice import AskAdvice
from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import advice
from pbem.hosting.orders.reading.request import Request
from pbem.hosting.statuses import OPEN
from pbem.hosting.turns import sheets, striking
from pbem.reports.pages import answer_source
from pbem.reports.templates import TemplateFault, built_in_templates
from pbem.store.schema import Seat

MOST_QUERIES = 10
TOO_MANY = f"A mail may have {MOST_QUERIES} queries. Send this in another."


class Answered(NamedTuple):
    text: str
    answer: Any = None
    refusal: str = ""


def answers(hosted: HostedGame, seat: Seat, request: Request) -> Iterator[Answered]:
    view = hosted.view(seat) if request.queries and hosted.game.status in OPEN else None
    think = cache(lambda: advice.think(hosted, seat))
    for query in request.queries[:MOST_QUERIES]:
        try:
            if isinstance(query.action, AskAdvice):
                yield Answered(query.text, think())
            elif view is not None and getattr(query.action, "uses_sheet", False):
                lines = request.forecast.lines if request.forecast else sheets.lines_in_force(hosted, seat)
                orders = sheets.parse_sheet(hosted, seat, lines).orders
                yield Answered(query.text, hosted.ruleset.ask_with_sheet(view, query.action, orders))
            else:
                yield Answered(query.text, hosted.ruleset.ask(view, query.action))
        except (RuleError, PbemError) as error:
            yield Answered(query.text, refusal=str(error))


def worded(hosted: HostedGame, answer: Any, web: bool = False) -> Markup:
    """A GM's override of answer.j2 may be older than the kind of query, and then the built-in one serves."""
    try:
        source = answer_source(hosted.templates, hosted.ruleset, answer, web)
    except TemplateFault:
        source = answer_source(built_in_templates(), hosted.ruleset, answer, web)
    return striking.without_struck_words(hosted, source)
