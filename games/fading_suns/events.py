"""What happens at the table."""

from itertools import pairwise
from typing import Literal

from msgspec import Struct

from engine.events import Event, Refusal
from games.fading_suns.chart import Result
from games.fading_suns.state import HUMAN_RANGE, CharacterSheet, Kind, Prices
from games.fading_suns.tables import TABLES

WRAPPED_LINE = range(60, 81)  # the lengths at which mail clients break a line


class Opened(Event):
    players: tuple[str, ...]


class Joined(Event):
    seat: str


class Left(Event):
    seat: str
    character: str | None  # which passes to the narrator


class Refused(Refusal):
    """Another mail of the same turn made this order impossible. The rest of its mail was dropped."""

    message: str


class Posted(Event):
    """Anything that a seat's mail brought about."""

    by: str


class Said(Posted):
    text: str  # one paragraph, as written
    ooc: Literal["table", "whisper"] | None = None  # where it was said, if out of character

    @property
    def unwrapped(self) -> str:
        """Without the breaks that a mail client put in mid-sentence, which a second wrapping would leave ragged."""
        lines = self.text.split("\n")
        joined = lines[0]
        for above, line in pairwise(lines):
            wrapped = len(above) in WRAPPED_LINE and line[:1].strip() and (above[-1].isalnum() or line[0].islower())
            joined += (" " if wrapped else "\n") + line
        return joined


class SceneBegan(Posted):
    number: int
    title: str


class Nudged(Posted):
    seat: str
    remark: str


class RoundBegan(Posted):
    round: int
    characters: tuple[str, ...]


class CombatEnded(Posted):
    pass


class TurnEnded(Posted):
    """A character has had its turn in the round, with no roll."""

    character: str
    remark: str


class PricesSet(Posted):
    prices: Prices


class Introduced(Posted):
    character: str
    player: str | None


class Renamed(Posted):
    character: str
    was: str


class Revealed(Posted):
    character: str
    sheet: CharacterSheet


class Removed(Posted):
    character: str


class Change(Struct, frozen=True):
    kind: Kind | Literal["weapon", "armour", "shield", "vitality", "award"]
    name: str  # of a trait or a weapon
    old: int | None  # None: it was not on the sheet
    new: int | None  # None: it was dropped

    @property
    def beyond_human(self) -> bool:
        is_trait = self.kind in ("characteristic", "skill", "power")
        return is_trait and self.new is not None and self.new not in HUMAN_RANGE


class SheetChanged(Posted):
    character: str
    changes: list[Change]
    description: str | None = None  # if it changed
    spent: int | None = None  # for a player's character
    budget: int | None = None


class Called(Posted):
    characters: tuple[str, ...]
    traits: tuple[str, ...]
    modifier: int
    remark: str


class Cancelled(Posted):
    character: str


class Term(Struct, frozen=True):
    """One part of a goal's sum."""

    kind: Literal["trait", "goal", "modifier", "call", "aid"]
    name: str  # of a trait or a helper
    value: int


class Damage(Struct, frozen=True):
    weapon_dice: int
    bonus_dice: int  # after any pulling of the punch
    faces: list[int]
    points: int
    goal: int = TABLES.damage_goal


class _Answer(Posted, kw_only=True):
    remark_of_call: bool = False  # the words are the narrator's, from an earlier post


class Rolled(_Answer):
    number: int  # counted apart for each audience
    remark: str


class GoalRolled(Rolled):
    character: str | None  # None for the surroundings
    terms: list[Term]
    result: Result

    @property
    def uncapped_goal(self) -> int:
        return sum(term.value for term in self.terms)


class AidRolled(GoalRolled):
    aided: str


class AttackRolled(GoalRolled):
    weapon: str
    target: str | None
    damage: Damage | None  # None for a miss


class DamageRolled(Rolled):
    target: str | None
    damage: Damage


class DiceRolled(Rolled):
    sides: int
    faces: list[int]
    modifier: int
    total: int


class SpecialDiceRolled(DiceRolled):
    """Fudge dice, exploding dice, or dice of which only some count."""

    notation: str
    dropped: list[int]  # places in `faces`


class Condition(Struct, frozen=True):
    wounds: int
    vitality: int | None
    vitality_left: int | None


class Wounded(Posted):
    character: str
    points: int
    armour: int
    shield: int
    taken: int
    condition: Condition | None  # None: a private blow, which an open sheet does not record


class Healed(Posted):
    character: str
    points: int
    condition: Condition
