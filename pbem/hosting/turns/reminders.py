"""Reminding those who keep a turn, or a table, waiting."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any

from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people import held_requests
from pbem.hosting.sending.outbox import tell
from pbem.hosting.statuses import Status
from pbem.hosting.turns import closing
from pbem.hosting.turns.deadlines import missing
from pbem.store.schema import Seat

OWED_REMINDER = timedelta(days=2)


def watch_what_is_owed(hosted: HostedGame, before: Sequence[str], reminder: datetime | None) -> None:
    """After a post. Whoever keeps the table waiting is reminded once, two days after it last began to wait anew."""
    owing = hosted.ruleset.owing(hosted.state)
    hosted.game.remind_at = hosted.work.now + OWED_REMINDER if {*owing} - {*before} else reminder if owing else None


def remind(hosted: HostedGame) -> None:
    game = hosted.game
    game.remind_at = None
    if game.status == Status.CLOSED:
        closing.remind_the_gms(hosted)
    if game.status == Status.RUNNING and not hosted.pace.has_deadlines:
        for seat in map(hosted.seat, hosted.ruleset.owing(hosted.state)):
            text = hosted.templates.part(hosted.ruleset, "reminder.j2", view=hosted.view(seat), seat=seat.name)
            tell(hosted, seat, "owed", kind="reminder", text=text)
    if game.status == Status.RUNNING and game.deadline and game.deadline > hosted.work.now:
        silent = missing(hosted)
        hosted.make_news("owing")
        for seat in hosted.players:
            if seat in silent or (seat.guesses and seat.address):
                _remind_of_orders(hosted, seat, seat in silent)


def _remind_of_orders(hosted: HostedGame, seat: Seat, is_silent: bool) -> None:
    """A CONFIRM in reply does what it shows: the seat's own guesses, or else the request that is held for it."""
    work = hosted.work
    held = (
        held_requests.hold_guesses(work, seat, seat.guesses) if seat.guesses else held_requests.held_orders(work, seat)
    )
    below: list[tuple[str, dict[str, Any]]] = []
    if held and not seat.guesses:
        below += [("still_held", {"lines": held_requests.all_lines(held)}), ("request_number", {"number": held.id})]
    if held and (guesses := held.request.get("guesses")):
        below.append(("still_guessed", {"guesses": guesses}))
    notice = "reminder" if is_silent else "reminder_of_guesses"
    tell(hosted, seat, notice, kind="reminder", held=held, below=below, in_care=hosted.in_care(seat))
