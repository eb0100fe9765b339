"""What a mail can do. Names are as typed: a mail may use a character or a trait that it has only just made."""

from typing import Literal

from msgspec import Struct

from games.fading_suns.handfuls import Handful
from games.fading_suns.state import Kind

ANY_WEAPON = "weapon"


class Goal(Struct, frozen=True):
    names: tuple[str, ...]  # traits, or in an attack a weapon
    modifiers: tuple[int, ...] = ()


class Entry(Struct, frozen=True):
    """A trait with its level, or a weapon with its dice."""

    name: str
    number: int


class Persona(Struct, frozen=True):
    name: str
    description: str


class Action(Struct, frozen=True, kw_only=True, tag=True):
    secret: bool = False  # this one command is between its writer and the narrator
    remark: str = ""  # what followed the comment mark


class Say(Action, frozen=True):
    text: str


class Whisper(Action, frozen=True):
    seats: tuple[str, ...]


class EndWhisper(Action, frozen=True):
    pass


class OutOfCharacter(Action, frozen=True):
    text: str | None  # None: all the prose that follows


class InCharacter(Action, frozen=True):
    pass


class Nudge(Action, frozen=True):
    seats: tuple[str, ...] | None  # None is all for whom the table waits


class BeginScene(Action, frozen=True):
    title: str


class NameCharacter(Action, frozen=True):
    persona: Persona


class Rename(Action, frozen=True):
    character: str
    persona: Persona


class MakeNpc(Action, frozen=True):
    persona: Persona


class Reveal(Action, frozen=True):
    character: str


class Remove(Action, frozen=True):
    character: str


class SetTraits(Action, frozen=True):
    kind: Kind
    traits: tuple[Entry, ...]
    character: str | None


class SetWeapons(Action, frozen=True):
    weapons: tuple[Entry, ...]
    character: str | None


class SetDefence(Action, frozen=True):
    kind: Literal["armour", "shield", "vitality"]
    n: int
    character: str | None


class Drop(Action, frozen=True):
    name: str
    character: str | None


class SetBudget(Action, frozen=True):
    points: int


class SetCost(Action, frozen=True):
    kind: Kind
    points: int


class Award(Action, frozen=True):
    character: str
    points: int
    by: str | None = None


class CallFor(Action, frozen=True):
    characters: tuple[str, ...] | None  # None is everyone
    goal: Goal


class Cancel(Action, frozen=True):
    character: str


class RollGoal(Action, frozen=True):
    character: str | None
    goal: Goal | None = None  # None answers a call


class RollBareGoal(Action, frozen=True):
    number: tuple[int, ...]  # the goal, then its modifiers


class RollDice(Action, frozen=True):
    dice: Handful


class RollAid(Action, frozen=True):
    aided: str
    goal: Goal
    character: str | None


class Attack(Action, frozen=True):
    target: str | None
    weapon: Goal  # ANY_WEAPON is the only one carried
    goal: Goal | None
    pull: int | None
    character: str | None


class RollDamage(Action, frozen=True):
    n: int
    character: str | None


class Wound(Action, frozen=True):
    character: str
    points: int
    by: str | None = None  # a word that parts the name from the number


class Heal(Action, frozen=True):
    character: str
    points: int
    by: str | None = None


class OpenRound(Action, frozen=True):
    characters: tuple[str, ...] | None  # None: those of the last round, or at first the players'


class EndCombat(Action, frozen=True):
    pass


class Done(Action, frozen=True):
    character: str | None
