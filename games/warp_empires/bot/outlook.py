"""How strong the stacks on the map are likely to be in a battle, cards and all."""

import math
from collections.abc import Sequence

from games.warp_empires.imagine import lair_weights
from games.warp_empires.module import REBELS, STEPS
from games.warp_empires.view import View

# By steps: how much a hostile army matters to a King. It moves while he does, so it counts beyond its own range.
NEARNESS = (1, 1, 1, 0.5, 0.15)
CARDS_IN_HAND = 1.5  # times an average chit: what a rival's unseen battle cards add
STEEPNESS = 9  # how fast a lead in Force becomes a sure win


def chance(force: float, against: float) -> float:
    """Of winning a battle in which both figures are guesses."""
    return 1 / (1 + math.exp(STEEPNESS * 2 * (against - force) / (force + against + 1)))


class Outlook:
    def __init__(self, view: View) -> None:
        self.view, self.module, self.atlas = view, view.module, view.atlas
        weights = (lair_weights(view, rival) for rival in view.rivals)
        self.lairs = [max(places, key=places.__getitem__) for places in weights if places]
        self.defences = {place: self._defence(place) for place in view.theirs}
        self.armies = {at: force for at, force in self.defences.items() if self._can_move(at)}
        self._battle_cards = [card for card in map(self.module.cards.__getitem__, view.hand) if card.battle]

    def _can_move(self, place: str) -> bool:
        stack = self.view.stacks[place]
        return stack.owner != REBELS and (stack.size > 1 or self.module.steps[stack.top] > 0)

    def _defence(self, place: str) -> float:
        stack, module, force = self.view.stacks[place], self.module, self.view.estimate(place)
        if stack.owner == REBELS:
            return force
        if place in self.lairs and stack.unknown and module.king not in (stack.top, *stack.seen):
            force += round(module.forces[module.king] - module.mean_force)
        return force + module.mean_force * CARDS_IN_HAND * (1.5 if place in self.lairs else 0.5)

    def strength(self, units: Sequence[str], attacking: bool) -> float:
        """Of the seat's own units, with its battle cards."""
        module, wizard = self.module, self.module.has_wizard(units)
        force: float = module.force(units)
        for card in self._battle_cards:
            if card.side != ("defender" if attacking else "attacker") and (wizard or not card.spell):
                force += card.amount * (len(units) if card.effect == "battle_force_each" else 1)
                force += module.mean_force * (card.has_victim + (card.effect == "battle_control"))
        return force

    def threat(self, place: str) -> float:
        """The strongest Force that could come here this turn. From afar, only a stack's fast units could."""
        steps, fast = self.atlas.distances(place), STEPS["fast"]
        near = ((force, steps.get(at, 0)) for at, force in self.armies.items())
        return max((force * (0.4 if away == fast else 1) for force, away in near if 0 < away <= fast), default=0)

    def danger(self, place: str, force: float) -> float:
        """From 0 to 1, for a King who stands here with this Force."""
        steps = self.atlas.distances(place)
        near = ((other, steps.get(at, 0)) for at, other in self.armies.items() if 2 * other > force)
        return max(
            (NEARNESS[away] * chance(other, force) for other, away in near if 0 < away < len(NEARNESS)), default=0
        )
