"""What each order means, once it has been read."""

from typing import Literal, TypeAlias

from msgspec import Struct

BATTLE_CARDS = "BATTLE CARDS"
When: TypeAlias = Literal["ALWAYS", "NEVER", "IF NEEDED"]
Ranking: TypeAlias = Literal["TARGET", "LOSSES", "CUTS", "KEEP", "RETREAT", "SHOW"]


class Move(Struct, frozen=True):
    units: tuple[str, ...]  # those that go; with `everything`, those that stay
    everything: bool
    stops: tuple[str, ...]  # the start, any waypoints, the end


class Play(Struct, frozen=True):
    card: str
    target: str | None  # a territory or a rival


class Buy(Struct, frozen=True):
    units: tuple[str, ...]  # none means the whole offer
    place: str


class Discard(Struct, frozen=True):
    cards: tuple[str, ...]


class Cancel(Struct, frozen=True):
    verb: str


class Use(Struct, frozen=True, tag=True, tag_field="order"):
    card: str  # or BATTLE_CARDS
    rival: str | None
    place: str | None
    when: When

    @property
    def subject(self) -> tuple[str | None, ...]:
        return "USE", self.card, self.rival, self.place


class Rank(Struct, frozen=True, tag=True, tag_field="order"):
    """A list in order of preference."""

    verb: Ranking
    names: tuple[str, ...]
    place: str | None = None

    @property
    def subject(self) -> tuple[str | None, ...]:
        return self.verb, self.place


class Extra(Struct, frozen=True, tag=True, tag_field="order"):
    budget: int
    force: int | None
    place: str | None

    @property
    def subject(self) -> tuple[str | None, ...]:
        return ("EXTRA",)


# A standing order replaces an earlier one with the same `subject`, which starts with the verb.
Standing: TypeAlias = Use | Rank | Extra
Action: TypeAlias = Move | Play | Buy | Discard | Cancel | Standing
