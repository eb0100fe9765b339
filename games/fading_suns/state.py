"""What a campaign remembers. The story is not here: it is the events of its turns."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from engine.events import EVERYONE, Audience
from engine.ruleset import Options
from games.fading_suns.tables import Tables, tables_of

NARRATOR = "Narrator"
NARRATOR_ONLY: Audience = (NARRATOR,)
HUMAN_RANGE = range(1, 11)
MOST_POINTS = 9999
MOST_COST = 99

Kind: TypeAlias = Literal["characteristic", "skill", "power"]


class TableOptions(Options, frozen=True, kw_only=True):
    budget: Annotated[int, Meta(ge=0, le=MOST_POINTS, description="points for each player's character")] = 120
    characteristic_cost: Annotated[int, Meta(ge=0, le=MOST_COST, description="points a characteristic level")] = 3
    skill_cost: Annotated[int, Meta(ge=0, le=MOST_COST, description="points a skill level")] = 1
    power_cost: Annotated[int, Meta(ge=0, le=MOST_COST, description="points a psychic power level")] = 2
    house_rules: Annotated[str, Meta(description="a TOML file laid over the tables")] = ""


class Prices(Struct, frozen=True):
    budget: int
    per_level: dict[Kind, int]


class Trait(Struct, frozen=True):
    kind: Kind
    level: int


class CharacterSheet(Struct):
    description: str = ""
    traits: dict[str, Trait] = {}
    weapons: dict[str, int] = {}  # each one's dice
    armour: int = 0
    shield: int = 0
    vitality: int | None = None  # when unhurt; without one, wounds are only counted
    wounds: int = 0
    awarded: int = 0  # points on top of the table's budget
    in_play: bool = False  # it has rolled before the whole table

    def levels(self, kind: Kind) -> dict[str, int]:
        return {name: trait.level for name, trait in self.traits.items() if trait.kind == kind}

    def cost(self, prices: Prices) -> int:
        return sum(trait.level * prices.per_level[trait.kind] for trait in self.traits.values())

    def budget(self, prices: Prices) -> int:
        return prices.budget + self.awarded

    @property
    def vitality_left(self) -> int | None:
        return None if self.vitality is None else max(0, self.vitality - self.wounds)


class Call(Struct, frozen=True):
    """A roll that the narrator has asked for."""

    to: Audience
    traits: tuple[str, ...]
    modifier: int
    remark: str


class Aid(Struct, frozen=True):
    """A complementary roll that waits for the roll it helps. A failed one waits too, so that it is not tried again."""

    to: Audience
    helper: str
    victory_points: int


class Character(Struct):
    name: str
    player: str | None  # None for the narrator's
    sheet: CharacterSheet
    known_to: Audience  # who has heard the name
    open: bool  # everyone may read the sheet
    calls: list[Call] = []
    aids: list[Aid] = []
    left_by: str | None = None  # the seat that gets it back if it is taken again
    fighting: bool = False  # the table expects it to act in each round
    acted: list[Audience] = []  # who saw it act in this round

    @property
    def readers(self) -> Audience:
        return EVERYONE if self.open else NARRATOR_ONLY


class Campaign(Struct):
    prices: Prices
    players: list[str]
    characters: list[Character] = []
    scene: int = 0
    # Rolls so far before each audience. Each has its own series, so that no gap in the numbers betrays a secret roll.
    rolls: dict[str, int] = {}
    scene_title: str = ""
    posted: list[str] = []  # the seats that have posted to the story in this scene
    round: int = 0  # of combat; 0 outside a fight
    departed: list[str] = []  # seats that were left, and not taken again
    house_rules: str = ""

    @property
    def tables(self) -> Tables:
        return tables_of(self.house_rules)

    def character_of(self, seat: str) -> Character | None:
        return next((character for character in self.characters if character.player == seat), None)

    def end_combat(self) -> None:
        self.round = 0
        for character in self.characters:
            character.fighting, character.acted = False, []


def circle(*seats: str) -> Audience:
    """A private audience, spelt one way. Ruling: the narrator is in every one, so no roll escapes the narrator."""
    return (NARRATOR, *sorted(set(seats) - {NARRATOR}))


def hears(seat: str | None, audience: Audience) -> bool:
    return audience == EVERYONE or seat in audience


def covers(wide: Audience, narrow: Audience) -> bool:
    return all(hears(seat, wide) for seat in narrow)
