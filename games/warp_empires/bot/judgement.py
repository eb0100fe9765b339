"""A seat's chance of winning from a position.

The weights are a logistic regression on duels between bots: `python -m tools.fit.dark_sun 700`.
"""

import math

from engine.search import chances, weigh
from games.warp_empires.bot.outlook import chance
from games.warp_empires.module import STEPS
from games.warp_empires.state import State

WEIGHTS = {
    "revenue": 0.68,
    "late revenue": 0.01,  # it decides a game that reaches the turn limit
    "force": 1.58,
    "host": -0.28,  # the main army's Force
    "gold": 0.06,
    "battle cards": -0.02,
    "move cards": 0.03,
    "strike": 0.89,  # the main army is in range of the other's, and would win
    "first strike": 0.78,  # and moves first
    "stalking": 0.3,  # it could be in range next turn
}
CONFIDENCE = 1.2  # added to each lead: it expects to outplay a rival, and so does not stake its King on even odds


def _host(state: State, seat: str) -> tuple[str, int]:
    module = state.module
    stacks = [
        (module.king in it.units, module.force(it.units), at) for at, it in state.stacks.items() if it.owner == seat
    ]
    _, force, place = max(stacks, default=(False, 0, ""))
    return place, force


def _assets(state: State, seat: str, rival: str) -> dict[str, float]:
    module, player = state.module, state.players[seat]
    (place, force), (lair, defence) = _host(state, seat), _host(state, rival)
    steps = state.atlas.distances(place).get(lair, 99) if place else 99
    cards, revenue = [module.cards[name] for name in player.hand], math.log(state.revenue(seat) + 5)
    moves = sum(card.amount for card in cards if card.effect == "move")
    odds = chance(force, defence) * bool(moves)
    strike = odds * (steps <= STEPS["medium"])
    return {
        "revenue": revenue,
        "late revenue": revenue * (state.turn / state.turn_limit) ** 2,
        "force": math.log(module.force(state.units(seat)) + 10),
        "host": math.log(force + 10),
        "gold": math.log(player.gold + 20),
        "battle cards": sum(card.battle for card in cards),
        "move cards": min(moves, 4),
        "strike": strike,
        "first strike": strike * (state.priority.index(seat) < state.priority.index(rival)),
        "stalking": odds * (STEPS["medium"] < steps <= 2 * STEPS["medium"]),
    }


def features(state: State, seat: str, rival: str) -> dict[str, float]:
    """Each is one seat's lead over another."""
    theirs = _assets(state, rival, seat)
    return {name: own - theirs[name] for name, own in _assets(state, seat, rival).items()}


def judge(state: State, seat: str, confidence: float = CONFIDENCE) -> float:
    if state.result:
        return (seat in state.result.winners) / len(state.result.winners)
    if seat not in state.living:
        return 0
    rivals = {rival: -weigh(WEIGHTS, features(state, seat, rival)) for rival in state.living if rival != seat}
    return round(chances(rivals | {seat: confidence})[seat], 9)  # rounded, to be the same on any machine
