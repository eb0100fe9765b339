"""The initiative roll, which orders both the Event phase and the War phase."""

from engine.events import EVERYONE
from games.emperor_wars.events import InitiativeRolled
from games.emperor_wars.round import Round


def initiative(now: Round) -> None:
    """High roll first; "clockwise" from there is the order of the table of Houses."""
    dice, living = now.dice.stream("initiative"), now.realm.living
    leaders, history = living, []
    while len(leaders) > 1:
        rolls = {house: dice.roll(10) for house in leaders}
        history.append(rolls)
        leaders = [house for house in leaders if rolls[house] == max(rolls.values())]
    first = living.index(leaders[0])
    now.initiative = living[first:] + living[:first]
    now.emit(InitiativeRolled(EVERYONE, history, now.initiative))
