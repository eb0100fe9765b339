"""Many games between bots, summed up."""

import statistics
from collections import Counter
from collections.abc import Mapping
from typing import Any

from msgspec import Struct

from engine.playtest import Playtest, default_seats
from engine.ruleset import AnyRuleset, GameOver, RuleError

MOST_TURNS = 2000  # a game that is still going then is counted as unfinished


class Simulation(Struct):
    games: int
    finished: int
    median_turns: float
    refused_orders: int
    wins: dict[str, int]  # a shared win counts for each who shares it
    endings: dict[str, int]


def simulate(ruleset: AnyRuleset, games: int, seats: int | None, seed: str, options: Mapping[str, Any]) -> Simulation:
    typed = ruleset.options(options)
    seating = ruleset.seating(typed)
    if not ruleset.has_bot:
        raise RuleError(f"{ruleset.title} has no bot, so it cannot be simulated; `pbem demo` shows it in play.")
    if seats is not None and not seating.least <= seats <= seating.most:
        raise RuleError(f"{ruleset.title} takes from {seating.least} to {seating.most} seats; change their number.")
    names = default_seats(ruleset, typed, seats)
    wins, endings, lengths, refused = dict.fromkeys(names, 0), Counter[str](), [], 0
    for number in range(games):
        game = Playtest(ruleset, names, f"{seed} {number}", options)
        next((turn for turn in game.turns() if turn >= MOST_TURNS), None)
        lengths.append(game.turn)
        refused += len(game.refused)
        if isinstance(over := game.waiting, GameOver):
            endings[over.reason] += 1
            wins |= {winner: wins[winner] + 1 for winner in over.winners}
    return Simulation(games, endings.total(), statistics.median(lengths), refused, wins, dict(endings.most_common()))
