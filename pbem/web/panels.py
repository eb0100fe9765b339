"""The parts of a board game's table that cost time to work out. Each is a task for `Host.costly`."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec
from markupsafe import Markup
from msgspec.structs import replace

from engine.board import Board
from engine.ruleset import GameOver, RuleError
from engine.toml_files import as_toml
from engine.trial import Rival
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import drafts, listed_sheet
from pbem.hosting.orders.advice import advice_for
from pbem.hosting.orders.queries import Answered, worded
from pbem.hosting.service import Work
from pbem.hosting.turns import history, sheets
from pbem.reports import markup, svg
from pbem.reports.pages import caveat_words, ending_words, turn_names
from pbem.reports.web_html import Terms, as_web_html
from pbem.store.schema import Seat
from pbem.web import seat_frame
from pbem.web.access import Seated
from pbem.web.seat_frame import part


class Place(NamedTuple):
    name: str
    facts: Markup
    account: Markup  # of the last turn
    had_battle: bool
    had_move: bool
    change: tuple[str | None, str | None] | None  # its former owner and its new one


def _terms(hosted: HostedGame, seat: Seat, board: Board | None) -> Terms:
    terms = seat_frame.terms(hosted, seat)
    return terms.besides([*terms.others, *(site.name for site in (board.sites if board else ()))])


def _places(hosted: HostedGame, seat: Seat, board: Board, last: history.LastTurn) -> Iterator[Place]:
    terms, names = _terms(hosted, seat, board), {"view": hosted.view(seat), "seat": seat.name}
    former = {site.name: site.owner for site in last.before.sites} if last.before else {}
    ends = {move.path[-1] for move in board.moves}
    for site in sorted((site for site in board.sites if site.name), key=lambda site: site.name):
        was = former.get(site.name, None if last.before else site.owner)
        change = (was, site.owner) if was != site.owner else None
        has_news = change or site.at in ends or site.at in board.battles
        told = has_news and part(hosted, "account.j2", terms, place=site.name, events=last.events, **names).strip()
        facts = part(hosted, "place.j2", terms, place=site.name, **names)
        yield Place(
            site.name, facts, Markup(told or ""), bool(told) and site.at in board.battles, site.at in ends, change
        )


def board(work: Work, seated: Seated) -> Iterator[dict[str, Any]]:
    """The map with the last turn on it, what the seat knows of each place, its position, and the ways to win."""
    hosted, seat = seated.load(work)
    view, last = hosted.view(seat), history.last_turn(hosted, seat)
    drawn, status = hosted.ruleset.board(view), hosted.ruleset.waiting(hosted.state)
    terms, places = _terms(hosted, seat, drawn), list(_places(hosted, seat, drawn, last)) if drawn else []
    now = turn_names(seat.name, hosted.game.turn - 1, view, [], [], status)
    title, _, goal = str(hosted.templates.part(hosted.ruleset, "goal.j2", web=True, **now)).strip().partition("\n")
    names: dict[str, Any] = {
        "places": places,
        "position": part(hosted, "report.j2", terms, **now),
        "headlines": part(hosted, "headlines.j2", terms, **last.latest.names | {"view": view}),
        "last_label": last.latest.step.label,
        "turn_of": markup.plain(title.removeprefix("### ")),
        "goal": as_web_html(hosted.templates, goal),
        "term_links": {name: terms.href(name) for name in terms.names},
    }
    if drawn:
        told = {place.name for place in places if place.had_battle}
        drawn = replace(drawn, battles=tuple(site.at for site in drawn.sites if site.name in told))
        names["map"] = svg.draw_table(drawn, [place.name for place in places if place.change])
        names |= {"legend": svg.draw_legend(drawn), "centre": svg.centre_for(drawn, seat.name)}
    yield names


def _for_a_script(value: object) -> Markup:
    """JSON that cannot end its element. It is large, so the worker writes it, and not the web's own thread."""
    return Markup(msgspec.json.encode(value).decode().replace("<", "\\u003c"))


def sheet(work: Work, seated: Seated, text: str) -> Iterator[dict[str, Any]]:
    """All that follows each change of the sheet."""
    hosted, seat = seated.load_open(work)
    ruleset, view, listed = hosted.ruleset, hosted.view(seat), listed_sheet.read(hosted, seat, text)
    given, drawn = sheets.parse_sheet(hosted, seat, listed.forecast.lines).orders, ruleset.board(view)
    terms, expected = _terms(hosted, seat, drawn), listed.forecast.expected
    foreseen = {"forecast": expected, "view": view, "seat": seat.name}
    yield {
        "entries": listed.entries,
        "purses": listed.purses,
        "is_changed": listed.is_changed,
        "is_filed": listed.is_filed,
        "terms": terms,
        "forecast": "" if expected is None else part(hosted, "forecast.j2", terms, **foreseen),
        "arrows": svg.draw_arrows(drawn, ruleset.arrows(view, given)) if drawn else "",
        "choices": _for_a_script(ruleset.choices(view, given)),
    }


