"""The parts of the table that cost time to work out. Each is a task for `Host.costly`, and gives HTML."""

from collections.abc import Iterator, Mapping
from typing import Any

import msgspec
from markupsafe import Markup

from engine.ruleset import GameOver, RuleError
from engine.toml_files import as_toml
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import drafts, receipt_mail, receipts
from pbem.hosting.orders.queries import Answered, worded
from pbem.hosting.service import Work
from pbem.reports.pages import ending_words, turn_names
from pbem.reports.svg import draw_arrows, draw_svg
from pbem.reports.web_html import as_web_html
from pbem.web.access import Seated


def part(hosted: HostedGame, name: str, /, **names: Any) -> Markup:
    """One of the ruleset's templates."""
    return as_web_html(hosted.templates, hosted.templates.part(hosted.ruleset, name, **names))


def board(work: Work, seated: Seated) -> Iterator[dict[str, Any]]:
    """The map, what the seat knows of each place, and its position as a report gives it."""
    hosted, seat = seated.load(work)
    view = hosted.view(seat)
    drawn = hosted.ruleset.board(view)
    names = sorted({site.name for site in drawn.sites if site.name}) if drawn else []
    places = {name: part(hosted, "place.j2", place=name, view=view, seat=seat.name) for name in names}
    status = hosted.ruleset.waiting(hosted.state)
    position = part(hosted, "report.j2", **turn_names(seat.name, hosted.game.turn - 1, view, [], [], status))
    yield {"map": drawn and draw_svg(drawn, with_buttons=True), "places": places, "position": position}


def outlook(work: Work, seated: Seated, text: str) -> Iterator[dict[str, Any]]:
    """All that follows each change of the sheet."""
    hosted, seat = seated.load_open(work)
    receipt, choices, arrows = drafts.outlook(hosted, seat, text)
    forecast = as_web_html(hosted.templates, receipt_mail.forecast_source(hosted, seat, receipt))
    drawn = hosted.ruleset.board(hosted.view(seat)) if arrows else None
    faults = receipt.errors[: receipts.MOST_ECHOED]
    yield drafts.basis_of(hosted, seat)._asdict() | {
        "receipt": hosted.templates.render("web/receipt.html.j2", receipt=receipt, faults=faults, forecast=forecast),
        "arrows": draw_arrows(drawn, arrows) if drawn else "",
        "choices": msgspec.to_builtins(choices),
    }


def _worded(hosted: HostedGame, answered: Answered) -> Markup:
    if answered.refusal:
        raise RuleError(answered.refusal)
    return Markup("<h3>{}</h3>").format(answered.text) + as_web_html(hosted.templates, worded(hosted, answered.answer))


def odds(work: Work, seated: Seated, text: str) -> Iterator[Markup]:
    hosted, seat = seated.load_open(work)
    yield Markup().join(_worded(hosted, answered) for answered in drafts.odds(hosted, seat, text))


def answer(work: Work, seated: Seated, text: str, question: str) -> Iterator[Markup]:
    hosted, seat = seated.load_open(work)
    yield _worded(hosted, drafts.answer(hosted, seat, text, question))


def _in_words(hosted: HostedGame, state: Any) -> str:
    try:
        return as_toml(hosted.ruleset.scenario(state))
    except RuleError:  # it has no scenarios
        return ""


def trial(work: Work, seated: Seated, text: str, rivals: Mapping[str, str | None], roll: int) -> Iterator[Markup]:
    hosted, seat = seated.load_open(work)
    given = drafts.orders_in(hosted, seat, text)
    tried = drafts.try_out(hosted, seat, given, rivals, roll)
    names = turn_names(seat.name, hosted.game.turn, tried.view, tried.events, [one.text for one in given], tried.status)
    drawn, over = hosted.ruleset.board(tried.view), tried.status if isinstance(tried.status, GameOver) else None
    yield hosted.templates.render(
        "web/trial.html.j2",
        ending=over and ending_words(hosted.templates, hosted.ruleset, over.winners, over.reason),
        map=drawn and draw_svg(drawn),
        rivals=tried.rivals,
        guessed=_in_words(hosted, tried.guessed),
        **{name: part(hosted, f"{name}.j2", **names) for name in ("headlines", "report", "details")},
    )
