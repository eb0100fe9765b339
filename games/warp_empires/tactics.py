"""Which battle cards a side plays "if needed": judged on the two stacks, before the enemy's cards."""

from collections.abc import Sequence
from itertools import combinations

from games.warp_empires.combat import Field, Side
from games.warp_empires.module import REBELS


def needed_cards(field: Field, side: Side, other: Side, optional: Sequence[str]) -> list[str]:
    """The cards to add to those that the side is already committed to."""
    cards = field.module.cards
    playable = [name for name in optional if field.can_play(side, other, cards[name])]
    # A King takes no chance on the enemy's cards, but rebels have none.
    if field.module.king in side.units and (other.owner != REBELS or margin(field, side, other, []) <= 0):
        return playable
    # Slaughter is only spent after a win that leaves survivors, so it is always worth holding ready.
    ready = [name for name in playable if cards[name].effect == "battle_slaughter"]
    helpful = [name for name in playable if name not in ready]
    for count in range(len(helpful) + 1):
        margins = [(margin(field, side, other, [*side.cards, *some]), some) for some in combinations(helpful, count)]
        winning = [found for found in margins if found[0] > 0 or (found[0] == 0 and not side.attacking)]
        if winning:
            return [*min(winning)[1], *ready]
    return ready


def margin(field: Field, side: Side, other: Side, names: Sequence[str]) -> float:
    """By how much the side would lead with these cards, taking a random victim to be of average Force."""
    cards = [card for card in map(field.module.cards.__getitem__, names) if field.can_play(side, other, card)]
    victims = field.mortal(other)
    left, heads = len(victims), len(side.units)
    lead: float = sum(field.strength(side, other)) - sum(field.strength(other, side))
    for card in cards:
        if card.effect in ("battle_kill", "battle_control") and left:
            left -= 1
            heads += card.effect == "battle_control"
            lead += field.module.force(victims) / len(victims) * (2 if card.effect == "battle_control" else 1)
        elif card.effect in ("battle_unit", "battle_force"):
            heads += card.effect == "battle_unit"
            lead += card.amount
    return lead + sum(card.amount * heads for card in cards if card.effect == "battle_force_each")
