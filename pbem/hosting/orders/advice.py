"""ADVICE, by any door. The strong bot thinks for a second or so, so call it in a worker, with no write lock."""

from typing import NamedTuple

from engine.advice import Advice, advise, gives_advice
from engine.ruleset import RuleError
from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.people.access import Asker
from pbem.hosting.turns import sheets
from pbem.reports.pages import advice_lines
from pbem.store.schema import Seat
from pbem.trust import Need


class AdvisedLine(NamedTuple):
    order: str  # in strict spelling
    reason: str  # a sentence or two of plain text


def is_offered(hosted: HostedGame) -> bool:
    return hosted.game.advice and gives_advice(hosted.ruleset)


def advice_for(asker: Asker) -> list[AdvisedLine]:
    """A whole sheet for the asker's seat. None of it is filed."""
    hosted, seat = asker.place(Need.PLAY)
    return [AdvisedLine(*line) for line in advice_lines(hosted.templates, hosted.ruleset, think(hosted, seat))]


def think(hosted: HostedGame, seat: Seat) -> Advice:
    if not gives_advice(hosted.ruleset):
        raise PbemError(f"{hosted.ruleset.title} gives no advice.")
    if not hosted.game.advice:
        raise PbemError("The GM has turned advice off for this game. The order form in your report has lines to copy.")
    if seat.role != "player":
        raise PbemError("Advice is for a player's own seat.")
    sheets.require_open(hosted, seat)
    try:
        return advise(hosted.ruleset, hosted.view(seat))
    except RuleError as error:
        raise PbemError(str(error)) from None
