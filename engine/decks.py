"""A draw pile with its discards, for cards or chits named by strings."""

from collections.abc import Iterable

from msgspec import Struct

from engine.dice import Stream


class Deck(Struct):
    """The top of `pile` is its first item."""

    pile: list[str]
    discards: list[str] = []

    @classmethod
    def shuffled(cls, cards: Iterable[str], dice: Stream) -> "Deck":
        return cls(dice.shuffled(cards))

    def draw(self, count: int, dice: Stream) -> list[str]:
        """Shuffles the discards in when the pile runs out, and draws short when both do."""
        if len(self.pile) < count and self.discards:
            self.pile += dice.shuffled(self.discards)
            self.discards = []
        count = max(count, 0)
        drawn, self.pile = self.pile[:count], self.pile[count:]
        return drawn

    def discard(self, *cards: str) -> None:
        self.discards.extend(cards)
