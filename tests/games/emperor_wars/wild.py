"""Games between players who write orders at random, legal or not, and trade freely."""

from engine.dice import Dice
from engine.playtest import Playtest
from engine.ruleset import Wait
from games.emperor_wars import RULESET
from tests.games.prepared import played_once, well_formed


def _lines(view, dice):
    def house():
        return dice.choice(list(view.realm.houses))

    def planet():
        return dice.choice(list(view.tables.planet))

    lines = [f"BID {dice.below(9)}", f"RESEARCH {dice.roll(9)}", f"BUILD {dice.roll(2)} FLEETS", "RETAKE", "BUY CARD"]
    lines += [f"ATTACK {planet()}", f"ATTACK {planet()} WITH {dice.roll()}", "ATTACK Byzantium", f"PURGE {planet()}"]
    lines += [f"BUILD {dice.roll(4)} CITIES AT {name}" for name in dice.shuffled(view.city_sites)[:2]]
    lines += [f"DONATE {dice.roll(9)}", f"BRIBE {dice.roll(9)}", f"VOTE {house()}", f"TARGET {house()}", "CANCEL VOTE"]
    lines += [f"APPOINT {house()} TO {dice.choice(list(view.tables.ministry))}", f"DUEL {house()} AND {house()}"]
    lines += [
        f"NEGATE THREATS, {dice.choice(list(view.tables.event))}",
        f"REDRAW {dice.below(11)}",
        "LOSSES OWN",
        "CANCEL LOSSES",
    ]
    lines += ["PREFER Battle Casualty, Military Disaster", "MERCENARIES UNPAID", "CANCEL MERCENARIES", "SPY FOR Peace"]
    lines += ["DECLARE A COUP"] * (dice.roll() == 1)
    for card in view.hand:
        lines += [f"{dice.choice(['DISCARD', 'KEEP'])} {card}", *[f"LEARN {card}"] * (card in view.tables.tech)]
        for play in dice.shuffled(view.plays(card))[:2]:
            lines.append(play.spelling)
            lines += [f"ATTACK {play.target}"] * (card == "Treachery")
    return [line for line in dice.shuffled(lines) if dice.roll() > 3]


def _goods(view, dice):
    goods = [f"{dice.roll(3)} {stock}" for stock in ("FB", "SCEPTERS", "FLEETS", "RESEARCH", "CHURCH", "GUILD")]
    goods += [f"CARD {card}" for card in view.hand] + view.realm.planets_of(view.seat)
    goods += [f"TECH {tech}" for tech in view.realm.houses[view.seat].techs]
    return ", ".join(dice.shuffled(goods)[: dice.roll(2)])


@played_once
def rounds(seed, **options):
    """Yields the game after each round, with the realm as it was before."""
    game, dice = Playtest(RULESET, seed=f"wild {seed}", options=options), Dice(b"wild", seed).stream("players")
    while isinstance(game.waiting, Wait):
        views = {seat: game.view(seat) for seat in game.waiting.seats}
        sheets = {seat: _lines(view, dice) for seat, view in views.items()}
        for _ in range(3):
            one, other = dice.shuffled(views)[:2]
            give, get = _goods(views[one], dice), _goods(views[other], dice)
            sheets[one].append(f"TRADE {give} FOR {get} WITH {other}")
            sheets[other].append(f"TRADE {get} FOR {give} WITH {one}")
        before = game.state.realm.copy()
        game.play({seat: well_formed(game.ruleset, views[seat], lines) for seat, lines in sheets.items()})
        yield game, before
