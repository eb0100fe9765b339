"""The GM's draft of a turn's result, by mail or at the desk, and their rolls. None goes out before its release."""

import hashlib
from collections.abc import Collection, Sequence

import msgspec
from msgspec.structs import replace
from sqlmodel import col, select

from engine.dice import Dice
from engine.results import MOST_DICE, File, Result, Text, draw
from pbem.errors import PbemError
from pbem.hosting import blobs
from pbem.hosting.hosted_game import HostedGame
from pbem.hosting.moderation import results
from pbem.hosting.statuses import OPEN, Status
from pbem.store.schema import Step

MOST_DRAWS = 500


def require_moderated(hosted: HostedGame) -> None:
    if not hosted.ruleset.is_moderated:
        raise PbemError(f"{hosted.ruleset.title} settles its own turns; that is for a moderated game.")


def require_closed(hosted: HostedGame, turn: int | None = None) -> None:
    """A paused turn counts too, so that the GM can settle one on which a program has failed."""
    game = hosted.game
    require_moderated(hosted)
    if turn not in (None, game.turn):
        raise PbemError(f"That is for turn {turn}, and {game.name} is at turn {game.turn}, so nothing was done.")
    if game.status == Status.RUNNING:
        raise PbemError(f"{game.label} still takes orders.", f"`pbem turn run {game.name}` closes it.")
    hosted.require(Status.CLOSED, Status.PAUSED)


def require_by_hand(hosted: HostedGame, turn: int | None = None) -> None:
    """That the turn waits for the GM's own result."""
    require_closed(hosted, turn)
    if hosted.game.program and hosted.game.status == Status.CLOSED:
        raise PbemError(f"{hosted.game.label} is with its program, which sends the reports itself.")


def kept_state(hosted: HostedGame) -> list[File]:
    """What the last turn left in state/."""
    last = select(Step.given).where(Step.game_id == hosted.game.id, Step.kind == "turn", ~col(Step.void))
    given = hosted.work.session.exec(last.order_by(col(Step.id).desc()).limit(1)).first()
    return blobs.files_of(given["result"]["state"] if given else hosted.game.first_state)


def current(hosted: HostedGame) -> Result:
    draft = hosted.game.draft
    return Result(state=kept_state(hosted)) if draft is None else msgspec.convert(draft, Result)


def _keep(hosted: HostedGame, result: Result) -> None:
    hosted.game.draft, hosted.game.released = msgspec.json.decode(msgspec.json.encode(result)), False


def save(hosted: HostedGame, turn: int, result: Result, uploads: Sequence[blobs.Upload] = ()) -> Result:
    """Rolls that have been made cannot be taken out of it."""
    require_closed(hosted, turn)
    result = results.checked(hosted, replace(result, draws=current(hosted).draws))
    blobs.store(hosted.work, hosted.game.id, uploads, in_result=True)
    _keep(hosted, result)
    return result


def part_for(result: Result, reader: str) -> Text:
    """With no reader, the part for everyone."""
    return result.private.get(reader, Text()) if reader else result.public


def stamp(written: Result | Text) -> str:
    """Shows whether it has changed since a page was shown."""
    return hashlib.sha256(msgspec.json.encode(written)).hexdigest()[:16]


def save_part(
    hosted: HostedGame, turn: int, reader: str, text: Text, uploads: Sequence[blobs.Upload], dropped: Collection[str]
) -> None:
    """The rest of the draft stays. So do this part's files, but for those that are dropped or sent again by name."""
    result, reader = current(hosted), reader and results.exact_seat(hosted, reader)
    gone = {name.lower() for name in (*dropped, *(one.file.name for one in uploads))}
    kept = [file for file in part_for(result, reader).files if file.name.lower() not in gone]
    files = (*kept, *(one.file for one in uploads))
    part = replace(text, files=files) if text.text else Text(files=files)
    result = replace(result, private=result.private | {reader: part}) if reader else replace(result, public=part)
    save(hosted, turn, result, uploads)


def release(hosted: HostedGame, note: str = "") -> None:
    """It is sent as soon as its reports are written."""
    require_by_hand(hosted)
    result = current(hosted)
    if note:
        raise PbemError("A moderated turn takes no note. Write it into the result for everyone.")
    results.require_something(result)
    hosted.become(Status.CLOSED)
    hosted.game.released, hosted.game.remind_at = True, None


def draws(hosted: HostedGame) -> list[tuple[str, str]]:
    """This turn's, each with its outcome."""
    dice = Dice(hosted.seed, hosted.game.turn)
    return [(request, draw(dice, number, request)) for number, request in enumerate(current(hosted).draws, 1)]


def roll(hosted: HostedGame, request: str) -> str:
    """Such as "roll 3d6 for the siege" or "shuffle a, b, c". Each goes into the record, used or not."""
    require_moderated(hosted)
    hosted.require(Status.CLOSED, *OPEN)
    result, request = current(hosted), " ".join(request.split())[:5000]
    if len(result.draws) >= MOST_DRAWS:
        raise PbemError(f"A turn may have {MOST_DRAWS} rolls and shuffles. Roll more dice at a time.")
    try:
        outcome = draw(Dice(hosted.seed, hosted.game.turn), len(result.draws) + 1, request)
    except ValueError:
        raise PbemError(
            f"Write a roll like 3d6+1, of {MOST_DICE} dice at most, or a shuffle like north, south, east."
        ) from None
    _keep(hosted, replace(result, draws=[*result.draws, request]))
    return outcome
