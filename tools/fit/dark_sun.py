"""Prints the weights for games/warp_empires/bot/judgement.py, fitted to duels between the bots' styles of play.

python -m tools.fit.dark_sun 700
"""

import math
import random
import sys

from engine.dice import Dice
from engine.playtest import Playtest
from games.warp_empires import DARK_SUN
from games.warp_empires.bot.judgement import WEIGHTS, features
from games.warp_empires.bot.strong import STYLES, policy, steady


def duel(number):
    """Each position, as the winner's lead. Both sides play alike, so that a lead and not a style explains the win."""
    play = [*map(policy, STYLES.values()), policy(STYLES["balance"]), steady][number % 6]
    game, leads = Playtest(DARK_SUN, ["Kalak", "Hamanu"], f"fit {number}", {"deal": "fair"}), []
    while not game.state.result:
        leads.append(features(game.state, *game.seats))
        game.play({seat: play(game.view(seat), Dice(game.seed, game.turn).aside(seat)) for seat in game.seats})
    sign = {("Kalak",): 1, ("Hamanu",): -1}.get(game.state.result.winners)
    return [[sign * lead for lead in row.values()] for row in leads] if sign else []


def fitted(rows, passes=40):
    weights, rng = [0.0] * len(WEIGHTS), random.Random(0)
    for done in range(passes):
        rng.shuffle(rows)
        for row in rows:
            miss = 1 / (1 + math.exp(sum(weight * lead for weight, lead in zip(weights, row, strict=True))))
            weights = [weight + 0.05 / (1 + done) * miss * lead for weight, lead in zip(weights, row, strict=True)]
    return {name: round(weight, 2) for name, weight in zip(WEIGHTS, weights, strict=True)}


if __name__ == "__main__":
    print(fitted([row for number in range(int(sys.argv[1])) for row in duel(number)]))
