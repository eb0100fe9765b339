"""One side's cards in a battle, played by its standing orders."""

from collections import Counter
from collections.abc import Sequence

from engine.decks import Deck
from engine.dice import Stream
from games.emperor_wars.events import PlayedCard
from games.emperor_wars.muster import Side
from games.emperor_wars.state import Standing
from games.emperor_wars.tables import SYMBIOTS, WarCard


class Hand:
    def __init__(self, side: Side, standing: Standing, firebirds: int = 0) -> None:
        self.side = side
        self.tables = side.tables
        self.standing = standing
        self.purse = firebirds if standing.mercenaries == "PAID" else 0
        self.table = self.tables.symbiot_card if side.name == SYMBIOTS else self.tables.war_card
        self.dealt: list[str] = []
        self.discarded: list[str] = []
        self.drawn: list[str] = []
        self.played: list[WarCard] = []

    @property
    def held(self) -> list[WarCard]:
        return [self.table[name] for name in self.dealt + self.drawn if name not in self.discarded]

    @property
    def total(self) -> int:
        return self._total(self.played)

    @property
    def shown(self) -> list[PlayedCard]:
        """The played cards by type, each with all that it adds to its printed Force."""
        shown = [PlayedCard(card.name, card.type, card.force, self._bonus(card, self.played)) for card in self.played]
        return sorted(shown, key=lambda card: (card.type, -card.force - card.bonus))

    def redraw(self, deck: Deck, dice: Stream) -> None:
        """Trade in the cards that may not be played, then those beyond the limit of their type, then the weak."""
        best = self._best()
        spare = sorted((card for card in self.held if card not in best), key=lambda c: (self._usable(c), c.force))
        weak = sorted((card for card in best if self._weak(card, best)), key=lambda card: card.force)
        # Ruling: the Symbiot deck can run short, and no discard comes back within a battle.
        self.discarded = [card.name for card in spare + weak][: min(self.tables.battle.redraws, len(deck.pile))]
        self.drawn = deck.draw(len(self.discarded), dice)

    def play(self, deck: Deck, dice: Stream) -> None:
        """A card that draws another is laid down first, and keeps its place whatever it brings."""
        laid: list[WarCard] = []
        self.played = self._best()
        while drawer := next((card for card in self.played if card.draws and card not in laid), None):
            laid.append(drawer)
            self.drawn += deck.draw(drawer.draws, dice)
            self.played = self._best(laid)

    def _usable(self, card: WarCard) -> bool:
        return self.side.may_play(card) and card.cost <= self.purse

    def _weak(self, card: WarCard, play: Sequence[WarCard]) -> bool:
        zealous = _zeal(card, play) or (card.per_holy and any("Holy" in other.traits for other in play))
        return card.force <= self.standing.redraw and not zealous and card.name not in self.standing.prefer

    def _bonus(self, card: WarCard, play: Sequence[WarCard]) -> int:
        return self.side.bonus(card) + _zeal(card, play)

    def _total(self, play: Sequence[WarCard]) -> int:
        return sum(card.force + self._bonus(card, play) for card in play)

    def _best(self, laid: Sequence[WarCard] = ()) -> list[WarCard]:
        """The highest legal total. Types are independent but for Fanaticism, so it is tried both in and out."""
        usable = [card for card in self.held if self._usable(card) and card not in laid]
        fixed = self._filled(laid, [card for card in usable if card.name in self.standing.prefer])
        rest = [card for card in usable if card not in fixed]
        plays = [self._filled(fixed, rest)]
        if fanaticism := [card for card in rest if card.per_holy]:
            plays.append(self._filled(self._filled(fixed, fanaticism), [card for card in rest if not card.per_holy]))
        return max(plays, key=self._total)

    def _filled(self, play: Sequence[WarCard], cards: Sequence[WarCard]) -> list[WarCard]:
        def worth(card: WarCard) -> tuple[int, int, int]:
            return card.force + self._bonus(card, play), card.kills_fleets + card.kills_nobles, -card.cost

        filled, counts = list(play), Counter(card.type for card in play)
        for card in sorted(cards, key=worth, reverse=True):
            affordable = not card.cost or card.cost + sum(other.cost for other in filled) <= self.purse
            if counts[card.type] < self.tables.battle.per_type and affordable:
                counts[card.type] += 1
                filled.append(card)
        return filled


def _zeal(card: WarCard, play: Sequence[WarCard]) -> int:
    """What Fanaticism, if played, adds to this card."""
    return sum(other.per_holy for other in play) if "Holy" in card.traits else 0


def play_hands(attacker: Hand, defender: Hand, dice: Stream) -> None:
    """Deal, redraw and play, the attacker first each time, from decks shuffled for this battle."""
    war = Deck.shuffled(attacker.tables.war_card, dice)
    hands = [
        (hand, Deck.shuffled(hand.table, dice) if hand.side.name == SYMBIOTS else war) for hand in (attacker, defender)
    ]
    for hand, deck in hands:
        hand.dealt = deck.draw(hand.side.cards, dice)
    for hand, deck in hands:
        hand.redraw(deck, dice)
    for hand, deck in hands:
        hand.play(deck, dice)
