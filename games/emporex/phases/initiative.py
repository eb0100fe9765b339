"""Phase 1: who goes first."""

from engine.events import EVERYONE
from games.emporex.events import Initiative
from games.emporex.turn import Turn


def initiative(turn: Turn) -> None:
    state = turn.state
    queue = _rotated(turn) if state.options.initiative == "rotate" else _by_arrival(turn)
    for house in list(queue):
        for step in state.houses[house].plans:
            place = queue.index(house)
            if 0 <= place + step < len(queue):
                queue[place], queue[place + step] = queue[place + step], house
        state.houses[house].plans = ()
    state.queue = queue
    turn.events.append(Initiative(EVERYONE, tuple(queue)))


def _by_arrival(turn: Turn) -> list[str]:
    players = [sheet.seat for sheet in turn.sheets if sheet.origin != "bot"]
    bots = sorted(sheet.seat for sheet in turn.sheets if sheet.origin == "bot")
    return list(dict.fromkeys(players + turn.dice.stream("initiative").shuffled(bots) + turn.state.queue))


def _rotated(turn: Turn) -> list[str]:
    houses = [house for house in turn.state.houses if house in turn.state.queue]
    first = (turn.state.turn - 1) % len(houses)
    return houses[first:] + houses[:first]
