"""The Diplomacy card, which its holder's NEGATE list plays against another House's event."""

from collections.abc import Collection

from games.emperor_wars.round import Round
from games.emperor_wars.state import THREATS
from games.emperor_wars.tables import DIPLOMACY


def negator(now: Round, player: str, card: str, threatened: Collection[str | None]) -> str | None:
    """The House that spends Diplomacy on this card, if one does. The deck has one, so nothing can answer it."""
    for house in now.realm.rivals(player):
        wishes = now.standing(house).negate
        if DIPLOMACY in now.playable(house) and (card in wishes or (THREATS in wishes and house in threatened)):
            now.discard(house, DIPLOMACY)
            return house
    return None
