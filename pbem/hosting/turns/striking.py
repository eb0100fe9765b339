"""Taking a post's words out of the story. The record keeps them, and so still verifies."""

import hashlib
import re

from markupsafe import Markup
from sqlmodel import col, select

from pbem.errors import PbemError
from pbem.hosting.hosted_game import HostedGame
from pbem.store.schema import ReportJob, Seat, Step

_WORDS = re.compile(r"(?m)(?:^ *>(?: .*)?(?:\n\s*|$))+")  # a writer's own words are always a quote block
_QUOTE = re.compile(r"(?m)^ *> .*$")
_LOOKED_BACK = 200


def writer(step: Step) -> str:
    return str(step.given["sheets"][0]["seat"])


def _mark(hosted: HostedGame) -> str:
    return str(hosted.templates.render("archive/struck.j2"))


def _digest(quote: str) -> str:
    return hashlib.sha256(quote.strip().encode()).hexdigest()[:16]


def without_words(hosted: HostedGame, source: str) -> str:
    return _WORDS.sub(lambda _: f"\n{_mark(hosted)}\n", source)


def without_struck_words(hosted: HostedGame, source: str) -> Markup:
    """For markup that is made from the position, which still holds a description that was struck."""
    struck = set(hosted.game.struck_words)
    return Markup(_QUOTE.sub(lambda found: "" if _digest(found[0]) in struck else found[0], str(source)))


def is_struck(hosted: HostedGame, step: Step) -> bool:
    return bool(hosted.game.struck) and _mark(hosted) in step.public


def _may_strike(hosted: HostedGame, step: Step, by: Seat | None) -> bool:
    return by is None or by.role == "gm" or by.name in (*hosted.seating.required, writer(step))


def can_strike(hosted: HostedGame, step: Step, by: Seat) -> bool:
    return step.kind == "turn" and bool(_WORDS.search(step.public)) and _may_strike(hosted, step, by)


def strike(hosted: HostedGame, turn: int | None, by: Seat | None = None) -> int:
    """With no turn, the latest post with words that `by` may strike. With no seat, it is the GM. Gives its number."""
    game, session = hosted.game, hosted.work.session
    if not hosted.pace.is_story:
        raise PbemError(f"{game.name} has no posts to strike; that is for a role-playing table.")
    if session.exec(select(ReportJob.id).where(ReportJob.game_id == game.id)).first():
        raise PbemError("A post is being written out just now. Try again in a moment.")
    posts = select(Step).where(Step.game_id == game.id, Step.kind == "turn").order_by(col(Step.id).desc())
    found = session.exec(posts.limit(_LOOKED_BACK) if turn is None else posts.where(Step.turn == turn))
    step = next((step for step in found if _may_strike(hosted, step, by)), None)
    if step is None:
        whose = " of yours" if by and by.role == "player" and by.name not in hosted.seating.required else ""
        raise PbemError(f"There is no such post{whose}.", mail="Each post's mail ends with its number.")
    if not _WORDS.search(step.public):
        raise PbemError(
            f"Post {step.turn} has no words in the story: it was private or only a roll, or is struck already."
        )
    game.struck_words = [*game.struck_words, *map(_digest, _QUOTE.findall(step.public))]
    step.public = without_words(hosted, step.public)
    game.struck += 1
    hosted.log(f"{by.name if by else 'The GM'} struck the words of post {step.turn}.")
    return step.turn
