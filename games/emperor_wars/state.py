"""A whole game between two rounds: the realm, and what is hidden."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct
from msgspec.structs import replace

from engine.decks import Deck
from engine.ruleset import Options
from engine.truces import StoredTruces
from games.emperor_wars.realm import Realm
from games.emperor_wars.tables import TABLES, Tables

THREATS = "THREATS"  # in a NEGATE list: any event aimed at the House


class EmperorWarsOptions(Options, frozen=True):
    turn_limit: Annotated[
        int, Meta(ge=4, le=100, description="The last game turn. Each game turn takes two deadlines.")
    ] = 20
    deal: Annotated[
        Literal["classic", "fair"],
        Meta(description="classic deals planets at random; fair gives even holdings, and makes up for weaker powers."),
    ] = "classic"
    house_rules: Annotated[str, Meta(description="A file of changes to the tables, given with --house-rules.")] = ""
    scenario: Annotated[str, Meta(description="A file with the position to start from, given with --scenario.")] = ""


class Standing(Struct):
    """A House's answers to what would be asked at the table. Each field is named for the verb that sets it."""

    keep: tuple[str, ...] = ()
    target: tuple[str, ...] = ()
    duel: tuple[str, ...] = ()
    spy: tuple[str, ...] = ()
    negate: tuple[str, ...] = (THREATS,)
    redraw: int = TABLES.battle.redraw_force
    mercenaries: Literal["PAID", "UNPAID"] = "PAID"
    prefer: tuple[str, ...] = ()
    losses: Literal["MINISTRY", "OWN"] = "MINISTRY"
    vote: tuple[str, ...] = ()
    appoint: dict[str, tuple[str, ...]] = {}  # by ministry

    @classmethod
    def under(cls, tables: Tables) -> "Standing":
        """The defaults."""
        return cls(redraw=tables.battle.redraw_force)

    def copy(self) -> "Standing":
        return replace(self, appoint=dict(self.appoint))


class Sighting(Struct, frozen=True):
    house: str
    turn: int


class Secrets(Struct):
    hand: list[str]  # Fate cards, oldest first
    standing: Standing
    seen: dict[str, Sighting] = {}  # cards that it has seen in a rival's hand, and has not seen leave


class State(Struct):
    realm: Realm
    secrets: dict[str, Secrets]
    fate: Deck
    planet_deck: Deck
    truces: StoredTruces = UNSET
