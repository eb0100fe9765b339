"""Phase 4: each 1 is a new noble, who joins at the end of the turn."""

from itertools import count

from engine.dice import Stream
from games.emporex.duties import duty_of
from games.emporex.events import Recruiting
from games.emporex.state import State
from games.emporex.tables import Tables
from games.emporex.turn import Turn


def recruit_nobles(turn: Turn) -> None:
    for house in turn.state.queue:
        dice = turn.dice.stream(f"recruit {house}")
        rolls = dice.rolls(recruit_dice(turn.state, house))
        turn.reroll(house, "RECRUIT", rolls, dice)
        nobles: list[str] = []
        for _ in range(rolls.count(1)):
            taken = turn.state.nobles(house) + nobles
            nobles.append(_fresh_name(turn.tables, house, taken, turn.dice.stream(f"name {house}")))
        turn.recruits += [(house, noble) for noble in nobles]
        turn.events.append(Recruiting((house,), tuple(rolls), tuple(nobles)))


def recruit_dice(state: State, house: str) -> int:
    recruiters = sum(duty_of(state, house, ally).action == "RECRUIT" for ally in state.allies_of(house))
    holders = [*map(state.allies.get, state.tables.allies_with["recruit die"])]
    holders += map(state.owner, state.tables.worlds_with["recruit die"])
    return 1 + holders.count(house) + recruiters


def _fresh_name(tables: Tables, house: str, taken: list[str], dice: Stream) -> str:
    """Drawn by lot, so that a name seen in battle does not tell how many nobles came before it."""
    names = tables.nobles[house][tables.setup.nobles :]
    generations = ([name + (str(number) if number > 1 else "") for name in names] for number in count(1))
    return dice.choice(next(free for batch in generations if (free := [name for name in batch if name not in taken])))
