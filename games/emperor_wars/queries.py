"""The CARD query."""

from msgspec import Struct

from engine.grammar import Form, Grammar
from games.emperor_wars.slots import SLOTS
from games.emperor_wars.tables import FATE, SYMBIOT, WAR, EventCard, Tech, WarCard


class CardAnswer(Struct, frozen=True):
    """One name may be in two decks."""

    fate: Tech | EventCard | None
    war: WarCard | None
    symbiot: WarCard | None


def _look_up(name: str) -> CardAnswer:
    return CardAnswer(FATE.get(name), WAR.get(name), SYMBIOT.get(name))


QUERIES: Grammar[CardAnswer] = Grammar(
    [Form("CARD <name:any card>", _look_up, "What a Fate, War or Symbiot card does.", "CARD Treachery")], SLOTS
)
