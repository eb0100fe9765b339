"""A seat's chance of winning from a position.

The weights are a logistic regression on duels between bots: `python -m tests.games.warp_empires.fit_judgement`.
"""

import math
from typing import NamedTuple

from games.warp_empires.bot.outlook import chance
from games.warp_empires.module import STEPS
from games.warp_empires.state import State


class Features(NamedTuple):
    """Each is one seat's lead over another."""

    revenue: float
    late_revenue: float  # it decides a game that reaches the turn limit
    force: float
    host: float  # the main army's Force
    gold: float
    battle_cards: float
    move_cards: float
    strike: float  # the main army is in range of the other's, and would win
    first_strike: float  # and moves first
    stalking: float  # it could be in range next turn


WEIGHTS = Features(
    revenue=0.68,
    late_revenue=0.01,
    force=1.58,
    host=-0.28,
    gold=0.06,
    battle_cards=-0.02,
    move_cards=0.03,
    strike=0.89,
    first_strike=0.78,
    stalking=0.3,
)
CONFIDENCE = 1.2  # added to each lead: it expects to outplay a rival, and so does not stake its King on even odds


def _host(state: State, seat: str) -> tuple[str, int]:
    module = state.module
    stacks = [
        (module.king in it.units, module.force(it.units), at) for at, it in state.stacks.items() if it.owner == seat
    ]
    _, force, place = max(stacks, default=(False, 0, ""))
    return place, force


def _assets(state: State, seat: str, rival: str) -> Features:
    module, player = state.module, state.players[seat]
    (place, force), (lair, defence) = _host(state, seat), _host(state, rival)
    steps = state.atlas.distances(place).get(lair, 99) if place else 99
    cards, revenue = [module.cards[name] for name in player.hand], math.log(state.revenue(seat) + 5)
    moves = sum(card.amount for card in cards if card.effect == "move")
    odds = chance(force, defence) * bool(moves)
    strike = odds * (steps <= STEPS["medium"])
    return Features(
        revenue=revenue,
        late_revenue=revenue * (state.turn / state.turn_limit) ** 2,
        force=math.log(module.force(state.units(seat)) + 10),
        host=math.log(force + 10),
        gold=math.log(player.gold + 20),
        battle_cards=sum(card.battle for card in cards),
        move_cards=min(moves, 4),
        strike=strike,
        first_strike=strike * (state.priority.index(seat) < state.priority.index(rival)),
        stalking=odds * (STEPS["medium"] < steps <= 2 * STEPS["medium"]),
    )


def features(state: State, seat: str, rival: str) -> list[float]:
    return [own - other for own, other in zip(_assets(state, seat, rival), _assets(state, rival, seat), strict=True)]


def judge(state: State, seat: str) -> float:
    if state.result:
        return (seat in state.result.winners) / len(state.result.winners)
    if seat not in state.living:
        return 0
    rivals = (features(state, seat, rival) for rival in state.living if rival != seat)
    leads = (sum(weight * lead for weight, lead in zip(WEIGHTS, row, strict=True)) for row in rivals)
    return round(
        1 / (1 + sum(math.exp(-lead - CONFIDENCE) for lead in leads)), 9
    )  # rounded, to be the same on any machine
