"""A whole sheet from the planner's moves, with the cards and recruits that suit them."""

from collections.abc import Iterator
from typing import NamedTuple

from games.warp_empires.bot.cards import aimed_cards
from games.warp_empires.bot.planner import Planner, Step
from games.warp_empires.chits import without
from games.warp_empires.spelling import play_order


class Advice(NamedTuple):
    """Lines that all work together, and each without the others."""

    plays: list[str]
    steps: list[Step]
    moves: list[str]
    purchases: list[str]
    discards: list[str]

    @property
    def lines(self) -> list[str]:
        return self.plays + self.moves + self.purchases + self.discards


def advice(planner: Planner, lead: Step) -> Advice:
    view, hand, steps = planner.view, planner.means.hand, planner.plan(lead)
    plays = aimed_cards(view, hand, [place for step in steps for place in step.path[1:]])
    plays += _looks(planner, [target for _, target in plays])
    kept = without(hand, [card for card, _ in plays])
    return Advice(
        [play_order(*play) for play in plays],
        steps,
        [planner.spell(step) for step in steps],
        _purchases(planner, lead.path[-1]),
        [f"DISCARD 1 {card}" for card in kept if _is_idle(planner, card)],
    )


def _looks(planner: Planner, struck: list[str | None]) -> Iterator[tuple[str, str | None]]:
    """Spies go to the nearest King's army, and then to its master's hand."""
    view, away = planner.view, planner.atlas.distances(planner.host) if planner.host else {}
    lairs = sorted(planner.outlook.lairs, key=lambda place: away.get(place, 99))
    targets = [
        target
        for place in lairs
        for target in (place, view.stacks[place].owner)
        if target != place or (view.stacks[place].size > 2 * struck.count(place) and not view.stacks[place].is_certain)
    ] or view.rivals
    foreseen = False
    for name in planner.means.hand:
        card = view.module.cards[name]
        if card.spell and not view.has_wizard:
            continue
        if card.effect == "spy" and targets:
            yield name, targets.pop(0)
        elif card.effect == "foresee" and not foreseen:
            foreseen = True
            yield name, None


def _purchases(planner: Planner, camp: str) -> list[str]:
    module, place, bought = planner.module, planner.muster(camp), planner.recruits()
    if not (place and bought):
        return []
    lines = [f"BUY {count} {unit} AT {place}" for unit, count in module.tally(bought).items()]
    spare = min(planner.means.gold - module.force(bought), 999)
    if len(bought) == module.rules.offer and spare >= module.mean_force:
        lines.append(f"EXTRA {spare} GOLD AT {place}")
    return lines


def _is_idle(planner: Planner, name: str) -> bool:
    card = planner.module.cards[name]
    return not (card.effect == "move" or card.battle or card.reaction) or (card.spell and not planner.view.has_wizard)