def preview(work: Work, seated: Seated, text: str, line: int) -> Iterator[dict[str, Any]]:
    """What would become of one line, if it were added to the sheet."""
    hosted, seat = seated.load_open(work)
    entries, lines = listed_sheet.read(hosted, seat, text).entries, text.split("\n")
    spoilt = [entry.text for entry in entries if entry.kind == "fails" and entry.first != line]
    if spoilt:
        before = listed_sheet.read(hosted, seat, "\n".join(lines[: line - 1] + lines[line:])).entries
        spoilt = [order for order in spoilt if not any(it.kind == "fails" and it.text == order for it in before)]
    yield {"entries": [entry for entry in entries if entry.first == line], "spoilt": spoilt}


def _worded(hosted: HostedGame, seat: Seat, answered: Answered) -> Markup:
    if answered.refusal:
        raise RuleError(answered.refusal)
    source = worded(hosted, answered.answer, web=True)
    return Markup("<h3>{}</h3>").format(answered.text) + as_web_html(
        hosted.templates, source, terms=seat_frame.terms(hosted, seat)
    )


def odds(work: Work, seated: Seated, text: str, only: str | None) -> Iterator[Markup]:
    hosted, seat = seated.load_open(work)
    yield Markup().join(_worded(hosted, seat, answered) for answered in drafts.odds(hosted, seat, text, only))


def answer(work: Work, seated: Seated, text: str, question: str) -> Iterator[Markup]:
    hosted, seat = seated.load_open(work)
    yield _worded(hosted, seat, drafts.answer(hosted, seat, text, question))


def advice(work: Work, seated: Seated) -> Iterator[Markup]:
    hosted, seat = seated.load_open(work)
    terms = _terms(hosted, seat, hosted.ruleset.board(hosted.view(seat)))
    yield hosted.templates.render("web/advice.html.j2", lines=advice_for(seated.asker(work)), terms=terms)


def _in_words(hosted: HostedGame, state: Any) -> str:
    try:
        return as_toml(hosted.ruleset.scenario(state))
    except RuleError:  # it has no scenarios
        return ""


def _rivals_part(hosted: HostedGame, name: str, rival: Rival, names: dict[str, Any]) -> dict[str, Any]:
    """Each of its lines with a kind, as on a sheet, and the turn as it would be told of it."""
    rows = [("error", problem.text, [problem.message]) for problem in rival.parsed.problems]
    rows += [("chat", line.text, []) for line in rival.parsed.chat if line.text]
    for order in rival.parsed.orders:
        caveats = [caveat for caveat in rival.caveats if caveat.line == order.line]
        notes = [caveat_words(hosted.templates, hosted.ruleset, caveat, rival.before, name) for caveat in caveats]
        rows.append(("fails" if any(caveat.fails for caveat in caveats) else "given", order.text, notes))
    theirs = {"seat": name, "view": rival.after, "events": rival.events, "sheet": []}
    return {"rows": rows, "headlines": part(hosted, "headlines.j2", **names | theirs)}


def trial(work: Work, seated: Seated, text: str, rivals: Mapping[str, str | None], roll: int) -> Iterator[Markup]:
    hosted, seat = seated.load_open(work)
    given = drafts.orders_in(hosted, seat, text)
    tried = drafts.try_out(hosted, seat, given, rivals, roll)
    names = turn_names(seat.name, hosted.game.turn, tried.view, tried.events, [one.text for one in given], tried.status)
    drawn, over = hosted.ruleset.board(tried.view), tried.status if isinstance(tried.status, GameOver) else None
    yield hosted.templates.render(
        "web/trial.html.j2",
        ending=over and ending_words(hosted.templates, hosted.ruleset, over.winners, over.reason),
        map=drawn and svg.draw_svg(drawn),
        rivals={name: _rivals_part(hosted, name, rival, names) for name, rival in tried.rivals.items()},
        typed=[name for name, orders in rivals.items() if orders is not None],
        guessed=_in_words(hosted, tried.guessed),
        **{name: part(hosted, f"{name}.j2", **names) for name in ("headlines", "report", "details")},
    )
