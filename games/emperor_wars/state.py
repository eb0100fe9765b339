"""A whole game between two rounds: the realm, and what is hidden."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from engine.decks import Deck
from engine.ruleset import Options
from games.emperor_wars.realm import Realm
from games.emperor_wars.tables import BATTLE

THREATS = "THREATS"  # in a NEGATE list: any event aimed at the House


class EmperorWarsOptions(Options, frozen=True):
    turn_limit: Annotated[
        int, Meta(ge=4, le=100, description="The last game turn. Each game turn takes two deadlines.")
    ] = 20


class Standing(Struct):
    """A House's answers to what would be asked at the table. Each field is named for the verb that sets it."""

    keep: tuple[str, ...] = ()
    target: tuple[str, ...] = ()
    duel: tuple[str, ...] = ()
    spy: tuple[str, ...] = ()
    negate: tuple[str, ...] = (THREATS,)
    redraw: int = BATTLE.redraw_force
    mercenaries: Literal["PAID", "UNPAID"] = "PAID"
    prefer: tuple[str, ...] = ()
    losses: Literal["MINISTRY", "OWN"] = "MINISTRY"
    vote: tuple[str, ...] = ()
    appoint: dict[str, tuple[str, ...]] = {}  # by ministry


class Secrets(Struct):
    hand: list[str]  # Fate cards, oldest first
    standing: Standing


class State(Struct):
    realm: Realm
    secrets: dict[str, Secrets]
    fate: Deck
    planet_deck: Deck
