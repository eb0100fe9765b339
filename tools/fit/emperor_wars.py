"""Fit the strong bot's judge to games in which the planner, in styles taken at random, plays steady bots.

python -m tools.fit.emperor_wars 2000 writes games/emperor_wars/bot/weights.py anew.
"""

import sys
from collections import defaultdict
from pathlib import Path

from engine.dice import Dice
from engine.playtest import Playtest
from engine.ruleset import Wait
from engine.search import chances
from games.emperor_wars import RULESET
from games.emperor_wars.bot import weights as weights_file
from games.emperor_wars.bot.judge import facts
from games.emperor_wars.bot.strong import CAMPAIGN_STYLES, COURT_STYLES, planned
from games.emperor_wars.bot.style import USUAL

OWN_SCALE = 0.15
HEAD = '''"""The judge's weights: its own House's, and a rival's. tools/fit/emperor_wars.py writes them."""

WEIGHTS = {
'''


def positions(games):
    """Each Campaign's opening realm, with the planner's seat and the winner. One sheet in five is in an odd style."""
    dice = Dice(b"fit").stream("styles")
    for number in range(games):
        game, realms = Playtest(RULESET, seed=f"fit {number}", options={"deal": "fair"}), []
        seat = game.seats[number % len(game.seats)]
        while isinstance(game.waiting, Wait):
            is_campaign, sheets = game.state.realm.round == "Campaign", {}
            if seat in game.waiting.seats:
                realms += [game.state.realm.copy()] * is_campaign
                odd = dice.choice([*(CAMPAIGN_STYLES if is_campaign else COURT_STYLES).values()])
                sheets[seat] = planned(game.view(seat), odd if dice.roll(5) == 1 else USUAL)
            game.play(sheets, bots=[other for other in game.waiting.seats if other != seat])
        yield from ((realm, seat, game.waiting.winners[0]) for realm in realms if game.waiting.winners)


def terms(realm, name, is_own):
    """Each fact has a weight for all Houses, and a correction for the planner's own, which is learnt more slowly."""
    found = facts(realm, name).items()
    return [*found, *(((fact, "own"), OWN_SCALE * value) for fact, value in found if is_own)]


def fit(found, epochs=24):
    """Stochastic gradient descent on the log loss."""
    rows = [({name: terms(realm, name, name == seat) for name in realm.living}, won) for realm, seat, won in found]
    weights, dice = defaultdict(float), Dice(b"fit").stream("order")
    for epoch in range(epochs):
        rate = 0.02 * (1 - epoch / epochs) ** 2
        for row, winner in dice.shuffled(rows):
            foreseen = chances({name: sum(weights[key] * x for key, x in known) for name, known in row.items()})
            for name, known in row.items():
                step = rate * ((name == winner) - foreseen[name])
                for key, x in known:
                    weights[key] += step * x
    shared = {fact: weight for fact, weight in weights.items() if isinstance(fact, str)}
    return {fact: (round(w + OWN_SCALE * weights[fact, "own"], 2), round(w, 2)) for fact, w in shared.items()}


def write(weights):
    rows = "".join(f'    "{fact}": {pair},\n' for fact, pair in weights.items())
    Path(weights_file.__file__).write_text(f"{HEAD}{rows}}}\n")


if __name__ == "__main__":
    write(fit(positions(int(sys.argv[1]))))
