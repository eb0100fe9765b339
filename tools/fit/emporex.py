"""Fits figures to games between bots, and prints them to be copied.

python -m tools.fit.emporex worth 3000     the worth of each world and ally, for tables.toml
python -m tools.fit.emporex judge 1200     the strong bot's weights, for bot/judgement.py
"""

import random
import sys
from collections import Counter
from itertools import islice

from engine.dice import Dice
from engine.playtest import Playtest
from engine.ruleset import Wait
from engine.search import chances, weigh
from games.emporex import RULESET, fair_deal
from games.emporex.bot import bot_orders
from games.emporex.bot.judgement import chance_to_win, features
from games.emporex.bot.strong import STYLES
from games.emporex.bot.style import STEADY
from games.emporex.tables import TABLES


def fitted(samples, caution, passes=40, prior=None):
    """Logistic regression. A sample has each House's features and share of the win. Caution keeps it near the prior."""
    prior = Counter(prior)
    weights, squares = prior.copy(), Counter()
    for _ in range(passes):
        for sides, shares in samples:
            foreseen, slope = chances({house: weigh(weights, side) for house, side in sides.items()}), Counter()
            for house, side in sides.items():
                error = shares.get(house, 0) - foreseen[house]
                for key, x in side.items():
                    slope[key] += error * x
            for key, step in slope.items():
                squares[key] += step**2
                pull = caution * (weights[key] - prior[key]) / len(samples)
                weights[key] += 0.1 * (step - pull) / (squares[key] ** 0.5 + 1e-6)
    return weights


def worth(games):
    """Corrects the tables' figures, which are hundredths of the log of the odds, by the fair deals that they give.

    A game is judged after eight turns, which is quicker and less noisy than playing it out.
    """
    samples = []
    for number in range(games):
        seats = TABLES.houses[: 2 + number % 2] if number % 5 else (TABLES.houses * 2)[number // 5 % 4 :][:2]
        game = Playtest(RULESET, seats, f"worth {number}", {"deal": "fair"})
        state = game.state
        sides = {it: fair_deal.claims(state.map, it, TABLES) | dict.fromkeys(state.allies_of(it), 1) for it in seats}
        list(islice(game.turns(), 8))
        samples.append((sides, {it: chance_to_win(game.state, it) for it in seats}))
    prior = {name: row.worth / 100 for name, row in (TABLES.worlds | TABLES.allies).items()}
    return {name: round(100 * weight) for name, weight in sorted(fitted(samples, caution=40, prior=prior).items())}


def judge(games):
    """From the position after each turn, with every House changing its style at random."""
    samples, luck = [], random.Random(0)
    for number in range(games):
        seats = (TABLES.houses * 2)[number % 4 :][: 3 if number % 7 == 0 else 2]
        game, positions = Playtest(RULESET, seats, f"judge {number}", {"deal": "fair"}), []
        while isinstance(game.waiting, Wait):
            positions.append({house: features(game.state, house) for house in game.state.queue})
            styles = {seat: luck.choice([STEADY] * 4 + list(STYLES.values())) for seat in game.waiting.seats}
            order = luck.sample(list(styles), len(styles))
            game.play({it: bot_orders(game.view(it), Dice(game.seed, game.turn), styles[it]) for it in order})
        samples += [(sides, {game.waiting.winners[0]: 1}) for sides in positions[1:]]
    luck.shuffle(samples)
    return {name: round(weight, 2) for name, weight in fitted(samples, caution=4, passes=25).items()}


if __name__ == "__main__":
    print({"worth": worth, "judge": judge}[sys.argv[1]](int(sys.argv[2])))
