"""Cards that cancel a rival's card, played by standing order since nobody is there to ask."""

from collections.abc import Collection

from engine.events import EVERYONE
from games.warp_empires.events import CardNegated
from games.warp_empires.module import Effect
from games.warp_empires.turn import Turn


def negated(
    turn: Turn, seat: str, card: str, effect: Effect, victims: Collection[str], places: Collection[str]
) -> bool:
    """Whether a rival cancels the card that `seat` has just played. Its victims have the first chance."""
    for rival in sorted(turn.priority, key=lambda rival: rival not in victims):
        answer = rival != seat and _answer(turn, rival, seat, effect, rival in victims, places)
        if not answer:
            continue
        turn.spend(rival, answer)
        turn.events.append(CardNegated(EVERYONE, rival, answer, seat, card))
        if not (turn.module.cards[answer].intrigue and negated(turn, rival, answer, "negate_intrigue", [seat], ())):
            return True
    return False


def _answer(turn: Turn, seat: str, rival: str, effect: Effect, needed: bool, places: Collection[str]) -> str | None:
    player = turn.players[seat]
    for name in player.hand:
        card = turn.module.cards[name]
        if card.effect != effect or (card.spell and not turn.has_wizard(seat)):
            continue
        if lines := turn.commitment(seat, name, [rival, *places]):
            lines[0].done()
            return name
        when = player.policy(name, card, rival, places)
        if when == "ALWAYS" or (when == "IF NEEDED" and needed):
            return name
    return None
