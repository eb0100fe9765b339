"""Events, intrigue and spells, which open the Move phase: one card for each seat in rotation."""

from collections.abc import Callable
from itertools import zip_longest

from engine.dice import Stream
from engine.events import EVERYONE
from games.warp_empires.actions import Play
from games.warp_empires.events import CardPlayed, GoldFound, Reason, StackSeen
from games.warp_empires.module import REBELS, Card, Effect
from games.warp_empires.reactions import negated
from games.warp_empires.turn import Army, Line, Turn

ON_A_STACK = ("kill_leader", "kill_adjacent", "spy")


def play_events(turn: Turn) -> None:
    queues = [
        [line for line in turn.lines(seat, Play) if turn.module.cards[line.action.card].effect in _EFFECTS]
        for seat in turn.acting
    ]
    for lines in zip_longest(*queues):
        for line in filter(None, lines):
            _play(turn, line)


def _play(turn: Turn, line: Line[Play]) -> None:
    seat, name, target = line.seat, line.action.card, line.action.target
    card = turn.module.cards[name]
    if reason := _obstacle(turn, line, card):
        line.skip(reason)
        return
    turn.spend(seat, name)
    played = CardPlayed(EVERYONE, seat, name, target, _victim(turn, line, card))
    turn.events.append(played)
    victims, places = [played.victim] if played.victim else [], [target] if target else []
    if card.intrigue and negated(turn, seat, name, "negate_intrigue", victims, places):
        played.negated = True
        line.skip("negated")
    else:
        _EFFECTS[card.effect](turn, line, played)
        line.done()


def _obstacle(turn: Turn, line: Line[Play], card: Card) -> Reason | None:
    seat, target = line.seat, line.action.target or ""
    if line.action.card not in turn.players[seat].hand:
        return "no_card"
    if card.spell and not turn.has_wizard(seat):
        return "no_wizard"
    if card.effect in ON_A_STACK and target in turn.atlas and not turn.enemy(target, seat):
        return "no_target"
    if card.effect == "kill_adjacent" and not any(turn.army(place, seat) for place in turn.atlas[target].borders):
        return "not_adjacent"
    if card.effect == "blight" and target in turn.state.blighted:
        return "no_target"
    return None


def _victim(turn: Turn, line: Line[Play], card: Card) -> str | None:
    target = line.action.target
    if target is None or target in turn.players:
        return target
    army = turn.enemy(target, line.seat)
    on_the_spot = army.owner if army and army.owner != REBELS else None
    if card.effect in ON_A_STACK:
        return on_the_spot
    return turn.state.markers.get(target, on_the_spot)


def _dice(turn: Turn, line: Line[Play]) -> Stream:
    return turn.dice.stream(f"card {line.action.card} of {line.seat}")


def _stack(turn: Turn, line: Line[Play]) -> tuple[str, Army]:
    place = line.action.target or ""
    return place, next(army for army in turn.armies[place] if army.owner != line.seat)


def _kill(turn: Turn, line: Line[Play], played: CardPlayed, pick: Callable[[list[str]], str | None]) -> None:
    place, army = _stack(turn, line)
    mortal = sorted(unit for unit in army.units if not (unit == turn.module.king and turn.state.kings_immune))
    played.killed = pick(mortal) if mortal else None
    if played.killed:
        turn.take(place, army, [played.killed])
        turn.give_back(army.owner, [played.killed])


def _kill_leader(turn: Turn, line: Line[Play], played: CardPlayed) -> None:
    def best_leader(units: list[str]) -> str | None:
        return max((unit for unit in units if turn.module.kinds[unit].leader), key=turn.module.worth, default=None)

    _kill(turn, line, played, best_leader)


def _kill_adjacent(turn: Turn, line: Line[Play], played: CardPlayed) -> None:
    _kill(turn, line, played, _dice(turn, line).choice)


def _rebels(turn: Turn, line: Line[Play], played: CardPlayed) -> None:
    played.rolls = tuple(_dice(turn, line).rolls(turn.module.cards[played.card].amount))
    turn.put(played.target or "", REBELS, [REBELS] * sum(played.rolls))


def _blight(turn: Turn, line: Line[Play], played: CardPlayed) -> None:
    turn.state.blighted.append(played.target or "")


def _gold(turn: Turn, line: Line[Play], played: CardPlayed) -> None:
    rolls = _dice(turn, line).rolls(turn.module.cards[played.card].amount)
    turn.players[line.seat].gold += sum(rolls)
    turn.ledgers[line.seat].cards += sum(rolls)
    turn.events.append(GoldFound((line.seat,), played.card, tuple(rolls)))


def _look(turn: Turn, line: Line[Play], played: CardPlayed) -> None:
    turn.watches.append(line)
    if played.target in turn.atlas:
        place, army = _stack(turn, line)
        units, force = turn.module.tally(army.units), turn.module.force(army.units)
        turn.events.append(StackSeen((line.seat,), place, army.owner, units, force, current=False))


_EFFECTS: dict[Effect, Callable[[Turn, Line[Play], CardPlayed], None]] = {
    "kill_leader": _kill_leader,
    "kill_adjacent": _kill_adjacent,
    "rebels": _rebels,
    "blight": _blight,
    "gold": _gold,
    "spy": _look,
    "foresee": _look,
}
