"""What stands around each of a seat's pages, and how such a page learns that there is news."""

from datetime import timedelta
from typing import Any

from markupsafe import Markup
from sqlmodel import func, select

from pbem.hosting.club import overview
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.orders import drafts
from pbem.hosting.people import held_requests, web_sessions
from pbem.hosting.sending import conversations
from pbem.hosting.statuses import Status
from pbem.hosting.turns import history
from pbem.publishing import rulebooks
from pbem.publishing.game_pages import ending_of
from pbem.reports.web_html import Terms, as_web_html
from pbem.store.schema import Report, Seat
from pbem.web.visit import stamp_of


def time_left(hosted: HostedGame) -> timedelta | None:
    """Until the turn really runs."""
    game = hosted.game
    return game.due_at - hosted.work.now if game.due_at and game.status == Status.RUNNING else None


def stamp(hosted: HostedGame, seat: Seat) -> str:
    """Of all that the seat's pages show. A rival's sheet is no part of it."""
    game, work, sheet = hosted.game, hosted.work, hosted.sheet(seat)
    report = work.session.exec(select(func.max(Report.id)).where(*history.sent_to(hosted, seat))).one()
    return stamp_of(
        (game.status, game.turn, game.closes_at, game.due_at, game.struck, game.maker_id, report),
        None if hosted.pace.is_story else game.step_id,
        (seat.sheet_id, seat.sheet_faulty, seat.guesses, seat.held_id, seat.later_sheets, seat.wait, seat.draw),
        sheet and sheet.checked,
        [(other.name, other.player_id) for other in hosted.players],
        conversations.latest_id(work, [seat.id]),
    )


def heading(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    return {
        "mine": overview.for_its_player(hosted, seat),
        "path": web_sessions.table_path(hosted, seat),
        "pace": hosted.pace,
        "left": time_left(hosted),
        "runs_early": hosted.early_run_for(seat),
        "unread": conversations.unread(hosted.work, seat),
    }


def frame(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    names = heading(hosted, seat)
    names |= {"pulse": f"{names['path']}/pulse", "stamp": stamp(hosted, seat), "rulebook": f"{names['path']}/rules"}
    return names | {"keeps": f"{hosted.game.created_at:%y%m%d%H%M%S}/{seat.id}/{seat.player_id}"}  # names its drafts


def filing_facts(hosted: HostedGame, seat: Seat) -> dict[str, Any]:
    """For the bar that says how a seat's orders stand."""
    return {
        "closed": drafts.why_closed(hosted, seat),
        "ending": ending_of(hosted),
        "has_sheet": hosted.sheet(seat) is not None,
        "is_holding": hosted.game.early is not None and (seat.sheet_faulty or bool(seat.guesses)),
        "is_waiting": hosted.game.early is not None and seat.wait,
        "is_minded": hosted.in_care(seat),
        "held": held_requests.held_lines(hosted.work, seat),
        "note": seat.note,
    }


def terms(hosted: HostedGame, seat: Seat) -> Terms:
    found = rulebooks.terms(hosted.templates, hosted.ruleset, f"{web_sessions.table_path(hosted, seat)}/rules")
    return found.besides(other.name for other in hosted.players)


def part(hosted: HostedGame, name: str, linked: Terms | None = None, /, **names: Any) -> Markup:
    """One of the ruleset's templates."""
    source = hosted.templates.part(hosted.ruleset, name, web=True, **names)
    return as_web_html(hosted.templates, source, terms=linked)
