"""Which battle cards a side plays "if needed": judged on the two stacks, and by a King after the enemy's cards."""

from collections.abc import Sequence
from itertools import combinations

from games.warp_empires.combat import Field, Side
from games.warp_empires.module import Card


def needed_cards(field: Field, side: Side, other: Side, optional: Sequence[str]) -> list[str]:
    """The cards to add to those that the side is already committed to."""
    cards = field.module.cards
    playable = [name for name in optional if field.can_play(side, other, cards[name])]
    # Slaughter is only spent after a win that leaves survivors, so it is always worth holding ready.
    ready = [name for name in playable if cards[name].effect == "battle_slaughter"]
    helpful = [name for name in playable if name not in ready]
    if field.module.king in side.units:
        enough = _sure_cards(field, side, other, helpful)
        return playable if enough is None else enough + ready
    return (_fewest(field, side, other, side.cards, helpful, 0) or []) + ready


def _sure_cards(field: Field, side: Side, other: Side, helpful: Sequence[str]) -> list[str] | None:
    """Those that win whatever the dice do, if any do. An enemy's spell may take the wizard whom the others need."""
    cards = field.module.cards
    at_risk = any(cards[name].has_victim and field.can_play(other, side, cards[name]) for name in other.cards)
    if at_risk and field.module.king in field.mortal(side):
        return None
    committed, optional = (
        [name for name in names if not cards[name].has_victim and not (at_risk and _can_be_foiled(cards[name]))]
        for names in (side.cards, helpful)
    )
    return _fewest(field, side, other, committed, optional, most_gained(field, other, side))


def _can_be_foiled(card: Card) -> bool:
    return card.spell or card.effect == "battle_force_each"


def _fewest(
    field: Field, side: Side, other: Side, committed: Sequence[str], optional: Sequence[str], lead: int
) -> list[str] | None:
    def wins(by: float) -> bool:
        return by > lead or (by == lead and not side.attacking)

    if not wins(margin(field, side, other, [*committed, *optional])):
        return None
    for count in range(len(optional) + 1):
        margins = [(margin(field, side, other, [*committed, *some]), some) for some in combinations(optional, count)]
        if winning := [found for found in margins if wins(found[0])]:
            return list(min(winning)[1])
    return None


def most_gained(field: Field, side: Side, other: Side) -> int:
    """No luck lets the side's cards narrow the gap by more than this."""
    module = field.module
    cards = [module.cards[name] for name in side.cards]
    # A unit that it takes over may be the wizard for its other spells.
    if not any(card.effect == "battle_control" and field.can_play(side, other, card) for card in cards):
        cards = [card for card in cards if field.can_play(side, other, card)]
    heads = len(side.units) + sum(card.effect in ("battle_control", "battle_unit") for card in cards)
    gain = sum(card.amount * (heads if card.effect == "battle_force_each" else 1) for card in cards)
    if any(card.has_victim for card in cards) and (victims := set(field.mortal(other))):
        best = max(module.kinds[unit].force + module.kinds[unit].siege for unit in victims)
        gain += best * sum(card.has_victim + (card.effect == "battle_control") for card in cards)
        gain += 2 * module.rules.leader_bonus * module.has_leader(victims)
    return gain


def margin(field: Field, side: Side, other: Side, names: Sequence[str]) -> float:
    """By how much the side would lead with these cards, taking a random victim to be of average Force."""
    cards = [card for card in map(field.module.cards.__getitem__, names) if field.can_play(side, other, card)]
    victims = field.mortal(other)
    left, heads = len(victims), len(side.units)
    lead: float = sum(field.strength(side, other)) - sum(field.strength(other, side))
    for card in cards:
        if card.has_victim and left:
            left -= 1
            heads += card.effect == "battle_control"
            lead += field.module.force(victims) / len(victims) * (2 if card.effect == "battle_control" else 1)
        elif card.effect in ("battle_unit", "battle_force"):
            heads += card.effect == "battle_unit"
            lead += card.amount
    return lead + sum(card.amount * heads for card in cards if card.effect == "battle_force_each")
